//! Lists, tuples, maps, and any JSON.

use std::collections::HashSet;

use super::Generator;
use crate::shape::{Constraint, Shape, item_constraints, key_constraints};
use crate::testing::draft::Draft;

/// A longer limit is not tried at its boundary.
const LONGEST_LIST: usize = 300;

/// The least and the most that all `len` constraints allow.
pub(super) fn length_range(constraints: &[Constraint]) -> (usize, usize) {
    constraints.iter().fold((0, usize::MAX), |(least, most), constraint| match *constraint {
        Constraint::Len(low, high) => (least.max(low), most.min(high)),
        _ => (least, most),
    })
}

impl Generator {
    /// A length just outside the range, if that is the fault to make.
    pub(super) fn wrong_length(
        &mut self,
        (least, most): (usize, usize),
        [short, long]: [&'static str; 2],
        longest: usize,
    ) -> Option<usize> {
        let (too_short, too_long) = (least > 0 && self.breaks(short), most <= longest && self.breaks(long));
        too_short.then(|| least - 1).or(too_long.then(|| most + 1))
    }

    fn count(
        &mut self,
        item: &'static Shape,
        constraints: &[Constraint],
        keywords: [&'static str; 2],
    ) -> usize {
        let ((least, most), each) = (length_range(constraints), item_constraints(constraints));
        let longest = if self.fuel > 0 && self.heights.of(item, &each).is_some() { LONGEST_LIST } else { 0 };
        let count = self.wrong_length((least, most), keywords, longest).unwrap_or_else(|| {
            if most <= longest && self.one_in(8) {
                return most;
            }
            let more = self.rng.usize(..=self.size).min(most.saturating_sub(least));
            least + (0..more).filter(|_| self.adds(item, &each)).count()
        });
        self.fuel = self.fuel.saturating_sub(count / 4);
        count
    }

    /// Up to `count` values that differ, as far as a few tries at each can find them.
    fn distinct(&mut self, count: usize, mut make: impl FnMut(&mut Self) -> Draft) -> Vec<Draft> {
        let (mut seen, mut found) = (HashSet::new(), Vec::new());
        for _ in 0..count * 8 {
            if found.len() < count {
                let draft = make(self);
                if seen.insert(draft.stored()) {
                    found.push(draft);
                } else {
                    // The smallest values are few.
                    self.size = self.size.max(2);
                }
            }
        }
        found
    }

    pub(super) fn list(&mut self, item: &'static Shape, constraints: &[Constraint]) -> Draft {
        let (count, each) =
            (self.count(item, constraints, ["minItems", "maxItems"]), item_constraints(constraints));
        if !constraints.iter().any(|constraint| matches!(constraint, Constraint::Unique)) {
            return Draft::List((0..count).map(|_| self.value(item, &each)).collect());
        }
        let mut items = self.distinct(count, |generator| generator.value(item, &each));
        if items.len() > 1 && self.breaks("uniqueItems") {
            items[0] = match self.pick(&items[1..]) {
                Draft::Number { stored: Some(stored), .. } => {
                    Draft::Number { written: stored.clone(), stored: Some(stored) }
                }
                other => other,
            };
        }
        Draft::List(items)
    }

    pub(super) fn tuple(
        &mut self,
        items: impl Iterator<Item = (&'static Shape, &'static [Constraint])>,
    ) -> Draft {
        let mut items: Vec<_> = items.map(|(shape, constraints)| self.value(shape, constraints)).collect();
        if let Some(length) =
            self.wrong_length((items.len(), items.len()), ["minItems", "maxItems"], usize::MAX)
        {
            items.resize(length, Draft::Literal("null"));
        }
        Draft::Tuple(items)
    }

    pub(super) fn map(
        &mut self,
        key: &'static Shape,
        value: &'static Shape,
        constraints: &[Constraint],
    ) -> Draft {
        let count = self.count(value, constraints, ["minProperties", "maxProperties"]);
        let (of_keys, of_values) = (key_constraints(constraints), item_constraints(constraints));
        let mut keys = self.distinct(count, |generator| generator.key(key, &of_keys));
        if !keys.is_empty() && self.breaks("duplicate_key") {
            keys.push(self.pick(&keys));
        }
        Draft::Map(keys.into_iter().map(|key| (key, self.value(value, &of_values))).collect())
    }

    fn key(&mut self, shape: &'static Shape, constraints: &[Constraint]) -> Draft {
        match self.of_right_type(shape, constraints) {
            Draft::Number { stored: Some(digits), .. } if self.breaks("propertyNames") => {
                let (before, after) = self.pick(&[
                    ("0", ""),
                    ("+", ""),
                    (" ", ""),
                    ("", ".0"),
                    ("", "e0"),
                    ("", "\n"),
                    ("-0", ""),
                    ("", "٣"),
                ]);
                Draft::Text(if self.one_in(4) {
                    self.pick(&["", "-", "-0"]).to_owned()
                } else {
                    format!("{before}{digits}{after}")
                })
            }
            Draft::Number { stored: Some(digits), .. } => {
                Draft::Number { written: digits.clone(), stored: Some(digits) }
            }
            example @ Draft::Example(_) => {
                serde_json::from_str(&example.plain()).map_or(example, Draft::Text)
            }
            other => other,
        }
    }

    pub(super) fn any(&mut self) -> Draft {
        const LIST: Shape = Shape::List { item: || &Shape::Any, implied: &[] };
        const MAP: Shape = Shape::Map { key: || &Shape::Text(&[]), value: || &Shape::Any };
        let shape = self.pick(&[&Shape::Null, &Shape::Boolean, &Shape::Any, &Shape::Text(&[]), &LIST, &MAP]);
        if matches!(shape, Shape::Any) { self.number(shape, &[]) } else { self.of_right_type(shape, &[]) }
    }
}
