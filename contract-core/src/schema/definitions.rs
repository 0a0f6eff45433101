//! Which types are defined once under `$defs`, and the references to them.

use std::any::TypeId;
use std::collections::HashMap;
use std::ops::Range;

use super::generator::{Asks, Result};
use super::{Generator, Node, Row, schema_name};
use crate::dialect::References;
use crate::failure::field_path;
use crate::shape::{Body, Form, JsonTypes, Named, Shape};

/// The path at which each definition was first used, by its name.
pub(super) type Places = HashMap<String, String>;

pub(super) fn local_reference(name: &str) -> String {
    format!("#/$defs/{name}")
}

/// The name of the definition that a reference points at.
pub(super) fn referred_name(reference: &str) -> &str {
    reference.rsplit('/').next().unwrap_or(reference)
}

struct Definition {
    name: String,
    place: String,
    /// The rows that it gave at that place. `None` while it is being written.
    rows: Option<Range<usize>>,
    /// The most copies of it that its own counts leave room for.
    most_copies: usize,
}

/// A type, the constraints that a recursive newtype has from outside, and the copies that it was written for.
type Key = (TypeId, String, usize);

#[derive(Default)]
pub(super) struct Definitions {
    /// Whether a type that is used twice is defined once. A recursive one always is.
    pub shares: bool,
    /// Whether every struct and union is a definition, to keep the nesting low.
    pub hoists: bool,
    schemas: Node,
    uses: HashMap<TypeId, usize>,
    defined: HashMap<Key, Definition>,
    written_out: usize,
}

impl Definitions {
    pub fn new(shares: bool) -> Self {
        Self { shares, ..Self::default() }
    }

    pub fn finish(self) -> (Node, Places) {
        (self.schemas, self.defined.into_values().map(|own| (own.name, own.place)).collect())
    }

    pub fn count_uses(&mut self, shape: &'static Shape) {
        match shape {
            Shape::Nullable(inner) | Shape::Sensitive(inner) => self.count_uses(inner),
            Shape::List { item, .. } => self.count_uses(item()),
            Shape::Tuple(items) => items.iter().for_each(|item| self.count_uses(item())),
            Shape::Map { key, value } => [key, value].iter().for_each(|part| self.count_uses(part())),
            Shape::Named(named) => match named.form {
                _ if self.count_use(named) > 1 => {}
                Form::Wrapper { inner, .. } => self.count_uses(inner),
                _ => named.bodies().for_each(|body| self.count_in_body(body)),
            },
            _ => {}
        }
    }

    pub fn count_in_body(&mut self, body: &Body) {
        body.all_fields().iter().for_each(|field| self.count_uses((field.shape)()));
    }

    fn count_use(&mut self, named: &Named) -> usize {
        let uses = self.uses.entry((named.id)()).or_default();
        *uses += 1;
        *uses
    }

    fn free_name(&self, shape: &'static Shape) -> String {
        let plain = schema_name(shape).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let mut names = std::iter::once(plain.clone()).chain((2..).map(|number| format!("{plain}{number}")));
        names.find(|name| !self.schemas.contains_key(name)).unwrap_or_default()
    }
}

impl Generator<'_> {
    /// The schema of a value, which may be a reference.
    pub(super) fn schema(&mut self, shape: &'static Shape, asks: &Asks) -> Result<Node> {
        const MOST_WRITTEN_OUT: usize = 5_000;
        let named = match shape {
            Shape::Named(named) => named,
            Shape::Sensitive(inner) => return self.schema(inner, asks),
            _ => return self.in_place(shape, asks),
        };
        let (id, references) = ((named.id)(), self.dialect.references);
        let recurs = self.open.contains(&id);
        if recurs && matches!(references, References::None | References::Acyclic) {
            return Err(self.unsupported(
                format!("`{}` is recursive, which this provider refuses", named.name),
                "give the nodes ids and put them in one flat list, or nest types to a fixed depth",
            ));
        }
        // Counting this use too shares what stands inside a type that has to be written out more than once.
        let is_used_again = self.definitions.count_use(named) > 2;
        let Definitions { shares, hoists, .. } = self.definitions;
        let is_shared =
            (shares && is_used_again) || (hoists && shape.json_types(self.layout).meets(JsonTypes::OBJECT));
        if recurs || (is_shared && asks.is_empty()) {
            return self.reference_to(shape, id, asks);
        }
        self.definitions.written_out += usize::from(is_used_again);
        if references == References::None && self.definitions.written_out > MOST_WRITTEN_OUT {
            return Err(self.unsupported(
                format!("this provider takes no `$ref`, and over {MOST_WRITTEN_OUT} types would be repeated"),
                "use each nested type in fewer places",
            ));
        }
        self.in_place(shape, asks)
    }

    fn reference_to(&mut self, shape: &'static Shape, id: TypeId, asks: &Asks) -> Result<Node> {
        let outer =
            if asks.constraints.is_empty() { String::new() } else { format!("{:?}", asks.constraints) };
        let mut key = (id, outer, 0);
        if self.definitions.defined.get(&key).is_some_and(|first| first.most_copies < asks.copies) {
            key.2 = asks.copies;
        }
        let place = field_path(&self.path);
        let name = match self.definitions.defined.get(&key) {
            Some(known) => {
                let (name, skip, rows) = (known.name.clone(), known.place.len(), known.rows.clone());
                self.most_copies = self.most_copies.min(known.most_copies / asks.copies);
                self.repeat_rows(rows.unwrap_or_default(), skip, &place);
                name
            }
            None => self.define(shape, key, place, asks)?,
        };
        Ok(Node::from_iter([("$ref".into(), (self.reference)(&name).into())]))
    }

    fn define(&mut self, shape: &'static Shape, key: Key, place: String, asks: &Asks) -> Result<String> {
        let (name, first_row) = (self.definitions.free_name(shape), self.report.rows.len());
        let definition = Definition { name: name.clone(), place, rows: None, most_copies: usize::MAX };
        self.definitions.defined.insert(key.clone(), definition);
        self.definitions.schemas.insert(name.clone(), serde_json::Value::Null);
        let outside = std::mem::replace(&mut self.most_copies, usize::MAX);
        let schema = self.in_place(shape, asks)?;
        self.definitions.schemas.insert(name.clone(), schema.into());
        if let Some(definition) = self.definitions.defined.get_mut(&key) {
            definition.rows = Some(first_row..self.report.rows.len());
            definition.most_copies = self.most_copies.saturating_mul(asks.copies);
        }
        self.most_copies = self.most_copies.min(outside);
        Ok(name)
    }

    /// Lists a definition's rows again at `place`. The first `skip` bytes of their paths are its first place.
    fn repeat_rows(&mut self, rows: Range<usize>, skip: usize, place: &str) {
        // Types that each use the next twice have more paths than could be listed.
        const MOST_ROWS: usize = 1_000;
        if !rows.is_empty() && self.report.rows.len() + rows.len() > MOST_ROWS {
            return self.report.warn("the report is long, so a shared type's rows are not repeated".into());
        }
        for index in rows {
            let row = &self.report.rows[index];
            self.report.rows.push(Row { path: format!("{place}{}", &row.path[skip..]), ..row.clone() });
        }
    }
}
