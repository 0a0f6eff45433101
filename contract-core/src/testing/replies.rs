//! Canned replies.

use crate::{Completion, Metadata, Reply, ToolCall, Usage};

/// A reply that ends in `completion`, with a model, a request id and usage.
///
/// `text` is what the model wrote. It is there even where the reply is truncated or invalid, so that a test can
/// show that such text is never used. A tool call is to the tool `tool`, with `text` as its arguments.
///
/// ```
/// use contract_core::{Completion, FailureKind, testing};
///
/// let reply = testing::reply(Completion::Truncated, r#"{"total":12}"#);
/// assert_eq!(reply.text().unwrap_err().kind(), FailureKind::Incomplete);
/// ```
pub fn reply(completion: Completion, text: &str) -> Reply {
    let reply = match completion {
        Completion::Completed => Reply::completed(text),
        Completion::ToolCall => Reply::called([ToolCall::new("call_0", "tool", text)]),
        Completion::Truncated => Reply::truncated(text),
        Completion::Unfinished => Reply::unfinished("paused"),
        Completion::Refused => Reply::refused("I cannot help with that."),
        Completion::Blocked => Reply::blocked("safety"),
        Completion::InvalidOutput => Reply::invalid_output(text),
        Completion::TransportRetryable => return Reply::transport_error("the server is overloaded"),
        Completion::TransportFatal => return Reply::request_error("the API key is not valid"),
    };
    reply.with_metadata(Metadata {
        model: Some("canned-model".into()),
        request_id: Some("canned-request".into()),
        usage: Some(Usage { input_tokens: 100, output_tokens: 20, ..Usage::default() }),
        ..Metadata::default()
    })
}

/// One [`reply`] for each way that a reply can end.
pub fn replies(text: &str) -> Vec<Reply> {
    use Completion as C;
    let endings = [
        C::Completed,
        C::ToolCall,
        C::Truncated,
        C::Unfinished,
        C::Refused,
        C::Blocked,
        C::InvalidOutput,
        C::TransportRetryable,
        C::TransportFatal,
    ];
    endings.map(|completion| reply(completion, text)).into()
}
