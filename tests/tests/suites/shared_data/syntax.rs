//! JSONTestSuite, by Nicolas Seriot.

use contract_core::{Contract, Failure, FailureKind};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Case {
    name: String,
    expect: String,
    #[serde(with = "hex")]
    hex: Vec<u8>,
}

#[derive(Debug, Contract)]
#[contract(ignore_unknown, tag = "tag")]
enum Skips {
    All,
}

fn parses<T>(result: Result<T, Failure>) -> bool {
    !result.is_err_and(|failure| failure.kind() == FailureKind::Parse)
}

#[test]
#[ignore = "needs ../shared"]
fn the_syntax_suite_passes() {
    let (mut passed, mut excluded, mut free) = (0, 0, 0);
    for line in super::read(&super::suites().join("json-syntax.jsonl")).lines() {
        let Case { name, expect, hex: bytes } = serde_json::from_str(line).unwrap();
        let read = Value::from_json(&bytes[..]);
        // The verdict on syntax is the same where the value is of the wrong type, and where it is skipped.
        let verdict = parses(Value::from_json(&bytes[..]));
        assert_eq!(parses(<(u8, String)>::from_json(&bytes[..])), verdict, "{name}");
        if verdict {
            assert!(
                Skips::from_json(&[br#"{"a":"#, &bytes[..], br#","tag":"All"}"#].concat()[..]).is_ok(),
                "{name}"
            );
        }
        match expect.as_str() {
            "accept" if name.starts_with("y_object_duplicated_key") => {
                assert_eq!(read.unwrap_err().violations()[0].code(), "duplicate_key");
                println!("excluded {name}: a duplicate key is refused on purpose");
                excluded += 1;
            }
            "either" => free += 1,
            _ => {
                assert_eq!([verdict, read.is_ok()], [expect == "accept"; 2], "{name}");
                passed += 1;
            }
        }
    }
    println!("syntax suite: {passed} passed, {free} where either verdict is right, {excluded} excluded");
    assert_eq!((passed, free, excluded), (279, 34, 2));
}
