//! Reading and writing JSON strings.

use std::borrow::Cow;

use super::block::next_special;
use super::{Fault, Scanner, Span};

/// What a backslash and each byte stand for, or 0. A table has no branch to mispredict.
static ESCAPES: [u8; 256] = {
    let (mut table, mut pairs) = ([0; 256], b"\"\"\\\\//b\x08f\x0cn\nr\rt\t".as_slice());
    while let [letter, meaning, rest @ ..] = pairs {
        (table[*letter as usize], pairs) = (*meaning, rest);
    }
    table
};

/// The offset past the string that opens at `quote`. What its escapes mean is not checked.
#[inline(always)]
pub(super) fn string_end(bytes: &[u8], quote: usize) -> Result<usize, Fault> {
    let mut pos = quote + 1;
    loop {
        pos = next_special(bytes, pos);
        match bytes.get(pos) {
            Some(b'"') => return Ok(pos + 1),
            Some(b'\\') => pos += 2,
            _ => return Err(Fault::OpenString),
        }
    }
}

/// Appends `text[start..end]`. A short run is copied as 16 bytes and cut back, which needs no call to `memcpy`.
#[inline(always)]
fn push_run(out: &mut String, text: &str, start: usize, end: usize) {
    match text.get(start..start + 16) {
        Some(block) if end - start <= 16 => {
            let length = out.len() + end - start;
            out.push_str(block);
            out.truncate(length);
        }
        _ => out.push_str(&text[start..end]),
    }
}

/// A string that has been read as far as its first escape.
pub(crate) struct Escaped {
    start: usize,
}

impl Escaped {
    /// Where the string opens.
    pub fn quote(&self) -> usize {
        self.start - 1
    }
}

impl<'a> Scanner<'a> {
    /// Reads the string whose opening quote is at the cursor, if it has no escape.
    #[inline(always)]
    pub fn plain_string(&mut self) -> Result<&'a str, Escaped> {
        let start = self.pos + 1;
        let end = next_special(self.text.as_bytes(), start);
        if self.text.as_bytes().get(end) == Some(&b'"')
            && let Some(plain) = self.text.get(start..end)
        {
            self.pos = end + 1;
            return Ok(plain);
        }
        self.pos = end;
        Err(Escaped { start })
    }

    /// Reads the string whose opening quote is at the cursor.
    #[inline(always)]
    pub fn string(&mut self) -> Result<Cow<'a, str>, Fault> {
        self.string_of_about(0)
    }

    /// As `string`, with room for `bytes` at once if it must be copied.
    #[inline(always)]
    pub fn string_of_about(&mut self, bytes: usize) -> Result<Cow<'a, str>, Fault> {
        match self.plain_string() {
            Ok(plain) => Ok(Cow::Borrowed(plain)),
            Err(escaped) => self.unescaped(escaped, bytes).map(Cow::Owned),
        }
    }

    #[inline(never)]
    fn unescaped(&mut self, escaped: Escaped, bytes: usize) -> Result<String, Fault> {
        let mut out = String::with_capacity(bytes.max(self.pos - escaped.start) + 32);
        self.unescape_into(escaped, &mut out).map(|()| out)
    }

    /// Reads on from the first escape, and appends the whole string to `out`.
    #[inline(never)]
    pub fn unescape_into(&mut self, escaped: Escaped, out: &mut String) -> Result<(), Fault> {
        let text = self.text;
        self.pieces(
            escaped,
            #[inline(always)]
            |start, end, character| {
                push_run(out, text, start, end);
                if let Some(character) = character {
                    out.push(character);
                }
            },
        )
    }

    /// Checks the string whose opening quote is at the cursor, and keeps nothing.
    pub fn skip_string(&mut self) -> Result<(), Fault> {
        self.plain_string().map_or_else(|escaped| self.pieces(escaped, |_, _, _| ()), |_| Ok(()))
    }

    /// Hands over where each run of plain text starts and ends, with the character that follows it.
    #[inline(always)]
    fn pieces(
        &mut self,
        Escaped { mut start }: Escaped,
        mut take: impl FnMut(usize, usize, Option<char>),
    ) -> Result<(), Fault> {
        let (bytes, mut end) = (self.text.as_bytes(), self.pos);
        loop {
            match *bytes.get(end..).unwrap_or_default() {
                [b'\\', letter, ..] if ESCAPES[usize::from(letter)] != 0 => {
                    take(start, end, Some(char::from(ESCAPES[usize::from(letter)] & 0x7F)));
                    start = end + 2;
                }
                [b'"', ..] => {
                    take(start, end, None);
                    self.pos = end + 1;
                    return Ok(());
                }
                ref rest => {
                    self.pos = end;
                    match rest.first() {
                        Some(b'\\') => take(start, end, Some(self.unicode_escape()?)),
                        Some(_) => return Err(Fault::Control),
                        None => return Err(Fault::OpenString),
                    }
                    start = self.pos;
                }
            }
            end = next_special(bytes, start);
        }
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
    #[inline(always)]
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
        push_run(out, text, start, end);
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
