//! Google's Interactions API.

use std::borrow::Cow;

use super::{join, read_index, read_part};
use crate::json::{Pull, Pulled};
use crate::provider::Completion;
use crate::provider::draft::{CallParts, Draft, Tokens};

fn completion(status: &str) -> Completion {
    match status {
        "completed" => Completion::Completed,
        "requires_action" => Completion::ToolCall,
        "incomplete" | "requires_continuation" | "budget_exceeded" => Completion::Truncated,
        "failed" => Completion::TransportRetryable,
        _ => Completion::Unfinished,
    }
}

/// A step, or a delta of one.
#[derive(Default)]
struct Step<'a> {
    kind: Cow<'a, str>,
    text: Cow<'a, str>,
    call: CallParts<'a>,
}

impl<'a> Step<'a> {
    fn read(&mut self, json: &mut Pull<'a>) -> Pulled {
        json.object(|json, key| match key {
            "type" => json.string(&mut self.kind),
            "text" | "content" if json.peek() == b'[' => {
                json.array(|json| read_part(json, &["text"], |_, text| join(&mut self.text, text)))
            }
            "text" | "content" if json.peek() != b'{' => json.string(&mut self.text),
            _ => self.call.read(json, key),
        })
    }
}

pub(super) fn body(text: &str, draft: &mut Draft) -> Pulled {
    let status = interaction(text, draft, true)?;
    draft.finish_as(&status, completion(&status), "");
    Ok(())
}

/// Gives the status.
fn interaction<'a>(text: &'a str, draft: &mut Draft, with_steps: bool) -> Pulled<Cow<'a, str>> {
    let mut status = Cow::default();
    Pull::document(text, |json, key| match key {
        "id" => draft.read_id(json),
        "model" => draft.read_model(json),
        "status" => json.string(&mut status),
        "steps" if with_steps => json.array(|json| {
            let mut step = Step::default();
            step.read(json)?;
            match &*step.kind {
                "model_output" => draft.add_text(step.text),
                "function_call" => draft.add_call(step.call),
                _ => {}
            }
            Ok(())
        }),
        "usage" => usage(json, draft),
        "error" => draft.read_error(json),
        "errors" => json.array(|json| draft.read_error(json)),
        _ => json.skip(),
    })?;
    Ok(status)
}

pub(super) fn event(text: &str, draft: &mut Draft) -> Pulled {
    let (mut kind, mut status, mut index, mut step) = (Cow::default(), Cow::default(), 0, Step::default());
    Pull::document(text, |json, key| match key {
        "event_type" => json.string(&mut kind),
        "index" => read_index(json, &mut index),
        "step" | "delta" => step.read(json),
        "interaction" => interaction(json.raw()?, draft, false).map(|read| status = read),
        "error" => draft.read_error(json),
        _ => json.skip(),
    })?;
    match (&*kind, &*step.kind) {
        ("step.start", "model_output") => draft.add_text(step.text),
        ("step.start", "function_call") => draft.open_call(index, step.call),
        ("step.start", _) => draft.muted.extend([index]),
        ("step.delta", "text") if !draft.muted.contains(&index) => draft.add_text(step.text),
        ("step.delta", "arguments_delta") => draft.add_arguments(index, &step.call.arguments),
        ("interaction.completed", _) => {
            draft.finish_as(&status, completion(&status), "");
            draft.terminated = true;
        }
        _ => {}
    }
    Ok(())
}

fn usage(json: &mut Pull<'_>, draft: &mut Draft) -> Pulled {
    json.object(|json, key| match key {
        "total_input_tokens" => draft.read_tokens(json, Tokens::Input),
        "total_output_tokens" => draft.read_tokens(json, Tokens::Output),
        "total_cached_tokens" => draft.read_tokens(json, Tokens::Cached),
        "total_thought_tokens" => draft.read_tokens(json, Tokens::ReasoningApart),
        _ => json.skip(),
    })
}
