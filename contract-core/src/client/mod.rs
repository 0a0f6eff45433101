//! Runs over HTTP: a thin loop around the state machine.

mod ask;
mod link;

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

pub use ask::{Ask, Delta};
use link::{Http, Link};

use crate::provider::Endpoint;
use crate::run::Goal;
use crate::{Accepts, Call, ContextOf, Contract, Limits, NoContext, Recovery, Runner, Sink, Target, Task};

/// Asks a model, and recovers from each failure as far as [`Recovery`] allows. It needs a tokio runtime.
///
/// It follows no redirects, and keeps to [`Endpoint`]'s rules for keys. Clones share their connections.
///
/// ```no_run
/// use contract_core::{Client, Contract, Provider, Task};
///
/// #[derive(Debug, Contract)]
/// struct Rating {
///     #[contract(range = 1..=5)]
///     stars: u8,
/// }
///
/// # async fn example() -> Result<(), contract_core::Failure> {
/// let client = Client::new(Provider::LlamaCpp, "model").base_url("http://127.0.0.1:8080");
/// let run = client.ask::<Rating>(Task::new("Rate this review: …").max_output_tokens(200)).await;
/// println!("{} stars after {} requests", run.result?.stars, run.record.attempts.len());
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Client {
    runner: Runner,
    link: Link,
    fallback: Option<Link>,
    sink: Option<Arc<dyn Sink>>,
}

impl Client {
    /// A client for `model` at `provider`'s own address, with the key from the provider's
    /// [variable](crate::Provider::key_variable).
    ///
    /// A fault in the settings, such as a missing key, is a `Request` failure of each run, before any request.
    pub fn new(provider: impl Into<Target>, model: impl Into<String>) -> Self {
        let runner = Runner::new(provider, model).clock(|| tokio::time::Instant::now().into_std());
        Self { runner, link: Link::default(), fallback: None, sink: None }
    }

    fn with_endpoint(mut self, change: impl FnOnce(Endpoint) -> Endpoint) -> Self {
        self.link.endpoint = change(self.link.endpoint);
        self
    }

    fn with_runner(mut self, change: impl FnOnce(Runner) -> Runner) -> Self {
        self.runner = change(self.runner);
        self
    }

    /// Sets the API's address, such as `http://127.0.0.1:8080/v1`. A bare host gets the provider's usual path.
    ///
    /// A key from the environment is not sent to a host that is not the provider's own.
    #[must_use]
    pub fn base_url(self, url: impl Into<String>) -> Self {
        self.with_endpoint(|endpoint| endpoint.base_url(url))
    }

    /// Sets the API key; for Bedrock, the bearer token.
    #[must_use]
    pub fn api_key(self, key: impl Into<String>) -> Self {
        self.with_endpoint(|endpoint| endpoint.api_key(key))
    }

    /// Adds a header to every request, in place of any that would have been sent under that name.
    #[must_use]
    pub fn header(self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.with_endpoint(|endpoint| endpoint.header(name, value))
    }

    /// Lets a key go over plain HTTP to another machine.
    #[must_use]
    pub fn allow_plain_http(self) -> Self {
        self.with_endpoint(Endpoint::allow_plain_http)
    }

    /// Builds the HTTP client from your own settings (a proxy, certificates), with redirects turned off.
    ///
    /// reqwest takes a proxy from the environment for loopback too, unless `NO_PROXY` or `no_proxy()` says otherwise.
    #[must_use]
    pub fn http_builder(mut self, builder: reqwest::ClientBuilder) -> Self {
        self.link.http = Http::Built(link::build(builder));
        self
    }

    /// Uses your own HTTP client. Build it with `redirect(Policy::none())`, which cannot be set from here.
    ///
    /// If it does follow redirects, the prompt is still never sent on, and what comes back is refused. A key that
    /// such a client would take along, as it would Gemini's, is a `Request` failure before anything is sent.
    #[must_use]
    pub fn http_client(mut self, client: reqwest::Client) -> Self {
        self.link.http = Http::Given(client);
        self
    }

    /// Sets the longest response, 64 MiB by default. A download stops there.
    #[must_use]
    pub fn max_response_bytes(mut self, bytes: usize) -> Self {
        self.link.max_response_bytes = Some(bytes);
        self
    }

    /// Sets the budgets, the deadline, the cap and the mechanical repairs.
    #[must_use]
    pub fn recovery(self, recovery: Recovery) -> Self {
        self.with_runner(|runner| runner.recovery(recovery))
    }

    /// Sets the limits that a reply's text is read under.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        self.with_runner(|runner| runner.limits(limits))
    }

    /// Adds an object of fields to every request body, as [`Runner::extra_body`] does.
    #[must_use]
    pub fn extra_body(self, fields: Value) -> Self {
        self.with_runner(|runner| runner.extra_body(fields))
    }

    /// Sets the largest output budget to ask of this model, however often it is cut off.
    #[must_use]
    pub fn output_ceiling(self, tokens: u32) -> Self {
        self.with_runner(|runner| runner.output_ceiling(tokens))
    }

    /// Asks for replies as streams, which keeps a long request from looking idle to a proxy.
    #[must_use]
    pub fn streaming(self) -> Self {
        self.with_runner(Runner::streaming)
    }

    /// Sets a model that takes over once this one has failed, as [`Runner::fallback`] does. It is reached with
    /// `other`'s address, key and headers.
    #[must_use]
    pub fn fallback(mut self, other: Self) -> Self {
        self.fallback = Some(other.link);
        self.with_runner(|runner| runner.fallback(other.runner))
    }

    /// Hands the record of each run to `sink`. Without one, nothing is written anywhere.
    ///
    /// A failure to write is in [`Run::sink_error`](crate::Run::sink_error), beside the run's result.
    #[must_use]
    pub fn sink(mut self, sink: impl Sink + 'static) -> Self {
        self.sink = Some(Arc::new(sink));
        self
    }

    /// Keeps [sensitive](crate::Sensitive) values in records, for a protected store.
    #[must_use]
    pub fn raw_records(self) -> Self {
        self.with_runner(Runner::raw_records)
    }

    /// Asks for a `T` that needs no context.
    pub fn ask<'c, T: Accepts<NoContext> + Send>(&self, task: impl Into<Task>) -> Ask<'c, T> {
        self.ask_with(task, &NoContext)
    }

    /// Asks for a `T`, and checks it against `ctx`.
    pub fn ask_with<'c, T: Contract + Send>(
        &self,
        task: impl Into<Task>,
        ctx: &'c (impl ContextOf<T> + Sync + ?Sized),
    ) -> Ask<'c, T> {
        Ask::new(self.clone(), task.into(), Goal::answer(ctx))
    }

    /// Offers `T` as tools, where it needs no context.
    pub fn ask_tools<'c, T: Accepts<NoContext> + Send>(
        &self,
        task: impl Into<Task>,
    ) -> Ask<'c, T, Vec<Call<T>>> {
        self.ask_tools_with(task, &NoContext)
    }

    /// Offers `T` as tools, and gives every call or none. A model that answers in text makes no calls; its
    /// words are in [`Run::reply`](crate::Run::reply).
    pub fn ask_tools_with<'c, T: Contract + Send>(
        &self,
        task: impl Into<Task>,
        ctx: &'c (impl ContextOf<T> + Sync + ?Sized),
    ) -> Ask<'c, T, Vec<Call<T>>> {
        Ask::new(self.clone(), task.into(), Goal::calls(ctx))
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("runner", &self.runner)
            .field("endpoint", &self.link.endpoint)
            .finish_non_exhaustive()
    }
}
