//! What many runs say together: a rate for every gate, what goes wrong most, latency and cost.

mod bounded;
mod cost;
mod counts;
mod figures;
mod latency;
mod measure;
mod rate;

use std::fmt;

use serde::{Deserialize, Serialize};

#[cfg(feature = "cli")]
pub(crate) use bounded::cut;
use bounded::{Bounded, Sum, bounded_name};
pub use cost::{Price, Prices};
pub use counts::{Counts, Problem};
pub use figures::Figures;
#[cfg(feature = "cli")]
pub(crate) use figures::was_answered;
pub use measure::{Measure, UnknownMeasure};
pub use rate::Rate;

use crate::Record;
use crate::record::FormatNumber;

/// Figures that are folded from records, in all and for each [`Split`].
///
/// Its size is bounded whatever the records hold. It is `Serialize` and `Deserialize`, so that each process
/// can fold its own records and one can [`merge`](Self::merge) them.
///
/// ```
/// use contract_core::metrics::Measure;
/// use contract_core::{Metrics, Record};
///
/// let record = Record::from_json(
///     r#"{"format":1,"trace_id":"1","model":{"provider":"ollama","name":"smol"},
///         "contract":{"name":"Triage","schema_fingerprint":"a","rules_fingerprint":"b"},
///         "attempts":[{"completion":"completed","latency_ms":40}],"latency_ms":41,"role":"abstention"}"#,
/// )?;
/// let mut metrics = Metrics::new();
/// metrics.add(&record);
///
/// let total = metrics.total();
/// assert_eq!(total.rate(Measure::Schema).value(), Some(1.0));
/// assert_eq!(total.rate(Measure::FinalAcceptance).value(), Some(0.0));
/// assert_eq!(total.attempts_per_accepted(), None);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metrics {
    format: FormatNumber<1>,
    splits: Bounded<Split, Figures, 128>,
}

impl Metrics {
    /// The metrics of no runs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts one run.
    pub fn add(&mut self, record: &Record) {
        self.splits.entry(Split::of(record)).add(record);
    }

    /// Counts the runs that `other` has counted.
    pub fn merge(&mut self, other: &Self) {
        self.splits.absorb(&other.splits);
    }

    /// The figures of all runs.
    pub fn total(&self) -> Figures {
        self.splits.total()
    }

    /// The figures of each split, for the first 128 in order.
    pub fn splits(&self) -> impl Iterator<Item = (&Split, &Figures)> {
        self.splits.iter()
    }

    /// The figures of all later splits together, where there are more than 128.
    pub fn other_splits(&self) -> Option<&Figures> {
        self.splits.rest()
    }

    /// The figures of some splits together, such as those of one model.
    pub fn select(&self, mut wanted: impl FnMut(&Split) -> bool) -> Figures {
        let mut selected = Figures::default();
        self.splits().filter(|(split, _)| wanted(split)).for_each(|(_, figures)| selected.absorb(figures));
        selected
    }
}

impl<'a> Extend<&'a Record> for Metrics {
    fn extend<I: IntoIterator<Item = &'a Record>>(&mut self, records: I) {
        records.into_iter().for_each(|record| self.add(record));
    }
}

impl<'a> FromIterator<&'a Record> for Metrics {
    fn from_iter<I: IntoIterator<Item = &'a Record>>(records: I) -> Self {
        let mut metrics = Self::new();
        metrics.extend(records);
        metrics
    }
}

/// What the runs of one group have in common. A name of more than 100 bytes is cut, and ends in a hash.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Split {
    /// The contract's name.
    pub contract: String,
    /// The contract's version.
    pub version: Option<String>,
    /// The provider that was asked first.
    pub provider: crate::Provider,
    /// The model that was asked first.
    pub model: String,
    /// The task's name.
    pub task: Option<String>,
    /// The prompt's version.
    pub prompt_version: Option<String>,
}

impl Split {
    fn of(record: &Record) -> Self {
        let name = |text: &String| bounded_name(text).into_owned();
        Self {
            contract: name(&record.contract.name),
            version: record.contract.version.as_ref().map(name),
            provider: record.model.provider,
            model: name(&record.model.name),
            task: record.task.as_ref().map(name),
            prompt_version: record.prompt_version.as_ref().map(name),
        }
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |label: &str, value: &Option<String>| {
            value.as_ref().map(|value| format!("{label}{value}")).unwrap_or_default()
        };
        let (version, task) = (part(" version ", &self.version), part(", task ", &self.task));
        let prompt = part(", prompt ", &self.prompt_version);
        let text = format!("{}{version}, {} on {}{task}{prompt}", self.contract, self.model, self.provider);
        f.pad(&crate::failure::escape_controls(&text))
    }
}
