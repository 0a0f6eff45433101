//! Any type with `FromStr` and `Display`, as a string.

use std::fmt::{self, Display};
use std::ops::{Deref, DerefMut};
use std::str::FromStr;

use super::text_abilities;
use crate::decode::{Declared, Decoder};
use crate::encode::{Reflect, View};
use crate::semantic::Accepts;
use crate::shape::{Constraint, Shape};
use crate::supports::Leaf;

/// Makes a contract of any type that can be parsed from a string and printed as one, from any crate.
///
/// The schema says "a string", so give the field a `pattern` or a `format` that tells the model the rest. A
/// string that does not parse is a schema violation with the code `convert`. What the value prints must meet the
/// field's constraints too, so that it can be read back.
///
/// ```
/// use contract_core::{Contract, Parsed};
/// use std::net::SocketAddr;
///
/// #[derive(Debug, Contract)]
/// struct Server {
///     #[contract(pattern = r"^[0-9.]+:[0-9]+$")]
///     address: Parsed<SocketAddr>,
/// }
///
/// assert_eq!(Server::from_json(r#"{"address":"192.0.2.1:80"}"#)?.address.port(), 80);
/// let failure = Server::from_json(r#"{"address":"192.0.2.1:99999"}"#).unwrap_err();
/// assert_eq!(failure.violations()[0].code(), "convert");
/// # Ok::<(), contract_core::Failure>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Parsed<T>(pub T);

impl<T> Deref for Parsed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Parsed<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T> From<T> for Parsed<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T: Display> Display for Parsed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: Display> Reflect for Parsed<T> {
    fn lend(&self, to: &mut dyn FnMut(View<'_>)) {
        to(View::Text(&self.0.to_string()));
    }
}

impl<T: FromStr<Err: Display> + Display> Declared for Parsed<T> {
    const SHAPE: &'static Shape = &Shape::Text(&[]);
    const MAY_HAVE_RULES: bool = false;

    fn decode(decoder: &mut Decoder<'_>, constraints: &[Constraint]) -> Option<Self> {
        decoder.parsed(Self::SHAPE, constraints, |text| text.parse().map(Self))
    }
}

impl<T: FromStr<Err: Display> + Display + 'static, C: ?Sized> Accepts<C> for Parsed<T> {}

text_abilities!([T: FromStr<Err: Display> + Display] Parsed<T>, Leaf::PLAIN.read_as::<Self>());
