//! `schema`: what a contract asks for, and what a provider makes of it.

use std::path::PathBuf;

use super::words::terminal_json;
use super::{Contracts, Error, Finding};
use crate::Provider;

/// Print a contract's JSON Schema, or what a provider enforces of it.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Schema {
    /// The contract.
    pub name: String,
    /// Print the schema that this provider is sent, such as `openai-chat` or `ollama`.
    #[arg(long)]
    pub provider: Option<Provider>,
    /// Print what the provider enforces, constraint by constraint, in place of the schema.
    #[arg(long, requires = "provider")]
    pub report: bool,
    /// A context, for the choices that the contract reveals to the provider.
    #[arg(long, value_name = "FILE", requires = "provider")]
    pub context: Option<PathBuf>,
}

impl Schema {
    /// The full schema of a contract.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), provider: None, report: false, context: None }
    }
}

impl Contracts {
    /// The `schema` command.
    pub fn schema(&self, options: &Schema) -> Result<Finding, Error> {
        let entry = self.entry(&options.name)?;
        let pretty = |schema| terminal_json(&format!("{schema:#}"));
        let lowered = match (options.provider, options.context.as_deref()) {
            (None, None) if !options.report => {
                return Ok(Finding::new(true, pretty((entry.schema)()), Vec::new()));
            }
            (None, _) => return Err(Error::new("--report and --context need --provider")),
            (Some(provider), None) => (entry.lower)(provider),
            (Some(provider), context) => entry.bind_file(context)?.lower(provider),
        };
        let lowered = lowered.map_err(Error::new)?;
        Ok(if options.report {
            Finding::new(true, format!("{}\n", lowered.report), Vec::new())
        } else {
            Finding::new(true, pretty(lowered.schema), lowered.report.warnings().to_vec())
        })
    }
}
