//! Recognising a key or a name that is expected, without reading it as a string.

use super::{Scanner, chunk_at};

/// A piece of JSON text, ready to be compared 16 bytes at a time.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    head: u128,
    mask: u128,
    /// The last 16 bytes, where there are more than 16.
    tail: u128,
    length: usize,
}

impl Known {
    /// The first `length` bytes of `text`. Where that is none, or over 32, it is never recognised.
    pub const fn new(text: &'static str, length: usize) -> Self {
        let bytes = text.as_bytes().split_at(length).0;
        match (length, bytes.first_chunk(), bytes.last_chunk()) {
            (0 | 33.., ..) => Self { head: 1, mask: 0, tail: 0, length },
            (_, Some(head), Some(tail)) => {
                Self { head: u128::from_le_bytes(*head), mask: !0, tail: u128::from_le_bytes(*tail), length }
            }
            _ => {
                let mut head = [0; 16];
                head.split_at_mut(length).0.copy_from_slice(bytes);
                Self { head: u128::from_le_bytes(head), mask: !0 >> (128 - 8 * length), tail: 0, length }
            }
        }
    }
}

/// The 16 bytes at the cursor, with zeros past the end of the text.
#[derive(Clone, Copy)]
pub(crate) struct Window(u128);

impl Scanner<'_> {
    #[inline(always)]
    pub fn window(&self) -> Window {
        let bytes = self.text.as_bytes();
        match chunk_at(bytes, self.pos) {
            Some(chunk) => Window(u128::from_le_bytes(*chunk)),
            None => last_window(bytes, self.pos),
        }
    }

    /// Moves past `known` if it stands right at the cursor, where `window` was taken.
    #[inline(always)]
    pub fn eat_known(&mut self, window: Window, known: &Known) -> bool {
        let found = self.has_known(self.pos, window, known);
        if found {
            self.pos += known.length;
        }
        found
    }

    #[inline(always)]
    fn has_known(&self, pos: usize, window: Window, known: &Known) -> bool {
        let tail = || chunk_at(self.text.as_bytes(), pos + known.length - 16);
        window.0 & known.mask == known.head
            && (known.length <= 16 || tail().is_some_and(|tail| u128::from_le_bytes(*tail) == known.tail))
    }

    /// Moves past `key`, and the comma before it where it `follows` another. Otherwise the cursor stays.
    #[inline(always)]
    pub fn eat_key(&mut self, key: &Known, follows: bool) -> bool {
        let comma = usize::from(follows);
        if let Some(ahead) = chunk_at::<17>(self.text.as_bytes(), self.pos)
            && let Some(window) = ahead[comma..].first_chunk()
            && (!follows || ahead[0] == b',')
            && self.has_known(self.pos + comma, Window(u128::from_le_bytes(*window)), key)
        {
            self.pos += comma + key.length;
            return true;
        }
        self.eat_indented_key(key, follows)
    }

    /// As `eat_key`, for a key on a line of its own or after a space.
    #[inline(never)]
    fn eat_indented_key(&mut self, key: &Known, follows: bool) -> bool {
        let ahead = Scanner { pos: self.pos + usize::from(follows), ..*self };
        if (!follows || self.byte() == b',')
            && let Some(pos) = ahead.indent().map(|indent| ahead.pos + indent)
            && let Some(window) = chunk_at(self.text.as_bytes(), pos)
            && self.has_known(pos, Window(u128::from_le_bytes(*window)), key)
            && self.text.as_bytes().get(pos + key.length) == Some(&b' ')
        {
            self.pos = pos + key.length + 1;
            return true;
        }
        self.eat_spaced_key(key, follows)
    }

    #[inline(never)]
    fn eat_spaced_key(&mut self, key: &Known, follows: bool) -> bool {
        let mut ahead = self.clone();
        if follows && !ahead.eat(b',') {
            return false;
        }
        ahead.peek();
        let found = ahead.eat_known(ahead.window(), key);
        if found {
            self.pos = ahead.pos + usize::from(ahead.byte() == b' ');
        }
        found
    }
}

#[inline(never)]
fn last_window(bytes: &[u8], pos: usize) -> Window {
    let rest = bytes.get(pos..).unwrap_or_default();
    Window(match bytes.last_chunk() {
        Some(last) => u128::from_le_bytes(*last).unbounded_shr(8 * (16 - rest.len() as u32)),
        None => rest.iter().rev().fold(0, |window, &byte| window << 8 | u128::from(byte)),
    })
}
