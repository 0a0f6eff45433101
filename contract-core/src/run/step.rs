//! The states that a run goes through. Each is used up by the step to the next, so none can be skipped.

use std::fmt;
use std::time::Duration;

use super::Lookup;
use super::goal::{Accepted, Judge, Rejection};
use super::journal::Journal;
use super::progress::{Next, Progress};
use crate::failure::{Failure, FailureKind};
use crate::provider::{Reply, Request, ToolCall};
use crate::record::{Gate, Record};
use crate::{Unchecked, Valid};

/// What a run needs next. [`Runner`](crate::Runner) shows the loop.
///
/// `O` is what the run gives: a `Valid<T>`, or the calls of a run with tools.
#[derive(Debug)]
#[must_use = "a run does nothing unless it is driven to `Done`"]
#[expect(clippy::large_enum_variant, reason = "there is one at a time, and a box would be in the user's way")]
pub enum Step<'c, T, O = Valid<T>> {
    /// A request must be sent.
    Send(Pending<'c, T, O>),
    /// A reply has passed every gate, and awaits the caller's own look-up.
    Check(Candidate<'c, T, O>),
    /// The run has ended.
    Done(Run<T, O>),
}

/// How a run ended.
#[non_exhaustive]
#[must_use = "the result may be a failure"]
pub struct Run<T, O = Valid<T>> {
    /// The accepted value, or the last failure.
    pub result: Result<O, Failure>,
    /// What happened, with sensitive values masked.
    pub record: Record,
    /// The last reply, unmasked. A run that could not begin has none.
    pub reply: Option<Reply>,
    /// For a reviewer: the last value that fitted the schema, where the run failed. With tools, it is the
    /// call that broke a rule, or the first call of all where a look-up objected.
    pub candidate: Option<Unchecked<T>>,
    /// Why the record could not be written to the client's sink.
    pub sink_error: Option<std::io::Error>,
}

impl<T, O: fmt::Debug> fmt::Debug for Run<T, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run")
            .field("result", &self.result)
            .field("trace_id", &self.record.trace_id)
            .field("attempts", &self.record.attempts.len())
            .field("sink_error", &self.sink_error)
            .finish_non_exhaustive()
    }
}

pub(super) struct Machine<'c, T, O> {
    progress: Progress,
    /// One for each model.
    judges: Vec<Judge<'c, T, O>>,
    describe: fn(&O) -> Accepted,
    demote: fn(O) -> Option<Unchecked<T>>,
    candidate: Option<Unchecked<T>>,
}

impl<'c, T, O> Machine<'c, T, O> {
    pub fn start(
        progress: Progress,
        judges: Vec<Judge<'c, T, O>>,
        describe: fn(&O) -> Accepted,
        demote: fn(O) -> Option<Unchecked<T>>,
    ) -> Step<'c, T, O> {
        Box::new(Self { progress, judges, describe, demote, candidate: None }).send(Duration::ZERO)
    }

    fn send(mut self: Box<Self>, delay: Duration) -> Step<'c, T, O> {
        let (request, timeout) = self.progress.send(delay);
        Step::Send(Pending { machine: self, request, delay, timeout })
    }

    /// A reply's failure is about one call. One repair request has to mend the calls after it too.
    fn later_faults(&self, reply: &Reply, failure: &Failure) -> Vec<Failure> {
        const MOST: usize = 20;
        let later = reply
            .partial_tool_calls()
            .iter()
            .enumerate()
            .skip(failure.tool_call().map_or(usize::MAX, |index| index + 1));
        let judge = |call: &ToolCall| self.judges[self.progress.leg](&Reply::called([call.clone()]));
        later.filter_map(|(index, call)| Some(judge(call).err()?.1.in_tool_call(index))).take(MOST).collect()
    }

    fn fail(
        mut self: Box<Self>,
        reply: Reply,
        (candidate, failure): Rejection<T>,
        later: &[Failure],
        gate: Gate,
    ) -> Step<'c, T, O> {
        self.candidate = candidate.or(self.candidate);
        match self.progress.after(failure.with_metadata(reply.metadata().clone()), later, gate, &reply) {
            Next::SendAfter(delay) => self.send(delay),
            Next::Stop(failure) => {
                let record = self.progress.journal.close(Err((&failure, gate)));
                Step::Done(Run {
                    result: Err(failure),
                    record,
                    reply: Some(reply),
                    candidate: self.candidate,
                    sink_error: None,
                })
            }
        }
    }
}

impl<T, O> Step<'_, T, O> {
    /// A run that cannot begin.
    pub(super) fn refused(journal: Journal, failure: Failure) -> Self {
        let record = journal.close(Err((&failure, Gate::Completion)));
        Self::Done(Run { result: Err(failure), record, reply: None, candidate: None, sink_error: None })
    }
}

/// A run that waits for a request to be sent.
pub struct Pending<'c, T, O = Valid<T>> {
    machine: Box<Machine<'c, T, O>>,
    request: Request,
    delay: Duration,
    timeout: Duration,
}

impl<'c, T, O> Pending<'c, T, O> {
    /// What to send.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// How long to wait first.
    pub fn delay(&self) -> Duration {
        self.delay
    }

    /// How long the request may then take. Past that, give [`Reply::transport_error`].
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Which request of the run this is, from 1.
    pub fn attempt(&self) -> usize {
        self.machine.progress.journal.requests() + 1
    }

    /// Whether it is for the fallback model, and so for that model's address and key.
    pub fn is_fallback(&self) -> bool {
        self.machine.progress.leg > 0
    }

    /// The attempt's span, for the work of sending to run in.
    #[cfg(feature = "tracing")]
    pub fn span(&self) -> tracing::Span {
        self.machine.progress.journal.spans.attempt().clone()
    }

    /// Judges the reply.
    pub fn receive(self, reply: Reply) -> Step<'c, T, O> {
        let mut machine = self.machine;
        let progress = &mut machine.progress;
        let reply = progress.uncover_truncation(reply);
        let mended = progress.receive(&reply);
        let judged = mended.as_ref().unwrap_or(&reply);
        let verdict = progress.check_calls_were_replaced(&reply).map_err(|failure| (None, failure));
        match verdict.and_then(|()| machine.judges[progress.leg](judged)) {
            Ok(value) => Step::Check(Candidate { machine, reply, value }),
            Err((candidate, failure)) => {
                let gate = match failure.kind() {
                    _ if failure.violations().is_empty() => Gate::Completion,
                    FailureKind::Parse => Gate::Parse,
                    FailureKind::Schema => Gate::Schema,
                    _ => Gate::Semantic,
                };
                let later = machine.later_faults(judged, &failure);
                machine.fail(reply, (candidate, failure), &later, gate)
            }
        }
    }
}

impl<T, O> fmt::Debug for Pending<'_, T, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pending")
            .field("request", &self.request)
            .field("delay", &self.delay)
            .finish_non_exhaustive()
    }
}

/// A run whose last reply has passed every gate. Look the value up, and act on it only once the run is done.
pub struct Candidate<'c, T, O = Valid<T>> {
    machine: Box<Machine<'c, T, O>>,
    reply: Reply,
    value: O,
}

impl<'c, T, O> Candidate<'c, T, O> {
    /// The value to look up.
    pub fn value(&self) -> &O {
        &self.value
    }

    /// How long the look-up may take before the run's deadline.
    pub fn timeout(&self) -> Duration {
        self.machine.progress.time_left()
    }

    /// There is no look-up: the run ends with this value.
    pub fn accept(self) -> Step<'c, T, O> {
        let mut journal = self.machine.progress.journal;
        journal.judged(None);
        let record = journal.close(Ok((self.machine.describe)(&self.value)));
        Step::Done(Run {
            result: Ok(self.value),
            record,
            reply: Some(self.reply),
            candidate: None,
            sink_error: None,
        })
    }

    /// The look-up has run, and this is its verdict.
    pub fn looked_up(self, verdict: Lookup) -> Step<'c, T, O> {
        match verdict.into_failure(self.machine.progress.form().answer.layout) {
            Some(failure) => self.fail(failure),
            None => self.accept(),
        }
    }

    /// The look-up could not run. The run ends with a [`Lookup`](FailureKind::Lookup) failure, whose
    /// [`detail`](Failure::detail) is `error`, and the model is not asked again.
    pub fn outage(self, error: impl fmt::Display) -> Step<'c, T, O> {
        self.fail(
            Failure::new(FailureKind::Lookup, "the look-up could not run").with_detail(error.to_string()),
        )
    }

    fn fail(self, failure: Failure) -> Step<'c, T, O> {
        let candidate = (self.machine.demote)(self.value);
        self.machine.fail(self.reply, (candidate, failure), &[], Gate::Lookup)
    }
}

impl<T, O: fmt::Debug> fmt::Debug for Candidate<'_, T, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Candidate").field("value", &self.value).finish_non_exhaustive()
    }
}
