use contract_core::cli::{Contracts, Error, Finding, Replay};
use contract_core::{Contract, Provider, Recovery, Repair, Sensitive};
use contract_tests::envelopes::answer;
use contract_tests::server::Server;
use serde_json::json;

use crate::support::*;

#[derive(Contract)]
#[contract(name = "Score")]
struct Before {
    #[contract(range = 0..=10)]
    points: u8,
}

#[derive(Contract)]
#[contract(name = "Score", rule(even, require = self.points.is_multiple_of(2)))]
struct After {
    #[contract(range = 2..=20)]
    points: u8,
}

/// Records one run of `T` for each reply, and replays them through `U`.
fn replay<T, U>(replies: &[&str]) -> Result<Finding, Error>
where
    T: contract_core::Accepts<contract_core::NoContext> + Send,
    U: contract_core::Accepts<contract_core::NoContext> + Send,
{
    let (dir, server) =
        (Dir::new(), Server::scripted(replies.iter().map(|text| answer(Provider::OpenAiChat, text))));
    let (cases, out) =
        (dir.file("cases", lines(replies.iter().map(|_| json!({ "prompt": "score it" })))), dir.path("out"));
    let before = Contracts::new()
        .register::<T>("triage")
        .client(|client| client.recovery(Recovery::none().allow(Repair::Fence)));
    let _ = before.run(eval_arguments(&server, &cases, &out, &["--concurrency", "1"])).unwrap();
    Contracts::new().register::<U>("score").replay(&Replay::new("score", out))
}

const REPLIES: [&str; 6] = [
    r#"{"points":4}"#,
    r#"{"points":1}"#,
    r#"{"points":12}"#,
    r#"{"points":3}"#,
    "four",
    "```json\n{\"points\":0}\n```",
];

#[test]
fn the_same_contract_changes_nothing() {
    let finding = replay::<Before, Before>(&REPLIES).unwrap();
    assert_eq!(
        (finding.passed(), finding.to_string()),
        (true, "6 replies replayed, 0 verdicts changed\n".into())
    );
}

#[test]
fn each_changed_verdict_is_listed() {
    let finding = replay::<Before, After>(&REPLIES).unwrap();
    assert!(!finding.passed());
    for line in [
        "#2 run 1 1 valid schema failure $.points: must be at least 2 [minimum]",
        "#3 run 1 1 schema failure valid\n",
        "#4 run 1 1 valid semantic failure",
        "#6 run 1 1 valid schema failure",
        "6 replies replayed, 4 verdicts changed",
    ] {
        assert_says(&finding, line);
    }
}

#[test]
fn a_masked_reply_is_not_replayable() {
    #[derive(Contract)]
    struct Login {
        pins: Vec<Sensitive<u16>>,
    }
    let (masked, plain) = (r#"{"pins":[1234]}"#, r#"{"pins":[]}"#);
    assert_says(
        replay::<Login, Login>(&[masked, plain]).unwrap(),
        "1 reply replayed, 0 verdicts changed, 1 not replayable (1 masked)",
    );
    assert_says(replay::<Login, Login>(&[masked]).unwrap_err(), "1 not replayable (1 masked)");
    assert_says(replay::<Login, Before>(&[plain]).unwrap_err(), "1 record of other contracts");
}

#[test]
fn rules_are_replayed_with_the_very_context_that_the_run_had() {
    let (dir, server) = (Dir::new(), Server::start(|_, _| reply(triaged("T-0001"))));
    let out = dir.path("out");
    assert_says(
        eval(&server, &dir.file("cases", lines([case(1), case(2)])), &out, &[]).unwrap(),
        "1 passed, 1 failed",
    );

    let moved = dir.file("cases", lines([with(case(2), "prompt", "other words"), case(1)]));
    assert_eq!(
        run(&["replay", "triage", &out, "--cases", &moved]).unwrap().to_string(),
        "3 replies replayed, 0 verdicts changed\n"
    );

    let without = run(&["replay", "triage", &out]).unwrap();
    assert_says(&without, "0 verdicts changed, 3 checked against the schema only");
    assert_says(&without.warnings()[0], "give --cases FILE");
    let other = dir.file("cases", lines([case(7), case(2)]));
    assert_says(
        run(&["replay", "triage", &out, "--cases", &other]).unwrap(),
        "0 verdicts changed, 1 checked against the schema only",
    );
}

#[test]
fn a_record_from_production_takes_the_case_with_its_trace_id() {
    let (dir, server) = (Dir::new(), good_model());
    eval(&server, &dir.file("cases", lines([case(1)])), &dir.path("out"), &[]).unwrap().assert_passed();
    let record = with(with(read(dir.path("out")).parse().unwrap(), "case", ()), "trace_id", "abc");
    let (out, cases) =
        (dir.file("out", lines([record])), dir.file("cases", lines([with(case(2), "id", "abc")])));
    assert_says(run(&["replay", "triage", &out, "--cases", &cases]).unwrap(), "abc 1 valid semantic failure");
}

#[test]
fn the_example_s_real_replies_keep_their_verdicts() {
    let [records, cases] = ["baseline", "tickets"].map(|name| format!("{EXAMPLE}/{name}.jsonl"));
    let finding = run(&["replay", "triage", &records, "--cases", &cases]).unwrap();
    finding.assert_passed();
    assert_eq!(finding.warnings(), [""; 0]);
}
