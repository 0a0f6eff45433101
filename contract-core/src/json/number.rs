//! Reading a JSON number.

use super::{Digits, Fault, Scanner, chunk_at};

/// A number as it was written, with what was learnt while scanning it.
#[derive(Clone, Copy)]
pub(crate) struct Number<'a> {
    /// The whole text, and where the number stands in it.
    source: (&'a str, usize, usize),
    negative: bool,
    /// All its digits as one integer. It means something only where `decimals` is not `LONG`.
    mantissa: u64,
    /// How many digits follow the point.
    decimals: u8,
}

/// Stands in `decimals` for an exponent, or for more digits than `mantissa` holds.
const LONG: u8 = u8::MAX;

impl<'a> Scanner<'a> {
    /// Reads the number at the cursor.
    #[inline(always)]
    pub fn number(&mut self) -> Result<Number<'a>, Fault> {
        let (bytes, start) = (self.text.as_bytes(), self.pos);
        let negative = bytes.get(start) == Some(&b'-');
        let first = start + usize::from(negative);
        let (mut mantissa, mut fraction) = (0, 0);
        let mut end = digits(bytes, first, &mut mantissa);
        let whole = end - first;
        // No digit, or more after a leading 0. One comparison, since how many there are cannot be predicted.
        if whole.wrapping_sub(1) > if bytes.get(first) == Some(&b'0') { 0 } else { usize::MAX >> 1 } {
            return self.bad_number(if whole == 0 { end } else { start });
        }
        if bytes.get(end) == Some(&b'.') {
            fraction = digits(bytes, end + 1, &mut mantissa) - end - 1;
            end += 1 + fraction;
            if fraction == 0 {
                return self.bad_number(end);
            }
        }
        let mut decimals = if whole + fraction <= 18 { fraction as u8 } else { LONG };
        if matches!(bytes.get(end), Some(b'e' | b'E')) {
            let first = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
            (end, decimals) = (digits(bytes, first, &mut 0), LONG);
            if end == first {
                return self.bad_number(end);
            }
        }
        self.pos = end;
        Ok(Number { source: (self.text, start, end), negative, mantissa, decimals })
    }

    #[inline]
    fn bad_number<T>(&mut self, pos: usize) -> Result<T, Fault> {
        self.pos = pos;
        Err(Fault::Number)
    }
}

/// Adds the digits from `pos` on to `value`, and gives where they end.
#[inline(always)]
fn digits(bytes: &[u8], mut pos: usize, value: &mut u64) -> usize {
    const ONES: u64 = u64::MAX / 255;
    const POWERS: [u64; 8] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000];
    // Up to seven are taken as one word: a loop's exit is mispredicted wherever lengths vary.
    if let Some(word) = chunk_at(bytes, pos).map(|word| u64::from_le_bytes(*word) ^ (ONES * 0x30))
        && let others @ 1.. = (word.wrapping_add(ONES * 0x76) | word) & (ONES << 7)
    {
        let count = others.trailing_zeros() / 8;
        let word = (word << 8) << (56 - 8 * count);
        let pairs = (word.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
        let all = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
        *value = value.wrapping_mul(POWERS[count as usize]).wrapping_add(all);
        return pos + count as usize;
    }
    while let Some(digit @ 0..=9) = bytes.get(pos).map(|byte| byte.wrapping_sub(b'0')) {
        *value = value.wrapping_mul(10).wrapping_add(digit.into());
        pos += 1;
    }
    pos
}

impl<'a> Number<'a> {
    #[inline]
    pub fn text(&self) -> &'a str {
        let (whole, start, end) = self.source;
        &whole[start..end]
    }
    /// The value, where it was written as an integer of at most 18 digits.
    #[inline]
    pub fn small_integer(&self) -> Option<i64> {
        let magnitude = self.mantissa as i64;
        (self.decimals == 0).then(|| if self.negative { -magnitude } else { magnitude })
    }

    /// Its digits and how many of them are decimals, where it has at most 15 and no exponent. A double prints
    /// such a number back unchanged.
    #[inline]
    pub fn short(&self) -> Option<(u64, u32)> {
        (self.decimals != LONG && self.mantissa < 1_000_000_000_000_000)
            .then_some((self.mantissa, self.decimals.into()))
    }

    /// Whether it has at most 6 digits and no exponent, so that a single prints it back unchanged.
    pub fn is_very_short(&self) -> bool {
        self.decimals != LONG && self.mantissa < 1_000_000
    }

    #[cfg(feature = "rust_decimal")]
    pub fn digits(&self) -> Digits<'a> {
        Digits::new(self.text())
    }

    /// The nearest double, which may be infinite.
    #[inline(always)]
    pub fn to_f64(self) -> f64 {
        const POWERS: [f64; 18] = [
            1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
        ];
        match POWERS.get(usize::from(self.decimals)) {
            // Both operands are exact, so the one division rounds correctly.
            Some(power) if self.mantissa < 1 << 53 => {
                let magnitude = self.mantissa as i64 as f64 / power;
                if self.negative { -magnitude } else { magnitude }
            }
            _ => parse(self.text()).unwrap_or(f64::NAN),
        }
    }

    /// The nearest single, which may be infinite.
    pub fn to_f32(self) -> f32 {
        parse(self.text()).unwrap_or(f32::NAN)
    }
}

#[inline(never)]
fn parse<F: std::str::FromStr>(text: &str) -> Option<F> {
    // `str::parse` caps an exponent, which a long run of zeros could have made up for.
    if text.len() > 1_000 { Digits::new(text).to_string().parse().ok() } else { text.parse().ok() }
}
