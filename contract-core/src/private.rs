//! What generated code names. None of it is public API.

pub use std::any::{TypeId, type_name};
pub use std::convert::{Into, TryFrom};
pub use std::default::Default;
pub use std::fmt::Display;
pub use std::marker::Sized;
pub use std::ops::FnMut;
pub use std::option::Option::{self, None, Some};
pub use std::primitive::{f64, i128, usize};
pub use std::result::Result;

pub use schemars::{JsonSchema, Schema, SchemaGenerator};
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use crate::checks::Watch;
pub use crate::decode::{Declared, Decoder, Defaulted, shape_of};
pub use crate::encode::{Reflect, View, serialize};
pub use crate::interop::deserialize;
pub use crate::json::Known;
pub use crate::member::*;
pub use crate::schema::{for_schemars, schema_name};
pub use crate::semantic::*;
pub use crate::shape::*;
pub use crate::supports::*;

/// Imported with a glob, which raises no warning for the trait that goes unused.
pub mod offering {
    pub use crate::semantic::{Choices as _, ChoicesOnce as _};
}

/// Traits whose items are found where an inherent item of the same name does not apply.
pub mod fallbacks {
    pub use crate::member::{OfNoContract as _, PlainLeaf as _, WronglyProjected as _};
    pub use crate::semantic::{AnyLent as _, HoldsNoOption as _, TakesInner as _, TakesOption as _};
    pub use crate::shape::{NoNumber as _, Untold as _};
}

pub type Name = std::borrow::Cow<'static, str>;

/// A field of type `T`.
pub const fn field<T: Declared>(
    name: &'static str,
    key: &'static str,
    constraints: &'static [Constraint],
) -> Field {
    Field {
        name,
        key,
        known: Known::new(key, key.len()),
        ident: name,
        doc: "",
        shape: shape_of::<T>,
        constraints,
        presence: Presence::Required,
    }
}

pub fn example<T: Declared>(value: T, layout: Layout) -> String {
    crate::encode::to_text(&value, layout, &crate::Limits::new())
}
