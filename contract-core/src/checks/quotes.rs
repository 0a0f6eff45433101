//! Finding many quotes in a long source without reading it once for each.

use std::collections::HashMap;

use memchr::memmem;

/// A shorter source is searched faster than it is looked up.
const LONG_SOURCE: usize = 4096;
/// Building an index costs about as much as this many searches.
const SEARCHES_BEFORE_INDEX: u32 = 32;
/// The index holds the `GRAM` bytes at every `STRIDE`th position.
const GRAM: usize = 6;
const STRIDE: usize = 3;

/// A quote of at most this many bytes may fall between the samples.
const SHORT: usize = GRAM + STRIDE - 2;
/// Sorting every window of a source costs about as much as this many searches.
const SEARCHES_BEFORE_WINDOWS: u32 = 512;

/// Answers `quote_of` for one validation.
#[derive(Debug, Default)]
pub(crate) struct QuoteIndex {
    searches: u32,
    /// By address and length.
    sources: Option<HashMap<(usize, usize), Source>>,
}

#[derive(Debug, Default)]
struct Source {
    searches: u32,
    grams: Option<Grams>,
    windows: Option<Vec<u64>>,
}

impl QuoteIndex {
    /// Whether `quote` is an exact substring of `source`. Only a source that `stays` where it is gets an index.
    pub(crate) fn contains(&mut self, source: &str, quote: &str, stays: bool) -> bool {
        let (source, quote) = (source.as_bytes(), quote.as_bytes());
        let search = || memmem::find(source, quote).is_some();
        self.searches = self.searches.saturating_add(1);
        if !stays
            || self.searches < SEARCHES_BEFORE_INDEX
            || !(LONG_SOURCE..=u32::MAX as usize).contains(&source.len())
        {
            return search();
        }
        let known =
            self.sources.get_or_insert_default().entry((source.as_ptr().addr(), source.len())).or_default();
        known.searches = known.searches.saturating_add(1);
        let indexed = match quote.len() {
            1..=SHORT if known.searches > SEARCHES_BEFORE_WINDOWS => {
                Some(begins_a_window(known.windows.get_or_insert_with(|| windows(source)), quote))
            }
            length if length > SHORT && known.searches > SEARCHES_BEFORE_INDEX => {
                known.grams.get_or_insert_with(|| Grams::of(source)).finds(source, quote)
            }
            _ => None,
        };
        indexed.unwrap_or_else(search)
    }
}

/// Up to eight bytes as a number that sorts as they do, filled up with `filler`.
fn window(bytes: &[u8], filler: u8) -> u64 {
    let (mut word, length) = ([filler; 8], bytes.len().min(8));
    word[..length].copy_from_slice(&bytes[..length]);
    u64::from_be_bytes(word)
}

/// What follows each position, in order. No quote holds the filler, which is not UTF-8.
fn windows(source: &[u8]) -> Vec<u64> {
    let mut all: Vec<_> = (0..source.len()).map(|start| window(&source[start..], 0xFF)).collect();
    all.sort_unstable();
    all.dedup();
    all
}

fn begins_a_window(windows: &[u64], quote: &[u8]) -> bool {
    let (least, most) = (window(quote, 0), window(quote, 0xFF));
    windows.get(windows.partition_point(|&other| other < least)).is_some_and(|&other| other <= most)
}

/// The sampled positions of a source, grouped by the hash of the bytes there.
#[derive(Debug)]
struct Grams {
    bits: u32,
    /// Where each hash's positions start, and after the last, where they end.
    starts: Vec<u32>,
    positions: Vec<u32>,
}

fn hash(gram: &[u8], bits: u32) -> usize {
    let mut word = [0; 8];
    word[..GRAM].copy_from_slice(gram);
    (u64::from_le_bytes(word).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize
}

impl Grams {
    fn of(source: &[u8]) -> Self {
        let bits = (source.len() / STRIDE).ilog2() - 1;
        let hashes = || source.windows(GRAM).step_by(STRIDE).map(|gram| hash(gram, bits));
        let mut starts = vec![0u32; (1 << bits) + 1];
        hashes().for_each(|hash| starts[hash] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut positions = vec![0; total as usize];
        for (sample, hash) in hashes().enumerate() {
            starts[hash] -= 1;
            positions[starts[hash] as usize] = (sample * STRIDE) as u32;
        }
        Self { bits, starts, positions }
    }

    fn positions_of(&self, gram: &[u8]) -> &[u32] {
        let hash = hash(gram, self.bits);
        &self.positions[self.starts[hash] as usize..self.starts[hash + 1] as usize]
    }

    /// Wherever the quote stands, the samples meet it in one of `STRIDE` phases. Each is tried by its rarest gram.
    /// `None` where the source is so repetitive that a search costs less than the tries would.
    fn finds(&self, source: &[u8], quote: &[u8]) -> Option<bool> {
        for phase in 0..STRIDE {
            let grams = quote.windows(GRAM).enumerate().skip(phase).step_by(STRIDE);
            let (offset, positions) = grams
                .map(|(offset, gram)| (offset, self.positions_of(gram)))
                .min_by_key(|(_, at)| at.len())?;
            let (tries, untried) = positions.split_at(positions.len().min(source.len() / quote.len()));
            let mut starts = tries.iter().filter_map(|&at| source.get((at as usize).checked_sub(offset)?..));
            if starts.any(|rest| rest.starts_with(quote)) {
                return Some(true);
            } else if !untried.is_empty() {
                return None;
            }
        }
        Some(false)
    }
}
