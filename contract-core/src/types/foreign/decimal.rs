//! `Decimal`, as a JSON number that never passes through a float.

use rust_decimal::Decimal;

use crate::encode::{Reflect, View};
use crate::json::Number;
use crate::shape::{Bound, Constant, Exact, Numeric, Shape};
use crate::supports::{self, Compare, Leaf, Supports, supports};
use crate::types::leaf;

leaf!(Decimal, Shape::Decimal, |decoder, constraints| {
    let (number, span) = decoder.exact_number(constraints)?;
    exactly(&number).or_else(|| {
        decoder.refuse("convert", "must have at most 28 digits, before and after the point", span)
    })
});

impl Supports<supports::Number> for Decimal {
    const LEAF: Leaf = Leaf::number(&Shape::Decimal);
}
supports!([] Decimal: Compare<supports::Number>);

impl Reflect for Decimal {
    fn lend(&self, to: &mut dyn FnMut(View<'_>)) {
        to(View::Digits(&self.to_string()));
    }
}

fn exactly(number: &Number<'_>) -> Option<Decimal> {
    let digits = number.digits();
    let (magnitude, scale) = match digits.exponent() {
        0.. => (digits.magnitude()?, 0),
        exponent => (digits.significand()?, u32::try_from(-exponent).ok()?),
    };
    let mantissa = i128::try_from(magnitude).ok()? * if digits.is_negative() { -1 } else { 1 };
    let mut value = Decimal::try_from_i128_with_scale(mantissa, scale).ok()?;
    // `12.50` keeps its last zero, as far as there is room.
    if let Some((_, decimals)) = number.text().split_once('.').filter(|(_, rest)| !rest.contains(['e', 'E']))
    {
        value.rescale(decimals.len().min(Decimal::MAX_SCALE as usize) as u32);
    }
    Some(value)
}

#[diagnostic::do_not_recommend]
impl Numeric for Decimal {}

impl Constant<Decimal> {
    /// The constant as a bound.
    pub const fn bound(self) -> Bound {
        let (mantissa, scale) = (self.0.mantissa(), self.0.scale());
        let near = mantissa as f64 / 10u128.pow(scale) as f64;
        // It was rounded three times on the way.
        let error = near.abs() * 4.0 * f64::EPSILON;
        Bound { low: near - error, high: near + error, exact: Exact::Scaled { mantissa, scale } }
    }
}
