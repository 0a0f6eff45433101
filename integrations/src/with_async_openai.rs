//! async-openai sends the request; the schema and all four gates are ours.

use std::error::Error;

use async_openai::Client;
use async_openai::config::Config;
use async_openai::error::OpenAIError;
use contract_core::{Contract, Provider, Reply, Valid};
use serde_json::{Value, json};

#[derive(Debug, Contract)]
#[contract(context = str)]
pub struct Complaint {
    #[contract(quote_of = ctx)]
    pub evidence: String,
    #[contract(range = 1..=5)]
    pub severity: u8,
}

/// A reply that does not pass is a [`Failure`](contract_core::Failure).
pub async fn complaint_in(
    client: &Client<impl Config>,
    model: &str,
    review: &str,
) -> Result<Valid<Complaint>, Box<dyn Error + Send + Sync>> {
    let wire = Complaint::wire(Provider::OpenAiChat)?;
    let mut request = wire.request_fields();
    request["model"] = model.into();
    request["messages"] = json!([
        { "role": "system", "content": "Find the main complaint in this review." },
        { "role": "user", "content": review },
    ]);
    let reply = reply_of(client.chat().create_byot(request).await)?;
    Ok(wire.accept_with(&reply, review)?)
}

/// Puts the response back together, so that finish values, refusals and errors are read as the provider means them.
fn reply_of(answer: Result<Value, OpenAIError>) -> Result<Reply, http::Error> {
    let (status, body) = match answer {
        Ok(body) => (http::StatusCode::OK, body),
        Err(OpenAIError::ApiError(error)) => (error.status_code, json!({ "error": error.api_error })),
        Err(error) => return Ok(Reply::transport_error(error)),
    };
    Ok(Provider::OpenAiChat.read(&http::Response::builder().status(status).body(body.to_string())?))
}
