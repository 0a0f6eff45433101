//! The descriptor of a type that derives `Contract`.

use std::any::TypeId;

use serde::{Deserialize, Serialize};

use super::{Constraints, JsonTypes, Layout, Shape, ShapeRef};
use crate::json::Known;

#[derive(Debug)]
pub struct Named {
    pub id: fn() -> TypeId,
    pub name: &'static str,
    pub version: Option<&'static str>,
    pub doc: &'static str,
    /// The shapes of its type arguments.
    pub arguments: &'static [ShapeRef],
    /// The semantic checks of the type, its variants and its fields.
    pub rules: &'static [Rule],
    /// Each gives one example as JSON.
    pub examples: &'static [fn(Layout) -> String],
    /// Whether a field that is skipped is sensitive, so that its key may come with a secret.
    pub skips_sensitive: bool,
    pub form: Form,
}

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "a constant cannot box")]
pub enum Form {
    Struct(Body),
    /// A newtype, or a type that is read through another.
    Wrapper {
        inner: &'static Shape,
        constraints: Constraints,
    },
    Enum {
        tagging: Tagging,
        variants: &'static [Variant],
        /// The variants' indices in the order of their names, where there are too many to try each.
        by_name: &'static [u16],
    },
}

/// The fields of a struct or of a variant.
#[derive(Debug)]
pub struct Body {
    pub style: Style,
    pub fields: &'static [Field],
    pub ignore_unknown: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Unit,
    /// One unnamed field, which stands for the whole.
    Newtype,
    Tuple,
    /// Named fields. An internally tagged unit or newtype variant is one too.
    Record,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: &'static str,
    /// The name as JSON, with the colon after it. It is empty where the field has no key of its own.
    pub key: &'static str,
    pub known: Known,
    /// The name in Rust, by which rules know it.
    pub ident: &'static str,
    pub doc: &'static str,
    pub shape: ShapeRef,
    pub constraints: Constraints,
    pub presence: Presence,
}

#[derive(Clone, Copy, Debug)]
pub enum Presence {
    Required,
    /// May be absent, and then has the value of this source text.
    Default(&'static str),
    /// May be absent. The field's shape is that of what the outer `Option` holds.
    Optional,
    /// The fields of this struct stand in the field's place.
    Flattened(&'static Shape),
}

#[derive(Debug)]
pub enum Tagging {
    /// Every variant is a unit, written as its name.
    Names,
    External,
    Internal(Field),
    Adjacent {
        tag: Field,
        content: Field,
    },
    /// The shape of each variant that is a newtype.
    Untagged(&'static [Option<&'static Shape>]),
}

#[derive(Debug)]
pub struct Variant {
    pub name: &'static str,
    /// The name as JSON, with a colon after it.
    pub key: &'static str,
    /// The name as JSON.
    pub known: Known,
    /// The name in Rust, by which rules know it.
    pub ident: &'static str,
    pub doc: &'static str,
    pub role: Option<Role>,
    pub body: Body,
}

/// One semantic check.
#[derive(Debug)]
pub struct Rule {
    /// The code of its violations.
    pub name: &'static str,
    /// What it asks for, with no value from a reply or a context. See `in_words`.
    pub message: &'static str,
    /// Its tokens, for the fingerprint.
    pub source: &'static str,
    pub on_fail: OnFail,
    /// The variant that it belongs to.
    pub variant: Option<u16>,
    /// The field that it is reported at.
    pub field: Option<u16>,
    /// The way from that field to the values that it is about.
    pub within: &'static [Within],
    /// Whether its values may be sent to the model.
    pub reveal: bool,
    /// Those values, where they need no context.
    pub fixed_values: Option<fn() -> Vec<String>>,
    /// The constants that `message` names.
    pub constants: &'static [Mention],
}

/// A constant's path, and its value in words if it is a number.
pub type Mention = (&'static str, fn() -> Option<String>);

impl Rule {
    /// What a rule has unless it says otherwise.
    pub const PLAIN: Self = Self {
        name: "",
        message: "",
        source: "",
        on_fail: OnFail::Repair,
        variant: None,
        field: None,
        within: &[],
        reveal: false,
        fixed_values: None,
        constants: &[],
    };
}

/// A step into a container.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Within {
    Items,
    Keys,
}

/// What kind of answer a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// The task was done. Any value without a marked variant is a success.
    Success,
    /// The input does not hold enough to answer.
    Abstention,
    /// The model declined.
    Refusal,
    /// The model reports that the task cannot be done.
    Error,
}

/// What follows when a semantic check fails. The order is by gravity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OnFail {
    /// The model may be asked again: kind [`Semantic`](crate::FailureKind::Semantic).
    Repair,
    /// A person decides: kind [`Review`](crate::FailureKind::Review).
    Review,
    /// The reply is refused for good: kind [`Policy`](crate::FailureKind::Policy).
    Reject,
}

impl Named {
    pub(crate) fn variants(&self) -> &'static [Variant] {
        if let Form::Enum { variants, .. } = self.form { variants } else { &[] }
    }

    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Body> {
        let own = if let Form::Struct(body) = &self.form { Some(body) } else { None };
        own.into_iter().chain(self.variants().iter().map(|variant| &variant.body))
    }

    /// The index of the variant with this wire name.
    #[inline]
    pub(crate) fn variant_named(&self, name: &str) -> Option<usize> {
        let Form::Enum { variants, by_name, .. } = self.form else { return None };
        if by_name.is_empty() {
            return variants
                .iter()
                .position(|variant| crate::json::same_bytes(variant.name.as_bytes(), name.as_bytes()));
        }
        let order = |index: &u16| {
            let candidate = variants[usize::from(*index)].name;
            candidate.len().cmp(&name.len()).then_with(|| candidate.bytes().cmp(name.bytes()))
        };
        by_name.binary_search_by(order).ok().map(|found| by_name[found].into())
    }

    /// The JSON types that one variant may have in `layout`.
    pub(crate) const fn variant_types(&self, index: usize, layout: Layout) -> JsonTypes {
        let Form::Enum { tagging, variants, .. } = &self.form else { return JsonTypes::NONE };
        match (tagging, variants[index].body.style) {
            (Tagging::Names | Tagging::External, Style::Unit) => JsonTypes::STRING,
            (Tagging::Untagged(shapes), style) => match shapes[index] {
                Some(shape) => shape.json_types(layout),
                None => style.json_types(layout),
            },
            _ => JsonTypes::OBJECT,
        }
    }

    pub(crate) const fn json_types(&self, layout: Layout) -> JsonTypes {
        match &self.form {
            Form::Struct(body) => body.style.json_types(layout),
            Form::Wrapper { inner, .. } => inner.json_types(layout),
            Form::Enum { tagging: Tagging::Names, .. } => JsonTypes::STRING,
            Form::Enum { variants, .. } => {
                let (mut types, mut index) = (JsonTypes::NONE, 0);
                while index < variants.len() {
                    types = types.or(self.variant_types(index, layout));
                    index += 1;
                }
                types
            }
        }
    }

    /// Whether each variant has JSON types of its own in `layout`.
    pub(crate) const fn variants_differ_in_type(&self, layout: Layout) -> bool {
        let Form::Enum { variants, .. } = &self.form else { return true };
        let (mut taken, mut index) = (JsonTypes::NONE, 0);
        while index < variants.len() {
            let types = self.variant_types(index, layout);
            if taken.meets(types) {
                return false;
            }
            taken = taken.or(types);
            index += 1;
        }
        true
    }
}

impl Style {
    const fn json_types(self, layout: Layout) -> JsonTypes {
        match self {
            Style::Unit => JsonTypes::NULL,
            Style::Tuple => layout.tuple_type(),
            Style::Newtype | Style::Record => JsonTypes::OBJECT,
        }
    }
}

impl Body {
    pub const UNIT: Self = Self { style: Style::Unit, fields: &[], ignore_unknown: false };

    /// The struct that is all there is to this body, as in an internally tagged newtype variant.
    #[inline]
    pub(crate) fn sole_flattened(&self) -> Option<&'static Body> {
        if let [field] = self.fields { field.flattened() } else { None }
    }

    /// Whether unknown keys pass.
    pub(crate) fn is_open(&self) -> bool {
        self.ignore_unknown || self.sole_flattened().is_some_and(Body::is_open)
    }

    /// The field with this wire name, here or in a flattened struct.
    pub(crate) fn field_named(&self, name: &str) -> Option<&'static Field> {
        self.fields.iter().find_map(|field| match field.flattened() {
            Some(inner) => inner.field_named(name),
            None => (field.name == name).then_some(field),
        })
    }

    /// Its fields in order, with those of flattened structs in their place.
    pub(crate) fn all_fields(&self) -> Vec<&'static Field> {
        self.fields
            .iter()
            .flat_map(|field| field.flattened().map_or_else(|| vec![field], Body::all_fields))
            .collect()
    }
}

impl Field {
    /// A required field with nothing more to say.
    pub const fn plain(name: &'static str, key: &'static str, shape: ShapeRef) -> Self {
        Self {
            name,
            key,
            known: Known::new(key, key.len()),
            ident: name,
            doc: "",
            shape,
            constraints: &[],
            presence: Presence::Required,
        }
    }

    pub const fn ident(self, ident: &'static str) -> Self {
        Self { ident, ..self }
    }

    pub const fn doc(self, doc: &'static str) -> Self {
        Self { doc, ..self }
    }

    pub const fn presence(self, presence: Presence) -> Self {
        Self { presence, ..self }
    }

    pub(crate) const fn flattened(&self) -> Option<&'static Body> {
        if let Presence::Flattened(shape) = self.presence { shape.record() } else { None }
    }
}

impl Variant {
    /// The name as a JSON string.
    #[inline]
    pub(crate) fn quoted(&self) -> &'static str {
        &self.key[..self.key.len() - 1]
    }
}
