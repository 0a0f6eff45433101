//! The values of each `one_of` that may be sent to the model, gathered from a context with no reply at hand.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};

use super::{Place, RuleId};
use crate::shape::Shape;

#[derive(Default)]
pub struct Revealed {
    /// Each rule's values as JSON, and whether they are the same wherever its type stands.
    values: HashMap<RuleId, (Vec<String>, bool)>,
    /// The types that are being walked, with the address of their context.
    open: Vec<(TypeId, usize)>,
    /// Types that stand somewhere with a context that only a reply can tell.
    unknown: HashSet<TypeId>,
}

impl Revealed {
    /// Starts on a type, unless it is inside itself.
    pub fn enter(&mut self, shape: &'static Shape, context: usize) -> bool {
        let Some(id) = shape.named().map(|named| (named.id)()) else { return false };
        match self.open.iter().find(|(open, _)| *open == id) {
            Some(&(_, outer)) if outer == context => return false,
            Some(_) => {
                self.depends_on_reply(shape);
                return false;
            }
            None => self.open.push((id, context)),
        }
        true
    }

    pub fn leave(&mut self) {
        self.open.pop();
    }

    pub fn depends_on_reply(&mut self, shape: &'static Shape) {
        shape.walk(&mut |inner| self.unknown.extend(inner.named().map(|named| (named.id)())));
    }

    pub fn add(&mut self, shape: &'static Shape, rule: usize, values: Vec<String>) {
        let (all, same_everywhere) =
            self.values.entry(Place(shape, 0).rule_id(rule)).or_insert_with(|| (values.clone(), true));
        if *all != values {
            *same_everywhere = false;
            all.extend(values);
        }
    }

    /// A rule's values, and whether they are exactly those that pass wherever it stands.
    pub(crate) fn get(&self, rule: RuleId) -> Option<(&[String], bool)> {
        let (values, same_everywhere) = self.values.get(&rule).filter(|_| !self.unknown.contains(&rule.0))?;
        Some((values, *same_everywhere))
    }
}
