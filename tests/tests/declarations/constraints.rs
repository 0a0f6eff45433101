//! The schema gate's attributes, through aliases, wrappers and constants.

use std::collections::{BTreeMap, HashMap};

use contract_core::{Contract, Sensitive};
use serde_json::json;

use crate::{refuses, round_trips};

#[test]
fn aliases_and_wrappers_are_seen_through() {
    type Name = Option<Box<String>>;
    type Maybe<T> = Option<T>;

    #[derive(Contract)]
    struct Reply {
        #[contract(len = 2.., pattern = "^a", pattern = "b$")]
        name: Name,
        #[contract(optional, above = 0, range = ..10)]
        count: Maybe<Sensitive<u8>>,
        #[contract(optional, format = "email")]
        email: Maybe<Maybe<Box<str>>>,
    }

    round_trips::<Reply>(r#"{"name":null}"#);
    round_trips::<Reply>(r#"{"name":"ab","count":9,"email":null}"#);
    refuses::<Reply>(
        r#"{"name":"a","count":0,"email":"x"}"#,
        &["$.name minLength", "$.name pattern", "$.count exclusiveMinimum", "$.email format"],
    );
}

#[test]
fn bounds_may_be_constants_of_any_number_type() {
    const LEAST: i64 = -5;
    const SHORT: u8 = 2;
    const STEP: f32 = 0.1;

    #[derive(Contract)]
    struct Reply {
        #[contract(range = LEAST..=Self::MOST)]
        a: i32,
        #[contract(range = -STEP..=1.0 / 4.0, multiple_of = STEP)]
        b: f64,
        #[contract(len = SHORT..2 * SHORT)]
        c: String,
        #[contract(range = 0x10..=1 << 10)]
        d: u64,
        #[contract(range = 1_000u32..u32::MAX)]
        e: u32,
        #[contract(range = 0..=1)]
        f: f32,
    }

    impl Reply {
        const MOST: usize = 5;
    }

    let fields = &Reply::schema()["properties"];
    assert_eq!(fields["a"], json!({"type": "integer", "minimum": -5, "maximum": 5}));
    assert_eq!(fields["b"], json!({"type": "number", "minimum": -0.1, "maximum": 0.25, "multipleOf": 0.1}));
    assert_eq!(fields["c"], json!({"type": "string", "minLength": 2, "maxLength": 3}));
    assert_eq!(fields["d"], json!({"type": "integer", "minimum": 16, "maximum": 1024}));
    round_trips::<Reply>(r#"{"a":-5,"b":0.2,"c":"abc","d":16,"e":1000,"f":0.5}"#);
    refuses::<Reply>(
        r#"{"a":6,"b":0.15,"c":"abcd","d":15,"e":4294967295,"f":1.5}"#,
        &[
            "$.a maximum",
            "$.b multipleOf",
            "$.c maxLength",
            "$.d minimum",
            "$.e exclusiveMaximum",
            "$.f maximum",
        ],
    );
}

#[test]
fn each_and_keys_nest() {
    #[derive(Contract)]
    struct Reply {
        #[contract(len = 1, keys(len = ..=2), each(unique, each(range = 1..=300)))]
        rows: HashMap<String, Option<Vec<u16>>>,
        #[contract(keys(range = 1..))]
        by_number: BTreeMap<u8, bool>,
    }

    round_trips::<Reply>(r#"{"rows":{"a":[1,300]},"by_number":{"1":true}}"#);
    refuses::<Reply>(r#"{"rows":{"a":[301]},"by_number":{}}"#, &["$.rows.a[0] maximum"]);
    assert!(Reply::from_json(r#"{"rows":{"abc":null},"by_number":{}}"#).is_err());
    assert!(Reply::from_json(r#"{"rows":{"a":[1,1]},"by_number":{}}"#).is_err());
    assert!(Reply::from_json(r#"{"rows":{"a":null},"by_number":{"0":true}}"#).is_err());
}

#[test]
fn a_default_is_checked_like_any_value() {
    #[derive(Contract)]
    struct Reply {
        #[contract(default = "en", len = 2)]
        language: Box<str>,
        #[contract(default = vec![1, 2])]
        pages: Vec<u8>,
        #[contract(default, range = 1..)]
        count: u8,
    }

    assert_eq!(
        Reply::from_json(r#"{"count":1}"#).unwrap().to_json(),
        r#"{"language":"en","pages":[1,2],"count":1}"#
    );
    refuses::<Reply>("{}", &["$.count minimum"]);
}

pub mod newtypes {
    use super::{Contract, refuses};

    #[derive(PartialEq, Eq, PartialOrd, Ord, Contract)]
    struct Private(#[contract(pattern = "^[A-Z]+$")] String);

    #[derive(PartialEq, Eq, PartialOrd, Ord, Contract)]
    pub struct Sku(Private);

    #[derive(Contract)]
    pub struct Skus(Vec<Sku>);

    #[test]
    fn take_further_constraints_where_they_are_used() {
        #[derive(Contract)]
        struct Order {
            #[contract(len = 1.., each(len = 2, one_of = ["AB"]))]
            skus: Skus,
            stock: std::collections::BTreeMap<Sku, u8>,
        }

        refuses::<Order>(
            r#"{"skus":["A","ab"],"stock":{"A":1}}"#,
            &["$.skus[0] minLength", "$.skus[1] pattern"],
        );
        refuses::<Order>(r#"{"skus":["AB","CD"],"stock":{}}"#, &["$.skus[1] one_of"]);
    }
}

#[test]
fn via_reads_and_writes_through_another_contract() {
    #[derive(Clone, Contract)]
    #[contract(via = String, pattern = "^[0-9a-f]+$", rule(not_zero, require = self.bits > 0))]
    struct Hex {
        bits: u8,
    }

    impl TryFrom<String> for Hex {
        type Error = std::num::ParseIntError;

        fn try_from(text: String) -> Result<Self, Self::Error> {
            u8::from_str_radix(&text, 16).map(|bits| Self { bits })
        }
    }

    impl From<Hex> for String {
        fn from(hex: Hex) -> Self {
            format!("{:x}", hex.bits)
        }
    }

    round_trips::<Hex>(r#""ff""#);
    refuses::<Vec<Hex>>(r#"["G","100"]"#, &["$[0] pattern", "$[1] convert"]);
    refuses::<Hex>(r#""0""#, &["$ not_zero"]);
}

#[test]
fn a_hyphen_beside_a_class_is_exported_as_itself() {
    #[derive(Contract)]
    struct Marks(#[contract(pattern = r"^[\s-c-T]$")] String);

    assert_eq!(Marks::schema()["pattern"], r"^[\s\-c\-T]$");
    assert_eq!(
        ["-", "T", "d"].map(|text| Marks::from_json(format!("\"{text}\"")).is_ok()),
        [true, true, false]
    );
}

#[test]
fn a_bound_may_be_a_non_zero_constant() {
    const MOST: std::num::NonZero<u8> = std::num::NonZero::new(3).unwrap();

    #[derive(Contract)]
    struct Reply(#[contract(range = ..=MOST)] u8, #[contract(len = ..MOST)] String);

    refuses::<Reply>(r#"[3,"ab"]"#, &[]);
    refuses::<Reply>(r#"[4,"abc"]"#, &["$[0] maximum", "$[1] maxLength"]);
}
