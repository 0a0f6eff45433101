//! A contract as tools: a struct is one, and an enum is one for each variant.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde_json::Value;

use super::toolset::Toolset;
use super::{Target, revealed_by};
use crate::decode::Declared;
use crate::failure::{Failure, FailureKind, Subject, Violation};
use crate::json::Limits;
use crate::provider::{Provider, Reply, ToolCall};
use crate::schema::{Report, Unsupported};
use crate::semantic::{Accepts, ContextOf, NoContext, Revealed};
use crate::shape::{Layout, quoted_list};
use crate::valid::{Unchecked, Valid};

/// A contract as a provider's tools. Every call in a reply passes every gate before any is returned.
///
/// ```
/// use contract_core::{Contract, Provider};
///
/// #[derive(Debug, Contract)]
/// #[contract(rename_all = "snake_case")]
/// enum Action {
///     /// Refunds an order, in part or in full.
///     Refund { order: String, #[contract(range = 1..=50_000)] cents: u32 },
///     /// Hands the conversation to a person.
///     Escalate,
/// }
///
/// let tools = Action::tools(Provider::Anthropic)?;
/// assert_eq!(tools.request_fields()["tools"][1]["name"], "escalate");
///
/// let body = r#"{"stop_reason":"tool_use","content":[{"type":"tool_use","id":"a","name":"escalate","input":{}}]}"#;
/// let calls = tools.accept(&Provider::Anthropic.read(&http::Response::new(body)))?;
/// assert!(matches!(*calls[0].value, Action::Escalate));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Tools<T> {
    provider: Provider,
    toolset: Toolset,
    limits: Limits,
    contract: PhantomData<fn() -> T>,
}

/// A tool call that has passed every gate. It derefs to its value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Call<T> {
    /// The id to answer it under. Where the provider gives none, it is `call_0`, `call_1` and so on.
    pub id: String,
    /// The tool and its arguments.
    pub value: Valid<T>,
}

impl<T> Deref for Call<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Declared> Tools<T> {
    pub(crate) fn new(target: Target, revealed: &Revealed) -> Result<Self, Unsupported> {
        let toolset = Toolset::new(T::SHAPE, target.dialect(), revealed)?;
        Ok(Self { provider: *target, toolset, limits: Limits::new(), contract: PhantomData })
    }

    /// As [`tools_with`](crate::Contract::tools_with), for generic code that has a [`ContextOf`].
    pub fn for_context(
        provider: impl Into<Target>,
        ctx: &(impl ContextOf<T> + ?Sized),
    ) -> Result<Self, Unsupported> {
        Self::new(provider.into(), &revealed_by(ctx))
    }

    /// Reads arguments under these limits.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The provider that they are for.
    pub fn provider(&self) -> Provider {
        self.provider
    }

    /// The members to merge into the body of a request. No call is forced, which some models refuse.
    pub fn request_fields(&self) -> Value {
        self.provider.tool_fields(&self.toolset.specs)
    }

    /// For each constraint and rule of each tool in turn, what the provider does about it.
    pub fn report(&self) -> &Report {
        &self.toolset.report
    }

    /// What the arguments of the tool with this name are read as.
    pub(crate) fn subject(&self, name: &str) -> Option<Subject> {
        self.toolset
            .specs
            .iter()
            .position(|spec| spec.name == name)
            .map(|index| Subject::of::<T>(self.toolset.layouts[index]))
    }

    /// As [`accept_with`](Self::accept_with), for a contract that needs no context.
    pub fn accept(&self, reply: &Reply) -> Result<Vec<Call<T>>, Failure>
    where
        T: Accepts<NoContext>,
    {
        self.accept_with(reply, &NoContext)
    }

    /// Every call in the reply, or else the gravest failure among them. A reply in words has no calls.
    ///
    /// [`Failure::tool_call`] says which call failed. An unknown tool is a [`Schema`](FailureKind::Schema) failure.
    pub fn accept_with<C: ?Sized>(&self, reply: &Reply, ctx: &C) -> Result<Vec<Call<T>>, Failure>
    where
        T: Accepts<C>,
    {
        self.each_call(reply, |call, layout| {
            Ok(Call {
                id: call.id().into(),
                value: Valid::read(&call.arguments(), ctx, layout, &self.limits)?,
            })
        })
    }

    /// Every call with its id, through every gate but the semantic one.
    pub fn accept_unchecked(&self, reply: &Reply) -> Result<Vec<(String, Unchecked<T>)>, Failure> {
        self.each_call(reply, |call, layout| {
            Ok((
                call.id().into(),
                Unchecked::<T>::read(&call.arguments(), layout, &self.limits)?
                    .with_metadata(reply.metadata().clone()),
            ))
        })
    }

    /// Judges every call, even after one has failed: a later one may be final where the first could be mended.
    pub(crate) fn each_call<R>(
        &self,
        reply: &Reply,
        mut judge: impl FnMut(&ToolCall, Layout) -> Result<R, Failure>,
    ) -> Result<Vec<R>, Failure> {
        let gravity = |failure: &Failure| {
            [FailureKind::Review, FailureKind::Policy].iter().position(|kind| *kind == failure.kind())
        };
        let (mut passed, mut gravest) = (Vec::new(), None::<Failure>);
        for (index, call) in reply.tool_calls()?.iter().enumerate() {
            match self
                .subject(call.name())
                .ok_or_else(|| self.unknown_tool())
                .and_then(|subject| judge(call, subject.layout))
            {
                Ok(value) => passed.push(value),
                Err(failure)
                    if gravest.as_ref().is_none_or(|gravest| gravity(&failure) > gravity(gravest)) =>
                {
                    gravest = Some(failure.in_tool_call(index))
                }
                Err(_) => {}
            }
        }
        gravest.map_or(Ok(passed), |failure| Err(failure.with_metadata(reply.metadata().clone())))
    }

    fn unknown_tool(&self) -> Failure {
        let expected = format!(
            "must call one of the tools {}",
            quoted_list(self.toolset.specs.iter().map(|spec| spec.name.as_str()))
        );
        Failure::from_violations(
            FailureKind::Schema,
            vec![Violation::new("unknown_tool", expected.into(), None)].into(),
        )
    }
}

impl<T> Clone for Tools<T> {
    fn clone(&self) -> Self {
        Self { toolset: self.toolset.clone(), ..*self }
    }
}

impl<T> fmt::Debug for Tools<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.toolset.specs.iter().map(|spec| &spec.name).collect();
        f.debug_struct("Tools")
            .field("provider", &self.provider)
            .field("names", &names)
            .finish_non_exhaustive()
    }
}
