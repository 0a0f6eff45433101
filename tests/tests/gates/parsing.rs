//! The parse gate.

use std::collections::BTreeMap;

use contract_core::{Contract, FailureKind};

use crate::{found, marked};

#[derive(Debug, Contract)]
struct Pair {
    a: u8,
    #[contract(default)]
    more: BTreeMap<String, u8>,
}

#[derive(Debug, Contract)]
#[contract(tag = "kind")]
enum Tagged {
    Pair(Pair),
}

#[test]
fn each_cause_is_named() {
    for (text, code, at) in [
        (&b"\xef\xbb\xbf{\"a\":1}"[..], "byte_order_mark", 0),
        (b"\xff\xfe{\0", "byte_order_mark", 0),
        (b"{\"a\":\"\xc3(\"}", "utf8", 6),
        (b" ```\n{\"a\":1}\n```", "markdown_fence", 1),
        (b"{\"a\":1}\n```", "markdown_fence", 8),
        (b"1. The answer: {\"a\":1}", "prose_before", 0),
        (b"true, here it is: {\"a\":1}", "prose_before", 0),
        (b"{\"a\":1} Done.", "prose_after", 8),
        (b"I cannot do that.", "prose", 0),
        (br#"{"a":1,"\u0061":2}"#, "duplicate_key", 7),
        (br#"{"a":1,"more":{"\ud800":1}}"#, "lone_surrogate", 16),
        (br#"{"a":1,"more":{"\udc00\ud800":1}}"#, "lone_surrogate", 16),
        (br#"{"a":1"#, "early_end", 6),
        (b" \n", "empty", 0),
        (br#"{"a":1,}"#, "syntax", 7),
        (br#"{"a":01}"#, "syntax", 5),
        (br#"{"a":1}{"a":1}"#, "syntax", 7),
    ] {
        let failure = Pair::from_json(text).unwrap_err();
        let violation = &failure.violations()[0];
        assert_eq!(
            (failure.kind(), violation.code(), violation.span().unwrap().start),
            (FailureKind::Parse, code, at)
        );
    }
}

#[test]
fn a_duplicate_key_has_both_positions() {
    let text = r#"{"a":1,"a":2}"#;
    let failure = Pair::from_json(text).unwrap_err();
    assert_eq!(
        (failure.violations()[0].related_span(), failure.violations()[0].span()),
        (Some(1..4), Some(7..10))
    );
    assert!(failure.explain(text).to_string().contains("--- first here"));
}

#[test]
fn a_parse_error_anywhere_outranks_schema_errors_before_it() {
    for rest in [
        r#""more":{"x":1,"x":1}}"#,
        r#""more":{"x":"no","x":1}}"#,
        r#""other":[{"x":1,"x":1}]}"#,
        r#""other":1,"other":2}"#,
        r#""other":"\ud800"}"#,
        r#""more":[tru]}"#,
        r#""kind":"Pair"}"#,
        r#""more":{}} x"#,
    ] {
        for text in [
            format!(r#"{{"kind":"Pair","a":300,{rest}"#),
            format!(r#"{{"a":300,"kind":"Pair",{rest}"#),
            format!(r#"{{"a":300,"kind":"?",{rest}"#),
        ] {
            assert_eq!(Tagged::from_json(&text).unwrap_err().kind(), FailureKind::Parse, "{text}");
        }
    }
}

#[test]
fn the_tag_selects_the_variant_wherever_it_stands() {
    for text in [
        r#"{"kind":"Pair","a":300}"#,
        r#"{"a":300,"kind":"Pair"}"#,
        r#" { "more" : { "kind" : 1 } , "\u006bind" : "P\u0061ir" , "a" : 300 } "#,
    ] {
        let failure = Tagged::from_json(text).unwrap_err();
        assert_eq!((found(&failure), marked(&failure, text)), (vec!["$.a maximum".into()], vec!["300"]));
        assert!(matches!(
            *Tagged::from_json(text.replace("300", "3")).unwrap(),
            Tagged::Pair(Pair { a: 3, .. })
        ));
    }
    for (text, violation) in [
        (r#"{"a":1}"#, "$.kind required"),
        ("{}", "$.kind required"),
        (r#"{"kind":0}"#, "$.kind type"),
        (r#"{"a":1,"kind":"pair"}"#, "$.kind enum"),
    ] {
        assert_eq!(found(&Tagged::from_json(text).unwrap_err()), [violation]);
    }
}

#[test]
fn an_escape_is_found_at_every_offset() {
    for length in 0..100 {
        for (written, meant) in [
            (r"\n", "\n"),
            (r#"\""#, "\""),
            (r"\ud83d\ude00", "\u{1f600}"),
            ("é", "é"),
            ("!#[]\x7f", "!#[]\x7f"),
        ] {
            let (before, after) = ("x".repeat(length), "y".repeat(99 - length));
            let read = String::from_json(format!("\"{before}{written}{after}{written}\"")).unwrap();
            assert_eq!(*read, format!("{before}{meant}{after}{meant}"));
            assert_eq!(read.to_json(), serde_json::to_string(&*read).unwrap());
            let raw_control = String::from_json(format!("\"{before}{written}\x1f{after}\"")).unwrap_err();
            assert_eq!(raw_control.violations()[0].span().unwrap().start, 1 + length + written.len());
        }
    }
}
