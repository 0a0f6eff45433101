//! Input past a limit is refused, and awkward input below one is read.

use std::collections::BTreeMap;

use contract_core::{Contract, FailureKind, Limits};
use serde_json::Value;

#[derive(Debug, Contract)]
#[contract(tag = "kind")]
enum Chain {
    Link {
        #[contract(unique)]
        next: Vec<Chain>,
    },
    End {
        text: String,
    },
}

#[derive(Debug, Contract)]
struct Nest {
    inner: Option<Box<Nest>>,
}

fn nest(levels: usize) -> String {
    format!("{}null{}", r#"{"inner":"#.repeat(levels), "}".repeat(levels))
}

/// Tests are debug builds, whose frames are the largest.
fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn depth_is_limited_wherever_the_nesting_is() {
    on_a_small_stack(|| {
        assert!(Nest::from_json(nest(128)).is_ok());
        let brackets = "[".repeat(1_000_000);
        for failure in [
            Nest::from_json(nest(129)).unwrap_err(),
            Nest::from_json(nest(100_000)).unwrap_err(),
            Nest::from_json(format!(r#"{{"other":{brackets}"#)).unwrap_err(),
            Chain::from_json(format!(r#"{{"next":{brackets}"#)).unwrap_err(),
            Value::from_json(&brackets).unwrap_err(),
        ] {
            assert_eq!((failure.kind(), failure.violations()[0].code()), (FailureKind::Parse, "max_depth"));
            assert!(failure.to_string().contains("depth limit of 128"));
        }
    });
}

#[test]
fn the_deepest_setting_fits_a_small_stack() {
    on_a_small_stack(|| {
        let limits = Limits::new().max_depth(usize::MAX);
        let read = limits.read::<Nest>(nest(512)).unwrap();
        assert_eq!(read.to_json(), nest(512));
        assert_eq!(read.into_inner().validate().unwrap_err().violations()[0].code(), "max_depth");
        assert!(limits.read::<Nest>(nest(513)).is_err());
        assert!(limits.read::<Value>(nest(512)).is_ok());
    });
}

#[test]
fn size_is_limited() {
    let limits = Limits::new().max_bytes(5);
    assert!(limits.read::<String>(r#""abc""#).is_ok());
    let failure = limits.read::<String>(r#""abcd""#).unwrap_err();
    assert_eq!((failure.kind(), failure.violations()[0].code()), (FailureKind::Parse, "max_bytes"));
    assert!(
        String::from_json(vec![b' '; (64 << 20) + 1])
            .unwrap_err()
            .to_string()
            .contains("limit of 67108864 bytes")
    );
}

#[derive(Debug, Contract)]
struct Item {
    #[contract(not_blank)]
    name: String,
    #[contract(equals = false, on_fail = reject)]
    forbidden: bool,
}

#[test]
fn violations_past_the_cap_are_counted_and_still_set_the_kind() {
    let failure = Vec::<u8>::from_json(format!("[{}0]", "300,".repeat(250))).unwrap_err();
    assert_eq!((failure.violations().len(), failure.omitted()), (100, 150));
    assert!(failure.to_string().ends_with("and 150 more"));

    let text =
        format!(r#"[{}{{"name":"a","forbidden":true}}]"#, r#"{"name":"","forbidden":false},"#.repeat(3));
    let failure = Limits::new().max_violations(2).read::<Vec<Item>>(text).unwrap_err();
    assert_eq!((failure.kind(), failure.violations().len(), failure.omitted()), (FailureKind::Policy, 2, 2));
}

#[test]
fn tags_that_come_last_at_every_level_are_read() {
    let end = |text: &str| format!(r#"{{"text":"{text}","kind":"End"}}"#);
    let link = |inner: String, sibling: &str| format!(r#"{{"next":[{inner},{sibling}],"kind":"Link"}}"#);
    let deep = (0..60).fold(end(&"x".repeat(100_000)), |inner, _| link(inner, &end("y")));
    assert!(Chain::from_json(&deep).is_ok());
    let failure = Chain::from_json(link(deep.clone(), &deep)).unwrap_err();
    assert_eq!(crate::found(&failure), ["$.next uniqueItems"]);
}

#[test]
fn long_numbers_are_read_exactly() {
    let zeros = "0".repeat(1_000_000);
    assert_eq!(*u8::from_json(format!("0.{zeros}7e1000001")).unwrap(), 7);
    assert_eq!(*f64::from_json(format!("0.{zeros}15e1000001")).unwrap(), 1.5);
    assert_eq!(*f32::from_json(format!("25{zeros}e-1000001")).unwrap(), 2.5);
    assert_eq!(*u8::from_json(format!("0e{}", "9".repeat(100))).unwrap(), 0);
    for (text, code) in [
        (format!("1{zeros}"), "maximum"),
        (format!("-1e9{zeros}"), "minimum"),
        (format!("1.{zeros}1"), "type"),
        (format!("1e-9{zeros}"), "type"),
    ] {
        assert_eq!(u8::from_json(text).unwrap_err().violations()[0].code(), code);
    }
}

#[test]
fn a_duplicate_among_many_keys_is_found() {
    let keys: String = (0..50_000).map(|key| format!(r#""k{key}":1,"#)).collect();
    assert_eq!(BTreeMap::<String, u8>::from_json(format!(r#"{{{keys}"last":1}}"#)).unwrap().len(), 50_001);
    let text = format!(r#"{{{keys}"k17":1}}"#);
    assert_eq!(BTreeMap::<String, u8>::from_json(&text).unwrap_err().violations()[0].code(), "duplicate_key");
    assert_eq!(Nest::from_json(&text).unwrap_err().violations()[0].code(), "duplicate_key");
}
