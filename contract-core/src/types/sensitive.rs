//! A value that is never shown.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::decode::{Declared, Decoder};
use crate::encode::{Reflect, View};
use crate::semantic::{Accepts, Checker, HasItems, HasKeys, Revealed};
use crate::shape::{Constraint, Shape};
use crate::supports::{Leaf, Supports};

/// A `T` on the wire, whose value no `Debug`, message, excerpt, record, span or report shows.
///
/// In a contract that holds one, the values under unknown keys and text that does not parse are hidden too,
/// since they may be the same secret in the wrong place. `to_json` and `Serialize` do write the value.
///
/// ```
/// use contract_core::{Contract, Sensitive};
///
/// #[derive(Debug, Contract)]
/// struct Patient {
///     #[contract(len = 9)]
///     id: Sensitive<String>,
/// }
///
/// let text = r#"{"id":"078051"}"#;
/// let failure = Patient::from_json(text).unwrap_err();
/// assert!(!failure.explain(text).to_string().contains("078051"));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sensitive<T>(pub T);

impl<T> Sensitive<T> {
    /// Marks `value` as sensitive.
    pub const fn new(value: T) -> Self {
        Self(value)
    }

    /// The value, no longer hidden.
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> fmt::Debug for Sensitive<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<hidden>")
    }
}

impl<T> Deref for Sensitive<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Sensitive<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: AsRef<U>, U: ?Sized> AsRef<U> for Sensitive<T> {
    fn as_ref(&self) -> &U {
        self.0.as_ref()
    }
}

impl<T: crate::checks::Number> crate::checks::Number for Sensitive<T> {
    fn digits(&self) -> String {
        self.0.digits()
    }
}

impl<T> From<T> for Sensitive<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T: Reflect> Reflect for Sensitive<T> {
    #[inline]
    fn view(&self) -> View<'_> {
        self.0.view()
    }

    fn lend(&self, to: &mut dyn FnMut(View<'_>)) {
        self.0.lend(to);
    }
}

impl<T: Declared> Declared for Sensitive<T> {
    const SHAPE: &'static Shape = &Shape::Sensitive(T::SHAPE);
    const MAY_HAVE_RULES: bool = T::MAY_HAVE_RULES;

    fn decode(decoder: &mut Decoder<'_>, constraints: &[Constraint]) -> Option<Self> {
        decoder.concealed(constraints).map(Self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Accepts<C>, C: ?Sized> Accepts<C> for Sensitive<T> {
    fn check_rules(&self, ctx: &C, checker: &mut Checker) {
        checker.concealed(|checker| self.0.check_rules(ctx, checker));
    }

    fn reveal_choices(ctx: &C, revealed: &mut Revealed) {
        T::reveal_choices(ctx, revealed);
    }
}

impl<T: Supports<Ability>, Ability> Supports<Ability> for Sensitive<T> {
    const LEAF: Leaf = T::LEAF;
}

#[diagnostic::do_not_recommend]
impl<T: HasItems<Item>, Item> HasItems<Item> for Sensitive<T> {
    fn each_item(&self, checker: &mut Checker, check: impl FnMut(&Item, &mut Checker)) {
        checker.concealed(|checker| self.0.each_item(checker, check));
    }
}

#[diagnostic::do_not_recommend]
impl<T: HasKeys<Key>, Key> HasKeys<Key> for Sensitive<T> {
    fn each_key(&self, checker: &mut Checker, check: impl FnMut(&Key, &mut Checker)) {
        checker.concealed(|checker| self.0.each_key(checker, check));
    }
}
