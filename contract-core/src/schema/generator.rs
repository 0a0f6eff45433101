//! The walk over a shape: the root, shared definitions, and what is sent or only described.

use std::any::TypeId;
use std::collections::HashMap;
use std::fmt::Display;

use serde_json::{Value, json};

use super::draft::node;
use super::{Enforcement, Node, Report, Row, Size, Unsupported, check_recursion, schema_name};
use crate::dialect::{Dialect, References};
use crate::failure::{Segment, field_path};
use crate::semantic::Revealed;
use crate::shape::{Body, Constraint, Form, Layout, Named, Shape, Style, Within};

pub(super) type Result<T> = std::result::Result<T, Unsupported>;

/// What a schema is of.
#[derive(Clone, Copy)]
pub(crate) enum Root {
    Whole(&'static Shape),
    /// The fields of one variant, or of a unit struct, as a tool's parameters.
    Fields(&'static Shape, u16),
}

/// A contract in one dialect.
#[derive(Clone, Debug)]
pub(crate) struct Lowering {
    pub schema: Value,
    pub layout: Layout,
    pub report: Report,
    pub size: Size,
}

/// What is asked of a value from outside its type.
#[derive(Clone, Default)]
pub(super) struct Asks {
    pub constraints: Vec<Constraint>,
    pub choices: Vec<Choices>,
    /// The product of the counts around it, where that matters to a grammar.
    pub copies: usize,
}

/// The values of a revealed `one_of`.
#[derive(Clone)]
pub(super) struct Choices {
    pub within: &'static [Within],
    pub values: Vec<Value>,
    /// The rule's row, where sending the values is all that it takes to enforce it.
    pub row: Option<usize>,
}

impl Asks {
    pub fn and(&self, constraints: &[Constraint]) -> Self {
        Self { constraints: [constraints, &self.constraints].concat(), ..self.clone() }
    }

    /// Nothing but the count of copies.
    pub fn inside(&self) -> Self {
        Self { copies: self.copies, ..Self::default() }
    }

    fn is_empty(&self) -> bool {
        self.constraints.is_empty() && self.choices.is_empty()
    }
}

struct Definition {
    name: String,
    /// The path where it was first used, and the rows that it gave there.
    rows: Option<(String, std::ops::Range<usize>)>,
}

pub(crate) struct Generator<'a> {
    pub(super) dialect: &'a Dialect,
    pub(super) layout: Layout,
    /// `None` for the full schema, which reveals nothing and needs no report.
    pub(super) revealed: Option<&'a Revealed>,
    pub(super) report: Report,
    pub(super) path: Vec<Segment>,
    pub(super) definitions: Node,
    /// Whether a type that is used twice is defined once. A recursive one always is.
    pub(super) shares: bool,
    /// Whether every struct and union is a definition, to keep the nesting low.
    hoists: bool,
    reference: &'a dyn Fn(&str) -> String,
    uses: HashMap<TypeId, usize>,
    defined: HashMap<(TypeId, String), Definition>,
    open: Vec<TypeId>,
}

pub(super) fn local_reference(name: &str) -> String {
    format!("#/$defs/{name}")
}

impl Lowering {
    pub fn new(root: Root, dialect: &Dialect, revealed: &Revealed) -> Result<Self> {
        let attempt = |hoists| {
            let mut generator =
                Generator { hoists, ..Generator::new(dialect, Some(revealed), &local_reference) };
            let mut schema = generator.root(root)?;
            schema.extend(
                (!generator.definitions.is_empty()).then(|| ("$defs".into(), generator.definitions.into())),
            );
            let schema = Value::from(schema);
            check_recursion(&schema, dialect)?;
            Ok(Self { size: Size::of(&schema), schema, layout: generator.layout, report: generator.report })
        };
        // Depth and properties are counted for each definition apart.
        let inlined = attempt(false)?;
        if inlined.size.is_too_large_in_one_piece(dialect) && dialect.references != References::None {
            attempt(true)
        } else {
            Ok(inlined)
        }
    }
}

impl<'a> Generator<'a> {
    pub(super) fn new(
        dialect: &'a Dialect,
        revealed: Option<&'a Revealed>,
        reference: &'a dyn Fn(&str) -> String,
    ) -> Self {
        Self {
            dialect,
            layout: dialect.layout(),
            revealed,
            report: Report::default(),
            path: Vec::new(),
            definitions: Node::new(),
            shares: dialect.references != References::None,
            hoists: false,
            reference,
            uses: HashMap::new(),
            defined: HashMap::new(),
            open: Vec::new(),
        }
    }

    pub(super) fn root(&mut self, root: Root) -> Result<Node> {
        self.note("type", "must have the declared types and keys", self.enforcement(true));
        let asks = Asks { copies: 1, ..Asks::default() };
        let (schema, is_plain) = match root {
            Root::Whole(shape) => {
                self.count_uses(shape);
                (self.in_place(shape, &asks)?, shape.record().is_some())
            }
            Root::Fields(shape, index) => {
                let Some((named, body)) =
                    shape.named().and_then(|named| Some((named, named.bodies().nth(index.into())?)))
                else {
                    return Ok(Node::new());
                };
                self.layout.root_variant = Some(index);
                self.count_in_body(body);
                let is_plain = body.style != Style::Tuple
                    && (body.style != Style::Newtype || (body.fields[0].shape)().record().is_some());
                (self.parameters(shape, named, index, &asks)?, is_plain)
            }
        };
        self.layout.wrapped_root = self.dialect.object_root && !is_plain;
        Ok(if self.layout.wrapped_root {
            super::objects::closed_object([(Layout::RESULT.name, schema)])
        } else {
            schema
        })
    }

    /// Every cycle has a type that is counted twice, so the definitions always end the recursion.
    fn count_uses(&mut self, shape: &'static Shape) {
        match shape {
            Shape::Nullable(inner) | Shape::Sensitive(inner) => self.count_uses(inner),
            Shape::List { item, .. } => self.count_uses(item()),
            Shape::Tuple(items) => items.iter().for_each(|item| self.count_uses(item())),
            Shape::Map { key, value } => [key, value].iter().for_each(|part| self.count_uses(part())),
            Shape::Named(named) => {
                let uses = self.uses.entry((named.id)()).or_default();
                *uses += 1;
                match named.form {
                    _ if *uses > 1 => {}
                    Form::Wrapper { inner, .. } => self.count_uses(inner),
                    _ => named.bodies().for_each(|body| self.count_in_body(body)),
                }
            }
            _ => {}
        }
    }

    fn count_in_body(&mut self, body: &Body) {
        body.all_fields().iter().for_each(|field| self.count_uses((field.shape)()));
    }

    /// The schema of a value, which may be a reference.
    pub(super) fn schema(&mut self, shape: &'static Shape, asks: &Asks) -> Result<Node> {
        let Some(named) = shape.named() else { return self.in_place(shape, asks) };
        let id = (named.id)();
        let recurs = self.open.contains(&id);
        if recurs && matches!(self.dialect.references, References::None | References::Acyclic) {
            let way_out = "give the nodes ids and put them in one flat list, or nest types to a fixed depth";
            return Err(self.unsupported(
                format!("`{}` is recursive, which this provider refuses", named.name),
                way_out,
            ));
        }
        let is_used_again = self.uses.get(&id).is_some_and(|uses| *uses > 1);
        let is_shared = (self.shares && is_used_again)
            || (self.hoists && shape.json_types(self.layout).meets(crate::shape::JsonTypes::OBJECT));
        if recurs || (is_shared && asks.is_empty()) {
            self.reference_to(shape, id, asks)
        } else {
            self.in_place(shape, asks)
        }
    }

    fn reference_to(&mut self, shape: &'static Shape, id: TypeId, asks: &Asks) -> Result<Node> {
        const MOST_ROWS: usize = 10_000;
        // Only a recursive newtype gets here with constraints from outside, and each set of them is a definition.
        let key =
            (id, if asks.constraints.is_empty() { String::new() } else { format!("{:?}", asks.constraints) });
        let here = self.revealed.map(|_| field_path(&self.path));
        if let Some(Definition { name, rows }) = self.defined.get(&key) {
            if let (Some((first, rows)), Some(here), true) = (rows, here, self.report.rows.len() < MOST_ROWS)
            {
                let moved =
                    |row: &Row| Row { path: format!("{here}{}", &row.path[first.len()..]), ..row.clone() };
                let rows: Vec<_> = self.report.rows[rows.clone()].iter().map(moved).collect();
                self.report.rows.extend(rows);
            }
            return Ok(node(json!({ "$ref": (self.reference)(name) })));
        }
        let plain: String =
            schema_name(shape).chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        let mut names = std::iter::once(plain.clone()).chain((2..).map(|number| format!("{plain}{number}")));
        let name = names.find(|name| !self.definitions.contains_key(name)).unwrap_or_default();
        self.definitions.insert(name.clone(), Value::Null);
        self.defined.insert(key.clone(), Definition { name: name.clone(), rows: None });
        let first_row = self.report.rows.len();
        let schema = self.in_place(shape, asks)?;
        self.definitions.insert(name.clone(), schema.into());
        let reference = (self.reference)(&name);
        self.defined.insert(
            key,
            Definition { name, rows: here.map(|here| (here, first_row..self.report.rows.len())) },
        );
        Ok(node(json!({ "$ref": reference })))
    }

    /// The schema of a value, written out.
    pub(super) fn in_place(&mut self, shape: &'static Shape, asks: &Asks) -> Result<Node> {
        match shape {
            Shape::Any if !self.dialect.any_json => Err(self.unsupported(
                "this provider refuses a field that may hold any JSON",
                "declare its shape, or take it as a `String`",
            )),
            Shape::Any => Ok(Node::new()),
            Shape::Null => Ok(node(json!({ "type": "null" }))),
            Shape::Boolean => self.boolean(asks),
            Shape::Integer(integers) => self.integer(integers, asks),
            Shape::F32 | Shape::F64 | Shape::Decimal => self.number(asks),
            Shape::Text(own) => self.text(&asks.and(own)),
            Shape::Sensitive(inner) => self.in_place(inner, asks),
            Shape::Nullable(inner) if inner.allows_null() => self.schema(inner, asks),
            Shape::Nullable(inner) => self.schema(inner, asks).map(super::objects::or_null),
            Shape::List { item, implied } => self.list(item(), &asks.and(implied)),
            Shape::Tuple(items) => self.tuple(items.iter().map(|item| (item(), asks.inside(), "")).collect()),
            Shape::Map { key, value } => self.map(key(), value(), asks),
            Shape::Named(named) => self.opened(named, |generator| generator.named(shape, named, asks)),
        }
    }

    pub(super) fn opened<T>(&mut self, named: &Named, write: impl FnOnce(&mut Self) -> T) -> T {
        self.open.push((named.id)());
        let written = write(self);
        self.open.pop();
        written
    }

    pub(super) fn at<T>(&mut self, segment: Segment, write: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(segment);
        let written = write(self);
        self.path.pop();
        written
    }

    pub(super) fn unsupported(&self, reason: impl Into<String>, way_out: &'static str) -> Unsupported {
        Unsupported::new(field_path(&self.path), reason, way_out)
    }

    pub(super) fn enforcement(&self, is_sent_exactly: bool) -> Enforcement {
        if is_sent_exactly && self.dialect.constrains { Enforcement::Enforced } else { Enforcement::Told }
    }

    /// Adds a row at the current path, and gives its index.
    pub(super) fn note(
        &mut self,
        code: &'static str,
        requirement: impl Display,
        enforcement: Enforcement,
    ) -> Option<usize> {
        self.revealed?;
        self.report.rows.push(Row {
            path: field_path(&self.path),
            code,
            requirement: requirement.to_string(),
            enforcement,
        });
        Some(self.report.rows.len() - 1)
    }
}
