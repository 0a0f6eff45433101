//! A contract inside a user's own serde types, most of which buffer what they read.

use std::collections::BTreeMap;

use contract_core::Contract;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, PartialEq, Contract)]
#[contract(rule(cheap_if_many, when = self.count > 5, require = self.price < Decimal::TEN))]
struct Item {
    #[contract(range = 1..=9)]
    count: u128,
    #[contract(range = 0.0..=1.0)]
    share: f32,
    price: Decimal,
    by_id: BTreeMap<u8, Option<bool>>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Internal {
    Field { item: Item },
    Newtype(Item),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    Items(Vec<Item>),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Item(Item),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flattened {
    id: String,
    #[serde(flatten)]
    item: Item,
}

const FIELDS: &str = r#""count":2.0,"share":0.6,"price":19.99,"by_id":{"7":null}"#;

/// `frame` is a text of `T`, with `@` for the item's fields.
fn runs_every_gate<T>(frame: &str, wrap: fn(Item) -> T)
where
    T: Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug,
{
    let read = |fields: &str| {
        let text = frame.replace('@', fields);
        let value = serde_json::from_str::<Value>(&text).unwrap();
        [
            serde_json::from_str::<T>(&text).ok(),
            serde_json::from_reader(text.as_bytes()).ok(),
            serde_json::from_value(value).ok(),
        ]
    };
    let expected =
        wrap(Item { count: 2, share: 0.6, price: Decimal::new(1999, 2), by_id: [(7, None)].into() });
    assert_eq!(read(FIELDS).each_ref().map(Option::as_ref), [Some(&expected); 3], "{frame}");
    assert_eq!(serde_json::from_str::<T>(&serde_json::to_string(&expected).unwrap()).unwrap(), expected);
    assert_eq!(serde_json::from_value::<T>(serde_json::to_value(&expected).unwrap()).unwrap(), expected);
    let slips = [
        ("2.0", "10"),
        ("2.0", "2.5"),
        ("2.0", "6"),
        ("0.6", "1.00000001"),
        (r#""7""#, r#""07""#),
        (r#""share""#, r#""x":1,"share""#),
        (r#""share":0.6,"#, ""),
    ];
    for (good, bad) in slips {
        assert_eq!(read(&FIELDS.replace(good, bad)), [None, None, None], "{frame} with {bad}");
    }
    assert!(
        serde_json::from_str::<T>(&frame.replace('@', &format!(r#""count":1,{FIELDS}"#))).is_err(),
        "{frame}"
    );
}

#[test]
fn inside_an_internally_tagged_enum() {
    runs_every_gate(r#"{"item":{@},"kind":"Field"}"#, |item| Internal::Field { item });
    runs_every_gate(r#"{@,"kind":"Newtype"}"#, Internal::Newtype);
}

#[test]
fn inside_an_adjacently_tagged_enum() {
    runs_every_gate(r#"{"t":"Items","c":[{@}]}"#, |item| Adjacent::Items(vec![item]));
    runs_every_gate(r#"{"c":[{@}],"t":"Items"}"#, |item| Adjacent::Items(vec![item]));
}

#[test]
fn inside_an_untagged_enum() {
    runs_every_gate("{@}", Untagged::Item);
}

#[test]
fn flattened_into_a_struct() {
    runs_every_gate(r#"{@,"id":"a"}"#, |item| Flattened { id: "a".into(), item });
}

#[test]
fn inside_plain_containers() {
    runs_every_gate(r#"{"a":[{@},1]}"#, |item| BTreeMap::from([("a".to_owned(), (Some(item), 1u8))]));
}
