//! Numbers as their decimal digits.

use std::num::NonZero;

use super::Objection;

/// A number that the checks can read exactly.
///
/// A float counts as its shortest digits, so `0.1` is one tenth. Implement this for a money type of your own.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number that `checks` can read",
    note = "pass the number inside it, or implement `checks::Number`"
)]
pub trait Number {
    /// Its plain decimal digits, such as `-12.50`.
    fn digits(&self) -> String;
}

macro_rules! displayed {
    ($($number:ty),*) => {$(
        impl Number for $number {
            fn digits(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

macro_rules! integers {
    ($($integer:ty)*) => { displayed!($($integer, NonZero<$integer>),*); };
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
displayed!(f32, f64, str, String);
#[cfg(feature = "rust_decimal")]
displayed!(rust_decimal::Decimal);

impl<T: Number + ?Sized> Number for &T {
    fn digits(&self) -> String {
        T::digits(self)
    }
}

impl<T: Number + ?Sized> Number for Box<T> {
    fn digits(&self) -> String {
        T::digits(self)
    }
}

/// A number without leading or trailing zeros, so that equal numbers have equal digits.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Plain {
    pub negative: bool,
    pub whole: String,
    pub fraction: String,
}

impl Plain {
    pub fn of(number: &impl Number) -> Result<Self, Objection> {
        let text = number.digits();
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
