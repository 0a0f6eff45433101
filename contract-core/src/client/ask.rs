//! The future of one run.

use std::error::Error;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::{fmt, io};

use tokio::time::{sleep, timeout};

use super::Client;
use super::link::Line;
use crate::run::Goal;
use crate::{Candidate, Failure, Lookup, Pending, Run, Step, Task, Valid};

type Boxed<'c, T> = Pin<Box<dyn Future<Output = T> + Send + 'c>>;
type LookedUp = Result<Lookup, Box<dyn Error + Send + Sync>>;
type LookUp<'c, O> = Box<dyn FnMut(&O) -> Boxed<'c, LookedUp> + Send + 'c>;
type OnDelta<'c> = Box<dyn FnMut(Delta<'_>) + Send + 'c>;

/// A piece of a reply as it arrives. It has passed no gate, and is not masked.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Delta<'a> {
    /// Which request of the run it answers, from 1. When this changes, the text starts over.
    pub attempt: usize,
    /// The new text.
    pub text: &'a str,
}

impl fmt::Debug for Delta<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Delta").field("attempt", &self.attempt).finish_non_exhaustive()
    }
}

/// A run, as a `Send` future. Dropping it cancels the request, and writes no record.
#[must_use = "nothing is sent until this is awaited"]
pub struct Ask<'c, T, O = Valid<T>> {
    waiting: Option<Box<Job<'c, T, O>>>,
    running: Option<Boxed<'c, Run<T, O>>>,
}

struct Job<'c, T, O> {
    client: Client,
    task: Task,
    goal: Goal<'c, T, O>,
    look_up: Option<LookUp<'c, O>>,
    on_delta: Option<OnDelta<'c>>,
}

impl<'c, T, O> Ask<'c, T, O> {
    pub(super) fn new(client: Client, task: Task, goal: Goal<'c, T, O>) -> Self {
        Self {
            waiting: Some(Box::new(Job { client, task, goal, look_up: None, on_delta: None })),
            running: None,
        }
    }

    fn job(&mut self) -> &mut Job<'c, T, O> {
        self.waiting.as_mut().expect("a run is set up before it is polled")
    }

    /// Ends each attempt that passes every gate with your own check, which may wait for a database.
    ///
    /// An error is the look-up's own outage: a [`Lookup`](crate::FailureKind::Lookup) failure, which is final
    /// and never blamed on the model.
    ///
    /// ```no_run
    /// use contract_core::{Client, Contract, Lookup};
    ///
    /// #[derive(Debug, Contract)]
    /// struct Refund {
    ///     account: u64,
    /// }
    /// # async fn account_exists(_: u64) -> std::io::Result<bool> { Ok(true) }
    /// # async fn example(client: Client) {
    /// let ask = client.ask::<Refund>("…").look_up(|refund| {
    ///     let account = refund.account;
    ///     async move {
    ///         Ok(if account_exists(account).await? {
    ///             Lookup::pass()
    ///         } else {
    ///             Lookup::object("account_exists", "must be an existing account").at("account")
    ///         })
    ///     }
    /// });
    /// let run = ask.await;
    /// # }
    /// ```
    ///
    /// # Panics
    ///
    /// If the future has been polled.
    pub fn look_up<F>(mut self, mut look_up: impl FnMut(&O) -> F + Send + 'c) -> Self
    where
        F: Future<Output = Result<Lookup, Box<dyn Error + Send + Sync>>> + Send + 'c,
    {
        self.job().look_up = Some(Box::new(move |value| Box::pin(look_up(value))));
        self
    }

    /// Streams the replies, and calls `on_delta` with each piece of text, for a progress display.
    ///
    /// # Panics
    ///
    /// If the future has been polled.
    pub fn on_delta(mut self, on_delta: impl FnMut(Delta<'_>) + Send + 'c) -> Self {
        self.job().on_delta = Some(Box::new(on_delta));
        self
    }
}

impl<'c, T: Send + 'c, O: Send + 'c> Future for Ask<'c, T, O> {
    type Output = Run<T, O>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Run<T, O>> {
        if let Some(job) = self.waiting.take() {
            self.running = Some(Box::pin(job.run()));
        }
        self.running.as_mut().map_or(Poll::Pending, |running| running.as_mut().poll(context))
    }
}

impl<T, O> fmt::Debug for Ask<'_, T, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ask").field("started", &self.running.is_some()).finish_non_exhaustive()
    }
}

impl<T, O> Job<'_, T, O> {
    async fn run(self: Box<Self>) -> Run<T, O> {
        let Self { client: Client { runner, link, fallback, sink }, task, goal, mut look_up, mut on_delta } =
            *self;
        let runner = if on_delta.is_some() { runner.streaming() } else { runner };
        let links = std::iter::once(&link).chain(&fallback).zip(runner.providers());
        let lines: Result<Vec<Line>, Failure> = links.map(|(link, provider)| link.open(provider)).collect();
        let mut step = runner.begin(&task, goal, lines.as_ref().map(drop).map_err(Failure::clone));
        let lines = lines.unwrap_or_default();
        let mut run = loop {
            step = match step {
                Step::Send(pending) => {
                    send(&lines[usize::from(pending.is_fallback())], pending, &mut on_delta).await
                }
                Step::Check(candidate) => check(candidate, &mut look_up).await,
                Step::Done(run) => break run,
            };
        };
        lines.iter().flat_map(Line::secrets).for_each(|key| run.record.redact(key));
        if let Some(sink) = sink {
            let record = run.record.clone();
            let written = tokio::task::spawn_blocking(move || sink.write(&record)).await;
            run.sink_error = written.unwrap_or_else(|panic| Err(io::Error::other(panic))).err();
        }
        run
    }
}

async fn send<'c, T, O>(
    line: &Line,
    pending: Pending<'c, T, O>,
    on_delta: &mut Option<OnDelta<'c>>,
) -> Step<'c, T, O> {
    if !pending.delay().is_zero() {
        sleep(pending.delay()).await;
    }
    let attempt = pending.attempt();
    let mut show = |text: &str| on_delta.iter_mut().for_each(|on_delta| on_delta(Delta { attempt, text }));
    let exchange = line.exchange(pending.request(), pending.timeout(), &mut show);
    #[cfg(feature = "tracing")]
    let exchange = tracing::Instrument::instrument(exchange, pending.span());
    let reply = exchange.await;
    pending.receive(reply)
}

async fn check<'c, T, O>(
    candidate: Candidate<'c, T, O>,
    look_up: &mut Option<LookUp<'c, O>>,
) -> Step<'c, T, O> {
    let Some(look_up) = look_up else { return candidate.accept() };
    let looked_up = timeout(candidate.timeout(), look_up(candidate.value()));
    match looked_up.await {
        Ok(Ok(verdict)) => candidate.looked_up(verdict),
        Ok(Err(error)) => candidate.outage(error),
        Err(_) => candidate.outage("it did not finish before the run's deadline"),
    }
}
