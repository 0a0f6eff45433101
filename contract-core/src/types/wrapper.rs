//! `Option` and the pointers, which constraints see through.

use std::rc::Rc;
use std::sync::Arc;

use crate::decode::{Declared, Decoder};
use crate::encode::{Reflect, View};
use crate::semantic::{Accepts, Checker, HasItems, HasKeys, Revealed};
use crate::shape::{Constraint, Shape};
use crate::supports::{Leaf, Supports};

/// `reach` gives the inner value of `self`, where there is one.
macro_rules! see_through {
    ([$($bound:tt)*] $wrapper:ty, |$own:ident| $reach:expr) => {
        impl<T: Reflect $($bound)*> Reflect for $wrapper {
            #[inline]
            fn view(&self) -> View<'_> {
                let $own = self;
                $reach.map_or(View::Null, T::view)
            }

            fn lend(&self, to: &mut dyn FnMut(View<'_>)) {
                let $own = self;
                match $reach {
                    Some(inner) => T::lend(inner, to),
                    None => to(View::Null),
                }
            }
        }

        impl<T: Supports<Ability> $($bound)*, Ability> Supports<Ability> for $wrapper {
            const LEAF: Leaf = T::LEAF;
        }

        #[diagnostic::do_not_recommend]
        impl<T: HasItems<Item> $($bound)*, Item> HasItems<Item> for $wrapper {
            fn each_item(&self, checker: &mut Checker, check: impl FnMut(&Item, &mut Checker)) {
                let $own = self;
                if let Some(inner) = $reach {
                    T::each_item(inner, checker, check);
                }
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: HasKeys<Key> $($bound)*, Key> HasKeys<Key> for $wrapper {
            fn each_key(&self, checker: &mut Checker, check: impl FnMut(&Key, &mut Checker)) {
                let $own = self;
                if let Some(inner) = $reach {
                    T::each_key(inner, checker, check);
                }
            }
        }
    };
}

see_through!([] Option<T>, |own| own.as_ref());
see_through!([+ ?Sized] &T, |own| Some(&**own));

impl<T: Declared> Declared for Option<T> {
    const SHAPE: &'static Shape = &Shape::Nullable(T::SHAPE);
    const MAY_HAVE_RULES: bool = T::MAY_HAVE_RULES;

    #[inline]
    fn decode(decoder: &mut Decoder<'_>, constraints: &[Constraint]) -> Option<Self> {
        const {
            assert!(
                !matches!(T::SHAPE.unwrapped(), Shape::Nullable(_)),
                "in an `Option` of an `Option`, `None` and `Some(None)` would both be `null`; mark the field `#[contract(optional)]`"
            );
        }
        decoder.nullable(constraints)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Accepts<C>, C: ?Sized> Accepts<C> for Option<T> {
    #[inline]
    fn check_rules(&self, ctx: &C, checker: &mut Checker) {
        if let Some(inner) = self {
            inner.check_rules(ctx, checker);
        }
    }

    fn reveal_choices(ctx: &C, revealed: &mut Revealed) {
        T::reveal_choices(ctx, revealed);
    }
}

macro_rules! pointers {
    ($($pointer:ident)*) => {$(
        see_through!([+ ?Sized] $pointer<T>, |own| Some(&**own));

        impl<T: Declared> Declared for $pointer<T> {
            const SHAPE: &'static Shape = T::SHAPE;
            const MAY_HAVE_RULES: bool = T::MAY_HAVE_RULES;

            fn decode(decoder: &mut Decoder<'_>, constraints: &[Constraint]) -> Option<Self> {
                T::decode(decoder, constraints).map($pointer::new)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Accepts<C>, C: ?Sized> Accepts<C> for $pointer<T> {
            #[inline]
            fn check_rules(&self, ctx: &C, checker: &mut Checker) {
                T::check_rules(self, ctx, checker);
            }

            fn reveal_choices(ctx: &C, revealed: &mut Revealed) {
                T::reveal_choices(ctx, revealed);
            }
        }
    )*};
}

pointers!(Box Rc Arc);
