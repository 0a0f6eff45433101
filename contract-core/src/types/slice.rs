//! Slices: as contracts behind a pointer, and bare as what `equals` compares a list with.

use std::rc::Rc;
use std::sync::Arc;

use crate::decode::{Declared, Decoder};
use crate::encode::{Reflect, View};
use crate::semantic::{Accepts, Checker, HasItems, Revealed, Step};
use crate::shape::{Constraint, Shape};
use crate::supports::{Leaf, Supports};

impl<T: Reflect> Reflect for [T] {
    fn lend(&self, to: &mut dyn FnMut(View<'_>)) {
        to(View::List(&self.iter().collect::<Vec<_>>()));
    }
}

impl<T, Ability> Supports<Ability> for [T]
where
    Vec<T>: Supports<Ability>,
{
    const LEAF: Leaf = <Vec<T>>::LEAF;
}

#[diagnostic::do_not_recommend]
impl<T> HasItems<T> for [T] {
    fn each_item(&self, checker: &mut Checker, mut check: impl FnMut(&T, &mut Checker)) {
        for (index, item) in self.iter().enumerate() {
            let mark = checker.mark();
            check(item, checker);
            checker.nest(mark, || Step::Index(index));
        }
    }
}

macro_rules! behind {
    ($($pointer:ident)*) => {$(
        impl<T: Declared> Declared for $pointer<[T]> {
            const SHAPE: &'static Shape = <Vec<T>>::SHAPE;
            const MAY_HAVE_RULES: bool = T::MAY_HAVE_RULES;

            fn decode(decoder: &mut Decoder<'_>, constraints: &[Constraint]) -> Option<Self> {
                Vec::decode(decoder, constraints).map(Into::into)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Accepts<C>, C: ?Sized> Accepts<C> for $pointer<[T]> {
            fn check_rules(&self, ctx: &C, checker: &mut Checker) {
                self.each_item(checker, |item, checker| item.check_rules(ctx, checker));
            }

            fn reveal_choices(ctx: &C, revealed: &mut Revealed) {
                T::reveal_choices(ctx, revealed);
            }
        }
    )*};
}

behind!(Box Rc Arc);
