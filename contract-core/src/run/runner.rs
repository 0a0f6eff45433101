//! The settings that runs start from.

use std::fmt;
use std::sync::Arc;
use std::time::Instant;

use serde_json::Value;

use super::goal::{Form, Goal};
use super::journal::Journal;
use super::progress::{Leg, Progress};
use super::step::{Machine, Step};
use super::{Recovery, Task};
use crate::failure::{Failure, FailureKind};
use crate::json::Limits;
use crate::provider::{Provider, Request};
use crate::record::ModelRecord;
use crate::{Accepts, Call, ContextOf, Contract, NoContext, Target};

pub(super) type Clock = Arc<dyn Fn() -> Instant + Send + Sync>;

/// Starts runs that do no I/O: each [`Step`] says what to send, and takes the reply.
///
/// `Client` (feature `client`) is a loop over this. Drive it yourself to use another HTTP client or SDK.
///
/// ```
/// use contract_core::{Contract, Provider, Reply, Runner, Step};
///
/// #[derive(Debug, Contract)]
/// struct Rating {
///     #[contract(range = 1..=5)]
///     stars: u8,
/// }
///
/// let mut replies = [r#"{"stars": 9}"#, r#"{"stars": 5}"#].into_iter().map(Reply::completed);
/// let mut step = Runner::new(Provider::Anthropic, "model").start::<Rating>("Rate this review: …");
/// let run = loop {
///     step = match step {
///         // Wait for `pending.delay()`, and send `pending.request()`.
///         Step::Send(pending) => pending.receive(replies.next().unwrap()),
///         Step::Check(candidate) => candidate.accept(),
///         Step::Done(run) => break run,
///     };
/// };
/// assert_eq!(run.result?.stars, 5);
/// assert_eq!(run.record.attempts.len(), 2);
/// # Ok::<(), contract_core::Failure>(())
/// ```
#[derive(Clone)]
pub struct Runner {
    model: Model,
    fallback: Option<Model>,
    recovery: Recovery,
    limits: Limits,
    raw_records: bool,
    clock: Clock,
}

#[derive(Clone)]
struct Model {
    target: Target,
    name: String,
    patches: Vec<Value>,
    output_ceiling: u32,
    streaming: bool,
}

impl Runner {
    /// Runs against `model` at `provider`, with the default [`Recovery`].
    pub fn new(provider: impl Into<Target>, model: impl Into<String>) -> Self {
        let (target, name) = (provider.into(), model.into());
        Self {
            model: Model { target, name, patches: Vec::new(), output_ceiling: u32::MAX, streaming: false },
            fallback: None,
            recovery: Recovery::new(),
            limits: Limits::new(),
            raw_records: false,
            clock: Arc::new(Instant::now),
        }
    }

    /// Sets the budgets, the deadline, the cap and the mechanical repairs.
    #[must_use]
    pub fn recovery(mut self, recovery: Recovery) -> Self {
        self.recovery = recovery;
        self
    }

    /// Sets the limits that replies are read under.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Adds an object of fields to every request body. Objects merge key by key at every level, `null` removes
    /// a key, and any other value replaces what was there.
    #[must_use]
    pub fn extra_body(mut self, fields: Value) -> Self {
        self.model.patches.push(fields);
        self
    }

    /// Sets the largest output budget to ask of this model, however often it is cut off.
    #[must_use]
    pub fn output_ceiling(mut self, tokens: u32) -> Self {
        self.model.output_ceiling = tokens;
        self
    }

    /// Asks for replies as streams.
    #[must_use]
    pub fn streaming(mut self) -> Self {
        self.model.streaming = true;
        self.fallback.iter_mut().for_each(|model| model.streaming = true);
        self
    }

    /// Sets a model that takes over, from the task alone, once this one has failed. It does not after
    /// `Refusal`, `Policy`, `Review` or `Lookup`.
    ///
    /// Of `other`, the provider, model, extra body and output ceiling count; the rest is this runner's.
    #[must_use]
    pub fn fallback(mut self, other: Self) -> Self {
        self.fallback = Some(Model { streaming: self.model.streaming, ..other.model });
        self
    }

    /// Keeps [sensitive](crate::Sensitive) values in records, for a protected store.
    #[must_use]
    pub fn raw_records(mut self) -> Self {
        self.raw_records = true;
        self
    }

    /// Replaces the clock that latencies and the deadline go by.
    #[must_use]
    pub fn clock(mut self, now: impl Fn() -> Instant + Send + Sync + 'static) -> Self {
        self.clock = Arc::new(now);
        self
    }

    /// Starts a run for a contract that needs no context.
    pub fn start<T: Accepts<NoContext>>(&self, task: impl Into<Task>) -> Step<'static, T> {
        self.start_with(task, &NoContext)
    }

    /// Starts a run.
    pub fn start_with<'c, T: Contract>(
        &self,
        task: impl Into<Task>,
        ctx: &'c (impl ContextOf<T> + Sync + ?Sized),
    ) -> Step<'c, T> {
        self.begin(&task.into(), Goal::answer(ctx), Ok(()))
    }

    /// Starts a run that offers `T` as tools, where it needs no context.
    pub fn start_tools<T: Accepts<NoContext>>(
        &self,
        task: impl Into<Task>,
    ) -> Step<'static, T, Vec<Call<T>>> {
        self.start_tools_with(task, &NoContext)
    }

    /// Starts a run that offers `T` as tools. It gives every call or none.
    pub fn start_tools_with<'c, T: Contract>(
        &self,
        task: impl Into<Task>,
        ctx: &'c (impl ContextOf<T> + Sync + ?Sized),
    ) -> Step<'c, T, Vec<Call<T>>> {
        self.begin(&task.into(), Goal::calls(ctx), Ok(()))
    }

    fn models(&self) -> impl Iterator<Item = &Model> {
        std::iter::once(&self.model).chain(&self.fallback)
    }

    /// The first model's provider, then the fallback's.
    pub(crate) fn providers(&self) -> impl Iterator<Item = Provider> {
        self.models().map(|model| *model.target)
    }

    /// A fault in the settings, the fallback's too, ends the run before its first request.
    pub(crate) fn begin<'c, T, O>(
        &self,
        task: &Task,
        goal: Goal<'c, T, O>,
        ready: Result<(), Failure>,
    ) -> Step<'c, T, O> {
        let first = self.model.record(&self.request(&self.model, task));
        let journal = Journal::open(task, goal.contract, first, self.raw_records, self.clock.clone());
        let lowered = ready.and_then(|()| {
            let lower = |model: &Model| {
                let (form, judge) = (goal.lower)(&model.target, self.limits)?;
                Ok((self.leg(model, task, form)?, judge))
            };
            self.models().map(lower).collect::<Result<(Vec<_>, Vec<_>), Failure>>()
        });
        match lowered {
            Ok((legs, judges)) => {
                let progress = Progress::new(legs, self.recovery.clone(), self.limits, journal);
                Machine::start(progress, judges, goal.describe, goal.demote)
            }
            Err(failure) => Step::refused(journal, failure),
        }
    }

    /// The first request, without the contract.
    fn request(&self, model: &Model, task: &Task) -> Request {
        // A task's fields are in the first provider's words, which another would refuse.
        let task_patches = task.patches.iter().filter(|_| *model.target == *self.model.target);
        let mut request = Request {
            provider: *model.target,
            model: model.name.clone(),
            system: task.system.clone(),
            turns: task.history.iter().chain([&task.prompt]).cloned().collect(),
            fields: Value::Null,
            patches: model.patches.iter().chain(task_patches).cloned().collect(),
            max_output_tokens: task.max_output_tokens,
            temperature: task.temperature,
            streaming: model.streaming,
        };
        request.settle();
        request.max_output_tokens = request.max_output_tokens.map(|tokens| tokens.min(model.output_ceiling));
        request
    }

    fn leg(&self, model: &Model, task: &Task, mut form: Form) -> Result<Leg, Failure> {
        let mut request = self.request(model, task);
        if !request.patches.iter().all(Value::is_object) {
            return Err(Failure::new(FailureKind::Request, "`extra_body` takes a JSON object"));
        }
        if request.temperature.is_some_and(|temperature| !temperature.is_finite()) {
            return Err(Failure::new(FailureKind::Request, "the temperature must be a finite number"));
        }
        request.fields = form.fields.take();
        if let Some(guide) = form.guide.take() {
            request.system.extend([if request.system.is_empty() { "" } else { "\n\n" }, &guide]);
        }
        // Groq cannot stream under a schema.
        request.streaming &= request.provider != Provider::Groq || form.wants_calls();
        Ok(Leg { record: model.record(&request), request, form, output_ceiling: model.output_ceiling })
    }
}

impl Model {
    fn record(&self, request: &Request) -> ModelRecord {
        ModelRecord {
            temperature: request.temperature,
            max_output_tokens: request.max_output_tokens,
            custom_dialect: *self.target.dialect() != request.provider.dialect(),
            ..ModelRecord::new(request.provider, &self.name)
        }
    }
}

impl fmt::Debug for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let models: Vec<_> = self.providers().zip(self.models().map(|model| &model.name)).collect();
        f.debug_struct("Runner")
            .field("models", &models)
            .field("recovery", &self.recovery)
            .finish_non_exhaustive()
    }
}
