//! A cursor over JSON text.

/// Why a token could not be read. The scanner stands at the offending byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Value,
    Key,
    Colon,
    CommaOrBrace,
    CommaOrBracket,
    Number,
    Escape,
    LoneSurrogate,
    Control,
    OpenString,
}

#[derive(Clone)]
pub(crate) struct Scanner<'a> {
    pub text: &'a str,
    pub pos: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, pos: 0 }
    }

    /// The byte at the cursor, or 0 at the end. NUL is valid nowhere, so the two need not be told apart.
    #[inline]
    pub fn byte(&self) -> u8 {
        self.text.as_bytes().get(self.pos).copied().unwrap_or(0)
    }

    /// Moves past white space, and gives the byte that follows.
    #[inline]
    pub fn peek(&mut self) -> u8 {
        let byte = self.byte();
        if byte > b' ' { byte } else { self.peek_past_space() }
    }

    #[inline]
    fn peek_past_space(&mut self) -> u8 {
        let mut ahead = self.clone();
        ahead.pos += ahead.indent().unwrap_or(0);
        while let b' ' | b'\t' | b'\r' | b'\n' = ahead.byte() {
            ahead.pos += 1;
        }
        self.pos = ahead.pos;
        ahead.byte()
    }

    /// The length of the line break or space at the cursor, with up to seven spaces after it.
    #[inline(always)]
    pub(super) fn indent(&self) -> Option<usize> {
        let word = u64::from_le_bytes(*chunk_at(self.text.as_bytes(), self.pos)?);
        let others = (word ^ u64::from_le_bytes([b' '; 8])) >> 8 | 1 << 56;
        matches!(word as u8, b'\n' | b' ').then(|| 1 + others.trailing_zeros() as usize / 8)
    }

    /// Moves past white space, and gives the offset of what follows.
    #[inline]
    pub fn start(&mut self) -> usize {
        self.peek();
        self.pos
    }

    /// Moves past white space, and says whether that was all.
    #[inline]
    pub fn at_end(&mut self) -> bool {
        self.start() >= self.text.len()
    }

    /// Moves past white space, then past `byte` if it comes next.
    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.pos += usize::from(found);
        found
    }

    #[inline]
    pub fn expect(&mut self, byte: u8, fault: Fault) -> Result<(), Fault> {
        if self.eat(byte) { Ok(()) } else { Err(fault) }
    }

    /// Moves past `literal` if it stands right at the cursor.
    #[inline]
    pub fn eat_literal(&mut self, literal: &str) -> bool {
        let end = self.pos + literal.len();
        let found =
            self.text.as_bytes().get(self.pos..end).is_some_and(|here| same_bytes(here, literal.as_bytes()));
        if found {
            self.pos = end;
        }
        found
    }

    /// Moves past `true` or `false`. Which it is cannot be predicted, so nothing branches on that.
    #[inline]
    pub fn boolean(&mut self) -> Option<bool> {
        let is_false = self.peek() == b'f';
        let last_four = chunk_at(self.text.as_bytes(), self.pos + usize::from(is_false))?;
        (last_four == [b"true", b"alse"][usize::from(is_false)]).then(|| {
            self.pos += 4 + usize::from(is_false);
            !is_false
        })
    }

    /// After an item or a member: whether another follows, or `close` ended the container.
    #[inline]
    pub fn more(&mut self, close: u8) -> Result<bool, Fault> {
        let mut byte = self.byte();
        if byte != b',' {
            byte = self.peek();
            if byte != b',' && byte != close {
                return Err(if close == b'}' { Fault::CommaOrBrace } else { Fault::CommaOrBracket });
            }
        }
        self.pos += 1;
        Ok(byte == b',')
    }

    /// Moves past a string, a number, `true`, `false` or `null`.
    pub fn skip_scalar(&mut self) -> Result<(), Fault> {
        match self.peek() {
            b'"' => self.skip_string(),
            b'-' | b'0'..=b'9' => self.number().map(drop),
            _ if self.eat_literal("true") || self.eat_literal("false") || self.eat_literal("null") => Ok(()),
            _ => Err(Fault::Value),
        }
    }
}

/// The `N` bytes at `pos`. No offset has its top bit set, and saying so spares the check that the end overflows.
#[inline(always)]
pub(crate) fn chunk_at<const N: usize>(bytes: &[u8], pos: usize) -> Option<&[u8; N]> {
    let pos = pos & (usize::MAX >> 1);
    bytes.get(pos..pos + N)?.first_chunk()
}

/// `a == b` without a call to `memcmp`, which costs more than comparing a short key does.
#[inline]
pub(crate) fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    #[inline]
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk::<N>() && a.last_chunk::<N>() == b.last_chunk::<N>()
    }
    a.len() == b.len()
        && match a.len() {
            8..=16 => same_ends::<8>(a, b),
            4..=7 => same_ends::<4>(a, b),
            17..=32 => same_ends::<16>(a, b),
            _ => a == b,
        }
}
