//! Amazon Bedrock's Converse API.

use std::borrow::Cow;

use super::read_index;
use crate::json::{Pull, Pulled};
use crate::provider::Completion;
use crate::provider::draft::{CallParts, Draft, Tokens};

fn stop(draft: &mut Draft, stop_reason: &str) {
    let completion = match stop_reason {
        "end_turn" => Completion::Completed,
        "tool_use" => Completion::ToolCall,
        "stop_sequence" => draft.after_stop_sequence(),
        "max_tokens" | "model_context_window_exceeded" => Completion::Truncated,
        "guardrail_intervened" | "content_filtered" => Completion::Blocked,
        "malformed_model_output" | "malformed_tool_use" => Completion::InvalidOutput,
        _ => Completion::Unfinished,
    };
    draft.finish_as(stop_reason, completion, "");
}

/// A content block, or the start or a delta of one.
#[derive(Default)]
struct Block<'a> {
    text: Cow<'a, str>,
    call: Option<CallParts<'a>>,
}

impl<'a> Block<'a> {
    fn read(&mut self, json: &mut Pull<'a>) -> Pulled {
        json.object(|json, key| match key {
            "text" => json.string(&mut self.text),
            "toolUse" => json.object(|json, key| self.call.get_or_insert_default().read(json, key)),
            _ => json.skip(),
        })
    }
}

pub(super) fn body(text: &str, draft: &mut Draft) -> Pulled {
    let mut stop_reason = Cow::default();
    Pull::document(text, |json, key| match key {
        "output" => json.under("message", |json| json.under("content", |json| content(json, draft))),
        "stopReason" => json.string(&mut stop_reason),
        "usage" => usage(json, draft),
        _ => json.skip(),
    })?;
    stop(draft, &stop_reason);
    Ok(())
}

fn content(json: &mut Pull<'_>, draft: &mut Draft) -> Pulled {
    json.array(|json| {
        let mut block = Block::default();
        block.read(json)?;
        draft.add_text(block.text);
        block.call.into_iter().for_each(|call| draft.add_call(call));
        Ok(())
    })
}

pub(super) fn event(name: &str, text: &str, draft: &mut Draft) -> Pulled {
    let (mut index, mut block, mut stop_reason) = (0, Block::default(), Cow::default());
    Pull::document(text, |json, key| match key {
        "contentBlockIndex" => read_index(json, &mut index),
        "start" | "delta" => block.read(json),
        "stopReason" => json.string(&mut stop_reason),
        "usage" => usage(json, draft),
        _ => json.skip(),
    })?;
    match (name, block.call) {
        ("contentBlockStart", Some(call)) => draft.open_call(index, call),
        ("contentBlockDelta", Some(call)) => draft.add_arguments(index, &call.arguments),
        ("contentBlockDelta", None) => draft.add_text(block.text),
        ("messageStop", _) => {
            stop(draft, &stop_reason);
            draft.terminated = true;
        }
        _ => {}
    }
    Ok(())
}

fn usage(json: &mut Pull<'_>, draft: &mut Draft) -> Pulled {
    json.object(|json, key| match key {
        "inputTokens" => draft.read_tokens(json, Tokens::Input),
        "outputTokens" => draft.read_tokens(json, Tokens::Output),
        "cacheReadInputTokens" => draft.read_tokens(json, Tokens::CachedApart),
        "cacheWriteInputTokens" => draft.read_tokens(json, Tokens::CacheWrittenApart),
        _ => json.skip(),
    })
}
