//! An axum handler that takes a contract, and answers a bad body with every violation.

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use contract_core::{Accepts, Contract, FailureKind, NoContext, Valid};

#[derive(Debug, Contract)]
#[contract(rule(ends_after_start, require = self.from < self.until, at = until))]
pub struct Booking {
    #[contract(format = email)]
    pub email: String,
    #[contract(range = 1..=8)]
    pub guests: u8,
    #[contract(format = date)]
    pub from: String,
    #[contract(format = date)]
    pub until: String,
}

/// Extracts any contract that needs no context. `Json<T>` runs the gates too, but refuses in plain text.
pub struct Checked<T>(pub Valid<T>);

impl<T: Accepts<NoContext>, S: Send + Sync> FromRequest<S> for Checked<T> {
    type Rejection = Response;

    async fn from_request(request: Request, state: &S) -> Result<Self, Response> {
        // A form on another site can post text, but not this type.
        let content_type = request.headers().get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let media_type = content_type.and_then(|value| value.split(';').next()).unwrap_or_default();
        if !media_type.trim().eq_ignore_ascii_case("application/json") {
            return Err(StatusCode::UNSUPPORTED_MEDIA_TYPE.into_response());
        }
        let body = Bytes::from_request(request, state).await.map_err(IntoResponse::into_response)?;
        T::from_json(&body[..]).map(Self).map_err(|failure| {
            let is_json = failure.kind() != FailureKind::Parse;
            let status = if is_json { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::BAD_REQUEST };
            (status, Json(failure)).into_response()
        })
    }
}

async fn book(Checked(booking): Checked<Booking>) -> (StatusCode, Json<Valid<Booking>>) {
    (StatusCode::CREATED, Json(booking))
}

pub fn app() -> Router {
    Router::new().route("/bookings", post(book))
}
