//! A literal as a field's default.

use std::marker::PhantomData;

use crate::Sensitive;
use crate::decode::Declared;

/// `Way` is inferred. It only keeps the impls apart.
#[diagnostic::on_unimplemented(
    message = "this literal cannot be the default of `{Self}`",
    label = "of another type than the field",
    note = "a string fits a type with `From<&str>`, and a float needs its point; anything else takes an expression"
)]
pub trait FromLiteral<Literal, Way> {
    fn from_literal(literal: Literal) -> Self;
}

/// One impl, so that an error lists none of those below.
#[diagnostic::do_not_recommend]
impl<T: Fills<Literal, Way>, Literal, Way> FromLiteral<Literal, Way> for T {
    #[inline]
    fn from_literal(literal: Literal) -> T {
        T::fill(literal)
    }
}

pub trait Fills<Literal, Way> {
    fn fill(literal: Literal) -> Self;
}

pub struct Direct;
pub struct Inside<Way>(PhantomData<Way>);

impl<T: From<&'static str>> Fills<&'static str, Direct> for T {
    #[inline]
    fn fill(text: &'static str) -> T {
        text.into()
    }
}

macro_rules! scalars {
    ($($scalar:ty)*) => {$(
        impl Fills<$scalar, Direct> for $scalar {
            #[inline]
            fn fill(literal: Self) -> Self {
                literal
            }
        }
    )*};
}
scalars!(bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! wrappers {
    ($($wrapper:ident)*) => {$(
        impl<T: Declared + Fills<Literal, Way>, Literal, Way> Fills<Literal, Inside<Way>> for $wrapper<T> {
            #[inline]
            fn fill(literal: Literal) -> Self {
                T::fill(literal).into()
            }
        }
    )*};
}
wrappers!(Option Sensitive Box);
