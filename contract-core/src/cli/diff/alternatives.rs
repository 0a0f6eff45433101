//! A schema as a plain list of what a value may be, with references and unions undone.

use std::collections::BTreeMap;

use serde_json::Value;

/// A value of one JSON type, and the keywords that it must keep.
#[derive(Clone)]
pub(super) struct Alternative<'a> {
    /// `None` for a value of any type.
    pub kind: Option<&'a str>,
    pub keywords: BTreeMap<&'a str, &'a Value>,
}

#[derive(Default)]
pub(super) struct Alternatives<'a> {
    pub list: Vec<Alternative<'a>>,
    /// The descriptions and examples that stand beside a reference or a union.
    pub notes: Vec<&'a Value>,
    /// The references that were followed. One that comes up again adds nothing to a union.
    followed: Vec<&'a str>,
}

/// The keywords that only tell the model something.
pub(super) const NOTES: [&str; 3] = ["description", "examples", "default"];

impl<'a> Alternatives<'a> {
    pub fn of(schema: &'a Value, root: &'a Value) -> Self {
        let mut all = Self::default();
        all.gather(schema, root, BTreeMap::new());
        all
    }

    fn gather(&mut self, schema: &'a Value, root: &'a Value, mut keywords: BTreeMap<&'a str, &'a Value>) {
        if schema == false {
            return;
        }
        let own = schema.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value));
        keywords.extend(own.filter(|(key, _)| !["$schema", "$defs", "title"].contains(key)));

        let inner: Vec<_> = if let Some(reference) = keywords.remove("$ref").and_then(Value::as_str) {
            let is_new = !self.followed.contains(&reference);
            self.followed.push(reference);
            root.pointer(reference.trim_start_matches('#')).filter(|_| is_new).into_iter().collect()
        } else if let Some(kinds) = keywords.remove("type") {
            let kinds = kinds.as_array().map_or(std::slice::from_ref(kinds), Vec::as_slice);
            for kind in kinds.iter().map(Value::as_str) {
                let keywords =
                    if kind == Some("null") && kinds.len() > 1 { BTreeMap::new() } else { keywords.clone() };
                self.list.push(Alternative { kind, keywords });
            }
            return;
        } else if let Some(branches) = keywords.remove("anyOf").and_then(Value::as_array) {
            branches.iter().collect()
        } else {
            return self.list.push(Alternative { kind: None, keywords });
        };
        self.notes.extend(NOTES.iter().filter_map(|key| keywords.remove(key)));
        inner.into_iter().for_each(|schema| self.gather(schema, root, keywords.clone()));
    }
}

impl<'a> Alternative<'a> {
    pub fn get(&self, keyword: &str) -> Option<&'a Value> {
        self.keywords.get(keyword).copied()
    }

    pub fn items(&self, keyword: &str) -> &'a [Value] {
        self.get(keyword).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    pub fn properties(&self) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        self.get("properties")
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
            .map(|(name, schema)| (name.as_str(), schema))
    }

    pub fn property(&self, name: &str) -> Option<&'a Value> {
        self.get("properties")?.get(name)
    }

    pub fn requires(&self, name: &str) -> bool {
        self.items("required").iter().any(|required| required == name)
    }

    /// The one value that a property may have, as a tag has.
    pub fn only_value(&self, name: &str) -> Option<&'a str> {
        match self.property(name)?.get("enum")?.as_array()?.as_slice() {
            [only] => only.as_str(),
            _ => None,
        }
    }
}
