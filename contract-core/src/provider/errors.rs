//! Error bodies, and whether asking again can help.

use std::time::Duration;

use serde_json::Value;

use super::headers::seconds;
use super::reply::Completion::{self, Blocked, InvalidOutput, TransportFatal, TransportRetryable};
use super::reply::Ending;
use crate::failure::Cause;

/// Codes that outrank the HTTP status: a 429 can mean "out of money", and a 400 "the model wrote nonsense".
const DECISIVE: &[(&str, Completion)] = &[
    ("tool_use_failed", InvalidOutput),
    ("json_validate_failed", InvalidOutput),
    ("content_filter", Blocked),
    ("content_policy_violation", Blocked),
    ("bio_policy", Blocked),
    ("misalignment_policy_violation", Blocked),
    ("image_content_policy_violation", Blocked),
    ("insufficient_quota", TransportFatal),
    ("credit_balance_exhausted", TransportFatal),
    ("billing_not_active", TransportFatal),
    ("billing_hard_limit_reached", TransportFatal),
    ("organization_usage_limit_exceeded", TransportFatal),
    ("organization_spend_limit_exceeded", TransportFatal),
    ("project_spend_limit_exceeded", TransportFatal),
    ("api_key_spend_limit_exceeded", TransportFatal),
    ("enforced_spend_limit_reached", TransportFatal),
    ("contract_spend_limit_reached", TransportFatal),
    ("linked_organization_spend_limit_reached", TransportFatal),
    ("quota_exceeded", TransportFatal),
    ("payment_required", TransportFatal),
    ("invalid_api_key", TransportFatal),
    ("API_KEY_INVALID", TransportFatal),
    ("model_not_found", TransportFatal),
    ("invalid_json_schema", TransportFatal),
    ("invalid_function_parameters", TransportFatal),
];

/// Codes that are as final, and blame only this prompt.
const TOO_LONG: [&str; 2] = ["context_length_exceeded", "exceed_context_size_error"];

/// Inside a 200 there is no status to go by. A code with one of these in it may pass, whatever its broader type.
const PASSES: &[&str] = &["rate_limit", "slow_down", "server_error", "overloaded"];

/// And a code with one of these in it blames the request.
const BLAMES_REQUEST: &[&str] = &[
    "invalid",
    "image",
    "validation",
    "mismatch",
    "authentication",
    "permission",
    "accessdenied",
    "billing",
    "not_found",
    "notfound",
    "not_supported",
    "too_large",
    "servicequota",
];

/// An error in any provider's shape.
pub(super) struct ProviderError {
    body: Value,
    /// The status of the response, where that is not a success.
    pub status: Option<u16>,
    /// Bedrock names the kind of error outside the body.
    pub kind: Option<String>,
    pub should_retry: Option<bool>,
}

impl ProviderError {
    /// The most of a body that is not JSON, such as a proxy's page, to keep as the error's words.
    const EXCERPT: usize = 500;

    pub fn parse(body: &[u8]) -> Self {
        let body = match serde_json::from_slice(body) {
            Ok(Value::Array(items)) => items.into_iter().next().unwrap_or_default(),
            Ok(body) => body,
            Err(_) => String::from_utf8_lossy(&body[..body.len().min(Self::EXCERPT)]).trim().into(),
        };
        Self { body, status: None, kind: None, should_retry: None }
    }

    /// Whether the body has an `error` member.
    pub fn is_declared(&self) -> bool {
        !self.body["error"].is_null()
    }

    fn error(&self) -> &Value {
        self.body.get("error").filter(|error| error.is_object()).unwrap_or(&self.body)
    }

    fn details(&self) -> impl Iterator<Item = &Value> {
        self.error()["details"].as_array().into_iter().flatten()
    }

    fn codes(&self) -> impl Iterator<Item = &str> {
        let error = self.error();
        [&error["details"]["error_code"], &error["code"], &error["type"], &error["status"]]
            .into_iter()
            .chain(self.details().map(|detail| &detail["reason"]))
            .filter_map(Value::as_str)
            .chain(self.kind.as_deref())
    }

    fn status(&self) -> Option<u64> {
        let number = |code: &Value| code.as_u64().or_else(|| code.as_str()?.parse().ok());
        let stated = ["code", "status_code"].into_iter().filter_map(|key| number(&self.error()[key]));
        self.status.map(u64::from).into_iter().chain(stated.filter(|code| (400..600).contains(code))).next()
    }

    fn words(&self) -> String {
        let error = self.error();
        let places = [&error["message"], &error["Message"], &error["error"], &error["detail"], error];
        let words = places.into_iter().find(|words| !words.is_null());
        let words = words.map(|words| words.as_str().map_or_else(|| words.to_string(), str::to_owned));
        // OpenRouter's own message says only that its upstream failed.
        words
            .into_iter()
            .chain(error["metadata"]["raw"].as_str().map(str::to_owned))
            .collect::<Vec<_>>()
            .join(": ")
    }

    pub fn retry_delay(&self) -> Option<Duration> {
        self.details().find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?, 1.0))
    }

    pub fn request_id(&self) -> Option<String> {
        self.body["request_id"].as_str().map(str::to_owned)
    }

    /// What the model wrote, where the provider rejected it.
    pub fn failed_generation(&self) -> Option<&str> {
        self.error()["failed_generation"].as_str()
    }

    /// A cause that settles the matter, in words that are ours and so may be logged.
    fn decisive(&self) -> Option<(&'static str, Completion)> {
        let mut quotas = self.details().filter_map(|detail| detail["violations"].as_array()).flatten();
        if quotas.any(|quota| quota["quotaId"].as_str().is_some_and(|id| id.contains("PerDay"))) {
            return Some(("a daily quota is spent", TransportFatal));
        }
        if ["reasons", "flagged_input"].iter().any(|key| !self.error()["metadata"][key].is_null()) {
            return Some(("moderation flagged the prompt", Blocked));
        }
        let all = DECISIVE.iter().copied().chain(TOO_LONG.map(|code| (code, TransportFatal)));
        self.codes().find_map(|code| all.clone().find(|(known, _)| *known == code))
    }

    fn may_pass(&self) -> bool {
        self.should_retry.unwrap_or_else(|| match self.status() {
            Some(status) => matches!(status, 408 | 409 | 429 | 500 | 502..=504 | 506..),
            None => {
                let has = |parts: &[&str]| {
                    self.codes()
                        .map(str::to_ascii_lowercase)
                        .any(|code| parts.iter().any(|part| code.contains(part)))
                };
                has(PASSES) || !has(BLAMES_REQUEST)
            }
        })
    }

    pub fn ending(&self) -> Ending {
        let summary = match self.status() {
            Some(status @ 300..=399) => {
                format!("the server answered with a redirect (HTTP {status}), which is not followed")
            }
            Some(status @ (401 | 403)) => format!("the provider denied access (HTTP {status})"),
            Some(status) => format!("the provider answered with an error (HTTP {status})"),
            None => "the provider reported an error inside its reply".to_owned(),
        };
        match self.decisive() {
            Some((words, completion)) => Ending {
                cause: (completion == TransportFatal && !TOO_LONG.contains(&words))
                    .then_some(Cause::AnyPrompt),
                ..Ending::because(completion, format!("{summary}: {words}"))
            },
            None if self.may_pass() => Ending::because(TransportRetryable, summary),
            None => Ending::because(TransportFatal, summary),
        }
        .quoting(self.words())
    }
}
