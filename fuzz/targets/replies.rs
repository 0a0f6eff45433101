//! Every envelope and framing on any bytes: no panic, the same result in chunks, and no answer from broken JSON.

#![no_main]

use contract_core::{Provider::*, Reply};

fn essence(reply: &Reply) -> impl PartialEq + std::fmt::Debug {
    (reply.completion(), reply.partial_text(), reply.partial_tool_calls(), reply.metadata().usage)
}

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let framings = [
        "application/json",
        "text/event-stream",
        "application/x-ndjson",
        "application/vnd.amazon.eventstream",
    ];
    let heads = framings.map(|framing| (200, framing)).into_iter().chain([(429, framings[0])]);
    for (status, framing) in heads {
        let response =
            http::Response::builder().status(status).header("content-type", framing).body(body).unwrap();
        for provider in [OpenAi, OpenAiChat, Anthropic, Gemini, GeminiInteractions, Bedrock, Ollama] {
            let whole = provider.read(&response);
            let mut reader = provider.reader(response.status(), response.headers());
            body.chunks(1 + body.len() % 23).for_each(|chunk| _ = reader.push(chunk));
            assert_eq!(essence(&reader.finish()), essence(&whole), "{provider} {framing}");
            match whole.text() {
                Ok(_) => assert!(status == 200 && body.contains(&b'}')),
                Err(failure) => assert!(!failure.to_string().contains(char::is_control)),
            }
        }
    }
});
