//! Reading strings.

use std::fmt::Display;

use super::Decoder;
use crate::encode::{Reflect, View, with_view};
use crate::failure::{Expected, Unit};
use crate::json::{Escaped, Span};
use crate::shape::{Constraint, Shape};

/// Whether `text` meets every constraint, with no need to count its characters.
#[inline(always)]
fn plainly_meets(text: &str, constraints: &[Constraint]) -> bool {
    constraints.iter().all(|constraint| match *constraint {
        // A code point has one to four bytes.
        Constraint::Len(least, most) => text.len() <= most && text.len().div_ceil(4) >= least,
        Constraint::Pattern(pattern) => matches_pattern(pattern, text),
        Constraint::Format(format) => format.is_match(text),
        _ => true,
    })
}

#[inline(never)]
fn matches_pattern(pattern: &crate::shape::Pattern, text: &str) -> bool {
    pattern.is_match(text)
}

impl Decoder<'_> {
    /// Reads a string that meets `constraints`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn text(&mut self, constraints: &[Constraint]) -> Option<&str> {
        if self.scanner.peek() != b'"' {
            return self.wrong_type(&Shape::Text(&[]));
        }
        match self.scanner.plain_string() {
            Ok(text) if plainly_meets(text, constraints) => Some(text),
            Ok(text) => self.check_text(text, constraints, self.scanner.pos - text.len() - 2).then_some(text),
            Err(escaped) => self.escaped_text(escaped, constraints),
        }
    }

    #[inline(never)]
    fn escaped_text(&mut self, escaped: Escaped, constraints: &[Constraint]) -> Option<&str> {
        let (mut text, start) = (std::mem::take(&mut self.unescaped), escaped.quote());
        text.clear();
        text.reserve((self.scanner.text.len() - start).min(1_000));
        let scanned = self.scanner.unescape_into(escaped, &mut text);
        let passes = self.or_stop(scanned).is_some() && self.check_text(&text, constraints, start);
        self.unescaped = text;
        passes.then_some(&self.unescaped)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn string(&mut self, constraints: &[Constraint]) -> Option<String> {
        self.text(constraints).map(str::to_owned)
    }

    /// Reads a value that is written as a string. `shape` is a [`Shape::Text`], whose constraints hold too.
    ///
    /// What the value prints may differ from what was read. That must meet `constraints` as well, or the value
    /// could not be read back.
    pub(crate) fn parsed<T: Reflect, E: Display>(
        &mut self,
        shape: &'static Shape,
        constraints: &[Constraint],
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Option<T> {
        let start = self.scanner.start();
        let text = self.text(&Constraint::join(shape.own_constraints(), constraints))?;
        let value = match parse(text) {
            Ok(value) => value,
            Err(error) => return self.refuse_conversion(shape, &error, start),
        };
        let prints_back = constraints.is_empty()
            || with_view(&value, |view| match view {
                View::Text(printed) => self.check_text(printed, constraints, start),
                _ => true,
            });
        prints_back.then_some(value)
    }

    /// Reports each constraint that `text` breaks, and says whether there was none.
    #[inline(never)]
    fn check_text(&mut self, text: &str, constraints: &[Constraint], start: usize) -> bool {
        let (span, mut passes) = (start..self.scanner.pos, true);
        for constraint in
            constraints.iter().filter(|constraint| !plainly_meets(text, std::slice::from_ref(constraint)))
        {
            passes &= match *constraint {
                Constraint::Len(least, most) => {
                    self.check_length(text.chars().count(), (least, most), Unit::Characters, span.clone())
                }
                _ => {
                    let code =
                        if matches!(constraint, Constraint::Pattern(_)) { "pattern" } else { "format" };
                    self.refuse::<()>(code, Expected::Constraint(*constraint), span.clone()).is_some()
                }
            };
        }
        passes
    }

    #[inline]
    pub(super) fn check_length(
        &mut self,
        length: usize,
        (least, most): (usize, usize),
        unit: Unit,
        span: Span,
    ) -> bool {
        let fits = least <= length && length <= most;
        if !fits {
            let code = unit.keywords()[usize::from(length > most)];
            self.refuse::<()>(code, Expected::Length { least, most, unit }, span);
        }
        fits
    }

    /// Checks the size of the list or map that ends at the cursor.
    #[inline]
    pub(super) fn check_count(&mut self, count: usize, constraints: &[Constraint], unit: Unit, start: usize) {
        for constraint in constraints {
            if let Constraint::Len(least, most) = *constraint {
                self.check_length(count, (least, most), unit, start..self.scanner.pos);
            }
        }
    }
}
