//! Making the runs, a few at a time.

use std::io::{IsTerminal, Write};
use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, pending, select};
use futures_util::stream::{FuturesUnordered, StreamExt};
use indicatif::{ProgressBar, ProgressStyle};

use super::plan::Plan;
use super::store::Store;
use super::tally::Tally;
use super::{Eval, Setting};
use crate::cli::cases::Case;
use crate::cli::report::{has_failed, why_failed};
use crate::cli::words::{count, excerpt, grouped};
use crate::cli::{Error, Finding};
use crate::failure::{Cause, escape_controls};
use crate::metrics::was_answered;
use crate::{CaseRecord, Client, Failure, FailureKind, Record, Task};

pub(super) struct Batch<'a> {
    client: &'a Client,
    options: &'a Eval,
    setting: Setting,
    store: &'a mut Store,
    tally: Tally,
    bar: ProgressBar,
    /// Runs that no model answered, for a reason that lies outside their case.
    unreached: u64,
    unreached_in_a_row: u64,
    answered: u64,
    /// The last failure of a run that no model answered.
    trouble: String,
    /// Why no more runs are begun.
    stop: Option<String>,
}

/// How long runs that are under way get to end after an interruption.
const GRACE: Duration = Duration::from_secs(20);

impl<'a> Batch<'a> {
    pub fn new(
        client: &'a Client,
        options: &'a Eval,
        setting: Setting,
        store: &'a mut Store,
        tally: Tally,
    ) -> Self {
        let bar =
            if setting == Setting::Program { ProgressBar::new(tally.planned) } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs{msg}, {eta} left");
        let bar =
            bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())).with_position(tally.done);
        bar.reset_eta();
        let (trouble, answered) = (String::new(), tally.earlier);
        Self {
            client,
            options,
            setting,
            store,
            tally,
            bar,
            unreached: 0,
            unreached_in_a_row: 0,
            answered,
            trouble,
            stop: None,
        }
    }

    pub async fn run(&mut self, plan: &Plan<'_>) -> Result<(), Error> {
        let (mut waiting, mut under_way, setting) = (plan.runs(), FuturesUnordered::new(), self.setting);
        let (mut signal, mut is_ending) = (Box::pin(Either::Left(interruption(setting))), false);
        self.bar.tick();
        loop {
            while self.stop.is_none() && under_way.len() < self.options.concurrency.get() as usize {
                let Some((case, repeat)) = waiting.next() else { break };
                under_way.push(run_case(self.client, self.options, case, repeat));
            }
            match select(signal.as_mut(), pin!(under_way.next())).await {
                Either::Right((Some((record, failure)), _)) => self.take_in(&record, failure)?,
                Either::Right((None, _)) => return Ok(()),
                Either::Left(_) if is_ending => return Ok(()),
                Either::Left(_) => {
                    self.say(
                        "Stopping: the runs under way get 20 s to end. Press Ctrl-C again to drop them.",
                    );
                    (self.stop, is_ending) = (Some("interrupted".into()), true);
                    signal.set(Either::Right(async move {
                        drop(tokio::time::timeout(GRACE, interruption(setting)).await)
                    }));
                }
            }
        }
    }

    fn take_in(&mut self, record: &Record, failure: Option<Failure>) -> Result<(), Error> {
        match failure.filter(|_| !record.attempts.iter().any(was_answered)) {
            None => (self.answered, self.unreached_in_a_row) = (self.answered + 1, 0),
            Some(failure) => {
                let words =
                    failure.detail().map(|words| format!(" ({})", excerpt(words, 300))).unwrap_or_default();
                self.trouble = with_flags(&failure) + &words;
                let Some(last) = record.attempts.last() else {
                    let id = record.case.as_ref().map_or("", |case| &case.id);
                    self.stop.get_or_insert_with(|| format!("case `{id}` could not begin: {}", self.trouble));
                    return Ok(());
                };
                if !blames_case(last.http_status, &failure) {
                    (self.unreached, self.unreached_in_a_row) =
                        (self.unreached + 1, self.unreached_in_a_row + 1);
                    if failure.kind() == FailureKind::Request || self.unreached_in_a_row >= 4 {
                        self.stop.get_or_insert_with(|| self.trouble.clone());
                    }
                }
            }
        }
        self.store.add(record)?;
        self.tally.add(record);
        self.show_progress(record);
        Ok(())
    }

    fn show_progress(&self, record: &Record) {
        let Tally { done, planned, failed, .. } = self.tally;
        self.bar.set_message(format!(", {failed} failed"));
        self.bar.set_position(done);
        // A log has no bar, and gets at most about a hundred lines.
        if !std::io::stderr().is_terminal() && (done % planned.div_ceil(100) == 0 || done == planned) {
            let id = record.case.as_ref().map_or("", |case| &case.id);
            let ending = if has_failed(record) { why_failed(record).0 } else { "passed".into() };
            self.say(&format!("[{done}/{planned}] {}: {ending}", escape_controls(id)));
        }
    }

    fn say(&self, line: &str) {
        if self.setting == Setting::Program {
            // Progress that cannot be shown is no reason to stop paid work.
            self.bar.suspend(|| drop(writeln!(std::io::stderr(), "{line}")));
        }
    }

    pub fn finish(self, warnings: Vec<String>) -> Result<Finding, Error> {
        self.bar.finish_and_clear();
        let Tally { planned, done, .. } = self.tally;
        let path = self.options.records.display().to_string();
        let problem = match &self.stop {
            Some(why) if done < planned || self.unreached > 0 => Some(format!("stopped: {why}")),
            _ if self.answered == 0 => Some(format!("no run got a reply: {}", self.trouble)),
            _ if self.unreached > 0 => {
                Some(format!("{} got no reply: {}", count(self.unreached, "run"), self.trouble))
            }
            _ => None,
        };
        if let Some(problem) = problem {
            warnings.iter().for_each(|warning| self.say(&format!("warning: {}", escape_controls(warning))));
            let (answered, planned) = (grouped(self.answered), count(planned, "run"));
            return Err(Error::new(format_args!(
                "{problem}. {path} has replies for {answered} of {planned}; the same command makes the rest"
            )));
        }

        Ok(self.tally.finding(&path, warnings))
    }
}

/// Ends at Ctrl-C, or at the SIGTERM with which `timeout`, CI and containers stop a program.
async fn interruption(setting: Setting) {
    if setting == Setting::Library {
        return pending().await;
    }
    let terminated = async {
        #[cfg(unix)]
        if let Ok(mut signal) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
            return signal.recv().await.unwrap_or_default();
        }
        pending().await
    };
    if let Either::Left((Err(_), terminated)) = select(pin!(tokio::signal::ctrl_c()), pin!(terminated)).await
    {
        terminated.await;
    }
}

/// Whether the server refused this one request, as for a prompt that is too long. Some providers have the same
/// status for a bad key, a spent quota or a refused schema, and name that cause.
fn blames_case(status: Option<u16>, failure: &Failure) -> bool {
    matches!(status, Some(400 | 413 | 422)) && failure.cause().is_none()
}

/// The library's advice names methods, which a command line does not have.
fn with_flags(failure: &Failure) -> String {
    let advice = match failure.cause() {
        Some(Cause::NoKey | Cause::KeyInUrl) => "give --api-key-env",
        Some(Cause::NoBaseUrl) => "give --base-url",
        Some(Cause::KeyOverPlainHttp) => "use https, or give --allow-plain-http",
        Some(Cause::AnyPrompt) | None => return failure.to_string(),
    };
    format!("{} failure: {}: {advice}", failure.kind(), failure.summary())
}

async fn run_case(client: &Client, options: &Eval, case: &Case, repeat: u32) -> (Record, Option<Failure>) {
    let mut task = Task::new(&case.prompt);
    task = case.system.iter().fold(task, Task::system);
    task = options.task.iter().fold(task, Task::name);
    task = options.prompt_version.iter().fold(task, Task::prompt_version);
    task = options.max_output_tokens.into_iter().fold(task, Task::max_output_tokens);
    task = options.temperature.into_iter().fold(task, Task::temperature);

    let (mut record, result) = case.contract.ask(client, task).await;
    let unmet = (!case.expect.is_empty()).then(|| case.expect.unmet(&record, result.as_deref().ok()));
    record.case = Some(CaseRecord {
        id: case.id.clone(),
        repeat,
        fingerprint: case.fingerprint.clone(),
        pinned: case.pinned,
        expectations_met: unmet.as_ref().map(Vec::is_empty),
        unmet: unmet.unwrap_or_default(),
    });
    (record, result.err())
}
