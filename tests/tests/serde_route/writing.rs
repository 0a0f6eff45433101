//! `Serialize`, where it is more than the contract's JSON.

use contract_core::{Contract, Outcome, Parsed};
use rust_decimal::Decimal;
use serde::Serialize;

#[derive(Debug, PartialEq, Contract)]
struct Price<T> {
    amount: T,
}

#[test]
fn another_format_gets_a_decimal_exactly_or_an_error() {
    let price = |digits: &str| Price { amount: digits.parse::<Decimal>().unwrap() };
    for digits in ["19.99", "-3", "9007199254740993"] {
        let text = toml::to_string(&price(digits)).unwrap();
        assert_eq!(text, format!("amount = {digits}\n"));
        assert_eq!(toml::from_str::<Price<Decimal>>(&text).unwrap(), price(digits));
    }

    let long = price("12345678901234567.89");
    let error = toml::to_string(&long).unwrap_err().to_string();
    assert!(error.contains("only serde_json") && !error.contains("12345"), "{error}");

    let as_text = Price { amount: Parsed(long.amount) };
    let text = toml::to_string(&as_text).unwrap();
    assert_eq!(toml::from_str::<Price<Parsed<Decimal>>>(&text).unwrap(), as_text);
}

#[test]
fn serde_json_gets_every_digit_through_an_adapter() {
    #[derive(Serialize)]
    struct Row {
        #[serde(flatten)]
        price: Price<Decimal>,
    }

    let row = Row { price: Price { amount: Decimal::new(1234567890123456789, 2) } };
    assert_eq!(serde_json::to_string(&row).unwrap(), r#"{"amount":12345678901234567.89}"#);
}

#[test]
fn a_transposed_outcome_keeps_its_json_and_its_role() {
    for text in [
        r#"{"status":"success","value":{"status":"success","value":7}}"#,
        r#"{"status":"success","value":{"status":"refusal","reason":"no"}}"#,
        r#"{"status":"abstention","reason":"no age","missing":["age"]}"#,
        r#"{"status":"refusal","reason":"no"}"#,
        r#"{"status":"error","reason":"no"}"#,
    ] {
        let outcome = Outcome::<Outcome<u8>>::from_json(text).unwrap();
        let (role, transposed) = (outcome.role(), outcome.transpose());
        assert_eq!((transposed.role(), &*serde_json::to_string(&transposed).unwrap()), (role, text));
    }
}
