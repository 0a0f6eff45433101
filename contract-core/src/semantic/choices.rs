//! `one_of`: finding a value among choices, which may be many and asked about many times.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use super::origin::{Address, Holder};
use super::{Checker, Compared, Origin, Place, RuleId};
use crate::encode::{Reflect, same_value, to_json};
use crate::supports::{ComparesWith, Leaf};

/// Takes choices one by one. `T` is the type of the field that they are for.
pub struct Offer<'a, T: ?Sized> {
    goal: Goal<'a, T>,
    origin: Origin,
    holder: Option<Holder>,
    offered: usize,
}

enum Goal<'a, T: ?Sized> {
    Find { value: &'a T, found: bool, memory: Option<Memory<'a>> },
    Json(Vec<String>),
}

/// What tells one list of a rule's choices from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// The context and the `self` that they are made from.
    Inputs([Address; 2]),
    /// The first of them, and how many follow.
    Stored(Address, usize),
}

/// How often a list was asked about, and then the identities of its choices.
pub(super) type Cache = HashMap<(RuleId, Source), (usize, Option<(Leaf, HashSet<String>)>)>;

struct Memory<'a> {
    cache: &'a mut Cache,
    rule: RuleId,
    inputs: Option<Source>,
}

impl Memory<'_> {
    /// Whether `value` is a choice, where that is known without making the choices again.
    fn by_inputs(&self, value: &dyn Reflect) -> Option<bool> {
        let (leaf, all) = self.cache.get(&(self.rule, self.inputs?))?.1.as_ref()?;
        Some(all.contains(&leaf.identity(value)))
    }

    /// Whether `value` is a choice, once the list has been asked about often enough to be hashed.
    fn recall(
        &mut self,
        stored: Option<Source>,
        leaf: Leaf,
        value: &dyn Reflect,
        identities: &mut dyn Iterator<Item = String>,
    ) -> Option<bool> {
        const REPEATS: usize = 8;
        let (asked, known) = self.cache.entry((self.rule, stored.or(self.inputs)?)).or_default();
        *asked += 1;
        if *asked == REPEATS {
            *known = Some((leaf, identities.collect()));
        }
        known.as_ref().map(|(_, all)| all.contains(&leaf.identity(value)))
    }
}

impl<'a, T: Reflect + ?Sized> Offer<'a, T> {
    #[inline]
    fn new(goal: Goal<'a, T>, origin: Origin) -> Self {
        Self { goal, origin, holder: None, offered: 0 }
    }

    /// Hears of the value that the expression gave, before method look-up has gone through it to a collection.
    #[inline]
    pub fn lent_by<H>(&mut self, holder: &H) {
        self.holder = Some(Holder::of(holder));
    }

    #[inline]
    fn take_all<Choice: Reflect>(
        &mut self,
        leaf: Leaf,
        stored: Option<Source>,
        mut choices: impl Iterator<Item = Choice>,
    ) {
        let (value, found, memory) = match &mut self.goal {
            Goal::Find { value, found, memory } => (*value, found, memory),
            Goal::Json(all) => return all.extend(choices.map(|choice| to_json(&choice))),
        };
        let mut identities = choices.by_ref().map(|choice| leaf.identity(&choice));
        let known = memory.as_mut().and_then(|memory| memory.recall(stored, leaf, &value, &mut identities));
        let mut choices = choices.inspect(|_| self.offered += 1);
        *found = match known {
            Some(known) => known,
            None if leaf.has_spellings() => {
                is_spelt_among(leaf, &value, &mut choices.map(|choice| to_json(&choice)))
            }
            None => choices.any(|choice| same_value(value, &choice)),
        };
    }
}

/// Reads the choices as the field's type only if none is spelt as the value is.
fn is_spelt_among(leaf: Leaf, value: &dyn Reflect, choices: &mut dyn Iterator<Item = String>) -> bool {
    let (json, mut others) = (to_json(value), Vec::new());
    for choice in choices {
        if choice == json {
            return true;
        }
        others.push(choice);
    }
    let identity = leaf.identify(json);
    others.into_iter().any(|choice| leaf.identify(choice) == identity)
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
        let mut stored = None;
        if let Goal::Find { memory: Some(_), .. } = offer.goal {
            let mut all = self.choices();
            let first = all.next().filter(|first| offer.origin.keeps(offer.holder, *first));
            stored = first.map(|first| Source::Stored(Address::of(first), all.size_hint().0));
        }
        offer.take_all(T::LEAF, stored, self.choices());
    }
}

/// An iterator, under a name that gives the error where method look-up finds no choices at all.
#[diagnostic::on_unimplemented(
    message = "`{Self}` holds no choices",
    label = "needs a collection or an iterator",
    note = "`one_of` takes an array, a list, a set, a map or an iterator; for one value, use `equals`"
)]
pub trait Yields {
    type Choice;

    fn into_choices(self) -> impl Iterator<Item = Self::Choice>
    where
        Self: Sized;
}

#[diagnostic::do_not_recommend]
impl<I: Iterator + ?Sized> Yields for I {
    type Choice = I::Item;

    #[inline]
    fn into_choices(self) -> impl Iterator<Item = I::Item>
    where
        Self: Sized,
    {
        self
    }
}

/// An iterator of choices. Method look-up tells it from a collection.
pub trait ChoicesOnce: Yields {
    #[inline]
    fn offer_to<T: Reflect + ComparesWith<Self::Choice, Class> + ?Sized, Class>(
        self,
        offer: &mut Offer<'_, T>,
    ) where
        Self: Sized + Yields<Choice: Reflect>,
    {
        offer.take_all(T::LEAF, None, self.into_choices());
    }
}

impl<I: Yields + ?Sized> ChoicesOnce for I {}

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

/// The choices that `offer` makes, each as JSON in the normal form of `leaf`.
pub fn choices_as_json<T: Reflect + ?Sized>(leaf: Leaf, offer: &dyn Fn(&mut Offer<'_, T>)) -> Vec<String> {
    let mut taken = Offer::new(Goal::Json(Vec::new()), Origin::Computed);
    offer(&mut taken);
    let Goal::Json(all) = taken.goal else { return Vec::new() };
    all.into_iter().map(|json| leaf.normal(json)).collect()
}

impl Place {
    /// `inputs` are the context and the `self` that `offer` reads, where the same ones always give the same choices.
    pub fn one_of<T: Compared>(
        self,
        checker: &mut Checker,
        index: usize,
        value: &T,
        inputs: Option<[Address; 2]>,
        origin: Origin,
        offer: &dyn Fn(&mut Offer<'_, T>),
    ) {
        // Hashing every choice pays only where a long list is asked about again and again.
        const LONG_SCAN: usize = 1_000;
        if value.is_none() {
            return;
        }
        let memory = (checker.choices_scanned > LONG_SCAN).then(|| Memory {
            cache: &mut checker.caches.get_or_insert_default().choices,
            rule: self.rule_id(index),
            inputs: inputs.filter(|[context, _]| !context.is_shared()).map(Source::Inputs),
        });
        let is_choice = memory.as_ref().and_then(|memory| memory.by_inputs(value)).unwrap_or_else(|| {
            let mut taken = Offer::new(Goal::Find { value, found: false, memory }, origin);
            offer(&mut taken);
            checker.choices_scanned += taken.offered;
            matches!(taken.goal, Goal::Find { found: true, .. })
        });
        if !is_choice {
            let rule = self.rule(index);
            self.record(checker, index, rule.on_fail, || {
                rule.reveal.then(|| allowed(&choices_as_json(Leaf::PLAIN, offer)))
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
