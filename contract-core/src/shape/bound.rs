//! A numeric bound: a decimal number, whether it was written as a literal or as a constant.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::num::NonZero;

use crate::json::Digits;

#[derive(Debug)]
pub struct Bound {
    /// The number lies between these doubles, or rounds to one of them. Most comparisons end there.
    pub low: f64,
    pub high: f64,
    pub exact: Exact,
}

#[derive(Clone, Copy, Debug)]
pub enum Exact {
    /// An integer of the given sign and size.
    Integer {
        negative: bool,
        magnitude: u128,
    },
    /// A literal's digits, in the form of a JSON number.
    Digits(&'static str),
    F32(f32),
    F64(f64),
    /// `mantissa` over ten to the `scale`.
    Scaled {
        mantissa: i128,
        scale: u32,
    },
}

/// Turns a constant into a bound. Each numeric type has its own `bound`, as a trait's could not be `const`.
#[derive(Debug)]
pub struct Constant<T>(pub T);

#[diagnostic::on_unimplemented(
    message = "a bound is a number, and this is `{Self}`",
    label = "not a number",
    note = "a range is written in the attribute, with a constant for each end: `LEAST..=MOST`"
)]
pub trait Numeric {}

#[diagnostic::on_unimplemented(
    message = "a length is a whole number, and this is `{Self}`",
    label = "not an integer",
    note = "a range is written in the attribute, with a constant for each end: `LEAST..=MOST`"
)]
pub trait Whole {}

pub const fn number<T: Numeric>(value: T) -> Constant<T> {
    Constant(value)
}

pub const fn length<T: Whole>(value: T) -> Constant<T> {
    Constant(value)
}

/// Spares a second error. It is found only in a program that does not compile.
pub trait NoNumber: Sized {
    fn bound(self) -> Bound {
        unreachable!("the constant has had its error")
    }
}

impl<T> NoNumber for Constant<T> {}

macro_rules! mark {
    ($name:ident: $($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl $name for $type {}
    )*};
}
mark!(Numeric: f32, f64);

macro_rules! integers {
    ($($integer:ty)*) => {$(
        mark!(Numeric: $integer, NonZero<$integer>);
        mark!(Whole: $integer, NonZero<$integer>);

        impl Constant<NonZero<$integer>> {
            pub const fn bound(self) -> Bound {
                Constant::<$integer>(self.0.get()).bound()
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl Constant<u128> {
    pub const fn bound(self) -> Bound {
        Bound::near(self.0 as f64, Exact::Integer { negative: false, magnitude: self.0 })
    }
}

macro_rules! integer_constants {
    ($($integer:ty)*) => {$(
        impl Constant<$integer> {
            pub const fn bound(self) -> Bound {
                let value = self.0 as i128;
                Bound::near(value as f64, Exact::Integer { negative: value < 0, magnitude: value.unsigned_abs() })
            }
        }
    )*};
}
integer_constants!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 usize);

impl Constant<f64> {
    pub const fn bound(self) -> Bound {
        Bound::near(self.0, Exact::F64(self.0))
    }
}

impl Constant<f32> {
    pub const fn bound(self) -> Bound {
        // Its shortest digits are not its value, but they lie between its neighbours.
        Bound { low: self.0.next_down() as f64, high: self.0.next_up() as f64, exact: Exact::F32(self.0) }
    }
}

impl Bound {
    pub(crate) const fn near(nearest: f64, exact: Exact) -> Self {
        Self { low: nearest, high: nearest, exact }
    }

    /// An integer's value, as far as a length can reach.
    pub const fn whole(&self) -> i128 {
        let Exact::Integer { negative, magnitude } = self.exact else { return 0 };
        let size = if magnitude > usize::MAX as u128 { usize::MAX as i128 } else { magnitude as i128 };
        if negative { -size } else { size }
    }

    /// The number as JSON.
    pub(crate) fn text(&self) -> Cow<'static, str> {
        match self.exact {
            Exact::Digits(text) => text.into(),
            Exact::Integer { negative, magnitude } => {
                format!("{}{magnitude}", if negative { "-" } else { "" }).into()
            }
            Exact::F32(value) => zmij::Buffer::new().format(value).to_owned().into(),
            Exact::F64(value) => zmij::Buffer::new().format(value).to_owned().into(),
            Exact::Scaled { mantissa, scale } => {
                let digits = format!("{:0width$}", mantissa.unsigned_abs(), width = scale as usize + 1);
                let (whole, fraction) = digits.split_at(digits.len() - scale as usize);
                let (sign, point) = (if mantissa < 0 { "-" } else { "" }, if scale > 0 { "." } else { "" });
                format!("{sign}{whole}{point}{fraction}").into()
            }
        }
    }

    /// Whether a number of at most 15 digits that rounds to `nearest` is this very number.
    #[inline]
    pub(crate) fn is_short(&self, nearest: f64) -> bool {
        let few_digits = match self.exact {
            Exact::Integer { .. } | Exact::F64(_) => true,
            Exact::Scaled { mantissa, .. } => mantissa.unsigned_abs() < 1_000_000_000_000_000,
            Exact::Digits(_) | Exact::F32(_) => false,
        };
        few_digits && nearest == self.low && nearest == self.high
    }

    /// The number as an integer and a count of decimals, where it is positive and that small.
    #[inline]
    pub(crate) fn scaled(&self) -> Option<(u64, u32)> {
        match self.exact {
            Exact::Integer { negative: false, magnitude } => Some((magnitude.try_into().ok()?, 0)),
            Exact::Scaled { mantissa, scale } => Some((mantissa.try_into().ok()?, scale)),
            _ => None,
        }
    }

    /// How `number` stands to this bound.
    pub(crate) fn compare(&self, number: &Digits<'_>) -> Ordering {
        number.compare(&Digits::new(&self.text()))
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())
    }
}
