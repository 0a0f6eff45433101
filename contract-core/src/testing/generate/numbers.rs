//! Numbers at and around their bounds, in many spellings.

use bigdecimal::{BigDecimal, RoundingMode, Zero};

use super::Generator;
use crate::shape::{Constraint, Shape};
use crate::testing::draft::Draft;
use crate::testing::judge::NUMERIC_KEYWORDS;

/// Where doubles, singles and 64-bit integers begin to round or to overflow.
const AWKWARD: [&str; 16] = [
    "0",
    "1",
    "-1",
    "0.1",
    "0.3",
    "16777217",
    "9007199254740993",
    "-9223372036854775809",
    "18446744073709551616",
    "0.21291890726713458",
    "12345678901234567.89",
    "3.4028236e38",
    "1.7976931348623159e308",
    "-1e400",
    "5e-324",
    "1e-400",
];

/// One numeric keyword, with its value.
struct Limit {
    keyword: &'static str,
    value: BigDecimal,
}

impl Limit {
    fn admits(&self, number: &BigDecimal) -> bool {
        NUMERIC_KEYWORDS.iter().all(|(keyword, test)| *keyword != self.keyword || test(number, &self.value))
    }
}

fn decimal(digits: &str) -> BigDecimal {
    digits.parse().expect("a JSON number")
}

fn limits_of(shape: &Shape, constraints: &[Constraint]) -> Vec<Limit> {
    let declared = constraints.iter().filter_map(|constraint| match constraint {
        Constraint::Minimum(bound) => Some(("minimum", bound)),
        Constraint::Maximum(bound) => Some(("maximum", bound)),
        Constraint::ExclusiveMinimum(bound) => Some(("exclusiveMinimum", bound)),
        Constraint::ExclusiveMaximum(bound) => Some(("exclusiveMaximum", bound)),
        Constraint::MultipleOf(step) => Some(("multipleOf", step)),
        _ => None,
    });
    let mut limits: Vec<_> =
        declared.map(|(keyword, bound)| Limit { keyword, value: decimal(&bound.text()) }).collect();
    if let Shape::Integer(integers) = shape {
        limits.push(Limit { keyword: "minimum", value: integers.min.into() });
        limits.push(Limit { keyword: "maximum", value: integers.max.into() });
    }
    limits
}

/// The shortest digits of what a value of `shape` keeps of `number`, worked out apart from the decoder.
fn stored(shape: &Shape, number: &BigDecimal) -> Option<String> {
    let plain = number.normalized().to_plain_string();
    match shape {
        // A schema held as a `Value` cannot state the bounds of a 128-bit type. It must state all others.
        Shape::Integer(integers) if integers.max > u64::MAX.into() => {
            (BigDecimal::from(integers.min)..=integers.max.into()).contains(number).then_some(plain)
        }
        Shape::Integer(_) => Some(plain),
        Shape::F32 => {
            plain.parse::<f32>().ok().filter(|float| float.is_finite()).map(|float| format!("{float:e}"))
        }
        Shape::Decimal => {
            let digits = plain.replace(['-', '.'], "").parse::<u128>().ok()?;
            (digits < 1 << 96 && number.normalized().fractional_digit_count() <= 28).then_some(plain)
        }
        Shape::Any if plain.parse::<i64>().is_ok() || plain.parse::<u64>().is_ok() => Some(plain),
        _ => plain.parse::<f64>().ok().filter(|float| float.is_finite()).map(|float| format!("{float:e}")),
    }
}

impl Generator {
    pub(super) fn number(&mut self, shape: &'static Shape, constraints: &[Constraint]) -> Draft {
        let limits = limits_of(shape, constraints);
        let is_integer = matches!(shape, Shape::Integer(_));
        let step = limits.iter().find(|limit| limit.keyword == "multipleOf").map(|limit| limit.value.clone());
        let step = step.or(is_integer.then(|| 1.into()));
        let skips_zero = matches!(shape, Shape::Integer(integers) if integers.skips_zero);
        // Now and then, a number that the schema allows and the type cannot hold.
        let may_overflow = self.one_in(30);
        let fits = |number: &BigDecimal| {
            limits.iter().all(|limit| limit.admits(number))
                && (!is_integer || number.is_integer())
                && !(skips_zero && number.is_zero())
                && (may_overflow
                    || stored(shape, number)
                        .is_some_and(|stored| limits.iter().all(|limit| limit.admits(&decimal(&stored)))))
        };
        let mut number =
            (0..100).map(|_| self.candidate(&limits, step.as_ref())).find(fits).unwrap_or_default();
        for limit in &limits {
            // A bound that lies outside another cannot be broken alone.
            let is_bound_by = |other: &Limit| {
                other.keyword != "multipleOf" && other.value != limit.value && !other.admits(&limit.value)
            };
            if (limit.keyword == "multipleOf" || !limits.iter().any(is_bound_by))
                && self.breaks(limit.keyword)
            {
                number = self.just_past(limit, &number, step.as_ref(), is_integer);
            }
        }
        if is_integer && self.breaks("type") {
            number += self.hair();
        }
        if skips_zero && limits.iter().all(|limit| limit.admits(&BigDecimal::zero())) && self.breaks("not") {
            number = BigDecimal::zero();
        }
        Draft::Number { written: self.spell(&number), stored: stored(shape, &number) }
    }

    /// A small amount: one that a float can see, or one that it cannot.
    fn hair(&mut self) -> BigDecimal {
        BigDecimal::new(1.into(), self.pick(&[1, 2, 8, 16, 20, 60, 400]))
    }

    fn candidate(&mut self, limits: &[Limit], step: Option<&BigDecimal>) -> BigDecimal {
        let mut bound = || self.rng.choice(limits).map_or_else(BigDecimal::zero, |limit| limit.value.clone());
        let (one, other) = (bound(), bound());
        let sign = self.pick(&[1, -1]);
        let number = match self.rng.u8(..7) {
            0 => one,
            1 => one + step.cloned().unwrap_or_else(|| self.hair()) * sign,
            2 | 3 => &one + (other - &one) * BigDecimal::new(self.rng.u16(..1000).into(), 3),
            4 => one + BigDecimal::new(self.rng.i16(-999..1000).into(), self.rng.i64(0..3)),
            5 if self.size > 1 => {
                BigDecimal::new((self.rng.i128(..) >> self.rng.u8(..128)).into(), self.rng.i64(-4..24))
            }
            _ => decimal(self.pick(&AWKWARD[..if self.size > 1 { AWKWARD.len() } else { 5 }])),
        };
        step.map_or_else(|| number.clone(), |step| &number - &number % step)
    }

    fn just_past(
        &mut self,
        limit: &Limit,
        valid: &BigDecimal,
        step: Option<&BigDecimal>,
        is_integer: bool,
    ) -> BigDecimal {
        if limit.keyword == "multipleOf" {
            return valid + if is_integer { 1.into() } else { self.hair() } * self.pick(&[1, -1]);
        }
        let is_lower = limit.keyword.ends_with("inimum");
        let nearest = match step {
            Some(step) => {
                (&limit.value / step)
                    .with_scale_round(0, if is_lower { RoundingMode::Floor } else { RoundingMode::Ceiling })
                    * step
            }
            None => limit.value.clone(),
        };
        if !limit.admits(&nearest) {
            return nearest;
        }
        nearest + step.cloned().unwrap_or_else(|| self.hair()) * if is_lower { -1 } else { 1 }
    }

    fn spell(&mut self, number: &BigDecimal) -> String {
        let number = number.normalized();
        let plain = number.to_plain_string();
        match self.rng.u8(..10) {
            0 | 1 if number.is_zero() => self.pick(&["-0", "-0.0", "0e400", "0.0E-400"]).to_owned(),
            0 => format!("{plain}{}", if plain.contains('.') { "000" } else { ".0" }),
            1 => {
                let exponent = self.rng.i64(-25..25);
                let mantissa = (number * BigDecimal::new(1.into(), exponent)).normalized().to_plain_string();
                if self.rng.bool() {
                    format!("{mantissa}e{exponent}")
                } else {
                    format!("{mantissa}E{exponent:+03}")
                }
            }
            _ if plain.len() > 45 => number.to_scientific_notation(),
            _ => plain,
        }
    }
}
