//! Percentiles without keeping every run.

use serde::{Deserialize, Serialize};

use super::Sum;

/// A histogram whose buckets are 1 ms wide up to 256 ms, and under 0.8% wide up to 37 hours.
///
/// Each bucket is its longest time and its count, so a percentile is always a time that was really seen.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Latencies(Vec<(u64, u64)>);

/// The least time of the bucket that `ms` falls in: its eight leading bits.
fn bucket(ms: u64) -> u64 {
    let ms = ms.min(1 << 27);
    let dropped = (u64::BITS - ms.leading_zeros()).saturating_sub(8);
    ms >> dropped << dropped
}

impl Latencies {
    pub fn add(&mut self, ms: u64, runs: u64) {
        match self.0.binary_search_by_key(&bucket(ms), |&(longest, _)| bucket(longest)) {
            Ok(index) => {
                let (longest, count) = &mut self.0[index];
                *longest = ms.max(*longest);
                count.absorb(&runs);
            }
            Err(index) => self.0.insert(index, (ms, runs)),
        }
    }

    /// By nearest rank: the least time that `percent` of the runs did not exceed.
    pub fn percentile(&self, percent: u8) -> Option<u64> {
        let runs: u128 = self.iter().map(|(_, count)| u128::from(count)).sum();
        let rank = (runs * u128::from(percent.min(100))).div_ceil(100);
        let mut seen = 0;
        self.iter().find_map(|(longest, count)| {
            seen += u128::from(count);
            (seen >= rank).then_some(longest)
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, u64)> {
        self.0.iter().copied()
    }
}

impl Sum for Latencies {
    fn absorb(&mut self, other: &Self) {
        other.iter().for_each(|(ms, runs)| self.add(ms, runs));
    }
}
