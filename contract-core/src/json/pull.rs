//! Pulling a few values out of a document, and passing over the rest.

use std::borrow::Cow;

use super::string::string_end;
use super::{Fault, Scanner};

pub(crate) type Pulled<T = ()> = Result<T, Fault>;

/// A reader for providers' envelopes, where `null` stands for an empty value of any type.
pub(crate) struct Pull<'a> {
    scanner: Scanner<'a>,
    member: usize,
}

impl<'a> Pull<'a> {
    /// Past the deepest value that can be decoded, so that such a value is refused by the limit that it breaks.
    const DEEPEST: usize = 1024;

    /// Reads `text`, which must be one object and nothing else.
    #[inline]
    pub fn document(text: &'a str, visit: impl FnMut(&mut Self, &str) -> Pulled) -> Pulled {
        Self::document_from(text, 0, visit)
    }

    /// As [`document`](Self::document), without the members before `member`: 0, or what
    /// [`member_start`](Self::member_start) gave for a text that was the same up to there.
    #[inline]
    pub fn document_from(
        text: &'a str,
        member: usize,
        visit: impl FnMut(&mut Self, &str) -> Pulled,
    ) -> Pulled {
        let mut pull = Self { scanner: Scanner { text, pos: member }, member };
        if member == 0 && !pull.eat(b'{') {
            return Err(Fault::Value);
        }
        if member > 0 || !pull.eat(b'}') {
            pull.members(visit)?;
        }
        if pull.scanner.at_end() { Ok(()) } else { Err(Fault::Value) }
    }

    /// Where the key that was last read starts.
    pub fn member_start(&self) -> usize {
        self.member
    }

    /// The first byte of the next value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn peek(&mut self) -> u8 {
        let byte = self.scanner.byte();
        if byte > b' ' { byte } else { self.peek_past_indent() }
    }

    /// Bodies often come pretty-printed, so a line break and its indent are passed in one step.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn peek_past_indent(&mut self) -> u8 {
        self.scanner.pos += self.scanner.indent().unwrap_or(0);
        self.scanner.peek()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rest(&self) -> &'a [u8] {
        self.scanner.text.as_bytes().get(self.scanner.pos..).unwrap_or_default()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.scanner.pos += usize::from(found);
        found
    }

    /// After an item or a member: whether another follows, or `close` ended the container.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn more(&mut self, close: u8) -> Pulled<bool> {
        self.peek();
        self.scanner.more(close)
    }

    /// Moves past a key's colon, and the space that may follow it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn colon(&mut self) -> Pulled {
        if self.scanner.eat_literal(": ") { Ok(()) } else { self.scanner.expect(b':', Fault::Colon) }
    }

    /// Moves past `null`, if it comes next.
    #[inline]
    pub fn null(&mut self) -> bool {
        self.peek() == b'n' && self.scanner.eat_literal("null")
    }

    #[inline]
    fn empty<T: Default>(&mut self) -> Pulled<T> {
        if self.null() { Ok(T::default()) } else { Err(Fault::Value) }
    }

    /// Calls `visit` with each key. It must read or skip the value.
    #[inline]
    pub fn object(&mut self, visit: impl FnMut(&mut Self, &str) -> Pulled) -> Pulled {
        if !self.eat(b'{') {
            return self.empty();
        }
        if self.eat(b'}') { Ok(()) } else { self.members(visit) }
    }

    #[inline]
    fn members(&mut self, mut visit: impl FnMut(&mut Self, &str) -> Pulled) -> Pulled {
        loop {
            if self.peek() != b'"' {
                return Err(Fault::Key);
            }
            self.member = self.scanner.pos;
            let key = self.quoted()?;
            self.colon()?;
            visit(self, &key)?;
            if !self.more(b'}')? {
                return Ok(());
            }
        }
    }

    /// Calls `visit` for the value under `wanted`, and skips the other members.
    #[inline]
    pub fn under(&mut self, wanted: &str, mut visit: impl FnMut(&mut Self) -> Pulled) -> Pulled {
        self.object(|pull, key| if key == wanted { visit(pull) } else { pull.skip() })
    }

    /// Calls `visit` for each item. It must read or skip the item.
    #[inline]
    pub fn array(&mut self, mut visit: impl FnMut(&mut Self) -> Pulled) -> Pulled {
        if !self.eat(b'[') {
            return self.empty();
        }
        let mut more = !self.eat(b']');
        while more {
            visit(self)?;
            more = self.more(b']')?;
        }
        Ok(())
    }

    #[inline]
    pub fn string(&mut self, into: &mut Cow<'a, str>) -> Pulled {
        *into = if self.peek() == b'"' { self.quoted()? } else { self.empty()? };
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn quoted(&mut self) -> Pulled<Cow<'a, str>> {
        // A string with escapes is most likely the answer, which is most of what follows.
        self.scanner.string_of_about(self.rest().len().min(8 << 10))
    }

    /// A count. Any other value gives `None`.
    #[inline]
    pub fn count(&mut self) -> Pulled<Option<u64>> {
        if !self.peek().is_ascii_digit() {
            return self.skip().map(|()| None);
        }
        Ok(self.scanner.number()?.small_integer().map(i64::unsigned_abs))
    }

    /// Whether the value is `true`.
    pub fn flag(&mut self) -> Pulled<bool> {
        self.raw().map(|raw| raw == "true")
    }

    /// The text of the value, as it was written.
    #[inline]
    pub fn raw(&mut self) -> Pulled<&'a str> {
        self.peek();
        let start = self.scanner.pos;
        self.skip()?;
        Ok(&self.scanner.text[start..self.scanner.pos])
    }

    /// Moves past a value. Its structure is checked; what its escapes mean is not.
    #[inline]
    pub fn skip(&mut self) -> Pulled {
        self.skip_at(0)
    }

    #[inline]
    fn skip_at(&mut self, depth: usize) -> Pulled {
        match self.peek() {
            b'"' => self.skip_string(),
            b'n' => self.empty(),
            b'{' => self.skip_container(b'}', depth),
            b'[' => self.skip_container(b']', depth),
            _ => self.scanner.skip_scalar(),
        }
    }

    fn skip_container(&mut self, close: u8, depth: usize) -> Pulled {
        if depth == Self::DEEPEST {
            return Err(Fault::Value);
        }
        self.scanner.pos += 1;
        let mut more = !self.eat(close);
        while more {
            if close == b'}' {
                if self.peek() != b'"' {
                    return Err(Fault::Key);
                }
                self.skip_string()?;
                self.colon()?;
            }
            self.skip_at(depth + 1)?;
            more = self.more(close)?;
        }
        Ok(())
    }

    #[inline]
    fn skip_string(&mut self) -> Pulled {
        self.scanner.pos = string_end(self.scanner.text.as_bytes(), self.scanner.pos)?;
        Ok(())
    }
}
