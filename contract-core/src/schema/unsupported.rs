//! Why a contract cannot be sent to a provider.

use std::fmt;

/// A contract that a provider would refuse, or could not answer. It is found before any request is sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported {
    path: String,
    reason: String,
    way_out: &'static str,
}

impl Unsupported {
    pub(crate) fn new(path: impl Into<String>, reason: impl Into<String>, way_out: &'static str) -> Self {
        Self { path: path.into(), reason: reason.into(), way_out }
    }

    /// Where in the contract, such as `$.children[]`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What the provider cannot take.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// What to change.
    pub fn way_out(&self) -> &str {
        self.way_out
    }
}

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}; {}", self.path, self.reason, self.way_out)
    }
}

impl std::error::Error for Unsupported {}
