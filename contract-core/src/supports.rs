//! Which attribute fits which type. Traits decide, so that aliases and newtypes work.

use std::marker::PhantomData;

use crate::decode::Declared;
use crate::shape::Shape;

/// The type can have the attributes that `Ability` stands for.
pub trait Supports<Ability> {
    /// For numbers, the shape of the number that is reached.
    const NUMBER: &'static Shape = &Shape::Any;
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
    ($($name:ident $ask:ident($ability:ty) $message:literal $note:literal;)*) => {$(
        #[diagnostic::on_unimplemented(message = $message, label = "does not apply to this type", note = $note)]
        pub trait $name {
            const NUMBER: &'static Shape;
        }

        #[diagnostic::do_not_recommend]
        impl<T: Supports<$ability> + ?Sized> $name for T {
            const NUMBER: &'static Shape = T::NUMBER;
        }

        pub const fn $ask<T: $name + ?Sized>() -> &'static Shape {
            T::NUMBER
        }
    )*};
}

attribute_traits! {
    HasLength has_length(Length) "`{Self}` has no length"
        "`len` applies to strings, lists, sets and maps; for a number, use `range`";
    IsText is_text(Text) "`{Self}` is not a string"
        "`pattern`, `format`, `not_blank` and `quote_of` apply to strings; for the strings in a list or map, put them in `each(…)`";
    IsNumber is_number(Number) "`{Self}` is not a number"
        "`range`, `above` and `multiple_of` apply to numbers; for a string or list use `len`, and for its items `each(…)`";
    IsList is_list(Unique) "`{Self}` is not a list" "`unique` applies to lists; for the lists inside one, put it in `each(…)`";
}

#[diagnostic::on_unimplemented(
    message = "what `{Self}` holds cannot have this constraint",
    label = "does not apply there",
    note = "`each(…)` reaches the items of a list or set and the values of a map, and `keys(…)` the keys of a map",
    note = "`len` applies to strings and collections, `pattern` and `format` to strings, and `range` to numbers"
)]
pub trait Holds<Ability> {
    const NUMBER: &'static Shape;
}

#[diagnostic::do_not_recommend]
impl<Ability, T: Supports<Ability> + ?Sized> Holds<Ability> for T {
    const NUMBER: &'static Shape = T::NUMBER;
}

pub const fn holds<T: Holds<Ability> + ?Sized, Ability>() -> &'static Shape {
    T::NUMBER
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
    note = "strings and unit enums are compared with each other, and numbers with numbers"
)]
pub trait ComparesWith<Rhs: ?Sized, Class> {}

#[diagnostic::do_not_recommend]
impl<Class, T, Rhs> ComparesWith<Rhs, Class> for T
where
    T: Supports<Compare<Class>> + ?Sized,
    Rhs: Supports<Compare<Class>> + ?Sized,
{
}

/// Generated code names a field's type only as `<T as Member>::Type`. Where that is no contract, every use
/// then fails in the same words, and the compiler says it once.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a contract",
    label = "not a contract",
    note = "for a type of your own, add `#[derive(Contract)]`; to leave the field out, mark it `#[contract(skip)]`",
    note = "for a type of another crate, turn on contract-core's feature for it, or wrap it in `Parsed<…>`",
    note = "the key of a map is a string, an integer or a unit enum"
)]
pub trait Member {
    type Type: Declared;
}

#[diagnostic::do_not_recommend]
impl<T: Declared> Member for T {
    type Type = T;
}

/// As [`Member`], for what the `Option` of an `optional` field holds.
#[diagnostic::on_unimplemented(
    message = "`optional` needs an `Option` of a contract, and this is `{Self}`",
    label = "not an `Option` of a contract",
    note = "wrap the type in `Option<…>`, or use `default` to fill an absent key in"
)]
pub trait OptionalMember {
    type Type: Declared;
}

#[diagnostic::do_not_recommend]
impl<T: Declared> OptionalMember for Option<T> {
    type Type = T;
}
