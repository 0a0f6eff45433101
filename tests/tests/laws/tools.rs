//! The strategies, assertions and canned replies of `testing`.

use std::collections::BTreeSet;

use contract_core::testing::{self, Laws, assert_fails, assert_failure};
use contract_core::{Accepts, Contract, FailureKind, NoContext, Parsed, Provider};
use contract_tests::types::*;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{TestError, TestRunner};
use serde_json::Value;

fn drawn<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

fn missed_codes<T: Accepts<NoContext>>() -> Vec<&'static str> {
    let misses = drawn(testing::near_misses::<T>(), 150);
    for miss in &misses {
        assert_eq!(T::from_json(&miss.text).err().unwrap().violations()[0].path().to_string(), miss.path);
    }
    misses.into_iter().map(|miss| miss.code).collect()
}

#[test]
fn near_misses_reach_every_keyword() {
    let all = [
        missed_codes::<IntegerBounds>(),
        missed_codes::<NonZeros>(),
        missed_codes::<Lists>(),
        missed_codes::<TextMaps>(),
        missed_codes::<IntegerMaps>(),
        missed_codes::<Level>(),
    ];
    let expected = "additionalProperties duplicate_key enum exclusiveMaximum exclusiveMinimum format maxItems maxLength \
        maxProperties maximum minItems minLength minProperties minimum multipleOf not pattern propertyNames required type uniqueItems";
    assert_eq!(all.concat().into_iter().collect::<BTreeSet<_>>(), expected.split_whitespace().collect());
}

#[test]
fn a_near_miss_stands_at_the_boundary() {
    let misses = drawn(testing::near_misses::<Percent>(), 60).into_iter().filter(|miss| miss.code != "type");
    let numbers: BTreeSet<_> = misses.map(|miss| miss.text.parse::<f64>().unwrap() as i64).collect();
    assert_eq!(numbers, [-1, 101].into());
}

#[test]
fn values_reach_both_bounds_and_every_variant() {
    let shares: Vec<_> = drawn(testing::values::<Percent>(), 100).iter().map(|share| share.value).collect();
    assert_eq!((shares.iter().min(), shares.iter().max()), (Some(&0), Some(&100)));
    let variants: std::collections::HashSet<_> =
        drawn(testing::values::<Untagged>(), 100).iter().map(std::mem::discriminant).collect();
    assert_eq!(variants.len(), 6);
}

/// serde_json's own reading of each text is the witness that no value is changed on the way in.
#[test]
fn what_is_read_is_what_the_text_says() {
    fn keeps<T: Accepts<NoContext>>() {
        for text in drawn(testing::texts::<T>(), 100) {
            let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
            assert_eq!(parse(&T::from_json(&text).unwrap().to_json()), parse(&text));
        }
    }
    keeps::<Lengths>();
    keeps::<UnicodePatterns>();
    keeps::<Tree>();
    keeps::<EnumMaps>();
    for text in drawn(testing::texts::<f64>(), 500) {
        assert_eq!(*f64::from_json(&text).unwrap(), text.parse::<f64>().unwrap());
    }
}

#[test]
fn a_failing_value_shrinks() {
    let result = TestRunner::deterministic().run(&testing::values::<Vec<bool>>(), |flags| {
        prop_assert!(flags.is_empty());
        Ok(())
    });
    assert!(matches!(result, Err(TestError::Fail(_, flags)) if flags.len() <= 2));
}

#[test]
fn a_seed_fixes_the_texts() {
    let tally =
        |seed| Laws::<Sets>::new().cases(100).seed(seed).providers([Provider::OpenAi]).check().unwrap();
    assert_eq!(tally(1), tally(1));
    assert_ne!(tally(1), tally(2));
}

#[test]
fn an_example_stands_in_for_what_cannot_be_generated() {
    #[derive(Contract)]
    #[contract(example = Address(Parsed(([192, 0, 2, 1], 80).into())))]
    struct Address(Parsed<std::net::SocketAddr>);
    #[derive(Contract)]
    struct Server {
        address: Address,
    }

    assert!(testing::check_laws::<Server>().valid > 0);
}

#[test]
fn an_assertion_fails_unless_both_kind_and_path_fit() {
    let (good, bad) = (r#"{"sku":"AB-1","quantity":1}"#, r#"{"sku":"AB-1","quantity":0}"#);
    assert_eq!(
        assert_fails::<Line>(bad, FailureKind::Schema, "$.quantity").violations()[0].code(),
        "minimum"
    );
    for (text, kind, path) in [
        (good, FailureKind::Schema, "$.quantity"),
        (bad, FailureKind::Semantic, "$.quantity"),
        (bad, FailureKind::Schema, "$"),
    ] {
        assert!(std::panic::catch_unwind(|| assert_fails::<Line>(text, kind, path)).is_err());
    }
}

#[test]
fn only_the_completed_one_of_the_canned_replies_is_accepted() {
    let wire = Line::wire(Provider::OpenAi).unwrap();
    let replies = testing::replies(r#"{"sku":"AB-1","quantity":1}"#);
    assert_eq!(replies.iter().map(|reply| reply.completion()).collect::<BTreeSet<_>>().len(), 9);
    assert_eq!(wire.accept(&replies[0]).unwrap().quantity, 1);
    for reply in &replies[1..] {
        assert_failure(
            wire.accept(reply),
            reply.completion().failure_kind().unwrap_or(FailureKind::Parse),
            "$",
        );
    }
}
