//! `check`: the verdict on one reply.

use std::path::PathBuf;

use super::input::{at_most_one_stdin, read_bytes};
use super::words::role_name;
use super::{Contracts, Error, Finding};
use crate::Provider;
use crate::shape::Layout;

/// Judge one reply, and point at what is wrong with it.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Check {
    /// The contract.
    pub name: String,
    /// The text that the model wrote.
    pub file: PathBuf,
    /// Read the text in the form that this provider's schema asks for.
    #[arg(long)]
    pub provider: Option<Provider>,
    /// The context as JSON, or as plain text where the context is a string.
    #[arg(long, value_name = "FILE")]
    pub context: Option<PathBuf>,
}

impl Check {
    /// A reply in the contract's own form, with no context.
    pub fn new(name: impl Into<String>, file: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), file: file.into(), provider: None, context: None }
    }
}

impl Contracts {
    /// The `check` command. A valid abstention or refusal passes, and is named as such.
    pub fn check(&self, options: &Check) -> Result<Finding, Error> {
        let entry = self.entry(&options.name)?;
        at_most_one_stdin(options.context.iter().chain([&options.file]))?;
        let contract = entry.bind_file(options.context.as_deref())?;
        let layout = match options.provider {
            Some(provider) => contract.lower(provider).map_err(Error::new)?.layout,
            None => Layout::PLAIN,
        };
        let text = read_bytes(&options.file)?;
        let (passed, verdict) = match contract.judge(&text, layout) {
            Ok(role) => (true, format!("valid: {}\n", role_name(role))),
            Err(failure) => (false, format!("{}\n", failure.explain(&text))),
        };
        Ok(Finding::new(passed, verdict, Vec::new()))
    }
}
