//! The schemas of derived types: their fields and descriptions.

use serde_json::Value;

use super::draft::{describe, of_type};
use super::generator::{Asks, Result};
use super::rules::{Owner, Rules};
use super::unions::any_of;
use super::{Generator, Node};
use crate::failure::Segment;
use crate::shape::{Body, Field, Form, Layout, Named, Presence, Shape, Style};

/// An object with just these keys, all required.
pub(super) fn closed_object(properties: impl IntoIterator<Item = (&'static str, Node)>) -> Node {
    object(properties.into_iter().map(|(name, schema)| Property::required(name, schema)).collect(), false)
}

pub(super) struct Property {
    name: &'static str,
    schema: Node,
    is_required: bool,
}

impl Property {
    pub fn required(name: &'static str, schema: Node) -> Self {
        Self { name, schema, is_required: true }
    }
}

pub(super) fn object(properties: Vec<Property>, is_open: bool) -> Node {
    let required: Vec<_> =
        properties.iter().filter(|property| property.is_required).map(|property| property.name).collect();
    let properties: Node =
        properties.into_iter().map(|property| (property.name.into(), property.schema.into())).collect();
    let mut schema = Node::from_iter([
        ("type".into(), "object".into()),
        ("properties".into(), properties.into()),
        ("required".into(), required.into()),
    ]);
    schema.extend((!is_open).then(|| ("additionalProperties".into(), false.into())));
    schema
}

impl Generator<'_> {
    pub(super) fn named(
        &mut self,
        shape: &'static Shape,
        named: &'static Named,
        asks: &Asks,
    ) -> Result<Node> {
        let owner = Owner { shape, named, variant: None };
        let mut schema = match &named.form {
            Form::Struct(body) => self.body(owner, body, None, asks)?,
            Form::Wrapper { inner, constraints } => {
                let rules = self.rules(owner, None);
                let schema = self.in_place(inner, &rules.asks(None, asks, constraints))?;
                self.described_after(schema, &rules.words())
            }
            Form::Enum { tagging, variants, .. } => {
                let rules = self.rules(owner, None);
                let schema = self.union(owner, tagging, variants, asks)?;
                self.described_after(schema, &rules.words())
            }
        };
        self.add_examples(&mut schema, named);
        Ok(self.described(schema, named.doc))
    }

    fn add_examples(&self, schema: &mut Node, named: &Named) {
        let layout = Layout { wrapped_root: false, root_variant: None, ..self.layout };
        let examples = named.examples.iter().map(|example| example(layout));
        if self.revealed.is_some() {
            for example in examples {
                *schema = self.described_after(std::mem::take(schema), &format!("Example: {example}"));
            }
        } else if !named.examples.is_empty() {
            schema
                .insert("examples".into(), examples.filter_map(|text| text.parse::<Value>().ok()).collect());
        }
    }

    /// The parameters of the tool that one variant, or a unit struct, stands for.
    pub(super) fn parameters(
        &mut self,
        shape: &'static Shape,
        named: &'static Named,
        index: u16,
        asks: &Asks,
    ) -> Result<Node> {
        let Some(variant) = named.variants().get(usize::from(index)) else {
            return Ok(self.described(closed_object([]), named.doc));
        };
        let owner = Owner { shape, named, variant: Some(index) };
        let of_enum = self.rules(Owner { variant: None, ..owner }, None).words();
        let schema = match variant.body.style {
            Style::Unit => closed_object([]),
            _ => self.body(owner, &variant.body, None, asks)?,
        };
        let schema = self.described_after(schema, &of_enum);
        Ok(self.described(schema, variant.doc))
    }

    /// The schema with `text` before its description.
    pub(super) fn described(&self, schema: Node, text: &str) -> Node {
        self.with_text(schema, text, true)
    }

    pub(super) fn described_after(&self, schema: Node, text: &str) -> Node {
        self.with_text(schema, text, false)
    }

    fn with_text(&self, schema: Node, text: &str, first: bool) -> Node {
        let needs_cover =
            !text.is_empty() && schema.contains_key("$ref") && !self.dialect.described_references;
        let mut schema = if needs_cover { any_of(vec![schema.into()]) } else { schema };
        describe(&mut schema, text, first);
        schema
    }

    /// A provider is always sent a closed object, so that its model invents no keys.
    pub(super) fn keeps_objects_open(&self) -> bool {
        !self.dialect.constrains && self.dialect.open_objects
    }

    pub(super) fn body(
        &mut self,
        owner: Owner,
        body: &'static Body,
        tag: Option<Property>,
        asks: &Asks,
    ) -> Result<Node> {
        let (mut rules, asks) = (self.rules(owner, Some(body)), &asks.inside());
        let schema = match body.style {
            Style::Unit => Ok(of_type("null")),
            Style::Newtype => {
                self.newtype(&body.fields[0], &rules.asks(Some(0), asks, body.fields[0].constraints))
            }
            Style::Tuple => {
                let item = |(index, field): (usize, &Field)| {
                    ((field.shape)(), rules.asks(Some(index), asks, field.constraints), field.doc)
                };
                self.tuple(body.fields.iter().enumerate().map(item).collect())
            }
            Style::Record => self.record(body, tag, &mut rules, asks),
        };
        schema.map(|schema| self.described_after(schema, &rules.words()))
    }

    fn newtype(&mut self, field: &Field, asks: &Asks) -> Result<Node> {
        // A tool's parameters are written out, never referred to.
        let is_root = self.layout.root_variant.is_some() && self.open.len() == 1;
        let schema =
            if is_root { self.in_place((field.shape)(), asks) } else { self.schema((field.shape)(), asks) };
        schema.map(|schema| self.described(schema, field.doc))
    }

    fn record(
        &mut self,
        body: &'static Body,
        tag: Option<Property>,
        rules: &mut Rules,
        asks: &Asks,
    ) -> Result<Node> {
        let (mut properties, mut docs) = (Vec::from_iter(tag), Vec::new());
        self.properties(body, rules, asks, &mut properties, &mut docs)?;
        if self.dialect.required_first {
            properties.sort_by_key(|property| !property.is_required);
        }
        let mut schema = object(properties, body.is_open() && self.keeps_objects_open());
        docs.iter().for_each(|doc| describe(&mut schema, doc, false));
        Ok(schema)
    }

    /// Adds the body's properties. Flattened structs add their descriptions and rules too.
    fn properties(
        &mut self,
        body: &'static Body,
        rules: &mut Rules,
        asks: &Asks,
        all: &mut Vec<Property>,
        docs: &mut Vec<&'static str>,
    ) -> Result<()> {
        for (index, field) in body.fields.iter().enumerate() {
            if let Presence::Flattened(shape) = field.presence {
                docs.push(field.doc);
                self.flattened(shape, rules, asks, all, docs)?;
                continue;
            }
            let asks = rules.asks(Some(index), asks, field.constraints);
            self.path.push(Segment::Field(field.name));
            self.warn_of_reasoning(field);
            let schema = self.schema((field.shape)(), &asks)?;
            self.path.pop();
            all.push(self.property(field, schema));
        }
        Ok(())
    }

    fn property(&self, field: &Field, mut schema: Node) -> Property {
        if self.layout.wraps_value(field) {
            let words = "null leaves it unsaid; an object gives its value, which may be null";
            schema = self.described(self.or_null(closed_object([(Layout::VALUE.name, schema)])), words);
        } else if self.layout.nulls_absence(field) {
            schema = self.or_null(schema);
        }
        let is_required = self.layout.all_required || matches!(field.presence, Presence::Required);
        Property { name: field.name, schema: self.described(schema, field.doc), is_required }
    }

    fn flattened(
        &mut self,
        shape: &'static Shape,
        outer: &mut Rules,
        asks: &Asks,
        all: &mut Vec<Property>,
        docs: &mut Vec<&'static str>,
    ) -> Result<()> {
        let named = match shape {
            Shape::Sensitive(inner) => return self.flattened(inner, outer, asks, all, docs),
            Shape::Named(named) => named,
            _ => return Ok(()),
        };
        docs.push(named.doc);
        let mut rules = self.rules(Owner { shape, named, variant: None }, named.bodies().next());
        match &named.form {
            Form::Struct(body) => self.properties(body, &mut rules, asks, all, docs)?,
            Form::Wrapper { inner, .. } => self.flattened(inner, &mut rules, asks, all, docs)?,
            Form::Enum { .. } => {}
        }
        outer.told.append(&mut rules.told);
        Ok(())
    }

    fn warn_of_reasoning(&mut self, field: &Field) {
        const SIGNS: [&str; 4] = ["reasoning", "thinking", "thought", "step by step"];
        let asks_for_reasoning = || {
            let words = format!("{} {}", field.name, field.doc).to_lowercase().replace(['_', '-'], " ");
            SIGNS.iter().any(|sign| words.contains(sign))
        };
        if self.dialect.claude_quirks && asks_for_reasoning() {
            self.warn("asking for the model's reasoning can be refused; ask for a short explanation");
        }
    }
}
