//! Finding a cycle of definitions that passes only through what a value must have.

use std::collections::HashMap;

use serde_json::Value;

use super::children::children;
use super::definitions::Places;
use super::{Node, Unsupported, referred_name};

#[derive(Clone, Copy)]
enum Visit {
    Open,
    Done,
}

struct Search<'a> {
    definitions: &'a Node,
    visits: HashMap<&'a str, Visit>,
}

impl<'a> Search<'a> {
    /// The path at which a cycle closes, if one does.
    fn in_definition(&mut self, name: &'a str, path: &mut String) -> Option<String> {
        match self.visits.get(name) {
            Some(Visit::Open) => return Some(path.clone()),
            Some(Visit::Done) => return None,
            None => self.visits.insert(name, Visit::Open),
        };
        let found = self.in_schema(self.definitions.get(name)?, path);
        self.visits.insert(name, Visit::Done);
        found
    }

    fn in_schema(&mut self, schema: &'a Value, path: &mut String) -> Option<String> {
        if let Some(reference) = schema["$ref"].as_str() {
            return self.in_definition(referred_name(reference), path);
        }
        let mut needed = children(schema.as_object()?).filter(|child| child.is_needed);
        needed.find_map(|child| child.step.taken(path, |path| self.in_schema(child.schema, path)))
    }
}

pub(super) fn check_recursion(definitions: &Node, places: &Places) -> Result<(), Unsupported> {
    let mut search = Search { definitions, visits: HashMap::new() };
    match definitions.keys().find_map(|name| search.in_definition(name, &mut places[name].clone())) {
        None => Ok(()),
        Some(path) => Err(Unsupported::new(
            path,
            "this recursion passes only through required keys, which this provider refuses",
            "mark the field `#[contract(optional)]`, or hold the children in a list that may be empty",
        )),
    }
}
