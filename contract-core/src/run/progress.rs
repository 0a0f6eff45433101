//! Where a run stands, and what it does about a failure.

use std::time::Duration;

use super::goal::Form;
use super::journal::Journal;
use super::recovery::{Recovery, Retries};
use super::{correction, mechanical};
use crate::failure::{Failure, FailureKind};
use crate::json::{Limits, check_document};
use crate::provider::{Completion, Reply, Request, ToolCall, Turn};
use crate::record::{FailureRecord, Gate, ModelRecord};

/// One model's part in a run.
pub(super) struct Leg {
    /// The task alone, with the budget as it stands.
    pub request: Request,
    pub form: Form,
    pub record: ModelRecord,
    pub output_ceiling: u32,
}

/// What the current model has been through. A fallback starts with none of it.
#[derive(Default)]
struct Tried {
    retries: Retries,
    /// The last reply that was sent back, and what was wrong with it.
    correction: Option<[Turn; 2]>,
    /// The failure that raised the budget, until a reply comes under the new one.
    truncation: Option<Failure>,
}

pub(super) enum Next {
    SendAfter(Duration),
    Stop(Failure),
}

pub(super) struct Progress {
    /// The first model, then any fallback.
    legs: Vec<Leg>,
    pub leg: usize,
    tried: Tried,
    recovery: Recovery,
    limits: Limits,
    pub journal: Journal,
}

impl Progress {
    /// A raised budget is twice the old one, and at least this much more.
    const LEAST_RAISE: u32 = 1024;

    pub fn new(legs: Vec<Leg>, recovery: Recovery, limits: Limits, journal: Journal) -> Self {
        Self { legs, leg: 0, tried: Tried::default(), recovery, limits, journal }
    }

    pub fn form(&self) -> &Form {
        &self.legs[self.leg].form
    }

    pub fn time_left(&self) -> Duration {
        self.recovery.deadline.saturating_sub(self.journal.elapsed())
    }

    /// The next request, and how long it may take once `delay` has passed.
    pub fn send(&mut self, delay: Duration) -> (Request, Duration) {
        let mut request = self.legs[self.leg].request.clone();
        request.turns = Turn::alternating(request.turns.iter().chain(self.tried.correction.iter().flatten()));
        self.journal.sending(&request, delay);
        (request, self.time_left().saturating_sub(delay).min(self.recovery.request_timeout))
    }

    /// Some servers give a normal finish value to a reply that was cut off: vLLM to any that holds a call, and
    /// llama.cpp and Ollama to one of the Responses API.
    pub fn uncover_truncation(&self, reply: Reply) -> Reply {
        let budget = self.legs[self.leg].request.max_output_tokens.map(u64::from);
        let Some((usage, budget)) = reply.metadata().usage.zip(budget) else { return reply };
        let ends_early = |text: &str| {
            usage.output_tokens >= budget
                && check_document(text, &self.limits)
                    .is_err_and(|error| matches!(error.code, "early_end" | "empty"))
        };
        let is_cut = match reply.tool_calls() {
            // Whole calls may have lost the ones after them. A count above the budget holds reasoning beside it.
            Ok([.., last]) => usage.output_tokens == budget || ends_early(last.arguments()),
            Ok([]) => ends_early(reply.partial_text()),
            Err(_) => false,
        };
        if is_cut { reply.into_truncated() } else { reply }
    }

    /// Puts `reply` on record, and gives what is to be judged in its place if it was mended.
    pub fn receive(&mut self, reply: &Reply) -> Option<Reply> {
        let Leg { form, request, .. } = &self.legs[self.leg];
        let (mut documents, mut repairs) = (form.documents(reply), Vec::new());
        let every_violation = self.limits.max_violations(usize::MAX);
        for document in documents.iter_mut().flatten() {
            let read = |text: &str| (form.read)(text, document.subject.layout, &every_violation);
            mechanical::mend(&mut document.text, &self.recovery.repairs, &mut repairs, &read);
        }
        let mended = documents.as_ref().filter(|_| !repairs.is_empty()).map(|documents| {
            let calls = reply.partial_tool_calls().iter().zip(documents);
            let mended = match &documents[..] {
                [answer] if !form.wants_calls() => Reply::completed(&answer.text),
                _ => Reply::called(
                    calls.map(|(call, mended)| ToolCall::new(call.id(), call.name(), &mended.text)),
                ),
            };
            mended.with_metadata(reply.metadata().clone())
        });
        self.journal.received(reply, form, request.max_output_tokens, documents, repairs);
        mended
    }

    /// Text may stand in for calls, but not for their replacements: those actions would be lost.
    pub fn check_calls_were_replaced(&self, reply: &Reply) -> Result<(), Failure> {
        if self.form().wants_calls()
            && self.tried.correction.is_some()
            && reply.completion() == Completion::Completed
        {
            return Err(Failure::new(
                FailureKind::Parse,
                "the reply holds no tool calls in place of the faulty ones",
            ));
        }
        Ok(())
    }

    /// What follows the failure of the last attempt. `later` are the faults of its later tool calls.
    pub fn after(&mut self, failure: Failure, later: &[Failure], gate: Gate, reply: &Reply) -> Next {
        use FailureKind::{Lookup, Policy, Refusal, Review};
        self.journal.judged(Some(FailureRecord::new(&failure, gate)));
        let failure = self.blame_raised_budget(failure);
        let requests_left = (self.recovery.max_requests as usize).saturating_sub(self.journal.requests());
        let may_fall_back =
            self.leg + 1 < self.legs.len() && !matches!(failure.kind(), Refusal | Policy | Review | Lookup);
        // The last request of the cap is kept for the fallback.
        let obstacle = match self.retry(&failure, later, reply) {
            Ok(_) if requests_left <= usize::from(may_fall_back) => {
                Some("the run has reached its cap on requests")
            }
            Ok(delay) if delay >= self.time_left() => Some("the run's deadline leaves no time to try again"),
            Ok(delay) => return Next::SendAfter(delay),
            Err(obstacle) => obstacle,
        };
        if may_fall_back && requests_left > 0 && !self.time_left().is_zero() {
            (self.leg, self.tried) = (self.leg + 1, Tried::default());
            self.journal.fall_back(self.legs[self.leg].record.clone());
            return Next::SendAfter(Duration::ZERO);
        }
        Next::Stop(obstacle.into_iter().fold(failure, Failure::noting))
    }

    /// Changes the next request as `failure` calls for, and gives the wait before it. An error is why not,
    /// where that is more than a spent budget.
    fn retry(
        &mut self,
        failure: &Failure,
        later: &[Failure],
        reply: &Reply,
    ) -> Result<Duration, Option<&'static str>> {
        let (spent, allowed) = (&mut self.tried.retries, self.recovery.retries);
        let (spent, allowed) = match failure.kind() {
            FailureKind::Transport => (&mut spent.transport, allowed.transport),
            FailureKind::Incomplete => (&mut spent.incomplete, allowed.incomplete),
            FailureKind::Parse | FailureKind::Schema => (&mut spent.schema, allowed.schema),
            FailureKind::Semantic => (&mut spent.semantic, allowed.semantic),
            _ => return Err(None),
        };
        let earlier = *spent;
        if earlier >= allowed {
            return Err(None);
        }
        *spent += 1;
        match (failure.kind(), failure.retry_after()) {
            (FailureKind::Transport, Some(delay)) if delay > self.recovery.max_server_delay => {
                return Err(Some("the server asks for a longer wait than the run allows"));
            }
            (FailureKind::Transport, delay) => {
                return Ok(delay.unwrap_or_else(|| self.recovery.backoff_after(earlier)));
            }
            (FailureKind::Incomplete, _) => {
                self.raise_budget(reply)?;
                self.tried.truncation = Some(failure.clone());
            }
            _ => {
                self.tried.correction =
                    Some(correction::turns(reply, failure, later, self.form().wants_calls()))
            }
        }
        Ok(Duration::ZERO)
    }

    fn raise_budget(&mut self, reply: &Reply) -> Result<(), &'static str> {
        if reply.filled_context() {
            return Err("the output budget cannot be raised: the model's context window is full");
        }
        let Leg { request, output_ceiling, .. } = &mut self.legs[self.leg];
        // Under the provider's own cap, the tokens that were written say where it lies, if it was reached.
        let usage = reply.metadata().usage.filter(|_| reply.completion() == Completion::Truncated);
        let written = usage.map(|usage| usage.output_tokens.try_into().unwrap_or(u32::MAX));
        let budget = request.max_output_tokens.or(written.filter(|&tokens| tokens > 0));
        let budget = budget.ok_or(
            "the output budget cannot be raised: none was set, and the provider's own cap is not known",
        )?;
        let raised = budget.saturating_add(budget.max(Self::LEAST_RAISE)).min(*output_ceiling);
        if raised <= budget {
            return Err("the output budget cannot be raised: it is at its ceiling");
        }
        request.max_output_tokens = Some(raised);
        Ok(())
    }

    /// A request that differs only by its budget, and is refused as malformed, asks for more than the model has.
    fn blame_raised_budget(&mut self, failure: Failure) -> Failure {
        let is_malformed = failure.cause().is_none()
            && failure.metadata().is_some_and(|metadata| matches!(metadata.status, Some(400 | 422)));
        match self.tried.truncation.take_if(|_| failure.kind() != FailureKind::Transport) {
            Some(truncation) if failure.kind() == FailureKind::Request && is_malformed => {
                self.tried.retries.incomplete = u32::MAX;
                let truncation = truncation
                    .noting("the output budget cannot be raised: the provider refused a larger one");
                failure.detail().into_iter().fold(truncation, Failure::with_detail)
            }
            _ => failure,
        }
    }
}

impl Failure {
    /// Adds why the run ends to the summary. A gate's own findings are left as they are.
    pub(crate) fn noting(self, note: &str) -> Self {
        if !self.violations().is_empty() {
            return self;
        }
        let noted = Self::new(self.kind(), format!("{}; {note}", self.summary()));
        let noted = self.metadata().cloned().into_iter().fold(noted, Self::with_metadata);
        let noted = self.cause().into_iter().fold(noted, Self::with_cause);
        self.detail().into_iter().fold(noted, Self::with_detail)
    }
}
