//! What happened in a run, as data that is kept for good.
//!
//! Format 1 may gain keys, which a reader ignores if it does not know them and defaults if they are absent.
//! Any other change needs a new format number.

mod attempt;
mod format;
mod output;

use serde::{Deserialize, Serialize};

pub use attempt::{Attempt, FailureRecord, Gate, Repair, ToolCallRecord, ViolationRecord};
pub(crate) use format::FormatNumber;
pub use output::OutputRecord;

use crate::{Provider, Role};

/// One run, from its first request to its result. As JSON it is one line, which starts with `"format":1`.
///
/// A run that was accepted has a [`role`](Self::role), and one that was not has a
/// [`failure`](Self::failure). A record holds nothing of the prompt, the context or the API key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    format: FormatNumber<1>,
    /// Names the run in logs and spans.
    pub trace_id: String,
    /// When the run began, in milliseconds since 1970 (UTC).
    #[serde(default)]
    pub started_at_ms: u64,
    /// The contract that replies were judged by.
    pub contract: ContractRecord,
    /// The caller's name for the kind of task.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    /// The caller's name for this wording of the prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompt_version: Option<String>,
    /// The model that was asked first.
    pub model: ModelRecord,
    /// The model that took over after the first had failed. It is there only if it was used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fallback: Option<ModelRecord>,
    /// Every request, in order. A run that could not begin has none.
    pub attempts: Vec<Attempt>,
    /// The whole run in milliseconds, with waits and look-ups.
    pub latency_ms: u64,
    /// What kind of answer was accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// The accepted value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<OutputRecord>,
    /// Why nothing was accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<FailureRecord>,
    /// The case of a data set, where the run was part of an evaluation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<CaseRecord>,
}

impl Record {
    /// A run with no attempts and no result yet.
    pub fn new(trace_id: impl Into<String>, contract: ContractRecord, model: ModelRecord) -> Self {
        Self {
            format: FormatNumber,
            trace_id: trace_id.into(),
            started_at_ms: 0,
            contract,
            task: None,
            prompt_version: None,
            model,
            fallback: None,
            attempts: Vec::new(),
            latency_ms: 0,
            role: None,
            output: None,
            failure: None,
            case: None,
        }
    }

    /// Reads one line of a record file.
    ///
    /// # Errors
    ///
    /// Where the text is no record. One of another format is named as such, wherever its `format` stands.
    pub fn from_json(line: &str) -> Result<Self, serde_json::Error> {
        FormatNumber::<1>::read(line)
    }

    /// The first thing that went wrong, even if a later attempt was accepted.
    pub fn first_failure(&self) -> Option<&FailureRecord> {
        self.attempts.iter().find_map(|attempt| attempt.failure.as_ref()).or(self.failure.as_ref())
    }

    /// The model that one of this run's attempts went to.
    pub fn model_of(&self, attempt: &Attempt) -> &ModelRecord {
        self.fallback.as_ref().filter(|_| attempt.fallback).unwrap_or(&self.model)
    }

    /// Takes `key` out of the replies and the output. A gateway may answer with its own error, and name the key.
    #[cfg(feature = "client")]
    pub(crate) fn redact(&mut self, key: &str) {
        let hidden = |text: &str| text.contains(key).then(|| text.replace(key, "<hidden>"));
        for Attempt { text, tool_calls, masked, .. } in &mut self.attempts {
            let calls = tool_calls.iter_mut().flat_map(|call| [&mut call.name, &mut call.arguments]);
            for text in text.iter_mut().chain(calls) {
                if let Some(shown) = hidden(text) {
                    (*text, *masked) = (shown, true);
                }
            }
        }
        if let Some(json) = self.output.as_ref().and_then(|output| hidden(output.value.get())) {
            let value = serde_json::value::RawValue::from_string(json).ok();
            self.output = value.map(|value| OutputRecord { value, masked: true });
        }
    }
}

/// Which contract a run used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ContractRecord {
    /// The contract's name.
    pub name: String,
    /// Its declared version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// A hash of its schema, the same on every machine and build.
    pub schema_fingerprint: String,
    /// A hash of its rules and checks, likewise.
    pub rules_fingerprint: String,
}

/// A model, and how it was asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelRecord {
    /// Whose envelope and dialect were used.
    pub provider: Provider,
    /// The model's name, as it was asked for.
    pub name: String,
    /// The sampling temperature, where one was set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub temperature: Option<f64>,
    /// The task's output budget, where one was set. An attempt has the budget that was sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_output_tokens: Option<u32>,
    /// Whether the caller replaced the provider's dialect, so that replies may have another form.
    #[serde(default, skip_serializing_if = "is_default")]
    pub custom_dialect: bool,
}

impl ModelRecord {
    /// A model with the provider's own settings.
    pub fn new(provider: Provider, name: impl Into<String>) -> Self {
        Self {
            provider,
            name: name.into(),
            temperature: None,
            max_output_tokens: None,
            custom_dialect: false,
        }
    }
}

/// Which case of a data set a run answered, and whether the answer was the expected one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CaseRecord {
    /// The case's id in its data set.
    pub id: String,
    /// Which run of that case this is, from 1.
    pub repeat: u32,
    /// A hash of what the case asks and expects, which tells a changed case from the same one.
    pub fingerprint: String,
    /// Whether a release must not break this case.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pinned: bool,
    /// Whether the result was the expected one. A case that expects nothing has `None`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expectations_met: Option<bool>,
    /// What differed from the expected: `role`, or the paths of fields. It holds no values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unmet: Vec<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
