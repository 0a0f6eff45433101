//! One request of a run, and what became of its reply.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::{Completion, Failure, FailureKind, Usage, Violation};

/// One request and its reply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attempt {
    /// Whether it went to the run's fallback model: see [`Record::model_of`](super::Record::model_of).
    #[serde(default, skip_serializing_if = "is_default")]
    pub fallback: bool,
    /// The output budget that was sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_output_tokens: Option<u32>,
    /// How the reply ended.
    pub completion: Completion,
    /// Why the reply was not accepted, after any [`repairs`](Self::repairs).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<FailureRecord>,
    /// The reply as the model wrote it: in the provider's form, and before any repair.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The tools that the reply called.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<ToolCallRecord>,
    /// Whether parts of the text or of the calls were replaced, so that the reply cannot be judged again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub masked: bool,
    /// The mechanical repairs that were applied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repairs: Vec<Repair>,
    /// The first 100 paths whose values differ from those of this model's last reply that was JSON.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed_paths: Vec<String>,
    /// The wait before the request, in milliseconds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delay_ms: u64,
    /// From the request to the end of its reply, in milliseconds.
    pub latency_ms: u64,
    /// The tokens that were billed, where the provider said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// The id to quote to the provider.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request_id: Option<String>,
    /// The model that answered, in the provider's words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub response_model: Option<String>,
    /// The HTTP status.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub http_status: Option<u16>,
}

impl Attempt {
    /// An attempt of which only the ending is known.
    pub fn new(completion: Completion) -> Self {
        Self {
            fallback: false,
            max_output_tokens: None,
            completion,
            failure: None,
            text: None,
            tool_calls: Vec::new(),
            masked: false,
            repairs: Vec::new(),
            changed_paths: Vec::new(),
            delay_ms: 0,
            latency_ms: 0,
            usage: None,
            request_id: None,
            response_model: None,
            http_status: None,
        }
    }

    /// The first gate that the reply did not pass as the model wrote it. A mechanical repair counts against
    /// the gate that it got the reply through.
    pub fn stopped_at(&self) -> Option<Gate> {
        let repaired = self.repairs.iter().map(|repair| repair.gate());
        repaired.chain(self.failure.as_ref().map(|failure| failure.gate)).min()
    }
}

/// The checks that a reply passes, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Gate {
    /// A whole reply came, and was neither refused nor blocked.
    Completion,
    /// Its text is one JSON value.
    Parse,
    /// The value fits the schema.
    Schema,
    /// The value keeps the contract's rules.
    Semantic,
    /// The caller's own look-up has no objection.
    Lookup,
}

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Completion => "completion",
            Self::Parse => "parse",
            Self::Schema => "schema",
            Self::Semantic => "semantic",
            Self::Lookup => "lookup",
        })
    }
}

/// A change to a reply that cannot alter its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Repair {
    /// One Markdown fence around the whole reply is taken off.
    Fence,
    /// A leading byte-order mark is taken off.
    ByteOrderMark,
    /// An enum value gets the letter case of the only value that it fits.
    EnumCase,
}

impl Repair {
    fn gate(self) -> Gate {
        match self {
            Self::Fence | Self::ByteOrderMark => Gate::Parse,
            Self::EnumCase => Gate::Schema,
        }
    }
}

/// The part of a [`Failure`] that is safe to log, and the gate that it came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FailureRecord {
    /// What kind of failure it was.
    pub kind: FailureKind,
    /// Where it was found. The kind alone does not say: a provider's safety block and a `reject` rule are both
    /// [`Policy`](FailureKind::Policy).
    pub gate: Gate,
    /// What went wrong, in one line.
    pub summary: String,
    /// Which of the reply's tool calls it is about, from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool_call: Option<usize>,
    /// What the gate found.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub violations: Vec<ViolationRecord>,
    /// How many more violations were found than kept.
    #[serde(default, skip_serializing_if = "is_default")]
    pub omitted: usize,
}

impl FailureRecord {
    /// A failure that was found at `gate`.
    pub fn new(failure: &Failure, gate: Gate) -> Self {
        Self {
            kind: failure.kind(),
            gate,
            summary: failure.summary().to_owned(),
            violations: failure.violations().iter().map(ViolationRecord::from).collect(),
            tool_call: failure.tool_call(),
            omitted: failure.omitted(),
        }
    }
}

/// The part of a [`Violation`] that is safe to log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ViolationRecord {
    /// Where it stands in the reply: [`Violation::loggable_path`].
    pub path: String,
    /// The name to count it under: [`Violation::field`].
    pub field: String,
    /// The schema keyword, the name of the rule or check, or the cause of a parse failure.
    pub code: String,
    /// What was expected.
    pub message: String,
    /// The bytes at fault, in the text before masking.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Range<usize>>,
}

impl From<&Violation> for ViolationRecord {
    fn from(violation: &Violation) -> Self {
        Self {
            path: violation.loggable_path().to_string(),
            field: violation.field().to_string(),
            code: violation.code().to_owned(),
            message: violation.message().to_string(),
            span: violation.span(),
        }
    }
}

/// A tool call, as the model wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ToolCallRecord {
    /// The tool's name.
    pub name: String,
    /// The text of its arguments.
    pub arguments: String,
}
