use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use contract_core::cli::{Contracts, Eval};
use contract_core::{Contract, Provider, Sensitive};
use contract_tests::envelopes::{answer, error};
use contract_tests::server::Server;
use serde_json::json;

use crate::support::*;

#[test]
fn every_case_runs_each_repeat_with_its_own_context_and_the_settings() {
    let (dir, server) = (Dir::new(), good_model());
    let (cases, system) = (dir.file("cases", lines((1..=3).map(case))), dir.file("system", "Be brief.\r\n"));
    let more = [
        "--repeats",
        "2",
        "--system",
        &system,
        "--temperature",
        "0.3",
        "--task",
        "inbox",
        "--prompt-version",
        "p7",
    ];
    let finding = eval(&server, &cases, &dir.path("out"), &more).unwrap();
    finding.assert_passed();
    assert_says(&finding, "6 passed, 0 failed");

    let records = records(&read(dir.path("out")));
    let mut runs: Vec<_> = records
        .iter()
        .flat_map(|record| &record.case)
        .map(|case| format!("{} {}", case.id, case.repeat))
        .collect();
    runs.sort();
    assert_eq!(runs, ["#1 1", "#1 2", "#2 1", "#2 2", "#3 1", "#3 2"]);
    assert_eq!(
        (records[0].task.as_deref(), records[0].prompt_version.as_deref()),
        (Some("inbox"), Some("p7"))
    );
    let sent = server.requests();
    assert_eq!(
        (sent.len(), &sent[0].body["temperature"], &sent[0].body["messages"][0]["content"]),
        (6, &json!(0.3), &json!("Be brief."))
    );
    assert!(!sent[0].body.to_string().contains("Charged twice"), "the context was sent");
}

#[test]
fn expectations_are_of_the_role_the_fields_or_the_failure() {
    let (dir, server) = (Dir::new(), good_model());
    for (index, (expect, unmet)) in [
        (r#"{"role":"success","fields":{"priority":"high","confidence":9.00e-1}}"#, &[][..]),
        (
            r#"{"fields":{"priority":"low","confidence":0.90000000000000001,"absent":null}}"#,
            &["$.priority", "$.confidence", "$.absent"],
        ),
        (r#"{"role":"abstention"}"#, &["role"]),
        (r#"{"failure":"review"}"#, &["failure"]),
    ]
    .into_iter()
    .enumerate()
    {
        let cases = dir.file("cases", with(case(1), "expect", "?").to_string().replace("\"?\"", expect));
        let out = dir.path(&index.to_string());
        assert_eq!(eval(&server, &cases, &out, &[]).unwrap().passed(), unmet.is_empty());
        let found = records(&read(out)).remove(0).case.unwrap();
        assert_eq!(
            (found.expectations_met, found.unmet),
            (Some(unmet.is_empty()), unmet.iter().map(ToString::to_string).collect())
        );
    }
}

#[test]
fn a_pinned_case_that_says_nothing_expects_a_success() {
    let (dir, server) =
        (Dir::new(), Server::start(|_, _| reply(json!({ "status": "refused", "reason": "no" }))));
    let finding = eval(
        &server,
        &dir.file("cases", lines([case(1), with(case(2), "pinned", true)])),
        &dir.path("out"),
        &[],
    )
    .unwrap();
    assert_says(&finding, "1 passed, 1 failed");
    assert_says(&finding, "#2 run 1 unexpected");
    assert_says(&finding, "final_acceptance 0.0% 0 / 2");
}

#[tokio::test]
async fn a_sensitive_field_is_compared_and_not_stored_even_from_an_async_test() {
    #[derive(Contract)]
    struct Card {
        number: Sensitive<String>,
    }
    let (dir, server) =
        (Dir::new(), Server::scripted([answer(Provider::OpenAiChat, r#"{"number":"4242-secret"}"#)]));
    let cases = dir.file("cases", r#"{"prompt":"read it","expect":{"fields":{"number":"4242-secret"}}}"#);
    let mut options = Eval::new("card", cases, Provider::OpenAiChat, "small", dir.path("out"));
    options.base_url = Some(server.url().into());
    Contracts::new().register::<Card>("card").eval(&options).unwrap().assert_passed();
    assert!(!read(dir.path("out")).contains("secret"));
}

#[test]
fn a_bad_case_is_found_before_any_request() {
    let (dir, server) = (Dir::new(), good_model());
    for (bad, cause) in [
        (json!({ "prompt": "x" }), "`triage` needs a context"),
        (json!({ "prompt": "x", "context": { "id": 7 } }), "not a context for `triage`"),
        (with(case(2), "expcet", json!({})), "unknown field `expcet`"),
        (with(case(2), "id", "a"), "an earlier case has the id `a` too"),
        (json!([case(2)]), "found a list"),
    ] {
        let cases = dir.file("cases", lines([with(case(1), "id", "a"), bad]));
        let error = eval(&server, &cases, &dir.path("out"), &[]).unwrap_err();
        assert_says(&error, &format!("{cases}:2: "));
        assert_says(&error, cause);
    }
    assert_says(
        eval(&server, &dir.file("cases", "\n"), &dir.path("out"), &[]).unwrap_err(),
        "holds no cases",
    );
    assert_eq!(server.request_count(), 0);
}

#[test]
fn a_bad_key_quota_or_schema_stops_at_once_whatever_its_status() {
    for (status, code, words) in [
        (401, "invalid_api_key", "no key was sent: give --api-key-env"),
        (400, "API_KEY_INVALID", "stopped: request failure"),
        (400, "billing_hard_limit_reached", "stopped: request failure"),
        (400, "invalid_json_schema", "stopped: request failure"),
    ] {
        let (dir, server) = (Dir::new(), Server::start(move |_, _| error(status, code).into()));
        let cases = dir.file("cases", lines((1..=20).map(case)));
        assert_says(eval(&server, &cases, &dir.path("out"), &["--concurrency", "1"]).unwrap_err(), words);
        assert_eq!(server.request_count(), 1);
    }
}

#[test]
fn advice_names_a_flag_and_no_method() {
    let (dir, server) = (Dir::new(), good_model());
    let (cases, out) = (dir.file("cases", lines([case(1)])), dir.path("out"));
    let url = server.url().replace("://", "://user:password@");
    let mut arguments = eval_arguments(&server, &cases, &out, &[]);
    *arguments.iter_mut().find(|argument| **argument == server.url()).unwrap() = &url;
    assert_says(run(&arguments).unwrap_err(), "no user name or password: give --api-key-env.");
    assert_eq!(server.request_count(), 0);
}

#[test]
fn a_key_goes_over_plain_http_only_with_the_flag() {
    let (dir, server) = (Dir::new(), good_model());
    let (cases, out) = (dir.file("cases", lines([case(1)])), dir.path("out"));
    // The name passes for another machine's, and leads to the mock.
    let mock: SocketAddr = server.url().split('/').nth(2).unwrap().parse().unwrap();
    let url = server.url().replace(&mock.ip().to_string(), "model.test");
    let contracts = contracts().client(move |client| {
        client.api_key("key").http_builder(reqwest::Client::builder().no_proxy().resolve("model.test", mock))
    });
    let mut arguments = eval_arguments(&server, &cases, &out, &[]);
    *arguments.iter_mut().find(|argument| **argument == server.url()).unwrap() = &url;

    assert_says(contracts.run(&arguments).unwrap_err(), "use https, or give --allow-plain-http.");
    assert_eq!(server.request_count(), 0);
    arguments.push("--allow-plain-http");
    contracts.run(&arguments).unwrap().assert_passed();
    assert_eq!(server.request_count(), 1);
}

#[test]
fn a_prompt_that_the_server_refuses_fails_only_its_case() {
    let server = Server::start(|_, request| match &*ticket_in(request) {
        "T-0001" => error(400, "context_length_exceeded").into(),
        ticket => reply(triaged(ticket)),
    });
    let dir = Dir::new();
    let finding = eval(
        &server,
        &dir.file("cases", lines((1..=3).map(case))),
        &dir.path("out"),
        &["--concurrency", "1"],
    )
    .unwrap();
    assert_says(finding, "2 passed, 1 failed");
}

#[test]
fn an_outage_stops_the_evaluation_and_its_runs_are_made_again() {
    let is_down = Arc::new(AtomicBool::new(true));
    let down = Arc::clone(&is_down);
    let server = Server::start(move |_, request| match &*ticket_in(request) {
        ticket if ticket > "T-0003" && down.load(Ordering::SeqCst) => error(503, "overloaded").into(),
        ticket => reply(triaged(ticket)),
    });
    let dir = Dir::new();
    let (cases, out) = (dir.file("cases", lines((1..=20).map(case))), dir.path("out"));
    assert_says(
        eval(&server, &cases, &out, &["--concurrency", "1"]).unwrap_err(),
        "has replies for 3 of 20 runs",
    );
    assert_eq!(server.request_count(), 3 + 4);

    is_down.store(false, Ordering::SeqCst);
    eval(&server, &cases, &out, &[]).unwrap().assert_passed();
    assert_eq!((server.request_count(), records(&read(out)).len()), (7 + 17, 20));
}

#[test]
fn the_example_data_set_runs() {
    let (dir, abstention) =
        (Dir::new(), json!({ "status": "insufficient_information", "missing_fields": ["problem"] }));
    let server = Server::start(move |_, _| reply(abstention.clone()));
    let finding = eval(&server, &format!("{EXAMPLE}/tickets.jsonl"), &dir.path("out"), &[]).unwrap();
    assert_says(finding, "4 passed, 21 failed");
}

#[test]
fn a_run_that_an_outage_cut_off_is_kept_with_a_warning() {
    let (dir, server) = (
        Dir::new(),
        Server::start(
            |number, _| if number == 0 { reply(json!({})) } else { error(503, "overloaded").into() },
        ),
    );
    for _ in 0..2 {
        let finding = eval(&server, &dir.file("cases", lines([case(1)])), &dir.path("out"), &[]).unwrap();
        assert_says(&finding.warnings()[0], "1 run failed because a retry got no reply");
        assert_eq!(server.request_count(), 2);
    }
}
