//! Reading strings.

use std::borrow::Cow;
use std::fmt::Display;

use super::Decoder;
use crate::failure::{Expected, Unit};
use crate::json::Span;
use crate::shape::{Constraint, Shape};

impl<'a> Decoder<'a> {
    /// Reads a string that meets `constraints`.
    #[inline]
    pub(crate) fn text(&mut self, constraints: &[Constraint]) -> Option<Cow<'a, str>> {
        if self.scanner.peek() != b'"' {
            return self.wrong_type(&Shape::Text(&[]));
        }
        let start = self.scanner.pos;
        let scanned = self.scanner.string();
        let text = self.or_stop(scanned)?;
        (constraints.is_empty() || self.check_text(&text, constraints, start)).then_some(text)
    }

    /// Reads a value that is written as a string. `shape` is a [`Shape::Text`], whose constraints hold too.
    ///
    /// What the value prints may differ from what was read. That must meet `constraints` as well, or the value
    /// could not be read back.
    pub(crate) fn parsed<T: crate::encode::Reflect, E: Display>(
        &mut self,
        shape: &'static Shape,
        constraints: &[Constraint],
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Option<T> {
        let start = self.scanner.start();
        let text = self.text(&Constraint::join(shape.own_constraints(), constraints))?;
        let value = match parse(&text) {
            Ok(value) => value,
            Err(error) => return self.refuse_conversion(shape, &error, start),
        };
        let prints_back = constraints.is_empty()
            || crate::encode::with_view(&value, |view| match view {
                crate::encode::View::Text(printed) => {
                    printed == text || self.check_text(printed, constraints, start)
                }
                _ => true,
            });
        prints_back.then_some(value)
    }

    fn check_text(&mut self, text: &str, constraints: &[Constraint], start: usize) -> bool {
        let mut passes = true;
        for constraint in constraints {
            let code = match *constraint {
                // A code point has one to four bytes, so most lengths need no count.
                Constraint::Len(least, most) if text.len() > most || text.len() / 4 < least => {
                    let span = start..self.scanner.pos;
                    passes &= self.check_length(text.chars().count(), (least, most), Unit::Characters, span);
                    continue;
                }
                Constraint::Pattern(pattern) if !pattern.is_match(text) => "pattern",
                Constraint::Format(format) if !format.is_match(text) => "format",
                _ => continue,
            };
            self.refuse::<()>(code, Expected::Constraint(*constraint), start..self.scanner.pos);
            passes = false;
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
