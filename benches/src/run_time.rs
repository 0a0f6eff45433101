//! Reading and writing, beside the peers.

use std::hint::black_box;

use async_openai::types::chat::{
    CreateChatCompletionResponse, CreateChatCompletionStreamResponse, FinishReason,
};
use contract_benches_shared::contracts::{FreeTriage, Invoice, Quotations, Ticket, Triage, TriageReply};
use contract_benches_shared::documents::{self, Document, documents};
use contract_benches_shared::timing::{Contender, is_ok, row};
use contract_core::{Accepts, Contract, NoContext, Provider};
use serde_json::{Value, json};

use crate::peers::{self, Checked};

type Make = fn(&mut fastrand::Rng) -> Value;

fn passes<P: Checked, E>(read: Result<P, E>, validate: fn(&P) -> bool, ticket: Option<&Ticket>) -> bool {
    black_box(read).is_ok_and(|value| validate(&value) && value.rules_hold(ticket))
}

/// A row for compact text, and one for pretty-printed.
fn both_forms(work: &str, goal: &str, make: Make, contenders: impl Fn(&[Document]) -> Vec<Contender<'_>>) {
    for (pretty, form) in [(false, ""), (true, ", pretty")] {
        row(&format!("{work}{form}"), goal, contenders(&documents(make, pretty)));
    }
}

fn reading<T: Accepts<Ticket>, P: Checked>(work: &str, goal: &str, make: Make) {
    both_forms(work, goal, make, readers::<T, P>);
}

fn readers<T: Accepts<Ticket>, P: Checked>(all: &[Document]) -> Vec<Contender<'_>> {
    let serde_json = |validate| {
        move |one: &Document| passes::<P, _>(serde_json::from_str(&one.text), validate, Some(&one.ticket))
    };
    let sonic = |validate| {
        move |one: &Document| passes::<P, _>(sonic_rs::from_str(&one.text), validate, Some(&one.ticket))
    };
    vec![
        Contender::new("ours", all, |one| is_ok(T::from_json_with(&one.text, &one.ticket))),
        Contender::new("serde_json + garde", all, serde_json(P::by_garde)),
        Contender::new("serde_json + validator", all, serde_json(P::by_validator)),
        Contender::new("sonic-rs + garde", all, sonic(P::by_garde)),
        Contender::new("sonic-rs + validator", all, sonic(P::by_validator)),
    ]
}

fn writing<T: Accepts<NoContext> + serde::Serialize, P: Checked + serde::Serialize>(name: &str, make: Make) {
    let all = documents(make, false);
    let ours: Vec<_> = all.iter().map(|one| T::from_json(&one.text).unwrap()).collect();
    let theirs: Vec<P> = all.iter().map(|one| serde_json::from_str(&one.text).unwrap()).collect();
    let peer = || {
        Contender::new("serde's derive + serde_json", &theirs, |value| is_ok(serde_json::to_string(value)))
    };
    row(
        &format!("`to_json`, {name}"),
        "1x",
        vec![Contender::new("ours", &ours, |value| !black_box(value.to_json()).is_empty()), peer()],
    );
    row(
        &format!("`Serialize`, {name}"),
        "1x",
        vec![Contender::new("ours", &ours, |value| is_ok(serde_json::to_string(&**value))), peer()],
    );
}

/// The first row again, with only garde for the peers' checks.
fn beside_garde() {
    let all = documents(documents::triage, false);
    let mut contenders = readers::<Triage, peers::Triage>(&all);
    contenders.retain(|contender| !contender.name.contains("validator"));
    row("triage record, beside garde alone", "2x", contenders);
}

pub fn run() {
    reading::<Triage, peers::Triage>("triage record, 200 B", "2.5x", documents::triage);
    beside_garde();
    reading::<TriageReply, peers::TriageReply>("tagged union, tag first", "4x", documents::tag_first);
    reading::<TriageReply, peers::TriageReply>("tagged union, tag last", "2x", documents::tag_last);
    reading::<Invoice, peers::Invoice>("invoice of 25 lines, 4 KB", "2x", documents::invoice);
    reading::<Quotations, peers::Quotations>("long quotations, 100 KB", "2x", documents::quotations);
    reading::<Triage, peers::Triage>("keys in random order", "1.5x", documents::shuffled);
    both_forms("three errors, all reported", "3x", documents::three_errors, |all| {
        let ours = |one: &Document| {
            Triage::from_json_with(&one.text, &one.ticket)
                .is_err_and(|failure| failure.violations().len() == 3)
        };
        let eserde = |one: &Document| match eserde::json::from_str::<peers::thorough::Triage>(&one.text) {
            Ok(triage) => !(triage.by_garde() && triage.rules_hold(Some(&one.ticket))),
            Err(errors) => errors.len() == 3,
        };
        vec![Contender::new("ours", all, ours), Contender::new("eserde + garde", all, eserde)]
    });
    both_forms("`serde_json::from_str`", "1.2x", documents::triage, |all| {
        vec![
            Contender::new("ours", all, |one| is_ok(serde_json::from_str::<FreeTriage>(&one.text))),
            Contender::new("serde_json + garde", all, |one| {
                passes(serde_json::from_str(&one.text), peers::Triage::by_garde, None)
            }),
        ]
    });
    writing::<FreeTriage, peers::Triage>("triage", documents::triage);
    writing::<Invoice, peers::Invoice>("invoice", documents::invoice);
    responses::<Triage, peers::Triage>("triage", documents::triage);
    responses::<Invoice, peers::Invoice>("invoice", documents::invoice);
}

/// A Chat Completions object, with the members that OpenAI sends.
fn envelope(object: &str, choices: Value, usage: Value) -> Value {
    json!({
        "id": "chatcmpl-B9MBs8CjcvOU2jLn4n570S5qMJKcT", "object": object, "created": 1_767_000_000, "model": "gpt-4.1-2025-04-14",
        "service_tier": "default", "system_fingerprint": "fp_50cad350e4", "choices": choices, "usage": usage,
    })
}

fn usage() -> Value {
    json!({
        "prompt_tokens": 412, "completion_tokens": 58, "total_tokens": 470,
        "prompt_tokens_details": { "cached_tokens": 0, "audio_tokens": 0 },
        "completion_tokens_details": { "reasoning_tokens": 0, "audio_tokens": 0, "accepted_prediction_tokens": 0, "rejected_prediction_tokens": 0 },
    })
}

fn body(text: &str) -> String {
    let message = json!({ "role": "assistant", "content": text, "refusal": null, "annotations": [] });
    let choice = json!({ "index": 0, "message": message, "logprobs": null, "finish_reason": "stop" });
    format!("{:#}", envelope("chat.completion", json!([choice]), usage()))
}

/// One event for each four characters, which is about a token.
fn stream(text: &str) -> String {
    let event = |choices, usage| format!("data: {}\n\n", envelope("chat.completion.chunk", choices, usage));
    let choice = |delta, finish| {
        event(json!([{ "index": 0, "delta": delta, "logprobs": null, "finish_reason": finish }]), Value::Null)
    };
    let characters: Vec<char> = text.chars().collect();
    let deltas: String = characters
        .chunks(4)
        .map(|token| choice(json!({ "content": String::from_iter(token) }), None))
        .collect();
    deltas + &choice(json!({}), Some("stop")) + &event(json!([]), usage()) + "data: [DONE]\n\n"
}

fn content_of_body(body: &[u8]) -> Option<String> {
    let choice = serde_json::from_slice::<CreateChatCompletionResponse>(body).ok()?.choices.pop()?;
    choice.message.content.filter(|_| choice.finish_reason == Some(FinishReason::Stop))
}

/// The peer's framing is a bare split on blank lines, which is less than an SSE parser does.
fn content_of_stream(body: &[u8]) -> Option<String> {
    let (mut content, mut finish) = (String::new(), None);
    for data in std::str::from_utf8(body)
        .ok()?
        .split("\n\n")
        .filter_map(|event| event.strip_prefix("data: "))
        .filter(|data| *data != "[DONE]")
    {
        for choice in serde_json::from_str::<CreateChatCompletionStreamResponse>(data).ok()?.choices {
            content.extend(choice.delta.content);
            finish = finish.or(choice.finish_reason);
        }
    }
    (finish == Some(FinishReason::Stop)).then_some(content)
}

fn responses<T: Accepts<Ticket>, P: Checked>(name: &str, make: Make) {
    type Form = (&'static str, &'static str, fn(&str) -> String, fn(&[u8]) -> Option<String>);
    let forms: [Form; 2] = [
        ("HTTP body", "application/json", body, content_of_body),
        ("stream", "text/event-stream", stream, content_of_stream),
    ];
    let wire = T::wire(Provider::OpenAiChat).unwrap();
    for (form, content_type, wrap, content) in forms {
        let response = |one: Document| {
            (
                http::Response::builder()
                    .header("content-type", content_type)
                    .body(wrap(&one.text).into_bytes())
                    .unwrap(),
                one.ticket,
            )
        };
        let all: Vec<_> = documents(make, false).into_iter().map(response).collect();
        let contenders = vec![
            Contender::new("ours", &all, |(response, ticket)| {
                is_ok(wire.accept_with(&Provider::OpenAiChat.read(response), ticket))
            }),
            Contender::new("async-openai + serde_json + garde", &all, move |(response, ticket)| {
                content(response.body())
                    .is_some_and(|text| passes(serde_json::from_str(&text), P::by_garde, Some(ticket)))
            }),
        ];
        row(&format!("{form} to `Valid<T>`, {name}"), "2x", contenders);
    }
}
