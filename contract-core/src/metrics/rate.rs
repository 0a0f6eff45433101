//! A share, and how far it can be trusted.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Sum;

/// So many out of so many. A rate of nothing has no value, and is shown as `n/a`.
///
/// ```
/// use contract_core::metrics::Rate;
///
/// assert_eq!(Rate::new(8, 10).to_string(), "80.0%");
/// assert!(Rate::new(8, 10).interval().is_some_and(|likely| likely.contains(&0.5)));
/// assert_eq!(Rate::new(0, 0).value(), None);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate {
    count: u64,
    of: u64,
}

impl Rate {
    /// `count` out of `of`. A count above `of` is taken as `of`.
    pub fn new(count: u64, of: u64) -> Self {
        Self { count: count.min(of), of }
    }

    /// The numerator.
    pub fn count(self) -> u64 {
        self.count
    }

    /// The denominator.
    pub fn of(self) -> u64 {
        self.of
    }

    /// The share, from 0 to 1.
    pub fn value(self) -> Option<f64> {
        (self.of > 0).then(|| self.count as f64 / self.of as f64)
    }

    /// The 95% confidence interval, by Wilson's score method, which holds up for few runs and near 0 or 1.
    pub fn interval(self) -> Option<RangeInclusive<f64>> {
        const Z: f64 = 1.959_963_984_540_054;
        let (share, n) = (self.value()?, self.of as f64);
        let centre = share + Z * Z / (2.0 * n);
        let reach = Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt();
        let [low, high] = [centre - reach, centre + reach].map(|end| end / (1.0 + Z * Z / n));
        Some(if self.count == 0 { 0.0 } else { low }..=if self.count == self.of { 1.0 } else { high })
    }

    /// Counts one more, where `hit` is `Some`.
    pub(crate) fn observe(&mut self, hit: Option<bool>) {
        self.absorb(&Self { count: u64::from(hit == Some(true)), of: u64::from(hit.is_some()) });
    }
}

impl Sum for Rate {
    fn absorb(&mut self, other: &Self) {
        self.count.absorb(&other.count);
        self.of.absorb(&other.of);
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value() {
            None => f.pad("n/a"),
            // Rounding must not turn a few into none, or nearly all into all.
            Some(share) if share > 0.0 && share < 0.001 => f.pad("<0.1%"),
            Some(share) if share > 0.999 && share < 1.0 => f.pad(">99.9%"),
            Some(share) => f.pad(&format!("{:.1}%", share * 100.0)),
        }
    }
}
