//! `Deserialize` for every contract, and serde's and schemars' traits for our own wrappers.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::decode::{Declared, json_text, read};
use crate::encode::serialize;
use crate::json::Limits;
use crate::semantic::{Accepts, NoContext};
use crate::shape::Layout;
use crate::{Parsed, Sensitive, Unchecked, Valid};

/// Runs every gate. The one error message lists all the violations.
pub fn deserialize<'de, T: Accepts<NoContext>, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let text = json_text(deserializer, T::SHAPE)?;
    Valid::read(&text, &NoContext, Layout::PLAIN, &Limits::new())
        .map(Valid::into_inner)
        .map_err(D::Error::custom)
}

impl<'de, T: Accepts<NoContext>> Deserialize<'de> for Valid<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize(deserializer).map(Valid::new)
    }
}

impl<'de, T: Declared> Deserialize<'de> for Unchecked<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(&json_text(deserializer, T::SHAPE)?, Layout::PLAIN, &Limits::new())
            .map(Unchecked::new)
            .map_err(D::Error::custom)
    }
}

macro_rules! deserialize_itself {
    ($($wrapper:ident)*) => {$(
        impl<'de, T> Deserialize<'de> for $wrapper<T> where Self: Accepts<NoContext> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserialize(deserializer)
            }
        }
    )*};
}
deserialize_itself!(Sensitive Parsed);

/// `contract` is the type that stands on the wire, and `reach` gets it from the wrapper.
macro_rules! written_as {
    ($($wrapper:ident => $contract:ty, |$own:ident| $reach:expr;)*) => {$(
        impl<T> Serialize for $wrapper<T> where $contract: Declared {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $own = self;
                serialize($reach, serializer)
            }
        }

        impl<T> schemars::JsonSchema for $wrapper<T> where $contract: Declared {
            fn inline_schema() -> bool {
                <$contract>::SHAPE.named().is_none()
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                crate::schema::schema_name(<$contract>::SHAPE)
            }

            fn schema_id() -> std::borrow::Cow<'static, str> {
                std::any::type_name::<$contract>().into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                crate::schema::for_schemars(<$contract>::SHAPE, generator)
            }
        }
    )*};
}

written_as! {
    Valid => T, |own| &**own;
    Unchecked => T, |own| &**own;
    Sensitive => Sensitive<T>, |own| own;
    Parsed => Parsed<T>, |own| own;
}
