//! The schemas of numbers.

use serde_json::{Number, Value, json};

use super::draft::{Draft, Sending};
use super::generator::{Asks, Result};
use super::integers::{Whole, ends};
use super::{Enforcement, Generator, Node};
use crate::dialect::Keyword;
use crate::failure::Expected;
use crate::json::Digits;
use crate::shape::{Bound, Constraint, Integers};

/// A bound as a `Value`, and whether that is exact. If not, it is the nearest that lets more through.
fn outwards(text: &str, is_lower: bool) -> (Value, bool) {
    if let Ok(integer) =
        text.parse::<i64>().map(Number::from).or_else(|_| text.parse::<u64>().map(Number::from))
    {
        return (integer.into(), true);
    }
    let nearest: f64 = text.parse().unwrap_or_default();
    let order = Digits::new(zmij::Buffer::new().format(nearest)).compare(&Digits::new(text));
    let value = match is_lower {
        true if order.is_gt() => nearest.next_down(),
        false if order.is_lt() => nearest.next_up(),
        _ => nearest,
    };
    (value.into(), order.is_eq())
}

/// A bound's keyword, its number, and whether it is a lower one.
fn parts(constraint: &Constraint) -> Option<(&'static str, &'static Bound, bool)> {
    match *constraint {
        Constraint::Minimum(bound) => Some(("minimum", bound, true)),
        Constraint::ExclusiveMinimum(bound) => Some(("exclusiveMinimum", bound, true)),
        Constraint::Maximum(bound) => Some(("maximum", bound, false)),
        Constraint::ExclusiveMaximum(bound) => Some(("exclusiveMaximum", bound, false)),
        _ => None,
    }
}

fn meets(digits: &Digits<'_>, constraint: &Constraint) -> bool {
    match constraint {
        Constraint::Minimum(bound) => bound.compare(digits).is_ge(),
        Constraint::Maximum(bound) => bound.compare(digits).is_le(),
        Constraint::ExclusiveMinimum(bound) => bound.compare(digits).is_gt(),
        Constraint::ExclusiveMaximum(bound) => bound.compare(digits).is_lt(),
        Constraint::MultipleOf(step) => digits.is_multiple_of(&Digits::new(&step.text())),
        _ => true,
    }
}

impl Generator<'_> {
    /// Starts a schema whose choices, if it has any, meet its constraints and `fits`.
    fn numeric(&mut self, name: &str, asks: &Asks, fits: &dyn Fn(&Digits<'_>) -> bool) -> Result<Draft> {
        self.scalar(name, asks, &|value, text| {
            let digits = value.is_number().then(|| Digits::new(text));
            digits
                .is_some_and(|digits| fits(&digits) && asks.constraints.iter().all(|own| meets(&digits, own)))
        })
    }

    pub(super) fn integer(&mut self, integers: &Integers, asks: &Asks) -> Result<Node> {
        let ends @ [(least, _), (most, _)] = ends(integers, &asks.constraints);
        let mut draft = self.numeric("integer", asks, &|digits| {
            Whole::of(digits).is_some_and(|own| {
                (least..=most).contains(&own) && !(integers.skips_zero && own == Whole::ZERO)
            })
        })?;
        let dialect = self.dialect;
        // The ends of a wide type cost tokens and tell the model nothing, but for there being no negative value.
        let is_wide = self.revealed.is_some() && integers.max > u16::MAX.into();
        let is_told =
            [ends[0].1.is_some() || !is_wide || least >= Whole::ZERO, ends[1].1.is_some() || !is_wide];
        let is_sent = [0, 1].map(|side| {
            is_told[side]
                && dialect.has(Keyword::IntegerBounds)
                && (!dialect.constrains || ends[side].0.fits_i64())
        });
        for (side, (name, words)) in [("minimum", "least"), ("maximum", "most")].into_iter().enumerate() {
            let (end, declared) = ends[side];
            let requirement = format!("must be at {words} {end}");
            match declared {
                Some(declared) if self.revealed.is_none() => self.bound(&mut draft, &declared, true),
                _ if !is_told[side] => _ = self.note(name, requirement, Enforcement::Local),
                _ => {
                    let (text, is_lower) = (end.to_string(), side == 0);
                    let (value, _) = outwards(&text, is_lower);
                    let is_exact =
                        is_sent[1 - side] || end.gap_to_zero(is_lower) <= dialect.largest_lone_bound.into();
                    let value = if is_sent[side] { value } else { text.into() };
                    draft.keyword(self, name, value, requirement, Sending::of(is_sent[side], is_exact));
                    // An open bound is sent as the closed one beside it, and its violations keep their code.
                    if let (Some((code, ..)), Some(row)) =
                        (declared.as_ref().and_then(parts), self.report.rows.last_mut())
                    {
                        row.code = code;
                    }
                }
            }
        }
        if integers.skips_zero && (least..=most).contains(&Whole::ZERO) {
            let is_sent = dialect.has(Keyword::Combinators);
            let value = if is_sent { json!({ "const": 0 }) } else { 0.into() };
            draft.keyword(self, "not", value, "must not be 0", is_sent);
        }
        Ok(self.with_steps(draft, asks))
    }

    pub(super) fn number(&mut self, asks: &Asks) -> Result<Node> {
        let mut draft = self.numeric("number", asks, &|_| true)?;
        for side in [true, false] {
            let own = asks.constraints.iter().filter_map(|constraint| {
                parts(constraint).filter(|part| part.2 == side).map(|part| (constraint, part))
            });
            let tightest = own.max_by(|(_, (a_name, a, _)), (_, (b_name, b, _))| {
                let order = b.compare(&Digits::new(&a.text()));
                // Of two equal bounds the open one, which has the longer keyword, is the tighter.
                (if side { order } else { order.reverse() }).then(a_name.len().cmp(&b_name.len()))
            });
            if let Some((constraint, _)) = tightest {
                self.bound(&mut draft, constraint, self.dialect.has(Keyword::NumberBounds));
            }
        }
        Ok(self.with_steps(draft, asks))
    }

    fn bound(&mut self, draft: &mut Draft, constraint: &Constraint, is_sent: bool) {
        let Some((name, bound, is_lower)) = parts(constraint) else { return };
        let text = bound.text();
        let (value, is_exact) = outwards(&text, is_lower);
        // A grammar spells a bound out digit by digit, and llguidance gives up on a long one.
        let is_plain = |size: f64| size == 0.0 || (1e-15..1e18).contains(&size.abs());
        let is_sent = is_sent && (!self.dialect.constrains || value.as_f64().is_some_and(is_plain));
        let is_sent =
            is_sent && (!name.starts_with("exclusive") || self.dialect.has(Keyword::ExclusiveBounds));
        let value = if is_sent { value } else { text.into() };
        draft.keyword(self, name, value, Expected::Constraint(*constraint), Sending::of(is_sent, is_exact));
    }

    fn with_steps(&mut self, mut draft: Draft, asks: &Asks) -> Node {
        for constraint in &asks.constraints {
            if let Constraint::MultipleOf(step) = constraint {
                let text = step.text();
                let (value, is_exact) = outwards(&text, true);
                let is_sent = is_exact
                    && self.dialect.has(Keyword::MultipleOf)
                    && draft.has_room_for(self, "multipleOf");
                let value = if is_sent { value } else { text.into() };
                draft.keyword(self, "multipleOf", value, Expected::Constraint(*constraint), is_sent);
            }
        }
        draft.finish()
    }
}
