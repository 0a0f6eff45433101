//! Which parts of a reply must not be shown.

use std::collections::HashSet;

use super::path::is_loggable;
use super::strays::{has_sensitive_keys, hides_keys, spills, spills_from};
use crate::json::{Content, Member, Node, Span};
use crate::shape::{Body, Field, Form, JsonTypes, Layout, Named, Shape, Style, Tagging};

/// What a text is read as.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    pub shape: &'static Shape,
    pub layout: Layout,
}

impl Subject {
    /// What stands in the place of a hidden part.
    pub const HIDDEN: &'static str = "\"<hidden>\"";

    /// The spans to hide, in order. In a contract that holds anything sensitive, that is the sensitive values
    /// and all that cannot be told from them: unknown keys' values, wrong types, text that does not parse.
    pub fn hidden_spans(&self, text: &str) -> Vec<Span> {
        self.mask(text).map(|mask| mask.hidden).unwrap_or_default()
    }

    /// The unknown keys in `text` that look like names, and are hidden all the same.
    pub(super) fn stray_secrets(&self, text: &str) -> HashSet<String> {
        self.mask(text).map(|mask| mask.stray_secrets).unwrap_or_default()
    }

    fn mask(&self, text: &str) -> Option<Mask> {
        if !self.shape.holds_sensitive() {
            return None;
        }
        let mut mask = Mask {
            layout: self.layout,
            has_sensitive_keys: has_sensitive_keys(self.shape),
            hidden: Vec::new(),
            stray_secrets: HashSet::new(),
        };
        match Node::parse(text) {
            None => mask.hidden.push(0..text.len()),
            Some(root) if self.layout.wrapped_root => {
                mask.under(&root, Layout::RESULT.name, self.shape, &mut |mask, node| {
                    mask.root(node, self.shape)
                });
            }
            Some(root) => mask.root(&root, self.shape),
        }
        Some(mask)
    }

    /// `text` with those spans replaced, or `None` where nothing is hidden.
    pub fn masked(&self, text: &str) -> Option<String> {
        let hidden = self.hidden_spans(text);
        let (mut out, mut shown_from) = (String::new(), 0);
        for span in &hidden {
            out.extend([&text[shown_from..span.start], Self::HIDDEN]);
            shown_from = span.end;
        }
        (!hidden.is_empty()).then(|| out + &text[shown_from..])
    }
}

struct Mask {
    layout: Layout,
    has_sensitive_keys: bool,
    hidden: Vec<Span>,
    stray_secrets: HashSet<String>,
}

impl Mask {
    fn hide(&mut self, node: &Node<'_>) {
        self.hidden.push(node.span.clone());
    }

    fn root(&mut self, node: &Node<'_>, shape: &'static Shape) {
        match self.layout.root_variant.and_then(|index| shape.named()?.bodies().nth(index.into())) {
            Some(body) => self.body(node, body, None),
            None => self.value(node, shape),
        }
    }

    /// Hides a member that has no place in the contract. Its key stays if it can only be a mistaken name.
    fn unknown(&mut self, member: &Member<'_>, may_be_secret: bool) {
        let (is_name, is_secret) = (is_loggable(&member.key), may_be_secret || self.has_sensitive_keys);
        self.hidden.extend((is_secret || !is_name).then(|| member.key_span.clone()));
        self.stray_secrets.extend((is_secret && is_name).then(|| member.key.to_string()));
        self.hide(&member.value);
    }

    /// Walks an object. `known` handles a member and returns true, or leaves it to be [`unknown`](Self::unknown).
    fn object(
        &mut self,
        node: &Node<'_>,
        may_be_secret: bool,
        known: &mut dyn FnMut(&mut Self, &Member<'_>) -> bool,
    ) {
        let Content::Object(members) = &node.content else { return self.hide(node) };
        for member in members {
            if !known(self, member) {
                self.unknown(member, may_be_secret);
            }
        }
    }

    fn under(
        &mut self,
        node: &Node<'_>,
        key: &str,
        shape: &Shape,
        visit: &mut dyn FnMut(&mut Self, &Node<'_>),
    ) {
        self.object(node, spills(node, key, shape), &mut |mask, member| {
            (member.key == key).then(|| visit(mask, &member.value)).is_some()
        });
    }

    fn value(&mut self, node: &Node<'_>, shape: &'static Shape) {
        let found = JsonTypes::starting_with(node.first_byte());
        match shape {
            _ if found == JsonTypes::NULL
                && !matches!(shape, Shape::Sensitive(_))
                && shape.named().is_none() => {}
            _ if !shape.json_types(self.layout).meets(found) => self.hide(node),
            Shape::Sensitive(_) => self.hide(node),
            Shape::Nullable(inner) => self.value(node, inner),
            Shape::List { item, .. } => node.items().iter().for_each(|node| self.value(node, item())),
            Shape::Tuple(items) => self.tuple(node, &items.iter().map(|item| item()).collect::<Vec<_>>()),
            Shape::Map { key, value } if self.layout.maps_as_entries => {
                node.items().iter().for_each(|entry| self.positions(entry, Layout::ENTRY, &[key(), value()]));
            }
            Shape::Map { key, value } => {
                node.members().iter().for_each(|member| self.entry(member, key(), value()));
            }
            Shape::Named(named) => self.named(node, named),
            _ => {}
        }
    }

    fn entry(&mut self, member: &Member<'_>, key: &'static Shape, value: &'static Shape) {
        let found = JsonTypes::starting_with(member.value.first_byte());
        let lacks_level = hides_keys(value) && !value.json_types(self.layout).meets(found);
        if key.is_sensitive() {
            self.hidden.push(member.key_span.clone());
        } else if lacks_level || !may_be_key(&member.key, key) {
            return self.unknown(member, lacks_level);
        }
        self.value(&member.value, value);
    }

    fn positions(&mut self, node: &Node<'_>, keys: &[Field], shapes: &[&'static Shape]) {
        let may_be_secret = keys.iter().zip(shapes).any(|(key, shape)| spills(node, key.name, shape));
        self.object(node, may_be_secret, &mut |mask, member| {
            let shape = keys.iter().zip(shapes).find(|(key, _)| key.name == member.key);
            shape.map(|(_, shape)| mask.value(&member.value, shape)).is_some()
        });
    }

    fn tuple(&mut self, node: &Node<'_>, shapes: &[&'static Shape]) {
        if self.layout.tuples_as_objects {
            self.positions(node, Layout::TUPLE, shapes);
        } else if node.items().len() == shapes.len() {
            node.items().iter().zip(shapes).for_each(|(node, shape)| self.value(node, shape));
        } else {
            self.hide(node);
        }
    }

    fn named(&mut self, node: &Node<'_>, named: &'static Named) {
        let (tagging, variants) = match &named.form {
            Form::Struct(body) => return self.body(node, body, None),
            Form::Wrapper { inner, .. } => return self.value(node, inner),
            Form::Enum { tagging, variants, .. } => (tagging, variants),
        };
        let body_named = |name: &str| named.variant_named(name).map(|index| &variants[index].body);
        let any_spills = || variants.iter().any(|variant| spills_from(node, &variant.body));
        match tagging {
            // A word is a mistaken name, unless it may be what a variant holds, without the variant's key.
            Tagging::Names if node.as_str().is_some_and(is_loggable) => {}
            Tagging::Names | Tagging::External if node.as_str().and_then(body_named).is_some() => {}
            Tagging::Names => self.hide(node),
            Tagging::External => self.object(node, any_spills(), &mut |mask, member| {
                body_named(&member.key).map(|body| mask.body(&member.value, body, None)).is_some()
            }),
            Tagging::Internal(tag) | Tagging::Adjacent { tag, .. } => {
                let Some(body) = node.get(tag.name).and_then(Node::as_str).and_then(body_named) else {
                    return self.object(node, any_spills(), &mut |mask, member| {
                        (member.key == tag.name).then(|| mask.hide(&member.value)).is_some()
                    });
                };
                let Tagging::Adjacent { content, .. } = tagging else {
                    return self.body(node, body, Some(tag.name));
                };
                let may_be_secret = node.get(content.name).is_none() && spills_from(node, body);
                self.object(node, may_be_secret, &mut |mask, member| {
                    member.key == tag.name
                        || (member.key == content.name)
                            .then(|| mask.body(&member.value, body, None))
                            .is_some()
                });
            }
            Tagging::Untagged(_) => {
                let found = JsonTypes::starting_with(node.first_byte());
                match (0..variants.len()).find(|&index| named.variant_types(index, self.layout).meets(found))
                {
                    Some(index) => self.body(node, &variants[index].body, None),
                    None => self.hide(node),
                }
            }
        }
    }

    fn body(&mut self, node: &Node<'_>, body: &'static Body, tag: Option<&str>) {
        match body.style {
            Style::Unit => self.value(node, &Shape::Null),
            Style::Newtype => self.value(node, (body.fields[0].shape)()),
            Style::Tuple => {
                self.tuple(node, &body.fields.iter().map(|field| (field.shape)()).collect::<Vec<_>>())
            }
            Style::Record => self.object(node, spills_from(node, body), &mut |mask, member| {
                let Some(field) = body.field_named(&member.key) else { return tag == Some(&member.key) };
                if flattens_sensitive(body, field.name) {
                    mask.hide(&member.value);
                } else if mask.layout.wraps_value(field) && member.value.first_byte() != b'n' {
                    mask.under(&member.value, Layout::VALUE.name, (field.shape)(), &mut |mask, node| {
                        mask.value(node, (field.shape)())
                    });
                } else {
                    mask.value(&member.value, (field.shape)());
                }
                true
            }),
        }
    }
}

/// Whether `text` is of the kind that a map with such keys has. Any other is an unknown key.
fn may_be_key(text: &str, key: &Shape) -> bool {
    match key.unwrapped() {
        Shape::Integer(_) => text.strip_prefix('-').unwrap_or(text).bytes().all(|byte| byte.is_ascii_digit()),
        Shape::Named(named) => named.variant_named(text).is_some(),
        _ => true,
    }
}

/// Whether `key` belongs to a sensitive struct that is flattened into `body`.
fn flattens_sensitive(body: &Body, key: &str) -> bool {
    body.fields.iter().any(|field| {
        field.flattened().is_some_and(|inner| {
            inner.field_named(key).is_some()
                && ((field.shape)().is_sensitive() || flattens_sensitive(inner, key))
        })
    })
}
