//! Law 2 for values that no text can give: `validate` finds what reading their JSON would.

use std::collections::BTreeMap;

use contract_core::{Contract, Failure, FailureKind, testing::assert_failure};
use contract_tests::types::{Line, Sku};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

#[derive(Debug, Contract)]
#[contract(rule(few_if_named, when = self.name.is_some(), require = self.lines.len() < 2))]
struct Order {
    #[contract(len = 1..=3)]
    name: Option<String>,
    #[contract(range = 0.1..0.7)]
    share: f32,
    #[contract(multiple_of = 0.1)]
    tenths: f64,
    #[contract(unique)]
    lines: Vec<Line>,
    #[contract(keys(range = ..3))]
    notes: BTreeMap<u8, bool>,
}

fn findings<T>(result: Result<T, Failure>) -> Option<(FailureKind, Vec<String>)> {
    result
        .err()
        .map(|failure| (failure.kind(), failure.violations().iter().map(ToString::to_string).collect()))
}

#[test]
fn a_built_value_gets_the_verdict_of_its_json() {
    let line = ("AB?B-[12]", 0..8u8).prop_map(|(sku, quantity)| Line { sku: Sku(sku), quantity });
    let orders = (
        prop::option::of("[aé😀]{0,4}"),
        prop::sample::select(vec![0.1f32.next_down(), 0.1, 0.3, 0.7f32.next_down(), 0.7]),
        (0..9u8).prop_map(|count| f64::from(count) * 0.1),
        prop::collection::vec(line, 0..3),
        prop::collection::btree_map(0..4u8, any::<bool>(), 0..2),
    );
    let kinds = std::cell::RefCell::new(Vec::new());
    let verdicts_agree = |(name, share, tenths, lines, notes)| {
        let order = Order { name, share, tenths, lines, notes };
        let read = findings(Order::from_json(serde_json::to_string(&order).unwrap()));
        kinds.borrow_mut().push(read.as_ref().map(|(kind, _)| *kind));
        prop_assert_eq!(findings(order.validate()), read);
        Ok(())
    };
    TestRunner::deterministic().run(&orders, verdicts_agree).unwrap();
    assert!([None, Some(FailureKind::Schema)].iter().all(|kind| kinds.borrow().contains(kind)));
}

#[test]
fn nan_and_infinity_fail_even_where_null_would_pass() {
    #[derive(Debug, Contract)]
    struct Readings {
        plain: f64,
        maybe: Vec<Option<f32>>,
    }

    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        assert_failure(Readings { plain: bad, maybe: vec![] }.validate(), FailureKind::Schema, "$.plain");
        assert_failure(
            Readings { plain: 0.0, maybe: vec![Some(bad as f32)] }.validate(),
            FailureKind::Schema,
            "$.maybe[0]",
        );
    }
}

/// The one place where two values share a text. The verdict is still that of the text.
#[test]
fn some_of_what_is_written_as_null_reads_back_as_none() {
    let json = Some(serde_json::Value::Null).validate().unwrap().to_json();
    assert_eq!(*Option::<serde_json::Value>::from_json(json).unwrap(), None);
}
