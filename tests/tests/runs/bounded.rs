//! Whatever comes back, a run ends within its cap and accepts only what passes every gate.

use std::time::Duration;

use contract_core::{
    Completion, Contract, FailureKind, Lookup, OnFail, Provider, Recovery, Reply, Runner, Step, Task,
};
use contract_tests::envelopes::{calling, ending, error, truncated, with_header};

use crate::common::*;

#[test]
fn any_sequence_of_replies_ends_in_an_explicit_result() {
    let mut replies =
        [GOOD, PROSE, OFF_SCHEMA, BREAKS_RULE, NEEDS_REVIEW, REJECTED, ""].map(Reply::completed).to_vec();
    replies.extend([
        Reply::truncated(GOOD),
        Reply::refused(GOOD),
        Reply::invalid_output(GOOD),
        Reply::transport_error(""),
    ]);
    let responses = [
        truncated(CHAT, GOOD),
        ending(CHAT, GOOD, "brand_new"),
        ending(CHAT, GOOD, "content_filter"),
        calling(CHAT, &[("refund", GOOD)]),
        error(400, ""),
        with_header(error(429, ""), "retry-after", "5"),
        with_header(error(429, ""), "retry-after", "1e30"),
    ];
    replies.extend(responses.iter().map(|response| CHAT.read(response)));

    let (mut random, mut accepted, mut at_cap) = (fastrand::Rng::with_seed(5), 0, 0);
    for _ in 0..2000 {
        let cap = random.u32(1..9);
        let recovery = Recovery::new()
            .max_requests(cap)
            .transport_retries(random.u32(..5))
            .incomplete_retries(random.u32(..4))
            .schema_retries(random.u32(..4))
            .semantic_retries(random.u32(..4));
        let ceiling = random.choice([100, 1500, u32::MAX]).unwrap();
        let mut runner = Runner::new(random.choice(Provider::ALL).unwrap(), "m")
            .recovery(recovery)
            .output_ceiling(ceiling);
        if random.bool() {
            runner = runner.fallback(Runner::new(random.choice(Provider::ALL).unwrap(), "other"));
        }
        let task = random
            .choice([100, u32::MAX])
            .filter(|_| random.bool())
            .into_iter()
            .fold(Task::new("Refund."), Task::max_output_tokens);

        let (mut step, mut requests, mut cut, mut passed) =
            (runner.start::<Refund>(task), 0, Vec::new(), false);
        let run = loop {
            step = match step {
                Step::Send(pending) => {
                    requests += 1;
                    assert!(requests <= cap && pending.delay() <= Duration::from_secs(60));
                    let (request, reply) =
                        ((pending.is_fallback(), pending.request().body()), random.choice(&replies).unwrap());
                    assert!(!cut.contains(&request), "a truncated request was repeated");
                    if reply.completion() == Completion::Truncated {
                        cut.push(request);
                    }
                    pending.receive(reply.clone())
                }
                Step::Check(candidate) => {
                    passed = random.bool();
                    let on_fail = random.choice([OnFail::Repair, OnFail::Review]).unwrap();
                    candidate.looked_up(if passed {
                        Lookup::pass()
                    } else {
                        Lookup::object("no", "no").on_fail(on_fail)
                    })
                }
                Step::Done(run) => break run,
            };
        };

        let text = run.reply.as_ref().unwrap().text();
        assert_eq!(run.result.is_ok(), passed && text.is_ok_and(|text| Refund::from_json(text).is_ok()));
        let (last, earlier) = run.record.attempts.split_last().unwrap();
        assert_eq!((earlier.len() + 1, last.failure.is_none()), (requests as usize, run.result.is_ok()));
        for attempt in earlier {
            let kind = attempt.failure.as_ref().unwrap().kind;
            assert!(!matches!(kind, FailureKind::Refusal | FailureKind::Policy | FailureKind::Review));
        }
        accepted += u32::from(run.result.is_ok());
        at_cap += u32::from(requests == cap && cap > 2);
    }
    assert!(accepted > 50 && at_cap > 50, "{accepted} accepted, {at_cap} at the cap");
}
