//! The three ways in which a command ends.

use std::fmt;

use crate::failure::escape_controls;

/// What a command that ran has to say. `Display` gives what the program prints to standard output.
#[derive(Clone, Debug)]
#[must_use = "a command that ran may still have failed"]
pub struct Finding {
    pub(super) passed: bool,
    pub(super) text: String,
    pub(super) warnings: Vec<String>,
}

impl Finding {
    pub(super) fn new(passed: bool, text: String, warnings: Vec<String>) -> Self {
        Self {
            passed,
            text,
            warnings: warnings.iter().map(|warning| escape_controls(warning).into()).collect(),
        }
    }

    /// Whether it passed: exit code 0, and else 1.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// What the program prints to standard error, such as that a torn line was left out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Ends a test with the command's output, unless it passed.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed, "{self}");
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Why a command could not run: exit code 2.
#[derive(Clone, Debug)]
pub struct Error(String);

impl Error {
    pub(super) fn new(message: impl fmt::Display) -> Self {
        Self(escape_controls(&message.to_string()).into())
    }

    /// An operation such as `"read"` that the system refused.
    pub(super) fn io(verb: &str, what: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::new(format_args!("cannot {verb} {what}: {cause}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
