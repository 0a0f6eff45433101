//! From a provider's response to a validated triage of ticket T-1042.

use contract_core::{Contract, Failure, FailureKind, Provider, Role, Valid};
use contract_examples::triage::{Priority, Ticket, Triage, TriageReply};
use serde_json::{Value, json};

use crate::{found, marked};

fn ticket() -> Ticket {
    Ticket { id: "T-1042".into(), text: "I was charged twice.".into() }
}

/// The model's text for a valid triage with `changes`, where `null` removes a key.
fn answer(changes: Value) -> String {
    let mut triage = json!({
        "status": "triaged", "ticket_id": "T-1042", "priority": "high", "category": "billing",
        "requires_human": false, "summary": "Charged twice in March.", "confidence": 0.9,
    });
    let fields = triage.as_object_mut().unwrap();
    fields.extend(changes.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    json!({ "result": triage }).to_string()
}

/// The verdict through both of OpenAI's APIs, which must agree.
fn judge(text: &str, hit_token_limit: bool) -> Result<Valid<TriageReply>, Failure> {
    let chat = json!({ "choices": [{
        "message": { "content": text }, "finish_reason": if hit_token_limit { "length" } else { "stop" },
    }] });
    let responses = json!({
        "status": if hit_token_limit { "incomplete" } else { "completed" },
        "incomplete_details": hit_token_limit.then(|| json!({ "reason": "max_output_tokens" })),
        "output": [{ "type": "message", "content": [{ "type": "output_text", "text": text }] }],
    });
    let [first, second] =
        [(Provider::OpenAiChat, chat), (Provider::OpenAi, responses)].map(|(provider, body)| {
            let reply = provider.read(&http::Response::new(body.to_string()));
            TriageReply::wire(provider).unwrap().accept_with(&reply, &ticket())
        });
    let summary =
        |verdict: &Result<_, Failure>| verdict.clone().map_err(|failure| (failure.kind(), found(&failure)));
    assert_eq!(summary(&first), summary(&second));
    first
}

#[test]
fn the_valid_triage_is_accepted() {
    let reply = judge(&answer(json!({})), false).unwrap();
    assert_eq!(reply.role(), Role::Success);
    assert!(matches!(
        &*reply,
        TriageReply::Triaged(Triage { priority: Priority::High, confidence: 0.9, .. })
    ));
}

#[test]
fn each_change_fails_at_its_gate() {
    use FailureKind::{Schema, Semantic};
    for (changes, kind, violation) in [
        (json!({ "summary": null }), Schema, "$.result.summary required"),
        (json!({ "priority": "critical" }), Schema, "$.result.priority enum"),
        (json!({ "confidence": 1.2 }), Schema, "$.result.confidence maximum"),
        (json!({ "approved": true }), Schema, "$.result.approved additionalProperties"),
        (json!({ "ticket_id": "T-9999" }), Semantic, "$.result.ticket_id equals"),
        (json!({ "priority": "urgent" }), Semantic, "$.result urgent_needs_human"),
        (json!({ "confidence": 0.5 }), Semantic, "$.result unsure_needs_human"),
        (json!({ "summary": " ".repeat(12) }), Semantic, "$.result.summary not_blank"),
    ] {
        let failure = judge(&answer(changes), false).unwrap_err();
        assert_eq!((failure.kind(), found(&failure)), (kind, vec![violation.to_owned()]));
    }
}

#[test]
fn a_fence_or_prose_is_named() {
    let text = answer(json!({}));
    for (text, cause) in [
        (format!("```json\n{text}\n```"), "Markdown fence"),
        (format!("Here is the triage: {text}"), "prose stands before"),
        (format!("{text}\nLet me know if that helps."), "prose stands after"),
    ] {
        let failure = judge(&text, false).unwrap_err();
        assert_eq!(failure.kind(), FailureKind::Parse);
        assert!(failure.to_string().contains(cause), "{failure}");
    }
}

#[test]
fn a_token_limit_is_incomplete_even_when_the_text_is_whole() {
    assert_eq!(judge(&answer(json!({})), true).unwrap_err().kind(), FailureKind::Incomplete);
}

#[test]
fn a_gate_reports_all_that_it_finds_and_the_next_does_not_run() {
    let text =
        answer(json!({ "ticket_id": "T-9999", "priority": "critical", "confidence": 1.2, "approved": true }));
    let failure = judge(&text, false).unwrap_err();
    assert_eq!(marked(&failure, &text), [r#""critical""#, "1.2", r#""approved""#]);

    let text = answer(json!({ "ticket_id": "T-9999", "priority": "urgent", "confidence": 0.1 }));
    let failure = judge(&text, false).unwrap_err();
    assert_eq!(
        found(&failure),
        ["$.result.ticket_id equals", "$.result urgent_needs_human", "$.result unsure_needs_human"]
    );
    assert_eq!(marked(&failure, &text)[0], r#""T-9999""#);
}

#[test]
fn an_abstention_and_a_refusal_have_their_roles() {
    let role = |result: Value| judge(&json!({ "result": result }).to_string(), false).unwrap().role();
    assert_eq!(
        role(json!({ "status": "insufficient_information", "missing_fields": ["amount"] })),
        Role::Abstention
    );
    assert_eq!(role(json!({ "reason": "no", "status": "refused" })), Role::Refusal);
}

#[test]
fn no_cut_or_changed_byte_panics_or_passes_unnoticed() {
    let (text, wire) = (
        answer(json!({ "summary": "Zweimal belastet – März \u{1f600}\n" })),
        TriageReply::wire(Provider::OpenAi).unwrap(),
    );
    for end in 0..text.len() {
        let failure = wire.decode_with(&text.as_bytes()[..end], &ticket()).unwrap_err();
        assert_eq!(failure.kind(), FailureKind::Parse);
        assert!(failure.explain(&text.as_bytes()[..end]).to_string().contains("ends early"), "{failure}");
        for byte in *b"\0\"\\{}[],:-0e. \xff" {
            let mut changed = text.clone().into_bytes();
            changed[end] = byte;
            let is_json = serde_json::from_slice::<Value>(&changed).is_ok();
            match wire.decode_with(&changed, &ticket()) {
                Ok(_) => assert!(is_json),
                Err(failure) => {
                    assert_eq!(
                        failure.kind() != FailureKind::Parse,
                        is_json,
                        "{}",
                        failure.explain(&changed)
                    );
                    assert!(failure.explain(&changed).to_string().contains('^'));
                }
            }
        }
    }
}
