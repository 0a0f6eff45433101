//! The shape attributes mean what they mean to serde's own derive.

use std::collections::BTreeMap;

use contract_core::Contract;

use crate::{refuses, round_trips};

/// Declares the items three times: for serde, for us with serde's attributes, and for us with our own spelling.
/// Each text must then be read and written alike by all three.
macro_rules! agree {
    ($test:ident: $(#[$($attribute:tt)*])* $kind:ident $body:tt => $texts:expr) => {
        #[test]
        fn $test() {
            #[derive(serde::Serialize, serde::Deserialize)]
            $(#[serde($($attribute)*)])*
            $kind Theirs $body

            #[derive(Contract)]
            $(#[serde($($attribute)*)])*
            $kind Ours $body

            #[derive(Contract)]
            $(#[contract($($attribute)*)])*
            $kind Respelt $body

            let texts: &[&str] = &$texts;
            for text in texts {
                let written = serde_json::to_string(&serde_json::from_str::<Theirs>(text).unwrap()).unwrap();
                assert_eq!(Ours::from_json(*text).unwrap().to_json(), written);
                assert_eq!(Respelt::from_json(*text).unwrap().to_json(), written);
                assert_eq!(serde_json::to_string(&serde_json::from_str::<Ours>(text).unwrap()).unwrap(), written);
            }
        }
    };
}

#[derive(Default, serde::Serialize, serde::Deserialize, Contract)]
#[contract(omit(Serialize, Deserialize))]
struct Point {
    x: i8,
}

fn seven() -> u8 {
    7
}

agree!(external: enum { Unit, New(Point), Pair(u8, String), Empty(), Named { a: u8 }, Bare {} } => [
    r#""Unit""#, r#"{"New":{"x":1}}"#, r#"{"Pair":[1,"a"]}"#, r#"{"Empty":[]}"#, r#"{"Named":{"a":1}}"#, r#"{"Bare":{}}"#,
]);

agree!(internal: #[tag = "t"] enum { Unit, New(Point), Boxed(Box<Point>), Named { a: u8 } } => [
    r#"{"t":"Unit"}"#, r#"{"x":1,"t":"New"}"#, r#"{"t":"Boxed","x":1}"#, r#"{"a":1,"t":"Named"}"#,
]);

agree!(adjacent: #[tag = "t", content = "c"] enum { Unit, New(u8), Pair(u8, u8), Named { a: u8 } } => [
    r#"{"t":"Unit"}"#, r#"{"c":1,"t":"New"}"#, r#"{"t":"Pair","c":[1,2]}"#, r#"{"t":"Named","c":{"a":1}}"#,
]);

agree!(untagged: #[untagged] enum { Unit, Text(String), Number(u8), Pair(u8, u8), Named { a: u8 } } => [
    "null", r#""a""#, "1", "[1,2]", r#"{"a":1}"#,
]);

agree!(renames_nest: #[rename_all = "kebab-case", rename_all_fields = "camelCase"] enum {
    FirstOne { due_date: u8 },
    #[serde(rename = "2", rename_all = "UPPERCASE")]
    SecondOne { due_date: u8, #[serde(rename = "a \"b\"\n")] other: u8 },
} => [r#"{"first-one":{"dueDate":1}}"#, r#"{"2":{"DUE_DATE":1,"a \"b\"\n":2}}"#]);

agree!(defaults: #[deny_unknown_fields] struct {
    #[serde(default)]
    list: Vec<u8>,
    #[serde(default = "seven")]
    count: u8,
    #[serde(skip, default = "seven")]
    _kept_out: u8,
    r#type: Option<u8>,
} => [r#"{"type":null}"#, r#"{"list":[1],"count":1,"type":1}"#]);

agree!(flattened: struct { a: u8, #[serde(flatten)] point: Point, b: BTreeMap<u8, ()> } => [
    r#"{"b":{"1":null},"x":2,"a":1}"#,
]);

agree!(transparent: #[transparent] struct { #[serde(skip)] _kept_out: u8, value: Vec<u8> } => ["[1]"]);

macro_rules! cases {
    ($($test:ident $case:literal)*) => {$(
        #[test]
        fn $test() {
            #[derive(Default, serde::Serialize, Contract)]
            #[serde(rename_all = $case)]
            #[contract(omit(Serialize))]
            #[allow(non_snake_case)]
            struct Fields { a: (), due_date: (), z42: (), top_3_items: (), _lead: (), trail_: (), r#type: (), mixedUp: () }

            #[derive(serde::Serialize, Contract)]
            #[serde(rename_all = $case)]
            #[contract(omit(Serialize))]
            enum Variants { A, VeryTasty, Z42, HTTPError, Top3Items }

            round_trips::<Fields>(&serde_json::to_string(&Fields::default()).unwrap());
            let all = [Variants::A, Variants::VeryTasty, Variants::Z42, Variants::HTTPError, Variants::Top3Items];
            round_trips::<Vec<Variants>>(&serde_json::to_string(&all).unwrap());
        }
    )*};
}

cases! {
    lower "lowercase" upper "UPPERCASE" pascal "PascalCase" camel "camelCase" snake "snake_case"
    screaming_snake "SCREAMING_SNAKE_CASE" kebab "kebab-case" screaming_kebab "SCREAMING-KEBAB-CASE"
}

#[test]
fn structs_without_names() {
    #[derive(Contract)]
    struct Unit;
    #[derive(Contract)]
    struct Pair(u8, #[serde(skip)] (), #[contract(len = 1)] String);

    round_trips::<(Unit, Pair)>(r#"[null,[1,"a"]]"#);
    refuses::<Pair>(r#"[1,""]"#, &["$[1] minLength"]);
}

#[test]
fn a_structs_default_fills_each_absent_key() {
    #[derive(Contract)]
    #[serde(default)]
    struct Page {
        size: u8,
        #[contract(default = 2)]
        number: u8,
        name: String,
    }

    impl Default for Page {
        fn default() -> Self {
            Self { size: 10, number: 1, name: "first".into() }
        }
    }

    assert_eq!(Page::from_json("{}").unwrap().to_json(), r#"{"size":10,"number":2,"name":"first"}"#);
}

#[test]
fn a_skipped_or_configured_out_field_is_an_unknown_key() {
    #[derive(Contract)]
    struct Reply {
        #[contract(skip)]
        _cache: std::cell::Cell<u8>,
        #[cfg(not(test))]
        gone: u8,
        #[cfg_attr(test, contract(range = 1..))]
        kept: u8,
    }

    refuses::<Reply>(
        r#"{"_cache":1,"gone":1,"kept":0}"#,
        &["$._cache additionalProperties", "$.gone additionalProperties", "$.kept minimum"],
    );
}

#[test]
fn ignore_unknown_opens_a_type_or_one_variant() {
    #[derive(Contract)]
    #[contract(tag = "t")]
    enum Reply {
        #[contract(ignore_unknown)]
        Open,
        Closed,
    }

    refuses::<Reply>(r#"{"t":"Open","x":1}"#, &[]);
    refuses::<Reply>(r#"{"t":"Closed","x":1}"#, &["$.x additionalProperties"]);
}
