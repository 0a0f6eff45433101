//! Servers on loopback.

use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::net::TcpListener;

/// Serves `app` until the test ends, and gives its URL.
pub async fn serve(app: Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, app).into_future());
    url
}

/// A client that no proxy of the environment takes off this machine.
pub fn direct_client() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().build().unwrap()
}

/// Stands in for a chat completions API.
pub struct Model {
    pub url: String,
    pub requests: Arc<Mutex<Vec<Value>>>,
}

impl Model {
    /// Gives each answer in turn.
    pub async fn answering(answers: Vec<(StatusCode, Value)>) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = Arc::clone(&requests);
        let answer = move |Json(request): Json<Value>| async move {
            let mut seen = seen.lock().unwrap();
            let (status, body) = answers[seen.len()].clone();
            seen.push(request);
            (status, Json(body))
        };
        Self { url: serve(Router::new().fallback(answer)).await, requests }
    }
}

pub fn completion(message: Value, finish_reason: &str) -> (StatusCode, Value) {
    let body = json!({
        "id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "test",
        "choices": [{ "index": 0, "message": message, "finish_reason": finish_reason }],
        "usage": { "prompt_tokens": 3, "completion_tokens": 4, "total_tokens": 7 },
    });
    (StatusCode::OK, body)
}
