//! What generated code names. None of it is public API.

pub use std::any::{TypeId, type_name};
pub use std::convert::Into;
pub use std::default::Default;
pub use std::marker::Sized;
pub use std::ops::FnMut;
pub use std::option::Option::{self, None, Some};
pub use std::primitive::{f64, i128};
pub use std::result::Result;

pub use schemars::{JsonSchema, Schema, SchemaGenerator};
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use crate::decode::{Declared, Decoder, Defaulted, shape_of};
pub use crate::encode::{Reflect, View, present, serialize};
pub use crate::interop::deserialize;
pub use crate::schema::{for_schemars, schema_name};
pub use crate::semantic::*;
pub use crate::shape::*;
pub use crate::supports::*;

/// Imported with a glob, which raises no warning for the trait that goes unused.
pub mod offering {
    pub use crate::semantic::{Choices as _, ChoicesOnce as _};
}

pub mod judging {
    pub use crate::semantic::AnyVerdict as _;
}

pub type Name = std::borrow::Cow<'static, str>;

#[inline]
pub fn show<T: Declared>(value: &T) -> &dyn Reflect {
    value
}

/// A value as the type that it is written through.
pub fn converted<T: Clone + Into<Written>, Written: Declared>(value: &T) -> Written {
    value.clone().into()
}

/// A field of type `T`.
pub const fn field<T: Declared>(
    name: &'static str,
    key: &'static str,
    constraints: &'static [Constraint],
) -> Field {
    Field { name, key, ident: name, doc: "", shape: shape_of::<T>, constraints, presence: Presence::Required }
}

/// Where a value is, to tell it from others.
#[inline]
pub fn address<T: ?Sized>(value: &T) -> usize {
    std::ptr::from_ref(value).addr()
}

#[inline]
pub fn size<T: ?Sized>(value: &T) -> usize {
    size_of_val(value)
}

pub fn example<T: Declared>(value: T, layout: Layout) -> String {
    crate::encode::to_text(&value, layout, &crate::Limits::new())
}
