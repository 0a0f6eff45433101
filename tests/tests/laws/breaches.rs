//! The law check can fail: each of these is broken on purpose.

use std::cell::Cell;
use std::fmt;
use std::str::FromStr;

use contract_core::testing::{self, Law, Laws};
use contract_core::{Accepts, Contract, NoContext, Parsed};
use contract_tests::types::{Doubles, Lengths, Line, Lists, NetworkFormats, Patterns, Steps, TextMaps};
use serde_json::{Value, json};

/// The law that breaks where the schema has `value` for `keyword` at `pointer`, or lacks it.
fn drifted<T: Accepts<NoContext>>(pointer: &str, keyword: &str, value: Option<Value>) -> Law {
    let mut schema = T::schema();
    let object = schema.pointer_mut(pointer).and_then(Value::as_object_mut).unwrap();
    let before = match value {
        Some(value) => object.insert(keyword.into(), value),
        None => object.remove(keyword),
    };
    assert!(before.is_some(), "no {keyword} at {pointer}");
    Laws::<T>::new().schema(schema).check().expect_err(keyword).law
}

#[test]
fn a_constraint_that_is_off_by_the_least_amount_is_caught_either_way() {
    let laws = [
        drifted::<Line>("/properties/quantity", "maximum", Some(json!(98))),
        drifted::<Line>("/properties/quantity", "maximum", Some(json!(100))),
        drifted::<Line>("/properties/quantity", "minimum", Some(json!(0))),
        drifted::<Line>("/properties/quantity", "minimum", Some(json!(2))),
        drifted::<Doubles>("/properties/closed", "maximum", Some(json!(1f64.next_up()))),
        drifted::<Doubles>("/properties/closed", "maximum", Some(json!(1f64.next_down()))),
        drifted::<Lengths>("/properties/long", "maxLength", Some(json!(299))),
        drifted::<Lengths>("/properties/long", "maxLength", Some(json!(301))),
        drifted::<Lists>("/properties/flags", "minItems", Some(json!(0))),
        drifted::<TextMaps>("/properties/counts", "maxProperties", Some(json!(4))),
        drifted::<Patterns>("/properties/ticket", "pattern", Some(json!(r"^T-\d{4}"))),
        drifted::<Patterns>("/properties/ticket", "pattern", Some(json!(r"^T-[0-8]{4}$"))),
    ];
    assert_eq!(laws, [Law::Agreement; 12]);
}

#[test]
fn a_constraint_that_the_schema_lacks_is_caught() {
    let laws = [
        drifted::<Line>("", "required", None),
        drifted::<Line>("", "additionalProperties", None),
        drifted::<Steps>("/properties/cents", "multipleOf", None),
        drifted::<NetworkFormats>("/properties/email", "format", None),
        drifted::<TextMaps>("/properties/counts", "propertyNames", None),
        drifted::<Lists>("/properties/digits", "uniqueItems", None),
    ];
    assert_eq!(laws, [Law::Agreement; 6]);
}

#[test]
fn a_schema_that_breaks_the_meta_schema_is_caught() {
    assert_eq!(drifted::<Line>("/properties/quantity", "maximum", Some(json!("99"))), Law::MetaSchema);
}

/// Prints less than it holds.
#[derive(PartialEq)]
struct Shouted(String);

impl FromStr for Shouted {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(text.into()))
    }
}

impl fmt::Display for Shouted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_ascii_uppercase())
    }
}

#[test]
fn a_type_that_does_not_read_back_is_caught() {
    assert_eq!(Laws::<Parsed<Shouted>>::new().with_eq().check().unwrap_err().law, Law::RoundTrip);
}

#[test]
fn a_rule_that_changes_its_mind_is_caught() {
    #[derive(Contract)]
    #[contract(context = Cell<bool>, rule(every_other_time, require = ctx.replace(!ctx.get())))]
    struct Moody {}

    assert_eq!(Laws::<Moody>::new().check_with(&Cell::new(true)).unwrap_err().law, Law::RoundTrip);
}

#[test]
#[should_panic(expected = "no text passed the schema gate")]
fn a_check_that_shows_nothing_does_not_pass() {
    testing::check_laws::<Parsed<std::net::SocketAddr>>();
}
