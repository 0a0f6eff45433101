//! A provider's answer, read for what it is.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::failure::{Cause, Failure, FailureKind, Metadata};

/// How a reply ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Completion {
    /// The model finished its answer.
    Completed,
    /// The model finished by calling tools.
    ToolCall,
    /// The output budget or the context window ran out.
    Truncated,
    /// The reply was paused or cancelled, or ended with a finish value that is not known.
    Unfinished,
    /// The model declined.
    Refused,
    /// The provider's safety system stopped the prompt or the answer.
    Blocked,
    /// The provider itself found the model's output malformed.
    InvalidOutput,
    /// No whole reply came, for a reason that may pass.
    TransportRetryable,
    /// The request failed in a way that asking again cannot mend.
    TransportFatal,
}

impl Completion {
    /// The kind of failure that it is, or `None` where the reply passes the completion gate.
    pub fn failure_kind(self) -> Option<FailureKind> {
        match self {
            Self::Completed | Self::ToolCall => None,
            Self::Truncated | Self::Unfinished => Some(FailureKind::Incomplete),
            Self::Refused => Some(FailureKind::Refusal),
            Self::Blocked => Some(FailureKind::Policy),
            Self::InvalidOutput => Some(FailureKind::Parse),
            Self::TransportRetryable => Some(FailureKind::Transport),
            Self::TransportFatal => Some(FailureKind::Request),
        }
    }

    /// Its name in records, and what it means.
    pub(crate) fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Completed => ("completed", "the model answered"),
            Self::ToolCall => ("tool_call", "the model called a tool where an answer was expected"),
            Self::Truncated => ("truncated", "the reply was cut off at a token limit"),
            Self::Unfinished => {
                ("unfinished", "the reply did not end with a finish value that means success")
            }
            Self::Refused => ("refused", "the model refused"),
            Self::Blocked => ("blocked", "the provider's safety system blocked the prompt or the reply"),
            Self::InvalidOutput => ("invalid_output", "the provider found the model's output invalid"),
            Self::TransportRetryable => ("transport_retryable", "no whole reply came"),
            Self::TransportFatal => ("transport_fatal", "the provider refused the request"),
        }
    }
}

impl fmt::Display for Completion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.words().0)
    }
}

/// One call of a tool, not yet checked. `Debug` leaves out the arguments.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct ToolCall {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) arguments: String,
}

impl ToolCall {
    /// A call that another SDK has read. `arguments` is JSON text.
    pub fn new(id: impl Into<String>, name: impl Into<String>, arguments: impl Into<String>) -> Self {
        Self { id: id.into(), name: name.into(), arguments: arguments.into() }
    }

    /// The provider's id for the call. Where it gives none, `call_0`, `call_1` and so on.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The tool that the model named.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The arguments as JSON text, with the digits and key order that the provider sent.
    pub fn arguments(&self) -> &str {
        &self.arguments
    }
}

impl fmt::Debug for ToolCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolCall").field("id", &self.id).field("name", &self.name).finish_non_exhaustive()
    }
}

/// What came back from one request: how it ended, its content, and its metadata.
///
/// [`Provider::read`](crate::Provider::read) makes one from an HTTP response. Users of another SDK build it
/// themselves. `Debug` shows no content.
///
/// ```
/// use contract_core::{FailureKind, Reply};
///
/// assert_eq!(Reply::completed("[1, 2]").text().unwrap(), "[1, 2]");
/// // Truncated text is never handed on, even if it would parse.
/// assert_eq!(Reply::truncated("[1]").text().unwrap_err().kind(), FailureKind::Incomplete);
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Reply {
    pub(super) ending: Ending,
    pub(super) text: String,
    pub(super) calls: Vec<ToolCall>,
    pub(super) metadata: Metadata,
}

/// How a reply ended, and why.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Ending {
    pub completion: Completion,
    /// Our own words, where they say more than the completion does.
    pub summary: Option<Cow<'static, str>>,
    /// The provider's or the model's words.
    pub detail: Option<String>,
    pub cause: Option<Cause>,
}

impl Ending {
    pub fn new(completion: Completion) -> Self {
        Self { completion, summary: None, detail: None, cause: None }
    }

    pub fn because(completion: Completion, summary: impl Into<Cow<'static, str>>) -> Self {
        Self { summary: Some(summary.into()), ..Self::new(completion) }
    }

    pub fn quoting(mut self, words: impl Into<String>) -> Self {
        self.detail = Some(words.into()).filter(|words| !words.is_empty());
        self
    }
}

impl Reply {
    fn ended(ending: Ending) -> Self {
        Self { ending, text: String::new(), calls: Vec::new(), metadata: Metadata::default() }
    }

    fn saying(completion: Completion, text: String) -> Self {
        Self { text, ..Self::ended(Ending::new(completion)) }
    }

    /// The model finished, and this is its answer.
    pub fn completed(text: impl Into<String>) -> Self {
        Self::saying(Completion::Completed, text.into())
    }

    /// The model finished by calling tools.
    pub fn called(calls: impl IntoIterator<Item = ToolCall>) -> Self {
        Self { calls: calls.into_iter().collect(), ..Self::ended(Ending::new(Completion::ToolCall)) }
    }

    /// The model ran out of tokens after writing `fragment`.
    pub fn truncated(fragment: impl Into<String>) -> Self {
        Self::saying(Completion::Truncated, fragment.into())
    }

    /// The reply ended with a finish value that means none of the other things.
    pub fn unfinished(finish_value: impl Into<String>) -> Self {
        Self::ended(Ending::new(Completion::Unfinished).quoting(finish_value))
    }

    /// The model declined, in these words.
    pub fn refused(words: impl Into<String>) -> Self {
        Self::ended(Ending::new(Completion::Refused).quoting(words))
    }

    /// The provider's safety system stopped the prompt or the answer, for this reason.
    pub fn blocked(reason: impl Into<String>) -> Self {
        Self::ended(Ending::new(Completion::Blocked).quoting(reason))
    }

    /// The provider rejected what the model wrote, which was `text`.
    pub fn invalid_output(text: impl Into<String>) -> Self {
        Self::saying(Completion::InvalidOutput, text.into())
    }

    /// No whole reply came, and asking again may help: a lost connection, a time-out, an overload.
    pub fn transport_error(error: impl fmt::Display) -> Self {
        Self::ended(Ending::new(Completion::TransportRetryable).quoting(error.to_string()))
    }

    /// The request failed, and asking again cannot help: a bad key, a spent quota, a refused schema.
    pub fn request_error(error: impl fmt::Display) -> Self {
        Self::ended(Ending::new(Completion::TransportFatal).quoting(error.to_string()))
    }

    /// Sets the usage, model, request id and retry delay.
    #[must_use]
    pub fn with_metadata(mut self, metadata: Metadata) -> Self {
        self.metadata = metadata;
        self
    }

    /// How the reply ended.
    pub fn completion(&self) -> Completion {
        self.ending.completion
    }

    /// The usage, model, request id and retry delay, however the reply ended.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The completion gate: the answer, without reasoning or commentary, if the model finished one.
    ///
    /// A reply that calls tools holds no answer, and is a [`Parse`](FailureKind::Parse) failure here.
    #[inline]
    pub fn text(&self) -> Result<&str, Failure> {
        if self.ending.completion == Completion::Completed { Ok(&self.text) } else { Err(self.failure()) }
    }

    /// The completion gate for tools: the calls, if the model finished. An answer in text has none.
    pub fn tool_calls(&self) -> Result<&[ToolCall], Failure> {
        if self.completion().failure_kind().is_none() { Ok(&self.calls) } else { Err(self.failure()) }
    }

    /// Whatever text came, however the reply ended. It is for display and records, and must not be parsed.
    pub fn partial_text(&self) -> &str {
        &self.text
    }

    /// Whatever calls came, however the reply ended. Their arguments may be cut, and they must not be run.
    pub fn partial_tool_calls(&self) -> &[ToolCall] {
        &self.calls
    }

    /// The same content, known to be cut off whatever its finish value said.
    pub(crate) fn into_truncated(self) -> Self {
        Self { ending: Ending::new(Completion::Truncated), ..self }
    }

    /// Whether it was cut off by the model's context window, which no output budget widens.
    pub(crate) fn filled_context(&self) -> bool {
        matches!(self.ending.detail.as_deref(), Some("model_context_window_exceeded" | "model_length"))
    }

    #[cold]
    fn failure(&self) -> Failure {
        let Ending { completion, summary, detail, cause } = self.ending.clone();
        let kind = completion.failure_kind().unwrap_or(FailureKind::Parse);
        let failure = Failure::new(kind, summary.unwrap_or(completion.words().1.into()));
        let failure = cause.into_iter().fold(failure, Failure::with_cause);
        detail.into_iter().fold(failure.with_metadata(self.metadata.clone()), Failure::with_detail)
    }
}

#[cfg(feature = "client")]
impl Reply {
    /// A failure that was found on our side. `summary` is logged.
    pub(crate) fn failed(
        completion: Completion,
        summary: impl Into<Cow<'static, str>>,
        detail: String,
    ) -> Self {
        Self::ended(Ending::because(completion, summary).quoting(detail))
    }

    /// Adds our own words to those of an error, on a cause that lies on our side.
    pub(crate) fn note(&mut self, cause: Cause, words: &str) {
        self.ending.cause = Some(cause);
        self.ending.summary.iter_mut().for_each(|summary| summary.to_mut().extend(["; ", words]));
    }

    /// Takes `key` out of what the server said about the request.
    pub(crate) fn redact(&mut self, key: &str) {
        let said = [&mut self.ending.detail, &mut self.metadata.request_id, &mut self.metadata.model];
        for words in said.into_iter().flatten().filter(|words| words.contains(key)) {
            *words = words.replace(key, "<hidden>");
        }
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reply")
            .field("completion", &self.completion())
            .field("text_bytes", &self.text.len())
            .field("tool_calls", &self.calls.len())
            .field("metadata", &self.metadata)
            .finish_non_exhaustive()
    }
}
