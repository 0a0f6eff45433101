//! `check`: the verdict on one reply.

use std::path::PathBuf;

use super::input::{at_most_one_stdin, name_of, read_bytes};
use super::words::role_name;
use super::{Contracts, Error, Finding};
use crate::shape::Layout;
use crate::{Completion, Provider, Reply};

/// Judge one reply, and point at what is wrong with it.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Check {
    /// The contract.
    pub name: String,
    /// The text that the model wrote or, with a provider, its whole JSON response body.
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
        let mut text = read_bytes(&options.file)?;
        let (mut verdict, mut warnings) = (contract.judge(&text, layout), Vec::new());
        if verdict.is_err()
            && let Some(reply) = options.provider.and_then(|provider| reply_in(&text, provider))
        {
            warnings.push(format!(
                "{} is a whole response body, so the reply in it is judged",
                name_of(&options.file)
            ));
            text = reply.partial_text().into();
            verdict = reply.text().and_then(|_| contract.judge(&text, layout));
        }
        Ok(match verdict {
            Ok(role) => Finding::new(true, format!("valid: {}\n", role_name(role)), warnings),
            Err(failure) => Finding::new(false, format!("{}\n", failure.explain(&text)), warnings),
        })
    }
}

/// A contract may share a key such as `status` with an envelope, so only what a model or a filter said shows one.
fn reply_in(body: &[u8], provider: Provider) -> Option<Reply> {
    let reply = provider.read(&http::Response::new(body));
    let is_declined = matches!(reply.completion(), Completion::Refused | Completion::Blocked);
    (is_declined || !reply.partial_text().is_empty()).then_some(reply)
}
