//! Each row of the recovery table, with its exact number of requests.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use contract_core::FailureKind::*;
use contract_core::{Outcome, Provider, Recovery, Reply, Role, Runner, Step, Task};
use contract_tests::envelopes::{answer, ending, error, json_response, truncated, with_header};
use contract_tests::server::{Response, Server};
use serde_json::json;

use crate::common::*;

fn refusal() -> Response {
    json_response(
        200,
        &json!({"choices": [{"finish_reason": "stop", "message": {"refusal": "I cannot help."}}]}),
    )
}

fn rows() -> [(Response, contract_core::FailureKind, usize); 12] {
    [
        (error(503, ""), Transport, 4),
        (error(429, "rate_limit_exceeded"), Transport, 4),
        (truncated(CHAT, GOOD), Incomplete, 2),
        (says(PROSE), Parse, 2),
        (says(OFF_SCHEMA), Schema, 2),
        (says(BREAKS_RULE), Semantic, 2),
        (error(401, "invalid_api_key"), Request, 1),
        (error(429, "insufficient_quota"), Request, 1),
        (refusal(), Refusal, 1),
        (ending(CHAT, GOOD, "content_filter"), Policy, 1),
        (says(REJECTED), Policy, 1),
        (says(NEEDS_REVIEW), Review, 1),
    ]
}

#[tokio::test]
async fn a_failure_that_persists_gets_its_number_of_requests() {
    for (response, expected, requests) in rows() {
        let (run, server) = ask([response]).await;
        assert_eq!((kind(&run), server.request_count()), (Some(expected), requests));
        assert!(run.record.attempts.iter().all(|attempt| attempt.failure.as_ref().unwrap().kind == expected));
        assert_eq!((run.record.attempts.len(), run.record.output), (requests, None));
    }
}

#[tokio::test]
async fn a_failure_that_passes_is_recovered_from_and_stays_on_record() {
    for (response, expected, _) in rows().into_iter().filter(|(.., requests)| *requests > 1) {
        let (run, server) = ask([response, says(GOOD)]).await;
        assert_eq!((run.result.unwrap().cents, server.request_count()), (500, 2));
        assert_eq!(run.record.first_failure().unwrap().kind, expected);
    }
}

#[tokio::test]
async fn parse_and_schema_share_one_repair_and_semantic_has_its_own() {
    let (run, server) = ask([says(PROSE), says(OFF_SCHEMA), says(GOOD)]).await;
    assert_eq!((kind(&run), server.request_count()), (Some(Schema), 2));
    let (run, server) = ask([says(PROSE), says(BREAKS_RULE), says(GOOD)]).await;
    assert_eq!((kind(&run), server.request_count()), (None, 3));
}

#[tokio::test]
async fn one_cap_covers_all_budgets() {
    let busy = || error(503, "");
    let (run, server) =
        ask([busy(), busy(), busy(), truncated(CHAT, ""), says(PROSE), says(BREAKS_RULE), says(GOOD)]).await;
    assert_eq!((kind(&run), server.request_count()), (Some(Semantic), 6));
}

#[test]
fn budgets_are_adjustable() {
    let requests = |recovery: Recovery, reply: Reply| {
        drive(runner().recovery(recovery).start::<Refund>(task()), &[reply]).1.len()
    };
    assert_eq!(requests(Recovery::none(), Reply::transport_error("")), 1);
    assert_eq!(requests(Recovery::none().transport_retries(2), Reply::transport_error("")), 3);
    assert_eq!(requests(Recovery::none().incomplete_retries(3), Reply::truncated("")), 4);
    assert_eq!(requests(Recovery::none().schema_retries(4), Reply::completed(PROSE)), 5);
    assert_eq!(
        requests(Recovery::none().semantic_retries(99).max_requests(9), Reply::completed(BREAKS_RULE)),
        9
    );
}

#[test]
fn an_abstention_a_refusal_or_an_error_variant_is_an_answer() {
    let table = [
        (r#"{"status":"abstention","reason":"No order is named.","missing":["order"]}"#, Role::Abstention),
        (r#"{"status":"refusal","reason":"Not allowed."}"#, Role::Refusal),
        (r#"{"status":"error","reason":"Unreadable."}"#, Role::Error),
    ];
    for (text, role) in table {
        let runner = runner().fallback(runner());
        let (run, sent) = drive(
            runner.start::<Outcome<Refund>>(task()),
            &[Reply::completed(format!(r#"{{"result":{text}}}"#))],
        );
        assert_eq!((kind(&run), run.record.role, sent.len()), (None, Some(role), 1));
    }
}

#[test]
fn the_back_off_doubles_with_jitter() {
    let delays = || {
        let runner = runner().recovery(Recovery::new().transport_retries(6).max_requests(7));
        drive(runner.start::<Refund>(task()), &[Reply::transport_error("")])
            .1
            .into_iter()
            .map(|(delay, _)| delay)
            .collect::<Vec<_>>()
    };
    for (delay, full) in delays().into_iter().zip([0, 500, 1000, 2000, 4000, 8000, 8000]) {
        assert!((full * 3 / 4..=full).contains(&delay.as_millis()), "{delay:?} for {full}");
    }
    assert_ne!(delays(), delays());
}

#[tokio::test]
async fn a_delay_over_a_minute_ends_the_run_and_the_failure_carries_it() {
    let (run, server) = ask([with_header(error(429, ""), "retry-after", "61"), says(GOOD)]).await;
    let failure = run.result.unwrap_err();
    assert_eq!((failure.kind(), failure.retry_after()), (Transport, Some(Duration::from_secs(61))));
    assert_eq!(server.request_count(), 1);
}

#[test]
fn no_request_starts_after_the_deadline() {
    let now = Arc::new(Mutex::new(Instant::now()));
    let clock = Arc::clone(&now);
    let runner = runner().clock(move || *clock.lock().unwrap());
    let Step::Send(first) = runner.start::<Refund>(task()) else { panic!() };
    assert_eq!(first.timeout(), Duration::from_secs(600));
    *now.lock().unwrap() += Duration::from_secs(590);
    let Step::Send(second) = first.receive(Reply::completed(PROSE)) else { panic!() };
    assert_eq!(second.timeout(), Duration::from_secs(10));
    let Step::Done(run) = second.receive(CHAT.read(&with_header(error(429, ""), "retry-after", "10"))) else {
        panic!()
    };
    assert!(run.result.unwrap_err().to_string().contains("deadline"));
    assert_eq!(
        run.record.attempts.iter().map(|attempt| attempt.latency_ms).collect::<Vec<_>>(),
        [590_000, 0]
    );
}

#[tokio::test]
async fn a_truncation_changes_the_budget_alone_for_every_provider() {
    for provider in Provider::ALL {
        let server = Server::scripted([truncated(provider, r#"{"cents":5"#), answer(provider, GOOD)]);
        assert_eq!(
            kind(&client(provider, &server).ask::<Refund>(task().max_output_tokens(3001)).await),
            None,
            "{provider}"
        );
        let [first, second] =
            &server.requests().iter().map(|request| request.body.to_string()).collect::<Vec<_>>()[..]
        else {
            panic!()
        };
        assert_ne!(first, second);
        assert_eq!(&first.replace(":3001", ":6002"), second);
    }
}

#[test]
fn a_budget_is_raised_from_wherever_it_came() {
    let budgets = |runner: Runner| {
        let (_, sent) = drive(runner.start::<Refund>("Refund."), &[CHAT.read(&truncated(CHAT, ""))]);
        sent.iter().map(|(_, request)| request.max_output_tokens()).collect::<Vec<_>>()
    };
    assert_eq!(budgets(runner()), [None, Some(7 + 1024)]);
    assert_eq!(
        budgets(runner().extra_body(json!({"max_completion_tokens": 5000}))),
        [Some(5000), Some(10_000)]
    );
    assert_eq!(
        budgets(Runner::new(Provider::Anthropic, "m").output_ceiling(20_000)),
        [Some(16_000), Some(20_000)]
    );
}

#[test]
fn a_budget_that_cannot_be_raised_ends_the_run_and_says_so() {
    let cut = Reply::truncated("");
    let full = Provider::Anthropic.read(&ending(Provider::Anthropic, "", "model_context_window_exceeded"));
    let table = [
        (runner().output_ceiling(100), task(), vec![cut.clone()]),
        (runner(), Task::new("No budget, and no usage."), vec![cut.clone()]),
        (runner(), Task::new("No budget, and no cap reached."), vec![CHAT.read(&ending(CHAT, "", "paused"))]),
        (runner(), task(), vec![full]),
        (
            runner().recovery(Recovery::new().incomplete_retries(3)),
            task(),
            vec![cut, CHAT.read(&error(400, ""))],
        ),
    ];
    for (runner, task, replies) in table {
        let (run, sent) = drive(runner.start::<Refund>(task), &replies);
        assert_eq!((kind(&run), sent.len()), (Some(Incomplete), replies.len()));
        assert!(run.result.unwrap_err().to_string().contains("cannot be raised"));
    }
}

#[test]
fn a_cut_reply_that_a_server_calls_completed_is_a_truncation() {
    let replies = [r#"{"cents":5"#, GOOD].map(|text| Provider::OpenAi.read(&answer(Provider::OpenAi, text)));
    let (run, _) =
        drive(Runner::new(Provider::OpenAi, "m").start::<Refund>(task().max_output_tokens(7)), &replies);
    assert_eq!((kind(&run), run.record.first_failure().unwrap().kind), (None, Incomplete));
}

#[tokio::test]
async fn a_fallback_takes_over_from_the_task_alone_but_not_after_a_final_failure() {
    for (response, expected, requests) in rows() {
        let (first, second) =
            (Server::scripted([response]), Server::scripted([answer(Provider::Anthropic, GOOD)]));
        let client = client(CHAT, &first).api_key("first-key").fallback(client(Provider::Anthropic, &second));
        let run = client.ask::<Refund>(task().extra_body(json!({"seed": 1}))).await;
        let is_final = matches!(expected, Refusal | Policy | Review);
        assert_eq!((first.request_count(), second.request_count()), (requests, usize::from(!is_final)));
        assert_eq!((kind(&run), run.record.fallback.is_none()), (is_final.then_some(expected), is_final));
        for request in second.requests() {
            assert_eq!(request.body["messages"], json!([{"role": "user", "content": "Refund order 17."}]));
            assert_eq!((&request.body["max_tokens"], request.body.get("seed")), (&json!(100), None));
            assert!(!format!("{request:?}").contains("first-key"));
        }
    }
}

#[test]
fn the_last_request_of_the_cap_is_kept_for_the_fallback() {
    let runner =
        runner().recovery(Recovery::new().max_requests(3)).fallback(Runner::new(Provider::Gemini, "g"));
    let (run, _) = drive(runner.start::<Refund>(task()), &[Reply::transport_error("")]);
    assert_eq!(
        run.record.attempts.iter().map(|attempt| attempt.fallback).collect::<Vec<_>>(),
        [false, false, true]
    );
}

#[tokio::test]
async fn a_review_hands_over_the_candidate_and_the_reasons() {
    let (run, _) = ask([says(NEEDS_REVIEW)]).await;
    assert_eq!(run.candidate.unwrap().cents, 9000);
    assert_eq!(run.reply.unwrap().text().unwrap(), NEEDS_REVIEW);
    assert!(
        run.result.unwrap_err().violations().iter().any(|violation| violation.code() == "large_needs_review")
    );
}

#[test]
fn a_refusal_with_a_cause_of_its_own_is_not_blamed_on_the_raised_budget() {
    let replies = [Reply::truncated(""), CHAT.read(&error(400, "billing_hard_limit_reached"))];
    assert_eq!(kind(&drive(runner().start::<Refund>(task()), &replies).0), Some(Request));
}
