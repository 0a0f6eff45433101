//! Small responses in each provider's envelope. Each is from model `m-1`, for 11 input and 7 output tokens.

use contract_core::Provider::{self, Anthropic, Bedrock, Gemini, GeminiInteractions, Ollama, OpenAi};
use serde_json::{Value, json};

use crate::server::Response;

pub fn response(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Response {
    http::Response::builder().status(status).header("content-type", content_type).body(body.into()).unwrap()
}

pub fn json_response(status: u16, body: &Value) -> Response {
    response(status, "application/json", body.to_string())
}

pub fn with_header(mut response: Response, name: &'static str, value: &str) -> Response {
    response.headers_mut().insert(name, value.parse().unwrap());
    response
}

/// An error in OpenAI's shape.
pub fn error(status: u16, code: &str) -> Response {
    json_response(status, &json!({"error": {"message": "The provider's own words.", "code": code}}))
}

/// The finish values for an answer, for a truncation and for tool calls.
fn finish_values(provider: Provider) -> [&'static str; 3] {
    match provider {
        OpenAi => ["completed", "incomplete/max_output_tokens", "completed"],
        Anthropic | Bedrock => ["end_turn", "max_tokens", "tool_use"],
        Gemini => ["STOP", "MAX_TOKENS", "STOP"],
        GeminiInteractions => ["completed", "incomplete", "requires_action"],
        Ollama => ["stop", "length", "stop"],
        _ => ["stop", "length", "tool_calls"],
    }
}

pub fn answer(provider: Provider, text: &str) -> Response {
    ending(provider, text, finish_values(provider)[0])
}

pub fn truncated(provider: Provider, text: &str) -> Response {
    ending(provider, text, finish_values(provider)[1])
}

/// A reply with reasoning, then `text`. For the Responses API, `finish` is the status, with any reason after a `/`.
pub fn ending(provider: Provider, text: &str, finish: &str) -> Response {
    let thought = "Let me think.";
    let content = match provider {
        OpenAi => json!([
            {"type": "reasoning", "content": [{"type": "reasoning_text", "text": thought}]},
            {"type": "message", "phase": "commentary", "content": [{"type": "output_text", "text": thought}]},
            {"content": [{"text": text, "type": "output_text"}], "type": "message"},
        ]),
        Anthropic => json!([{"type": "thinking", "thinking": thought}, {"text": text, "type": "text"}]),
        Gemini => json!([{"text": thought, "thought": true}, {"text": text, "thoughtSignature": "c2ln"}]),
        GeminiInteractions => json!([
            {"type": "thought", "content": [{"type": "text", "text": thought}]},
            {"content": [{"type": "text", "text": text}], "type": "model_output"},
        ]),
        Bedrock => json!([{"reasoningContent": {"reasoningText": {"text": thought}}}, {"text": text}]),
        _ => json!({"role": "assistant", "reasoning_content": thought, "thinking": thought, "content": text}),
    };
    json_response(200, &body(provider, content, finish))
}

/// A reply that calls each tool with its arguments, which are put in as text so that they keep their digits.
pub fn calling(provider: Provider, calls: &[(&str, &str)]) -> Response {
    let items = calls.iter().enumerate().map(|(index, (name, arguments))| {
        let (id, object) = (format!("id-{index}"), format!("@{index}"));
        match provider {
            OpenAi => json!({"type": "function_call", "id": "fc", "call_id": id, "name": name, "arguments": arguments}),
            Anthropic => json!({"type": "tool_use", "id": id, "name": name, "input": object}),
            Gemini => json!({"functionCall": {"id": id, "name": name, "args": object}}),
            GeminiInteractions => json!({"type": "function_call", "id": id, "name": name, "arguments": object}),
            Bedrock => json!({"toolUse": {"toolUseId": id, "name": name, "input": object}}),
            Ollama => json!({"id": id, "function": {"name": name, "arguments": object}}),
            _ => json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}),
        }
    });
    let content = match provider {
        OpenAi | Anthropic | Gemini | GeminiInteractions | Bedrock => items.collect(),
        _ => json!({"content": null, "tool_calls": items.collect::<Value>()}),
    };
    let mut text = body(provider, content, finish_values(provider)[2]).to_string();
    for (index, (_, arguments)) in calls.iter().enumerate() {
        text = text.replace(&format!("\"@{index}\""), arguments);
    }
    response(200, "application/json", text)
}

fn body(provider: Provider, content: Value, finish: &str) -> Value {
    let usage = usage(provider);
    match provider {
        OpenAi => {
            let (status, reason) =
                finish.split_once('/').map_or((finish, None), |(status, reason)| (status, Some(reason)));
            let details = reason.map(|reason| json!({"reason": reason}));
            json!({"id": "r-1", "model": "m-1", "status": status, "error": null, "incomplete_details": details, "output": content, "usage": usage})
        }
        Anthropic => {
            json!({"id": "r-1", "model": "m-1", "stop_reason": finish, "content": content, "usage": usage})
        }
        Gemini => json!({
            "responseId": "r-1", "modelVersion": "m-1", "usageMetadata": usage,
            "candidates": [{"finishReason": finish, "content": {"parts": content}}],
        }),
        GeminiInteractions => {
            json!({"id": "r-1", "model": "m-1", "status": finish, "steps": content, "usage": usage})
        }
        Bedrock => json!({"stopReason": finish, "output": {"message": {"content": content}}, "usage": usage}),
        Ollama => {
            json!({"model": "m-1", "message": content, "done": true, "done_reason": finish, "prompt_eval_count": 11, "eval_count": 7})
        }
        _ => {
            json!({"id": "r-1", "model": "m-1", "choices": [{"finish_reason": finish, "index": 0, "message": content}], "usage": usage})
        }
    }
}

/// Of the input, 3 tokens were cached.
fn usage(provider: Provider) -> Value {
    match provider {
        OpenAi => {
            json!({"input_tokens": 11, "output_tokens": 7, "input_tokens_details": {"cached_tokens": 3}})
        }
        Anthropic => {
            json!({"input_tokens": 6, "cache_read_input_tokens": 3, "cache_creation_input_tokens": 2, "output_tokens": 7})
        }
        Gemini => {
            json!({"promptTokenCount": 11, "cachedContentTokenCount": 3, "candidatesTokenCount": 5, "thoughtsTokenCount": 2})
        }
        GeminiInteractions => {
            json!({"total_input_tokens": 11, "total_cached_tokens": 3, "total_output_tokens": 5, "total_thought_tokens": 2})
        }
        Bedrock => {
            json!({"inputTokens": 6, "cacheReadInputTokens": 3, "cacheWriteInputTokens": 2, "outputTokens": 7})
        }
        _ => {
            json!({"prompt_tokens": 11, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 3}})
        }
    }
}

/// The events of a stream that answers in `pieces`, as names and data. The terminal event is the last.
pub fn events(provider: Provider, pieces: &[&str]) -> Vec<(&'static str, Value)> {
    let (finish, usage) = (finish_values(provider)[0], usage(provider));
    let typed = |key: &str, name: &'static str, mut data: Value| {
        data[key] = name.into();
        (name, data)
    };
    let deltas = pieces.iter().map(|text| match provider {
        OpenAi => typed("type", "response.output_text.delta", json!({"delta": text, "output_index": 2})),
        Anthropic => typed(
            "type",
            "content_block_delta",
            json!({"index": 1, "delta": {"type": "text_delta", "text": text}}),
        ),
        Gemini => ("", json!({"candidates": [{"content": {"parts": [{"text": text}]}}]})),
        GeminiInteractions => {
            typed("event_type", "step.delta", json!({"index": 1, "delta": {"type": "text", "text": text}}))
        }
        Bedrock => {
            ("contentBlockDelta", json!({"contentBlockIndex": 0, "delta": {"text": text}, "p": "abc"}))
        }
        Ollama => ("", json!({"message": {"content": text}, "done": false})),
        _ => ("", json!({"choices": [{"index": 0, "delta": {"content": text}, "finish_reason": null}]})),
    });
    let end = match provider {
        OpenAi => {
            let whole: Value = serde_json::from_slice(answer(provider, &pieces.concat()).body()).unwrap();
            vec![typed("type", "response.completed", json!({"response": whole}))]
        }
        Anthropic => vec![
            typed("type", "message_delta", json!({"delta": {"stop_reason": finish}, "usage": usage})),
            typed("type", "message_stop", json!({})),
        ],
        GeminiInteractions => {
            vec![typed(
                "event_type",
                "interaction.completed",
                json!({"interaction": body(provider, Value::Null, finish)}),
            )]
        }
        Bedrock => {
            vec![("metadata", json!({"usage": usage})), ("messageStop", json!({"stopReason": finish}))]
        }
        _ => vec![("", body(provider, Value::Null, finish))],
    };
    deltas.chain(end).collect()
}

/// `events` in the provider's framing.
pub fn stream(provider: Provider, events: &[(&str, Value)]) -> Response {
    let framed = events.iter().flat_map(|(name, data)| match provider {
        Bedrock => frame(&[(":message-type", "event"), (":event-type", name)], data),
        Ollama => format!("{data}\n").into_bytes(),
        Gemini => format!("data: {data}\r\n\r\n").into_bytes(),
        _ if name.is_empty() => format!(": comment\n\ndata: {data}\n\n").into_bytes(),
        _ => format!("event: {name}\ndata: {data}\n\n").into_bytes(),
    });
    let content_type = match provider {
        Bedrock => "application/vnd.amazon.eventstream",
        Ollama => "application/x-ndjson",
        _ => "Text/Event-Stream; charset=utf-8",
    };
    response(200, content_type, framed.collect::<Vec<_>>())
}

/// One of Bedrock's binary frames.
pub fn frame(headers: &[(&str, &str)], payload: &Value) -> Vec<u8> {
    let header = |(name, value): &(&str, &str)| {
        [&[name.len() as u8], name.as_bytes(), &[7], &(value.len() as u16).to_be_bytes(), value.as_bytes()]
            .concat()
    };
    let (headers, payload): (Vec<u8>, _) = (headers.iter().flat_map(header).collect(), payload.to_string());
    let sealed = |bytes: Vec<u8>| [&bytes[..], &crc32fast::hash(&bytes).to_be_bytes()].concat();
    let lengths =
        [16 + headers.len() + payload.len(), headers.len()].map(|length| (length as u32).to_be_bytes());
    sealed([sealed(lengths.concat()), headers, payload.into_bytes()].concat())
}
