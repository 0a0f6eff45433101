//! Numbers as their decimal digits.

use std::fmt::Display;
use std::num::NonZero;

use super::Objection;

/// A number that the checks can read exactly: its `Display` gives plain decimal digits, such as `-12.50`.
///
/// A float counts as its shortest digits, so `0.1` is one tenth. Implement this for a money type of your own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number that `checks` can read",
    note = "pass the number inside it, or implement `checks::Number` if its `Display` gives plain digits"
)]
pub trait Number: Display {}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Number for $integer {}
        impl Number for NonZero<$integer> {}
    )*};
}
integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl Number for f32 {}
impl Number for f64 {}
impl Number for str {}
impl Number for String {}
impl<T: Number + ?Sized> Number for &T {}
impl<T: Number + ?Sized> Number for Box<T> {}

/// A number without leading or trailing zeros, so that equal numbers have equal digits.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Plain {
    pub negative: bool,
    pub whole: String,
    pub fraction: String,
}

impl Plain {
    pub fn of(number: &impl Number) -> Result<Self, Objection> {
        let text = number.to_string();
        let unsigned = text.strip_prefix('-').unwrap_or(&text);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
        if !(is_digits(whole) && is_digits(fraction)) {
            return Err(Objection::repair("a value is not a finite decimal number"));
        }
        let (whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
        let negative = unsigned.len() < text.len() && !(whole.is_empty() && fraction.is_empty());
        Ok(Self { negative, whole: whole.into(), fraction: fraction.into() })
    }
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
