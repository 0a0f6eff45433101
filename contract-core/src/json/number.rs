//! Reading a JSON number.

use super::{Digits, Fault, Scanner};

/// A number as it was written, with what was learnt while scanning it.
#[derive(Clone, Copy)]
pub(crate) struct Number<'a> {
    pub text: &'a str,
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
    #[inline]
    pub fn number(&mut self) -> Result<Number<'a>, Fault> {
        let start = self.pos;
        let negative = self.byte() == b'-';
        self.pos += usize::from(negative);
        let leading_zero = self.byte() == b'0';
        let mut mantissa = 0;
        let whole = self.digits(&mut mantissa)?;
        if leading_zero && whole > 1 {
            self.pos = start;
            return Err(Fault::Number);
        }
        let mut fraction = 0;
        if self.byte() == b'.' {
            self.pos += 1;
            fraction = self.digits(&mut mantissa)?;
        }
        let mut decimals = if whole + fraction <= 18 { fraction as u8 } else { LONG };
        if self.byte() | 0x20 == b'e' {
            self.pos += 1;
            self.pos += usize::from(matches!(self.byte(), b'+' | b'-'));
            self.digits(&mut 0)?;
            decimals = LONG;
        }
        Ok(Number { text: &self.text[start..self.pos], negative, mantissa, decimals })
    }

    #[inline]
    fn digits(&mut self, value: &mut u64) -> Result<usize, Fault> {
        let bytes = self.text.as_bytes();
        let mut pos = self.pos;
        while let Some(digit @ b'0'..=b'9') = bytes.get(pos) {
            *value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            pos += 1;
        }
        let count = pos - self.pos;
        self.pos = pos;
        if count == 0 { Err(Fault::Number) } else { Ok(count) }
    }
}

impl<'a> Number<'a> {
    /// The value, where it was written as an integer of at most 18 digits.
    #[inline]
    pub fn small_integer(&self) -> Option<i64> {
        let magnitude = self.mantissa as i64;
        (self.decimals == 0).then(|| if self.negative { -magnitude } else { magnitude })
    }

    /// Whether it has at most 15 digits and no exponent, so that a double prints it back unchanged.
    #[inline]
    pub fn is_short(&self) -> bool {
        self.decimals != LONG && self.mantissa < 1_000_000_000_000_000
    }

    /// Whether it has at most 6 digits and no exponent, so that a single prints it back unchanged.
    pub fn is_very_short(&self) -> bool {
        self.decimals != LONG && self.mantissa < 1_000_000
    }

    /// Whether it is a multiple of `step` over ten to the `scale`, where machine words can tell.
    #[inline]
    pub fn is_multiple_of(&self, (step, scale): (u64, u32)) -> Option<bool> {
        let shift = scale.checked_sub(self.decimals.into()).filter(|_| self.decimals != LONG)?;
        Some(self.mantissa.checked_mul(10u64.checked_pow(shift)?)?.checked_rem(step)? == 0)
    }

    pub fn digits(&self) -> Digits<'a> {
        Digits::new(self.text)
    }

    /// The nearest double, which may be infinite.
    #[inline]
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
            _ => self.parse().unwrap_or(f64::NAN),
        }
    }

    /// The nearest single, which may be infinite.
    pub fn to_f32(self) -> f32 {
        self.parse().unwrap_or(f32::NAN)
    }

    #[inline(never)]
    fn parse<F: std::str::FromStr>(self) -> Option<F> {
        // `str::parse` caps an exponent, which a long run of zeros could have made up for.
        if self.text.len() > 1_000 { self.digits().to_string().parse().ok() } else { self.text.parse().ok() }
    }
}
