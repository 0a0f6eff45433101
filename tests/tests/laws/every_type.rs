//! Laws 1 to 4 for every type. `LAW_CASES` sets the texts per type, and `LAW_SEED` picks others.

use std::fmt::Debug;

use contract_core::testing::{self, Laws, Stricter, Tally};
use contract_core::{Accepts, Contract, NoContext, Provider};
use contract_examples::invoice::Invoice;
use contract_examples::triage::{Ticket, TriageReply};
use contract_tests::each_type;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde::de::DeserializeOwned;
use serde_json::Value;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name)
        .map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

fn cases() -> u64 {
    setting("LAW_CASES", 400)
}

fn run<T: Accepts<NoContext> + PartialEq>(cases: u64, providers: &[Provider]) -> Tally {
    let laws =
        Laws::<T>::new().cases(cases).seed(setting("LAW_SEED", 0)).providers(providers.iter().copied());
    let tally = laws.with_eq().check().unwrap();
    println!("{}: {tally:?}", std::any::type_name::<T>());
    tally
}

fn agrees_and_round_trips<T: Accepts<NoContext> + PartialEq>(allowed: &[Stricter]) {
    let tally = run::<T>(cases(), &[]);
    assert!(tally.stricter.keys().all(|cause| allowed.contains(cause)), "stricter than expected: {tally:?}");
    assert!(tally.valid > cases() / 20 && tally.refused > cases() / 5, "the texts are one-sided: {tally:?}");
}

fn holds_on_every_wire<T: Accepts<NoContext> + PartialEq>() {
    let tally = run::<T>(cases() / 5, &Provider::ALL);
    assert!(tally.providers > 0 && tally.on_the_wire > 0, "{tally:?}");
}

/// The type's own `Deserialize`, which the law check cannot ask for, runs every gate as `from_json` does.
fn deserializes_as_it_reads<T: Accepts<NoContext> + PartialEq + Debug + DeserializeOwned>() {
    let mut runner = TestRunner::deterministic();
    let (texts, misses) = (testing::texts::<T>(), testing::near_misses::<T>());
    for _ in 0..20 {
        for text in [
            texts.new_tree(&mut runner).unwrap().current(),
            misses.new_tree(&mut runner).unwrap().current().text,
        ] {
            let read = T::from_json(&text).ok().map(|valid| valid.into_inner());
            assert_eq!(serde_json::from_str::<T>(&text).ok(), read, "{text}");
        }
    }
}

/// The `jsonschema` crate as it comes gives our verdicts too, so the law check's exact numbers hide nothing.
fn stock_validator_agrees<T: Accepts<NoContext>>() {
    let validator = jsonschema::options().should_validate_formats(true);
    let validator =
        validator.with_pattern_options(jsonschema::PatternOptions::regex()).build(&T::schema()).unwrap();
    let mut runner = TestRunner::deterministic();
    let (texts, misses) = (testing::texts::<T>(), testing::near_misses::<T>());
    let mut compared = 0;
    for _ in 0..20 {
        let (text, miss) =
            (texts.new_tree(&mut runner).unwrap().current(), misses.new_tree(&mut runner).unwrap().current());
        for (text, is_valid) in [(text, true), (miss.text, false)] {
            // Only where the `Value` has lost no digit and no key.
            if let Some(value) = serde_json::from_str::<Value>(&text)
                .ok()
                .filter(|value| serde_json::to_string(value).unwrap() == text)
            {
                assert_eq!(validator.is_valid(&value), is_valid, "{text}");
                compared += 1;
            }
        }
    }
    assert!(compared > 0);
}

macro_rules! tests {
    ($($name:ident: $type:ty [$($cause:ident),*],)*) => {$(
        mod $name {
            #[test]
            fn laws_1_and_2() {
                super::agrees_and_round_trips::<$type>(&[$(super::Stricter::$cause),*]);
            }

            #[test]
            fn laws_3_and_4() {
                super::holds_on_every_wire::<$type>();
            }

            #[test]
            fn stock_validator() {
                super::stock_validator_agrees::<$type>();
            }

            #[test]
            fn deserialize() {
                super::deserializes_as_it_reads::<$type>();
            }
        }
    )*};
}
each_type!(tests);

#[test]
fn the_examples_keep_the_laws_with_their_contexts() {
    let ticket = Ticket { id: "T-1042".into(), text: "I was charged twice.".into() };
    let tally = testing::check_laws_with::<TriageReply>(&ticket);
    assert!(tally.valid > 0 && tally.valid < tally.accepted, "{tally:?}");
    assert_eq!(tally.providers, Provider::ALL.len());
    assert!(testing::check_laws_with::<Invoice>("Total: 12.00").accepted > 0);
}
