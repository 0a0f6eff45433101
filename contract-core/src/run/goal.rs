//! What a run is after: one answer, or tool calls. All of a run that depends on the contract's type is here.

use std::sync::Arc;

use serde_json::Value;

use super::changes::Document;
use crate::failure::{Failure, FailureKind, Subject};
use crate::json::Limits;
use crate::provider::{Completion, Reply};
use crate::record::{ContractRecord, OutputRecord};
use crate::shape::{Layout, Role};
use crate::{Call, ContextOf, Contract, Target, Tools, Unchecked, Unsupported, Valid, Wire};

/// Why a reply was not accepted, and its value if it got as far as the semantic gate.
pub(super) type Rejection<T> = (Option<Unchecked<T>>, Failure);

/// Puts a reply through all four gates.
pub(super) type Judge<'c, T, O> = Box<dyn Fn(&Reply) -> Result<O, Rejection<T>> + Send + Sync + 'c>;

type Lower<'c, T, O> =
    Box<dyn Fn(&Target, Limits) -> Result<(Form, Judge<'c, T, O>), Unsupported> + Send + 'c>;

type ToolSubjects = Box<dyn Fn(&str) -> Option<Subject> + Send + Sync>;

pub(crate) struct Goal<'c, T, O> {
    pub(super) contract: ContractRecord,
    pub(super) lower: Lower<'c, T, O>,
    pub(super) describe: fn(&O) -> Accepted,
    /// The value that a look-up objected to.
    pub(super) demote: fn(O) -> Option<Unchecked<T>>,
}

/// A contract as one provider gets it.
pub(super) struct Form {
    pub fields: Value,
    /// The contract in words, where the model would not see it otherwise.
    pub guide: Option<String>,
    /// What a reply's text is read as.
    pub answer: Subject,
    /// What each tool's arguments are read as. A run for an answer has no tools.
    pub tools: Option<ToolSubjects>,
    /// The parse and schema gates.
    pub read: fn(&str, Layout, &Limits) -> Result<(), Failure>,
}

impl Form {
    pub fn wants_calls(&self) -> bool {
        self.tools.is_some()
    }

    pub fn tool(&self, name: &str) -> Option<Subject> {
        self.tools.as_ref()?(name)
    }

    /// The JSON texts of a reply that ended as this run wants it to.
    pub fn documents(&self, reply: &Reply) -> Option<Vec<Document>> {
        match (reply.completion(), self.wants_calls()) {
            (Completion::Completed, false) => Some(vec![Document {
                text: reply.partial_text().to_owned(),
                subject: self.answer,
                call: None,
            }]),
            (Completion::ToolCall, true) => (reply.partial_tool_calls().iter().enumerate())
                .map(|(index, call)| {
                    Some(Document {
                        text: call.arguments().to_owned(),
                        subject: self.tool(call.name())?,
                        call: Some(index),
                    })
                })
                .collect(),
            _ => None,
        }
    }
}

/// An accepted output, for the record.
pub(super) struct Accepted {
    pub role: Role,
    /// Each value's JSON, unmasked.
    values: Vec<String>,
    is_list: bool,
    subject: Subject,
}

impl Accepted {
    fn of<'a, T: Contract>(values: impl Iterator<Item = &'a Valid<T>> + Clone, is_list: bool) -> Self {
        Self {
            role: values.clone().map(|value| T::role(value)).max().unwrap_or(Role::Success),
            values: values.map(Valid::to_json).collect(),
            is_list,
            subject: Subject::of::<T>(Layout::PLAIN),
        }
    }

    pub fn into_record(mut self, raw: bool) -> Option<OutputRecord> {
        let mut masked = false;
        for value in self.values.iter_mut().filter(|_| !raw) {
            if let Some(hidden) = self.subject.masked(value) {
                (*value, masked) = (hidden, true);
            }
        }
        let json = if self.is_list { format!("[{}]", self.values.join(",")) } else { self.values.concat() };
        serde_json::value::RawValue::from_string(json).ok().map(|value| OutputRecord { value, masked })
    }
}

fn read<T: Contract>(text: &str, layout: Layout, limits: &Limits) -> Result<(), Failure> {
    crate::decode::read::<T>(text, layout, limits).map(drop)
}

fn demote<T: Contract>(valid: Valid<T>) -> Option<Unchecked<T>> {
    Some(Unchecked::new(valid.into_inner()))
}

impl<'c, T: Contract> Goal<'c, T, Valid<T>> {
    pub fn answer(ctx: &'c (impl ContextOf<T> + Sync + ?Sized)) -> Self {
        let lower: Lower<'c, T, Valid<T>> = Box::new(move |target, limits| {
            let wire = Wire::<T>::for_context(target.clone(), ctx)?.limits(limits);
            let guide = (!target.shows_schema()).then(|| wire.prompt());
            let form = Form {
                fields: wire.request_fields(),
                guide,
                answer: wire.subject(),
                tools: None,
                read: read::<T>,
            };
            let judge = move |reply: &Reply| {
                let value = wire.accept_unchecked(reply).map_err(|failure| (None, failure))?;
                value.try_validate_with(ctx).map_err(|(value, failure)| (Some(value), failure))
            };
            Ok((form, Box::new(judge)))
        });
        Self {
            contract: T::identity().into(),
            lower,
            describe: |value| Accepted::of([value].into_iter(), false),
            demote,
        }
    }
}

impl<'c, T: Contract> Goal<'c, T, Vec<Call<T>>> {
    pub fn calls(ctx: &'c (impl ContextOf<T> + Sync + ?Sized)) -> Self {
        let lower: Lower<'c, T, Vec<Call<T>>> = Box::new(move |target, limits| {
            let tools = Arc::new(Tools::<T>::for_context(target.clone(), ctx)?.limits(limits));
            let known = Arc::clone(&tools);
            let subjects: ToolSubjects = Box::new(move |name| known.subject(name));
            let form = Form {
                fields: tools.request_fields(),
                guide: None,
                answer: Subject::of::<T>(Layout::PLAIN),
                tools: Some(subjects),
                read: read::<T>,
            };
            let judge = move |reply: &Reply| {
                let judged = tools.each_call(reply, |call, layout| {
                    Ok(Call {
                        id: call.id().into(),
                        value: Valid::read(&call.arguments(), ctx, layout, &limits)?,
                    })
                });
                judged.map_err(|failure| (at_fault(reply, &failure, &tools, &limits), failure))
            };
            Ok((form, Box::new(judge)))
        });
        Self {
            contract: T::identity().into(),
            lower,
            describe: |calls| Accepted::of(calls.iter().map(|call| &call.value), true),
            demote: |calls| demote(calls.into_iter().next()?.value),
        }
    }
}

/// The call that `failure` is about, if it fits its schema.
fn at_fault<T: Contract>(
    reply: &Reply,
    failure: &Failure,
    tools: &Tools<T>,
    limits: &Limits,
) -> Option<Unchecked<T>> {
    let call = reply.partial_tool_calls().get(failure.tool_call()?)?;
    Unchecked::read(&call.arguments(), tools.subject(call.name())?.layout, limits).ok()
}

impl From<Unsupported> for Failure {
    fn from(unsupported: Unsupported) -> Self {
        Self::new(FailureKind::Request, unsupported.to_string())
    }
}

impl From<crate::Identity> for ContractRecord {
    fn from(identity: crate::Identity) -> Self {
        Self {
            name: identity.name().to_owned(),
            version: identity.version().map(str::to_owned),
            schema_fingerprint: identity.schema_fingerprint().to_owned(),
            rules_fingerprint: identity.rules_fingerprint().to_owned(),
        }
    }
}
