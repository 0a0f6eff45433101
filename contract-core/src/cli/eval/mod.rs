//! `eval`: a data set, run against a model.

mod batch;
mod plan;
mod store;
mod tally;

use std::num::NonZeroU32;
use std::path::PathBuf;

use super::cases::read_cases;
use super::input::{at_most_one_stdin, read_text};
use super::{Contracts, Error, Finding};
use crate::{Client, Provider};
use batch::Batch;
use plan::Plan;
use store::Store;

/// Run a data set against a model, and add a record of each run to a file. Run it again to resume.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Eval {
    /// The contract.
    pub name: String,
    /// The data set (JSON Lines): `prompt` and `context`, and optionally `id`, `expect` and `pinned`.
    pub cases: PathBuf,
    /// The provider, such as `openai-chat`, `ollama` or `llama-cpp`.
    #[arg(long)]
    pub provider: Provider,
    /// The model's name.
    #[arg(long)]
    pub model: String,
    /// The server's address, where it is not the provider's own.
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// The environment variable that holds the key. The provider's usual one goes to its own host only.
    #[arg(long, value_name = "VARIABLE")]
    pub api_key_env: Option<String>,
    /// Let the key go over plain HTTP to another machine.
    #[arg(long)]
    pub allow_plain_http: bool,
    /// The record file to add to.
    #[arg(long, value_name = "FILE")]
    pub records: PathBuf,
    /// How many times each case is run.
    #[arg(long, value_name = "N", default_value_t = NonZeroU32::MIN)]
    pub repeats: NonZeroU32,
    /// How many runs are under way at once.
    #[arg(long, value_name = "N", default_value_t = Self::CONCURRENCY)]
    pub concurrency: NonZeroU32,
    /// A file with the system text, for the cases that have none of their own.
    #[arg(long, value_name = "FILE")]
    pub system: Option<PathBuf>,
    /// The output budget of each run's first request.
    #[arg(long, value_name = "N")]
    pub max_output_tokens: Option<u32>,
    /// The sampling temperature.
    #[arg(long)]
    pub temperature: Option<f64>,
    /// The task's name in the records.
    #[arg(long)]
    pub task: Option<String>,
    /// The prompt's version in the records.
    #[arg(long, value_name = "VERSION")]
    pub prompt_version: Option<String>,
    /// Pass over lines of the record file that are no records, with a warning, in place of stopping at the first.
    #[arg(long)]
    pub skip_bad_lines: bool,
}

impl Eval {
    const CONCURRENCY: NonZeroU32 = NonZeroU32::new(4).unwrap();

    /// One run of each case, four at a time, at the provider's own address.
    pub fn new(
        name: impl Into<String>,
        cases: impl Into<PathBuf>,
        provider: Provider,
        model: impl Into<String>,
        records: impl Into<PathBuf>,
    ) -> Self {
        Self {
            name: name.into(),
            cases: cases.into(),
            provider,
            model: model.into(),
            base_url: None,
            api_key_env: None,
            allow_plain_http: false,
            records: records.into(),
            repeats: NonZeroU32::MIN,
            concurrency: Self::CONCURRENCY,
            system: None,
            max_output_tokens: None,
            temperature: None,
            task: None,
            prompt_version: None,
            skip_bad_lines: false,
        }
    }
}

/// Only a program may show progress and take over Ctrl-C.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    Program,
    Library,
}

impl Contracts {
    /// The `eval` command. It blocks, on a runtime of its own.
    ///
    /// It passes where every run met its case's expectations or, where there are none, ended in a valid value.
    pub fn eval(&self, options: &Eval) -> Result<Finding, Error> {
        self.evaluate(options, Setting::Library)
    }

    pub(super) fn evaluate(&self, options: &Eval, setting: Setting) -> Result<Finding, Error> {
        // A runtime cannot be started inside another, as an async test has.
        let ended = std::thread::scope(|scope| scope.spawn(|| self.evaluate_here(options, setting)).join());
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn evaluate_here(&self, options: &Eval, setting: Setting) -> Result<Finding, Error> {
        let entry = self.entry(&options.name)?;
        if options.temperature.is_some_and(|temperature| !temperature.is_finite() || temperature < 0.0) {
            return Err(Error::new("--temperature must be a number, 0 or more"));
        }
        at_most_one_stdin(options.system.iter().chain([&options.cases]))?;
        let system = options.system.as_deref().map(read_text).transpose()?;
        let system = system.map(|text| text.trim().replace("\r\n", "\n"));
        let (cases, mut warnings) = read_cases(&options.cases, entry, system.as_deref())?;
        let client = self.client_for(options)?;

        let mut plan = Plan::new(cases, &(entry.identity)(), options);
        let mut store = Store::open(&options.records, options.skip_bad_lines, &mut warnings, |record| {
            plan.take_in(record)
        })?;
        plan.settle_ids();

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|cause| Error::io("start", "a runtime", cause))?;
        let mut batch = Batch::new(&client, options, setting, &mut store, plan.take_tally());
        runtime.block_on(batch.run(&plan))?;
        batch.finish(warnings)
    }

    fn client_for(&self, options: &Eval) -> Result<Client, Error> {
        let mut client = Client::new(options.provider, &options.model);
        if let Some(url) = &options.base_url {
            client = client.base_url(url);
        }
        if options.allow_plain_http {
            client = client.allow_plain_http();
        }
        if let Some(variable) = &options.api_key_env {
            // The name is not repeated: a key may have been given in its place.
            let key = std::env::var(variable)
                .map_err(|_| Error::new("--api-key-env names no variable that is set"))?;
            client = client.api_key(key);
        }
        Ok(self.configure.iter().fold(client, |client, configure| configure(client)))
    }
}
