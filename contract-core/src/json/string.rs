//! Reading and writing JSON strings.

use std::borrow::Cow;

use super::{Fault, Scanner, Span};

#[inline]
fn is_special(byte: u8) -> bool {
    (byte == b'"') | (byte == b'\\') | (byte < b' ')
}

/// The index of the first special byte in a word, or 8.
#[inline]
pub(super) fn special_in(word: &[u8; 8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let word = u64::from_le_bytes(*word);
    // Flipping bit 1 puts the quote right after the control characters, so one subtraction finds both.
    let quote_or_control = (word ^ (ONES * 2)).wrapping_sub(ONES * 0x21);
    let backslash = (word ^ (ONES * u64::from(b'\\'))).wrapping_sub(ONES);
    ((quote_or_control | backslash) & !word & (ONES << 7)).trailing_zeros() as usize / 8
}

/// The offset of the next quote, backslash or control character from `pos` on, or the length.
#[inline]
pub(super) fn next_special(bytes: &[u8], mut pos: usize) -> usize {
    for _ in 0..2 {
        let Some(word) = bytes.get(pos..).and_then(<[u8]>::first_chunk) else { break };
        let index = special_in(word);
        pos += index;
        if index < 8 {
            return pos;
        }
    }
    next_special_far(bytes, pos)
}

fn next_special_far(bytes: &[u8], mut pos: usize) -> usize {
    // The fold has no branch, so it compiles to vector compares.
    while let Some(block) = bytes.get(pos..).and_then(<[u8]>::first_chunk::<32>)
        && !block.iter().fold(false, |found, &byte| found | is_special(byte))
    {
        pos += 32;
    }
    while let Some(word) = bytes.get(pos..).and_then(<[u8]>::first_chunk) {
        let index = special_in(word);
        pos += index;
        if index < 8 {
            return pos;
        }
    }
    while bytes.get(pos).is_some_and(|&byte| !is_special(byte)) {
        pos += 1;
    }
    pos
}

impl<'a> Scanner<'a> {
    /// Reads the string whose opening quote is at the cursor.
    #[inline]
    pub fn string(&mut self) -> Result<Cow<'a, str>, Fault> {
        let start = self.pos + 1;
        self.pos = next_special(self.text.as_bytes(), start);
        if self.byte() == b'"' {
            self.pos += 1;
            return Ok(Cow::Borrowed(&self.text[start..self.pos - 1]));
        }
        self.escaped_string(start).map(Cow::Owned)
    }

    #[inline(never)]
    fn escaped_string(&mut self, start: usize) -> Result<String, Fault> {
        let mut out = String::with_capacity(2 * (self.pos - start) + 32);
        self.pieces(start, |plain, escaped| {
            out.push_str(plain);
            out.extend(escaped);
        })?;
        Ok(out)
    }

    /// Checks the string whose opening quote is at the cursor, and keeps nothing.
    pub fn skip_string(&mut self) -> Result<(), Fault> {
        let start = self.pos + 1;
        self.pos = next_special(self.text.as_bytes(), start);
        self.pieces(start, |_, _| ())
    }

    /// Hands over each run of plain text with the escape that ends it. The cursor is past the first run.
    #[inline]
    fn pieces(&mut self, mut start: usize, mut take: impl FnMut(&str, Option<char>)) -> Result<(), Fault> {
        loop {
            let plain = &self.text[start..self.pos];
            match self.text.as_bytes().get(self.pos) {
                Some(b'"') => {
                    self.pos += 1;
                    take(plain, None);
                    return Ok(());
                }
                Some(b'\\') => take(plain, Some(self.escape()?)),
                Some(_) => return Err(Fault::Control),
                None => return Err(Fault::OpenString),
            }
            start = self.pos;
            self.pos = next_special(self.text.as_bytes(), start);
        }
    }

    #[inline]
    pub(super) fn escape(&mut self) -> Result<char, Fault> {
        let escaped = match self.text.as_bytes().get(self.pos + 1) {
            Some(b'"') => '"',
            Some(b'n') => '\n',
            Some(b'\\') => '\\',
            Some(b'/') => '/',
            Some(b't') => '\t',
            Some(b'r') => '\r',
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            _ => return self.unicode_escape(),
        };
        self.pos += 2;
        Ok(escaped)
    }

    fn unicode_escape(&mut self) -> Result<char, Fault> {
        let start = self.pos;
        let mut code = self.code_unit()?;
        if (0xD800..0xDC00).contains(&code) {
            match self.code_unit() {
                Ok(low @ 0xDC00..0xE000) => code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00),
                Err(Fault::OpenString) => return Err(Fault::OpenString),
                _ => {}
            }
        }
        char::from_u32(code).ok_or_else(|| {
            self.pos = start;
            Fault::LoneSurrogate
        })
    }

    fn code_unit(&mut self) -> Result<u32, Fault> {
        let mut code = 0;
        for offset in 0..6 {
            let Some(&byte) = self.text.as_bytes().get(self.pos + offset) else {
                self.pos = self.text.len();
                return Err(Fault::OpenString);
            };
            match (offset, byte) {
                (0, b'\\') | (1, b'u') => {}
                (0 | 1, _) => return Err(Fault::Escape),
                _ => code = code * 16 + char::from(byte).to_digit(16).ok_or(Fault::Escape)?,
            }
        }
        self.pos += 6;
        Ok(code)
    }

    /// Reads `"key":`, and gives the key with the span of its quotes.
    #[inline]
    pub fn key(&mut self) -> Result<(Cow<'a, str>, Span), Fault> {
        if self.peek() != b'"' {
            return Err(Fault::Key);
        }
        let start = self.pos;
        let key = self.string()?;
        let span = start..self.pos;
        self.expect(b':', Fault::Colon)?;
        Ok((key, span))
    }
}

/// Appends `text` as a JSON string.
pub(crate) fn write_quoted(out: &mut String, text: &str) {
    out.reserve(text.len() + 2);
    out.push('"');
    let mut start = 0;
    loop {
        let end = next_special(text.as_bytes(), start);
        out.push_str(&text[start..end]);
        match text.as_bytes().get(end) {
            None => break,
            Some(b'"') => out.push_str("\\\""),
            Some(b'\\') => out.push_str("\\\\"),
            Some(b'\n') => out.push_str("\\n"),
            Some(b'\r') => out.push_str("\\r"),
            Some(b'\t') => out.push_str("\\t"),
            Some(8) => out.push_str("\\b"),
            Some(12) => out.push_str("\\f"),
            Some(&control) => {
                out.push_str("\\u00");
                out.extend(
                    [control >> 4, control & 15]
                        .map(|half| char::from(b"0123456789abcdef"[usize::from(half)])),
                );
            }
        }
        start = end + 1;
    }
    out.push('"');
}
