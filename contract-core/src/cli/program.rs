//! From arguments to output and an exit code.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use super::eval::Setting;
use super::{Check, Compare, Contracts, Diff, Error, Eval, Finding, Replay, Report, Schema, Snapshot};

/// Check, measure and compare what models write for these contracts.
#[derive(Parser)]
#[command(name = "contracts", max_term_width = 100)]
enum Command {
    Schema(Schema),
    Check(Check),
    Eval(Eval),
    Report(Report),
    Compare(Compare),
    Replay(Replay),
    Snapshot(Snapshot),
    Diff(Diff),
}

impl Contracts {
    /// Runs the command that the program was started with.
    ///
    /// Results go to standard output and progress to standard error. The exit code is 0 for passed, 1 for
    /// judged and failed, and 2 for could not run.
    pub fn main(&self) -> ExitCode {
        let command = self.parse(std::env::args_os()).unwrap_or_else(|usage| usage.exit());
        // Where standard error is closed too, the exit code is all that can be said.
        let say = |label: &str, message: &str| drop(writeln!(io::stderr(), "{label}: {message}"));
        let printed = self.dispatch(&command, Setting::Program).and_then(|finding| {
            finding.warnings.iter().for_each(|warning| say("warning", warning));
            let mut out = io::stdout().lock();
            match out.write_all(finding.text.as_bytes()).and_then(|()| out.flush()) {
                // A reader such as `head` has seen enough. That does not change the verdict.
                Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                    Err(Error::io("write to", "standard output", cause))
                }
                _ => Ok(finding.passed),
            }
        });
        match printed {
            Ok(passed) => ExitCode::from(u8::from(!passed)),
            Err(error) => {
                say("error", &error.to_string());
                ExitCode::from(2)
            }
        }
    }

    /// Runs a command as it would be typed after the program's name, such as `["diff", "snapshots"]`, and
    /// prints nothing.
    pub fn run(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Finding, Error> {
        match self.parse(std::iter::once("contracts".into()).chain(arguments.into_iter().map(Into::into))) {
            Ok(command) => self.dispatch(&command, Setting::Library),
            Err(usage) if usage.use_stderr() => {
                Err(Error::new(usage.to_string().split_whitespace().collect::<Vec<_>>().join(" ")))
            }
            Err(help) => Ok(Finding::new(true, help.to_string(), Vec::new())),
        }
    }

    fn parse(&self, arguments: impl Iterator<Item = OsString>) -> Result<Command, clap::Error> {
        let help = format!(
            "Contracts: {}\nA file named `-` is standard input. Exit codes: 0 passed, 1 judged and failed, 2 could not run.",
            self.names()
        );
        Command::from_arg_matches(&Command::command().after_help(help).try_get_matches_from(arguments)?)
    }

    fn dispatch(&self, command: &Command, setting: Setting) -> Result<Finding, Error> {
        match command {
            Command::Schema(options) => self.schema(options),
            Command::Check(options) => self.check(options),
            Command::Eval(options) => self.evaluate(options, setting),
            Command::Report(options) => self.report(options),
            Command::Compare(options) => self.compare(options),
            Command::Replay(options) => self.replay(options),
            Command::Snapshot(options) => self.snapshot(options),
            Command::Diff(options) => self.diff(options),
        }
    }
}
