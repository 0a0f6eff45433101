//! `diff`: what has changed since the snapshot, and whom it breaks.

mod alternatives;
mod rules;
mod schema;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::registry::Entry;
use super::snapshot::Stored;
use super::words::{count, excerpt, row, table};
use super::{Contracts, Error, Finding};
use crate::failure::escape_controls;

/// List each change since the snapshot as breaking or not, and fail on one made without a new `version`.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Diff {
    /// The directory that `snapshot` wrote.
    pub dir: PathBuf,
}

impl Diff {
    /// A diff against the snapshot in this directory.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into() }
    }
}

/// Whom a change can break.
#[derive(Clone, Copy, PartialEq)]
struct Breaks {
    /// A value that was valid under the old contract may not be under the new.
    stored: bool,
    /// A value that is valid under the new contract may not be for a program that has the old.
    consumers: bool,
}

impl Breaks {
    const NOTHING: Self = Self { stored: false, consumers: false };
    /// Less is allowed.
    const STORED: Self = Self { stored: true, consumers: false };
    /// More is allowed.
    const CONSUMERS: Self = Self { stored: false, consumers: true };
    const BOTH: Self = Self { stored: true, consumers: true };
}

#[derive(PartialEq)]
struct Change {
    place: String,
    what: String,
    breaks: Breaks,
}

impl Change {
    fn new(place: &str, what: impl Into<String>, breaks: Breaks) -> Self {
        Self { place: place.into(), what: what.into(), breaks }
    }
}

impl Contracts {
    /// The `diff` command. A change under a new version passes, breaking or not; a contract that is gone fails.
    pub fn diff(&self, options: &Diff) -> Result<Finding, Error> {
        let dir = &options.dir;
        let mut files = snapshot_files(dir).map_err(|cause| Error::io("read", dir.display(), cause))?;
        if files.is_empty() {
            return Err(Error::new(format_args!(
                "{} holds no snapshot; make one with `snapshot`",
                dir.display()
            )));
        }
        let (mut passed, mut text) = (true, String::new());
        for entry in &self.entries {
            let (is_fine, section) = match files.remove(&entry.name) {
                Some(path) => diff_one(entry, &Stored::read(&path)?)?,
                None => (
                    true,
                    format!("{}: new, and not in the snapshot; run `snapshot` to guard it\n", entry.name),
                ),
            };
            passed &= is_fine;
            text += &section;
        }
        for (name, path) in files {
            passed = false;
            let line = format!(
                "{name}: FAILED: removed, which is breaking for stored values and consumers; if that is meant, delete {}",
                path.display()
            );
            text += &format!("{}\n", escape_controls(&line));
        }
        Ok(Finding::new(passed, text, Vec::new()))
    }
}

fn snapshot_files(dir: &Path) -> io::Result<BTreeMap<String, PathBuf>> {
    let mut files = BTreeMap::new();
    for file in std::fs::read_dir(dir)? {
        let file = file?;
        if let Some(name) = file.file_name().to_string_lossy().strip_suffix(Stored::SUFFIX) {
            files.insert(name.to_owned(), file.path());
        }
    }
    Ok(files)
}

fn diff_one(entry: &Entry, old: &Stored) -> Result<(bool, String), Error> {
    // Through text, as the old one came, so that both have their numbers read alike.
    let new: Stored = serde_json::from_str(&Stored::text_of(entry))
        .map_err(|cause| Error::io("compare", &entry.name, cause))?;
    let changes = changes(old, &new);
    let version = |stored: &Stored| {
        stored
            .version
            .as_ref()
            .map_or("no version".into(), |version| format!("version {}", escape_controls(version)))
    };
    let (name, was, is) = (&entry.name, version(old), version(&new));
    let has_new_version = new.version.is_some() && new.version != old.version;
    let changed = count(changes.len() as u64, "change");
    let mut text = match (changes.is_empty(), has_new_version) {
        (true, _) if was == is => return Ok((true, format!("{name}: unchanged ({is})\n"))),
        (true, _) => return Ok((true, format!("{name}: unchanged, but for {was} becoming {is}\n"))),
        (false, true) => format!("{name}: {changed} from {was} to {is}\n"),
        (false, false) => {
            format!("{name}: FAILED: {changed} without a new `version` (the snapshot has {was})\n")
        }
    };
    let verdict = |breaks| if breaks { "breaking" } else { "safe" };
    let mut rows = vec![row!["", "stored values", "consumers", "change"]];
    rows.extend(changes.iter().map(|Change { place, what, breaks }| {
        row!["", verdict(breaks.stored), verdict(breaks.consumers), excerpt(&format!("{place}: {what}"), 400)]
    }));
    text += &table("llll", &rows);
    Ok((has_new_version, text))
}

fn changes(old: &Stored, new: &Stored) -> Vec<Change> {
    let is_same_schema = old.schema_fingerprint == new.schema_fingerprint;
    let mut of_schema = schema::changes(&old.schema, &new.schema, !is_same_schema);
    let mut of_rules = rules::changes(old, new);
    if of_schema.is_empty() && !is_same_schema {
        let what = "the schema's fingerprint differs, and it allows the same values";
        of_schema.push(Change::new("$", what, Breaks::NOTHING));
    }
    if of_rules.is_empty() && old.rules_fingerprint != new.rules_fingerprint {
        of_rules.push(Change::new(
            "$",
            "the rules' fingerprint differs, and the rules are the same",
            Breaks::NOTHING,
        ));
    }
    let renamed = (old.name != new.name).then(|| {
        Change::new(
            "$",
            format!("the name in records, `{}`, is now `{}`", old.name, new.name),
            Breaks::NOTHING,
        )
    });
    renamed.into_iter().chain(of_schema).chain(of_rules).collect()
}
