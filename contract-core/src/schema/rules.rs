//! What a type's semantic checks add to its schema and to the report.

use super::choices::Choices;
use super::generator::Asks;
use super::{Enforcement, Generator};
use crate::failure::Segment;
use crate::shape::{Body, Constraint, Form, Named, OnFail, Rule, Shape, Style, Tagging, Within};

/// A struct, a variant or a newtype: what rules belong to.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub shape: &'static Shape,
    pub named: &'static Named,
    pub variant: Option<u16>,
}

/// What an owner's rules add to its schema.
#[derive(Default)]
pub(super) struct Rules {
    pub told: Vec<String>,
    /// With the index of the field that they are for.
    choices: Vec<(Option<u16>, Choices)>,
}

impl Rules {
    pub fn words(&self) -> String {
        if self.told.is_empty() { String::new() } else { format!("Rules:\n- {}", self.told.join("\n- ")) }
    }

    /// What is asked of one field.
    pub fn asks(&self, index: Option<usize>, outer: &Asks, own: &'static [Constraint]) -> Asks {
        let mut asks = outer.and(own);
        let of_field = self.choices.iter().filter(|(field, _)| field.map(usize::from) == index);
        asks.choices.extend(of_field.map(|(_, choices)| choices.clone()));
        asks
    }
}

impl Generator<'_> {
    /// Reports the owner's rules, and gathers what the model is told of them.
    pub(super) fn rules(&mut self, owner: Owner, body: Option<&'static Body>) -> Rules {
        let mut rules = Rules::default();
        for (index, rule) in
            owner.named.rules.iter().enumerate().filter(|(_, rule)| rule.variant == owner.variant)
        {
            let depth = self.path.len();
            let (subject, reached) = self.step_to_subject(owner, body, rule);
            let (words, is_told) = (rule.in_words(owner.shape), rule.on_fail == OnFail::Repair);
            let row =
                self.note(rule.name, &words, if is_told { Enforcement::Told } else { Enforcement::Local });
            if rule.reveal {
                rules
                    .choices
                    .extend(self.choices(owner, index, reached, row).map(|choices| (rule.field, choices)));
            }
            self.path.truncate(depth);
            rules.told.extend(
                is_told.then(|| if subject.is_empty() { words } else { format!("{subject}: {words}") }),
            );
        }
        rules
    }

    /// Extends the path to the values that a rule is about. Gives words for them, and their shape.
    fn step_to_subject(
        &mut self,
        owner: Owner,
        body: Option<&'static Body>,
        rule: &Rule,
    ) -> (String, &'static Shape) {
        let (mut subject, mut reached) = (String::new(), owner.shape);
        if let Some((body, position)) = body.zip(rule.field.map(usize::from)) {
            let field = &body.fields[position];
            reached = (field.shape)();
            if body.style == Style::Tuple {
                self.path.push(Segment::Index(position));
                subject = format!("item {}", position + 1);
            } else if !field.key.is_empty() {
                self.path.push(Segment::Field(field.name));
                subject = field.name.to_owned();
            }
        }
        for step in rule.within {
            let (segment, part);
            (segment, part, reached) = match (present(reached), step) {
                (Shape::Map { key, .. }, Within::Keys) => (Segment::Entry(0), "each key", key()),
                (Shape::Map { value, .. }, _) => (Segment::Entry(0), "each value", value()),
                (Shape::List { item, .. }, _) => (Segment::Index(0), "each item", item()),
                (other, _) => (Segment::Index(0), "each item", other),
            };
            self.path.push(segment);
            subject = if subject.is_empty() { part.to_owned() } else { format!("{part} of {subject}") };
        }
        (subject, reached)
    }

    /// The choices that the owner's rule with this index reveals, for values of `shape`.
    fn choices(
        &mut self,
        owner: Owner,
        index: usize,
        shape: &'static Shape,
        row: Option<usize>,
    ) -> Option<Choices> {
        let (revealed, rule) = (self.revealed?, &owner.named.rules[index]);
        let is_scalar = match present(shape) {
            Shape::Named(named) => matches!(named.form, Form::Enum { tagging: Tagging::Names, .. }),
            other => !matches!(other, Shape::Any | Shape::List { .. } | Shape::Tuple(_) | Shape::Map { .. }),
        };
        let known = match rule.fixed_values {
            Some(values) => Some((values().into(), true)),
            None => revealed.get(((owner.named.id)(), index)).map(|(values, exact)| (values.into(), exact)),
        };
        match known {
            Some((values, are_exact)) if is_scalar => {
                return Some(Choices { within: rule.within, values, are_exact, row });
            }
            Some(_) => self.warn("its choices are not sent; only those of a string, a number or a unit enum can be"),
            None => self.warn(
                "its choices are not sent; `reveal` needs `wire_with`, and a context that does not depend on the reply",
            ),
        }
        None
    }
}

/// The shape of a value that is not `null`, under any newtypes.
fn present(shape: &'static Shape) -> &'static Shape {
    match shape.unwrapped() {
        Shape::Nullable(inner) => present(inner),
        other => other,
    }
}
