//! The schemas of derived types: their fields, variants, descriptions and rules.

use serde_json::{Value, json};

use super::draft::{describe, node};
use super::generator::{Asks, Choices, Result};
use super::{Enforcement, Generator, Node};
use crate::failure::{Segment, field_path};
use crate::shape::{
    Body, Field, Form, Layout, Named, OnFail, Presence, Shape, Style, Tagging, Variant, Within,
};

/// An object with just these keys, all required.
pub(super) fn closed_object(properties: impl IntoIterator<Item = (&'static str, Node)>) -> Node {
    object(
        properties.into_iter().map(|(name, schema)| Property { name, schema, is_required: true }).collect(),
        false,
    )
}

pub(super) fn or_null(mut schema: Node) -> Node {
    let is_bare_union = schema.keys().all(|key| key == "anyOf" || key == "description");
    match schema.get_mut("anyOf") {
        Some(Value::Array(branches)) if is_bare_union => branches.push(json!({ "type": "null" })),
        _ => return any_of(vec![schema, node(json!({ "type": "null" }))]),
    }
    schema
}

fn any_of(branches: Vec<Node>) -> Node {
    Node::from_iter([("anyOf".into(), branches.into())])
}

struct Property {
    name: &'static str,
    schema: Node,
    is_required: bool,
}

fn object(properties: Vec<Property>, is_open: bool) -> Node {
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

/// A struct, a variant or a newtype: what rules belong to.
#[derive(Clone, Copy)]
struct Owner {
    shape: &'static Shape,
    named: &'static Named,
    variant: Option<u16>,
}

/// What an owner's rules add to its schema.
#[derive(Default)]
struct Rules {
    told: Vec<String>,
    /// With the index of the field that they are for.
    choices: Vec<(Option<u16>, Choices)>,
}

impl Rules {
    fn words(&self) -> String {
        if self.told.is_empty() { String::new() } else { format!("Rules:\n- {}", self.told.join("\n- ")) }
    }

    /// What is asked of one field.
    fn asks(&self, index: Option<usize>, outer: Asks, own: &'static [crate::shape::Constraint]) -> Asks {
        let mut asks = outer.and(own);
        let of_field = self.choices.iter().filter(|(field, _)| field.map(usize::from) == index);
        asks.choices.extend(of_field.map(|(_, choices)| choices.clone()));
        asks
    }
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
                let schema = self.in_place(inner, &rules.asks(None, asks.clone(), constraints))?;
                self.described_after(schema, &rules.words())
            }
            Form::Enum { tagging, variants, .. } => {
                let rules = self.rules(owner, None);
                let schema = self.union(owner, tagging, variants, asks)?;
                self.described_after(schema, &rules.words())
            }
        };
        let examples = named
            .examples
            .iter()
            .map(|example| example(Layout { wrapped_root: false, root_variant: None, ..self.layout }));
        if self.revealed.is_some() {
            examples.for_each(|example| describe(&mut schema, &format!("Example: {example}"), false));
        } else if !named.examples.is_empty() {
            schema.insert(
                "examples".into(),
                examples.filter_map(|example| example.parse::<Value>().ok()).collect(),
            );
        }
        Ok(self.described(schema, named.doc))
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

    fn described_after(&self, schema: Node, text: &str) -> Node {
        self.with_text(schema, text, false)
    }

    fn with_text(&self, schema: Node, text: &str, first: bool) -> Node {
        let needs_cover =
            !text.is_empty() && schema.contains_key("$ref") && !self.dialect.described_references;
        let mut schema = if needs_cover { any_of(vec![schema]) } else { schema };
        describe(&mut schema, text, first);
        schema
    }

    fn union(
        &mut self,
        owner: Owner,
        tagging: &'static Tagging,
        variants: &'static [Variant],
        asks: &Asks,
    ) -> Result<Node> {
        if matches!(tagging, Tagging::Untagged(_)) && !owner.named.variants_differ_in_type(self.layout) {
            let reason = format!(
                "two variants of the untagged `{}` have the same JSON type in this provider's form",
                owner.named.name
            );
            return Err(self.unsupported(reason, "give the enum a `tag`"));
        }
        let is_name = |variant: &Variant| {
            matches!(tagging, Tagging::Names | Tagging::External) && variant.body.style == Style::Unit
        };
        let (mut branches, mut names, mut rules_of_names) = (Vec::new(), Vec::new(), Rules::default());
        for (variant, index) in variants.iter().zip(0..) {
            let (owner, body, asks) = (Owner { variant: Some(index), ..owner }, &variant.body, asks.inside());
            let content = |generator: &mut Self, key| {
                generator.at(Segment::Field(key), |generator| generator.body(owner, body, None, &asks))
            };
            let schema = match tagging {
                _ if is_name(variant) => {
                    names.push(variant);
                    if !owner.named.rules.is_empty() {
                        rules_of_names.told.extend(
                            self.rules(owner, None)
                                .told
                                .iter()
                                .map(|words| format!("for {}: {words}", variant.quoted())),
                        );
                    }
                    continue;
                }
                Tagging::Internal(tag) => self.body(owner, body, Some((tag.name, variant)), &asks)?,
                Tagging::Untagged(_) => self.body(owner, body, None, &asks)?,
                Tagging::Names | Tagging::External => {
                    closed_object([(variant.name, content(self, variant.name)?)])
                }
                Tagging::Adjacent { tag, content: key } => {
                    let mut parts = vec![(
                        tag.name,
                        self.at(Segment::Field(tag.name), |generator| generator.tag(variant)),
                    )];
                    let of_unit = if body.style == Style::Unit {
                        self.rules(owner, None).words()
                    } else {
                        String::new()
                    };
                    parts.extend(
                        (body.style != Style::Unit)
                            .then(|| content(self, key.name))
                            .transpose()?
                            .map(|schema| (key.name, schema)),
                    );
                    let parts =
                        parts.into_iter().map(|(name, schema)| Property { name, schema, is_required: true });
                    self.described_after(
                        object(parts.collect(), body.ignore_unknown && self.keeps_objects_open()),
                        &of_unit,
                    )
                }
            };
            branches.push(self.described(schema, variant.doc));
        }
        if !names.is_empty() {
            let schema = self.names(&names, asks)?;
            branches.insert(0, self.described_after(schema, &rules_of_names.words()));
        }
        Ok(if branches.len() == 1 { branches.remove(0) } else { any_of(branches) })
    }

    /// A provider is always sent a closed object, so that its model invents no keys.
    fn keeps_objects_open(&self) -> bool {
        !self.dialect.constrains && self.dialect.open_objects
    }

    fn body(
        &mut self,
        owner: Owner,
        body: &'static Body,
        tag: Option<(&'static str, &Variant)>,
        asks: &Asks,
    ) -> Result<Node> {
        let mut rules = self.rules(owner, Some(body));
        let schema = match body.style {
            Style::Unit => node(json!({ "type": "null" })),
            Style::Newtype => {
                let (field, asks) =
                    (&body.fields[0], rules.asks(Some(0), asks.inside(), body.fields[0].constraints));
                // A tool's parameters are written out, never referred to.
                let is_root = self.layout.root_variant.is_some() && self.path.is_empty();
                let schema = if is_root {
                    self.in_place((field.shape)(), &asks)
                } else {
                    self.schema((field.shape)(), &asks)
                }?;
                self.described(schema, field.doc)
            }
            Style::Tuple => {
                let item = |(index, field): (usize, &Field)| {
                    ((field.shape)(), rules.asks(Some(index), asks.inside(), field.constraints), field.doc)
                };
                self.tuple(body.fields.iter().enumerate().map(item).collect())?
            }
            Style::Record => {
                let (mut properties, mut docs) = (Vec::new(), Vec::new());
                if let Some((name, variant)) = tag {
                    properties.push(Property {
                        name,
                        schema: self.at(Segment::Field(name), |generator| generator.tag(variant)),
                        is_required: true,
                    });
                }
                self.properties(body, &mut rules, asks, &mut properties, &mut docs)?;
                if self.dialect.required_first {
                    properties.sort_by_key(|property| !property.is_required);
                }
                let schema = object(properties, body.is_open() && self.keeps_objects_open());
                docs.iter().fold(schema, |schema, doc| self.described_after(schema, doc))
            }
        };
        Ok(self.described_after(schema, &rules.words()))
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
            let asks = rules.asks(Some(index), asks.inside(), field.constraints);
            let mut schema = self.at(Segment::Field(field.name), |generator| {
                generator.warn_of_reasoning(field);
                generator.schema((field.shape)(), &asks)
            })?;
            if self.layout.wraps_value(field) {
                let words = "null leaves it unsaid; an object gives its value, which may be null";
                schema = self.described(or_null(closed_object([(Layout::VALUE.name, schema)])), words);
            } else if self.layout.nulls_absence(field) {
                schema = or_null(schema);
            }
            let is_required = self.layout.all_required || matches!(field.presence, Presence::Required);
            all.push(Property { name: field.name, schema: self.described(schema, field.doc), is_required });
        }
        Ok(())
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
            let path = field_path(&self.path);
            self.report.warn(format!(
                "{path}: asking for the model's reasoning can be refused; ask for a short explanation"
            ));
        }
    }

    /// Reports the owner's rules, and gathers what the model is told of them.
    fn rules(&mut self, Owner { shape, named, variant }: Owner, body: Option<&'static Body>) -> Rules {
        let mut rules = Rules::default();
        for (index, rule) in named.rules.iter().enumerate().filter(|(_, rule)| rule.variant == variant) {
            let field = body
                .zip(rule.field)
                .map(|(body, field)| (body.style, usize::from(field), &body.fields[usize::from(field)]));
            let mut segments: Vec<_> =
                Vec::from_iter(field.and_then(|(style, position, field)| match style {
                    Style::Tuple if self.layout.tuples_as_objects => {
                        Some(Segment::Field(Layout::TUPLE[position].name))
                    }
                    Style::Tuple => Some(Segment::Index(position)),
                    _ => (!field.key.is_empty()).then_some(Segment::Field(field.name)),
                }));
            let mut subject = field.map_or(String::new(), |(style, position, field)| {
                if style == Style::Tuple { format!("item {}", position + 1) } else { field.name.to_owned() }
            });
            let mut reached = field.map_or(shape, |(.., field)| (field.shape)());
            for step in rule.within {
                let (segment, inner) = step_into(reached, *step);
                segments.push(segment);
                reached = inner;
                let part = if *step == Within::Keys { "each key" } else { "each value" };
                subject = if subject.is_empty() { part.to_owned() } else { format!("{part} of {subject}") };
            }

            let (words, is_told) = (rule.in_words(shape), rule.on_fail == OnFail::Repair);
            let depth = self.path.len();
            self.path.extend(segments);
            let row =
                self.note(rule.name, &words, if is_told { Enforcement::Told } else { Enforcement::Local });
            if let (Some(revealed), true) = (self.revealed, rule.reveal) {
                let fixed = rule.fixed_values.map(|values| values());
                match fixed.as_deref().map(|values| (values, true)).or_else(|| revealed.get(((named.id)(), index))) {
                    Some((values, is_exact)) => {
                        let values = values.iter().filter_map(|value| value.parse().ok()).collect();
                        rules.choices.push((rule.field, Choices { within: rule.within, values, row: row.filter(|_| is_exact) }));
                    }
                    None => self.report.warn(format!("{}: its choices are not sent; `reveal` needs `wire_with` and a context that does not depend on the reply", field_path(&self.path))),
                }
            }
            self.path.truncate(depth);
            rules.told.extend(
                is_told.then(|| if subject.is_empty() { words } else { format!("{subject}: {words}") }),
            );
        }
        rules
    }
}

/// The segment for a step into a container, and the shape that it reaches.
fn step_into(shape: &'static Shape, step: Within) -> (Segment, &'static Shape) {
    match shape.unwrapped() {
        Shape::Nullable(inner) => step_into(inner, step),
        Shape::Map { key, value } => (Segment::Entry(0), if step == Within::Keys { key() } else { value() }),
        Shape::List { item, .. } => (Segment::Index(0), item()),
        other => (Segment::Index(0), other),
    }
}
