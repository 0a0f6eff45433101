//! Reading numbers. Constraints hold for the digits as written, and for the value that is stored.

use super::Decoder;
use crate::failure::Expected;
use crate::json::{Digits, Number, Span};
use crate::shape::{Bound, Constraint, Integers, Shape};

/// Whether machine arithmetic already shows that `number` meets every constraint.
///
/// Rounding keeps order, so a double strictly inside a bound comes from digits that are inside it too.
#[inline(always)]
fn plainly_meets(number: &Number<'_>, nearest: f64, constraints: &[Constraint]) -> bool {
    let is_inside = |constraint: &Constraint| {
        matches!(constraint, Constraint::Minimum(bound) if nearest > bound.high)
            || matches!(constraint, Constraint::Maximum(bound) if nearest < bound.low)
    };
    constraints.iter().all(is_inside) || meets_narrowly(number.short(), nearest, constraints)
}

/// The rest of `plainly_meets`: a number on its bound, and the rarer constraints.
#[inline(never)]
fn meets_narrowly(short: Option<(u64, u32)>, nearest: f64, constraints: &[Constraint]) -> bool {
    let is_on = |bound: &Bound| short.is_some() && bound.is_short(nearest);
    constraints.iter().all(|constraint| match constraint {
        Constraint::Minimum(bound) => nearest > bound.high || is_on(bound),
        Constraint::Maximum(bound) => nearest < bound.low || is_on(bound),
        Constraint::ExclusiveMinimum(bound) => nearest > bound.high,
        Constraint::ExclusiveMaximum(bound) => nearest < bound.low,
        Constraint::MultipleOf(step) => {
            short.zip(step.scaled()).is_some_and(|((digits, decimals), (step, scale))| {
                let scaled = scale
                    .checked_sub(decimals)
                    .and_then(|shift| digits.checked_mul(10u64.checked_pow(shift)?));
                scaled.and_then(|scaled| scaled.checked_rem(step)) == Some(0)
            })
        }
        _ => true,
    })
}

impl<'a> Decoder<'a> {
    #[inline(always)]
    fn number(&mut self, shape: &'static Shape) -> Option<Number<'a>> {
        let start = self.scanner.start();
        self.scanner.number().map_or_else(|_| self.no_number(shape, start), Some)
    }

    #[cold]
    fn no_number<T>(&mut self, shape: &'static Shape, start: usize) -> Option<T> {
        self.scanner.pos = start;
        self.wrong_type(shape)
    }

    fn span_of(&self, number: &str) -> Span {
        self.scanner.pos - number.len()..self.scanner.pos
    }

    /// Checks every spelling in `spellings` exactly, and reports each constraint at most once.
    fn check_digits(
        &mut self,
        spellings: &[Digits<'_>],
        constraints: &[Constraint],
        span: &Span,
    ) -> Option<()> {
        let mut verdict = Some(());
        for constraint in constraints {
            let broken = spellings.iter().find_map(|digits| match constraint {
                Constraint::Minimum(bound) if bound.compare(digits).is_lt() => Some("minimum"),
                Constraint::Maximum(bound) if bound.compare(digits).is_gt() => Some("maximum"),
                Constraint::ExclusiveMinimum(bound) if bound.compare(digits).is_le() => {
                    Some("exclusiveMinimum")
                }
                Constraint::ExclusiveMaximum(bound) if bound.compare(digits).is_ge() => {
                    Some("exclusiveMaximum")
                }
                Constraint::MultipleOf(step) if !digits.is_multiple_of(&Digits::new(&step.text())) => {
                    Some("multipleOf")
                }
                _ => None,
            });
            if let Some(code) = broken {
                verdict = self.refuse(code, Expected::Constraint(*constraint), span.clone());
            }
        }
        verdict
    }

    /// Reads an integer of the type that `shape` describes, as its two's complement.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn integer(&mut self, shape: &'static Shape, constraints: &[Constraint]) -> Option<u128> {
        let Shape::Integer(integers) = shape else { return self.wrong_type(shape) };
        let number = self.number(shape)?;
        match number.small_integer() {
            Some(value)
                if integers.hold(value.into()) && plainly_meets(&number, value as f64, constraints) =>
            {
                Some(i128::from(value) as u128)
            }
            _ => self.exact_integer(number.text(), integers, constraints),
        }
    }

    #[inline(never)]
    fn exact_integer(
        &mut self,
        number: &str,
        integers: &Integers,
        constraints: &[Constraint],
    ) -> Option<u128> {
        let (digits, span) = (Digits::new(number), self.span_of(number));
        if !digits.is_integer() {
            return self.refuse("type", "must be an integer", span);
        }
        let mark = self.found.mark();
        let verdict = self.check_digits(&[digits], constraints, &span);
        let Integers { min, max, skips_zero } = *integers;
        let (code, words) = match (digits.is_negative(), digits.magnitude()) {
            (_, Some(0)) if skips_zero => ("not", "must not be 0".to_owned()),
            (true, Some(magnitude)) if min < 0 && magnitude <= min.unsigned_abs() => {
                return verdict.map(|()| magnitude.wrapping_neg());
            }
            (false, Some(magnitude)) if magnitude <= max && (min <= 0 || magnitude >= min.unsigned_abs()) => {
                return verdict.map(|()| magnitude);
            }
            (true, _) | (false, Some(0)) => ("minimum", format!("must be at least {min}")),
            (false, _) => ("maximum", format!("must be at most {max}")),
        };
        // A declared bound on that side stands in the schema in place of the type's.
        let is_told = self.found.kept[mark..].iter().any(|found| found.code().to_lowercase().ends_with(code));
        if is_told { None } else { self.refuse(code, words, span) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn f64(&mut self, constraints: &[Constraint]) -> Option<f64> {
        let number = self.number(&Shape::F64)?;
        let value = number.to_f64();
        if !(value.is_finite() && plainly_meets(&number, value, constraints)) {
            self.check_float(number.text(), value.is_finite().then_some(value), constraints)?;
        }
        Some(value)
    }

    pub(crate) fn f32(&mut self, constraints: &[Constraint]) -> Option<f32> {
        let number = self.number(&Shape::F32)?;
        let value = number.to_f32();
        let is_plain = constraints.is_empty()
            || (number.is_very_short() && plainly_meets(&number, number.to_f64(), constraints));
        if !(value.is_finite() && is_plain) {
            self.check_float(number.text(), value.is_finite().then_some(value), constraints)?;
        }
        Some(value)
    }

    #[inline(never)]
    fn check_float(
        &mut self,
        number: &str,
        stored: Option<impl zmij::Float>,
        constraints: &[Constraint],
    ) -> Option<()> {
        let (written, span) = (Digits::new(number), self.span_of(number));
        let Some(stored) = stored else {
            self.check_digits(&[written], constraints, &span)?;
            let code = if written.is_negative() { "minimum" } else { "maximum" };
            return self.refuse(code, "must be a finite number that its type can hold", span);
        };
        self.check_digits(
            &[written, Digits::new(zmij::Buffer::new().format_finite(stored))],
            constraints,
            &span,
        )
    }

    /// Reads the digits of a number that meets `constraints`, for a type that holds them exactly.
    #[cfg(feature = "rust_decimal")]
    pub(crate) fn exact_number(&mut self, constraints: &[Constraint]) -> Option<(Number<'a>, Span)> {
        let number = self.number(&Shape::Decimal)?;
        let span = self.span_of(number.text());
        if !constraints.is_empty() && !plainly_meets(&number, number.to_f64(), constraints) {
            self.check_digits(&[number.digits()], constraints, &span)?;
        }
        Some((number, span))
    }
}

impl Integers {
    #[inline]
    fn hold(&self, value: i128) -> bool {
        value >= self.min && (value <= 0 || value as u128 <= self.max) && !(self.skips_zero && value == 0)
    }
}
