//! Maps.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

/// Makes a contract of a map from `K` to `V`.
macro_rules! map {
    ([$($generics:tt)*] $map:ty where [$($bounds:tt)*]) => {
        const _: () = {
            use $crate::decode::{Declared, Decoder, shape_of};
            use $crate::encode::{Entries, Reflect, View};
            use $crate::semantic::{Accepts, Checker, HasItems, HasKeys, Revealed, Sought, Step};
            use $crate::shape::{Constraint, Shape};
            use $crate::supports::{Compare, Each, Keys, Leaf, Length, MapKey, Other, Supports, supports};

            impl<K: Reflect, V: Reflect, $($generics)*> Entries for $map {
                fn count(&self) -> usize {
                    self.len()
                }

                fn for_each(&self, visit: &mut dyn FnMut(&dyn Reflect, &dyn Reflect)) {
                    self.iter().for_each(|(key, value)| visit(key, value));
                }
            }

            impl<K: Reflect, V: Reflect, $($generics)*> Reflect for $map {
                fn view(&self) -> View<'_> {
                    View::Map(self)
                }
            }

            impl<K: MapKey, V: Declared, $($generics)*> Declared for $map where $($bounds)* {
                const SHAPE: &'static Shape = &Shape::Map { key: shape_of::<K>, value: shape_of::<V> };
                const MAY_HAVE_RULES: bool = K::MAY_HAVE_RULES || V::MAY_HAVE_RULES;

                fn decode(decoder: &mut Decoder<'_>, constraints: &[Constraint]) -> Option<Self> {
                    const { assert!(!K::SHAPE.allows_null(), "the key of a map cannot be an `Option`") }
                    let mut map = Self::default();
                    decoder.map(constraints, |key, value| map.insert(key, value).is_none()).map(|()| map)
                }
            }

            #[diagnostic::do_not_recommend]
            impl<K: Declared, V, $($generics)*> HasItems<V> for $map {
                fn each_item(&self, checker: &mut Checker, mut check: impl FnMut(&V, &mut Checker)) {
                    for (key, value) in self {
                        let mark = checker.mark();
                        check(value, checker);
                        checker.nest(mark, || Step::Value(Sought::new(key)));
                    }
                }
            }

            #[diagnostic::do_not_recommend]
            impl<K: Declared, V, $($generics)*> HasKeys<K> for $map {
                fn each_key(&self, checker: &mut Checker, mut check: impl FnMut(&K, &mut Checker)) {
                    for key in self.keys() {
                        let mark = checker.mark();
                        check(key, checker);
                        checker.nest(mark, || Step::Key(Sought::new(key)));
                    }
                }
            }

            #[diagnostic::do_not_recommend]
            impl<K: MapKey + Accepts<C>, V: Accepts<C>, C: ?Sized, $($generics)*> Accepts<C> for $map
            where
                Self: 'static,
                $($bounds)*
            {
                fn check_rules(&self, ctx: &C, checker: &mut Checker) {
                    self.each_key(checker, |key, checker| key.check_rules(ctx, checker));
                    self.each_item(checker, |value, checker| value.check_rules(ctx, checker));
                }

                fn reveal_choices(ctx: &C, revealed: &mut Revealed) {
                    K::reveal_choices(ctx, revealed);
                    V::reveal_choices(ctx, revealed);
                }
            }

            impl<K: Supports<Ability>, V, Ability, $($generics)*> Supports<Keys<Ability>> for $map {
                const LEAF: Leaf = K::LEAF;
            }

            impl<K, V: Supports<Ability>, Ability, $($generics)*> Supports<Each<Ability>> for $map {
                const LEAF: Leaf = V::LEAF;
            }

            supports!([K, V, $($generics)*] $map: Length, Compare<Other>);
        };
    };
}
#[cfg(feature = "indexmap")]
pub(crate) use map;

map!([] BTreeMap<K, V> where [K: Ord]);
map!([S] HashMap<K, V, S> where [K: Eq + Hash, S: BuildHasher + Default]);
