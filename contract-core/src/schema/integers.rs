//! The integers that a type and its bounds leave, and a pattern for them as map keys.

use std::cmp::Ordering;
use std::fmt;

use crate::json::Digits;
use crate::shape::{Bound, Constraint, Integers};

/// Any value of any integer type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Whole {
    negative: bool,
    magnitude: u128,
}

impl Whole {
    pub const ZERO: Self = Self { negative: false, magnitude: 0 };

    fn new(negative: bool, magnitude: u128) -> Self {
        Self { negative: negative && magnitude > 0, magnitude }
    }

    /// The nearest integer that passes a bound: above it if `is_lower`, and else below.
    fn inside(bound: &Bound, is_lower: bool, is_open: bool) -> Self {
        let text = bound.text();
        let digits = Digits::new(&text);
        let (negative, truncated) = (digits.is_negative(), digits.whole_part().unwrap_or(u128::MAX));
        let moves_outwards = negative != is_lower || digits.is_zero();
        match (digits.is_integer(), is_open, moves_outwards) {
            (true, false, _) | (false, _, false) => Self::new(negative, truncated),
            (_, _, true) => Self::new(!is_lower, truncated.saturating_add(1)),
            (true, true, false) => Self::new(negative, truncated - 1),
        }
    }

    pub fn of(digits: &Digits<'_>) -> Option<Self> {
        Some(Self::new(digits.is_negative(), digits.magnitude().filter(|_| digits.is_integer())?))
    }

    /// How far from zero the values begin that this lower or upper bound leaves.
    pub fn gap_to_zero(self, is_lower: bool) -> u128 {
        if self.negative == is_lower { 0 } else { self.magnitude }
    }

    pub fn fits_i64(self) -> bool {
        self.magnitude < i64::MAX as u128
    }
}

impl Ord for Whole {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_size = self.magnitude.cmp(&other.magnitude);
        other.negative.cmp(&self.negative).then(if self.negative { by_size.reverse() } else { by_size })
    }
}

impl PartialOrd for Whole {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Whole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.negative { "-" } else { "" }, self.magnitude)
    }
}

/// One end of the values that are left, and the constraint that set it, if one did.
pub(super) type End = (Whole, Option<Constraint>);

pub(super) fn ends(integers: &Integers, constraints: &[Constraint]) -> [End; 2] {
    let mut least = (Whole::new(integers.min < 0, integers.min.unsigned_abs()), None);
    let mut most = (Whole::new(false, integers.max), None);
    for constraint in constraints {
        let is_open = matches!(constraint, Constraint::ExclusiveMinimum(_) | Constraint::ExclusiveMaximum(_));
        match constraint {
            Constraint::Minimum(bound) | Constraint::ExclusiveMinimum(bound)
                if Whole::inside(bound, true, is_open) >= least.0 =>
            {
                least = (Whole::inside(bound, true, is_open), Some(*constraint));
            }
            Constraint::Maximum(bound) | Constraint::ExclusiveMaximum(bound)
                if Whole::inside(bound, false, is_open) <= most.0 =>
            {
                most = (Whole::inside(bound, false, is_open), Some(*constraint));
            }
            _ => {}
        }
    }
    [least, most]
}

/// A pattern for the plain digits of each integer from `least` to `most`.
pub(super) fn key_pattern(least: Whole, most: Whole, skips_zero: bool) -> String {
    let mut branches = Vec::new();
    if least.negative {
        let nearest_zero = if most.negative { most.magnitude } else { 1 };
        branches
            .extend(magnitudes(nearest_zero, least.magnitude).into_iter().map(|digits| format!("-{digits}")));
    }
    if !most.negative {
        branches.extend(magnitudes(least.max(Whole::ZERO).magnitude.max(skips_zero.into()), most.magnitude));
    }
    if branches.is_empty() { "^$.".into() } else { format!("^(?:{})$", branches.join("|")) }
}

/// Cuts a range into runs that each are a prefix, a range of one digit, and any digits after it.
fn magnitudes(mut from: u128, to: u128) -> Vec<String> {
    let mut runs = Vec::new();
    while from <= to {
        let fits = |free: &u32| {
            10u128
                .checked_pow(*free)
                .is_some_and(|unit| from > 0 && from.is_multiple_of(unit) && unit - 1 <= to - from)
        };
        let free = (1..).take_while(fits).last().unwrap_or(0);
        let unit = 10u128.pow(free);
        let (prefix, first) = (from / unit / 10, from / unit % 10);
        let more = ((to - from - (unit - 1)) / unit).min(9 - first);
        let prefix = if prefix > 0 { prefix.to_string() } else { String::new() };
        let digit = if more > 0 { format!("[{first}-{}]", first + more) } else { first.to_string() };
        runs.push(prefix + &digit + &if free > 0 { format!("[0-9]{{{free}}}") } else { String::new() });
        let Some(next) = (from + more * unit).checked_add(unit) else { break };
        from = next;
    }
    runs
}
