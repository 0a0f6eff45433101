//! Which attribute fits which type. Traits decide, so that aliases and newtypes work.

mod leaf;
mod literal;

use std::fmt::Display;
use std::marker::PhantomData;

pub use leaf::Leaf;
pub use literal::FromLiteral;

use crate::decode::Declared;
use crate::encode::{Reflect, same_value};
use crate::shape::Shape;

/// The type can have the attributes that `Ability` stands for.
pub trait Supports<Ability> {
    /// What is known of the type that is reached.
    const LEAF: Leaf = Leaf::PLAIN;
}

pub struct Length;
pub struct Text;
pub struct Number;
pub struct Unique;
pub struct Key;
/// Values can be compared with those of the same class: `Text`, `Number` or `Other`.
pub struct Compare<Class>(PhantomData<Class>);
pub struct Other;
pub struct Each<Ability>(PhantomData<Ability>);
pub struct Keys<Ability>(PhantomData<Ability>);

/// Implements [`Supports`] for each ability listed.
macro_rules! supports {
    ($generics:tt $type:ty: $($ability:ty),+) => { $($crate::supports::supports!(@one $generics $type, $ability);)+ };
    (@one [$($generics:tt)*] $type:ty, $ability:ty) => { impl<$($generics)*> $crate::supports::Supports<$ability> for $type {} };
}
pub(crate) use supports;

/// Each attribute asks for a trait of its own, only so that its error is in its own words.
macro_rules! attribute_traits {
    ($($name:ident($ability:ty) $message:literal $note:literal;)*) => {$(
        #[diagnostic::on_unimplemented(message = $message, label = "does not apply to this type", note = $note)]
        pub trait $name {
            const LEAF: Leaf;
        }

        #[diagnostic::do_not_recommend]
        impl<T: Supports<$ability> + ?Sized> $name for T {
            const LEAF: Leaf = T::LEAF;
        }
    )*};
}

attribute_traits! {
    HasLength(Length) "`{Self}` has no length"
        "`len` applies to strings, lists, sets and maps; for a number, use `range`";
    IsText(Text) "`{Self}` is not a string"
        "`pattern`, `format`, `not_blank` and `quote_of` apply to strings; for the strings in a list or map, put them in `each(…)`";
    IsNumber(Number) "`{Self}` is not a number"
        "`range`, `above` and `multiple_of` apply to numbers; for a string or list use `len`, and for its items `each(…)`";
    IsList(Unique) "`{Self}` is not a list" "`unique` applies to lists; for the lists inside one, put it in `each(…)`";
}

pub const fn has_length<T: HasLength>(_: PhantomData<T>) -> &'static Shape {
    T::LEAF.number
}

pub const fn is_text<T: IsText>(_: PhantomData<T>) -> &'static Shape {
    T::LEAF.number
}

pub const fn is_number<T: IsNumber>(_: PhantomData<T>) -> &'static Shape {
    T::LEAF.number
}

pub const fn is_list<T: IsList>(_: PhantomData<T>) -> &'static Shape {
    T::LEAF.number
}

#[diagnostic::on_unimplemented(
    message = "what `{Self}` holds cannot have this constraint",
    label = "does not apply there",
    note = "`each(…)` reaches the items of a list or set and the values of a map, and `keys(…)` the keys of a map",
    note = "`len` applies to strings and collections, `pattern` and `format` to strings, and `range` to numbers"
)]
pub trait Holds<Ability> {
    const LEAF: Leaf;
}

#[diagnostic::do_not_recommend]
impl<Ability, T: Supports<Ability> + ?Sized> Holds<Ability> for T {
    const LEAF: Leaf = T::LEAF;
}

pub const fn holds<Ability, T: Holds<Ability>>(_: PhantomData<T>) -> &'static Shape {
    T::LEAF.number
}

/// A type that can be the key of a map in a contract: a string, an integer, a unit enum, or a newtype of one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the key of a map",
    note = "a key is a string, an integer, a unit enum, or a newtype of one"
)]
pub trait MapKey: Declared + Supports<Key> {}

#[diagnostic::do_not_recommend]
impl<T: Declared + Supports<Key>> MapKey for T {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be compared with `{Rhs}`",
    label = "of another kind than the field",
    note = "strings and unit enums are compared with each other, and numbers with numbers",
    note = "a type of your own needs `#[derive(Contract)]`; or compare in `rule(name, require = …)` on the type"
)]
pub trait ComparesWith<Rhs: ?Sized, Class> {
    const LEAF: Leaf;

    fn same_as(&self, other: &Rhs) -> bool;
}

#[diagnostic::do_not_recommend]
impl<Class, T, Rhs> ComparesWith<Rhs, Class> for T
where
    T: Reflect + Supports<Compare<Class>> + ?Sized,
    Rhs: Reflect + Supports<Compare<Class>> + ?Sized,
{
    const LEAF: Leaf = <T as Supports<Compare<Class>>>::LEAF;

    #[inline]
    fn same_as(&self, other: &Rhs) -> bool {
        let leaf = <T as Supports<Compare<Class>>>::LEAF;
        same_value(self, other) || (leaf.has_spellings() && leaf.identity(&self) == leaf.identity(&other))
    }
}

#[diagnostic::on_unimplemented(
    message = "a rule's condition is a `bool`, and this one is `{Self}`",
    label = "not a condition",
    note = "compare it with something, as in `self.total > 0`"
)]
pub trait Condition {
    fn holds(self) -> bool;
}

#[diagnostic::do_not_recommend]
impl Condition for bool {
    #[inline]
    fn holds(self) -> bool {
        self
    }
}

/// What a `check` gives.
#[diagnostic::on_unimplemented(
    message = "a `check` gives a `Result<(), impl Display>`, and this one gives `{Self}`",
    label = "gives something else",
    note = "for a condition, write `rule(name, require = …)` on the type"
)]
pub trait CheckResult {
    type Error: Display;

    fn into_error(self) -> Option<Self::Error>;
}

#[diagnostic::do_not_recommend]
impl<E: Display> CheckResult for Result<(), E> {
    type Error = E;

    #[inline]
    fn into_error(self) -> Option<E> {
        self.err()
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no default",
    label = "needs a value for the field",
    note = "give one with `default = …`, or implement `Default`"
)]
pub trait HasDefault {
    fn default() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> HasDefault for T {
    #[inline]
    fn default() -> T {
        T::default()
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written as `{Via}`",
    label = "needs a conversion into this type",
    note = "`via` writes a clone: derive `Clone`, and implement `From<{Self}>` for `{Via}`"
)]
pub trait WrittenAs<Via> {
    fn written(&self) -> Via;
}

#[diagnostic::do_not_recommend]
impl<T: Clone + Into<Via>, Via> WrittenAs<Via> for T {
    fn written(&self) -> Via {
        self.clone().into()
    }
}
