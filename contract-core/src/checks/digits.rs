//! Going straight to the digits in a text that could be part of a value.

use std::ops::Range;

/// The digits that stand on both sides of `at`.
pub(super) fn digits_around(text: &str, at: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(at);
    let is_digit = |byte: &&u8| byte.is_ascii_digit();
    at - before.iter().rev().take_while(is_digit).count()..at + after.iter().take_while(is_digit).count()
}

/// Each whole stretch of digits that holds `part`, which is one digit or more.
pub(super) fn digits_with<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let (finder, mut from) = (memchr::memmem::Finder::new(part), 0);
    std::iter::from_fn(move || {
        let digits = digits_around(text, from + finder.find(&text.as_bytes()[from..])?);
        from = digits.end;
        Some(digits)
    })
}

/// The stretch of digits before each of the `marks` that stands between two digits.
pub(super) fn digits_before(
    text: &str,
    marks: impl Iterator<Item = usize>,
) -> impl Iterator<Item = Range<usize>> {
    let linking = marks.filter(|&mark| text.as_bytes().get(mark + 1).is_some_and(u8::is_ascii_digit));
    linking.map(|mark| digits_around(text, mark)).filter(|digits| !digits.is_empty())
}
