//! From text, bytes, a reader and a `Value`.

use std::collections::BTreeMap;

use contract_core::{Contract, Unchecked, Valid};
use contract_tests::types::{Booking, Internal, Line, Sku};
use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

fn from_text<T: DeserializeOwned>(text: &str) -> [serde_json::Result<T>; 3] {
    [
        serde_json::from_str(text),
        serde_json::from_slice(text.as_bytes()),
        serde_json::from_reader(text.as_bytes()),
    ]
}

fn from_all<T: DeserializeOwned>(text: &str) -> Vec<serde_json::Result<T>> {
    let value: Value = serde_json::from_str(text).unwrap();
    from_text(text).into_iter().chain([T::deserialize(&value), serde_json::from_value(value)]).collect()
}

#[test]
fn every_source_gives_the_value() {
    for line in from_all::<Line>(r#" {"quantity": 2.0, "sku": "A\u0042-1"} "#) {
        assert_eq!(line.unwrap(), Line { sku: Sku("AB-1".into()), quantity: 2 });
    }
    for union in from_all::<Valid<Internal>>(r#"{"byId":{"1":2},"bigNumber":1e2,"kind":"wide"}"#) {
        assert_eq!(*union.unwrap(), Internal::Wide { big_number: 100, by_id: [(1, 2)].into() });
    }
}

#[test]
fn one_message_lists_every_violation_and_no_value() {
    for result in from_all::<Line>(r#"{"sku":"secret","quantity":0,"extra":1}"#) {
        let message = result.unwrap_err().to_string();
        assert!(["$.sku", "$.quantity", "$.extra"].iter().all(|path| message.contains(path)), "{message}");
        assert!(!message.contains("secret"), "{message}");
    }
}

#[test]
fn rules_run_unless_the_value_is_asked_for_unchecked() {
    let text = r#"{"from":9,"to":8,"guests":1,"confirmed":true,"name":"A","extras":[]}"#;
    for result in from_all::<Booking>(text) {
        assert!(result.unwrap_err().to_string().contains("ends_after_start"));
    }
    for result in from_all::<Unchecked<Booking>>(text) {
        assert_eq!(result.unwrap().validate().unwrap_err().violations()[0].code(), "ends_after_start");
    }
}

#[test]
fn text_keeps_what_a_value_would_lose() {
    #[derive(Debug, PartialEq, Contract)]
    struct Exact {
        wide: u128,
        odd: i64,
        money: Decimal,
    }

    let text = r#"{"wide":340282366920938463463374607431768211455,"odd":9007199254740993.0,"money":12345678901234567.89}"#;
    let exact = Exact { wide: u128::MAX, odd: 9007199254740993, money: Decimal::new(1234567890123456789, 2) };
    assert!(from_text::<Exact>(text).into_iter().all(|read| read.unwrap() == exact));
    assert_eq!(serde_json::to_string(&exact).unwrap(), text.replace("93.0", "93"));
    for bad in
        [r#"{"sku":"AB-1","quantity":1,"quantity":1}"#, r#"{"sku":"AB-1","quantity":1.0000000000000000001}"#]
    {
        assert!(from_text::<Line>(bad).iter().all(Result::is_err), "{bad}");
    }
}

#[test]
fn serde_jsons_private_keys_are_plain_data() {
    for key in ["$serde_json::private::RawValue", "$serde_json::private::Number"] {
        let text = format!(r#"{{"sku":"AB-1","quantity":{{"{key}":"1"}}}}"#);
        assert!(from_text::<Line>(&text).iter().all(Result::is_err), "{key}");
        assert!(
            serde_json::from_value::<Line>(json!({"sku": "AB-1", "quantity": {key: "1"}})).is_err(),
            "{key}"
        );
    }
}

#[test]
fn a_deserializer_that_is_not_json_is_checked_too() {
    use serde::de::value::{Error, MapDeserializer};

    #[derive(Debug, Contract)]
    struct Counts(#[contract(each(range = 1..))] BTreeMap<u8, u64>);

    let read = |count: u64| Counts::deserialize(MapDeserializer::<_, Error>::new([(7u8, count)].into_iter()));
    assert_eq!(read(u64::MAX).unwrap().0, [(7, u64::MAX)].into());
    assert!(read(0).unwrap_err().to_string().contains("minimum"));
}

#[test]
fn a_value_gives_all_the_digits_that_it_holds() {
    #[derive(Debug, Contract)]
    struct Amount(Decimal);

    // With `arbitrary_precision` that is every digit; without it, those of the nearest double.
    let value: Value = serde_json::from_str("12345678901234567.89").unwrap();
    let held = Amount::from_json(value.to_string()).unwrap().0;
    assert_eq!(Amount::deserialize(&value).unwrap().0, held);
    assert_eq!(serde_json::to_value(Amount(held)).unwrap().as_f64(), value.as_f64());
}
