//! A failure beside the text that caused it, as a compiler would show it.

use std::borrow::Cow;
use std::fmt;

use super::{Failure, Subject, Violation};
use crate::json::Span;

/// Characters that move the cursor, reorder text or are unseen.
fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// `text` in a form that stays text in a terminal, on one line.
pub(crate) fn escape_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(needs_escape) {
        return text.into();
    }
    let mut out = String::new();
    for character in text.chars() {
        if needs_escape(character) { out.extend(character.escape_default()) } else { out.push(character) }
    }
    out.into()
}

impl Failure {
    /// The failure with an excerpt of `text` and carets for each violation, and the words of checks and
    /// providers.
    ///
    /// `text` is what was read. The result holds values from it, so it is for people and not for logs.
    /// Control characters are escaped, and [sensitive](crate::Sensitive) values are hidden.
    pub fn explain(&self, text: impl AsRef<[u8]>) -> impl fmt::Display {
        // One `?` for each bad byte keeps the spans true.
        let mut readable = String::new();
        for chunk in text.as_ref().utf8_chunks() {
            readable.push_str(chunk.valid());
            readable.extend(chunk.invalid().iter().map(|_| '?'));
        }
        let hidden = self.0.subject.map(|subject| subject.hidden_spans(&readable)).unwrap_or_default();
        let line_breaks = memchr::memchr_iter(b'\n', readable.as_bytes()).collect();
        Explanation { failure: self.clone(), text: readable, hidden, line_breaks }
    }
}

struct Explanation {
    failure: Failure,
    text: String,
    hidden: Vec<Span>,
    line_breaks: Vec<usize>,
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.failure.write_heading(f)?;
        if let Some(words) = self.failure.detail() {
            write!(f, "\n  = {}", escape_controls(words))?;
        }
        self.failure.violations().iter().try_for_each(|violation| self.violation(f, violation))?;
        match self.failure.omitted() {
            0 => Ok(()),
            omitted => write!(f, "\n\nand {omitted} more"),
        }
    }
}

impl Explanation {
    /// Bytes shown before a span, of it, and after it.
    const WINDOW: [usize; 3] = [36, 56, 20];

    fn violation(&self, f: &mut fmt::Formatter<'_>, violation: &Violation) -> fmt::Result {
        // Beside secrets, a key that does not look like a name may be one too.
        let path = if self.hidden.is_empty() {
            violation.path().to_string()
        } else {
            violation.loggable_path().to_string()
        };
        write!(
            f,
            "\n\nerror[{}]: {path}: {}",
            violation.code(),
            escape_controls(&violation.message().to_string())
        )?;
        for (span, mark, label) in
            [(violation.span(), "^", ""), (violation.related_span(), "-", " first here")]
        {
            if let Some(span) = span.filter(|span| span.start <= self.text.len()) {
                self.excerpt(f, span, mark, label)?;
            }
        }
        violation.detail().map_or(Ok(()), |words| write!(f, "\n  = {}", escape_controls(words)))
    }

    fn excerpt(&self, f: &mut fmt::Formatter<'_>, span: Span, mark: &str, label: &str) -> fmt::Result {
        let line = self.line_breaks.partition_point(|&offset| offset < span.start);
        let line_start = line.checked_sub(1).map_or(0, |previous| self.line_breaks[previous] + 1);
        let line_end = self.line_breaks.get(line).copied().unwrap_or(self.text.len());
        let line_end =
            (line_end - usize::from(self.text[line_start..line_end].ends_with('\r'))).max(span.start);

        let [lead, most, tail] = Self::WINDOW;
        let from = span.start.saturating_sub(lead).max(line_start);
        let marked_to = span.end.min(span.start + most).min(line_end);
        let to = (marked_to + tail).min(line_end);
        let [from, start, marked_to, to] =
            [from, span.start, marked_to, to].map(|offset| self.boundary(offset));

        let hidden_at =
            |offset: usize| self.hidden_from(offset).next().filter(|hidden| hidden.start < offset);
        let start = hidden_at(start).map_or(start, |hidden| hidden.start.max(from));
        let marked_to = hidden_at(marked_to).map_or(marked_to, |hidden| hidden.end.min(to));
        let before = format!("{}{}", if from > line_start { "…" } else { "" }, self.shown(from..start));
        let (marked, after) = (self.shown(start..marked_to), self.shown(marked_to..to));
        let cut = if to < line_end { "…" } else { "" };

        let (number, column) = ((line + 1).to_string(), self.boundary(span.start));
        let (gutter, column) = (" ".repeat(number.len()), self.text[line_start..column].chars().count() + 1);
        let (indent, marks) = (" ".repeat(width(&before)), mark.repeat(width(&marked).max(1)));
        write!(f, "\n{gutter}--> line {number}, column {column}")?;
        write!(f, "\n{number} | {before}{marked}{after}{cut}\n{gutter} | {indent}{marks}{label}")
    }

    fn boundary(&self, offset: usize) -> usize {
        (0..=offset).rev().find(|&offset| self.text.is_char_boundary(offset)).unwrap_or(0)
    }

    fn hidden_from(&self, offset: usize) -> impl Iterator<Item = &Span> {
        self.hidden[self.hidden.partition_point(|hidden| hidden.end <= offset)..].iter()
    }

    fn shown(&self, part: Span) -> String {
        let (mut out, mut from) = (String::new(), part.start);
        for hidden in
            self.hidden_from(part.start).take_while(|hidden| hidden.start < part.end && !part.is_empty())
        {
            out.extend([&self.text[from..hidden.start.max(from)], Subject::HIDDEN]);
            from = hidden.end.min(part.end);
        }
        escape_controls(&(out + &self.text[from..part.end])).into_owned()
    }
}

fn width(text: &str) -> usize {
    unicode_width::UnicodeWidthStr::width(text)
}
