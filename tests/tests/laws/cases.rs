//! Inputs on which a schema and a decoder commonly part ways.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use chrono::{DateTime, NaiveDate, Utc};
use contract_core::testing::{Laws, assert_fails};
use contract_core::{Accepts, Contract, FailureKind, NoContext, Provider, Valid};
use contract_tests::types::Level;
use rust_decimal::Decimal;

#[derive(Debug, Contract)]
struct Holder<T> {
    v: T,
}

/// Reads `text`, having seen that the independent validator and the serde route agree on it.
fn judged<T: Accepts<NoContext>>(text: &str) -> Result<T, contract_core::Failure> {
    let tally = Laws::<T>::new().cases(10).providers([] as [Provider; 0]).text(text).check();
    tally.unwrap();
    T::from_json(text).map(Valid::into_inner)
}

#[track_caller]
fn read<T: Accepts<NoContext>>(json: &str) -> T {
    judged::<Holder<T>>(&format!(r#"{{"v":{json}}}"#)).unwrap().v
}

/// Each violation of `{"v": json}`, as its code and path.
#[track_caller]
fn faults<T: Accepts<NoContext> + Debug>(json: &str) -> String {
    let failure = judged::<Holder<T>>(&format!(r#"{{"v":{json}}}"#)).unwrap_err();
    let faults: Vec<_> =
        failure.violations().iter().map(|found| format!("{} {}", found.code(), found.path())).collect();
    faults.join(", ")
}

#[derive(Debug, PartialEq, Contract)]
#[contract(tag = "status", rename_all = "snake_case")]
enum Tagged {
    Ok { n: u128 },
    Counts { by_id: BTreeMap<u8, u8> },
    Refusal,
}

#[test]
fn integers_are_read_from_their_digits() {
    assert_eq!(["1.0", "1e2", "-0"].map(read::<u8>), [1, 100, 0]);
    assert_eq!(faults::<u32>("4294967296"), "maximum $.v");
    assert_eq!(Holder::<u32>::schema()["properties"]["v"]["maximum"], 4294967295u32);
    assert_eq!(read::<i64>("9007199254740993.0"), 9007199254740993);
    assert_eq!(faults::<i64>("1.0000000000000000001"), "type $.v");
    assert_eq!(read::<Tagged>(r#"{"n":1,"status":"ok"}"#), Tagged::Ok { n: 1 });
}

#[test]
fn a_huge_exponent_is_a_number_like_any_other() {
    let huge = ["1e99999999999999999999", "-1e999999999", "1e-99999999999999999999"];
    assert_eq!(huge.map(faults::<u8>), ["maximum $.v", "minimum $.v", "type $.v"]);
    assert_eq!(read::<u8>("0e99999999999999999999"), 0);
}

#[test]
fn floats_are_rounded_correctly_and_never_overflow() {
    assert_eq!(read::<f64>("0.21291890726713458"), "0.21291890726713458".parse::<f64>().unwrap());
    assert_fails::<Holder<f32>>(r#"{"v":1e39}"#, FailureKind::Schema, "$.v");
}

#[test]
fn bounds_hold_for_the_digits() {
    #[derive(Debug, Contract)]
    struct Share(#[contract(range = 0.0..=1.0)] f32);
    #[derive(Debug, Contract)]
    struct Likely(#[contract(range = 0.6..)] f32);
    #[derive(Debug, Contract)]
    struct Tenths(#[contract(multiple_of = 0.1)] f64);

    assert_eq!(["1.00000001", "-1e-60"].map(faults::<Share>), ["maximum $.v", "minimum $.v"]);
    assert_eq!(read::<Likely>("0.6").0, 0.6);
    assert_eq!(Likely::schema()["minimum"].to_string(), "0.6");
    assert_eq!(read::<Tenths>("0.3").0, 0.3);
    assert_eq!(faults::<Tenths>("0.35"), "multipleOf $.v");
    assert_eq!(read::<Decimal>("12345678901234567.89").to_string(), "12345678901234567.89");
}

#[test]
fn lengths_count_code_points() {
    #[derive(Debug, Contract)]
    struct Short(#[contract(len = 2..=4)] String);

    assert_eq!(read::<Short>(r#""日本語""#).0, "日本語");
    assert_eq!([r#""é""#, r#""😀""#].map(faults::<Short>), ["minLength $.v"; 2]);
}

#[test]
fn patterns_have_their_ecma_meaning() {
    #[derive(Debug, Contract)]
    struct Ticket(#[contract(pattern = r"^T-\d{4}$")] String);
    #[derive(Debug, Contract)]
    struct Dot(#[contract(pattern = r"^a.b$")] String);
    #[derive(Debug, Contract)]
    struct Word(#[contract(pattern = r"\bid\b")] String);

    assert_eq!([r#""T-١٢٣٤""#, r#""T-1042\n""#].map(faults::<Ticket>), ["pattern $.v"; 2]);
    assert_eq!(read::<Word>(r#""éid""#).0, "éid");
    assert_eq!(faults::<Dot>(r#""a\rb""#), "pattern $.v");
    assert_eq!(read::<Dot>(r#""a😀b""#).0, "a😀b");
}

#[test]
fn a_struct_is_an_object_with_each_key_once() {
    #[derive(Debug, Contract)]
    struct Plain {
        a: u8,
    }
    #[derive(Debug, Contract)]
    struct Keyword {
        r#type: u8,
    }

    assert_eq!(assert_fails::<Plain>(r#"[1,"x"]"#, FailureKind::Schema, "$").violations()[0].code(), "type");
    for (text, second) in [(r#"{"a":1,"a":2}"#, 7..10), (r#"{"a":1,"\u0061":2}"#, 7..15)] {
        let failure = judged::<Plain>(text).unwrap_err();
        let violation = &failure.violations()[0];
        assert_eq!((failure.kind(), violation.code()), (FailureKind::Parse, "duplicate_key"));
        assert_eq!((violation.related_span(), violation.span()), (Some(1..4), Some(second)));
    }
    assert_eq!(judged::<Keyword>(r#"{"type":1}"#).unwrap().r#type, 1);
    assert_eq!(Keyword::schema()["required"], serde_json::json!(["type"]));
}

#[test]
fn an_enum_has_one_spelling() {
    assert_eq!(
        [r#"{"low":null}"#, "0", r#""LOW""#].map(faults::<Level>),
        ["type $.v", "type $.v", "enum $.v"]
    );
    let extra =
        assert_fails::<Tagged>(r#"{"status":"refusal","approve":true}"#, FailureKind::Schema, "$.approve");
    assert_eq!(extra.violations()[0].code(), "additionalProperties");
    assert_eq!([r#"["ok",1]"#, r#"{"status":0}"#].map(faults::<Tagged>), ["type $.v", "type $.v.status"]);
    for twice in [r#"{"status":"refusal","status":"refusal"}"#, r#"{"n":1,"status":"ok","status":"refusal"}"#]
    {
        assert_eq!(judged::<Tagged>(twice).unwrap_err().kind(), FailureKind::Parse);
    }
}

#[test]
fn sets_and_maps_drop_nothing() {
    assert!(faults::<BTreeSet<u8>>("[1,1]").starts_with("uniqueItems $.v"));
    assert_eq!(read::<BTreeMap<u8, u8>>(r#"{"1":1}"#), [(1, 1)].into());
    assert_eq!(
        read::<Tagged>(r#"{"by_id":{"1":1},"status":"counts"}"#),
        Tagged::Counts { by_id: [(1, 1)].into() }
    );
    for map in [r#"{"256":1}"#, r#"{"01":1}"#] {
        assert!(faults::<BTreeMap<u8, u8>>(map).contains("$.v"));
        assert!(faults::<Tagged>(&format!(r#"{{"by_id":{map},"status":"counts"}}"#)).contains("$.v.by_id"));
    }
}

#[test]
fn each_reaches_through_an_option() {
    #[derive(Debug, Contract)]
    struct Emails(#[contract(each(format = email))] Option<Vec<String>>);

    assert_eq!(faults::<Emails>(r#"["nope"]"#), "format $.v[0]");
    assert!(Emails::schema().to_string().contains(r#""format":"email""#));
}

#[test]
fn a_nested_contract_is_checked_in_every_container() {
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Contract)]
    #[contract(rule(odd, require = self.n % 2 == 1, at = n))]
    struct Inner {
        #[contract(range = 1..=5)]
        n: u8,
    }

    for (inner, code) in [(r#"{"n":7}"#, "maximum"), (r#"{"n":2}"#, "odd")] {
        assert_eq!(
            faults::<BTreeMap<String, Inner>>(&format!(r#"{{"k":{inner}}}"#)),
            format!("{code} $.v.k.n")
        );
        assert_eq!(faults::<BTreeSet<Inner>>(&format!(r#"[{{"n":5}},{inner}]"#)), format!("{code} $.v[1].n"));
        assert_eq!(faults::<(u8, Inner)>(&format!("[0,{inner}]")), format!("{code} $.v[1].n"));
        assert_eq!(faults::<[Inner; 1]>(&format!("[{inner}]")), format!("{code} $.v[0].n"));
        assert_eq!(faults::<Box<Inner>>(inner), format!("{code} $.v.n"));
    }
}

#[test]
fn foreign_types_take_only_their_format() {
    let quoted = |text: &str| format!("\"{text}\"");
    for text in ["24-01-05", "2024-1-5", "2023-02-29"] {
        assert_eq!(faults::<NaiveDate>(&quoted(text)), "format $.v");
    }
    for text in ["2024-01-05 10:00:00Z", "2024-01-05T10:00:00+0100"] {
        assert_eq!(faults::<DateTime<Utc>>(&quoted(text)), "format $.v");
    }
    let id = uuid::Uuid::from_u128(0x67e5504410b1426f9247bb680e5fe0c8);
    for text in [id.simple().to_string(), id.braced().to_string(), id.urn().to_string()] {
        assert_eq!(faults::<uuid::Uuid>(&quoted(&text)), "format $.v");
    }
    for text in ["https://example.com/a b", " https://example.com/"] {
        assert_eq!(faults::<url::Url>(&quoted(text)), "format $.v");
    }
}
