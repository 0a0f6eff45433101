//! `snapshot`: each contract as it is today, in a file to commit.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::input::{describe_document, read_text};
use super::registry::Entry;
use super::{Contracts, Error, Finding};
use crate::failure::escape_controls;
use crate::record::FormatNumber;

/// Store each contract's schema, rules and fingerprints, for `diff` to compare with.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Snapshot {
    /// The directory, which gets one file `NAME.contract.json` for each contract.
    pub dir: PathBuf,
}

impl Snapshot {
    /// A snapshot into this directory.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into() }
    }
}

/// The content of one file.
#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    format: FormatNumber<1>,
    /// The name that records have, which may differ from the registered one.
    pub name: String,
    pub version: Option<String>,
    pub schema_fingerprint: String,
    pub rules_fingerprint: String,
    pub rules: Vec<String>,
    /// They tell a rule that has moved to another type from one whose type is renamed.
    pub types: Vec<String>,
    pub schema: Value,
}

impl Stored {
    pub const SUFFIX: &str = ".contract.json";

    pub fn text_of(entry: &Entry) -> String {
        let identity = (entry.identity)();
        let stored = Self {
            format: FormatNumber,
            name: identity.name().into(),
            version: identity.version().map(String::from),
            schema_fingerprint: identity.schema_fingerprint().into(),
            rules_fingerprint: identity.rules_fingerprint().into(),
            rules: identity.rules().into(),
            types: identity.types.iter().map(|&name| name.into()).collect(),
            schema: (entry.schema)(),
        };
        format!("{:#}\n", serde_json::json!(stored))
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = read_text(path)?;
        FormatNumber::<1>::read(&text).map_err(|error| {
            Error::new(format_args!(
                "{}: not a snapshot: {}",
                path.display(),
                describe_document(&error, &text)
            ))
        })
    }
}

impl Contracts {
    /// The `snapshot` command. It replaces the files of the registered contracts, and touches no others.
    pub fn snapshot(&self, options: &Snapshot) -> Result<Finding, Error> {
        let dir = &options.dir;
        std::fs::create_dir_all(dir).map_err(|cause| Error::io("create", dir.display(), cause))?;
        let mut text = String::new();
        for entry in &self.entries {
            let path = dir.join(format!("{}{}", entry.name, Stored::SUFFIX));
            std::fs::write(&path, Stored::text_of(entry))
                .map_err(|cause| Error::io("write", path.display(), cause))?;
            text += &format!("wrote {}\n", escape_controls(&path.display().to_string()));
        }
        Ok(Finding::new(true, text, Vec::new()))
    }
}
