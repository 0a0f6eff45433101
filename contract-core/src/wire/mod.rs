//! A contract as one provider takes it, and the way back from that provider's replies.

mod lowered;
mod spelling;
mod target;
mod tools;
mod toolset;

use std::fmt;
use std::ops::Deref;

use serde_json::Value;

pub use lowered::Lowered;
pub use target::Target;
pub use tools::{Call, Tools};

use crate::decode::Declared;
use crate::failure::Failure;
use crate::json::Limits;
use crate::provider::{Provider, Reply};
use crate::schema::{Unsupported, schema_name};
use crate::semantic::{Accepts, ContextOf, NoContext, Revealed};
use crate::valid::{Unchecked, Valid};

/// A contract made ready for one provider: what to add to a request, and the gates for its reply.
///
/// It derefs to [`Lowered`], which has the schema, the report, the prompt, `encode` and `decode`.
///
/// ```
/// use contract_core::{Contract, Provider};
///
/// #[derive(Debug, Contract)]
/// struct Rating {
///     #[contract(range = 1..=5)]
///     stars: u8,
/// }
///
/// let wire = Rating::wire(Provider::OpenAiChat)?;
/// assert_eq!(wire.request_fields()["response_format"]["type"], "json_schema");
///
/// let body = r#"{"choices":[{"message":{"content":"{\"stars\":4}"},"finish_reason":"stop"}]}"#;
/// let reply = Provider::OpenAiChat.read(&http::Response::new(body));
/// assert_eq!(wire.accept(&reply)?.stars, 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Wire<T> {
    provider: Provider,
    lowered: Lowered<T>,
}

pub(crate) fn revealed_by<T>(ctx: &(impl ContextOf<T> + ?Sized)) -> Revealed {
    let mut revealed = Revealed::default();
    ctx.reveal_choices_to(&mut revealed);
    revealed
}

impl<T: Declared> Wire<T> {
    pub(crate) fn new(target: Target, revealed: Revealed) -> Result<Self, Unsupported> {
        let (provider, mut lowered) = (*target, Lowered::new(target.dialect().clone(), revealed)?);
        if !provider.shows_schema() {
            lowered.warn("this provider does not show the schema to the model, so nothing is told unless `prompt()` is in the prompt; `Client` adds it");
        }
        Ok(Self { provider, lowered })
    }

    /// As [`wire_with`](crate::Contract::wire_with), for generic code that has a [`ContextOf`].
    pub fn for_context(
        provider: impl Into<Target>,
        ctx: &(impl ContextOf<T> + ?Sized),
    ) -> Result<Self, Unsupported> {
        Self::new(provider.into(), revealed_by(ctx))
    }

    /// Reads replies under these limits.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { lowered: self.lowered.limits(limits), ..self }
    }

    /// The provider that it is for.
    pub fn provider(&self) -> Provider {
        self.provider
    }

    /// The members to merge into the body of a request, so that the model answers in the schema.
    pub fn request_fields(&self) -> Value {
        self.provider.output_fields(&schema_name(T::SHAPE), self.schema())
    }

    /// Puts a reply through all four gates, for a contract that needs no context.
    pub fn accept(&self, reply: &Reply) -> Result<Valid<T>, Failure>
    where
        T: Accepts<NoContext>,
    {
        self.accept_with(reply, &NoContext)
    }

    /// Puts a reply through all four gates: completion, parse, schema and semantic.
    pub fn accept_with<C: ?Sized>(&self, reply: &Reply, ctx: &C) -> Result<Valid<T>, Failure>
    where
        T: Accepts<C>,
    {
        self.decode_with(reply.text()?, ctx)
            .map_err(|failure| failure.with_metadata(reply.metadata().clone()))
    }

    /// Puts a reply through every gate but the semantic one.
    pub fn accept_unchecked(&self, reply: &Reply) -> Result<Unchecked<T>, Failure> {
        match self.decode_unchecked(reply.text()?) {
            Ok(unchecked) => Ok(unchecked.with_metadata(reply.metadata().clone())),
            Err(failure) => Err(failure.with_metadata(reply.metadata().clone())),
        }
    }
}

impl<T> Deref for Wire<T> {
    type Target = Lowered<T>;

    fn deref(&self) -> &Lowered<T> {
        &self.lowered
    }
}

impl<T> Clone for Wire<T> {
    fn clone(&self) -> Self {
        Self { provider: self.provider, lowered: self.lowered.clone() }
    }
}

impl<T> fmt::Debug for Wire<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wire").field("provider", &self.provider).field("lowered", &self.lowered).finish()
    }
}
