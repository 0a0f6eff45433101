//! Lists, arrays and sets.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};

/// Makes a contract of a collection of `T`. `step` says where an item stands, from its index, or its value and the whole.
macro_rules! collection {
    (
        [$($generics:tt)*] $collection:ty where [$($bounds:tt)*],
        $view:ident, implied: $implied:expr,
        step: $step:expr,
        decode: |$decoder:ident, $constraints:ident| $decode:expr
    ) => {
        const _: () = {
            use $crate::decode::{Declared, Decoder, shape_of};
            use $crate::encode::{Items, Reflect, View};
            use $crate::semantic::{Accepts, Checker, HasItems, Revealed};
            use $crate::shape::{Constraint, Shape};
            use $crate::supports::{Compare, Each, Leaf, Length, Other, Supports, Unique, supports};

            impl<T: Reflect, $($generics)*> Items for $collection {
                fn count(&self) -> usize {
                    self.len()
                }

                fn for_each(&self, visit: &mut dyn FnMut(&dyn Reflect)) {
                    self.iter().for_each(|item| visit(item));
                }
            }

            impl<T: Reflect, $($generics)*> Reflect for $collection {
                #[inline]
                fn view(&self) -> View<'_> {
                    View::$view(self)
                }
            }

            impl<T: Declared, $($generics)*> Declared for $collection where $($bounds)* {
                const SHAPE: &'static Shape = &Shape::List { item: shape_of::<T>, implied: $implied };
                const MAY_HAVE_RULES: bool = T::MAY_HAVE_RULES;

                fn decode($decoder: &mut Decoder<'_>, $constraints: &[Constraint]) -> Option<Self> {
                    $decode
                }
            }

            #[diagnostic::do_not_recommend]
            impl<T: Declared, $($generics)*> HasItems<T> for $collection {
                #[inline]
                fn each_item(&self, checker: &mut Checker, mut check: impl FnMut(&T, &mut Checker)) {
                    for (index, item) in self.iter().enumerate() {
                        let mark = checker.mark();
                        check(item, checker);
                        checker.nest(mark, || $step(index, item, self));
                    }
                }
            }

            #[diagnostic::do_not_recommend]
            impl<T: Accepts<C>, C: ?Sized, $($generics)*> Accepts<C> for $collection where Self: 'static, $($bounds)* {
                fn check_rules(&self, ctx: &C, checker: &mut Checker) {
                    self.each_item(checker, |item, checker| item.check_rules(ctx, checker));
                }

                fn reveal_choices(ctx: &C, revealed: &mut Revealed) {
                    T::reveal_choices(ctx, revealed);
                }
            }

            impl<T: Supports<Ability>, Ability, $($generics)*> Supports<Each<Ability>> for $collection {
                const LEAF: Leaf = T::LEAF;
            }

            supports!([T, $($generics)*] $collection: Length, Unique, Compare<Other>);
        };
    };
}

macro_rules! list {
    ($generics:tt $list:ty, $implied:expr, $convert:expr) => {
        $crate::types::list::collection!(
            $generics $list where [], List, implied: $implied,
            step: |index, _, _| $crate::semantic::Step::Index(index),
            decode: |decoder, constraints| decoder.list::<T>(Self::SHAPE, constraints).and_then($convert)
        );
    };
}

macro_rules! set {
    ($generics:tt $set:ty where $bounds:tt) => {
        $crate::types::list::collection!(
            $generics $set where $bounds, Set, implied: &[Constraint::Unique],
            step: |_, item: &T, set: &Self| $crate::semantic::Step::Member($crate::semantic::Sought::member(item, set.iter())),
            decode: |decoder, constraints| decoder.set::<T, Self>(Self::SHAPE, constraints, Self::len)
        );
    };
}

pub(crate) use collection;

list!([] Vec<T>, &[], Some);
list!([] VecDeque<T>, &[], |items| Some(items.into()));
list!([const N: usize] [T; N], &[Constraint::Len(N, N)], |items| items.try_into().ok());
set!([] BTreeSet<T> where [T: Ord]);
set!([S] HashSet<T, S> where [T: Eq + Hash, S: BuildHasher + Default]);
