//! What is sent to each provider.

use contract_core::Provider::*;
use contract_core::{Contract, Endpoint, FailureKind, Provider, Runner, Task, Turn};
use contract_tests::envelopes::answer;
use contract_tests::server::Server;
use serde_json::{Value, json};

use crate::common::*;

#[tokio::test]
async fn every_provider_gets_its_path_its_key_header_and_the_schema() {
    for provider in Provider::ALL {
        let (path, header) = match provider {
            OpenAi => ("/v1/responses", "authorization"),
            Azure => ("/openai/v1/chat/completions", "api-key"),
            Anthropic => ("/v1/messages", "x-api-key"),
            Gemini => ("/v1beta/models/m:generateContent", "x-goog-api-key"),
            GeminiInteractions => ("/v1beta/interactions", "x-goog-api-key"),
            Bedrock => ("/model/m/converse", "authorization"),
            Ollama => ("/api/chat", "authorization"),
            Groq => ("/openai/v1/chat/completions", "authorization"),
            OpenRouter => ("/api/v1/chat/completions", "authorization"),
            _ => ("/v1/chat/completions", "authorization"),
        };
        let server = Server::scripted([answer(provider, GOOD)]);
        let run = client(provider, &server).api_key("k\n").header("x-team", "a").ask::<Refund>(task()).await;
        assert_eq!(kind(&run), None, "{provider}");

        let request = &server.requests()[0];
        let key = if header == "authorization" { "Bearer k" } else { "k" };
        assert_eq!(
            (&*request.target, request.header(header), request.header("x-team")),
            (path, Some(key), Some("a"))
        );
        assert_eq!(request.header("anthropic-version").is_some(), provider == Anthropic);
        let stores = matches!(provider, OpenAi | OpenAiChat | Azure | GeminiInteractions);
        assert_eq!(request.body.get("store"), stores.then_some(&json!(false)), "{provider}");

        let (wire, body) = (Refund::wire(provider).unwrap(), request.body.to_string());
        let schema = wire.schema().to_string();
        let sent = if provider == Bedrock { json!(schema).to_string() } else { schema };
        assert_eq!(body.contains(&sent), provider != DeepSeek, "{provider}");
        assert_eq!(
            request.body["messages"][0]["content"] == wire.prompt(),
            !provider.shows_schema(),
            "{provider}"
        );
    }
}

#[test]
fn each_envelope_has_its_own_form_of_a_conversation() {
    let task = Task::new("c")
        .system("s")
        .history([Turn::user("a"), Turn::assistant("b")])
        .max_output_tokens(9)
        .temperature(0.5);
    let turns = |turn: &dyn Fn(&str, &str) -> Value, [user, model]: [&str; 2]| {
        json!([turn(user, "a"), turn(model, "b"), turn(user, "c")])
    };
    let plain = turns(&|role, text| json!({"role": role, "content": text}), ["user", "assistant"]);
    let table = [
        (
            OpenAi,
            json!({"/model": "m", "/instructions": "s", "/input": plain, "/max_output_tokens": 9, "/temperature": 0.5}),
        ),
        (
            OpenAiChat,
            json!({"/messages/0": {"role": "system", "content": "s"}, "/messages/3": plain[2], "/max_completion_tokens": 9}),
        ),
        (Mistral, json!({"/max_tokens": 9, "/temperature": 0.5})),
        (Anthropic, json!({"/system": "s", "/messages": plain, "/max_tokens": 9})),
        (
            Ollama,
            json!({"/messages/2": plain[1], "/options": {"temperature": 0.5, "num_predict": 9}, "/stream": false}),
        ),
        (
            Gemini,
            json!({
                "/systemInstruction/parts/0/text": "s",
                "/contents": turns(&|role, text| json!({"role": role, "parts": [{"text": text}]}), ["user", "model"]),
                "/generationConfig/maxOutputTokens": 9, "/generationConfig/responseMimeType": "application/json",
            }),
        ),
        (
            GeminiInteractions,
            json!({
                "/system_instruction": "s", "/generation_config": {"temperature": 0.5, "max_output_tokens": 9},
                "/input": turns(&|kind, text| json!({"type": kind, "content": [{"type": "text", "text": text}]}), ["user_input", "model_output"]),
            }),
        ),
        (
            Bedrock,
            json!({
                "/system": [{"text": "s"}], "/inferenceConfig": {"temperature": 0.5, "maxTokens": 9},
                "/messages": turns(&|role, text| json!({"role": role, "content": [{"text": text}]}), ["user", "assistant"]),
            }),
        ),
    ];
    for (provider, expected) in table {
        let body = first_request(&Runner::new(provider, "m"), task.clone()).body();
        for (pointer, value) in expected.as_object().unwrap() {
            assert_eq!(body.pointer(pointer), Some(value), "{provider}: {pointer}");
        }
    }
}

#[test]
fn extra_fields_merge_deeply() {
    let runner = Runner::new(Anthropic, "m")
        .extra_body(json!({"output_config": {"effort": "low"}, "top_k": 1, "top_p": 1}));
    let body = first_request(&runner, task().extra_body(json!({"top_k": 2, "top_p": null}))).body();
    assert_eq!(
        (&body["output_config"]["effort"], &body["output_config"]["format"]["type"]),
        (&json!("low"), &json!("json_schema"))
    );
    assert_eq!((&body["top_k"], body.get("top_p")), (&json!(2), None));
    let body = first_request(&runner, task().extra_body(json!({"metadata": {"a": null, "b": 1}}))).body();
    assert_eq!(body["metadata"], json!({"b": 1}));
}

#[test]
fn base_urls_are_taken_as_people_write_them() {
    let table = [
        (Runner::new(OpenAiChat, "m"), "https://h.test/v1/", "https://h.test/v1/chat/completions"),
        (Runner::new(OpenAiChat, "m"), "https://h.test/gateway", "https://h.test/gateway/chat/completions"),
        (
            Runner::new(Azure, "m"),
            "https://h.test/d/m?api-version=1",
            "https://h.test/d/m/chat/completions?api-version=1",
        ),
        (Runner::new(Anthropic, "m"), "https://h.test/v1", "https://h.test/v1/messages"),
        (Runner::new(Anthropic, "m"), "https://h.test/anthropic", "https://h.test/anthropic/v1/messages"),
        (
            Runner::new(Gemini, "models/g?#").streaming(),
            "https://h.test",
            "https://h.test/v1beta/models/g%3F%23:streamGenerateContent?alt=sse",
        ),
        (
            Runner::new(Bedrock, "arn:a/b.c").streaming(),
            "https://h.test",
            "https://h.test/model/arn%3Aa%2Fb.c/converse-stream",
        ),
    ];
    for (runner, base, expected) in table {
        assert_eq!(
            Endpoint::new().base_url(base).http_request(&first_request(&runner, task())).unwrap().uri(),
            expected
        );
    }
}

#[tokio::test]
async fn a_fault_in_the_settings_is_named_before_any_request() {
    #[derive(Debug, Contract)]
    struct Tree {
        children: Vec<Tree>,
    }
    let server = Server::scripted([says(GOOD)]);
    let good = || client(CHAT, &server);
    let table = [
        (good().base_url("localhost:8080"), "http://"),
        (good().base_url(server.url().replace("//", "//user:password@")), "password"),
        (good().api_key("a\r\nx-injected: 1"), "API key"),
        (good().header("x-note", "a\nb"), "header"),
        (good().extra_body(json!([1])), "object"),
        (good().fallback(good().base_url("")), "http://"),
    ];
    for (client, words) in table {
        let failure = client.ask::<Refund>(task()).await.result.unwrap_err();
        assert!(failure.kind() == FailureKind::Request && failure.to_string().contains(words), "{failure}");
    }
    let run = client(Anthropic, &server).ask::<Tree>(task()).await;
    assert!(run.record.attempts.is_empty() && run.record.failure.unwrap().summary.contains("children"));
    assert_eq!(server.request_count(), 0);
}
