use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use contract_core::{Contract, FailureKind, JsonLines, Record, Reply, Role, Sink};
use contract_tests::envelopes::{error, truncated};
use contract_tests::server::Server;
use serde_json::json;

use crate::common::*;

#[test]
fn a_record_says_what_happened() {
    let now = std::time::Instant::now();
    let task = task().temperature(0.25).name("refunds").prompt_version("7").trace_id("t-1");
    let replies =
        [truncated(CHAT, "{\"ce"), says(OFF_SCHEMA), says(GOOD)].map(|response| CHAT.read(&response));
    let (mut run, _) = drive(runner().clock(move || now).start::<Refund>(task), &replies);
    assert!(std::mem::take(&mut run.record.started_at_ms) > 1_700_000_000_000);

    let attempt = |budget: u32, completion: &str, text: &str, more: serde_json::Value| {
        let usage =
            json!({"input_tokens": 11, "output_tokens": 7, "cached_input_tokens": 3, "reasoning_tokens": 0});
        let mut attempt = json!({
            "max_output_tokens": budget, "completion": completion, "text": text, "latency_ms": 0,
            "usage": usage, "request_id": "r-1", "response_model": "m-1", "http_status": 200,
        });
        attempt.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        attempt
    };
    let violation = json!({
        "path": "$.speed", "field": "$.speed", "code": "enum", "message": "must be one of \"normal\", \"urgent\"",
        "span": {"start": 21, "end": 27},
    });
    let identity = Refund::identity();
    let expected = json!({
        "format": 1, "trace_id": "t-1", "started_at_ms": 0, "task": "refunds", "prompt_version": "7",
        "contract": {
            "name": "Refund", "version": "3",
            "schema_fingerprint": identity.schema_fingerprint(), "rules_fingerprint": identity.rules_fingerprint(),
        },
        "model": {"provider": "openai-chat", "name": "m", "temperature": 0.25, "max_output_tokens": 100},
        "attempts": [
            attempt(100, "truncated", "{\"ce", json!({
                "failure": {"kind": "incomplete", "gate": "completion", "summary": "the reply was cut off at a token limit"},
            })),
            attempt(1124, "completed", OFF_SCHEMA, json!({
                "failure": {"kind": "schema", "gate": "schema", "summary": "the value does not fit the schema", "violations": [violation]},
            })),
            attempt(1124, "completed", GOOD, json!({"changed_paths": ["$.speed"]})),
        ],
        "latency_ms": 0, "role": "success", "output": {"value": {"cents": 500, "speed": "normal", "note": null}},
    });
    assert_eq!(json!(run.record), expected);
}

#[test]
fn changed_paths_name_what_was_added_removed_or_replaced_since_the_last_json() {
    let replies = [
        r#"{"speed":"urgent","extra":{"a":1},"a b":1,"cents":1}"#,
        PROSE,
        r#"{"cents":1,"speed":"normal","note":null}"#,
    ];
    let (run, _) = drive(
        runner().recovery(quick().schema_retries(2)).start::<Refund>(task()),
        &replies.map(Reply::completed),
    );
    assert_eq!(run.record.attempts[2].changed_paths, ["$.speed", "$.note", "$.extra", "$[key #3]"]);
}

#[test]
fn sensitive_values_are_masked_unless_raw_text_is_asked_for() {
    let replies =
        [r#"{"user":"a","password":"one"}"#, r#"{"user":"ada","password":"two"}"#].map(Reply::completed);
    let (run, _) = drive(runner().start::<Login>(task()), &replies);
    let (masked, attempt, output) =
        (r#"{"user":"ada","password":"<hidden>"}"#, &run.record.attempts[1], run.record.output.unwrap());
    assert_eq!(
        (attempt.text.as_deref(), attempt.masked, output.value.get(), output.masked),
        (Some(masked), true, masked, true)
    );
    assert_eq!(attempt.changed_paths, ["$.user", "$.password"]);
    assert_eq!(*run.result.unwrap().password, "two");

    let (run, _) = drive(runner().raw_records().start::<Login>(task()), &replies);
    assert!(run.record.attempts[0].text.as_ref().unwrap().contains("one") && !run.record.attempts[0].masked);
    assert!(run.record.output.unwrap().value.get().contains("two"));
}

#[tokio::test]
async fn a_sink_that_fails_is_reported_and_loses_no_result() {
    let server = Server::scripted([says(GOOD)]);
    let full = client(CHAT, &server).sink(|_: &Record| Err(io::ErrorKind::StorageFull.into()));
    let broken = client(CHAT, &server).sink(|_: &Record| -> io::Result<()> { panic!("a broken sink") });
    for client in [full, broken] {
        let run = client.ask::<Refund>(task()).await;
        assert!(run.result.is_ok() && run.sink_error.is_some());
    }
}

#[tokio::test]
async fn a_torn_line_spoils_only_itself() {
    /// Takes ten bytes, fails once, and then takes all.
    struct Flaky(Arc<Mutex<Vec<u8>>>, usize);
    impl Write for Flaky {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.1 += 1;
            match self.1 {
                1 => self.0.lock().unwrap().write(&bytes[..10]),
                2 => Err(io::ErrorKind::StorageFull.into()),
                _ => self.0.lock().unwrap().write(bytes),
            }
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let record = ask([error(400, "")]).await.0.record;
    let (written, file) = (Arc::default(), tempfile::NamedTempFile::new().unwrap());
    let sink = JsonLines::new(Flaky(Arc::clone(&written), 0));
    assert!(sink.write(&record).is_err() && sink.write(&record).is_ok());
    std::fs::write(&file, "{\"format\":").unwrap();
    JsonLines::append(&file).unwrap().write(&record).unwrap();

    let expected = format!("{{\"format\":\n{}\n", serde_json::to_string(&record).unwrap());
    assert_eq!(*written.lock().unwrap(), expected.as_bytes());
    assert_eq!(std::fs::read_to_string(&file).unwrap(), expected);
}

/// That file is never changed: whatever was stored in format 1 stays readable.
#[test]
fn stored_records_of_format_1_are_read_with_nothing_lost() {
    let lines: Vec<_> = include_str!("format-1.jsonl").lines().collect();
    let records: Vec<_> = lines.iter().map(|line| Record::from_json(line).unwrap()).collect();
    for (line, record) in lines.iter().zip(&records) {
        assert_eq!(serde_json::from_str::<serde_json::Value>(line).unwrap(), json!(record));
    }
    let endings: Vec<_> = records
        .iter()
        .map(|record| (record.role, record.first_failure().map(|failure| failure.kind)))
        .collect();
    let success = Some(Role::Success);
    let expected = [
        (success, Some(FailureKind::Transport)),
        (None, Some(FailureKind::Review)),
        (success, Some(FailureKind::Schema)),
    ];
    assert_eq!(endings, expected);
}
