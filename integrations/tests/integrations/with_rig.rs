use contract_core::{Contract, Failure};
use contract_integrations::with_rig::{Person, claim_in, person_in};
use rig_core::DynModel;
use rig_core::operation::Completion;
use rig_core::providers::openai::OpenAIConfig;
use serde_json::json;

use crate::server::{Model, completion, direct_client};

/// A model that calls rig's `submit` tool with each of `arguments` in turn.
async fn submitting(arguments: &[&str]) -> (Model, DynModel<Completion>) {
    let answer = |arguments| {
        let call = json!({ "id": "1", "type": "function", "function": { "name": "submit", "arguments": arguments } });
        completion(json!({ "role": "assistant", "content": null, "tool_calls": [call] }), "tool_calls")
    };
    let model = Model::answering(arguments.iter().map(answer).collect()).await;
    let http = rig_reqwest::ReqwestClient::from(direct_client());
    let chat = OpenAIConfig::new("test").with_base_url(&model.url).connect(http).chat("test");
    (model, chat.into())
}

#[tokio::test]
async fn our_schema_is_sent_and_a_broken_constraint_is_asked_again() {
    let (model, chat) = submitting(&[r#"{"name":"Ada","age":200}"#, r#"{"name":"Ada","age":36}"#]).await;
    assert_eq!(person_in(chat, "Ada is 36.").await.unwrap().age, Some(36));
    let requests = model.requests.lock().unwrap();
    assert_eq!(requests.len(), 2);
    assert_eq!(
        requests[0]["tools"][0]["function"]["parameters"]["properties"],
        Person::schema()["properties"]
    );
}

#[tokio::test]
async fn the_error_names_the_violation() {
    let (_, chat) = submitting(&[r#"{"name":" ","age":null}"#; 2]).await;
    let error = person_in(chat, "Someone came.").await.unwrap_err().to_string();
    assert!(error.contains("$.name: must not be blank"), "{error}");
}

#[tokio::test]
async fn a_context_is_checked_afterwards() {
    let (_, chat) = submitting(&[r#"{"quote":"is 36"}"#, r#"{"quote":"is 37"}"#]).await;
    assert_eq!(claim_in(chat.clone(), "Ada is 36.").await.unwrap().quote, "is 36");
    let failure = claim_in(chat, "Ada is 36.").await.unwrap_err().downcast::<Failure>().unwrap();
    assert_eq!(failure.violations()[0].code(), "quote_of");
}
