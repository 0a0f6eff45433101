use contract_core::Completion::*;
use contract_core::Provider::*;
use contract_core::{Completion, FailureKind, Provider, Reply};
use contract_tests::envelopes::{answer, calling, ending, json_response, truncated, with_header};
use serde_json::json;

use crate::read;

#[test]
fn an_answer_comes_without_reasoning_or_commentary() {
    for provider in Provider::ALL {
        let reply = read(provider, &answer(provider, "{\"a\": \"é\\n😀\"}"));
        assert_eq!(reply.text().unwrap(), "{\"a\": \"é\\n😀\"}", "{provider}");
        assert_eq!(reply.tool_calls().unwrap(), []);
    }
}

#[test]
fn a_truncated_reply_is_not_handed_on_and_keeps_its_metadata() {
    for provider in Provider::ALL {
        let reply = read(provider, &truncated(provider, "{}"));
        let failure = reply.text().unwrap_err();
        assert_eq!(failure.kind(), FailureKind::Incomplete, "{provider}");
        assert_eq!(reply.tool_calls().unwrap_err().kind(), FailureKind::Incomplete);
        assert_eq!(reply.partial_text(), "{}");

        let metadata = failure.metadata().unwrap();
        let usage = metadata.usage.unwrap();
        assert_eq!((usage.input_tokens, usage.output_tokens), (11, 7), "{provider}");
        assert_eq!(usage.cached_input_tokens, if provider == Ollama { 0 } else { 3 });
        assert_eq!(metadata.model.as_deref(), (provider != Bedrock).then_some("m-1"));
        assert_eq!(metadata.request_id.as_deref(), (!matches!(provider, Bedrock | Ollama)).then_some("r-1"));
    }
}

#[test]
fn the_request_id_header_outranks_the_body() {
    let headers = [
        (OpenAi, "x-request-id"),
        (Azure, "apim-request-id"),
        (Anthropic, "request-id"),
        (Bedrock, "x-amzn-requestid"),
        (Mistral, "mistral-correlation-id"),
    ];
    for (provider, name) in headers {
        let reply = read(provider, &with_header(answer(provider, "1"), name, "from-header"));
        assert_eq!(reply.metadata().request_id.as_deref(), Some("from-header"));
    }
}

#[test]
fn every_finish_value_has_its_class() {
    let gemini_blocks = "SAFETY RECITATION LANGUAGE BLOCKLIST PROHIBITED_CONTENT SPII MODEL_ARMOR ESCALATION \
        IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_RECITATION PUP_LIMITED_DISABLED";
    let table: &[(Provider, Completion, &str)] = &[
        (
            OpenAi,
            Truncated,
            "incomplete/max_output_tokens incomplete/max_messages incomplete/reasoning_deadline_exceeded",
        ),
        (OpenAi, Blocked, "incomplete/content_filter"),
        (OpenAi, Unfinished, "incomplete incomplete/steered queued in_progress cancelled"),
        (OpenAi, TransportRetryable, "failed"),
        (OpenAiChat, Blocked, "content_filter"),
        (OpenAiChat, InvalidOutput, "tool_calls function_call"),
        (Mistral, Truncated, "length model_length"),
        (Vllm, TransportRetryable, "abort error"),
        (Vllm, Unfinished, "repetition"),
        (DeepSeek, TransportRetryable, "insufficient_system_resource aborted"),
        (Anthropic, Completed, "end_turn stop_sequence"),
        (Anthropic, Truncated, "max_tokens model_context_window_exceeded"),
        (Anthropic, Refused, "refusal"),
        (Anthropic, InvalidOutput, "schema_enforcement_failed"),
        (Anthropic, Unfinished, "pause_turn compaction server_timeout"),
        (Gemini, Truncated, "MAX_TOKENS CONTINUATION"),
        (Gemini, Blocked, gemini_blocks),
        (
            Gemini,
            InvalidOutput,
            "MALFORMED_FUNCTION_CALL MALFORMED_RESPONSE TOO_MANY_TOOL_CALLS UNEXPECTED_TOOL_CALL",
        ),
        (Gemini, TransportFatal, "MISSING_THOUGHT_SIGNATURE"),
        (Gemini, TransportRetryable, "OTHER IMAGE_OTHER NO_IMAGE FINISH_REASON_UNSPECIFIED"),
        (GeminiInteractions, Truncated, "incomplete requires_continuation budget_exceeded"),
        (GeminiInteractions, TransportRetryable, "failed"),
        (GeminiInteractions, Unfinished, "cancelled in_progress queued idle"),
        (Bedrock, Completed, "end_turn stop_sequence"),
        (Bedrock, Truncated, "max_tokens model_context_window_exceeded"),
        (Bedrock, Blocked, "guardrail_intervened content_filtered"),
        (Bedrock, InvalidOutput, "malformed_model_output malformed_tool_use"),
        (Ollama, Unfinished, "load unload"),
    ];
    for &(provider, completion, values) in table {
        for value in values.split_whitespace() {
            let reply = read(provider, &ending(provider, "{}", value));
            assert_eq!(reply.completion(), completion, "{provider}: {value}");
            assert_eq!(reply.text().err().map(|failure| failure.kind()), completion.failure_kind());
        }
    }
}

#[test]
fn an_unknown_or_missing_finish_value_is_never_success() {
    for provider in Provider::ALL {
        let failure = read(provider, &ending(provider, "{}", "brand_new")).text().unwrap_err();
        assert_eq!((failure.kind(), failure.detail()), (FailureKind::Incomplete, Some("brand_new")));
        assert!(!format!("{failure} {failure:?}").contains("brand_new"));
        assert_eq!(
            read(provider, &ending(provider, "{}", "")).completion(),
            TransportRetryable,
            "{provider}"
        );
    }
}

#[test]
fn a_stop_sequence_that_cut_the_json_is_a_truncation() {
    for provider in [Anthropic, Bedrock] {
        assert_eq!(read(provider, &ending(provider, "{\"a\":", "stop_sequence")).completion(), Truncated);
    }
}

#[test]
fn tool_arguments_keep_their_digits() {
    let arguments = r#"{"z": 12345678901234567890.10, "a": 1e400}"#;
    for provider in Provider::ALL {
        let reply = read(provider, &calling(provider, &[("pay", arguments), ("ping", "{}")]));
        let calls: Vec<_> = reply
            .tool_calls()
            .unwrap()
            .iter()
            .map(|call| (call.id(), call.name(), call.arguments()))
            .collect();
        assert_eq!(calls, [("id-0", "pay", arguments), ("id-1", "ping", "{}")], "{provider}");
        assert_eq!(reply.text().unwrap_err().kind(), FailureKind::Parse);
    }
}

#[test]
fn a_call_without_an_id_or_arguments_gets_both() {
    let body = json!({"candidates": [{"content": {"parts": [{"functionCall": {"name": "ping"}}]}, "finishReason": "STOP"}]});
    let reply = read(Gemini, &json_response(200, &body));
    assert_eq!(reply.tool_calls().unwrap(), [contract_core::ToolCall::new("call_0", "ping", "{}")]);
}

#[test]
fn a_refusal_is_found_behind_a_normal_finish_value() {
    let bodies = [
        (
            OpenAiChat,
            json!({"choices": [{"finish_reason": "stop", "message": {"content": "{}", "refusal": "No, sorry."}}]}),
        ),
        (
            OpenAi,
            json!({"status": "completed", "output": [{"type": "message", "content": [{"type": "refusal", "refusal": "No, sorry."}]}]}),
        ),
        (
            Anthropic,
            json!({"stop_reason": "refusal", "content": [], "stop_details": {"category": null, "explanation": "No, sorry."}}),
        ),
    ];
    for (provider, body) in bodies {
        let reply = read(provider, &json_response(200, &body));
        let failure = reply.text().unwrap_err();
        assert_eq!(failure.kind(), FailureKind::Refusal);
        assert!(failure.detail().unwrap().ends_with("No, sorry."));
        assert!(!format!("{failure} {failure:?} {reply:?}").contains("sorry"));
    }
}

#[test]
fn other_endings_that_hide_in_a_200() {
    let cut_call = json!({"type": "function_call", "name": "a", "arguments": "{}", "status": "incomplete"});
    let table = [
        (OpenAi, Truncated, json!({"status": "completed", "output": [cut_call]})),
        (
            Anthropic,
            Unfinished,
            json!({"stop_reason": "end_turn", "content": [{"type": "tool_use", "name": "a", "input": {}}]}),
        ),
        (Gemini, Blocked, json!({"promptFeedback": {"blockReason": "JAILBREAK"}})),
        (Ollama, Truncated, json!({"message": {"content": "{}"}, "done": false})),
        (
            OpenAiChat,
            ToolCall,
            json!({"choices": [{"finish_reason": "function_call", "message": {"function_call": {"name": "a", "arguments": "{}"}}}]}),
        ),
    ];
    for (provider, completion, body) in table {
        assert_eq!(read(provider, &json_response(200, &body)).completion(), completion, "{body}");
    }
}

#[test]
fn only_the_first_choice_counts() {
    let choice = |text: &str| json!({"finish_reason": "stop", "message": {"content": text}});
    let reply = read(OpenAiChat, &json_response(200, &json!({"choices": [choice("1"), choice("2")]})));
    assert_eq!(reply.text().unwrap(), "1");
}

#[test]
fn replies_can_be_built_from_another_sdk() {
    let table = [
        (Reply::truncated("x"), FailureKind::Incomplete),
        (Reply::unfinished("x"), FailureKind::Incomplete),
        (Reply::refused("x"), FailureKind::Refusal),
        (Reply::blocked("x"), FailureKind::Policy),
        (Reply::invalid_output("x"), FailureKind::Parse),
        (Reply::transport_error("x"), FailureKind::Transport),
        (Reply::request_error("x"), FailureKind::Request),
    ];
    let mut metadata = contract_core::Metadata::default();
    metadata.usage = Some(contract_core::Usage::new(1, 2));
    for (reply, kind) in table {
        let failure = reply.with_metadata(metadata.clone()).text().unwrap_err();
        assert_eq!((failure.kind(), failure.metadata()), (kind, Some(&metadata)));
    }
}

#[test]
fn providers_have_one_name_in_text_and_in_json() {
    let names = "openai openai-chat azure anthropic gemini gemini-interactions bedrock ollama llama-cpp vllm mistral \
        groq xai openrouter deepseek";
    assert_eq!(Provider::ALL.map(Provider::name).join(" "), names);
    for provider in Provider::ALL {
        assert_eq!(provider.to_string().parse(), Ok(provider));
        assert_eq!(serde_json::from_value::<Provider>(json!(provider)).unwrap(), provider);
    }
    assert!("llamacpp".parse::<Provider>().unwrap_err().to_string().contains("llama-cpp"));
}

#[test]
fn a_byte_order_mark_is_dropped_from_the_envelope_and_kept_in_the_answer() {
    let mut response = answer(OpenAi, "\u{feff}1");
    response.body_mut().splice(0..0, "\u{feff}".bytes());
    assert_eq!(read(OpenAi, &response).text().unwrap(), "\u{feff}1");
}

#[test]
fn a_part_of_an_unknown_type_may_hold_anything_but_a_text_part_may_not() {
    let body = |provider, odd_type: &str, text_type: &str| {
        let parts =
            json!([{"text": {"a": 1}, "name": [], "type": odd_type}, {"type": text_type, "text": "1"}]);
        json_response(
            200,
            &match provider {
                OpenAi => json!({"status": "completed", "output": [{"type": "message", "content": parts}]}),
                Anthropic => json!({"stop_reason": "end_turn", "content": parts}),
                _ => json!({"choices": [{"finish_reason": "stop", "message": {"content": parts}}]}),
            },
        )
    };
    for (provider, text_type) in [(OpenAi, "output_text"), (Anthropic, "text"), (Mistral, "text")] {
        assert_eq!(read(provider, &body(provider, "brand_new", text_type)).text().unwrap(), "1");
        assert_eq!(read(provider, &body(provider, text_type, text_type)).completion(), TransportRetryable);
    }
}

#[test]
fn a_chat_reply_is_no_answer_where_any_part_of_it_says_otherwise() {
    let native = |value: &str| json!({"finish_reason": "stop", "native_finish_reason": value, "message": {"content": "{}"}});
    let parts = json!([{"type": "text", "text": "{}"}, {"type": "refusal", "refusal": "No."}]);
    let table = [
        (Completed, native("end_turn")),
        (Completed, native("STOP")),
        (Truncated, native("max_output_tokens")),
        (Truncated, native("length")),
        (Refused, native("refusal")),
        (Blocked, native("RECITATION")),
        (Refused, json!({"finish_reason": "stop", "message": {"content": parts, "refusal": null}})),
        (Refused, json!({"finish_reason": "declined", "message": {"refusal": "No."}})),
    ];
    for (completion, choice) in table {
        let response = json_response(200, &json!({"choices": [choice]}));
        assert_eq!(read(OpenRouter, &response).completion(), completion, "{choice}");
    }
}
