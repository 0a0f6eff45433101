//! Exact arithmetic on the digits of a number, in time linear in their count.

use std::cmp::Ordering;
use std::fmt::{self, Write};

/// A decimal number: `0.` and its significant digits, times ten to the `point`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Digits<'a> {
    negative: bool,
    /// The significant digits as written, so a `.` may stand among them. Zero has none.
    written: &'a str,
    point: i64,
}

impl<'a> Digits<'a> {
    /// `text` has the form of a JSON number.
    pub fn new(text: &'a str) -> Self {
        let unsigned = text.trim_start_matches('-');
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let from_first = mantissa.trim_start_matches(['0', '.']);
        let written = from_first.trim_end_matches(['0', '.']);
        if written.is_empty() {
            return Self { negative: false, written, point: 0 };
        }
        // No text is long enough to make up for an exponent this large.
        const HUGE: i64 = 1 << 53;
        let saturated = if exponent.starts_with('-') { -HUGE } else { HUGE };
        let exponent = exponent.parse::<i64>().map_or(saturated, |exponent| exponent.clamp(-HUGE, HUGE));
        let dot = mantissa.find('.').unwrap_or(mantissa.len()) as i64;
        let first = (mantissa.len() - from_first.len()) as i64;
        Self {
            negative: unsigned.len() < text.len(),
            written,
            point: dot - first + i64::from(first > dot) + exponent,
        }
    }

    fn significant(&self) -> impl Iterator<Item = u8> + 'a {
        self.written.bytes().filter(|&byte| byte != b'.').map(|byte| byte - b'0')
    }

    /// The power of ten that the significant digits, as one integer, are multiplied by.
    pub fn exponent(&self) -> i64 {
        self.point - self.written.len() as i64 + i64::from(self.written.contains('.'))
    }

    /// The significant digits as one integer, where they fit.
    pub fn significand(&self) -> Option<u128> {
        self.significant().try_fold(0u128, |value, digit| value.checked_mul(10)?.checked_add(digit.into()))
    }

    pub fn is_negative(&self) -> bool {
        self.negative
    }

    pub fn is_zero(&self) -> bool {
        self.written.is_empty()
    }

    pub fn is_integer(&self) -> bool {
        self.exponent() >= 0
    }

    /// The absolute value of an integer, where it fits.
    pub fn magnitude(&self) -> Option<u128> {
        self.significand()?.checked_mul(10u128.checked_pow(self.exponent().try_into().ok()?)?)
    }

    /// The absolute value without its fraction, where it fits.
    pub fn whole_part(&self) -> Option<u128> {
        let mut digits =
            self.significant().chain(std::iter::repeat(0)).take(self.point.clamp(0, 40) as usize);
        digits.try_fold(0u128, |value, digit| value.checked_mul(10)?.checked_add(digit.into()))
    }

    /// False too for a step of zero, or of more digits than a `u64` holds.
    pub fn is_multiple_of(&self, step: &Digits<'_>) -> bool {
        let Some(divisor) = step.significand().filter(|digits| (1..=u64::MAX.into()).contains(digits)) else {
            return false;
        };
        let shift = self.exponent() - step.exponent();
        // A `u64` has under 64 factors of two or of five, so more zeros than that change nothing.
        let zeros = std::iter::repeat_n(0, shift.clamp(0, 64) as usize);
        let rest =
            self.significant().chain(zeros).fold(0, |rest, digit| (rest * 10 + u128::from(digit)) % divisor);
        self.is_zero() || (shift >= 0 && rest == 0)
    }

    pub fn compare(&self, other: &Digits<'_>) -> Ordering {
        let sign = |digits: &Digits<'_>| if digits.negative { -1 } else { i8::from(!digits.is_zero()) };
        sign(self).cmp(&sign(other)).then_with(|| {
            let by_size =
                self.point.cmp(&other.point).then_with(|| self.significant().cmp(other.significant()));
            if self.negative { by_size.reverse() } else { by_size }
        })
    }
}

/// The one spelling that all equal numbers share.
impl fmt::Display for Digits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_zero() {
            return f.write_char('0');
        }
        f.write_str(if self.negative { "-0." } else { "0." })?;
        self.written.split('.').try_for_each(|part| f.write_str(part))?;
        write!(f, "e{}", self.point)
    }
}
