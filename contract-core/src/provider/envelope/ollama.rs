//! Ollama's own chat API.

use std::borrow::Cow;

use super::chat::Message;
use crate::json::{Pull, Pulled};
use crate::provider::Completion;
use crate::provider::draft::{Draft, Tokens};
use crate::provider::reply::Ending;

fn completion(done_reason: &str) -> Completion {
    match done_reason {
        "stop" => Completion::Completed,
        "length" => Completion::Truncated,
        _ => Completion::Unfinished,
    }
}

pub(super) fn body(text: &str, draft: &mut Draft) -> Pulled {
    // Ollama answers so when it stops a model that repeats itself.
    if read(text, draft)? == Some(false) {
        draft.end(Ending::because(Completion::Truncated, "the server stopped the model before it was done"));
    }
    Ok(())
}

pub(super) fn event(text: &str, draft: &mut Draft) -> Pulled {
    draft.terminated |= read(text, draft)? == Some(true);
    Ok(())
}

/// Gives the value of `done`.
fn read(text: &str, draft: &mut Draft) -> Pulled<Option<bool>> {
    let (mut message, mut done, mut done_reason) = (Message::default(), None, Cow::default());
    Pull::document(text, |json, key| match key {
        "model" => draft.read_model(json),
        "message" => message.read(json),
        "done" => json.flag().map(|flag| done = Some(flag)),
        "done_reason" => json.string(&mut done_reason),
        "prompt_eval_count" => draft.read_tokens(json, Tokens::Input),
        "eval_count" => draft.read_tokens(json, Tokens::Output),
        "error" => draft.read_error(json),
        _ => json.skip(),
    })?;
    message.add_whole_to(draft);
    if done == Some(true) {
        draft.finish_as(&done_reason, completion(&done_reason), "");
    }
    Ok(done)
}
