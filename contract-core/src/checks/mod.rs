//! Ready-made semantic checks, for `#[contract(check = …)]`.
//!
//! | For | Check |
//! |---|---|
//! | grounding in a source | [`number_in`], [`date_in`] |
//! | consistency | [`sums_to`], [`unique_by`], [`sorted_by`] |
//! | completeness | [`covers`] |
//! | safety | [`url_within`], [`path_within`] |
//!
//! Each takes the value first, runs in linear time and cannot panic or wrap, whatever a reply holds.

mod currency;
mod date_in;
mod digits;
mod lists;
mod number;
mod number_in;
mod quotes;
mod safety;
mod sum;

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

pub use date_in::{Date, date_in};
pub use lists::{covers, sorted_by, unique_by};
pub use number::Number;
pub use number_in::number_in;
pub(crate) use quotes::QuoteIndex;
pub use safety::{path_within, url_within};
pub use sum::sums_to;

use crate::shape::OnFail;

/// Why a check failed. Its words may be sent to the model, so they give counts and positions, never a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    words: Cow<'static, str>,
    on_fail: OnFail,
}

thread_local!(static REJECTIONS: Cell<usize> = const { Cell::new(0) });

/// Tells whether a safety check objected while a user's check ran. The error itself cannot be asked: on its way
/// out of their function it may have become a `String` or an `impl Display`.
#[doc(hidden)]
pub struct Watch(usize);

impl Watch {
    #[inline]
    pub fn start() -> Self {
        Self(REJECTIONS.get())
    }

    pub fn on_fail(self) -> OnFail {
        if REJECTIONS.get() == self.0 { OnFail::Repair } else { OnFail::Reject }
    }
}

impl Objection {
    fn repair(words: impl Into<Cow<'static, str>>) -> Self {
        Self { words: words.into(), on_fail: OnFail::Repair }
    }

    fn reject(words: &'static str) -> Self {
        REJECTIONS.set(REJECTIONS.get().wrapping_add(1));
        Self { words: words.into(), on_fail: OnFail::Reject }
    }

    /// What follows, unless the attribute gives its own `on_fail`: [`OnFail::Reject`] for [`url_within`] and
    /// [`path_within`], and [`OnFail::Repair`] for the rest.
    pub fn on_fail(&self) -> OnFail {
        self.on_fail
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words)
    }
}

impl std::error::Error for Objection {}

/// Whether a character beside a number or date makes it part of a longer word. Scripts without case put no
/// spaces around numbers, so their letters do not, unless they are numerals.
fn joins_word(character: char) -> bool {
    character.is_lowercase()
        || character.is_uppercase()
        || character.is_numeric()
        || "_十百千万萬億亿兆".contains(character)
}
