//! A contract as the key of a map that serde reads.

use std::collections::BTreeMap;
use std::fmt::Debug;

use contract_core::{Contract, Sensitive};
use rust_decimal::Decimal;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Contract)]
struct Id(#[contract(range = -5..=99)] i64);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Contract)]
struct Key<T>(T);

fn from_all<T: DeserializeOwned>(text: &str) -> [Option<T>; 3] {
    [
        serde_json::from_str(text).ok(),
        serde_json::from_reader(text.as_bytes()).ok(),
        serde_json::from_value(text.parse::<Value>().unwrap()).ok(),
    ]
}

#[track_caller]
fn reads_back<K: Serialize + DeserializeOwned + Ord + Debug>(key: K) {
    let map = BTreeMap::from([(key, 1)]);
    let read = from_all::<BTreeMap<K, u8>>(&serde_json::to_string(&map).unwrap());
    assert_eq!(read.each_ref().map(Option::as_ref), [Some(&map); 3]);
}

#[test]
fn a_key_that_is_no_string_reads_back() {
    reads_back(Id(-5));
    reads_back(Id(7).validate().unwrap());
    reads_back(Key(u128::MAX));
    reads_back(Key(Sensitive::new(7u8)));
    reads_back(Key(true));
    reads_back(Key(Decimal::new(15, 1)));
    reads_back(Key("7".to_owned()));
}

#[test]
fn a_key_passes_the_gates_and_has_one_spelling() {
    for key in ["100", "07", "-0", "7.0", " 7", "", "x"] {
        assert_eq!(from_all::<BTreeMap<Id, u8>>(&format!(r#"{{"{key}":1}}"#)), [None, None, None], "{key}");
    }
}

#[test]
fn a_quoted_number_is_refused_anywhere_else() {
    assert_eq!(from_all::<Id>(r#""7""#), [None, None, None]);
    assert_eq!(from_all::<BTreeMap<Id, Id>>(r#"{"7":"7"}"#), [None, None, None]);
}
