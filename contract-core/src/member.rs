//! How generated code names a field's type, so that a type which is no contract gives one error.
//!
//! The descriptor and the decoder name it through [`Member`], always with the span of the type as it was written.
//! Their errors are then the same, and the compiler prints one. All else goes through [`Of`], which keeps quiet.

use std::marker::PhantomData;

use crate::decode::Declared;
use crate::encode::{Reflect, View, present};
use crate::semantic::{Accepts, Checker, Compared, HasItems, HasKeys, Place, Revealed};
use crate::supports::{Leaf, Supports};

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a contract",
    label = "not a contract",
    note = "for a type of your own, add `#[derive(Contract)]`; to leave the field out, mark it `#[contract(skip)]`",
    note = "for a type of another crate, turn on contract-core's feature for it, or wrap it in `Parsed<…>`",
    note = "a container must hold contracts, and the key of a map is a string, an integer or a unit enum"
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

/// What is done with a field of type `T`. Where `T` is no contract, look-up finds [`OfNoContract`] instead.
pub struct Of<T: ?Sized>(PhantomData<T>);

impl<T: Declared> Of<T> {
    /// The type that constraints must fit.
    pub const TYPE: PhantomData<T> = PhantomData;

    #[inline]
    pub fn value(value: &T) -> &T {
        value
    }

    #[inline]
    pub fn show(value: &T) -> &dyn Reflect {
        value
    }

    /// Coerces a projected context to the type that `T` declares.
    #[inline]
    pub fn project<C: ?Sized>(ctx: &C) -> Projected<'_, T, C>
    where
        T: TakesContext<C>,
    {
        Projected(PhantomData, ctx)
    }
}

impl<T: Declared> Of<Option<T>> {
    #[inline]
    pub fn show_optional(value: &Option<T>) -> &dyn Reflect {
        present(value)
    }

    #[inline]
    pub fn from_slot(slot: Option<T>) -> Option<T> {
        slot
    }
}

/// As [`Of`], for what is done with a context of type `C`. Only `check` reports a wrong one.
pub struct With<T: ?Sized, C: ?Sized>(PhantomData<T>, PhantomData<C>);

impl<T: Declared, C: ?Sized> With<T, C> {
    /// Checks all that the field at `index` holds.
    #[inline]
    pub fn check(at: Place, checker: &mut Checker, index: u16, value: &T, ctx: &C)
    where
        T: Accepts<C>,
    {
        if T::MAY_HAVE_RULES {
            let mark = checker.mark();
            value.check_rules(ctx, checker);
            at.label(checker, mark, index);
        }
    }
}

impl<T: Accepts<C>, C: ?Sized> With<T, C> {
    #[inline]
    pub fn reveal(ctx: &C, revealed: &mut Revealed) {
        T::reveal_choices(ctx, revealed);
    }
}

impl<T: Supports<Ability>, Ability> With<T, Ability> {
    pub const LEAF: Leaf = T::LEAF;
}

/// For a type that `reveal` sends as no string.
pub trait PlainLeaf {
    const LEAF: Leaf = Leaf::PLAIN;
}

impl<T: ?Sized, Ability> PlainLeaf for With<T, Ability> {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not known to take this context",
    label = "the context for what the field holds",
    note = "for a type parameter, name the context's type in a bound, as in `T: Accepts<str>`",
    note = "all that a field holds must declare one and the same `context`, or none"
)]
pub trait TakesContext<C: ?Sized> {}

#[diagnostic::do_not_recommend]
impl<T: Accepts<C>, C: ?Sized> TakesContext<C> for T {}

/// The context that a field of type `T` was given. Only [`Of::project`] reports a wrong one.
pub struct Projected<'a, T, C: ?Sized>(PhantomData<T>, &'a C);

impl<T: Accepts<C>, C: ?Sized> Projected<'_, T, C> {
    #[inline]
    pub fn check(self, at: Place, checker: &mut Checker, index: u16, value: &T) {
        With::<T, C>::check(at, checker, index, value, self.1);
    }

    #[inline]
    pub fn reveal(self, revealed: &mut Revealed) {
        T::reveal_choices(self.1, revealed);
    }
}

/// Found only in a program that does not compile.
pub trait WronglyProjected: Sized {
    fn check(self, _: Place, _: &mut Checker, _: u16, _: &impl Sized) {
        unreachable!("the context has had its error")
    }

    fn reveal(self, _: &mut Revealed) {}
}

impl<T, C: ?Sized> WronglyProjected for Projected<'_, T, C> {}

/// Asks nothing of its arguments. It is found only in a program that does not compile.
pub trait OfNoContract {
    const TYPE: PhantomData<NoContract> = PhantomData;

    fn value<T: ?Sized>(_: &T) -> &NoContract {
        &NoContract
    }

    fn show<T: ?Sized>(_: &T) -> &dyn Reflect {
        &NoContract
    }

    fn show_optional<T: ?Sized>(_: &T) -> &dyn Reflect {
        &NoContract
    }

    fn from_slot<T>(_: impl Sized) -> T {
        unreachable!("the field's type has had its error")
    }

    fn project<C: ?Sized>(ctx: &C) -> Projected<'_, NoContract, C> {
        Projected(PhantomData, ctx)
    }

    fn check<C: ?Sized>(_: Place, _: &mut Checker, _: u16, _: &impl Sized, _: &C) {}

    fn reveal<C: ?Sized>(_: &C, _: &mut Revealed) {}
}

impl<T: ?Sized> OfNoContract for Of<T> {}
impl<T: ?Sized, C: ?Sized> OfNoContract for With<T, C> {}

/// Stands for a value of any type, and fits every attribute.
pub struct NoContract;

impl Reflect for NoContract {
    fn view(&self) -> View<'_> {
        View::Null
    }
}

impl Compared for NoContract {
    fn is_none(&self) -> bool {
        true
    }
}

impl<Ability> Supports<Ability> for NoContract {}

#[diagnostic::do_not_recommend]
impl HasItems<Self> for NoContract {
    fn each_item(&self, _: &mut Checker, _: impl FnMut(&Self, &mut Checker)) {}
}

#[diagnostic::do_not_recommend]
impl HasKeys<Self> for NoContract {
    fn each_key(&self, _: &mut Checker, _: impl FnMut(&Self, &mut Checker)) {}
}
