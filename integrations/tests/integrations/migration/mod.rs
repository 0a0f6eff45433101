//! One module before and after its move from serde, schemars and garde: what stays the same, and what does not.

mod after;
mod before;

use contract_core::{Contract, Unchecked};
use garde::Validate;

const ORDER: &str = r#"{"orderId":"O-1042","customer":{"email":"ada@example.com","phone":null},
    "lines":[{"sku":"AB-123","quantity":2}],"currency":"EUR","delivery":{"method":"courier","kilograms":1.5},
    "giftNote":"Enjoy","tags":["new"],"extra":{"door":"3"}}"#;

/// What each version writes back after it has read the order with one edit, if it accepts that.
fn verdicts(old: &str, new: &str) -> (Option<String>, Option<String>) {
    assert!(ORDER.contains(old), "{old}");
    let (text, shop) = (ORDER.replacen(old, new, 1), before::Shop { currencies: vec!["EUR".into()] });
    let before =
        serde_json::from_str::<before::Order>(&text).ok().filter(|order| order.validate_with(&shop).is_ok());
    let after = after::Order::from_json_with(text.as_str(), &shop).ok();
    (before.map(|order| serde_json::to_string(&order).unwrap()), after.map(|order| order.to_json()))
}

#[test]
fn good_orders_are_read_and_written_alike() {
    for (old, new) in [
        ("", ""),
        (r#""giftNote":"Enjoy","#, ""),
        (r#","quantity":2"#, ""),
        (r#","tags":["new"],"extra":{"door":"3"}"#, ""),
        (r#""courier","kilograms":1.5"#, r#""pickup""#),
    ] {
        let (before, after) = verdicts(old, new);
        assert!(before.is_some(), "{old}");
        assert_eq!(before, after);
    }
}

#[test]
fn bad_orders_are_refused_alike() {
    for (old, new) in [
        ("O-1042", "1042"),
        ("ada@", "ada"),
        (r#"{"sku":"AB-123","quantity":2}"#, ""),
        ("AB-123", "ÄB-123"),
        (r#""quantity":2"#, r#""quantity":100"#),
        ("EUR", "USD"),
        ("1.5", "30.5"),
        ("Enjoy", "Enjoy this, and all the rest"),
        ("new", ""),
    ] {
        assert_eq!(verdicts(old, new), (None, None), "{old} as {new}");
    }
}

#[test]
fn some_texts_that_passed_are_now_refused() {
    for (old, new) in [
        (r#""currency""#, r#""coupon":"X","currency""#),
        (r#","phone":null"#, ""),
        (r#""Enjoy""#, "null"),
        (r#""door":"3""#, r#""door":"3","door":"4""#),
        (r#"{"sku":"AB-123","quantity":2}"#, r#"["AB-123",2]"#),
        ("1042", "١٢٣٤"),
    ] {
        assert!(matches!(verdicts(old, new), (Some(_), None)), "{old} as {new}");
    }
}

#[test]
fn some_texts_that_were_refused_now_pass() {
    for (old, new) in [(r#""quantity":2"#, r#""quantity":2.0"#), ("Enjoy", "お誕生日おめでとう")] {
        assert!(matches!(verdicts(old, new), (None, Some(_))), "{old} as {new}");
    }
}

#[test]
fn the_schema_keeps_its_keys_and_their_order() {
    let keys = |schema: serde_json::Value| {
        schema["properties"].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(
        keys(schemars::schema_for!(before::Order).into()),
        keys(schemars::schema_for!(after::Order).into())
    );
}

#[test]
fn serde_reads_a_type_with_a_context_as_unchecked() {
    let order: Unchecked<after::Order> = serde_json::from_str(ORDER).unwrap();
    let failure = order.validate_with(&before::Shop { currencies: Vec::new() }).unwrap_err();
    assert_eq!(failure.violations()[0].path().to_string(), "$.currency");
}
