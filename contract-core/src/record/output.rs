//! The accepted value, as it is stored.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::is_default;

/// An accepted value in the contract's own JSON form, whichever provider wrote it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OutputRecord {
    /// The value. It is kept as text, so that numbers keep their digits.
    pub value: Box<RawValue>,
    /// Whether sensitive parts of it were replaced.
    #[serde(default, skip_serializing_if = "is_default")]
    pub masked: bool,
}

impl PartialEq for OutputRecord {
    fn eq(&self, other: &Self) -> bool {
        self.value.get() == other.value.get() && self.masked == other.masked
    }
}

impl Eq for OutputRecord {}
