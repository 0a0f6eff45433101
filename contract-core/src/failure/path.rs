//! Where a violation stands.

use std::fmt::{self, Write};

use super::escape_controls;

#[derive(Clone)]
pub(crate) enum Segment {
    /// A key that the contract declares.
    Field(&'static str),
    /// A key that only the provider's form has, such as `result`.
    Wrapper(&'static str),
    Index(usize),
    /// An item of a tuple that was sent as an object, under this key.
    Item(&'static str),
    /// An entry of a map that was sent as a list.
    Entry(usize),
    /// A key that came from the reply.
    Key {
        /// `None` inside anything sensitive.
        text: Option<std::sync::Arc<str>>,
        /// Which key of its object it is, from 0.
        position: usize,
        of_map: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    /// Every key that is not sensitive.
    Full,
    /// Of the keys from the reply, only short plain identifiers.
    Loggable,
    /// No index, map key or wrapper: the same for every reply and provider.
    Field,
}

pub(super) struct Path<'a> {
    /// From the innermost outwards, as they are collected.
    pub segments: &'a [Segment],
    pub detail: Detail,
    /// Whether short plain identifiers are loggable here.
    pub logs_keys: bool,
}

/// A key of more characters is cut, since each violation under it would repeat it.
const LONGEST_KEY: usize = 256;

fn is_identifier(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Whether a key from a reply looks like a field's name, and not like data.
pub(super) fn is_loggable(key: &str) -> bool {
    key.len() <= 32 && is_identifier(key)
}

fn write_key(f: &mut fmt::Formatter<'_>, key: &str) -> fmt::Result {
    let cut = key.char_indices().nth(LONGEST_KEY).map(|(end, _)| format!("{}…", &key[..end]));
    let key = cut.as_deref().unwrap_or(key);
    if is_identifier(key) {
        return write!(f, ".{key}");
    }
    let mut quoted = String::new();
    crate::json::write_quoted(&mut quoted, key);
    write!(f, "[{}]", escape_controls(&quoted))
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('$')?;
        self.segments.iter().rev().try_for_each(|segment| match (segment, self.detail) {
            (Segment::Wrapper(_), Detail::Field) => Ok(()),
            (Segment::Index(_) | Segment::Item(_), Detail::Field) => f.write_str("[]"),
            (Segment::Entry(_) | Segment::Key { of_map: true, .. }, Detail::Field) => f.write_str(".*"),
            (Segment::Field(key) | Segment::Wrapper(key) | Segment::Item(key), _) => write_key(f, key),
            (Segment::Index(index) | Segment::Entry(index), _) => write!(f, "[{index}]"),
            (Segment::Key { text: Some(key), .. }, detail)
                if detail == Detail::Full || (self.logs_keys && is_loggable(key)) =>
            {
                write_key(f, key)
            }
            (Segment::Key { .. }, Detail::Field) => f.write_str(".*"),
            (Segment::Key { position, .. }, _) => write!(f, "[key #{}]", position + 1),
        })
    }
}

/// A path in the form of [`Violation::field`](super::Violation::field), from the outermost segment inwards.
pub(crate) fn field_path(segments: &[Segment]) -> String {
    let segments = &segments.iter().rev().cloned().collect::<Vec<_>>();
    Path { segments, detail: Detail::Field, logs_keys: true }.to_string()
}

impl Path<'_> {
    pub fn pointer(&self) -> String {
        let escaped = |key: &str| key.replace('~', "~0").replace('/', "~1");
        let part = |segment: &Segment| match segment {
            Segment::Field(key) | Segment::Wrapper(key) | Segment::Item(key) => escaped(key),
            Segment::Index(index) | Segment::Entry(index) => index.to_string(),
            Segment::Key { text: Some(key), .. } => escaped(key),
            Segment::Key { position, .. } => format!("#{}", position + 1),
        };
        self.segments.iter().rev().flat_map(|segment| ["/".to_owned(), part(segment)]).collect()
    }
}
