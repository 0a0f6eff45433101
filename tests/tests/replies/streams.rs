use contract_core::Completion::*;
use contract_core::Provider::*;
use contract_core::{FailureKind, Provider};
use contract_tests::envelopes::{events, frame, response, stream};
use serde_json::{Value, json};

use crate::{read, read_in_chunks};

const PIECES: [&str; 3] = ["{\"a\":", "\"日本😀\"", "}"];

#[test]
fn deltas_add_up_to_the_answer() {
    for provider in Provider::ALL {
        let response = stream(provider, &events(provider, &PIECES));
        let reply = read(provider, &response);
        assert_eq!(reply.text().unwrap(), PIECES.concat(), "{provider}");
        assert_eq!(reply.metadata().usage.unwrap().output_tokens, 7);
        assert_eq!(read_in_chunks(provider, &response, || 1).1, PIECES.concat());
    }
}

#[test]
fn a_stream_that_is_cut_anywhere_before_its_end_is_a_transport_failure() {
    for provider in Provider::ALL {
        let mut response = stream(provider, &events(provider, &PIECES));
        // Only the line ends after the terminal event may be missing.
        let end =
            if provider == Bedrock { response.body().len() } else { response.body().trim_ascii_end().len() };
        response.body_mut().truncate(end);
        assert_eq!(read(provider, &response).completion(), Completed, "{provider}");
        while response.body_mut().pop().is_some() {
            assert_eq!(
                provider.read(&response).completion(),
                TransportRetryable,
                "{provider}: {:?}",
                response.body().len()
            );
        }
    }
}

#[test]
fn done_is_no_substitute_for_a_finish_value() {
    let mut response = stream(OpenAiChat, &events(OpenAiChat, &PIECES)[..3]);
    response.body_mut().extend(b"data: [DONE]\n\n");
    assert_eq!(read(OpenAiChat, &response).completion(), TransportRetryable);
}

#[test]
fn an_event_that_is_lost_to_damage_fails_the_stream() {
    for provider in Provider::ALL {
        let whole = stream(provider, &events(provider, &PIECES));
        let place = whole.body().windows(3).position(|bytes| bytes == "日".as_bytes()).unwrap();
        for damage in [0xff, b'"'] {
            let mut response = whole.clone();
            response.body_mut()[place] = damage;
            assert_eq!(read(provider, &response).completion(), TransportRetryable, "{provider}");
        }
    }
}

#[test]
fn text_after_the_terminal_event_is_never_part_of_an_answer() {
    for provider in Provider::ALL {
        let mut events = events(provider, &["1"]);
        events.push(events[0].clone());
        assert!(!matches!(read(provider, &stream(provider, &events)).text(), Ok("11")), "{provider}");
    }
}

#[test]
fn an_error_in_mid_stream_gives_its_class_and_words() {
    let table = [
        (
            OpenAi,
            "error",
            json!({"type": "error", "code": "insufficient_quota", "message": "words"}),
            TransportFatal,
        ),
        (
            OpenAi,
            "",
            json!({"type": "error", "code": "server_error", "message": "words"}),
            TransportRetryable,
        ),
        (
            OpenAi,
            "error",
            json!({"type": "error", "error": {"code": "bio_policy", "message": "words"}}),
            Blocked,
        ),
        (OpenAiChat, "", json!({"error": {"message": "words", "type": "server_error"}}), TransportRetryable),
        (
            Groq,
            "error",
            json!({"error": {"message": "words", "code": "tool_use_failed", "status_code": 400}}),
            InvalidOutput,
        ),
        (
            Anthropic,
            "error",
            json!({"error": {"type": "overloaded_error", "message": "words"}}),
            TransportRetryable,
        ),
        (
            Anthropic,
            "error",
            json!({"error": {"type": "invalid_request_error", "message": "words"}}),
            TransportFatal,
        ),
        (Gemini, "", json!({"error": {"code": 503, "message": "words"}}), TransportRetryable),
        (
            GeminiInteractions,
            "error",
            json!({"error": {"code": "quota_exceeded", "message": "words"}}),
            TransportFatal,
        ),
        (Ollama, "", json!({"error": "words"}), TransportRetryable),
        (Bedrock, "validationException", json!({"message": "words"}), TransportFatal),
    ];
    for (provider, name, error, completion) in table {
        let mut events = events(provider, &PIECES);
        events.insert(3, (name, error));
        for events in [&events[..4], &events[..]] {
            let reply = read(provider, &stream(provider, events));
            assert_eq!(
                (reply.completion(), reply.text().unwrap_err().detail()),
                (completion, Some("words")),
                "{provider}"
            );
        }
    }
}

#[test]
fn gemini_may_send_its_error_outside_any_event() {
    let mut response = stream(Gemini, &events(Gemini, &PIECES)[..2]);
    response
        .body_mut()
        .extend(format!("{:#}\n", json!({"error": {"code": 400, "message": "words"}})).bytes());
    let failure = read(Gemini, &response).text().unwrap_err();
    assert_eq!((failure.kind(), failure.detail()), (FailureKind::Request, Some("words")));
}

#[test]
fn bedrock_exceptions_are_named_in_the_frame() {
    let table = [
        ("throttlingException", TransportRetryable),
        ("internalServerException", TransportRetryable),
        ("modelStreamErrorException", TransportRetryable),
        ("serviceUnavailableException", TransportRetryable),
        ("validationException", TransportFatal),
    ];
    for (name, completion) in table {
        let mut response = stream(Bedrock, &events(Bedrock, &PIECES));
        response
            .body_mut()
            .extend(frame(&[(":exception-type", name), (":message-type", "exception")], &json!({})));
        assert_eq!(read(Bedrock, &response).completion(), completion, "{name}");
    }
}

#[test]
fn no_bit_of_a_bedrock_stream_can_flip_unnoticed() {
    let whole = stream(Bedrock, &events(Bedrock, &["1"]));
    for place in 0..whole.body().len() {
        let mut response = whole.clone();
        response.body_mut()[place] ^= 1 << (place % 8);
        assert_eq!(Bedrock.read(&response).completion(), TransportRetryable, "byte {place}");
    }
}

#[test]
fn tool_calls_are_joined_from_their_fragments() {
    let chat = |call: Value| ("", json!({"choices": [{"delta": {"tool_calls": [call]}}]}));
    let chat_end = ("", json!({"choices": [{"delta": {}, "finish_reason": "tool_calls"}]}));
    let claude_start = |index: u8, kind: &str, name: &str| {
        (
            "",
            json!({"type": "content_block_start", "index": index, "content_block": {"type": kind, "id": name, "name": name, "input": {}}}),
        )
    };
    let claude = |index: u8, text: &str| {
        (
            "",
            json!({"type": "content_block_delta", "index": index, "delta": {"type": "input_json_delta", "partial_json": text}}),
        )
    };
    let step = |index: u8, name: &str| {
        (
            "",
            json!({"event_type": "step.start", "index": index, "step": {"type": "function_call", "id": name, "name": name, "arguments": {}}}),
        )
    };
    let step_delta = |text: &str| {
        (
            "",
            json!({"event_type": "step.delta", "index": 0, "delta": {"type": "arguments_delta", "arguments": text}}),
        )
    };
    let block = |index: u8, name: &str| {
        (
            "contentBlockStart",
            json!({"contentBlockIndex": index, "start": {"toolUse": {"toolUseId": name, "name": name}}}),
        )
    };
    let block_delta = |text: &str| {
        ("contentBlockDelta", json!({"contentBlockIndex": 0, "delta": {"toolUse": {"input": text}}}))
    };
    let table = [
        (
            OpenAiChat,
            vec![
                chat(json!({"index": 0, "id": "a", "function": {"name": "a", "arguments": "{\"n\":"}})),
                chat(json!({"index": 1, "id": "b", "function": {"name": "b", "arguments": ""}})),
                chat(json!({"index": 0, "function": {"arguments": "1.10}"}})),
                chat_end.clone(),
            ],
        ),
        (
            Mistral,
            vec![
                chat(json!({"id": "a", "function": {"name": "a", "arguments": "{\"n\":1.10}"}})),
                chat(json!({"id": "b", "function": {"name": "b", "arguments": {}}})),
                chat_end,
            ],
        ),
        (
            Anthropic,
            vec![
                claude_start(0, "server_tool_use", "search"),
                claude(0, "{}"),
                claude_start(1, "tool_use", "a"),
                claude(1, "{\"n\":"),
                claude(1, "1.10}"),
                claude_start(2, "tool_use", "b"),
                claude(2, ""),
                ("", json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}})),
                ("", json!({"type": "message_stop"})),
            ],
        ),
        (
            GeminiInteractions,
            vec![
                step(0, "a"),
                step_delta("{\"n\":"),
                step_delta("1.10}"),
                step(1, "b"),
                (
                    "",
                    json!({"event_type": "interaction.completed", "interaction": {"status": "requires_action"}}),
                ),
            ],
        ),
        (
            Bedrock,
            vec![
                block(0, "a"),
                block_delta("{\"n\":"),
                block_delta("1.10}"),
                block(1, "b"),
                ("messageStop", json!({"stopReason": "tool_use"})),
            ],
        ),
    ];
    let expected = [("a", "{\"n\":1.10}"), ("b", "{}")]
        .map(|(name, text)| contract_core::ToolCall::new(name, name, text));
    for (provider, events) in table {
        assert_eq!(read(provider, &stream(provider, &events)).tool_calls().unwrap(), expected, "{provider}");
    }
}

#[test]
fn commentary_is_not_a_delta() {
    let mut events = events(OpenAi, &["1"]);
    let item = json!({"type": "response.output_item.added", "output_index": 1, "item": {"type": "message", "phase": "commentary"}});
    events.splice(
        0..0,
        [("", item), ("", json!({"type": "response.output_text.delta", "output_index": 1, "delta": "Hm"}))],
    );
    assert_eq!(read_in_chunks(OpenAi, &stream(OpenAi, &events), || 9).1, "1");
}

#[test]
fn a_reader_stops_at_its_limit() {
    for content_type in ["application/json", "text/event-stream", "application/x-ndjson"] {
        let head = response(200, content_type, "");
        let mut reader = Ollama.reader(head.status(), head.headers()).max_bytes(100);
        reader.push(&[b' '; 100]);
        assert!(!reader.is_done());
        reader.push(b" ");
        assert!(reader.is_done());
        assert!(reader.finish().text().unwrap_err().to_string().contains("limit of 100 bytes"));
    }
}

#[test]
fn an_interrupted_reader_keeps_what_it_has() {
    let response = stream(Ollama, &events(Ollama, &PIECES)[..1]);
    let mut reader = Ollama.reader(response.status(), response.headers());
    reader.push(response.body());
    let reply = reader.interrupt("reset");
    assert_eq!((reply.completion(), reply.partial_text()), (TransportRetryable, PIECES[0]));
}

fn chat_call(index: u8, id: &str, name: &str) -> (&'static str, Value) {
    let call = json!({"index": index, "id": id, "function": {"name": name, "arguments": ""}});
    ("", json!({"choices": [{"delta": {"tool_calls": [call]}}]}))
}

#[test]
fn calls_after_the_terminal_event_need_another() {
    let end = ("", json!({"choices": [{"delta": {}, "finish_reason": "tool_calls"}]}));
    let events = [chat_call(0, "a", "a"), end.clone(), chat_call(1, "b", "b"), end];
    assert_eq!(read(Vllm, &stream(Vllm, &events[..3])).completion(), TransportRetryable);
    assert_eq!(read(Vllm, &stream(Vllm, &events)).tool_calls().unwrap().len(), 2);
}

#[test]
fn another_name_is_another_call_under_any_index_and_id() {
    let end = ("", json!({"choices": [{"delta": {}, "finish_reason": "tool_calls"}]}));
    for id in ["call_0", ""] {
        let reply =
            read(Vllm, &stream(Vllm, &[chat_call(0, "call_0", "a"), chat_call(0, id, "b"), end.clone()]));
        assert_eq!(
            reply.tool_calls().unwrap().iter().map(|call| call.name()).collect::<Vec<_>>(),
            ["a", "b"]
        );
    }
}
