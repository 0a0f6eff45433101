//! What goes wrong most often.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Sum, bounded_name};
use crate::{Gate, ViolationRecord};

/// A kind of violation that is counted by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Problem {
    /// A text that is not JSON, by its cause.
    Syntax,
    /// A required key that is absent, by field.
    MissingField,
    /// A value that its enum does not have, by property.
    InvalidEnum,
    /// A key that the contract does not have, by its path.
    UnexpectedProperty,
    /// Any other schema violation, by field and keyword, as in `$.confidence (maximum)`.
    Constraint,
    /// A rule, check or look-up that objected, by its name and any field, as in `equals at $.ticket_id`.
    Rule,
}

impl Problem {
    /// Every kind, in the order of the gates.
    pub const ALL: &[Self] = &[
        Self::Syntax,
        Self::MissingField,
        Self::InvalidEnum,
        Self::UnexpectedProperty,
        Self::Constraint,
        Self::Rule,
    ];

    /// The gate decides first, for a rule may have the name of a keyword.
    pub(super) fn of(violation: &ViolationRecord, gate: Gate) -> (Self, Cow<'_, str>) {
        let ViolationRecord { field, code, .. } = violation;
        match (gate, code.as_str()) {
            (Gate::Completion | Gate::Parse, _) => (Self::Syntax, code.into()),
            (Gate::Schema, "required") => (Self::MissingField, field.into()),
            (Gate::Schema, "enum" | "const") => (Self::InvalidEnum, field.into()),
            (Gate::Schema, "additionalProperties") => (Self::UnexpectedProperty, field.into()),
            (Gate::Schema, _) => (Self::Constraint, format!("{field} ({code})").into()),
            (Gate::Semantic | Gate::Lookup, _) if field == "$" => (Self::Rule, code.into()),
            (Gate::Semantic | Gate::Lookup, _) => (Self::Rule, format!("{code} at {field}").into()),
        }
    }
}

/// How often each name came up.
///
/// The counts are exact for up to 100 names. Past that the rare ones are let go, so a count may be too low.
/// The total stays exact, and a name with more than 2% of it is always kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    total: u64,
    names: BTreeMap<Box<str>, Entry>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Entry {
    /// Since the name was last taken in.
    count: u64,
    /// The count, less what each pruning took: the Misra-Gries estimate.
    weight: u64,
}

impl Counts {
    const NAMES: usize = 100;
    pub(super) const NONE: &Self = &Self { total: 0, names: BTreeMap::new() };

    /// How many violations there were, under any name.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// How often `name` came up.
    pub fn get(&self, name: &str) -> u64 {
        self.names.get(&*bounded_name(name)).map_or(0, |entry| entry.count)
    }

    /// The names with their counts, the most frequent first.
    pub fn ranked(&self) -> Vec<(&str, u64)> {
        let mut ranked: Vec<_> = self.names.iter().map(|(name, entry)| (&**name, entry.count)).collect();
        ranked.sort_by_key(|&(_, count)| Reverse(count));
        ranked
    }

    pub(super) fn add(&mut self, name: &str) {
        self.total.absorb(&1);
        self.take_in(&bounded_name(name), Entry { count: 1, weight: 1 });
        self.prune();
    }

    fn take_in(&mut self, name: &str, more: Entry) {
        if let Some(entry) = self.names.get_mut(name) {
            entry.count.absorb(&more.count);
            entry.weight.absorb(&more.weight);
        } else {
            self.names.insert(name.into(), more);
        }
    }

    /// Lets at least half go at once, so that a flood of new names costs a constant for each.
    fn prune(&mut self) {
        if self.names.len() <= Self::NAMES {
            return;
        }
        let mut weights: Vec<_> = self.names.values().map(|entry| Reverse(entry.weight)).collect();
        let Reverse(toll) = *weights.select_nth_unstable(Self::NAMES / 2).1;
        self.names.retain(|_, entry| {
            entry.weight = entry.weight.saturating_sub(toll);
            entry.weight > 0
        });
    }
}

impl Sum for Counts {
    fn absorb(&mut self, other: &Self) {
        self.total.absorb(&other.total);
        other.names.iter().for_each(|(name, entry)| self.take_in(name, *entry));
        self.prune();
    }
}
