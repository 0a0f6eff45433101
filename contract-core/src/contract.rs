//! The methods that every contract has.

use serde_json::Value;

use crate::decode::{Declared, Input};
use crate::encode::role_of;
use crate::failure::Failure;
use crate::json::Limits;
use crate::schema::{Identity, Unsupported, document};
use crate::semantic::{Accepts, NoContext, Revealed};
use crate::shape::{Layout, Role};
use crate::valid::Valid;
use crate::wire::{Target, Tools, Wire};

/// A type whose JSON Schema, strict decoder and semantic checks come from one declaration.
///
/// It is had from [`#[derive(Contract)]`](macro@crate::Contract). Strings, numbers and the standard containers of
/// contracts are contracts too.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a contract",
    note = "for a type of your own, add `#[derive(Contract)]`"
)]
pub trait Contract: Declared + 'static {
    /// The JSON Schema (2020-12), with properties in declared order. It is the same every time.
    ///
    /// To send it to a provider, use [`wire`](Self::wire).
    fn schema() -> Value {
        document(Self::SHAPE)
    }

    /// Puts a text through the parse, schema and semantic gates, for a contract that needs no context.
    #[inline]
    fn from_json(text: impl Input) -> Result<Valid<Self>, Failure>
    where
        Self: Accepts<NoContext>,
    {
        Self::from_json_with(text, &NoContext)
    }

    /// Puts a text through the parse, schema and semantic gates.
    #[inline]
    fn from_json_with<C: ?Sized>(text: impl Input, ctx: &C) -> Result<Valid<Self>, Failure>
    where
        Self: Accepts<C>,
    {
        Valid::read(&text, ctx, Layout::PLAIN, &Limits::new())
    }

    /// Judges a value that was built in Rust, for a contract that needs no context.
    fn validate(self) -> Result<Valid<Self>, Failure>
    where
        Self: Accepts<NoContext>,
    {
        self.validate_with(&NoContext)
    }

    /// Judges a value that was built in Rust, with the verdict that reading its JSON would give.
    fn validate_with<C: ?Sized>(self, ctx: &C) -> Result<Valid<Self>, Failure>
    where
        Self: Accepts<C>,
    {
        Limits::new().validate_with(self, ctx)
    }

    /// What kind of answer this value is. A success that only wraps another union has the role of that one.
    fn role(&self) -> Role {
        role_of(self)
    }

    /// The contract in the form that a provider accepts.
    ///
    /// Choices that `reveal` takes from a context are left out, and the report warns of it.
    fn wire(provider: impl Into<Target>) -> Result<Wire<Self>, Unsupported> {
        Wire::new(provider.into(), Revealed::default())
    }

    /// As [`wire`](Self::wire), with the values that `reveal` takes from the context.
    fn wire_with<C: ?Sized>(provider: impl Into<Target>, ctx: &C) -> Result<Wire<Self>, Unsupported>
    where
        Self: Accepts<C>,
    {
        Wire::for_context(provider, ctx)
    }

    /// The contract as tools: a struct is one tool, and an enum is one for each variant.
    fn tools(provider: impl Into<Target>) -> Result<Tools<Self>, Unsupported> {
        Tools::new(provider.into(), &Revealed::default())
    }

    /// As [`tools`](Self::tools), with the values that `reveal` takes from the context.
    fn tools_with<C: ?Sized>(provider: impl Into<Target>, ctx: &C) -> Result<Tools<Self>, Unsupported>
    where
        Self: Accepts<C>,
    {
        Tools::for_context(provider, ctx)
    }

    /// The contract's name, version and fingerprints.
    fn identity() -> Identity {
        Identity::of(Self::SHAPE)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Declared + 'static> Contract for T {}
