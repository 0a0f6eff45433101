//! The contracts that a program knows, with their types erased.

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;
use std::path::Path;

use futures_util::future::LocalBoxFuture;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Error;
use super::input::{describe, describe_document, name_of, read_text};
use crate::shape::Layout;
use crate::{
    Accepts, Client, Contract, Failure, Identity, Limits, NoContext, Provider, Record, Role, Task,
    Unsupported,
};

/// The contracts of a program, each under the name that commands call it by.
///
/// ```
/// use contract_core::Contract;
/// use contract_core::cli::Contracts;
///
/// #[derive(Contract)]
/// #[contract(context = str)]
/// struct Quote {
///     #[contract(quote_of = ctx)]
///     text: String,
/// }
///
/// let contracts = Contracts::new().register_with::<Quote, str>("quote");
/// assert!(contracts.run(["schema", "quote"])?.to_string().contains("\"text\""));
/// # Ok::<(), contract_core::cli::Error>(())
/// ```
#[derive(Default)]
pub struct Contracts {
    pub(super) entries: Vec<Entry>,
    pub(super) configure: Option<Box<dyn Fn(Client) -> Client + Send + Sync>>,
}

impl Contracts {
    /// No contracts yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Registers a contract that needs no context.
    ///
    /// # Panics
    ///
    /// Where the name is taken, or is not made of ASCII letters, digits, `-` and `_`: it also names a file.
    #[must_use]
    pub fn register<T: Accepts<NoContext> + Send>(self, name: &str) -> Self {
        self.insert::<T>(name, Needs::Nothing, |_| {
            Ok(Box::new(Typed::<T, _>(PhantomData, Box::new(NoContext))))
        })
    }

    /// Registers a contract and the type of its context, which is read from JSON. For `str`, a context file may
    /// also be plain text.
    ///
    /// # Panics
    ///
    /// As [`register`](Self::register) does.
    #[must_use]
    pub fn register_with<T: Accepts<C> + Send, C: ?Sized + Sync + 'static>(self, name: &str) -> Self
    where
        Box<C>: DeserializeOwned,
    {
        let is_text = [TypeId::of::<str>(), TypeId::of::<String>()].contains(&TypeId::of::<C>());
        self.insert::<T>(name, if is_text { Needs::Text } else { Needs::Json }, |json| {
            Ok(Box::new(Typed::<T, C>(PhantomData, serde_json::from_str(json)?)))
        })
    }

    /// Adjusts the client that `eval` makes, to give it the headers, recovery or fallback of production.
    #[must_use]
    pub fn client(self, configure: impl Fn(Client) -> Client + Send + Sync + 'static) -> Self {
        Self { configure: Some(Box::new(configure)), ..self }
    }

    fn insert<T: Contract>(mut self, name: &str, needs: Needs, bind: Bind) -> Self {
        let is_plain = !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        assert!(is_plain, "a contract's name must be ASCII letters, digits, `-` and `_`, unlike {name:?}");
        let is_taken = self.entries.iter().any(|entry| entry.name.eq_ignore_ascii_case(name));
        assert!(!is_taken, "two contracts are named `{name}`");
        self.entries.push(Entry {
            name: name.into(),
            needs,
            bind,
            identity: T::identity,
            schema: T::schema,
            lower: |provider| T::wire(provider).map(|wire| Lowered::of(&wire)),
            read: |text, layout| crate::Unchecked::<T>::read(&text, layout, &Limits::new()).map(drop),
        });
        self
    }

    pub(super) fn names(&self) -> String {
        self.entries.iter().map(|entry| &*entry.name).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn entry(&self, name: &str) -> Result<&Entry, Error> {
        let entry = self.entries.iter().find(|entry| entry.name == name);
        entry.ok_or_else(|| {
            Error::new(format_args!("no contract is named `{name}`; there are: {}", self.names()))
        })
    }
}

impl fmt::Debug for Contracts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Contracts({})", self.names())
    }
}

/// What a contract's context is made from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Needs {
    Nothing,
    Text,
    Json,
}

type Bind = fn(&str) -> serde_json::Result<Box<dyn Bound>>;

/// What can be done with a contract before it has a context.
pub(super) struct Entry {
    pub name: String,
    pub needs: Needs,
    pub identity: fn() -> Identity,
    pub schema: fn() -> Value,
    pub lower: fn(Provider) -> Result<Lowered, Unsupported>,
    /// The parse and schema gates.
    pub read: fn(&str, Layout) -> Result<(), Failure>,
    bind: Bind,
}

impl Entry {
    /// The contract with a context that is given as JSON. `way_out` says how to give one.
    pub fn bind(&self, context: Option<&str>, way_out: &str) -> Result<Box<dyn Bound>, String> {
        let name = &self.name;
        if context.is_none() && self.needs != Needs::Nothing {
            return Err(format!("`{name}` needs a context: {way_out}"));
        }
        let json = context.unwrap_or_default();
        (self.bind)(json).map_err(|error| format!("not a context for `{name}`: {}", describe(&error, json)))
    }

    pub fn bind_file(&self, path: Option<&Path>) -> Result<Box<dyn Bound>, Error> {
        let Some(path) = path else {
            return self.bind(None, "give one with --context FILE").map_err(Error::new);
        };
        let mut json = read_text(path)?;
        match self.needs {
            Needs::Nothing => return Err(Error::new(format_args!("`{}` takes no context", self.name))),
            Needs::Text if serde_json::from_str::<String>(&json).is_err() => {
                json = Value::from(json.replace("\r\n", "\n")).to_string();
            }
            Needs::Text | Needs::Json => {}
        }
        (self.bind)(&json).map_err(|error| {
            let error = describe_document(&error, &json);
            Error::new(format_args!("{}: not a context for `{}`: {error}", name_of(path), self.name))
        })
    }
}

/// A contract as one provider takes it.
pub(super) struct Lowered {
    pub schema: Value,
    pub report: crate::Report,
    pub layout: Layout,
}

impl Lowered {
    fn of<T: Contract>(wire: &crate::Wire<T>) -> Self {
        Self { schema: wire.schema().clone(), report: wire.report().clone(), layout: wire.subject().layout }
    }
}

/// A contract with its context.
pub(super) trait Bound {
    fn lower(&self, provider: Provider) -> Result<Lowered, Unsupported>;

    /// The parse, schema and semantic gates.
    fn judge(&self, text: &[u8], layout: Layout) -> Result<Role, Failure>;

    /// One run: its record, and the accepted value as JSON with nothing masked.
    fn ask<'a>(
        &'a self,
        client: &Client,
        task: Task,
    ) -> LocalBoxFuture<'a, (Record, Result<String, Failure>)>;
}

struct Typed<T, C: ?Sized>(PhantomData<T>, Box<C>);

impl<T: Accepts<C> + Send, C: ?Sized + Sync> Bound for Typed<T, C> {
    fn lower(&self, provider: Provider) -> Result<Lowered, Unsupported> {
        T::wire_with(provider, &*self.1).map(|wire| Lowered::of(&wire))
    }

    fn judge(&self, text: &[u8], layout: Layout) -> Result<Role, Failure> {
        crate::Valid::<T>::read(&text, &*self.1, layout, &Limits::new()).map(|valid| T::role(&valid))
    }

    fn ask<'a>(
        &'a self,
        client: &Client,
        task: Task,
    ) -> LocalBoxFuture<'a, (Record, Result<String, Failure>)> {
        let asking = client.ask_with::<T>(task, &*self.1);
        Box::pin(async {
            let run = asking.await;
            (run.record, run.result.map(|valid| valid.to_json()))
        })
    }
}
