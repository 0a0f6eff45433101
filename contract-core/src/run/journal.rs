//! A run's record, as it is written.

use std::time::{Duration, Instant, SystemTime};

use super::Task;
use super::changes::{Document, changed_paths};
use super::goal::{Accepted, Form};
use super::recovery::random;
use super::runner::Clock;
use crate::failure::{Failure, Subject};
use crate::json::{Limits, check_document};
use crate::provider::{Reply, Request};
use crate::record::{
    Attempt, ContractRecord, FailureRecord, Gate, ModelRecord, Record, Repair, ToolCallRecord,
};

pub(super) struct Journal {
    record: Record,
    raw: bool,
    clock: Clock,
    started: Instant,
    /// When the request that is under way was due, from the start.
    sent_after: Duration,
    delay: Duration,
    /// The last reply that was JSON.
    previous: Option<Vec<Document>>,
    #[cfg(feature = "tracing")]
    pub spans: super::spans::Spans,
}

impl Journal {
    pub fn open(task: &Task, contract: ContractRecord, model: ModelRecord, raw: bool, clock: Clock) -> Self {
        let trace_id = task.trace_id.clone().unwrap_or_else(|| format!("{:016x}{:016x}", random(), random()));
        let mut record = Record::new(trace_id, contract, model);
        record.started_at_ms = SystemTime::UNIX_EPOCH.elapsed().map_or(0, milliseconds);
        record.task.clone_from(&task.name);
        record.prompt_version.clone_from(&task.prompt_version);
        Self {
            #[cfg(feature = "tracing")]
            spans: super::spans::Spans::open(&record),
            record,
            raw,
            started: clock(),
            clock,
            sent_after: Duration::ZERO,
            delay: Duration::ZERO,
            previous: None,
        }
    }

    pub fn elapsed(&self) -> Duration {
        (self.clock)().saturating_duration_since(self.started)
    }

    pub fn requests(&self) -> usize {
        self.record.attempts.len()
    }

    pub fn fall_back(&mut self, model: ModelRecord) {
        self.record.fallback = Some(model);
        self.previous = None;
    }

    #[cfg_attr(not(feature = "tracing"), expect(unused_variables))]
    pub fn sending(&mut self, request: &Request, delay: Duration) {
        (self.sent_after, self.delay) = (self.elapsed().saturating_add(delay), delay);
        #[cfg(feature = "tracing")]
        self.spans.open_attempt(self.record.attempts.len() + 1, request);
    }

    /// `documents` are the reply's JSON texts after `repairs`.
    pub fn received(
        &mut self,
        reply: &Reply,
        form: &Form,
        budget: Option<u32>,
        documents: Option<Vec<Document>>,
        repairs: Vec<Repair>,
    ) {
        let metadata = reply.metadata();
        let mut attempt = Attempt {
            fallback: self.record.fallback.is_some(),
            max_output_tokens: budget,
            repairs,
            delay_ms: milliseconds(self.delay),
            latency_ms: milliseconds(self.elapsed().saturating_sub(self.sent_after)),
            usage: metadata.usage,
            request_id: metadata.request_id.clone(),
            response_model: metadata.model.clone(),
            http_status: metadata.status,
            ..Attempt::new(reply.completion())
        };
        self.copy_content(reply, form, &mut attempt);
        if let Some(documents) = documents {
            if let Some(previous) = self.previous.take_if(|_| are_json(&documents)) {
                attempt.changed_paths = changed_paths(&previous, &documents);
            }
            self.previous = self.previous.take().or(Some(documents)).filter(|kept| are_json(kept));
        }
        self.record.attempts.push(attempt);
    }

    fn copy_content(&self, reply: &Reply, form: &Form, attempt: &mut Attempt) {
        let hides = !self.raw && form.answer.shape.holds_sensitive();
        // Text that is not read as anything is hidden whole.
        let mut shown = |text: &str, subject: Option<Subject>| {
            let hidden = hides
                .then(|| subject.map_or(Some(Subject::HIDDEN.to_owned()), |subject| subject.masked(text)));
            attempt.masked |= matches!(hidden, Some(Some(_)));
            hidden.flatten().unwrap_or_else(|| text.to_owned())
        };
        attempt.text = match reply.partial_text() {
            "" => reply.text().ok().map(str::to_owned),
            text => Some(shown(text, (!form.wants_calls()).then_some(form.answer))),
        };
        for call in reply.partial_tool_calls() {
            let subject = form.tool(call.name());
            let name = if subject.is_some() { call.name().to_owned() } else { shown(call.name(), None) };
            attempt.tool_calls.push(ToolCallRecord { name, arguments: shown(call.arguments(), subject) });
        }
    }

    /// Closes the last attempt, with what stopped its reply if anything did.
    pub fn judged(&mut self, failure: Option<FailureRecord>) {
        if let Some(attempt) = self.record.attempts.last_mut() {
            attempt.failure = failure;
            #[cfg(feature = "tracing")]
            self.spans.close_attempt(attempt);
        }
    }

    pub fn close(mut self, result: Result<Accepted, (&Failure, Gate)>) -> Record {
        self.record.latency_ms = milliseconds(self.elapsed());
        match result {
            Ok(accepted) => {
                (self.record.role, self.record.output) = (Some(accepted.role), accepted.into_record(self.raw))
            }
            Err((failure, gate)) => self.record.failure = Some(FailureRecord::new(failure, gate)),
        }
        #[cfg(feature = "tracing")]
        self.spans.close(&self.record);
        self.record
    }
}

fn are_json(documents: &[Document]) -> bool {
    documents
        .iter()
        .all(|document| check_document(&document.text, &Limits::new().max_depth(usize::MAX)).is_ok())
}

fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}
