//! Values that have passed the gates: all of them, or all but the semantic one.

use std::fmt;
use std::ops::Deref;

use crate::decode::{Declared, Input, read};
use crate::encode::{to_json, to_text};
use crate::failure::{Failure, Metadata, Subject};
use crate::json::Limits;
use crate::semantic::{Accepts, ContextOf, NoContext, check};
use crate::shape::Layout;

/// A value that has passed every gate. There is no other way to get one, and it cannot be changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Valid<T>(T);

impl<T> Valid<T> {
    /// `value` has passed every gate.
    pub(crate) fn new(value: T) -> Self {
        Self(value)
    }

    /// The value, free to be changed.
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T: Declared> Valid<T> {
    /// The value as compact JSON, which reads back equal. [Sensitive](crate::Sensitive) values are in it.
    pub fn to_json(&self) -> String {
        to_json(&self.0)
    }

    /// Puts a text through the parse, schema and semantic gates.
    #[inline]
    pub(crate) fn read(
        input: &impl Input,
        ctx: &(impl ContextOf<T> + ?Sized),
        layout: Layout,
        limits: &Limits,
    ) -> Result<Self, Failure> {
        let text = limits.text(input).map_err(|failure| failure.about(Subject::of::<T>(layout)))?;
        let value = read(text, layout, limits)?;
        check(&value, ctx, Some(text), layout, limits)?;
        Ok(Self(value))
    }
}

impl Subject {
    pub fn of<T: Declared>(layout: Layout) -> Self {
        Self { shape: T::SHAPE, layout }
    }
}

/// Judges a value that was built in Rust by reading its JSON, so that the verdict is the same by construction.
pub(crate) fn check_built<T: Declared>(
    value: &T,
    ctx: &(impl ContextOf<T> + ?Sized),
    limits: &Limits,
) -> Result<(), Failure> {
    let text = to_text(value, Layout::PLAIN, limits);
    read::<T>(&text, Layout::PLAIN, limits)
        .and_then(|_| check(value, ctx, Some(&text), Layout::PLAIN, limits))
        .map_err(Failure::without_spans)
}

impl<T> Deref for Valid<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> AsRef<T> for Valid<T> {
    fn as_ref(&self) -> &T {
        &self.0
    }
}

/// A value that fits the schema, and whose rules have not been checked.
///
/// It is how a reviewer or a store gets at a value, and how a contract that needs a context is read through serde.
///
/// ```
/// use contract_core::{Contract, Unchecked};
///
/// #[derive(Debug, Contract)]
/// #[contract(context = str)]
/// struct Quote {
///     #[contract(quote_of = ctx)]
///     text: String,
/// }
///
/// let quote = Unchecked::<Quote>::from_json(r#"{"text":"to be"}"#)?;
/// assert_eq!(quote.text, "to be");
/// assert!(quote.validate_with("to be, or not").is_ok());
/// # Ok::<(), contract_core::Failure>(())
/// ```
#[derive(Clone)]
pub struct Unchecked<T> {
    value: T,
    origin: Box<Origin>,
}

/// What a later semantic failure needs, to point into the text.
#[derive(Clone)]
struct Origin {
    /// `None` where the caller has no text that spans could point into.
    text: Option<Box<str>>,
    layout: Layout,
    limits: Limits,
    metadata: Option<Metadata>,
}

impl<T: Declared> Unchecked<T> {
    /// Puts a text through the parse and schema gates only.
    pub fn from_json(text: impl Input) -> Result<Self, Failure> {
        Self::read(&text, Layout::PLAIN, &Limits::new())
    }

    pub(crate) fn read(input: &impl Input, layout: Layout, limits: &Limits) -> Result<Self, Failure> {
        let text = limits.text(input).map_err(|failure| failure.about(Subject::of::<T>(layout)))?;
        let value = read(text, layout, limits)?;
        Ok(Self {
            value,
            origin: Box::new(Origin { text: Some(text.into()), layout, limits: *limits, metadata: None }),
        })
    }

    /// `value` has passed the parse and schema gates.
    pub(crate) fn new(value: T) -> Self {
        Self {
            value,
            origin: Box::new(Origin {
                text: None,
                layout: Layout::PLAIN,
                limits: Limits::new(),
                metadata: None,
            }),
        }
    }

    /// Says which reply it came in, for a later failure to carry.
    pub(crate) fn with_metadata(mut self, metadata: Metadata) -> Self {
        self.origin.metadata = Some(metadata);
        self
    }

    /// The semantic gate's verdict.
    pub(crate) fn check(&self, ctx: &(impl ContextOf<T> + ?Sized)) -> Result<(), Failure> {
        let Origin { text, layout, limits, metadata } = &*self.origin;
        check(&self.value, ctx, text.as_deref(), *layout, limits).map_err(|failure| match metadata {
            Some(metadata) => failure.with_metadata(metadata.clone()),
            None => failure,
        })
    }

    /// Runs the semantic gate of a contract that needs no context.
    pub fn validate(self) -> Result<Valid<T>, Failure>
    where
        T: Accepts<NoContext>,
    {
        self.validate_with(&NoContext)
    }

    /// Runs the semantic gate.
    pub fn validate_with<C: ?Sized>(self, ctx: &C) -> Result<Valid<T>, Failure>
    where
        T: Accepts<C>,
    {
        self.check(ctx).map(|()| Valid(self.value))
    }

    /// Runs the semantic gate, and hands the value back beside a failure, as a review needs.
    pub fn try_validate_with(self, ctx: &(impl ContextOf<T> + ?Sized)) -> Result<Valid<T>, (Self, Failure)> {
        match self.check(ctx) {
            Ok(()) => Ok(Valid(self.value)),
            Err(failure) => Err((self, failure)),
        }
    }

    /// The value as compact JSON. [Sensitive](crate::Sensitive) values are in it.
    pub fn to_json(&self) -> String {
        to_json(&self.value)
    }
}

impl<T> Unchecked<T> {
    /// The value, with its rules unchecked.
    pub fn into_inner(self) -> T {
        self.value
    }
}

impl<T> Deref for Unchecked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Unchecked<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Unchecked").field(&self.value).finish()
    }
}

impl<T: PartialEq> PartialEq for Unchecked<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Eq> Eq for Unchecked<T> {}

impl Limits {
    /// As [`from_json`](crate::Contract::from_json), under these limits.
    pub fn read<T: Accepts<NoContext>>(&self, text: impl Input) -> Result<Valid<T>, Failure> {
        self.read_with(text, &NoContext)
    }

    /// As [`from_json_with`](crate::Contract::from_json_with), under these limits.
    pub fn read_with<T: Declared>(
        &self,
        text: impl Input,
        ctx: &(impl ContextOf<T> + ?Sized),
    ) -> Result<Valid<T>, Failure> {
        Valid::read(&text, ctx, Layout::PLAIN, self)
    }

    /// As [`Unchecked::from_json`], under these limits.
    pub fn read_unchecked<T: Declared>(&self, text: impl Input) -> Result<Unchecked<T>, Failure> {
        Unchecked::read(&text, Layout::PLAIN, self)
    }

    /// As [`validate_with`](crate::Contract::validate_with), under these limits.
    pub fn validate_with<T: Declared>(
        &self,
        value: T,
        ctx: &(impl ContextOf<T> + ?Sized),
    ) -> Result<Valid<T>, Failure> {
        check_built(&value, ctx, self).map(|()| Valid(value))
    }
}
