//! Tuples, of up to twelve items.

use crate::decode::{Declared, Decoder, shape_of};
use crate::encode::{Reflect, View};
use crate::semantic::{Accepts, Checker, Revealed, Step};
use crate::shape::{Constraint, Shape};
use crate::supports::{Compare, Other, Supports};

macro_rules! tuples {
    ([$($done:ident $done_index:tt)*]) => {};
    ([$($done:ident $done_index:tt)*] $next:ident $next_index:tt $($rest:tt)*) => {
        tuples!(@one $($done $done_index)* $next $next_index);
        tuples!([$($done $done_index)* $next $next_index] $($rest)*);
    };
    (@one $($item:ident $index:tt)+) => {
        impl<$($item: Reflect),+> Reflect for ($($item,)+) {
            fn lend(&self, to: &mut dyn FnMut(View<'_>)) {
                to(View::Tuple(&[$(&self.$index),+]));
            }
        }

        impl<$($item: Declared),+> Declared for ($($item,)+) {
            const SHAPE: &'static Shape = &Shape::Tuple(&[$(shape_of::<$item>),+]);
            const MAY_HAVE_RULES: bool = $($item::MAY_HAVE_RULES)||+;

            fn decode(decoder: &mut Decoder<'_>, _: &[Constraint]) -> Option<Self> {
                let mut slots = ($(None::<$item>,)+);
                decoder.tuple(&[], &mut [$(&mut slots.$index),+]);
                Some(($(slots.$index?,)+))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<Context: ?Sized, $($item: Accepts<Context>),+> Accepts<Context> for ($($item,)+) {
            fn check_rules(&self, ctx: &Context, checker: &mut Checker) {
                $(
                    let mark = checker.mark();
                    self.$index.check_rules(ctx, checker);
                    checker.nest(mark, || Step::Position($index));
                )+
            }

            fn reveal_choices(ctx: &Context, revealed: &mut Revealed) {
                $($item::reveal_choices(ctx, revealed);)+
            }
        }

        impl<$($item),+> Supports<Compare<Other>> for ($($item,)+) {}
    };
}

tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
