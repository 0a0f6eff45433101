//! Anthropic's Messages API.

use std::borrow::Cow;

use super::read_index;
use crate::json::{Fault, Pull, Pulled};
use crate::provider::Completion;
use crate::provider::draft::{CallParts, Draft, Tokens};

/// A content block, or a delta: of a block or of the message.
#[derive(Default)]
struct Part<'a> {
    kind: Cow<'a, str>,
    text: Cow<'a, str>,
    call: CallParts<'a>,
    stop_reason: Cow<'a, str>,
    category: Cow<'a, str>,
    explanation: Cow<'a, str>,
    /// Whether a member that we read as a string is none, which only a type that we skip may have.
    is_odd: bool,
}

impl<'a> Part<'a> {
    fn read(&mut self, json: &mut Pull<'a>, key: &str) -> Pulled {
        match key {
            "type" => json.string(&mut self.kind),
            "text" | "partial_json" | "id" | "name" if !matches!(json.peek(), b'"' | b'n') => {
                json.skip().map(|()| self.is_odd = true)
            }
            "text" | "partial_json" => json.string(&mut self.text),
            "stop_reason" => json.string(&mut self.stop_reason),
            "stop_details" => json.object(|json, key| match key {
                "category" => json.string(&mut self.category),
                "explanation" => json.string(&mut self.explanation),
                _ => json.skip(),
            }),
            _ => self.call.read(json, key),
        }
    }

    /// `index` is the block's, in a stream.
    fn add_to(self, draft: &mut Draft, index: Option<u64>) -> Pulled {
        match (&*self.kind, index) {
            ("text" | "text_delta" | "tool_use" | "input_json_delta", _) if self.is_odd => {
                return Err(Fault::Value);
            }
            ("text" | "text_delta", _) => draft.add_text(self.text),
            ("tool_use", None) => draft.add_call(self.call),
            ("tool_use", Some(index)) => draft.open_call(index, self.call),
            ("input_json_delta", Some(index)) => draft.add_arguments(index, &self.text),
            // The calls so far are those of a model that then declined.
            ("fallback", _) => draft.forget_calls(),
            _ => self.stop(draft),
        }
        Ok(())
    }

    fn stop(&self, draft: &mut Draft) {
        let completion = match &*self.stop_reason {
            "tool_use" => Completion::ToolCall,
            "end_turn" | "stop_sequence" if !draft.calls.is_empty() => Completion::Unfinished,
            "end_turn" => Completion::Completed,
            "stop_sequence" => draft.after_stop_sequence(),
            "max_tokens" | "model_context_window_exceeded" => Completion::Truncated,
            "refusal" => Completion::Refused,
            "schema_enforcement_failed" => Completion::InvalidOutput,
            _ => Completion::Unfinished,
        };
        let explanation = match (&*self.category, &*self.explanation) {
            ("", only) | (only, "") => Cow::from(only),
            (category, explanation) => format!("{category}: {explanation}").into(),
        };
        draft.finish_as(&self.stop_reason, completion, &explanation);
    }
}

pub(super) fn body(text: &str, draft: &mut Draft) -> Pulled {
    let mut message = Part::default();
    Pull::document(text, |json, key| match key {
        "id" | "request_id" => draft.read_id(json),
        "model" => draft.read_model(json),
        "content" => json.array(|json| {
            let mut block = Part::default();
            json.object(|json, key| block.read(json, key)).and_then(|()| block.add_to(draft, None))
        }),
        "usage" => usage(json, draft),
        "error" => draft.read_error(json),
        _ => message.read(json, key),
    })?;
    message.stop(draft);
    Ok(())
}

pub(super) fn event(text: &str, draft: &mut Draft) -> Pulled {
    let (mut kind, mut index, mut part) = (Cow::default(), 0, Part::default());
    Pull::document(text, |json, key| match key {
        "type" => json.string(&mut kind),
        "index" => read_index(json, &mut index),
        "delta" | "content_block" => json.object(|json, key| part.read(json, key)),
        "message" => body(json.raw()?, draft),
        "usage" => usage(json, draft),
        "error" => draft.read_error(json),
        _ => json.skip(),
    })?;
    part.add_to(draft, Some(index))?;
    draft.terminated |= kind == "message_stop";
    Ok(())
}

fn usage(json: &mut Pull<'_>, draft: &mut Draft) -> Pulled {
    json.object(|json, key| match key {
        "input_tokens" => draft.read_tokens(json, Tokens::Input),
        "output_tokens" => draft.read_tokens(json, Tokens::Output),
        "cache_read_input_tokens" => draft.read_tokens(json, Tokens::CachedApart),
        "cache_creation_input_tokens" => draft.read_tokens(json, Tokens::CacheWrittenApart),
        _ => json.skip(),
    })
}
