//! The rates, and what one run adds to each.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Completion, FailureKind, Gate, Record, Role};

/// One of the rates. The first four are over first attempts, as the model wrote them; the others are over runs.
///
/// A run is *accepted* only with a value whose role is [`Role::Success`]: an abstention never is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// Completed replies, of requests.
    Completion,
    /// Parseable replies, of completed ones.
    Parse,
    /// Schema-valid replies, of parseable ones.
    Schema,
    /// Replies that keep every rule, of schema-valid ones.
    Semantic,
    /// Accepted with one request and no repair.
    FirstAttemptAcceptance,
    /// Accepted with one request, after a mechanical repair.
    MechanicalAcceptance,
    /// Accepted after more than one request.
    RetryAcceptance,
    /// Accepted after either kind of repair.
    RepairedAcceptance,
    /// Accepted in the end.
    FinalAcceptance,
    /// Ended in a valid abstention.
    Abstention,
    /// Ended in a refusal: the provider's, or a valid refusal variant.
    Refusal,
    /// Ended in a valid error variant.
    ErrorReply,
    /// Ended in a provider's safety block or a `reject` rule.
    PolicyBlock,
    /// Ended with a person having to decide.
    HumanReview,
    /// Ended in any other failure.
    OtherFailure,
    /// Had a truncated reply, in any attempt.
    Truncation,
    /// Went to the fallback model.
    Fallback,
    /// Gave the expected result, of the runs whose case expects one.
    ExpectationsMet,
}

impl Measure {
    /// Every rate, in the order of reports.
    pub const ALL: &[Self] = &[
        Self::Completion,
        Self::Parse,
        Self::Schema,
        Self::Semantic,
        Self::FirstAttemptAcceptance,
        Self::MechanicalAcceptance,
        Self::RetryAcceptance,
        Self::RepairedAcceptance,
        Self::FinalAcceptance,
        Self::Abstention,
        Self::Refusal,
        Self::ErrorReply,
        Self::PolicyBlock,
        Self::HumanReview,
        Self::OtherFailure,
        Self::Truncation,
        Self::Fallback,
        Self::ExpectationsMet,
    ];

    /// Its name in reports and on the command line, such as `"final_acceptance"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Completion => "completion",
            Self::Parse => "parse",
            Self::Schema => "schema",
            Self::Semantic => "semantic",
            Self::FirstAttemptAcceptance => "first_attempt_acceptance",
            Self::MechanicalAcceptance => "mechanical_acceptance",
            Self::RetryAcceptance => "retry_acceptance",
            Self::RepairedAcceptance => "repaired_acceptance",
            Self::FinalAcceptance => "final_acceptance",
            Self::Abstention => "abstention",
            Self::Refusal => "refusal",
            Self::ErrorReply => "error_reply",
            Self::PolicyBlock => "policy_block",
            Self::HumanReview => "human_review",
            Self::OtherFailure => "other_failure",
            Self::Truncation => "truncation",
            Self::Fallback => "fallback",
            Self::ExpectationsMet => "expectations_met",
        }
    }

    /// Whether a rise is good. For repairs it is not: they hide a poor first attempt.
    pub fn higher_is_better(self) -> bool {
        self.gate().is_some()
            || matches!(self, Self::FirstAttemptAcceptance | Self::FinalAcceptance | Self::ExpectationsMet)
    }

    /// The gate whose pass rate this is.
    pub(crate) fn gate(self) -> Option<Gate> {
        match self {
            Self::Completion => Some(Gate::Completion),
            Self::Parse => Some(Gate::Parse),
            Self::Schema => Some(Gate::Schema),
            Self::Semantic => Some(Gate::Semantic),
            _ => None,
        }
    }

    /// Whether the run counts towards the rate, or `None` where it is not among those that the rate is of.
    pub(crate) fn observe(self, record: &Record) -> Option<bool> {
        let accepted = record.role == Some(Role::Success);
        let retried = record.attempts.len() > 1;
        let mended = record.attempts.iter().any(|attempt| !attempt.repairs.is_empty());
        let failure = record.failure.as_ref().map(|failure| failure.kind);
        Some(match self {
            Self::Completion | Self::Parse | Self::Schema | Self::Semantic => {
                let gate = self.gate()?;
                match record.attempts.first()?.stopped_at() {
                    Some(stop) if stop < gate => return None,
                    stop => stop != Some(gate),
                }
            }
            Self::FirstAttemptAcceptance => accepted && !retried && !mended,
            Self::MechanicalAcceptance => accepted && !retried && mended,
            Self::RetryAcceptance => accepted && retried,
            Self::RepairedAcceptance => accepted && (retried || mended),
            Self::FinalAcceptance => accepted,
            Self::Abstention => record.role == Some(Role::Abstention),
            Self::Refusal => record.role == Some(Role::Refusal) || failure == Some(FailureKind::Refusal),
            Self::ErrorReply => record.role == Some(Role::Error),
            Self::PolicyBlock => failure == Some(FailureKind::Policy),
            Self::HumanReview => failure == Some(FailureKind::Review),
            Self::OtherFailure => {
                record.role.is_none()
                    && !matches!(
                        failure,
                        Some(FailureKind::Refusal | FailureKind::Policy | FailureKind::Review)
                    )
            }
            Self::Truncation => {
                record.attempts.iter().any(|attempt| attempt.completion == Completion::Truncated)
            }
            Self::Fallback => record.fallback.is_some(),
            Self::ExpectationsMet => record.case.as_ref()?.expectations_met?,
        })
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Measure {
    type Err = UnknownMeasure;

    /// Takes hyphens for underscores too.
    fn from_str(name: &str) -> Result<Self, UnknownMeasure> {
        let name = name.replace('-', "_");
        Self::ALL.iter().copied().find(|measure| measure.name() == name).ok_or(UnknownMeasure)
    }
}

/// A name that no [`Measure`] has. Its message lists the names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownMeasure;

impl fmt::Display for UnknownMeasure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = Measure::ALL.iter().map(|measure| measure.name()).collect();
        write!(f, "unknown rate; expected one of {}", names.join(", "))
    }
}

impl std::error::Error for UnknownMeasure {}
