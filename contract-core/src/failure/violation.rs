//! One thing that a gate found.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::ser::SerializeStruct;

use super::path::{Detail, Path};
use super::{Expected, Segment};
use crate::json::Span;

/// One broken constraint or rule. `Display`, `Debug` and the JSON form are safe to log.
#[derive(Clone)]
pub struct Violation {
    /// From the innermost segment outwards.
    pub(crate) path: Vec<Segment>,
    pub(crate) code: Cow<'static, str>,
    pub(crate) expected: Expected,
    pub(crate) span: Option<Span>,
    pub(crate) related_span: Option<Span>,
    pub(crate) detail: Option<Box<str>>,
    /// Whether logs get the keys in its path that look like names.
    pub(crate) logs_keys: bool,
}

impl Violation {
    pub(crate) fn new(code: impl Into<Cow<'static, str>>, expected: Expected, span: Option<Span>) -> Self {
        Self {
            path: Vec::new(),
            code: code.into(),
            expected,
            span,
            related_span: None,
            detail: None,
            logs_keys: true,
        }
    }

    /// The keys from the reply that its path holds.
    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.path.iter().filter_map(|segment| match segment {
            Segment::Key { text, .. } => text.as_deref(),
            _ => None,
        })
    }

    fn path_in(&self, detail: Detail) -> Path<'_> {
        Path { segments: &self.path, detail, logs_keys: self.logs_keys }
    }

    /// Where it stands in the text that the model wrote, such as `$.items[3].sku`.
    ///
    /// A missing key's path ends in that key. A key inside anything [sensitive](crate::Sensitive) is given by
    /// its position, and one of over 256 characters is cut.
    pub fn path(&self) -> impl fmt::Display {
        self.path_in(Detail::Full)
    }

    /// The path as logs get it: a key from the reply is shown only if it is a short plain identifier
    /// that cannot have strayed from anything sensitive.
    pub fn loggable_path(&self) -> impl fmt::Display {
        self.path_in(Detail::Loggable)
    }

    /// The path without indices, map keys or a provider's wrappers, such as `$.items[].sku`: the name to
    /// count violations under.
    pub fn field(&self) -> impl fmt::Display {
        self.path_in(Detail::Field)
    }

    /// The path as a JSON Pointer, such as `/items/3/sku`.
    pub fn pointer(&self) -> String {
        self.path_in(Detail::Full).pointer()
    }

    /// The schema keyword (`"required"`, `"enum"`, `"maximum"`, …), the name of the rule or check, or the
    /// cause of a parse failure.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// What was expected. It holds no value from the reply or the context.
    pub fn message(&self) -> impl fmt::Display {
        &self.expected
    }

    /// The bytes of the text that are at fault. A value that was built in Rust has none.
    pub fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    /// A second place that matters: where a duplicate key or item first stood.
    pub fn related_span(&self) -> Option<Range<usize>> {
        self.related_span.clone()
    }

    /// The words of a failed `check` or conversion, or the values of a revealed `one_of`. They may hold data,
    /// so they are not logged.
    pub fn detail(&self) -> Option<&str> {
        self.detail.as_deref()
    }

    /// Forgets all that came from inside a sensitive value.
    pub(crate) fn conceal(&mut self) {
        self.detail = None;
        for segment in &mut self.path {
            if let Segment::Key { text, .. } = segment {
                *text = None;
            }
        }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} [{}]", self.loggable_path(), self.expected, self.code)
    }
}

impl fmt::Debug for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Violation")
            .field("path", &format_args!("{}", self.loggable_path()))
            .field("code", &self.code)
            .field("message", &self.expected.to_string())
            .field("span", &self.span)
            .finish_non_exhaustive()
    }
}

impl serde::Serialize for Violation {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut out = serializer.serialize_struct("Violation", 4)?;
        out.serialize_field("path", &self.loggable_path().to_string())?;
        out.serialize_field("code", &self.code)?;
        out.serialize_field("message", &self.expected.to_string())?;
        out.serialize_field("span", &self.span)?;
        out.end()
    }
}

/// The violations of one gate: the first ones in full, and a count of the rest.
pub(crate) struct Violations {
    pub kept: Vec<Violation>,
    pub omitted: usize,
    pub limit: usize,
}

impl Violations {
    #[inline]
    pub fn new(limit: usize) -> Self {
        Self { kept: Vec::new(), omitted: 0, limit }
    }

    /// A place in the list, for [`nest`](Self::nest).
    #[inline]
    pub fn mark(&self) -> usize {
        self.kept.len()
    }

    /// How many were found, kept or not.
    #[inline]
    pub fn count(&self) -> usize {
        self.kept.len() + self.omitted
    }

    /// Calls `make` only where there is room.
    pub fn add(&mut self, make: impl FnOnce() -> Violation) {
        if self.kept.len() < self.limit { self.kept.push(make()) } else { self.omitted += 1 }
    }

    /// Says where the violations from `mark` on stand, one level further out.
    #[cold]
    pub fn nest(&mut self, mark: usize, segment: Segment) {
        self.kept[mark..].iter_mut().for_each(|violation| violation.path.push(segment.clone()));
    }

    pub fn into_parts(self) -> (Vec<Violation>, usize) {
        (self.kept, self.omitted)
    }
}

impl From<Vec<Violation>> for Violations {
    fn from(kept: Vec<Violation>) -> Self {
        Self { limit: kept.len(), kept, omitted: 0 }
    }
}
