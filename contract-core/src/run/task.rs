//! What a model is asked.

use std::fmt;

use serde_json::Value;

use crate::provider::Turn;

/// A prompt, with what goes around it. `Debug` shows no text.
///
/// ```
/// use contract_core::{Task, Turn};
///
/// let task = Task::new("And the second ticket?")
///     .system("You triage support tickets.")
///     .history([Turn::user("Here is the first ticket: …"), Turn::assistant(r#"{"priority": "low"}"#)])
///     .max_output_tokens(2_000)
///     .prompt_version("7");
/// ```
#[derive(Clone)]
pub struct Task {
    pub(super) prompt: Turn,
    pub(super) system: String,
    pub(super) history: Vec<Turn>,
    pub(super) max_output_tokens: Option<u32>,
    pub(super) temperature: Option<f64>,
    pub(super) patches: Vec<Value>,
    pub(super) name: Option<String>,
    pub(super) prompt_version: Option<String>,
    pub(super) trace_id: Option<String>,
}

impl Task {
    /// A task whose one turn is `prompt`.
    pub fn new(prompt: impl Into<String>) -> Self {
        Self {
            prompt: Turn::user(prompt.into()),
            system: String::new(),
            history: Vec::new(),
            max_output_tokens: None,
            temperature: None,
            patches: Vec::new(),
            name: None,
            prompt_version: None,
            trace_id: None,
        }
    }

    /// Sets the system text.
    #[must_use]
    pub fn system(mut self, text: impl Into<String>) -> Self {
        self.system = text.into();
        self
    }

    /// Adds turns that came before the prompt.
    #[must_use]
    pub fn history(mut self, turns: impl IntoIterator<Item = Turn>) -> Self {
        self.history.extend(turns);
        self
    }

    /// Sets the output budget of the first request, reasoning included.
    ///
    /// Unset, it is the provider's own cap. Anthropic has none, and gets 16,000.
    #[must_use]
    pub fn max_output_tokens(mut self, tokens: u32) -> Self {
        self.max_output_tokens = Some(tokens);
        self
    }

    /// Sets the sampling temperature. Some models refuse any.
    #[must_use]
    pub fn temperature(mut self, temperature: f64) -> Self {
        self.temperature = Some(temperature);
        self
    }

    /// Adds fields to the body, after those of [`Runner::extra_body`](crate::Runner::extra_body) and in the same
    /// way. A fallback model gets them only if it has the same provider.
    #[must_use]
    pub fn extra_body(mut self, fields: Value) -> Self {
        self.patches.push(fields);
        self
    }

    /// Names the kind of task, for records and metrics.
    #[must_use]
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Names this wording of the prompt, for records and metrics.
    #[must_use]
    pub fn prompt_version(mut self, version: impl Into<String>) -> Self {
        self.prompt_version = Some(version.into());
        self
    }

    /// Sets the run's id in records and spans. Unset, it is 32 random hex digits.
    #[must_use]
    pub fn trace_id(mut self, id: impl Into<String>) -> Self {
        self.trace_id = Some(id.into());
        self
    }
}

impl From<&str> for Task {
    fn from(prompt: &str) -> Self {
        Self::new(prompt)
    }
}

impl From<String> for Task {
    fn from(prompt: String) -> Self {
        Self::new(prompt)
    }
}

impl fmt::Debug for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task")
            .field("name", &self.name)
            .field("prompt_version", &self.prompt_version)
            .field("max_output_tokens", &self.max_output_tokens)
            .finish_non_exhaustive()
    }
}
