//! The values of each `one_of` that may be sent to the model, gathered from a context with no reply at hand.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};

use super::{Place, RuleId};
use crate::shape::Shape;

/// The address and size of a context.
type Extent = (usize, usize);

#[derive(Default)]
pub struct Revealed {
    /// Each rule's values as JSON, and whether they are the same wherever its type stands.
    values: HashMap<RuleId, (Vec<String>, bool)>,
    /// The types that are being walked, with their context.
    open: Vec<(TypeId, Extent)>,
    /// For each context that is still borrowed, the types that were walked with it.
    walked: HashMap<Extent, HashSet<TypeId>>,
    /// Types that stand somewhere with a context that only a reply can tell.
    unknown: HashSet<TypeId>,
}

impl Revealed {
    /// Starts on a type, unless it is inside itself or was walked with this context before.
    pub fn enter<C: ?Sized>(&mut self, shape: &'static Shape, context: &C) -> bool {
        self.enter_at(shape, (std::ptr::from_ref(context).addr(), size_of_val(context)))
    }

    fn enter_at(&mut self, shape: &'static Shape, context: Extent) -> bool {
        let Some(id) = shape.named().map(|named| (named.id)()) else { return false };
        if self.open.iter().any(|&(open, outer)| open == id && outer != context) {
            self.depends_on_reply(shape);
            return false;
        }
        let is_new = self.walked.entry(context).or_default().insert(id);
        self.open.extend(is_new.then_some((id, context)));
        is_new
    }

    pub fn leave(&mut self) {
        // Once its borrow has ended, another context may come to stand at the same address.
        if let Some((_, context)) = self.open.pop()
            && self.open.iter().all(|(_, outer)| *outer != context)
        {
            self.walked.remove(&context);
        }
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
