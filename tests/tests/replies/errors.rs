use std::time::Duration;

use contract_core::Completion::*;
use contract_core::Provider::*;
use contract_core::{Completion, Provider};
use contract_tests::envelopes::{error, json_response, response, with_header};
use serde_json::json;

use crate::read;

#[test]
fn the_status_decides_where_the_body_does_not() {
    let classes: [(Completion, &[u16]); 2] = [
        (TransportRetryable, &[408, 409, 429, 500, 502, 503, 504, 529]),
        (TransportFatal, &[301, 307, 400, 401, 402, 403, 404, 413, 422, 424, 501]),
    ];
    for provider in Provider::ALL {
        for (completion, status) in
            classes.iter().flat_map(|(class, all)| all.iter().map(move |status| (*class, *status)))
        {
            assert_eq!(read(provider, &error(status, "other")).completion(), completion, "{status}");
            assert_eq!(
                read(provider, &response(status, "text/html", "<h1>Oops</h1>")).completion(),
                completion
            );
        }
    }
}

#[test]
fn a_429_can_mean_out_of_money() {
    let codes = "insufficient_quota credit_balance_exhausted billing_not_active billing_hard_limit_reached \
        organization_usage_limit_exceeded organization_spend_limit_exceeded project_spend_limit_exceeded \
        api_key_spend_limit_exceeded quota_exceeded payment_required enforced_spend_limit_reached \
        contract_spend_limit_reached linked_organization_spend_limit_reached";
    for code in codes.split_whitespace() {
        for error in [
            json!({"code": code}),
            json!({"type": code}),
            json!({"type": "rate_limit_error", "details": {"error_code": code}}),
        ] {
            let failure = read(OpenAi, &json_response(429, &json!({"error": error}))).text().unwrap_err();
            assert_eq!(failure.kind(), contract_core::FailureKind::Request, "{error}");
            assert!(failure.to_string().contains(code));
        }
    }
}

#[test]
fn every_shape_of_error_body_gives_its_class_and_words() {
    let quota = |id: &str| json!({"error": {"code": 429, "message": "words", "details": [{"violations": [{"quotaId": id}]}]}});
    let table = [
        (
            Azure,
            400,
            Blocked,
            json!({"error": {"code": "content_filter", "message": "words", "innererror": {}}}),
        ),
        (Azure, 429, TransportRetryable, json!({"error": {"code": "RateLimitReached", "message": "words"}})),
        (
            Groq,
            400,
            InvalidOutput,
            json!({"error": {"code": "json_validate_failed", "message": "words", "failed_generation": "{"}}),
        ),
        (Mistral, 500, TransportRetryable, json!({"object": "error", "message": "words", "code": "1000"})),
        (Mistral, 401, TransportFatal, json!({"detail": "words"})),
        (XAi, 400, TransportFatal, json!({"code": "Client specified an invalid argument", "error": "words"})),
        (
            OpenRouter,
            403,
            Blocked,
            json!({"error": {"code": 403, "message": "words", "metadata": {"reasons": ["x"]}}}),
        ),
        (OpenRouter, 200, TransportFatal, json!({"error": {"code": 402, "message": "words"}})),
        (OpenRouter, 200, TransportRetryable, json!({"error": {"code": 502, "message": "words"}})),
        (
            OpenRouter,
            200,
            TransportFatal,
            json!({"choices": [{"finish_reason": "error", "error": {"code": 400, "message": "words"}}]}),
        ),
        (
            Anthropic,
            529,
            TransportRetryable,
            json!({"type": "error", "error": {"type": "overloaded_error", "message": "words"}}),
        ),
        (Gemini, 429, TransportRetryable, quota("RequestsPerMinute")),
        (Gemini, 429, TransportFatal, quota("RequestsPerDayPerProject")),
        (GeminiInteractions, 400, TransportFatal, json!([{"error": {"code": 400, "message": "words"}}])),
        (
            GeminiInteractions,
            200,
            TransportFatal,
            json!({"status": "failed", "errors": [{"code": "invalid_request", "message": "words"}]}),
        ),
        (Bedrock, 403, TransportFatal, json!({"Message": "words"})),
        (
            LlamaCpp,
            503,
            TransportRetryable,
            json!({"error": {"code": 503, "message": "words", "type": "unavailable_error"}}),
        ),
        (Ollama, 404, TransportFatal, json!({"error": "words"})),
    ];
    for (provider, status, completion, body) in table {
        let reply = read(provider, &json_response(status, &body));
        let failure = reply.text().unwrap_err();
        assert_eq!((reply.completion(), failure.detail()), (completion, Some("words")), "{body}");
        assert!(!format!("{failure} {failure:?} {}", json!(failure)).contains("words"));
    }
}

#[test]
fn a_failed_response_is_classed_by_its_code() {
    let table = [
        (TransportRetryable, "server_error rate_limit_exceeded vector_store_timeout"),
        (Blocked, "bio_policy misalignment_policy_violation image_content_policy_violation"),
        (TransportFatal, "invalid_prompt data_residency_mismatch image_too_small insufficient_quota"),
    ];
    for (completion, codes) in table {
        for code in codes.split(' ') {
            let body = json!({"status": "failed", "error": {"code": code}, "output": []});
            assert_eq!(read(OpenAi, &json_response(200, &body)).completion(), completion, "{code}");
        }
    }
}

#[test]
fn the_server_may_say_whether_to_retry() {
    assert_eq!(
        read(OpenAi, &with_header(error(500, ""), "x-should-retry", "false")).completion(),
        TransportFatal
    );
    assert_eq!(
        read(OpenAi, &with_header(error(400, ""), "x-should-retry", "true")).completion(),
        TransportRetryable
    );
}

#[test]
fn every_form_of_retry_delay_is_read() {
    let (now, later) = ("Sat, 02 Jan 2027 10:00:00 GMT", "Sat, 02 Jan 2027 10:00:09 GMT");
    let table: [(&[(&str, &str)], _); 11] = [
        (&[("retry-after", "3")], Some(3000)),
        (&[("retry-after", "1.5")], Some(1500)),
        (&[("retry-after", later), ("date", now)], Some(9000)),
        (&[("retry-after", "Thu, 01 Jan 2015 00:00:00 GMT")], Some(0)),
        (&[("retry-after-ms", "250"), ("retry-after", "1")], Some(250)),
        (&[("retry-after-ms", "0"), ("retry-after", "1")], Some(1000)),
        (&[("x-amz-retry-after", "700")], Some(700)),
        (&[("retry-after", "1e99")], Some(Duration::MAX.as_millis())),
        (&[("retry-after", "-1")], None),
        (&[("retry-after", "NaN")], None),
        (&[("retry-after", "soon")], None),
    ];
    for (headers, milliseconds) in table {
        let response =
            headers.iter().fold(error(429, ""), |response, (name, value)| with_header(response, name, value));
        let delay = read(OpenAi, &response).text().unwrap_err().retry_after();
        assert_eq!(delay.map(|delay| delay.as_millis()), milliseconds, "{headers:?}");
    }
    let body = json!({"error": {"details": [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "2.5s"}]}});
    assert_eq!(
        read(Gemini, &json_response(429, &body)).metadata().retry_after,
        Some(Duration::from_millis(2500))
    );
}

#[test]
fn the_code_of_an_error_inside_a_200_outranks_its_type() {
    let table = [
        (TransportRetryable, json!({"code": "rate_limit_exceeded", "type": "invalid_request_error"})),
        (TransportRetryable, json!({"code": "429", "type": "invalid_request_error"})),
        (TransportFatal, json!({"code": "401", "type": "None"})),
    ];
    for (completion, error) in table {
        assert_eq!(
            read(OpenAiChat, &json_response(200, &json!({"error": error}))).completion(),
            completion,
            "{error}"
        );
    }
}
