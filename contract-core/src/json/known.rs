//! Recognising a key or a name that is expected, without reading it as a string.

use super::{Scanner, chunk_at};

/// A piece of JSON text, with its first 16 bytes ready to be compared at once.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    head: u128,
    mask: u128,
    length: usize,
    tail: &'static [u8],
}

impl Known {
    /// The first `length` bytes of `text`. Where that is nothing, it stands nowhere.
    pub const fn new(text: &'static str, length: usize) -> Self {
        let (first, tail) =
            text.as_bytes().split_at(length).0.split_at(if length < 16 { length } else { 16 });
        if first.is_empty() {
            return Self { head: 1, mask: 0, length, tail };
        }
        let mut head = [0; 16];
        head.split_at_mut(first.len()).0.copy_from_slice(first);
        Self { head: u128::from_le_bytes(head), mask: u128::MAX >> (128 - 8 * first.len()), length, tail }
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
        let found = window.0 & known.mask == known.head && (known.length <= 16 || self.has_tail(known));
        if found {
            self.pos += known.length;
        }
        found
    }

    #[inline]
    fn has_tail(&self, known: &Known) -> bool {
        let here = self.text.as_bytes().get(self.pos + 16..self.pos + known.length);
        here.is_some_and(|here| here.iter().zip(known.tail).all(|(a, b)| a == b))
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
