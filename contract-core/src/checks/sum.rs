//! Sums in exact decimal arithmetic.

use super::Objection;
use super::number::{Number, Plain};

/// The parts add up to `total`, give or take `tolerance`.
///
/// The sum is exact, in decimal, and of any size: no rounding creeps in and nothing overflows.
///
/// ```
/// use contract_core::checks::sums_to;
///
/// assert!(sums_to([0.1, 0.2], 0.3, 0).is_ok());
/// assert!(sums_to([33.33, 33.33, 33.33], 100, 0.01).is_ok());
/// assert!(sums_to([u64::MAX, 1], 0, 0).is_err());
/// ```
pub fn sums_to(
    parts: impl IntoIterator<Item: Number>,
    total: impl Number,
    tolerance: impl Number,
) -> Result<(), Objection> {
    let (mut excess, mut count) = (Columns::default(), 0usize);
    for part in parts {
        excess.add(&Plain::of(&part)?, 1);
        count += 1;
    }
    excess.add(&Plain::of(&total)?, -1);
    let tolerance = Plain::of(&tolerance)?;
    for (sign, side) in [(1, "less"), (-1, "more")] {
        let mut room = excess.times(sign);
        room.add(&tolerance, 1);
        if room.is_negative() {
            return Err(Objection::repair(format!("the parts ({count}) add up to {side} than the total")));
        }
    }
    Ok(())
}

/// The sum of the digits in each decimal place, outwards from the point, before any carry.
#[derive(Default)]
struct Columns {
    whole: Vec<i64>,
    fraction: Vec<i64>,
}

impl Columns {
    fn add(&mut self, number: &Plain, sign: i64) {
        let sign = if number.negative { -sign } else { sign };
        add_digits(&mut self.whole, number.whole.bytes().rev(), sign);
        add_digits(&mut self.fraction, number.fraction.bytes(), sign);
    }

    fn times(&self, sign: i64) -> Self {
        let signed = |columns: &[i64]| columns.iter().map(|column| column * sign).collect();
        Self { whole: signed(&self.whole), fraction: signed(&self.fraction) }
    }

    fn is_negative(&self) -> bool {
        let from_smallest = self.fraction.iter().rev().chain(&self.whole);
        from_smallest.fold(0, |carry, column| (carry + column).div_euclid(10)) < 0
    }
}

fn add_digits(columns: &mut Vec<i64>, digits: impl ExactSizeIterator<Item = u8>, sign: i64) {
    columns.resize(columns.len().max(digits.len()), 0);
    for (column, digit) in columns.iter_mut().zip(digits) {
        *column += sign * i64::from(digit - b'0');
    }
}
