//! `replay`: stored replies, judged by today's contract.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use super::cases::{Case, context_hash, read_cases};
use super::input::{Lines, at_most_one_stdin, name_of};
use super::registry::{Bound, Entry};
use super::words::{count, excerpt, grouped, role_name, row, table};
use super::{Contracts, Error, Finding};
use crate::shape::Layout;
use crate::{Attempt, Completion, FailureKind, Gate, Provider, Record, Role};

/// Put stored replies through today's contract, without a model, and list the verdicts that changed.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Replay {
    /// The contract.
    pub name: String,
    /// The record file.
    pub records: PathBuf,
    /// The data set, for the contexts. A record from production takes the case whose `id` is its trace id.
    #[arg(long, value_name = "FILE")]
    pub cases: Option<PathBuf>,
    /// Leave out lines that are no records, with a warning, in place of stopping at the first.
    #[arg(long)]
    pub skip_bad_lines: bool,
}

impl Replay {
    /// A replay with no contexts.
    pub fn new(name: impl Into<String>, records: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), records: records.into(), cases: None, skip_bad_lines: false }
    }
}

impl Contracts {
    /// The `replay` command. It passes where no verdict changed, and cannot run where no reply can be replayed.
    pub fn replay(&self, options: &Replay) -> Result<Finding, Error> {
        let entry = self.entry(&options.name)?;
        at_most_one_stdin(options.cases.iter().chain([&options.records]))?;
        let cases = options.cases.as_deref().map(|path| read_cases(path, entry, None)).transpose()?;
        let (cases, mut warnings) = cases.unwrap_or_default();
        let (contexts, identity) = (Contexts::new(entry, &cases), (entry.identity)());

        let mut replayer = Replayer { entry, layouts: HashMap::new(), tally: Tally::default() };
        let mut lines = Lines::open(&options.records)?.skip_bad_lines(options.skip_bad_lines);
        while let Some(record) = lines.next_record()? {
            if record.contract.name == identity.name() {
                replayer.replay(&record, contexts.of(&record))?;
            } else {
                replayer.tally.other_contracts += 1;
            }
        }
        warnings.extend(lines.into_warnings());

        let tally = replayer.tally;
        if tally.replayed == 0 {
            let why = tally.left_out().iter().map(|line| format!("; {line}")).collect::<String>();
            let file = name_of(&options.records);
            return Err(Error::new(format_args!(
                "{file} has no reply of `{}` that can be replayed{why}",
                identity.name()
            )));
        }
        if tally.without_context > 0 {
            let way_out =
                if options.cases.is_some() { "no case has their context" } else { "give --cases FILE" };
            let replies = count(tally.without_context, "reply");
            warnings.push(format!("the rules were not checked for {replies}: {way_out}"));
        }
        Ok(Finding::new(tally.changed == 0, tally.render(), warnings))
    }
}

struct Contexts<'a> {
    /// For a contract that needs no context.
    for_all: Option<Box<dyn Bound>>,
    by_hash: HashMap<&'a str, &'a Case>,
    by_id: HashMap<&'a str, &'a Case>,
}

impl<'a> Contexts<'a> {
    fn new(entry: &Entry, cases: &'a [Case]) -> Self {
        Self {
            for_all: entry.bind(None, "").ok(),
            by_hash: cases.iter().map(|case| (context_hash(&case.fingerprint), case)).collect(),
            by_id: cases.iter().map(|case| (&*case.id, case)).collect(),
        }
    }

    /// The very context that a run had. Under another, a verdict would change for no reason of the contract's.
    fn of(&self, record: &Record) -> Option<&dyn Bound> {
        let case = match &record.case {
            Some(case) => self.by_hash.get(context_hash(&case.fingerprint)),
            None => self.by_id.get(&*record.trace_id),
        };
        self.for_all.as_deref().or(case.map(|case| &*case.contract))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    /// With its role, where that is known.
    Valid(Option<Role>),
    /// It passes the parse and schema gates, and there is no context to go on with.
    FitsSchema,
    Failed(FailureKind),
}

impl Verdict {
    /// What the contract said at the time. A look-up is no part of it.
    fn stored(attempt: &Attempt, record: &Record) -> Self {
        match &attempt.failure {
            None => Self::Valid(record.role),
            Some(failure) if failure.gate == Gate::Lookup => Self::Valid(None),
            Some(failure) => Self::Failed(failure.kind),
        }
    }

    fn contradicts(self, stored: Self) -> bool {
        match (stored, self) {
            (_, Self::FitsSchema) => matches!(stored, Self::Failed(FailureKind::Parse | FailureKind::Schema)),
            (Self::Valid(None), Self::Valid(_)) => false,
            _ => stored != self,
        }
    }

    fn words(self) -> String {
        match self {
            Self::Valid(None | Some(Role::Success)) => "valid".into(),
            Self::Valid(Some(role)) => format!("valid {}", role_name(role)),
            Self::FitsSchema => "fits the schema".into(),
            Self::Failed(kind) => format!("{kind} failure"),
        }
    }
}

struct Replayer<'a> {
    entry: &'a Entry,
    layouts: HashMap<Provider, Layout>,
    tally: Tally,
}

impl Replayer<'_> {
    fn replay(&mut self, record: &Record, contract: Option<&dyn Bound>) -> Result<(), Error> {
        for (number, attempt) in (1..).zip(&record.attempts) {
            let mut text = match replayable_text(attempt, record) {
                Ok(text) => text.to_owned(),
                Err(why) => {
                    *self.tally.not_replayable.entry(why).or_default() += 1;
                    continue;
                }
            };
            let layout = self.layout(record.model_of(attempt).provider)?;
            let read = |text: &str| (self.entry.read)(text, layout);
            crate::run::mend(&mut text, &attempt.repairs, &mut Vec::new(), &read);
            let result = match contract {
                Some(contract) => {
                    contract.judge(text.as_bytes(), layout).map(|role| Verdict::Valid(Some(role)))
                }
                None => read(&text).map(|()| Verdict::FitsSchema),
            };
            let stored = Verdict::stored(attempt, record);
            let now =
                result.as_ref().map_or_else(|failure| Verdict::Failed(failure.kind()), |verdict| *verdict);

            let tally = &mut self.tally;
            tally.replayed += 1;
            tally.without_context += u64::from(now == Verdict::FitsSchema);
            tally.changed += u64::from(now.contradicts(stored));
            if now.contradicts(stored) && tally.first_changes.len() < 1000 {
                let name = record
                    .case
                    .as_ref()
                    .map_or(record.trace_id.clone(), |case| format!("{} run {}", case.id, case.repeat));
                let found = result.err().map(|failure| {
                    failure.violations().iter().take(3).map(ToString::to_string).collect::<Vec<_>>()
                });
                let why = excerpt(&found.unwrap_or_default().join("; "), 300);
                tally.first_changes.push(row![excerpt(&name, 60), number, stored.words(), now.words(), why]);
            }
        }
        Ok(())
    }

    fn layout(&mut self, provider: Provider) -> Result<Layout, Error> {
        if let Some(&layout) = self.layouts.get(&provider) {
            return Ok(layout);
        }
        let layout = (self.entry.lower)(provider).map_err(Error::new)?.layout;
        self.layouts.insert(provider, layout);
        Ok(layout)
    }
}

fn replayable_text<'a>(attempt: &'a Attempt, record: &Record) -> Result<&'a str, &'static str> {
    let never_judged = attempt.failure.as_ref().is_some_and(|failure| failure.gate == Gate::Completion);
    match &attempt.text {
        _ if attempt.completion == Completion::ToolCall => Err("tool calls"),
        _ if attempt.completion != Completion::Completed || never_judged => Err("not completed"),
        _ if attempt.masked => Err("masked"),
        _ if record.model_of(attempt).custom_dialect => Err("in a custom dialect"),
        text => text.as_deref().ok_or("without text"),
    }
}

#[derive(Default)]
struct Tally {
    replayed: u64,
    changed: u64,
    without_context: u64,
    other_contracts: u64,
    not_replayable: BTreeMap<&'static str, u64>,
    first_changes: Vec<Vec<String>>,
}

impl Tally {
    fn left_out(&self) -> Vec<String> {
        let reasons: Vec<_> =
            self.not_replayable.iter().map(|(why, replies)| format!("{} {why}", grouped(*replies))).collect();
        let replies = grouped(self.not_replayable.values().sum());
        let not_replayable =
            (!reasons.is_empty()).then(|| format!("{replies} not replayable ({})", reasons.join(", ")));
        let others = (self.other_contracts > 0)
            .then(|| format!("{} of other contracts", count(self.other_contracts, "record")));
        not_replayable.into_iter().chain(others).collect()
    }

    fn render(&self) -> String {
        let mut text = String::new();
        if self.changed > 0 {
            text = table(
                "lrlll",
                &[&[row!["Run", "attempt", "was", "is now"]], &self.first_changes[..]].concat(),
            );
            let more = self.changed - self.first_changes.len() as u64;
            text += &if more > 0 { format!("and {} more\n\n", grouped(more)) } else { "\n".into() };
        }
        let mut parts = vec![
            format!("{} replayed", count(self.replayed, "reply")),
            format!("{} changed", count(self.changed, "verdict")),
        ];
        parts.extend(
            (self.without_context > 0)
                .then(|| format!("{} checked against the schema only", grouped(self.without_context))),
        );
        parts.extend(self.left_out());
        text + &parts.join(", ") + "\n"
    }
}
