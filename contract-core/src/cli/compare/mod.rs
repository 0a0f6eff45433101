//! `compare`: whether new records are worse than a baseline.

mod exact;
mod sample;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::str::FromStr;

use super::input::at_most_one_stdin;
use super::words::{count, fraction, grouped, row, table};
use super::{Contracts, Error, Finding};
use crate::failure::escape_controls;
use crate::metrics::{Measure, Rate};
use exact::{Test, significant};
use sample::Sample;

/// Fail where a rate is worse beyond chance or past a stated limit, or a pinned case no longer passes.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Compare {
    /// The records of the release that is known to be good.
    pub baseline: PathBuf,
    /// The new records.
    pub records: PathBuf,
    /// A rate that must be reached, as in `final_acceptance=0.9` or `schema=95%`; may be repeated.
    #[arg(long = "floor", value_name = "RATE=SHARE")]
    pub floors: Vec<Threshold>,
    /// A rate that must not be exceeded, as in `repaired_acceptance=10%`; may be repeated.
    #[arg(long = "ceiling", value_name = "RATE=SHARE")]
    pub ceilings: Vec<Threshold>,
    /// A rate that is shown and not tested against the baseline; may be repeated.
    #[arg(long, value_name = "RATE")]
    pub ignore: Vec<Measure>,
    /// The chance of a false alarm, over all rates together, where nothing has changed.
    #[arg(long, default_value_t = Self::ALPHA)]
    pub alpha: f64,
    /// Leave out lines that are no records, with a warning, in place of stopping at the first.
    #[arg(long)]
    pub skip_bad_lines: bool,
}

impl Compare {
    const ALPHA: f64 = 0.05;

    /// A comparison with no floors or ceilings.
    pub fn new(baseline: impl Into<PathBuf>, records: impl Into<PathBuf>) -> Self {
        let (baseline, records) = (baseline.into(), records.into());
        Self {
            baseline,
            records,
            floors: Vec::new(),
            ceilings: Vec::new(),
            ignore: Vec::new(),
            alpha: Self::ALPHA,
            skip_bad_lines: false,
        }
    }
}

/// A floor or a ceiling for one rate. It is parsed from text such as `schema=0.95` or `schema=95%`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    measure: Measure,
    share: f64,
}

impl FromStr for Threshold {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let wrong = || Error::new("expected a rate and a share from 0 to 1, as in schema=0.95 or schema=95%");
        let (name, share) = text.split_once('=').ok_or_else(wrong)?;
        // An exponent rounds once. Dividing would round twice, and put 57% beside 57 of 100.
        let share = share.trim().replace('%', "e-2").parse().ok().filter(|share| (0.0..=1.0).contains(share));
        Ok(Self { measure: name.trim().parse().map_err(Error::new)?, share: share.ok_or_else(wrong)? })
    }
}

impl Contracts {
    /// The `compare` command.
    pub fn compare(&self, options: &Compare) -> Result<Finding, Error> {
        if !(options.alpha > 0.0 && options.alpha <= 0.5) {
            return Err(Error::new("--alpha must be above 0 and at most 0.5"));
        }
        at_most_one_stdin([&options.baseline, &options.records])?;
        let sample = Sample::read([&options.baseline, &options.records], options.skip_bad_lines)?;

        let mut rows = vec![row!["Rate", "baseline", "", "now", "", "p", ""]];
        let mut faults = Vec::new();
        for (measure, tested) in test_rates(&sample, options) {
            let [old, new] = sample.rates(measure);
            let is_worse = old
                .value()
                .zip(new.value())
                .is_some_and(|(old, new)| if measure.higher_is_better() { new < old } else { new > old });
            let (p, verdict) = match tested {
                None => (String::new(), "ignored"),
                Some((test, true)) => (p_value(test.p), "WORSE"),
                Some(_) if !is_worse => (String::new(), ""),
                Some((test, _)) if test.least_p > options.alpha => {
                    (p_value(test.p), "too few changes to tell")
                }
                Some((test, _)) => (p_value(test.p), "within chance"),
            };
            if tested.is_some_and(|(_, is_significant)| is_significant) {
                let moved = if measure.higher_is_better() { "fell" } else { "rose" };
                faults.push(format!("{measure} {moved} beyond chance (p {p}): {old} before, {new} now"));
            }
            rows.push(row![measure, old, fraction(old), new, fraction(new), p, verdict]);
        }
        faults.extend(past_limits(&sample, options));
        let (pinned, broken) = pinned_cases(&sample);
        faults.extend(broken);

        let verdict = match &faults[..] {
            [] => "Passed.\n".into(),
            _ => faults
                .iter()
                .fold("Failed:\n".to_owned(), |out, fault| out + "  " + &escape_controls(fault) + "\n"),
        };
        let text = [table("lrrrrrl", &rows), method(&sample, options, pinned), verdict].join("\n");
        Ok(Finding::new(faults.is_empty(), text, sample.warnings))
    }
}

/// Each rate's test, and whether it is significant. Rates that the very same runs moved are one test.
fn test_rates(sample: &Sample, options: &Compare) -> Vec<(Measure, Option<(Test, bool)>)> {
    let (hasher, mut keys, mut tests) = (RandomState::new(), Vec::new(), Vec::new());
    let mut test_of = |measure: Measure| {
        let strata = sample.strata(measure);
        let key = hasher.hash_one(&strata);
        keys.iter().position(|&known| known == key).unwrap_or_else(|| {
            keys.push(key);
            tests.push(Test::new(&strata.into_iter().map(|(_, stratum)| stratum).collect::<Vec<_>>()));
            tests.len() - 1
        })
    };
    let indices: Vec<_> = Measure::ALL
        .iter()
        .map(|&measure| (measure, (!options.ignore.contains(&measure)).then(|| test_of(measure))))
        .collect();
    let found = significant(&tests, options.alpha);
    indices
        .into_iter()
        .map(|(measure, index)| (measure, index.map(|index| (tests[index], found[index]))))
        .collect()
}

fn p_value(p: f64) -> String {
    if p < 0.0001 { "<0.0001".into() } else { format!("{p:.4}") }
}

fn past_limits(sample: &Sample, options: &Compare) -> impl Iterator<Item = String> {
    let floors = options.floors.iter().map(|limit| (limit, true));
    floors.chain(options.ceilings.iter().map(|limit| (limit, false))).filter_map(|(limit, is_floor)| {
        let (Threshold { measure, share }, [_, rate]) = (*limit, sample.rates(limit.measure));
        let (side, name) = if is_floor { ("under", "floor") } else { ("over", "ceiling") };
        match rate.value() {
            None => Some(format!("{measure} is a rate of nothing, so it cannot be shown to keep its {name}")),
            Some(value) if if is_floor { value >= share } else { value <= share } => None,
            Some(_) => {
                Some(format!("{measure} is {rate} ({}), {side} its {name} of {share}", fraction(rate)))
            }
        }
    })
}

/// How many cases are pinned, and those that broke. One that passed only some of its repeats before has broken
/// when it passes none.
fn pinned_cases(sample: &Sample) -> (u64, Vec<String>) {
    let pinned: Vec<_> = sample.cases().filter(|case| case.pinned).collect();
    let always = |passes: Rate| passes.count() == passes.of();
    let mut broken: Vec<_> = pinned
        .iter()
        .filter_map(|case| match case.passes {
            [old, _] if old.count() == 0 => None,
            [_, new] if new.of() == 0 => {
                Some(format!("pinned case `{}` passed before, and was not run", case.id))
            }
            [old, new] if new.count() == 0 || (always(old) && !always(new)) => Some(format!(
                "pinned case `{}` passed {} runs before, and {} now",
                case.id,
                fraction(old),
                fraction(new)
            )),
            _ => None,
        })
        .collect();
    broken.sort();
    (pinned.len() as u64, broken)
}

fn method(sample: &Sample, options: &Compare, pinned: u64) -> String {
    let ([old, new], [old_pooled, new_pooled]) = (sample.runs(), sample.pooled_runs());
    let mut lines = vec![format!("Compared {} with a baseline of {}.", count(new, "run"), grouped(old))];
    if sample.paired_cases() > 0 {
        let cases = count(sample.paired_cases(), "case");
        lines.push(format!(
            "Paired by id: {cases}, by an exact test within cases (McNemar's, for one run a case)."
        ));
    }
    if old_pooled > 0 && new_pooled > 0 {
        let (new, old) = (count(new_pooled, "run"), grouped(old_pooled));
        lines.push(format!(
            "Unpaired: {new} against {old}, by Fisher's exact test, with at most one run of a case."
        ));
    } else if old_pooled + new_pooled > 0 {
        let file = if old_pooled > 0 { "the baseline" } else { "the new records" };
        lines.push(format!("Not tested: {} that only {file} had.", count(old_pooled + new_pooled, "case")));
    }
    lines.push(format!(
        "Each p is one-sided. Holm's correction holds the chance of any false alarm to {}.",
        options.alpha
    ));
    let limits = count((options.floors.len() + options.ceilings.len()) as u64, "stated limit");
    lines.push(format!("Also checked: {limits} and {}.\n", count(pinned, "pinned case")));
    lines.join("\n")
}
