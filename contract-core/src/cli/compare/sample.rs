//! Two record files, counted case by case.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use super::exact::Stratum;
use crate::Record;
use crate::cli::Error;
use crate::cli::input::{Lines, name_of};
use crate::cli::report::has_failed;
use crate::cli::words::excerpt;
use crate::metrics::{Measure, Rate};

/// One value for the baseline, and one for the new records.
pub(super) type Both<T> = [T; 2];

/// The most cases that are paired. The runs of later ones are pooled.
const CASES: usize = 25_000;

/// For each measure, how many runs counted towards it, and of how many.
#[derive(Clone, Copy, Default)]
struct Tally<N>([[N; 2]; Measure::ALL.len()]);

impl<N: Copy + Into<u64> + TryFrom<u64>> Tally<N> {
    fn add(&mut self, seen: &Seen) {
        let more = |count: N, one: bool| N::try_from(count.into() + u64::from(one)).unwrap_or(count);
        for ([count, of], &hit) in self.0.iter_mut().zip(seen) {
            (*count, *of) = (more(*count, hit == Some(true)), more(*of, hit.is_some()));
        }
    }

    fn rate(&self, measure: Measure) -> Rate {
        let [count, of] = self.0[measure as usize];
        Rate::new(count.into(), of.into())
    }
}

/// What one run adds to each measure.
type Seen = [Option<bool>; Measure::ALL.len()];

pub(super) struct Case {
    pub id: String,
    pub pinned: bool,
    pub passes: Both<Rate>,
    tallies: Both<Tally<u32>>,
    first_run: Seen,
}

impl Case {
    fn is_paired(&self) -> bool {
        self.passes.iter().all(|passes| passes.of() > 0)
    }
}

#[derive(Default)]
pub(super) struct Sample {
    totals: Both<Tally<u64>>,
    /// The runs that have no partner in the other file.
    pooled: Both<Tally<u64>>,
    /// By a hash of the contract's name and the case's id, which may be of any length.
    cases: BTreeMap<u64, Box<Case>>,
    contracts: Both<HashSet<u64>>,
    hasher: RandomState,
    pub warnings: Vec<String>,
}

impl Sample {
    pub fn read(paths: Both<&Path>, skip_bad_lines: bool) -> Result<Self, Error> {
        let mut sample = Self::default();
        for (side, path) in paths.into_iter().enumerate() {
            let mut lines = Lines::open(path)?.skip_bad_lines(skip_bad_lines);
            while let Some(record) = lines.next_record()? {
                sample.add(side, &record).map_err(|why| lines.error(why))?;
            }
            sample.warnings.extend(lines.into_warnings());
            if sample.runs()[side] == 0 {
                return Err(Error::new(format_args!("{} holds no records", name_of(path))));
            }
        }
        if sample.contracts[0].is_disjoint(&sample.contracts[1]) {
            sample.warnings.push("the two files are of different contracts".into());
        }
        // Repeats of a case are alike, so pooling them all would overstate the evidence.
        for case in sample.cases.values().filter(|case| !case.is_paired()) {
            sample.pooled[usize::from(case.passes[0].of() == 0)].add(&case.first_run);
        }
        Ok(sample)
    }

    fn add(&mut self, side: usize, record: &Record) -> Result<(), &'static str> {
        let seen: Seen = std::array::from_fn(|index| Measure::ALL[index].observe(record));
        self.totals[side].add(&seen);
        if self.contracts[side].len() < CASES {
            self.contracts[side].insert(self.hasher.hash_one(&record.contract.name));
        }
        let Some(case) = &record.case else {
            self.pooled[side].add(&seen);
            return Ok(());
        };
        let key = self.hasher.hash_one((&record.contract.name, &case.id));
        if self.cases.len() >= CASES && !self.cases.contains_key(&key) {
            if !case.pinned {
                (case.repeat <= 1).then(|| self.pooled[side].add(&seen));
                return Ok(());
            } else if self.cases.len() >= 2 * CASES {
                return Err("more than 25,000 cases are pinned");
            }
        }
        let entry = self.cases.entry(key).or_insert_with(|| {
            let (passes, tallies) = Default::default();
            Box::new(Case { id: excerpt(&case.id, 60), pinned: false, passes, tallies, first_run: seen })
        });
        entry.pinned |= case.pinned;
        entry.passes[side].observe(Some(!has_failed(record)));
        entry.tallies[side].add(&seen);
        Ok(())
    }

    pub fn rates(&self, measure: Measure) -> Both<Rate> {
        self.totals.each_ref().map(|tally| tally.rate(measure))
    }

    pub fn runs(&self) -> Both<u64> {
        self.rates(Measure::FinalAcceptance).map(Rate::of)
    }

    pub fn pooled_runs(&self) -> Both<u64> {
        self.pooled.each_ref().map(|tally| tally.rate(Measure::FinalAcceptance).of())
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.values().map(|case| &**case)
    }

    pub fn paired_cases(&self) -> u64 {
        self.cases().filter(|case| case.is_paired()).count() as u64
    }

    /// The strata that say anything about a measure, each under its number.
    pub fn strata(&self, measure: Measure) -> Vec<(usize, Stratum)> {
        let paired = self.cases().map(|case| case.tallies.each_ref().map(|tally| tally.rate(measure)));
        let bad =
            |rate: Rate| if measure.higher_is_better() { rate.of() - rate.count() } else { rate.count() };
        paired
            .chain([self.pooled.each_ref().map(|tally| tally.rate(measure))])
            .map(|[old, new]| Stratum {
                old_runs: old.of(),
                old_bad: bad(old),
                new_runs: new.of(),
                new_bad: bad(new),
            })
            .enumerate()
            .filter(|(_, stratum)| stratum.is_informative())
            .collect()
    }
}
