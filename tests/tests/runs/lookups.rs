use std::future::{pending, ready};
use std::time::Duration;

use contract_core::FailureKind::{self, Policy, Review, Semantic};
use contract_core::{Gate, Lookup, OnFail, Outcome, Reply, Step};
use contract_tests::server::Server;

use crate::common::*;

fn objection() -> Lookup {
    Lookup::object("within_balance", "must be within the balance").at("cents").detail("the balance is 450")
}

#[tokio::test]
async fn it_runs_last_on_every_attempt_and_its_objection_is_repaired() {
    let server = Server::scripted([says(OFF_SCHEMA), says(GOOD), says(&GOOD.replace("500", "400"))]);
    let mut seen = Vec::new();
    let ask = client(CHAT, &server).ask::<Refund>(task()).look_up(|refund| {
        seen.push(refund.cents);
        ready(Ok(if refund.cents <= 450 { Lookup::pass() } else { objection() }))
    });
    let run = ask.await;
    assert_eq!((run.result.unwrap().cents, seen), (400, vec![500, 400]));
    let correction = server.requests()[2].body["messages"][2]["content"].as_str().unwrap().to_owned();
    assert!(
        correction.contains(
            r#"$.cents: must be within the balance [within_balance]; detail: "the balance is 450""#
        )
    );
    assert!(!serde_json::to_string(&run.record).unwrap().contains("balance is"));
}

#[tokio::test]
async fn it_can_object_with_any_on_fail() {
    for (on_fail, expected, requests) in
        [(OnFail::Repair, Semantic, 2), (OnFail::Review, Review, 1), (OnFail::Reject, Policy, 1)]
    {
        let server = Server::scripted([says(GOOD)]);
        let run = client(CHAT, &server)
            .ask::<Refund>(task())
            .look_up(|_| ready(Ok(objection().on_fail(on_fail))))
            .await;
        assert_eq!((kind(&run), server.request_count()), (Some(expected), requests));
        assert_eq!((run.candidate.unwrap().cents, run.record.failure.unwrap().gate), (500, Gate::Lookup));
    }
}

#[tokio::test]
async fn its_outage_is_final_and_not_blamed_on_the_model() {
    let server = Server::scripted([says(GOOD)]);
    let client = client(CHAT, &server).fallback(client(CHAT, &server));
    let run = client.ask::<Refund>(task()).look_up(|_| async { Err("db.internal is down".into()) }).await;
    let failure = run.result.unwrap_err();
    assert_eq!((failure.kind(), failure.detail()), (FailureKind::Lookup, Some("db.internal is down")));
    assert_eq!(server.request_count(), 1);
    assert!(!format!("{failure} {:?}", run.record).contains("db.internal"));
}

#[tokio::test]
async fn the_deadline_covers_it() {
    let server = Server::scripted([says(GOOD)]);
    let hang = |_: &_| async {
        tokio::time::pause();
        tokio::time::advance(Duration::from_secs(601)).await;
        pending().await
    };
    assert_eq!(
        kind(&client(CHAT, &server).ask::<Refund>(task()).look_up(hang).await),
        Some(FailureKind::Lookup)
    );
}

#[test]
fn its_path_is_in_the_form_that_the_model_wrote() {
    let Step::Send(pending) = runner().start::<Outcome<Vec<u8>>>(task()) else { panic!() };
    let Step::Check(candidate) =
        pending.receive(Reply::completed(r#"{"result":{"status":"success","value":[1]}}"#))
    else {
        panic!()
    };
    let Step::Send(repair) =
        candidate.looked_up(Lookup::object("known", "must be known").at("value").at_item(0))
    else {
        panic!()
    };
    assert!(last_turn(repair.request()).contains("$.result.value[0]: must be known"));
}
