//! The walk over a shape, from its root down.

use std::any::TypeId;
use std::fmt::Display;

use super::choices::Choices;
use super::definitions::Definitions;
use super::draft::of_type;
use super::objects::closed_object;
use super::{Enforcement, Node, Report, Row, Unsupported};
use crate::dialect::{Dialect, References};
use crate::failure::{Segment, field_path};
use crate::semantic::Revealed;
use crate::shape::{Constraint, Layout, Named, Shape, Style};

pub(super) type Result<T> = std::result::Result<T, Unsupported>;

/// What a schema is of.
#[derive(Clone, Copy)]
pub(crate) enum Root {
    Whole(&'static Shape),
    /// The fields of one variant, or of a unit struct, as a tool's parameters.
    Fields(&'static Shape, u16),
}

/// What is asked of a value from outside its type.
#[derive(Clone)]
pub(super) struct Asks {
    pub constraints: Vec<Constraint>,
    pub choices: Vec<Choices>,
    /// The product of the counts around it, where that matters to a grammar.
    pub copies: usize,
}

impl Asks {
    const NOTHING: Self = Self { constraints: Vec::new(), choices: Vec::new(), copies: 1 };

    pub fn and(&self, constraints: &[Constraint]) -> Self {
        let constraints = [constraints, &self.constraints].concat();
        Self { constraints, choices: self.choices.clone(), copies: self.copies }
    }

    /// Nothing but the count of copies.
    pub fn inside(&self) -> Self {
        Self { copies: self.copies, ..Self::NOTHING }
    }

    pub fn is_empty(&self) -> bool {
        self.constraints.is_empty() && self.choices.is_empty()
    }
}

pub(super) struct Generator<'a> {
    pub dialect: &'a Dialect,
    pub layout: Layout,
    /// `None` for the full schema, which reveals nothing and needs no report.
    pub revealed: Option<&'a Revealed>,
    pub report: Report,
    pub path: Vec<Segment>,
    pub definitions: Definitions,
    /// Gives the `$ref` of a definition's name.
    pub reference: &'a dyn Fn(&str) -> String,
    /// The types that are being written.
    pub open: Vec<TypeId>,
    /// How many times over the counts that were sent so far fit the dialect's largest product.
    pub most_copies: usize,
}

impl<'a> Generator<'a> {
    pub fn new(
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
            definitions: Definitions::new(dialect.references != References::None),
            reference,
            open: Vec::new(),
            most_copies: usize::MAX,
        }
    }

    pub fn root(&mut self, root: Root) -> Result<Node> {
        self.note("type", "must have the declared types and keys", self.enforcement(true));
        let (schema, is_plain) = match root {
            Root::Whole(shape) => {
                self.definitions.count_uses(shape);
                // Ollama takes the rule for a key with no name as the whole grammar.
                let is_plain = shape.record().is_some_and(|body| body.field_named("").is_none());
                (self.in_place(shape, &Asks::NOTHING)?, is_plain)
            }
            Root::Fields(shape, index) => {
                let Some((named, body)) =
                    shape.named().and_then(|named| Some((named, named.bodies().nth(index.into())?)))
                else {
                    return Ok(Node::new());
                };
                self.layout.root_variant = Some(index);
                self.definitions.count_in_body(body);
                let is_plain = body.style != Style::Tuple
                    && (body.style != Style::Newtype || (body.fields[0].shape)().record().is_some());
                let parameters =
                    |generator: &mut Self| generator.parameters(shape, named, index, &Asks::NOTHING);
                (self.opened(named, parameters)?, is_plain)
            }
        };
        self.layout.wrapped_root = self.dialect.object_root && !is_plain;
        Ok(if self.layout.wrapped_root { closed_object([(Layout::RESULT.name, schema)]) } else { schema })
    }

    /// The schema of a value, written out.
    pub fn in_place(&mut self, shape: &'static Shape, asks: &Asks) -> Result<Node> {
        match shape {
            Shape::Named(named) => self.opened(named, |generator| generator.named(shape, named, asks)),
            Shape::Sensitive(inner) => self.in_place(inner, asks),
            _ => self.unnamed(shape, asks),
        }
    }

    fn unnamed(&mut self, shape: &'static Shape, asks: &Asks) -> Result<Node> {
        match shape {
            Shape::Any if !self.dialect.any_json => Err(self.unsupported(
                "this provider refuses a field that may hold any JSON",
                "declare its shape, or take it as a `String`",
            )),
            Shape::Null => Ok(of_type("null")),
            Shape::Boolean => self.boolean(asks),
            Shape::Integer(integers) => self.integer(integers, asks),
            Shape::F32 | Shape::F64 | Shape::Decimal => self.number(asks),
            Shape::Text(own) => self.text(&asks.and(own)),
            Shape::Nullable(inner) if inner.allows_null() => self.schema(inner, asks),
            Shape::Nullable(inner) => self.schema(inner, asks).map(|schema| self.or_null(schema)),
            Shape::List { item, implied } => self.list(item(), &asks.and(implied)),
            Shape::Tuple(items) => self.tuple(items.iter().map(|item| (item(), asks.inside(), "")).collect()),
            Shape::Map { key, value } => self.map(key(), value(), asks),
            Shape::Any | Shape::Named(_) | Shape::Sensitive(_) => Ok(Node::new()),
        }
    }

    fn opened<T>(&mut self, named: &Named, write: impl FnOnce(&mut Self) -> T) -> T {
        self.open.push((named.id)());
        let written = write(self);
        self.open.pop();
        written
    }

    pub fn at<T>(&mut self, segment: Segment, write: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(segment);
        let written = write(self);
        self.path.pop();
        written
    }

    pub fn unsupported(&self, reason: impl Into<String>, way_out: &'static str) -> Unsupported {
        Unsupported::new(field_path(&self.path), reason, way_out)
    }

    pub fn enforcement(&self, is_sent_exactly: bool) -> Enforcement {
        if is_sent_exactly && self.dialect.constrains { Enforcement::Enforced } else { Enforcement::Told }
    }

    /// Adds a row at the current path, and gives its index.
    pub fn note(
        &mut self,
        code: &'static str,
        requirement: impl Display,
        enforcement: Enforcement,
    ) -> Option<usize> {
        self.revealed?;
        let (path, requirement) = (field_path(&self.path), requirement.to_string());
        self.report.rows.push(Row { tool: None, path, code, requirement, enforcement });
        Some(self.report.rows.len() - 1)
    }

    /// Adds a warning about the current path.
    pub fn warn(&mut self, warning: impl Display) {
        self.report.warn(format!("{}: {warning}", field_path(&self.path)));
    }
}
