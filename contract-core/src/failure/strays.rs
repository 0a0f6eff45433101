//! When a key that the contract does not know may be a secret itself, however much it looks like a name.

use crate::json::Node;
use crate::shape::{Body, Form, JsonTypes, Layout, Named, Shape};

/// Whether some map in the contract has sensitive keys. One of those may have strayed into any object.
pub(super) fn has_sensitive_keys(contract: &'static Shape) -> bool {
    let mut found = false;
    contract.walk(&mut |shape| found |= matches!(shape, Shape::Map { key, .. } if key().is_sensitive()));
    found
}

/// Whether the keys of a value of this shape are hidden.
pub(super) fn hides_keys(shape: &Shape) -> bool {
    match shape {
        Shape::Nullable(inner) | Shape::Named(Named { form: Form::Wrapper { inner, .. }, .. }) => {
            hides_keys(inner)
        }
        Shape::Sensitive(inner) => inner.json_types(Layout::PLAIN).meets(JsonTypes::OBJECT),
        Shape::Map { key, .. } => key().is_sensitive(),
        _ => false,
    }
}

/// Whether `object` lacks a `key` whose value hides its keys. The model may have left that level out.
pub(super) fn spills(object: &Node<'_>, key: &str, shape: &Shape) -> bool {
    hides_keys(shape) && object.get(key).is_none()
}

/// Whether a field of `body` [`spills`] into `object`, or is sensitive and shares it by design.
pub(super) fn spills_from(object: &Node<'_>, body: &Body) -> bool {
    body.fields.iter().any(|field| match field.flattened() {
        Some(inner) => (field.shape)().is_sensitive() || spills_from(object, inner),
        None => spills(object, field.name, (field.shape)()),
    })
}
