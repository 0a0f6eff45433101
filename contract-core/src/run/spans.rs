//! A span for each run and each attempt. They are made from the record's settings, counts and codes alone.

use tracing::field::{Empty, debug, display};
use tracing::{Span, info_span};

use crate::provider::Request;
use crate::record::{Attempt, FailureRecord, Record};

pub(super) struct Spans {
    run: Span,
    attempt: Span,
}

impl Spans {
    pub fn open(record: &Record) -> Self {
        let run = info_span!(
            target: "contract_core",
            "contract.run",
            gen_ai.provider.name = record.model.provider.row().telemetry_name,
            gen_ai.request.model = record.model.name,
            contract.name = record.contract.name,
            contract.version = record.contract.version,
            contract.trace_id = record.trace_id,
            contract.task = record.task,
            contract.prompt_version = record.prompt_version,
            contract.attempts = Empty,
            contract.fallback = Empty,
            contract.role = Empty,
            contract.gate = Empty,
            contract.violations = Empty,
            "error.type" = Empty,
            otel.status_code = Empty,
        );
        Self { run, attempt: Span::none() }
    }

    pub fn open_attempt(&mut self, number: usize, request: &Request) {
        self.attempt = info_span!(
            target: "contract_core",
            parent: &self.run,
            "contract.attempt",
            otel.name = format!("chat {}", request.model),
            otel.kind = "client",
            gen_ai.operation.name = "chat",
            gen_ai.provider.name = request.provider.row().telemetry_name,
            "gen_ai.output.type" = "json",
            gen_ai.request.model = request.model,
            gen_ai.request.max_tokens = request.max_output_tokens,
            gen_ai.request.temperature = request.temperature,
            contract.attempt = number,
            gen_ai.response.id = Empty,
            gen_ai.response.model = Empty,
            gen_ai.response.finish_reasons = Empty,
            gen_ai.usage.input_tokens = Empty,
            gen_ai.usage.output_tokens = Empty,
            http.response.status_code = Empty,
            contract.gate = Empty,
            contract.violations = Empty,
            "error.type" = Empty,
            otel.status_code = Empty,
        );
    }

    pub fn close_attempt(&mut self, attempt: &Attempt) {
        let span = std::mem::replace(&mut self.attempt, Span::none());
        span.record("gen_ai.response.id", attempt.request_id.as_deref())
            .record("gen_ai.response.model", attempt.response_model.as_deref())
            .record("gen_ai.response.finish_reasons", debug([attempt.completion.words().0]))
            .record("gen_ai.usage.input_tokens", attempt.usage.map(|usage| usage.input_tokens))
            .record("gen_ai.usage.output_tokens", attempt.usage.map(|usage| usage.output_tokens))
            .record("http.response.status_code", attempt.http_status);
        note_failure(&span, attempt.failure.as_ref());
    }

    pub fn close(self, record: &Record) {
        self.run
            .record("contract.attempts", record.attempts.len())
            .record("contract.fallback", record.fallback.is_some())
            .record("contract.role", record.role.map(|role| format!("{role:?}").to_lowercase()));
        note_failure(&self.run, record.failure.as_ref());
    }

    pub fn attempt(&self) -> &Span {
        &self.attempt
    }
}

fn note_failure(span: &Span, failure: Option<&FailureRecord>) {
    if let Some(failure) = failure {
        span.record("error.type", display(failure.kind))
            .record("otel.status_code", "ERROR")
            .record("contract.gate", display(failure.gate))
            .record("contract.violations", failure.violations.len() + failure.omitted);
    }
}
