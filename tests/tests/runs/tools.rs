use contract_core::FailureKind::*;
use contract_core::{Contract, Provider, Recovery, Repair, Reply, Sensitive, ToolCall};
use contract_tests::envelopes::{calling, json_response};
use contract_tests::server::Server;
use serde_json::json;

use crate::common::*;

#[derive(Debug, Contract)]
#[contract(rename_all = "snake_case")]
enum Action {
    Pay {
        #[contract(range = 1..)]
        cents: u32,
        card: Sensitive<String>,
    },
    #[contract(rule(needs_approval, require = self.speed == Speed::Normal, on_fail = review))]
    Ship { speed: Speed },
}

const PAY: (&str, &str) = ("pay", r#"{"cents":5,"card":"4242"}"#);
const BAD_PAY: (&str, &str) = ("pay", r#"{"cents":0,"card":"4242"}"#);
const SHIP: (&str, &str) = ("ship", r#"{"speed":"normal"}"#);

fn called(calls: &[(&str, &str)]) -> Reply {
    Reply::called(calls.iter().map(|(name, arguments)| ToolCall::new("id", *name, *arguments)))
}

#[tokio::test]
async fn every_provider_gives_every_call_after_a_repair() {
    for provider in Provider::ALL {
        let server = Server::scripted([calling(provider, &[SHIP, BAD_PAY]), calling(provider, &[SHIP, PAY])]);
        let run = client(provider, &server).ask_tools::<Action>(task()).await;
        let calls = run.result.unwrap();
        assert!(matches!((&*calls[0], &*calls[1]), (Action::Ship { .. }, Action::Pay { cents: 5, .. })));
        assert_eq!(calls[1].id, "id-1");
        assert!(server.requests()[0].body.to_string().contains("\"tools\""));
        assert_eq!(run.record.attempts[0].failure.as_ref().unwrap().tool_call, Some(1));
        assert_eq!(run.record.attempts[1].changed_paths, ["$[1].cents"]);
        assert!(!serde_json::to_string(&run.record).unwrap().contains("\"4242"));
    }
}

#[test]
fn one_repair_request_names_every_faulty_call() {
    let (_, sent) =
        drive(runner().start_tools::<Action>(task()), &[called(&[BAD_PAY, SHIP, ("wipe", "{}")])]);
    let text = last_turn(&sent[1].1);
    assert!(
        text.contains("In call number 1:\n- $.cents")
            && text.contains("In call number 3:\n- $: must call one of"),
        "{text}"
    );
    assert!(sent[1].1.turns()[1].text().contains(BAD_PAY.1));
}

#[tokio::test]
async fn arguments_that_were_cut_get_a_larger_budget_and_no_repair() {
    let message =
        json!({"tool_calls": [{"id": "a", "function": {"name": "pay", "arguments": "{\"cents\":"}}]});
    let server = Server::scripted([json_response(
        200,
        &json!({"choices": [{"finish_reason": "length", "message": message}]}),
    )]);
    let run = client(CHAT, &server).ask_tools::<Action>(task()).await;
    let [first, second] = &server.requests()[..] else { panic!() };
    assert_eq!((kind(&run), &first.body["messages"]), (Some(Incomplete), &second.body["messages"]));
    assert!(second.body["max_completion_tokens"].as_u64() > first.body["max_completion_tokens"].as_u64());
}

#[test]
fn text_is_an_answer_with_no_calls_but_no_replacement_for_faulty_ones() {
    assert!(
        drive(runner().start_tools::<Action>(task()), &[Reply::completed(PROSE)])
            .0
            .result
            .unwrap()
            .is_empty()
    );
    let (run, _) =
        drive(runner().start_tools::<Action>(task()), &[called(&[BAD_PAY]), Reply::completed(PROSE)]);
    assert_eq!(kind(&run), Some(Parse));
}

#[test]
fn a_review_hands_over_the_call_that_needs_it() {
    let runner = runner().recovery(Recovery::new().allow(Repair::EnumCase));
    let (run, sent) =
        drive(runner.start_tools::<Action>(task()), &[called(&[BAD_PAY, ("ship", r#"{"speed":"Urgent"}"#)])]);
    assert_eq!((kind(&run), sent.len()), (Some(Review), 1));
    assert!(matches!(*run.candidate.unwrap(), Action::Ship { speed: Speed::Urgent }));
}

#[test]
fn calls_that_spent_the_whole_budget_are_cut_whatever_the_finish_value() {
    let vllm = Provider::Vllm;
    // Each reply counts 7 tokens.
    for (budget, first) in [(7, PAY), (7, ("pay", "")), (6, ("pay", r#"{"cents":5"#))] {
        let replies = [&[first][..], &[PAY, SHIP]].map(|calls| vllm.read(&calling(vllm, calls)));
        let step =
            contract_core::Runner::new(vllm, "m").start_tools::<Action>(task().max_output_tokens(budget));
        let (run, _) = drive(step, &replies);
        assert_eq!(run.record.first_failure().unwrap().kind, Incomplete);
        assert_eq!((run.record.attempts[0].tool_calls.len(), run.result.unwrap().len()), (1, 2));
    }
}
