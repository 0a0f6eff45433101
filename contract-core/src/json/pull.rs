//! Pulling a few values out of a document, and passing over the rest.

use std::borrow::Cow;

use super::string::next_special;
use super::{Fault, Scanner};

pub(crate) type Pulled<T = ()> = Result<T, Fault>;

/// A reader for providers' envelopes, where `null` stands for an empty value of any type.
pub(crate) struct Pull<'a>(Scanner<'a>);

impl<'a> Pull<'a> {
    /// Past the deepest value that can be decoded, so that such a value is refused by the limit that it breaks.
    const DEEPEST: usize = 1024;

    /// Reads `text`, which must be one object and nothing else.
    #[inline]
    pub fn document(text: &'a str, visit: impl FnMut(&mut Self, &str) -> Pulled) -> Pulled {
        let mut pull = Self(Scanner::new(text));
        if pull.peek() != b'{' {
            return Err(Fault::Value);
        }
        pull.object(visit)?;
        if pull.0.at_end() { Ok(()) } else { Err(Fault::Value) }
    }

    /// The first byte of the next value.
    #[inline]
    pub fn peek(&mut self) -> u8 {
        self.0.peek()
    }

    /// Moves past `null`, if it comes next.
    #[inline]
    pub fn null(&mut self) -> bool {
        self.peek() == b'n' && self.0.eat_literal("null")
    }

    #[inline]
    fn empty<T: Default>(&mut self) -> Pulled<T> {
        if self.null() { Ok(T::default()) } else { Err(Fault::Value) }
    }

    /// Calls `visit` with each key. It must read or skip the value.
    #[inline]
    pub fn object(&mut self, mut visit: impl FnMut(&mut Self, &str) -> Pulled) -> Pulled {
        if !self.0.eat(b'{') {
            return self.empty();
        }
        let mut more = !self.0.eat(b'}');
        while more {
            let (key, _) = self.0.key()?;
            visit(self, &key)?;
            more = self.0.more(b'}')?;
        }
        Ok(())
    }

    /// Calls `visit` for the value under `wanted`, and skips the other members.
    #[inline]
    pub fn under(&mut self, wanted: &str, mut visit: impl FnMut(&mut Self) -> Pulled) -> Pulled {
        self.object(|pull, key| if key == wanted { visit(pull) } else { pull.skip() })
    }

    /// Calls `visit` for each item. It must read or skip the item.
    #[inline]
    pub fn array(&mut self, mut visit: impl FnMut(&mut Self) -> Pulled) -> Pulled {
        if !self.0.eat(b'[') {
            return self.empty();
        }
        let mut more = !self.0.eat(b']');
        while more {
            visit(self)?;
            more = self.0.more(b']')?;
        }
        Ok(())
    }

    #[inline]
    pub fn string(&mut self, into: &mut Cow<'a, str>) -> Pulled {
        *into = if self.peek() == b'"' { self.0.string()? } else { self.empty()? };
        Ok(())
    }

    /// A count. Any other value gives `None`.
    #[inline]
    pub fn count(&mut self) -> Pulled<Option<u64>> {
        if !self.peek().is_ascii_digit() {
            return self.skip().map(|()| None);
        }
        Ok(self.0.number()?.small_integer().map(i64::unsigned_abs))
    }

    /// Whether the value is `true`.
    pub fn flag(&mut self) -> Pulled<bool> {
        self.raw().map(|raw| raw == "true")
    }

    /// The text of the value, as it was written.
    #[inline]
    pub fn raw(&mut self) -> Pulled<&'a str> {
        let start = self.0.start();
        self.skip()?;
        Ok(&self.0.text[start..self.0.pos])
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
            _ => self.0.skip_scalar(),
        }
    }

    fn skip_container(&mut self, close: u8, depth: usize) -> Pulled {
        if depth == Self::DEEPEST {
            return Err(Fault::Value);
        }
        self.0.pos += 1;
        let mut more = !self.0.eat(close);
        while more {
            if close == b'}' {
                if self.peek() != b'"' {
                    return Err(Fault::Key);
                }
                self.skip_string()?;
                self.0.expect(b':', Fault::Colon)?;
            }
            self.skip_at(depth + 1)?;
            more = self.0.more(close)?;
        }
        Ok(())
    }

    #[inline]
    fn skip_string(&mut self) -> Pulled {
        let (bytes, mut pos) = (self.0.text.as_bytes(), self.0.pos + 1);
        loop {
            pos = next_special(bytes, pos);
            match bytes.get(pos) {
                Some(b'"') => break,
                Some(b'\\') => pos += 2,
                _ => return Err(Fault::OpenString),
            }
        }
        self.0.pos = pos + 1;
        Ok(())
    }
}
