//! Why a reply was not accepted.

mod cause;
mod expected;
mod explain;
mod mask;
mod metadata;
mod path;
mod strays;
mod violation;

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize};

pub(crate) use cause::Cause;
pub(crate) use expected::{Expected, Unit};
pub(crate) use explain::escape_controls;
pub(crate) use mask::Subject;
pub use metadata::{Metadata, Usage};
pub(crate) use path::{Segment, field_path};
pub use violation::Violation;
pub(crate) use violation::Violations;

use crate::json::SyntaxError;
use crate::shape::OnFail;
use path::is_loggable;

/// Which gate stopped a reply, and so what can be done about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FailureKind {
    /// No whole reply came, for a reason that may pass: a lost connection, an overload, a rate limit.
    Transport,
    /// A fault that asking again cannot mend: a bad key, a spent quota, a refused schema.
    Request,
    /// The model stopped before its answer was finished.
    Incomplete,
    /// The model declined to answer.
    Refusal,
    /// The provider's safety system, or a `reject` rule, blocked the reply.
    Policy,
    /// The text is not one JSON value.
    Parse,
    /// The JSON does not fit the schema.
    Schema,
    /// The value fits the schema, and breaks a rule that the model may mend.
    Semantic,
    /// The value breaks a rule that a person must decide on.
    Review,
    /// The caller's own look-up could not run.
    Lookup,
}

impl fmt::Display for FailureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Transport => "transport",
            Self::Request => "request",
            Self::Incomplete => "incomplete",
            Self::Refusal => "refusal",
            Self::Policy => "policy",
            Self::Parse => "parse",
            Self::Schema => "schema",
            Self::Semantic => "semantic",
            Self::Review => "review",
            Self::Lookup => "lookup",
        })
    }
}

impl From<OnFail> for FailureKind {
    fn from(on_fail: OnFail) -> Self {
        match on_fail {
            OnFail::Repair => Self::Semantic,
            OnFail::Review => Self::Review,
            OnFail::Reject => Self::Policy,
        }
    }
}

/// A reply that was not accepted: the kind of failure, and every violation that its gate found.
///
/// `Display`, `Debug` and the JSON form hold paths, codes and what was expected, and no value from the reply
/// or the context, so they are safe to log. [`explain`](Self::explain) and [`detail`](Self::detail) give more.
#[derive(Clone)]
pub struct Failure(Box<Inner>);

#[derive(Clone)]
struct Inner {
    kind: FailureKind,
    summary: Cow<'static, str>,
    violations: Vec<Violation>,
    omitted: usize,
    cause: Option<Cause>,
    detail: Option<String>,
    metadata: Option<Box<Metadata>>,
    subject: Option<Subject>,
    tool_call: Option<usize>,
}

impl Failure {
    /// `summary` is logged, so it holds nothing from a reply or a context.
    #[cold]
    pub(crate) fn new(kind: FailureKind, summary: impl Into<Cow<'static, str>>) -> Self {
        let (summary, violations) = (summary.into(), Vec::new());
        Self(Box::new(Inner {
            kind,
            summary,
            violations,
            omitted: 0,
            cause: None,
            detail: None,
            metadata: None,
            subject: None,
            tool_call: None,
        }))
    }

    /// What a gate found.
    #[cold]
    pub(crate) fn from_violations(kind: FailureKind, found: Violations) -> Self {
        let summary = match kind {
            FailureKind::Parse => "the text is not valid JSON",
            FailureKind::Schema => "the value does not fit the schema",
            FailureKind::Review => "the value needs a person's review",
            FailureKind::Policy => "the value is rejected by a rule",
            _ => "the value breaks the contract's rules",
        };
        let mut failure = Self::new(kind, summary);
        (failure.0.violations, failure.0.omitted) = found.into_parts();
        failure
    }

    #[cold]
    pub(crate) fn from_syntax(error: SyntaxError) -> Self {
        let mut violation = Violation::new(error.code, Expected::Words(error.message), Some(error.span));
        violation.related_span = error.first;
        Self::from_violations(FailureKind::Parse, Violations::from(vec![violation]))
    }

    /// Adds words from outside, which are kept out of logs.
    pub(crate) fn with_detail(mut self, words: impl Into<String>) -> Self {
        self.0.detail = Some(words.into());
        self
    }

    pub(crate) fn with_cause(mut self, cause: Cause) -> Self {
        self.0.cause = Some(cause);
        self
    }

    pub(crate) fn cause(&self) -> Option<Cause> {
        self.0.cause
    }

    fn advice(&self) -> Option<&'static str> {
        self.cause()?.advice()
    }

    /// The kind, the summary and any advice: how `Display` and `explain` begin.
    fn write_heading(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} failure: {}", self.kind(), self.summary())?;
        self.advice().map_or(Ok(()), |advice| write!(f, ": {advice}"))
    }

    pub(crate) fn with_metadata(mut self, metadata: Metadata) -> Self {
        self.0.metadata = Some(Box::new(metadata));
        self
    }

    /// Says what the text was read as, so that `explain` knows what to hide.
    pub(crate) fn about(mut self, subject: Subject) -> Self {
        self.0.subject = Some(subject);
        self
    }

    /// Keeps out of logs the keys that a record of `text` would hide, where they look like names.
    pub(crate) fn without_stray_secrets(mut self, text: &str) -> Self {
        let has_keys = self.violations().iter().any(|violation| violation.keys().next().is_some());
        if let Some(subject) = self.0.subject.filter(|_| has_keys) {
            let secrets = subject.stray_secrets(text);
            for violation in &mut self.0.violations {
                let is_secret = |key: &str| is_loggable(key) && secrets.contains(key);
                let holds_secret = violation.keys().any(is_secret);
                violation.logs_keys = !holds_secret;
            }
        }
        self
    }

    pub(crate) fn in_tool_call(mut self, index: usize) -> Self {
        self.0.tool_call = Some(index);
        self
    }

    /// Drops the spans, where the text is not one that the caller has.
    pub(crate) fn without_spans(mut self) -> Self {
        self.0
            .violations
            .iter_mut()
            .for_each(|violation| (violation.span, violation.related_span) = (None, None));
        self
    }

    /// Which gate stopped the reply.
    pub fn kind(&self) -> FailureKind {
        self.0.kind
    }

    /// What went wrong, in one line that is safe to log.
    pub fn summary(&self) -> &str {
        &self.0.summary
    }

    /// All that the gate found, up to the [limit](crate::Limits::max_violations).
    pub fn violations(&self) -> &[Violation] {
        &self.0.violations
    }

    /// How many more violations were found than kept.
    pub fn omitted(&self) -> usize {
        self.0.omitted
    }

    /// The words of a refusal or of a provider's error. They may repeat the prompt, so they are not logged.
    pub fn detail(&self) -> Option<&str> {
        self.0.detail.as_deref()
    }

    /// The usage, model and request id of the reply that failed, where there was one.
    pub fn metadata(&self) -> Option<&Metadata> {
        self.0.metadata.as_deref()
    }

    /// The index of the tool call whose arguments the violations point into.
    pub fn tool_call(&self) -> Option<usize> {
        self.0.tool_call
    }

    /// How long the server asked callers to wait.
    pub fn retry_after(&self) -> Option<Duration> {
        self.metadata()?.retry_after
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_heading(f)?;
        for (index, violation) in self.violations().iter().enumerate() {
            write!(f, "{} {violation}", if index == 0 { ':' } else { ';' })?;
        }
        if self.omitted() > 0 { write!(f, "; and {} more", self.omitted()) } else { Ok(()) }
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("Failure");
        out.field("kind", &self.kind()).field("summary", &self.summary());
        if let Some(advice) = self.advice() {
            out.field("advice", &advice);
        }
        out.field("violations", &self.violations()).field("omitted", &self.omitted()).finish_non_exhaustive()
    }
}

impl std::error::Error for Failure {}

impl Serialize for Failure {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut out = serializer.serialize_struct("Failure", 4)?;
        out.serialize_field("kind", &self.kind())?;
        out.serialize_field("summary", self.summary())?;
        out.serialize_field("violations", self.violations())?;
        out.serialize_field("omitted", &self.omitted())?;
        out.end()
    }
}
