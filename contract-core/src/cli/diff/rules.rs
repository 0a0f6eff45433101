//! The changes in what a schema does not show: rules, checks, roles and defaults.

use super::{Breaks, Change, Stored};

/// One of the lines of [`Identity::rules`](crate::Identity::rules).
#[derive(Clone, Copy, PartialEq)]
struct Line<'a> {
    /// The type, with any variant and field.
    place: &'a str,
    kind: Kind<'a>,
    /// The condition, the role or the default, as it is written.
    source: &'a str,
    /// What follows when a rule fails, and whether it is revealed.
    handling: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind<'a> {
    Rule(&'a str),
    Role,
    Default,
}

impl<'a> Line<'a> {
    fn parse(line: &'a str) -> Self {
        let (place, rest) = line.split_once(": ").unwrap_or(("", line));
        let (kind, source, handling) = if let Some(role) = rest.strip_prefix("role ") {
            (Kind::Role, role, "")
        } else if let Some(default) = rest.strip_prefix("default ") {
            (Kind::Default, default, "")
        } else {
            let (rule, handling) = rest.rsplit_once(") on_fail = ").unwrap_or((rest, ""));
            let (name, source) = rule.split_once('(').unwrap_or((rule, ""));
            (Kind::Rule(name), source, handling)
        };
        Self { place, kind, source, handling }
    }

    /// The type's name, and the rest of the place.
    fn owner(self) -> (&'a str, &'a str) {
        self.place.split_at(self.place.find([':', '.', ' ']).unwrap_or(self.place.len()))
    }

    fn subject(self) -> String {
        match self.kind {
            Kind::Rule(name) => format!("rule `{name}`"),
            Kind::Role => "role".into(),
            Kind::Default => "default".into(),
        }
    }

    /// Where a role or a default comes or goes, the schema's change says whom that breaks.
    fn came_or_went(self, verb: &str, of_rule: Breaks) -> Change {
        let breaks = if matches!(self.kind, Kind::Rule(_)) { of_rule } else { Breaks::NOTHING };
        Change::new(self.place, format!("{} {verb}: {}", self.subject(), self.source), breaks)
    }
}

pub(super) fn changes(old: &Stored, new: &Stored) -> Vec<Change> {
    let [mut gone, mut come] =
        [old, new].map(|stored| stored.rules.iter().map(|line| Line::parse(line)).collect::<Vec<_>>());
    let has_type = |stored: &Stored, line: Line<'_>| stored.types.iter().any(|name| name == line.owner().0);
    take_pairs(&mut gone, &mut come, |old, new| old == new);
    // A type that is only renamed keeps its rules.
    take_pairs(&mut gone, &mut come, |was, is| {
        let is_renamed = !has_type(new, was) && !has_type(old, is);
        is_renamed && was.owner().1 == is.owner().1 && Line { place: is.place, ..was } == is
    });

    let changed = take_pairs(&mut gone, &mut come, |old, new| (old.place, old.kind) == (new.place, new.kind));
    let changed = changed.into_iter().map(|(old, new)| {
        let (before, after, breaks) = match old.kind {
            _ if old.source == new.source => (old.handling, new.handling, Breaks::NOTHING),
            Kind::Rule(_) | Kind::Role => (old.source, new.source, Breaks::BOTH),
            // A stored value without the key now reads as another.
            Kind::Default => (old.source, new.source, Breaks::STORED),
        };
        Change::new(new.place, format!("{} changed from `{before}` to `{after}`", new.subject()), breaks)
    });
    let removed = gone.iter().map(|line| line.came_or_went("removed", Breaks::CONSUMERS));
    changed.chain(removed).chain(come.iter().map(|line| line.came_or_went("added", Breaks::STORED))).collect()
}

/// Takes the lines that match out of both lists.
fn take_pairs<'a>(
    old: &mut Vec<Line<'a>>,
    new: &mut Vec<Line<'a>>,
    matches: impl Fn(Line<'a>, Line<'a>) -> bool,
) -> Vec<(Line<'a>, Line<'a>)> {
    let mut pairs = Vec::new();
    old.retain(|&before| {
        let partner = new.iter().position(|&after| matches(before, after));
        pairs.extend(partner.map(|index| (before, new.remove(index))));
        partner.is_none()
    });
    pairs
}
