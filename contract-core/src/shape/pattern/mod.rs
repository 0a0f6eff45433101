//! A pattern, as the automaton that the derive built for it.

mod states;

pub use states::States;
#[cfg(feature = "testing")]
pub(crate) use states::{Side, StateSet};

/// Code points fall into classes that the pattern treats alike. The table has a row for each state: a cell that
/// says whether the text may end there, then one for each class, from 1.
///
/// Where such a table would be too large, it has only its first cell, and `states` decide on any text that is not
/// empty. So the check of an index that every step makes anyway is all that tells the two forms apart.
#[derive(Debug)]
pub struct Pattern {
    /// The ECMA-262 source.
    pub source: &'static str,
    /// The same language with every class spelt out and only plain groups.
    pub spelt_out: &'static str,
    /// Whether every match runs from the start of the text to its end.
    pub anchored: bool,
    /// Whether it uses `\p{…}`.
    pub unicode_properties: bool,
    /// Whether it uses `\b` or `\B`, or an anchor anywhere but at its ends.
    pub inner_assertions: bool,
    /// Whether it can match a character that JSON writes as an escape.
    pub matches_escapes: bool,
    /// The largest count in a `{n,m}`, with nested ones multiplied.
    pub largest_repeat: u32,
    pub ascii_classes: &'static [u8; 128],
    /// Runs of code points past ASCII, in order: four bytes each, the first code point (big-endian) and the class.
    pub other_classes: &'static [u8],
    /// Four bytes a cell (little-endian): the offset, in cells, of the next row.
    pub table: &'static [u8],
    /// Cells in a row. Row 0 has failed and row 1 has matched, whatever follows.
    pub width: usize,
    pub start: usize,
    pub states: States,
}

#[inline(always)]
fn number(bytes: [u8; 4]) -> usize {
    u32::from_le_bytes(bytes) as usize
}

impl Pattern {
    #[inline]
    pub(crate) fn cell(&self, row: usize, column: usize) -> usize {
        number(self.table.as_chunks().0[row + column])
    }

    pub(crate) fn is_deterministic(&self) -> bool {
        self.states.rows.is_empty()
    }

    #[inline]
    pub(crate) fn class_of(&self, character: char) -> usize {
        if let Some(&class) = self.ascii_classes.get(character as usize) {
            return class.into();
        }
        let runs = self.other_classes.as_chunks::<4>().0;
        let after = runs.partition_point(|run| u32::from_be_bytes(*run) >> 8 <= character as u32);
        runs[after - 1][3].into()
    }

    #[inline]
    pub(crate) fn may_end(&self, row: usize) -> bool {
        self.cell(row, 0) != 0
    }

    #[inline(always)]
    pub(crate) fn is_match(&self, text: &str) -> bool {
        let mut row = self.start;
        for (index, &byte) in text.as_bytes().iter().enumerate() {
            let class = self.ascii_classes.get(usize::from(byte));
            let Some(&next) = class.and_then(|&class| self.table.as_chunks().0.get(row + usize::from(class)))
            else {
                return self.goes_on_to_match(row, &text[index..]);
            };
            row = number(next);
        }
        self.may_end(row)
    }

    /// The walk from the first character that is not ASCII, or that the table has no cell for.
    #[inline(never)]
    fn goes_on_to_match(&self, row: usize, rest: &str) -> bool {
        if !self.is_deterministic() {
            return self.states.is_match(rest);
        }
        self.may_end(rest.chars().fold(row, |row, character| self.cell(row, self.class_of(character))))
    }
}
