//! What a case expects of its result.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::json::{Content, Digits, Node};
use crate::{FailureKind, Record, Role};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `role`, `fields` or `failure`")]
pub(super) struct Expectation {
    pub role: Option<Role>,
    pub fields: Option<Box<RawValue>>,
    pub failure: Option<FailureKind>,
}

impl Expectation {
    pub fn is_empty(&self) -> bool {
        self.role.is_none() && self.fields.is_none() && self.failure.is_none()
    }

    /// What differs from the expected. `output` is the accepted value, unmasked.
    pub fn unmet(&self, record: &Record, output: Option<&str>) -> Vec<String> {
        let mut unmet = Vec::new();
        if self.failure != record.failure.as_ref().map(|failure| failure.kind) {
            unmet.push("failure".into());
        }
        if self.role.is_some() && self.role != record.role {
            unmet.push("role".into());
        } else if let Some(expected) = self.fields.as_ref().and_then(|fields| Node::parse(fields.get())) {
            differences(&expected, output.and_then(Node::parse).as_ref(), "$", &mut unmet);
        }
        unmet
    }
}

/// An object needs only the keys that are expected. A list needs as many items, in the same order.
fn differences(expected: &Node<'_>, found: Option<&Node<'_>>, path: &str, out: &mut Vec<String>) {
    let Some(found) = found else { return out.push(path.into()) };
    match (&expected.content, &found.content) {
        (Content::Object(members), Content::Object(_)) => members.iter().for_each(|member| {
            differences(&member.value, found.get(&member.key), &format!("{path}.{}", member.key), out);
        }),
        (Content::Array(expected), Content::Array(found)) if expected.len() == found.len() => {
            for (index, (expected, found)) in expected.iter().zip(found).enumerate() {
                differences(expected, Some(found), &format!("{path}[{index}]"), out);
            }
        }
        _ => out.extend((canonical(expected) != canonical(found)).then(|| path.into())),
    }
}

/// The one spelling that equal values share, whatever their spaces, escapes, key order and way of writing numbers.
pub(super) fn canonical(node: &Node<'_>) -> String {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    match &node.content {
        Content::Literal(word @ ("true" | "false" | "null")) => (*word).into(),
        Content::Literal(number) => Digits::new(number).to_string(),
        Content::String(text) => quoted(text),
        Content::Array(items) => format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(",")),
        Content::Object(members) => {
            let mut members: Vec<_> = members
                .iter()
                .map(|member| format!("{}:{}", quoted(&member.key), canonical(&member.value)))
                .collect();
            members.sort();
            format!("{{{}}}", members.join(","))
        }
    }
}
