//! Who holds the model to each constraint and rule.

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::failure::escape_controls;

/// For each constraint and rule, what the provider does about it. Every one is checked on return, whatever that is.
///
/// `Display` gives a table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Report {
    pub(crate) rows: Vec<Row>,
    pub(crate) warnings: Vec<String>,
}

/// One constraint or rule in a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The tool that it belongs to, in the report of [`Tools`](crate::Tools).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// Where it holds, in the form of [`Violation::field`](crate::Violation::field).
    pub path: String,
    /// The [code](crate::Violation::code) of its violations. The row `type` at `$` stands for all types and keys.
    pub code: &'static str,
    /// What it asks for.
    pub requirement: String,
    /// What the provider does about it.
    pub enforcement: Enforcement,
}

/// What a provider does about a constraint or a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Enforcement {
    /// The provider holds the model to it.
    Enforced,
    /// The model is told of it and may break it, or the provider enforces only a part of it.
    Told,
    /// Nothing is sent; we alone check it.
    Local,
}

impl fmt::Display for Enforcement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Enforced => "enforced",
            Self::Told => "told",
            Self::Local => "local",
        })
    }
}

impl Report {
    /// The constraints and rules, with a type's rules before its fields. A recursive type's are not repeated
    /// at every level.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// What is likely to go wrong.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// A tuple's items share a path, as do a map's keys and values, and fields of one name in several variants.
    pub(crate) fn drop_repeats(&mut self) {
        let mut seen = HashSet::new();
        self.rows.retain(|row| seen.insert(row.clone()));
    }

    pub(crate) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = |row: &Row| {
            [
                row.tool.as_ref().map_or_else(|| row.path.clone(), |tool| format!("{tool} {}", row.path)),
                row.code.into(),
                row.enforcement.to_string(),
                escape_controls(&row.requirement).into(),
            ]
        };
        let heading = ["path", "code", "provider", "requirement"].map(String::from);
        let lines: Vec<[String; 4]> = std::iter::once(heading).chain(self.rows.iter().map(cells)).collect();
        let widths = [0, 1, 2].map(|column| lines.iter().map(|line| line[column].width()).max().unwrap_or(0));
        for line in &lines {
            line.iter()
                .zip(widths)
                .try_for_each(|(cell, width)| write!(f, "{cell}{}", " ".repeat(width - cell.width() + 2)))?;
            writeln!(f, "{}", line[3])?;
        }
        f.write_str(
            "\nenforced: the provider holds the model to it. told: the model may break it. local: not sent.",
        )?;
        f.write_str("\nEvery row is checked on return.")?;
        self.warnings.iter().try_for_each(|warning| write!(f, "\nwarning: {}", escape_controls(warning)))
    }
}
