//! Which runs are still to be made, given the records that are there.

use std::collections::{HashMap, HashSet};

use super::Eval;
use super::store::Fate;
use super::tally::Tally;
use crate::cli::cases::Case;
use crate::metrics::was_answered;
use crate::{CaseRecord, Identity, Record};

pub(super) struct Plan<'a> {
    cases: Vec<Case>,
    identity: Identity,
    options: &'a Eval,
    /// The cases that have an id of their own, or have taken one from a record.
    by_id: HashMap<String, usize>,
    /// The others by fingerprint, the first last. Having only a position, they are known by what they hold.
    nameless: HashMap<String, Vec<usize>>,
    /// Runs, each as its repeat and its case's index, which is the order that they are made in.
    done: HashSet<(u32, usize)>,
    /// The last run that no model answered.
    last_unanswered: Option<(u32, usize)>,
    tally: Tally,
}

impl<'a> Plan<'a> {
    pub fn new(cases: Vec<Case>, identity: &Identity, options: &'a Eval) -> Self {
        let (mut by_id, mut nameless) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for (index, case) in cases.iter().enumerate().rev() {
            if case.has_own_id {
                by_id.insert(case.id.clone(), index);
            } else {
                nameless.entry(case.fingerprint.clone()).or_default().push(index);
            }
        }
        let tally = Tally::new(cases.len() as u64 * u64::from(options.repeats.get()));
        Self {
            cases,
            identity: identity.clone(),
            options,
            by_id,
            nameless,
            done: HashSet::new(),
            last_unanswered: None,
            tally,
        }
    }

    /// Counts a record from before resuming as done, or says why it is of another evaluation.
    pub fn take_in(&mut self, record: &Record) -> Result<Fate, String> {
        const WAY_OUT: &str = "give --records a new file";
        let Some(case) = &record.case else {
            return Err(format!("this record is not from `eval`; {WAY_OUT}"));
        };
        let (index, difference) = (self.index_of(case), self.difference(record));
        // No model answered, so nothing was paid. An outage, a wrong name or a prompt that has since been
        // shortened is no result to keep.
        if !record.attempts.iter().any(was_answered) && (index.is_some() || difference.is_none()) {
            self.last_unanswered = index.map(|index| (case.repeat, index)).or(self.last_unanswered);
            return Ok(Fate::Dropped);
        }
        if let Some(difference) = difference {
            return Err(format!("this record is of another evaluation: {difference}; {WAY_OUT}"));
        }
        let Some(index) = index else {
            return Err(format!(
                "case `{}` has changed or gone since this record (--system counts too); delete its records, or {WAY_OUT}",
                case.id
            ));
        };
        if (1..=self.options.repeats.get()).contains(&case.repeat) && self.done.insert((case.repeat, index)) {
            self.tally.add_earlier(record);
        }
        Ok(Fate::Kept)
    }

    fn index_of(&mut self, case: &CaseRecord) -> Option<usize> {
        if let Some(&index) = self.by_id.get(&case.id) {
            return (self.cases[index].fingerprint == case.fingerprint).then_some(index);
        }
        let index = self.nameless.get_mut(&case.fingerprint)?.pop()?;
        self.cases[index].id.clone_from(&case.id);
        self.by_id.insert(case.id.clone(), index);
        Some(index)
    }

    fn difference(&self, record: &Record) -> Option<String> {
        let (Record { contract, model, .. }, identity, options) = (record, &self.identity, self.options);
        // Twelve digits, for serde_json may read a float back one step off.
        let temperature =
            |value: Option<f64>| value.and_then(|value| format!("{value:.12}").parse::<f64>().ok());
        fn differ<T: ToString>(what: &str, stored: Option<T>, now: Option<T>) -> Option<String> {
            let [stored, now] = [stored, now]
                .map(|value| value.map_or("unset".into(), |value| format!("`{}`", value.to_string())));
            (stored != now).then(|| format!("its {what} is {stored}, not {now}"))
        }
        differ("contract", Some(&*contract.name), Some(identity.name()))
            .or_else(|| differ("contract version", contract.version.as_deref(), identity.version()))
            .or_else(|| {
                differ(
                    "schema fingerprint",
                    Some(&*contract.schema_fingerprint),
                    Some(identity.schema_fingerprint()),
                )
            })
            .or_else(|| {
                differ(
                    "rules fingerprint",
                    Some(&*contract.rules_fingerprint),
                    Some(identity.rules_fingerprint()),
                )
            })
            .or_else(|| differ("provider", Some(model.provider), Some(options.provider)))
            .or_else(|| differ("model", Some(&model.name), Some(&options.model)))
            .or_else(|| {
                differ("temperature", temperature(model.temperature), temperature(options.temperature))
            })
            .or_else(|| differ("output budget", model.max_output_tokens, options.max_output_tokens))
            .or_else(|| differ("task", record.task.as_ref(), options.task.as_ref()))
            .or_else(|| {
                differ("prompt version", record.prompt_version.as_ref(), options.prompt_version.as_ref())
            })
    }

    /// A new case without an id may stand where an older one stood, and then gets a number past the last.
    pub fn settle_ids(&mut self) {
        let mut spare = (self.cases.len() + 1..)
            .map(|number| format!("#{number}"))
            .filter(|id| !self.by_id.contains_key(id));
        for (index, case) in self.cases.iter_mut().enumerate() {
            if self.by_id.get(&case.id).is_some_and(|&owner| owner != index) {
                case.id = spare.next().unwrap_or_default();
            }
        }
    }

    pub fn take_tally(&mut self) -> Tally {
        std::mem::take(&mut self.tally)
    }

    /// Every case once before any twice, so that an evaluation that is stopped early is still an even one.
    ///
    /// It goes on after the last run that got no answer, and comes back to those before it at the end. Otherwise
    /// a few cases that the server always fails on would stop each resumption at its start.
    pub fn runs(&self) -> impl Iterator<Item = (&Case, u32)> {
        let all = (1..=self.options.repeats.get())
            .flat_map(|repeat| (0..self.cases.len()).map(move |index| (repeat, index)));
        let is_passed = |run: &(u32, usize)| Some(*run) <= self.last_unanswered;
        let in_turn = all.clone().skip_while(is_passed).chain(all.take_while(is_passed));
        in_turn.filter(|run| !self.done.contains(run)).map(|(repeat, index)| (&self.cases[index], repeat))
    }
}
