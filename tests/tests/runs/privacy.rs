//! A secret, a context value and the API key are in no log, record or span.

use std::collections::BTreeSet;
use std::future::ready;
use std::io::{Read, Seek};

use contract_core::{Contract, Lookup, Reply, Sensitive, Task};
use contract_tests::envelopes::{calling, ending, json_response, truncated, with_header};
use contract_tests::server::Server;
use serde_json::json;
use tracing_subscriber::fmt::format::FmtSpan;

use crate::common::*;

const SECRET: &str = "hunter2 SECRET";
const CONTEXT: &str = "context-CUSTOMER";
const KEY: &str = "sk-APIKEY-123456";

#[derive(Debug, Contract)]
#[contract(context = str)]
#[contract(rule(needs_review, require = self.level != 8, on_fail = review))]
#[contract(rule(is_refused, require = self.level != 9, on_fail = reject))]
struct Grant {
    #[contract(len = ..=20, check = |token: &Sensitive<String>| if token.ends_with('!') { Err(format!("{} for {ctx}", **token)) } else { Ok(()) })]
    token: Sensitive<String>,
    level: u8,
    #[contract(equals = ctx)]
    customer: Option<String>,
}

#[tokio::test]
async fn nothing_leaks_for_any_kind_of_failure() {
    let mut log = tempfile::tempfile().unwrap();
    let subscriber =
        tracing_subscriber::fmt().with_span_events(FmtSpan::CLOSE).with_writer(log.try_clone().unwrap());
    // For the whole process: a subscriber for one thread can miss spans that another thread met first.
    tracing::subscriber::set_global_default(subscriber.finish()).unwrap();

    let all = format!("{SECRET} {CONTEXT} {KEY}");
    let grant =
        |token: &str, level: u8| json!({"token": token, "level": level, "customer": null}).to_string();
    let echo = |status| {
        with_header(
            json_response(status, &json!({"error": {"message": all, "code": all}})),
            "x-request-id",
            KEY,
        )
    };
    let responses = [
        echo(503),
        echo(401),
        truncated(CHAT, &grant(SECRET, 1)[..26]),
        ending(CHAT, &all, "content_filter"),
        ending(CHAT, "", &all),
        json_response(200, &json!({"choices": [{"finish_reason": "stop", "message": {"refusal": all}}]})),
        calling(CHAT, &[(SECRET, &grant(SECRET, 1))]),
        says(&all),
        says(&format!("```json\n{}\n```", grant(SECRET, 1))),
        says(&json!({"token": SECRET}).to_string()),
        says(&json!({"tokn": SECRET, SECRET: 1, "level": [SECRET]}).to_string()),
        says(&grant(&SECRET.repeat(2), 1)),
        says(&grant(&format!("{SECRET}!"), 1)),
        says(&json!({"token": SECRET, "level": 1, "customer": "another"}).to_string()),
        says(&grant(SECRET, 8)),
        says(&grant(SECRET, 9)),
        says(&grant(SECRET, 7)),
        says(&grant(SECRET, 1)),
    ];
    let (mut shown, mut kinds) = (String::new(), BTreeSet::new());
    for response in responses {
        let server = Server::scripted([says(r#"{"token":"","level":300}"#), response]);
        let client = client(CHAT, &server)
            .api_key(KEY)
            .header("x-gateway-token", KEY)
            .recovery(quick().schema_retries(2));
        let task = Task::new(&all)
            .system(&all)
            .max_output_tokens(9)
            .extra_body(json!({"user": all}))
            .trace_id("privacy");
        shown += &format!("{client:?} {task:?} {:?}", runner().start_with::<Grant>(task.clone(), CONTEXT));
        let look_up = |grant: &contract_core::Valid<Grant>| {
            ready(if grant.level == 7 { Err(all.clone().into()) } else { Ok(Lookup::pass()) })
        };
        let run = client.ask_with::<Grant>(task, CONTEXT).look_up(look_up).await;
        shown +=
            &format!("{run:?} {:?} {:?} {:?} {}", run.record, run.reply, run.candidate, json!(run.record));
        if let Err(failure) = &run.result {
            shown += &format!("{failure} {failure:?} {} {:?}", json!(failure), failure.metadata());
            assert!(
                !failure.detail().unwrap_or_default().contains(KEY)
                    || failure.kind() == contract_core::FailureKind::Lookup
            );
            kinds.insert(failure.kind());
        }
    }
    assert_eq!(kinds.len(), 10, "{kinds:?}");

    let mut spans = String::new();
    log.rewind().and_then(|()| log.read_to_string(&mut spans)).unwrap();
    let own: String = spans.lines().filter(|line| line.contains("contract.trace_id=\"privacy\"")).collect();
    for part in [
        "contract.run{",
        "contract.attempt{",
        "gen_ai.request.model=\"m\"",
        "gen_ai.usage.output_tokens=7",
        "error.type=review",
    ] {
        assert!(own.contains(part), "{part}");
    }
    for planted in ["hunter2", "CUSTOMER", "APIKEY"] {
        assert!(!shown.contains(planted) && !spans.contains(planted), "{planted}");
    }
}

#[test]
fn the_previous_reply_goes_back_unmasked() {
    let (_, sent) =
        drive(runner().start::<Login>(task()), &[Reply::completed(r#"{"user":"a","password":"hunter2"}"#)]);
    assert!(sent[1].1.turns()[1].text().contains("hunter2"));
}
