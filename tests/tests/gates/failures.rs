//! What a failure shows, and to whom.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use contract_core::{Contract, Failure, Unchecked};

use crate::{found, logged, marked};

#[derive(Debug, Contract)]
#[contract(rename_all = "camelCase", context = str)]
struct Order {
    #[contract(default, each(quote_of = ctx))]
    line_notes: BTreeMap<String, String>,
    #[contract(default, each(not_blank))]
    tags: BTreeSet<String>,
    #[contract(default, keys(check = |key| if *key > 9 { Err(format!("{key} is too high")) } else { Ok(()) }))]
    counts: HashMap<u8, (bool, u8)>,
}

#[test]
fn a_failure_is_one_word_and_can_cross_threads() {
    fn is_error<E: std::error::Error + Send + Sync + serde::Serialize + 'static>() -> usize {
        size_of::<E>()
    }
    assert_eq!(is_error::<Failure>(), size_of::<usize>());
}

#[test]
fn logs_get_no_value_and_only_plain_keys() {
    let text = r#"{"lineNotes":{"plain":"hunter2","jo@example.com/a~b":"hunter2"}}"#;
    let failure = Order::from_json_with(text, "the context").unwrap_err();
    assert_eq!(
        found(&failure),
        [r#"$.lineNotes["jo@example.com/a~b"] quote_of"#, "$.lineNotes.plain quote_of"]
    );
    assert_eq!(failure.violations()[0].pointer(), "/lineNotes/jo@example.com~1a~0b");
    assert_eq!(failure.violations()[0].field().to_string(), "$.lineNotes.*");
    let log = logged(&failure);
    assert!(log.contains("$.lineNotes[key #2]") && log.contains("$.lineNotes.plain"), "{log}");
    assert!(["hunter2", "example.com", "the context"].iter().all(|value| !log.contains(value)), "{log}");
    assert!(failure.explain(text).to_string().contains("hunter2"));
}

#[test]
fn the_words_of_a_check_are_had_only_by_asking() {
    let text = r#"{"counts":{"3":[true,1],"12":[true,1]}}"#;
    let failure = Order::from_json_with(text, "").unwrap_err();
    assert_eq!(
        (marked(&failure, text), failure.violations()[0].detail()),
        (vec![r#""12""#], Some("12 is too high"))
    );
    assert!(
        failure.explain(text).to_string().contains("12 is too high")
            && !logged(&failure).contains("too high")
    );
}

#[test]
fn an_item_of_a_set_is_found_where_the_model_wrote_it() {
    let text = r#"{"tags":["z","y"," "]}"#;
    let failure = Unchecked::<Order>::from_json(text).unwrap().validate_with("").unwrap_err();
    assert_eq!(
        (found(&failure), marked(&failure, text)),
        (vec!["$.tags[2] not_blank".into()], vec![r#"" ""#])
    );

    let built = Unchecked::<Order>::from_json(text).unwrap().into_inner();
    assert_eq!(built.validate_with("").unwrap_err().violations()[0].span(), None);
}

#[test]
fn explain_keeps_a_reply_from_steering_the_terminal() {
    let text = "{\"\\u001b[2J\":1,\t\"\u{9b}2J\u{202e}\":\"\u{7f}\"}\r\n";
    let shown = Order::from_json_with(text, "").unwrap_err().explain(text).to_string();
    assert!(shown.chars().all(|c| c == '\n' || !(c.is_control() || c == '\u{202e}')), "{shown:?}");
    assert!(shown.contains(r"\u{9b}2J\u{202e}"));
}

#[test]
fn carets_stand_under_wide_characters_and_in_long_lines() {
    let text = format!(r#"{{"tags":["{}","日本語",7]}}"#, "a".repeat(100_000));
    let shown = Order::from_json_with(&text, "").unwrap_err().explain(&text).to_string();
    let lines: Vec<_> = shown.lines().rev().take(2).collect();
    assert!(shown.len() < 400 && lines[1].ends_with(r#""日本語",7]}"#), "{shown}");
    // Three characters are two columns wide, and `]}` follows the one that is marked.
    assert_eq!(lines[0].len(), lines[1].chars().count() + 3 - 2);
}

#[test]
fn explain_survives_another_text() {
    let failure = Order::from_json_with(r#"{"tags":["a","b","c",7]}"#, "").unwrap_err();
    for length in 0..40 {
        for unit in ["é", "\n", "\r\n", "😀"] {
            assert!(failure.explain(unit.repeat(length)).to_string().contains("$.tags[3]"));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_path_that_is_not_unicode_is_refused_and_never_changed() {
    use std::os::unix::ffi::OsStrExt;
    let path = std::path::PathBuf::from(std::ffi::OsStr::from_bytes(b"a\xff"));
    assert_eq!(found(&path.validate().unwrap_err()), ["$ type"]);
    assert_eq!(std::path::PathBuf::from("é/a").validate().unwrap().to_json(), r#""é/a""#);
}
