use contract_integrations::with_axum::app;
use serde_json::{Value, json};

use crate::server::{direct_client, serve};

async fn post(content_type: &str, body: String) -> (u16, String) {
    let request = direct_client().post(serve(app()).await + "/bookings").header("content-type", content_type);
    let response = request.body(body).send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

async fn refusal(body: String) -> (u16, Vec<String>) {
    let (status, text) = post("application/json; charset=utf-8", body).await;
    let failure: Value = serde_json::from_str(&text).unwrap();
    let words =
        |found: &Value| format!("{} {}", found["path"].as_str().unwrap(), found["code"].as_str().unwrap());
    (status, failure["violations"].as_array().unwrap().iter().map(words).collect())
}

fn booking(until: &str) -> String {
    json!({ "email": "ada@example.com", "guests": 2, "from": "2027-03-02", "until": until }).to_string()
}

#[tokio::test]
async fn a_valid_body_reaches_the_handler() {
    assert_eq!(post("application/json", booking("2027-03-04")).await, (201, booking("2027-03-04")));
}

#[tokio::test]
async fn a_bad_body_is_answered_with_every_violation() {
    let (status, found) = refusal(r#"{"email":"ada","guests":9,"from":"2027-02-30"}"#.into()).await;
    assert_eq!(status, 422);
    assert_eq!(found, ["$.email format", "$.guests maximum", "$.from format", "$.until required"]);
    assert_eq!(refusal(booking("2027-03-01")).await, (422, vec!["$.until ends_after_start".into()]));
}

#[tokio::test]
async fn what_is_not_json_is_refused() {
    assert_eq!(refusal(r#"{"guests":1,"guests":2}"#.into()).await.0, 400);
    assert_eq!(post("text/plain", booking("2027-03-04")).await.0, 415);
}
