//! One schema node, and whether each of its keywords is sent or only described.

use std::fmt::Display;

use serde_json::{Value, json};

use super::{Generator, Node};

pub(super) fn of_type(name: &str) -> Node {
    Node::from_iter([("type".into(), name.into())])
}

pub(super) fn node(value: Value) -> Node {
    if let Value::Object(node) = value { node } else { Node::new() }
}

/// Adds a paragraph to the description, before or after what it holds.
pub(super) fn describe(node: &mut Node, text: &str, first: bool) {
    let text = text.trim();
    match node.get_mut("description") {
        _ if text.is_empty() => {}
        Some(Value::String(old)) if first => *old = format!("{text}\n\n{old}"),
        Some(Value::String(old)) => *old = format!("{old}\n\n{text}"),
        _ => _ = node.shift_insert(usize::from(node.contains_key("type")), "description".into(), text.into()),
    }
}

/// A schema that is being given its keywords.
pub(super) struct Draft {
    pub node: Node,
    /// Set where an `enum` lists only values that meet every keyword, to whether the provider keeps to it exactly.
    pub implied: Option<bool>,
    unsent: Vec<String>,
}

/// What becomes of one keyword.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sending {
    Exact,
    /// It is sent, and lets some wrong values through.
    Loose,
    Described,
}

impl Sending {
    pub fn of(is_sent: bool, is_exact: bool) -> Self {
        if is_sent && !is_exact { Sending::Loose } else { is_sent.into() }
    }
}

impl From<bool> for Sending {
    fn from(is_sent: bool) -> Self {
        if is_sent { Sending::Exact } else { Sending::Described }
    }
}

impl Draft {
    pub fn of_type(name: &str) -> Self {
        Self { node: of_type(name), implied: None, unsent: Vec::new() }
    }

    /// Sends a keyword or describes it, and reports which.
    pub fn keyword(
        &mut self,
        generator: &mut Generator<'_>,
        name: &'static str,
        value: Value,
        requirement: impl Display,
        sending: impl Into<Sending>,
    ) {
        if let Some(is_exact) = self.implied {
            generator.note(name, requirement, generator.enforcement(is_exact));
            return;
        }
        let sending = sending.into();
        generator.note(name, requirement, generator.enforcement(sending == Sending::Exact));
        match (sending, value) {
            (Sending::Described, Value::String(text)) => self.unsent.push(format!("{name}: {text}")),
            (Sending::Described, value) => self.unsent.push(format!("{name}: {value}")),
            (_, value) if self.node.contains_key(name) => {
                if let Value::Array(all) = self.node.entry("allOf").or_insert_with(|| json!([])) {
                    all.push(json!({ name: value }));
                }
            }
            (_, value) => _ = self.node.insert(name.into(), value),
        }
    }

    /// Whether a second keyword of this name could be sent.
    pub fn has_room_for(&self, generator: &Generator<'_>, name: &str) -> bool {
        !self.node.contains_key(name) || generator.dialect.has(crate::dialect::Keyword::Combinators)
    }

    pub fn tell(&mut self, words: String) {
        self.unsent.push(words);
    }

    pub fn finish(mut self) -> Node {
        describe(&mut self.node, &self.unsent.join("; "), false);
        self.node
    }
}
