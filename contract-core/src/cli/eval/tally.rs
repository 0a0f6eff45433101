//! What the runs made now and before resuming come to.

use crate::Record;
use crate::cli::Finding;
use crate::cli::report::{has_failed, why_failed};
use crate::cli::words::{count, excerpt, fraction, grouped, row, table};
use crate::failure::escape_controls;
use crate::metrics::{Measure, Metrics, was_answered};

#[derive(Default)]
pub(super) struct Tally {
    pub planned: u64,
    pub done: u64,
    pub earlier: u64,
    pub failed: u64,
    /// Failed runs that had a reply, and got none when they asked again.
    cut_off: u64,
    first_failures: Vec<Vec<String>>,
    metrics: Metrics,
}

impl Tally {
    pub fn new(planned: u64) -> Self {
        Self { planned, ..Self::default() }
    }

    pub fn add_earlier(&mut self, record: &Record) {
        self.earlier += 1;
        self.add(record);
    }

    pub fn add(&mut self, record: &Record) {
        self.metrics.add(record);
        self.done += 1;
        self.failed += u64::from(has_failed(record));
        let is_cut_off = record.attempts.iter().any(was_answered)
            && record.attempts.last().is_some_and(|last| !was_answered(last));
        self.cut_off += u64::from(is_cut_off && has_failed(record));
        if let Some(case) =
            record.case.as_ref().filter(|_| has_failed(record) && self.first_failures.len() < 20)
        {
            let (ending, why) = why_failed(record);
            self.first_failures.push(row![
                "",
                excerpt(&case.id, 40),
                format!("run {}", case.repeat),
                ending,
                why
            ]);
        }
    }

    /// The verdict on an evaluation whose records are in `path`.
    pub fn finding(&self, path: &str, mut warnings: Vec<String>) -> Finding {
        // To make them again would pay twice, and would drop poor first attempts from the rates.
        if self.cut_off > 0 {
            warnings.push(format!(
                "{} failed because a retry got no reply; resuming keeps such a run unless its record is deleted",
                count(self.cut_off, "run")
            ));
        }
        let Self { done, earlier, failed, .. } = *self;
        let resumed =
            if earlier > 0 { format!(", {} of them from before", grouped(earlier)) } else { String::new() };
        let (path, passed) = (escape_controls(path), grouped(done - failed));
        let mut text = format!(
            "{} in {path}{resumed}: {passed} passed, {} failed\n\n",
            count(done, "run"),
            grouped(failed)
        );
        let total = self.metrics.total();
        let shown = [
            Measure::FirstAttemptAcceptance,
            Measure::FinalAcceptance,
            Measure::Abstention,
            Measure::ExpectationsMet,
        ];
        text += &table(
            "lrr",
            &shown.map(|measure| row![measure, total.rate(measure), fraction(total.rate(measure))]),
        );
        if failed > 0 {
            text += &format!("\nFailed\n{}", table("lllll", &self.first_failures));
        }
        if failed > self.first_failures.len() as u64 {
            text += &format!("  and {} more\n", grouped(failed - self.first_failures.len() as u64));
        }
        Finding::new(failed == 0, text, warnings)
    }
}
