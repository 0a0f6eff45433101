use std::fs;
use std::path::Path;

use contract_core::{Completion, Provider};
use contract_tests::envelopes::response;

use crate::read;

#[test]
#[ignore = "needs ../shared/recorded"]
fn recorded_responses_are_classified_as_listed() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/recorded");
    let index = fs::read_to_string(folder.join("index.tsv")).unwrap();
    assert!(index.lines().count() > 50);
    for row in index.lines().skip(1) {
        let [file, api, status, expected, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let provider = match api {
            "openai_responses" => Provider::OpenAi,
            "openai_chat" => Provider::OpenAiChat,
            "anthropic_messages" => Provider::Anthropic,
            "gemini_generate_content" => Provider::Gemini,
            "gemini_interactions" => Provider::GeminiInteractions,
            "bedrock_converse" => Provider::Bedrock,
            "ollama_chat" => Provider::Ollama,
            _ => panic!("unknown API in {row}"),
        };
        let content_type = match file.rsplit('.').next() {
            Some("sse") => "text/event-stream",
            Some("ndjson") => "application/x-ndjson",
            _ => "application/json",
        };
        let reply = read(
            provider,
            &response(status.parse().unwrap(), content_type, fs::read(folder.join(file)).unwrap()),
        );
        assert_eq!(reply.completion().to_string(), expected, "{file}");

        let is_json = |text: &str| serde_json::from_str::<serde_json::Value>(text).is_ok();
        if let Ok(calls) = reply.tool_calls() {
            assert!(calls.iter().all(|call| !call.name().is_empty() && is_json(call.arguments())), "{file}");
            assert!(reply.metadata().usage.unwrap().output_tokens > 0, "{file}");
        }
        if reply.completion() == Completion::Completed && file.contains("structured") {
            assert!(is_json(reply.text().unwrap()), "{file}");
        }
        if matches!(expected, "refused" | "transport_fatal" | "transport_retryable") {
            assert!(reply.text().unwrap_err().detail().is_some(), "{file}");
        }
    }
}
