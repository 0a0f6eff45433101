//! Whether a rate fell by more than chance: the exact conditional test of stratified two-by-two tables.
//!
//! If nothing changed, then within a stratum it is chance which runs were the bad ones, so the number of them
//! among the new runs is hypergeometric. The test sums that number over the strata. With one stratum it is
//! Fisher's exact test, and with one run a side in each it is McNemar's.

/// The runs of one stratum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Stratum {
    pub old_runs: u64,
    pub old_bad: u64,
    pub new_runs: u64,
    pub new_bad: u64,
}

impl Stratum {
    /// The least and the most bad runs that could have been among the new ones.
    fn range(self) -> (u64, u64) {
        let bad = self.old_bad + self.new_bad;
        (bad.saturating_sub(self.old_runs), bad.min(self.new_runs))
    }

    /// Whether it could have come out otherwise.
    pub fn is_informative(self) -> bool {
        let (least, most) = self.range();
        least < most
    }

    /// Goes outwards from the mode by the ratio of neighbours, which needs no factorials.
    fn distribution(self) -> Distribution {
        let (least, most) = self.range();
        let [old, new, bad] =
            [self.old_runs, self.new_runs, self.old_bad + self.new_bad].map(|count| count as f64);
        let mode = (((new + 1.0) * (bad + 1.0) / (old + new + 2.0)) as u64).clamp(least, most);
        let up = |k: u64| {
            let k = k as f64;
            (bad - k) * (new - k) / ((k + 1.0) * (old - bad + k + 1.0))
        };
        let onwards = |chance: &mut f64, ratio: f64| {
            *chance *= ratio;
            (*chance > NEGLIGIBLE).then_some(*chance)
        };
        let mut chances: Vec<_> = (least..mode).rev().map(|k| 1.0 / up(k)).scan(1.0, onwards).collect();
        let first = mode - chances.len() as u64;
        chances.reverse();
        chances.push(1.0);
        chances.extend((mode..most).map(up).scan(1.0, onwards));
        let sum: f64 = chances.iter().sum();
        Distribution { first, chances: chances.iter().map(|chance| chance / sum).collect() }
    }
}

/// Tails below this are dropped, which keeps the sums short and moves no p-value that is shown.
const NEGLIGIBLE: f64 = 1e-18;

/// The chance of each count from `first` on.
struct Distribution {
    first: u64,
    chances: Vec<f64>,
}

impl Distribution {
    /// By halves, so that the time is near linear in the number of strata.
    fn of_sum(strata: &[Stratum]) -> Self {
        let (left, right) = match strata {
            [] => return Self { first: 0, chances: vec![1.0] },
            [only] => return only.distribution(),
            _ => strata.split_at(strata.len() / 2),
        };
        let (left, right) = (Self::of_sum(left), Self::of_sum(right));
        let mut chances = vec![0.0; left.chances.len() + right.chances.len() - 1];
        for (offset, a) in left.chances.iter().enumerate() {
            chances[offset..].iter_mut().zip(&right.chances).for_each(|(sum, b)| *sum += a * b);
        }
        let skipped = chances.iter().take_while(|&&chance| chance < NEGLIGIBLE).count();
        let chances = chances.into_iter().skip(skipped).take_while(|&chance| chance >= NEGLIGIBLE).collect();
        Self { first: left.first + right.first + skipped as u64, chances }
    }

    fn at_least(&self, count: u64) -> f64 {
        let tail = (self.first..).zip(&self.chances).filter(|&(at, _)| at >= count);
        tail.fold(0.0, |sum, (_, chance)| sum + chance).min(1.0)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Test {
    /// The chance of so many bad new runs or more, had nothing changed.
    pub p: f64,
    /// What `p` would be at its most extreme, with as many bad runs in each stratum.
    pub least_p: f64,
}

impl Test {
    pub fn new(strata: &[Stratum]) -> Self {
        let distribution = Distribution::of_sum(strata);
        Self {
            p: distribution.at_least(strata.iter().map(|stratum| stratum.new_bad).sum()),
            least_p: distribution.at_least(strata.iter().map(|stratum| stratum.range().1).sum()),
        }
    }
}

/// Which tests are significant, with a chance of at most `alpha` that any is so wrongly.
///
/// This is Holm's step-down procedure with Tarone's refinement: a test that could not have reached the level,
/// however it came out, takes no share of it.
pub(super) fn significant(tests: &[Test], alpha: f64) -> Vec<bool> {
    let mut found = vec![false; tests.len()];
    loop {
        let open = || tests.iter().enumerate().filter(|&(index, _)| !found[index]);
        let able = |level: f64| open().filter(|(_, test)| test.least_p <= level).count();
        let shares = (1..=tests.len()).find(|&shares| able(alpha / shares as f64) <= shares).unwrap_or(1);
        match open().find(|(_, test)| test.p <= alpha / shares as f64) {
            Some((index, _)) => found[index] = true,
            None => return found,
        }
    }
}
