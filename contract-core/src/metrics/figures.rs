//! All that is known of one group of runs.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::latency::Latencies;
use super::{Bounded, Counts, Measure, Prices, Problem, Rate, Sum, bounded_name};
use crate::{FailureKind, Record, Usage};

/// The figures of a group of runs.
///
/// A figure "per accepted output" is what all runs spent, failed ones too, over the runs that ended in a
/// success. Where there is none, it is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figures {
    attempts: u64,
    rates: BTreeMap<Measure, Rate>,
    problems: BTreeMap<Problem, Counts>,
    failures: BTreeMap<FailureKind, u64>,
    latencies: Latencies,
    usage: Bounded<String, Usage, 64>,
    replies_without_usage: u64,
}

impl Figures {
    pub(super) fn add(&mut self, record: &Record) {
        for &measure in Measure::ALL {
            self.rates.entry(measure).or_default().observe(measure.observe(record));
        }
        self.latencies.add(record.latency_ms, 1);
        if let Some(failure) = &record.failure {
            self.failures.entry(failure.kind).or_default().absorb(&1);
        }
        for attempt in &record.attempts {
            self.attempts.absorb(&1);
            match &attempt.usage {
                Some(usage) => {
                    self.usage.entry(bounded_name(&record.model_of(attempt).name).into_owned()).absorb(usage);
                }
                None => self.replies_without_usage.absorb(&u64::from(was_answered(attempt))),
            }
            let Some(failure) = &attempt.failure else { continue };
            for violation in &failure.violations {
                let (problem, name) = Problem::of(violation, failure.gate);
                self.problems.entry(problem).or_default().add(&name);
            }
        }
    }

    /// How many runs there were.
    pub fn runs(&self) -> u64 {
        self.rate(Measure::FinalAcceptance).of()
    }

    /// How many requests they made.
    pub fn attempts(&self) -> u64 {
        self.attempts
    }

    /// One of the rates.
    pub fn rate(&self, measure: Measure) -> Rate {
        self.rates.get(&measure).copied().unwrap_or_default()
    }

    /// The violations of one kind, over all attempts.
    pub fn counts(&self, problem: Problem) -> &Counts {
        self.problems.get(&problem).unwrap_or(Counts::NONE)
    }

    /// How many runs ended in each kind of failure.
    pub fn failures(&self) -> impl Iterator<Item = (FailureKind, u64)> {
        self.failures.iter().map(|(&kind, &runs)| (kind, runs))
    }

    /// The time that `percent` of the runs did not exceed: 50 gives the median. It is a time that a run really
    /// took, and at most 0.8% above the exact percentile.
    pub fn latency(&self, percent: u8) -> Option<Duration> {
        self.latencies.percentile(percent).map(Duration::from_millis)
    }

    /// How many runs took about each time, the shortest first.
    pub fn latencies(&self) -> impl Iterator<Item = (Duration, u64)> {
        self.latencies.iter().map(|(ms, runs)| (Duration::from_millis(ms), runs))
    }

    /// The tokens of all attempts, or `None` where no reply said.
    pub fn usage(&self) -> Option<Usage> {
        self.usage.iter().next().map(|_| self.usage.total())
    }

    /// How many replies came without a token count. Where there are any, tokens and cost are too low.
    pub fn replies_without_usage(&self) -> u64 {
        self.replies_without_usage
    }

    /// What all attempts cost, or `None` where no reply gave its tokens or a model has no price.
    pub fn cost(&self, prices: &Prices) -> Option<f64> {
        self.usage()?;
        let named = self.usage.iter().map(|(model, usage)| (Some(model.as_str()), usage));
        let others = self.usage.rest().map(|usage| (None, usage));
        named.chain(others).map(|(model, usage)| Some(prices.get(model)?.of(usage))).sum()
    }

    /// The models that used tokens and have no price.
    pub fn unpriced_models(&self, prices: &Prices) -> impl Iterator<Item = &str> {
        self.usage.iter().map(|(model, _)| model.as_str()).filter(|model| prices.get(Some(model)).is_none())
    }

    /// Requests per accepted output.
    pub fn attempts_per_accepted(&self) -> Option<f64> {
        self.per_accepted(self.attempts as f64)
    }

    /// Tokens, read and written, per accepted output.
    pub fn tokens_per_accepted(&self) -> Option<f64> {
        let usage = self.usage()?;
        self.per_accepted(usage.input_tokens as f64 + usage.output_tokens as f64)
    }

    /// Cost per accepted output.
    pub fn cost_per_accepted(&self, prices: &Prices) -> Option<f64> {
        self.per_accepted(self.cost(prices)?)
    }

    fn per_accepted(&self, spent: f64) -> Option<f64> {
        let accepted = self.rate(Measure::FinalAcceptance).count();
        (accepted > 0).then(|| spent / accepted as f64)
    }
}

/// Whether a model wrote anything back, which is what a provider bills for.
pub(crate) fn was_answered(attempt: &crate::Attempt) -> bool {
    attempt.usage.is_some()
        || !matches!(attempt.completion.failure_kind(), Some(FailureKind::Transport | FailureKind::Request))
}

impl Sum for Figures {
    fn absorb(&mut self, other: &Self) {
        self.attempts.absorb(&other.attempts);
        self.rates.absorb(&other.rates);
        self.problems.absorb(&other.problems);
        self.failures.absorb(&other.failures);
        self.latencies.absorb(&other.latencies);
        self.usage.absorb(&other.usage);
        self.replies_without_usage.absorb(&other.replies_without_usage);
    }
}
