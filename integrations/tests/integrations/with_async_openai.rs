use async_openai::Client;
use async_openai::config::OpenAIConfig;
use axum::http::StatusCode;
use contract_core::{Contract, Failure, FailureKind, Provider, Valid};
use contract_integrations::with_async_openai::{Complaint, complaint_in};
use serde_json::{Value, json};

use crate::server::{Model, completion, direct_client};

const GOOD: &str = r#"{"evidence":"the soup was cold","severity":2}"#;

/// The verdict, and the request that was sent.
async fn ask(answer: (StatusCode, Value)) -> (Result<Valid<Complaint>, Failure>, Value) {
    let model = Model::answering(vec![answer]).await;
    let config = OpenAIConfig::new().with_api_base(&model.url).with_api_key("test");
    let result =
        complaint_in(&Client::build(direct_client(), config), "test", "Sadly the soup was cold.").await;
    let request = model.requests.lock().unwrap().remove(0);
    (result.map_err(|error| *error.downcast().unwrap()), request)
}

fn saying(content: &str, finish_reason: &str) -> (StatusCode, Value) {
    completion(json!({ "role": "assistant", "content": content }), finish_reason)
}

#[tokio::test]
async fn our_schema_is_sent_and_a_good_reply_passes() {
    let (result, request) = ask(saying(GOOD, "stop")).await;
    assert_eq!(result.unwrap().severity, 2);
    let wire = Complaint::wire(Provider::OpenAiChat).unwrap();
    assert_eq!(request["response_format"]["json_schema"]["schema"].to_string(), wire.schema().to_string());
}

#[tokio::test]
async fn each_gate_refuses_with_its_own_kind() {
    let bad_key = json!({ "error": { "message": "Incorrect API key", "code": "invalid_api_key" } });
    for (answer, kind) in [
        ((StatusCode::UNAUTHORIZED, bad_key), FailureKind::Request),
        (saying(GOOD, "length"), FailureKind::Incomplete),
        (completion(json!({ "content": null, "refusal": "No." }), "stop"), FailureKind::Refusal),
        (saying(&format!("```json\n{GOOD}\n```"), "stop"), FailureKind::Parse),
        (saying(&GOOD.replace('2', "6"), "stop"), FailureKind::Schema),
        (saying(&GOOD.replace("cold", "hot"), "stop"), FailureKind::Semantic),
    ] {
        assert_eq!(ask(answer).await.0.unwrap_err().kind(), kind);
    }
}
