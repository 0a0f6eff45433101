//! The kinds of text that can be read.

use std::borrow::Cow;

use crate::failure::Failure;
use crate::json::{Limits, SyntaxError};

/// A JSON text: a string, or bytes that must be UTF-8.
///
/// Bytes in a type of another crate, such as `Bytes`, are passed as `&body[..]`.
pub trait Input {
    /// The text, or the bytes where they are not known to be UTF-8.
    #[doc(hidden)]
    fn text_or_bytes(&self) -> Result<&str, &[u8]>;
}

impl Input for str {
    fn text_or_bytes(&self) -> Result<&str, &[u8]> {
        Ok(self)
    }
}

impl Input for [u8] {
    fn text_or_bytes(&self) -> Result<&str, &[u8]> {
        Err(self)
    }
}

macro_rules! forward_input {
    ($([$($generics:tt)*] $outer:ty => $inner:ty;)*) => {$(
        impl<$($generics)*> Input for $outer {
            #[inline]
            fn text_or_bytes(&self) -> Result<&str, &[u8]> {
                <$inner>::text_or_bytes(self)
            }
        }
    )*};
}

forward_input! {
    [] String => str;
    [] Vec<u8> => [u8];
    [const N: usize] [u8; N] => [u8];
    [T: Input + ?Sized] &T => T;
    [T: Input + ?Sized] Box<T> => T;
    [T: Input + ToOwned + ?Sized] Cow<'_, T> => T;
}

#[inline]
pub(super) fn check_size(bytes: usize, limits: &Limits) -> Result<(), Failure> {
    #[cold]
    fn too_long(limit: usize) -> Failure {
        let message = format!("the text is longer than the size limit of {limit} bytes");
        Failure::from_syntax(SyntaxError::new("max_bytes", message, 0..0)).without_spans()
    }
    if bytes > limits.bytes { Err(too_long(limits.bytes)) } else { Ok(()) }
}

impl Limits {
    /// The input as text, if it is UTF-8.
    #[inline]
    pub(crate) fn text<'a>(&self, input: &'a impl Input) -> Result<&'a str, Failure> {
        input.text_or_bytes().or_else(|bytes| self.utf8(bytes))
    }

    fn utf8<'a>(&self, bytes: &'a [u8]) -> Result<&'a str, Failure> {
        check_size(bytes.len(), self)?;
        simdutf8::compat::from_utf8(bytes).map_err(|error| {
            let span = error.valid_up_to()
                ..error.error_len().map_or(bytes.len(), |length| error.valid_up_to() + length);
            Failure::from_syntax(match bytes {
                [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => SyntaxError::new(
                    "byte_order_mark",
                    "a byte-order mark says that the text is UTF-16, not UTF-8",
                    span,
                ),
                _ if error.error_len().is_none() => {
                    SyntaxError::new("early_end", "the text ends early, inside a character", span)
                }
                _ => SyntaxError::new("utf8", "the text is not UTF-8", span),
            })
        })
    }
}
