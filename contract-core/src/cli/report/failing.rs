//! The first failing runs, cut down to what a page shows.

use std::ops::Range;

use crate::cli::words::{excerpt, role_name};
use crate::metrics::cut;
use crate::{Attempt, Record};

/// Whether a run missed what its case expects, or, where nothing is expected, ended without a valid value.
pub(in crate::cli) fn has_failed(record: &Record) -> bool {
    !record.case.as_ref().and_then(|case| case.expectations_met).unwrap_or(record.role.is_some())
}

/// A word or two for how a failing run ended, and a line on why.
pub(in crate::cli) fn why_failed(record: &Record) -> (String, String) {
    let Some(failure) = &record.failure else {
        let unmet = record.case.as_ref().map(|case| case.unmet.join(", ")).unwrap_or_default();
        let answer = record.role.map_or("value".into(), role_name);
        return ("unexpected".into(), excerpt(&format!("a valid {answer}; not as expected: {unmet}"), 200));
    };
    let found: Vec<_> =
        failure.violations.iter().take(8).map(|found| format!("{} [{}]", found.path, found.code)).collect();
    let why = if found.is_empty() { failure.summary.clone() } else { found.join(", ") };
    (failure.kind.to_string(), excerpt(&why, 200))
}

#[derive(Default)]
pub(super) struct FailingRuns {
    pub total: u64,
    pub first: Vec<FailingRun>,
}

pub(super) struct FailingRun {
    pub name: String,
    pub ending: String,
    pub why: String,
    pub attempts: Vec<ShownAttempt>,
}

pub(super) struct ShownAttempt {
    pub number: usize,
    pub model: String,
    pub verdict: String,
    pub latency_ms: u64,
    pub text: String,
    pub masked: bool,
    /// The parts of `text` that are at fault: in order, and apart.
    pub marks: Vec<Range<usize>>,
    /// Each one's path, message and code.
    pub violations: Vec<[String; 3]>,
    pub more_violations: usize,
}

impl FailingRuns {
    pub fn add(&mut self, record: &Record) {
        if !has_failed(record) {
            return;
        }
        self.total += 1;
        if self.first.len() == 100 {
            return;
        }
        let name = match &record.case {
            Some(case) if case.repeat > 1 => format!("{} ({})", excerpt(&case.id, 100), case.repeat),
            Some(case) => excerpt(&case.id, 100),
            None => excerpt(&record.trace_id, 100),
        };
        let (ending, why) = why_failed(record);
        let last = record.attempts.len();
        let shown = (1..).zip(&record.attempts).filter(|&(number, _)| number <= 5 || number == last);
        let attempts = shown.map(|(number, attempt)| ShownAttempt::new(number, attempt, record)).collect();
        self.first.push(FailingRun { name, ending, why, attempts });
    }
}

impl ShownAttempt {
    const TEXT: usize = 2000;

    fn new(number: usize, attempt: &Attempt, record: &Record) -> Self {
        let calls = attempt.tool_calls.iter().map(|call| format!("{}({})", call.name, call.arguments));
        let text = attempt.text.clone().unwrap_or_else(|| calls.collect::<Vec<_>>().join("\n"));
        let found = attempt.failure.as_ref().map_or(&[][..], |failure| &failure.violations);
        let shown = &found[..found.len().min(8)];
        let omitted = attempt.failure.as_ref().map_or(0, |failure| failure.omitted);
        // Spans point into the text that was judged, which masking makes another than the stored one.
        let has_true_spans = attempt.text.is_some() && !attempt.masked && attempt.tool_calls.is_empty();
        let spans = shown.iter().filter_map(|found| found.span.clone()).filter(|_| has_true_spans);
        Self {
            number,
            model: excerpt(&record.model_of(attempt).name, 100),
            verdict: attempt
                .failure
                .as_ref()
                .map_or("passed every gate".into(), |failure| excerpt(&failure.summary, 200)),
            latency_ms: attempt.latency_ms,
            marks: marks(cut(&text, Self::TEXT), spans.collect()),
            text: excerpt(&text, Self::TEXT),
            masked: attempt.masked,
            violations: shown
                .iter()
                .map(|found| [&found.path, &found.message, &found.code].map(|part| excerpt(part, 200)))
                .collect(),
            more_violations: (found.len() - shown.len()).saturating_add(omitted),
        }
    }
}

/// Where one span holds another, the inner one says more.
fn marks(text: &str, mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.retain(|span| {
        text.get(span.clone()).is_some_and(|part| !part.is_empty() && part.len() < text.len())
    });
    spans.sort_by_key(|span| (span.end, span.len()));
    spans.dedup_by(|later, earlier| later.start < earlier.end);
    spans
}
