//! What the schema gate asks of a value, beyond its type.

use std::borrow::Cow;

use super::{Bound, Pattern};

/// The constraints on one value, as they were declared.
pub(crate) type Constraints = &'static [Constraint];

/// One JSON Schema keyword with its value.
#[derive(Clone, Copy, Debug)]
pub enum Constraint {
    Minimum(&'static Bound),
    Maximum(&'static Bound),
    ExclusiveMinimum(&'static Bound),
    ExclusiveMaximum(&'static Bound),
    MultipleOf(&'static Bound),
    /// The fewest and the most code points, items or entries.
    Len(usize, usize),
    Pattern(&'static Pattern),
    Format(Format),
    Unique,
    /// Constraints on the items of a list or the values of a map.
    Each(Constraints),
    Keys(Constraints),
}

/// A string format of JSON Schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// `2024-01-05`
    Date,
    /// `10:00:00Z`, with an offset
    Time,
    /// `2024-01-05T10:00:00Z`, with an offset
    DateTime,
    /// `P3DT4H`
    Duration,
    /// `name@example.com`
    Email,
    /// `example.com`
    Hostname,
    /// `192.0.2.1`
    Ipv4,
    /// `2001:db8::1`
    Ipv6,
    /// Either kind of IP address. It is exported as a choice of the two formats.
    Ip,
    /// `https://example.com/a`, with a scheme
    Uri,
    /// Eight, four, four, four and twelve hex digits, with hyphens
    Uuid,
}

impl Format {
    /// The value of the `format` keyword.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Format::Date => "date",
            Format::Time => "time",
            Format::DateTime => "date-time",
            Format::Duration => "duration",
            Format::Email => "email",
            Format::Hostname => "hostname",
            Format::Ipv4 => "ipv4",
            Format::Ipv6 => "ipv6",
            Format::Ip => "ipv4 or ipv6",
            Format::Uri => "uri",
            Format::Uuid => "uuid",
        }
    }
}

impl Constraint {
    /// Both lists as one. It allocates only where neither is empty.
    #[inline]
    pub(crate) fn join<'a>(first: &'a [Self], second: &'a [Self]) -> Cow<'a, [Self]> {
        match (first, second) {
            (only, []) | ([], only) => Cow::Borrowed(only),
            _ => Cow::Owned([first, second].concat()),
        }
    }
}

fn nested(constraints: &[Constraint], pick: fn(&Constraint) -> Constraints) -> Cow<'static, [Constraint]> {
    let mut all = Cow::Borrowed(&[][..]);
    for found in constraints.iter().map(pick).filter(|found| !found.is_empty()) {
        if all.is_empty() { all = found.into() } else { all.to_mut().extend(found) }
    }
    all
}

/// What `each(…)` asks, among a container's constraints.
#[inline]
pub(crate) fn item_constraints(constraints: &[Constraint]) -> Cow<'static, [Constraint]> {
    nested(constraints, |constraint| if let Constraint::Each(inner) = constraint { inner } else { &[] })
}

/// What `keys(…)` asks, among a map's constraints.
pub(crate) fn key_constraints(constraints: &[Constraint]) -> Cow<'static, [Constraint]> {
    nested(constraints, |constraint| if let Constraint::Keys(inner) = constraint { inner } else { &[] })
}
