//! The schemas of enums, and of values that may be `null`.

use serde_json::Value;

use super::draft::{describe, of_type};
use super::generator::{Asks, Result};
use super::objects::{Property, closed_object, object};
use super::rules::{Owner, Rules};
use super::{Generator, Node};
use crate::dialect::Keyword;
use crate::failure::Segment;
use crate::shape::{Style, Tagging, Variant};

pub(super) fn any_of(branches: Vec<Value>) -> Node {
    Node::from_iter([("anyOf".into(), branches.into())])
}

fn is_bare_union(schema: &Node) -> bool {
    schema.contains_key("anyOf") && schema.keys().all(|key| key == "anyOf" || key == "description")
}

impl Generator<'_> {
    pub(super) fn or_null(&self, mut schema: Node) -> Node {
        let is_bare = is_bare_union(&schema);
        match schema.get_mut("anyOf") {
            Some(Value::Array(branches)) if is_bare => branches.push(of_type("null").into()),
            _ => return self.one_of(vec![schema, of_type("null")]),
        }
        schema
    }

    /// No provider says that it takes an `anyOf` right inside another, so such a branch gives up its own branches.
    fn one_of(&self, branches: Vec<Node>) -> Node {
        let (mut flat, mut descriptions) = (Vec::new(), Vec::new());
        for mut branch in branches {
            if !is_bare_union(&branch) || self.dialect.has(Keyword::Combinators) {
                flat.push(branch.into());
                continue;
            }
            descriptions.extend(branch.shift_remove("description"));
            if let Some(Value::Array(inner)) = branch.shift_remove("anyOf") {
                flat.extend(inner);
            }
        }
        let mut schema = any_of(flat);
        descriptions.iter().filter_map(Value::as_str).for_each(|text| describe(&mut schema, text, false));
        schema
    }

    pub(super) fn union(
        &mut self,
        owner: Owner,
        tagging: &'static Tagging,
        variants: &'static [Variant],
        asks: &Asks,
    ) -> Result<Node> {
        match tagging {
            Tagging::Untagged(_) if !owner.named.variants_differ_in_type(self.layout) => {
                let name = owner.named.name;
                let reason = format!(
                    "two variants of the untagged `{name}` have the same JSON type in this provider's form"
                );
                return Err(self.unsupported(reason, "give the enum a `tag`"));
            }
            Tagging::Internal(tag) | Tagging::Adjacent { tag, .. } => {
                self.at(Segment::Field(tag.name), |generator| generator.note_tag(variants));
            }
            _ => {}
        }
        let (mut branches, mut names, mut rules_of_names) = (Vec::new(), Vec::new(), Rules::default());
        for (variant, index) in variants.iter().zip(0..) {
            let owner = Owner { variant: Some(index), ..owner };
            if matches!(tagging, Tagging::Names | Tagging::External) && variant.body.style == Style::Unit {
                names.push(variant);
                let told = self.rules(owner, None).told;
                rules_of_names
                    .told
                    .extend(told.iter().map(|words| format!("for {}: {words}", variant.quoted())));
            } else {
                let schema = self.variant(owner, tagging, variant, &asks.inside())?;
                branches.push(self.described(schema, variant.doc));
            }
        }
        if !names.is_empty() {
            let schema = self.names(&names, asks)?;
            branches.insert(0, self.described_after(schema, &rules_of_names.words()));
        }
        Ok(if branches.len() == 1 { branches.remove(0) } else { self.one_of(branches) })
    }

    fn variant(
        &mut self,
        owner: Owner,
        tagging: &Tagging,
        variant: &'static Variant,
        asks: &Asks,
    ) -> Result<Node> {
        let body = &variant.body;
        let content = |generator: &mut Self, key| {
            generator.at(Segment::Field(key), |generator| generator.body(owner, body, None, asks))
        };
        match tagging {
            Tagging::Internal(tag) => {
                let tag = Property::required(tag.name, self.tag(variant));
                self.body(owner, body, Some(tag), asks)
            }
            Tagging::Untagged(_) => self.body(owner, body, None, asks),
            Tagging::Names | Tagging::External => {
                Ok(closed_object([(variant.name, content(self, variant.name)?)]))
            }
            Tagging::Adjacent { tag, content: key } => {
                let (mut parts, mut rules) =
                    (vec![Property::required(tag.name, self.tag(variant))], Rules::default());
                if body.style == Style::Unit {
                    rules = self.rules(owner, None);
                } else {
                    parts.push(Property::required(key.name, content(self, key.name)?));
                }
                let schema = object(parts, body.ignore_unknown && self.keeps_objects_open());
                Ok(self.described_after(schema, &rules.words()))
            }
        }
    }
}
