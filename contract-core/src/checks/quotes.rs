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

/// Answers `quote_of` for one validation.
#[derive(Debug, Default)]
pub(crate) struct QuoteIndex {
    searches: u32,
    /// By address and length, which a temporary may reuse: so an index only suggests where to look.
    sources: Option<HashMap<(usize, usize), Source>>,
}

#[derive(Debug, Default)]
struct Source {
    searches: u32,
    grams: Option<Grams>,
}

impl QuoteIndex {
    /// Whether `quote` is an exact substring of `source`.
    pub(crate) fn contains(&mut self, source: &str, quote: &str) -> bool {
        let (source, quote) = (source.as_bytes(), quote.as_bytes());
        let search = || memmem::find(source, quote).is_some();
        if !(LONG_SOURCE..=u32::MAX as usize).contains(&source.len()) || quote.len() < GRAM + STRIDE - 1 {
            return search();
        }
        if self.searches < SEARCHES_BEFORE_INDEX {
            self.searches += 1;
            return search();
        }
        let known =
            self.sources.get_or_insert_default().entry((source.as_ptr().addr(), source.len())).or_default();
        if known.searches < SEARCHES_BEFORE_INDEX {
            known.searches += 1;
            return search();
        }
        if known.grams.get_or_insert_with(|| Grams::of(source)).finds(source, quote) {
            return true;
        }
        let found = search();
        if found {
            // The index may be of another text.
            *known = Source::default();
        }
        found
    }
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
    fn finds(&self, source: &[u8], quote: &[u8]) -> bool {
        (0..STRIDE).any(|phase| {
            let grams = quote.windows(GRAM).enumerate().skip(phase).step_by(STRIDE);
            let rarest =
                grams.map(|(offset, gram)| (offset, self.positions_of(gram))).min_by_key(|(_, at)| at.len());
            rarest.is_some_and(|(offset, positions)| {
                // In a very repetitive source, more tries would cost more than a search.
                let tries = positions.iter().take(source.len() / quote.len());
                tries
                    .filter_map(|&at| source.get((at as usize).checked_sub(offset)?..))
                    .any(|rest| rest.starts_with(quote))
            })
        })
    }
}
