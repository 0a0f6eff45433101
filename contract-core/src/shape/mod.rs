//! The static descriptor of a contract. Schemas, key look-up, messages, masking and test data all read it.

mod bound;
mod constraint;
mod layout;
mod named;
mod pattern;
mod rule_words;
mod soundness;
mod words;

pub use bound::{Bound, Constant, Exact, NoNumber, Numeric, Whole, length, number};
pub use constraint::{Constraint, Format};
pub(crate) use constraint::{Constraints, item_constraints, key_constraints};
pub use layout::Layout;
pub use named::{Body, Field, Form, Named, OnFail, Presence, Role, Rule, Style, Tagging, Variant, Within};
pub use pattern::{Pattern, States};
#[cfg(feature = "testing")]
pub(crate) use pattern::{Side, StateSet};
pub use rule_words::{Mentioned, Untold};
pub use soundness::{assert_flattens, assert_keys_differ, assert_length, assert_range, assert_untagged};
pub(crate) use words::quoted_list;

/// A link to another type's shape. Being a function, it allows recursion.
pub type ShapeRef = fn() -> &'static Shape;

/// What a type looks like in JSON.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "a constant cannot box")]
pub enum Shape {
    /// Any JSON value.
    Any,
    Null,
    Boolean,
    Integer(Integers),
    F32,
    F64,
    Decimal,
    /// A string, with the constraints that the type itself implies.
    Text(Constraints),
    Nullable(&'static Shape),
    Sensitive(&'static Shape),
    List {
        item: ShapeRef,
        /// `unique` for a set; a length for an array.
        implied: Constraints,
    },
    Tuple(&'static [ShapeRef]),
    Map {
        key: ShapeRef,
        value: ShapeRef,
    },
    /// A type that derives `Contract`.
    Named(Named),
}

/// The values of an integer type.
#[derive(Clone, Copy, Debug)]
pub struct Integers {
    pub min: i128,
    pub max: u128,
    /// Whether zero lies between the bounds and is no value all the same.
    pub skips_zero: bool,
}

/// A set of JSON types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct JsonTypes(u8);

impl JsonTypes {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOLEAN: Self = Self(2);
    pub const NUMBER: Self = Self(4);
    pub const STRING: Self = Self(8);
    pub const ARRAY: Self = Self(16);
    pub const OBJECT: Self = Self(32);
    pub const ALL: Self = Self(63);

    /// The type of the value that starts with `byte`.
    pub fn starting_with(byte: u8) -> Self {
        match byte {
            b'n' => Self::NULL,
            b't' | b'f' => Self::BOOLEAN,
            b'"' => Self::STRING,
            b'[' => Self::ARRAY,
            b'{' => Self::OBJECT,
            _ => Self::NUMBER,
        }
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Shape {
    /// The shape under any newtypes and `Sensitive`.
    pub(crate) const fn unwrapped(&self) -> &Shape {
        match self {
            Shape::Sensitive(inner) | Shape::Named(Named { form: Form::Wrapper { inner, .. }, .. }) => {
                inner.unwrapped()
            }
            _ => self,
        }
    }

    /// The constraints that the type itself brings.
    #[inline]
    pub(crate) const fn own_constraints(&self) -> Constraints {
        match self {
            Shape::Text(own)
            | Shape::List { implied: own, .. }
            | Shape::Named(Named { form: Form::Wrapper { constraints: own, .. }, .. }) => own,
            _ => &[],
        }
    }

    /// Whether the whole value is sensitive.
    pub(crate) fn is_sensitive(&self) -> bool {
        match self {
            Shape::Named(Named { form: Form::Wrapper { inner, .. }, .. }) => inner.is_sensitive(),
            _ => matches!(self, Shape::Sensitive(_)),
        }
    }

    /// The fields of a struct that has named ones, under any wrappers.
    pub(crate) const fn record(&self) -> Option<&Body> {
        match self.unwrapped() {
            Shape::Named(Named { form: Form::Struct(body @ Body { style: Style::Record, .. }), .. }) => {
                Some(body)
            }
            _ => None,
        }
    }

    pub(crate) const fn named(&self) -> Option<&Named> {
        if let Shape::Named(named) = self { Some(named) } else { None }
    }

    /// The JSON types that a value may have in `layout`.
    pub(crate) const fn json_types(&self, layout: Layout) -> JsonTypes {
        match self {
            Shape::Any => JsonTypes::ALL,
            Shape::Null => JsonTypes::NULL,
            Shape::Boolean => JsonTypes::BOOLEAN,
            Shape::Integer(_) | Shape::F32 | Shape::F64 | Shape::Decimal => JsonTypes::NUMBER,
            Shape::Text(_) => JsonTypes::STRING,
            Shape::Nullable(inner) => inner.json_types(layout).or(JsonTypes::NULL),
            Shape::Sensitive(inner) => inner.json_types(layout),
            Shape::List { .. } => JsonTypes::ARRAY,
            Shape::Tuple(_) => layout.tuple_type(),
            Shape::Map { .. } if layout.maps_as_entries => JsonTypes::ARRAY,
            Shape::Map { .. } => JsonTypes::OBJECT,
            Shape::Named(named) => named.json_types(layout),
        }
    }

    pub(crate) const fn allows_null(&self) -> bool {
        self.json_types(Layout::PLAIN).meets(JsonTypes::NULL)
    }

    /// Calls `visit` on this shape and on all that it can hold, each declared type once.
    pub(crate) fn walk(&'static self, visit: &mut dyn FnMut(&'static Shape)) {
        let mut seen = std::collections::HashSet::new();
        let mut pending = vec![self];
        while let Some(shape) = pending.pop() {
            if shape.named().is_some_and(|named| !seen.insert((named.id)())) {
                continue;
            }
            visit(shape);
            let first = pending.len();
            match shape {
                Shape::Nullable(inner) | Shape::Sensitive(inner) => pending.push(inner),
                Shape::List { item, .. } => pending.push(item()),
                Shape::Tuple(items) => pending.extend(items.iter().map(|item| item())),
                Shape::Map { key, value } => pending.extend([key(), value()]),
                Shape::Named(Named { form: Form::Wrapper { inner, .. }, .. }) => pending.push(inner),
                Shape::Named(named) => {
                    pending.extend(named.bodies().flat_map(|body| body.fields).map(|field| (field.shape)()));
                }
                _ => {}
            }
            pending[first..].reverse();
        }
    }

    pub(crate) fn holds_sensitive(&'static self) -> bool {
        let mut found = false;
        self.walk(&mut |shape| {
            found |= matches!(shape, Shape::Sensitive(_) | Shape::Named(Named { skips_sensitive: true, .. }))
        });
        found
    }
}
