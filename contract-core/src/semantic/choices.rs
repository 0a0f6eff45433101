//! `one_of`: finding a value among choices, which may be many and asked about many times.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use super::{Checker, Origin, Place, RuleId};
use crate::encode::{Reflect, View, identity, same_value, to_json};
use crate::supports::ComparesWith;

/// Takes choices one by one. `T` is the type of the field that they are for.
pub struct Offer<'a, T: ?Sized> {
    goal: Goal<'a, T>,
    offered: usize,
}

enum Goal<'a, T: ?Sized> {
    Find {
        value: &'a T,
        found: bool,
    },
    Identities(HashSet<String>),
    Json(Vec<String>),
    /// Where a collection that was looked up stands, and how many choices it has.
    Locate(Option<[usize; 3]>),
}

impl<T: Reflect + ?Sized> Offer<'_, T> {
    #[inline]
    fn take_all<Choice: Reflect>(&mut self, mut choices: impl Iterator<Item = Choice>) {
        match &mut self.goal {
            Goal::Find { value, found } => {
                *found = choices.any(|choice| {
                    self.offered += 1;
                    same_value(*value, &choice)
                });
            }
            Goal::Identities(all) => all.extend(choices.map(|choice| identity(&choice))),
            Goal::Json(all) => all.extend(choices.map(|choice| to_json(&choice))),
            Goal::Locate(_) => {}
        }
    }
}

/// A collection whose items, or a map whose keys, are the choices.
pub trait Choices {
    type Choice: Reflect;

    fn choices(&self) -> impl Iterator<Item = &Self::Choice>;

    #[inline]
    fn offer_to<T: Reflect + ComparesWith<Self::Choice, Class> + ?Sized, Class>(
        &self,
        offer: &mut Offer<'_, T>,
    ) {
        if let Goal::Locate(place) = &mut offer.goal {
            let mut all = self.choices();
            let (first, others) = (all.next(), all.size_hint().0);
            let first = first.filter(|first| others > 0 && Origin::LookUp.keeps(self, *first));
            *place = first.map(|first| [std::ptr::from_ref(first).addr(), others, usize::MAX]);
        }
        offer.take_all(self.choices());
    }
}

/// An iterator of choices. Method look-up tells it from a collection.
pub trait ChoicesOnce: Iterator<Item: Reflect> + Sized {
    #[inline]
    fn offer_to<T: Reflect + ComparesWith<Self::Item, Class> + ?Sized, Class>(
        self,
        offer: &mut Offer<'_, T>,
    ) {
        offer.take_all(self);
    }
}

impl<I: Iterator<Item: Reflect>> ChoicesOnce for I {}

macro_rules! choices {
    ($([$($generics:tt)*] $collection:ty => $items:ident;)*) => {$(
        impl<T: Reflect, $($generics)*> Choices for $collection {
            type Choice = T;

            fn choices(&self) -> impl Iterator<Item = &T> {
                self.$items()
            }
        }
    )*};
}

choices! {
    [] [T] => iter;
    [] Vec<T> => iter;
    [const N: usize] [T; N] => iter;
    [] VecDeque<T> => iter;
    [] BTreeSet<T> => iter;
    [S] HashSet<T, S> => iter;
    [V] BTreeMap<T, V> => keys;
    [V, S] HashMap<T, V, S> => keys;
}

#[cfg(feature = "indexmap")]
choices! {
    [S] indexmap::IndexSet<T, S> => iter;
    [V, S] indexmap::IndexMap<T, V, S> => keys;
}

impl<C: Choices + ?Sized> Choices for &C {
    type Choice = C::Choice;

    fn choices(&self) -> impl Iterator<Item = &C::Choice> {
        C::choices(self)
    }
}

/// As from `ctx.labels.get(…)`: where there is no collection, there is no choice.
impl<C: Choices> Choices for Option<C> {
    type Choice = C::Choice;

    fn choices(&self) -> impl Iterator<Item = &C::Choice> {
        self.iter().flat_map(C::choices)
    }
}

/// The choices that `offer` makes, each as JSON.
pub fn choices_as_json<T: Reflect + ?Sized>(offer: impl FnOnce(&mut Offer<'_, T>)) -> Vec<String> {
    let mut taken = Offer { goal: Goal::Json(Vec::new()), offered: 0 };
    offer(&mut taken);
    if let Goal::Json(all) = taken.goal { all } else { Vec::new() }
}

/// For each rule, and the addresses of what its choices are made from: how often it was asked, and its choices.
pub(super) type Cache = HashMap<(RuleId, [usize; 3]), (usize, Option<HashSet<String>>)>;

impl Place {
    /// `sources` are the address and size of the context and the address of `self`, where `offer` reads them.
    pub fn one_of<T: Reflect>(
        self,
        checker: &mut Checker,
        index: usize,
        value: &T,
        mut sources: [usize; 3],
        origin: Origin,
        offer: impl Fn(&mut Offer<'_, T>),
    ) {
        // Hashing every choice pays only where a long list is asked about again and again.
        const LONG_SCAN: usize = 1_000;
        const REPEATS: usize = 8;
        if matches!(value.view(), View::Null) {
            return;
        }
        let mut known = None;
        if checker.choices_scanned > LONG_SCAN {
            if origin == Origin::LookUp {
                // Many values may look the same collection up.
                let mut taken = Offer { goal: Goal::Locate(None), offered: 0 };
                offer(&mut taken);
                sources = if let Goal::Locate(Some(place)) = taken.goal { place } else { sources };
            }
            let (asked, all) = checker
                .caches
                .get_or_insert_default()
                .choices
                .entry((self.rule_id(index), sources))
                .or_default();
            *asked += 1;
            if *asked == REPEATS {
                let mut taken = Offer { goal: Goal::Identities(HashSet::new()), offered: 0 };
                offer(&mut taken);
                *all = if let Goal::Identities(all) = taken.goal { Some(all) } else { None };
            }
            known = all.as_ref().map(|all| all.contains(&identity(value)));
        }
        let is_choice = known.unwrap_or_else(|| {
            let mut taken = Offer { goal: Goal::Find { value, found: false }, offered: 0 };
            offer(&mut taken);
            checker.choices_scanned += taken.offered;
            matches!(taken.goal, Goal::Find { found: true, .. })
        });
        if !is_choice {
            let rule = self.rule(index);
            self.record(checker, index, rule.on_fail, || {
                rule.reveal.then(|| allowed(&choices_as_json(&offer)))
            });
        }
    }
}

fn allowed(choices: &[String]) -> String {
    const MOST: usize = 100;
    let listed = choices[..choices.len().min(MOST)].join(", ");
    match choices.len().saturating_sub(MOST) {
        0 => format!("allowed: {listed}"),
        more => format!("allowed: {listed} and {more} more"),
    }
}
