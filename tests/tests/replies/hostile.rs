use contract_core::{Completion, Provider};
use contract_tests::envelopes::{answer, calling, error, events, response, stream};

use crate::read;

#[test]
fn a_body_that_is_cut_or_goes_on_is_never_an_answer() {
    for provider in Provider::ALL {
        let mut response = answer(provider, "{}");
        response.body_mut().push(b'}');
        assert_eq!(read(provider, &response).completion(), Completion::TransportRetryable);
        response.body_mut().pop();
        while response.body_mut().pop().is_some() {
            assert_eq!(provider.read(&response).completion(), Completion::TransportRetryable);
        }
    }
}

#[test]
fn other_things_that_come_with_a_200_are_transport_failures() {
    let deep = format!("{{\"x\":{}", "[".repeat(100_000));
    for provider in Provider::ALL {
        for body in ["", "null", "[]", "{}", "42", "<html>Sign in</html>", &deep] {
            assert_eq!(
                provider.read(&response(200, "application/json", body)).completion(),
                Completion::TransportRetryable
            );
        }
    }
}

#[test]
fn damaged_responses_never_panic_and_do_not_depend_on_chunks() {
    let mut random = fastrand::Rng::with_seed(4);
    let splinters: [&[u8]; 10] =
        [b"\"", b"\\", b"{", b"]", b"null", b"\n", b"\r", b"\\ud800", b"\xf0\x9f", b"99999999999999999999"];
    for provider in Provider::ALL {
        let samples = [
            answer(provider, "{\"é\":1}"),
            calling(provider, &[("a", "{\"n\":[1]}")]),
            stream(provider, &events(provider, &["é", "😀"])),
            error(429, "slow_down"),
        ];
        for _ in 0..300 {
            let mut response = random.choice(&samples).unwrap().clone();
            for _ in 0..random.usize(1..3) {
                let body = response.body_mut();
                let start = random.usize(..body.len());
                let end = (start + random.usize(..6)).min(body.len());
                body.splice(start..end, random.choice(splinters).unwrap().iter().copied());
            }
            let is_json = response.headers()["content-type"] == "application/json";
            // A lone surrogate or a bad escape may stand in a part that is skipped.
            let is_sound = response.body().contains(&b'\\')
                || serde_json::from_slice::<serde::de::IgnoredAny>(response.body()).is_ok();
            let passed = read(provider, &response).tool_calls().is_ok();
            assert!(!passed || !is_json || is_sound, "{}", String::from_utf8_lossy(response.body()));
        }
    }
}

#[test]
fn any_text_comes_out_of_its_envelope_as_it_went_in() {
    let mut random = fastrand::Rng::with_seed(6);
    let pieces = ["\"", "\"", "\",\"", "a", "key", "a longer run of text", "é", "😀", "\\", "\n", "\u{1}"];
    for _ in 0..3000 {
        let kinds = random.usize(1..=pieces.len());
        let text: String = (0..random.usize(..80)).map(|_| pieces[random.usize(..kinds)]).collect();
        assert_eq!(Provider::Vllm.read(&answer(Provider::Vllm, &text)).text().unwrap(), text);
    }
}
