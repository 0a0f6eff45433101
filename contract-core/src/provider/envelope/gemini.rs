//! Google's `generateContent` API.

use std::borrow::Cow;

use super::{join, read_index};
use crate::json::{Pull, Pulled};
use crate::provider::Completion;
use crate::provider::draft::{CallParts, Draft, Tokens};

pub(super) fn completion(finish_reason: &str) -> Completion {
    match finish_reason {
        "STOP" => Completion::Completed,
        "MAX_TOKENS" | "CONTINUATION" => Completion::Truncated,
        "SAFETY"
        | "RECITATION"
        | "LANGUAGE"
        | "BLOCKLIST"
        | "PROHIBITED_CONTENT"
        | "SPII"
        | "MODEL_ARMOR"
        | "ESCALATION"
        | "IMAGE_SAFETY"
        | "IMAGE_PROHIBITED_CONTENT"
        | "IMAGE_RECITATION"
        | "PUP_LIMITED_DISABLED" => Completion::Blocked,
        "MALFORMED_FUNCTION_CALL" | "MALFORMED_RESPONSE" | "TOO_MANY_TOOL_CALLS" | "UNEXPECTED_TOOL_CALL" => {
            Completion::InvalidOutput
        }
        "MISSING_THOUGHT_SIGNATURE" => Completion::TransportFatal,
        "OTHER" | "IMAGE_OTHER" | "NO_IMAGE" | "FINISH_REASON_UNSPECIFIED" => Completion::TransportRetryable,
        _ => Completion::Unfinished,
    }
}

pub(super) fn body(text: &str, draft: &mut Draft) -> Pulled {
    Pull::document(text, |json, key| match key {
        "responseId" => draft.read_id(json),
        "modelVersion" => draft.read_model(json),
        "candidates" => {
            let mut position = 0;
            json.array(|json| {
                position += 1;
                if position == 1 { candidate(json, draft) } else { json.skip() }
            })
        }
        "promptFeedback" => prompt_feedback(json, draft),
        "usageMetadata" => usage(json, draft),
        "error" => draft.read_error(json),
        _ => json.skip(),
    })
}

/// Each event is a whole response that holds the new parts.
pub(super) fn event(text: &str, draft: &mut Draft) -> Pulled {
    body(text, draft)?;
    draft.terminated = draft.has_ended();
    Ok(())
}

fn candidate(json: &mut Pull<'_>, draft: &mut Draft) -> Pulled {
    let (mut index, mut text, mut calls) = (0, Cow::default(), Vec::new());
    let (mut finish_reason, mut message) = Default::default();
    json.object(|json, key| match key {
        "index" => read_index(json, &mut index),
        "content" => json.under("parts", |json| json.array(|json| part(json, &mut text, &mut calls))),
        "finishReason" => json.string(&mut finish_reason),
        "finishMessage" => json.string(&mut message),
        _ => json.skip(),
    })?;
    if index == 0 {
        draft.add_text(text);
        calls.into_iter().for_each(|call| draft.add_call(call));
        draft.finish_as(&finish_reason, completion(&finish_reason), &message);
    }
    Ok(())
}

fn part<'a>(json: &mut Pull<'a>, answer: &mut Cow<'a, str>, calls: &mut Vec<CallParts<'a>>) -> Pulled {
    let (mut text, mut is_thought, mut call) = (Cow::default(), false, None::<CallParts<'_>>);
    json.object(|json, key| match key {
        "text" => json.string(&mut text),
        "thought" => json.flag().map(|flag| is_thought = flag),
        "functionCall" => json.object(|json, key| call.get_or_insert_default().read(json, key)),
        _ => json.skip(),
    })?;
    if !is_thought {
        join(answer, text);
        calls.extend(call);
    }
    Ok(())
}

fn prompt_feedback(json: &mut Pull<'_>, draft: &mut Draft) -> Pulled {
    let (mut reason, mut message) = Default::default();
    json.object(|json, key| match key {
        "blockReason" => json.string(&mut reason),
        "blockReasonMessage" => json.string(&mut message),
        _ => json.skip(),
    })?;
    draft.finish_as(&reason, Completion::Blocked, &message);
    Ok(())
}

fn usage(json: &mut Pull<'_>, draft: &mut Draft) -> Pulled {
    json.object(|json, key| match key {
        "promptTokenCount" => draft.read_tokens(json, Tokens::Input),
        "candidatesTokenCount" => draft.read_tokens(json, Tokens::Output),
        "cachedContentTokenCount" => draft.read_tokens(json, Tokens::Cached),
        "thoughtsTokenCount" => draft.read_tokens(json, Tokens::ReasoningApart),
        _ => json.skip(),
    })
}
