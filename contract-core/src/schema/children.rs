//! The schemas right inside a finished schema.

use std::collections::HashSet;

use serde_json::Value;

use super::Node;

pub(super) struct Child<'a> {
    pub step: Step<'a>,
    pub schema: &'a Value,
    /// Whether it is neither under a key that may be absent nor in a list that may be empty.
    pub is_needed: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    None,
    Key(&'a str),
    Item,
}

impl Step<'_> {
    /// Runs `visit` with this step at the end of `path`.
    pub fn taken<T>(self, path: &mut String, visit: impl FnOnce(&mut String) -> T) -> T {
        let length = path.len();
        match self {
            Step::None => {}
            Step::Key(key) => path.extend([".", key]),
            Step::Item => path.push_str("[]"),
        }
        let visited = visit(path);
        path.truncate(length);
        visited
    }
}

pub(super) fn required_keys(schema: &Node) -> HashSet<&str> {
    schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
}

pub(super) fn children(parent: &Node) -> std::vec::IntoIter<Child<'_>> {
    let mut all = Vec::new();
    let mut add = |step, schema, is_needed| all.push(Child { step, schema, is_needed });
    for (keyword, value) in parent {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(properties)) => {
                let required = required_keys(parent);
                properties
                    .iter()
                    .for_each(|(key, inner)| add(Step::Key(key), inner, required.contains(&**key)));
            }
            ("anyOf", Value::Array(branches)) => {
                branches.iter().for_each(|inner| add(Step::None, inner, true))
            }
            ("prefixItems", Value::Array(items)) => {
                items.iter().for_each(|inner| add(Step::Item, inner, true))
            }
            ("items", Value::Object(_)) => add(Step::Item, value, parent.contains_key("minItems")),
            ("additionalProperties", Value::Object(_)) => add(Step::Key("*"), value, false),
            _ => {}
        }
    }
    all.into_iter()
}
