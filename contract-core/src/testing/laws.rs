//! The one call that checks the four laws for a type.

use std::collections::BTreeMap;
use std::fmt;

use fastrand::Rng;
use serde_json::Value;

use super::agreement::{Stricter, Verdict, agree, damaged};
use super::draft::Draft;
use super::generate::{Generator, LARGEST};
use super::judge::Judge;
use super::on_the_wire::Wires;
use super::round_trip::round_trip;
use crate::encode::same_value;
use crate::shape::Layout;
use crate::{Accepts, ContextOf, Contract, NoContext, Provider, Target};

pub(super) type Equality<T> = fn(&T, &T) -> bool;

/// Checks the four laws for `T`, and its schema against the meta-schema, with the defaults of [`Laws`].
///
/// # Panics
///
/// With the text that breaks a law.
#[track_caller]
pub fn check_laws<T: Accepts<NoContext>>() -> Tally {
    check_laws_with::<T>(&NoContext)
}

/// As [`check_laws`], for a contract that needs a context.
#[track_caller]
pub fn check_laws_with<T: Contract>(ctx: &(impl ContextOf<T> + ?Sized)) -> Tally {
    match Laws::<T>::new().check_with(ctx) {
        Ok(tally) => tally,
        Err(breach) => panic!("{}: {breach}", std::any::type_name::<T>()),
    }
}

/// A check of the four laws on generated texts: valid ones, near misses, and ones with broken syntax.
///
/// The judge is the `jsonschema` crate, with formats asserted and exact arithmetic. The texts grow as the check
/// goes on, so the first that breaks a law is a small one. A seed always gives the same texts.
///
/// ```
/// use contract_core::{Contract, Provider, testing::Laws};
///
/// #[derive(PartialEq, Contract)]
/// struct Tags(#[contract(len = 1..=3, unique, each(len = 2..=8))] Vec<String>);
///
/// let tally = Laws::<Tags>::new().cases(200).seed(7).providers([Provider::Anthropic]).with_eq().check()?;
/// assert!(tally.accepted > 0 && tally.violations.contains_key("uniqueItems"));
/// # Ok::<(), contract_core::testing::Breach>(())
/// ```
#[must_use = "nothing is checked until `check` or `check_with` is called"]
pub struct Laws<T> {
    cases: u64,
    seed: u64,
    schema: Value,
    targets: Vec<Target>,
    texts: Vec<String>,
    equal: Equality<T>,
}

impl<T: Contract> Default for Laws<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Contract> Laws<T> {
    /// 500 texts from seed 0, for every provider.
    pub fn new() -> Self {
        let targets = Provider::ALL.map(Target::from).into();
        Self { cases: 500, seed: 0, schema: T::schema(), targets, texts: Vec::new(), equal: same_value }
    }

    /// How many texts to generate.
    pub fn cases(self, cases: u64) -> Self {
        Self { cases, ..self }
    }

    /// Picks other texts.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The providers for laws 3 and 4, with any dialects of your own.
    pub fn providers(self, providers: impl IntoIterator<Item: Into<Target>>) -> Self {
        Self { targets: providers.into_iter().map(Into::into).collect(), ..self }
    }

    /// Judges by this schema in place of `T::schema()`, to see that a copy which you publish still agrees.
    pub fn schema(self, schema: Value) -> Self {
        Self { schema, ..self }
    }

    /// Adds a text of your own, such as one that passes rules which generated ones seldom do.
    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.texts.push(text.into());
        self
    }

    /// Compares values by `==` too. Otherwise they are equal when their JSON is.
    pub fn with_eq(self) -> Self
    where
        T: PartialEq,
    {
        Self { equal: |a, b| a == b && same_value(a, b), ..self }
    }

    /// Runs the check for a contract that needs no context.
    pub fn check(&self) -> Result<Tally, Breach>
    where
        T: Accepts<NoContext>,
    {
        self.check_with(&NoContext)
    }

    /// Runs the check.
    pub fn check_with(&self, ctx: &(impl ContextOf<T> + ?Sized)) -> Result<Tally, Breach> {
        let judge = Judge::new(&self.schema)
            .map_err(|error| Breach::new(Law::MetaSchema, &self.schema.to_string(), error))?;
        let wires = Wires::new(&self.targets, ctx, self.equal)?;
        let (mut generator, mut rng) = (Generator::new(T::SHAPE), Rng::with_seed(self.seed));
        let mut tally = Tally { providers: wires.count(), ..Tally::default() };
        let mut check = |text: &str, draft: Option<&Draft>, wire_seed: Option<u64>| {
            let verdict = agree::<T>(&judge, text, draft)?;
            tally.count(&verdict);
            if let Verdict::Accepted(value) = &verdict {
                let valid = round_trip(&judge, text, value, ctx, self.equal)?;
                tally.valid += u64::from(valid.is_some());
                tally.on_the_wire += valid.map_or(Ok(0), |valid| wires.carry(text, &valid))?;
            }
            if let Some((draft, seed)) = draft.zip(wire_seed) {
                tally.on_the_wire += wires.check_return(draft, &verdict, seed)?;
            }
            Ok(())
        };
        let examples = T::SHAPE
            .named()
            .into_iter()
            .flat_map(|named| named.examples)
            .map(|example| example(Layout::PLAIN));
        examples.chain(self.texts.iter().cloned()).try_for_each(|text| check(&text, None, None))?;
        for case in 0..self.cases {
            let (seed, size) = (rng.u64(..), (case * (LARGEST as u64 + 1) / self.cases) as usize);
            let miss = (case % 2 == 1).then(|| generator.near_miss(seed, size)).flatten();
            let Some(sample) = miss.or_else(|| generator.valid(seed, size)) else { break };
            let text = if rng.bool() { sample.draft.plain() } else { sample.draft.respelt(&mut rng) };
            match (case % 20 >= 18).then(|| damaged(&text, &mut rng)).flatten() {
                Some(text) => check(&text, None, None)?,
                // What is of the wrong type or missing here may be right in a provider's layout.
                None => check(
                    &text,
                    Some(&sample.draft),
                    (!matches!(sample.fault, Some("type" | "required"))).then_some(seed),
                )?,
            }
        }
        if tally.accepted == 0 {
            let what = "no text passed the schema gate, so nothing is shown; give the type a `pattern` or an `example`";
            return Err(Breach::new(Law::Agreement, "", what));
        }
        Ok(tally)
    }
}

/// What a check of the laws went through.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The texts that we and the validator both accept.
    pub accepted: u64,
    /// Those of them that pass the semantic gate too. Law 3 speaks only of these.
    pub valid: u64,
    /// The texts that both refuse.
    pub refused: u64,
    /// The violations in those, by code.
    pub violations: BTreeMap<String, u64>,
    /// The texts that only we refuse, by cause.
    pub stricter: BTreeMap<Stricter, u64>,
    /// How many providers can take the type.
    pub providers: usize,
    /// The texts in a provider's form that were checked for laws 3 and 4.
    pub on_the_wire: u64,
}

impl Tally {
    fn count<T>(&mut self, verdict: &Verdict<T>) {
        match verdict {
            Verdict::Accepted(_) => self.accepted += 1,
            Verdict::Stricter(cause) => *self.stricter.entry(*cause).or_default() += 1,
            Verdict::Refused(failure) => {
                self.refused += 1;
                for violation in failure.violations() {
                    *self.violations.entry(violation.code().to_owned()).or_default() += 1;
                }
            }
        }
    }
}

/// One of the promises that [`Laws`] checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Law {
    /// Every exported schema is valid JSON Schema 2020-12.
    MetaSchema,
    /// Law 1: a text passes the parse and schema gates exactly when an independent validator accepts it.
    Agreement,
    /// Law 2: a value reads back equal, and `validate` gives the verdict that reading would.
    RoundTrip,
    /// Law 3: every valid value has a wire form that the provider's schema accepts, and that decodes back equal.
    NothingLost,
    /// Law 4: what a provider does not enforce is checked on return, and the report says so.
    NothingWeakened,
}

/// A text that breaks a law. `Display` shows all of it, and so does `Debug`.
#[derive(Clone)]
#[non_exhaustive]
pub struct Breach {
    /// The law.
    pub law: Law,
    /// The text.
    pub text: String,
    what: String,
}

impl Breach {
    pub(super) fn new(law: Law, text: &str, what: impl Into<String>) -> Self {
        Self { law, text: text.to_owned(), what: what.into() }
    }
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the law {:?} is broken: {}\ntext: {}", self.law, self.what, self.text)
    }
}

impl fmt::Debug for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Breach {}
