//! OpenAI's Chat Completions, and the servers that copy it.

use std::borrow::Cow;

use super::{gemini, join, read_index, read_part};
use crate::json::{Pull, Pulled};
use crate::provider::draft::{CallParts, Draft, Tokens};
use crate::provider::{Completion, ToolCall};

fn completion(finish_reason: &str) -> Completion {
    match finish_reason {
        "stop" => Completion::Completed,
        "tool_calls" | "function_call" => Completion::ToolCall,
        "length" | "model_length" => Completion::Truncated,
        "content_filter" => Completion::Blocked,
        "error" | "abort" | "aborted" | "insufficient_system_resource" => Completion::TransportRetryable,
        _ => Completion::Unfinished,
    }
}

/// What OpenRouter's upstream said, if that is known to be no success. OpenRouter may still call it one.
fn native_failure(finish_reason: &str) -> Option<Completion> {
    let known = match finish_reason {
        "max_tokens" | "max_output_tokens" | "model_context_window_exceeded" => [Completion::Truncated; 2],
        "refusal" => [Completion::Refused; 2],
        other => [completion(other), gemini::completion(other)],
    };
    known.into_iter().find(|known| known.failure_kind().is_some() && *known != Completion::Unfinished)
}

pub(super) fn body(text: &str, draft: &mut Draft) -> Pulled {
    read(text, draft, false)
}

pub(super) fn event(text: &str, draft: &mut Draft) -> Pulled {
    read(text, draft, true)?;
    draft.terminated = draft.has_ended();
    Ok(())
}

fn read(text: &str, draft: &mut Draft, streamed: bool) -> Pulled {
    let mut finish_reason = Cow::default();
    // Each event of a stream starts with the same id, model and so on, which need be read only once.
    let known = if text.starts_with(&draft.preamble) { draft.preamble.len() } else { 0 };
    Pull::document_from(text, known, |json, key| match key {
        "id" => draft.read_id(json),
        "model" => draft.read_model(json),
        "choices" => {
            if streamed && draft.preamble.is_empty() {
                draft.preamble.push_str(&text[..json.member_start()]);
            }
            let mut position = 0;
            json.array(|json| {
                position += 1;
                if position > 1 && !streamed {
                    json.skip()
                } else {
                    choice(json, draft, streamed, &mut finish_reason)
                }
            })
        }
        "usage" => usage(json, draft),
        "x_groq" => json.under("usage", |json| usage(json, draft)),
        "error" => draft.read_error(json),
        _ => json.skip(),
    })?;
    // Last, so that an `error` member gets to say more than the finish value `error` does.
    draft.finish_as(&finish_reason, completion(&finish_reason), "");
    Ok(())
}

#[derive(Default)]
pub(super) struct Message<'a> {
    content: Cow<'a, str>,
    refusal: Cow<'a, str>,
    /// Each with its index, where it is a fragment in a stream.
    calls: Vec<(u64, CallParts<'a>)>,
}

impl<'a> Message<'a> {
    #[inline]
    pub fn read(&mut self, json: &mut Pull<'a>) -> Pulled {
        json.object(|json, key| match key {
            "content" if json.peek() == b'[' => json.array(|json| {
                read_part(json, &["text", "refusal"], |kind, text| {
                    join(if kind == "refusal" { &mut self.refusal } else { &mut self.content }, text);
                })
            }),
            "content" => json.string(&mut self.content),
            "refusal" if self.refusal.is_empty() => json.string(&mut self.refusal),
            "tool_calls" => json.array(|json| self.read_call(json)),
            "function_call" if json.peek() == b'{' => self.read_call(json),
            _ => json.skip(),
        })
    }

    fn read_call(&mut self, json: &mut Pull<'a>) -> Pulled {
        let (mut index, mut call) = (0, CallParts::default());
        json.object(|json, key| match key {
            "index" => read_index(json, &mut index),
            "function" => json.object(|json, key| call.read(json, key)),
            _ => call.read(json, key),
        })?;
        self.calls.push((index, call));
        Ok(())
    }

    /// Adds a message whose calls are whole.
    pub fn add_whole_to(mut self, draft: &mut Draft) {
        self.calls.drain(..).for_each(|(_, call)| draft.add_call(call));
        self.add_to(draft);
    }

    /// Adds a message whose calls may be fragments.
    #[inline]
    fn add_to(self, draft: &mut Draft) {
        draft.add_text(self.content);
        if !self.refusal.is_empty() {
            draft.add_refusal(&self.refusal);
        }
        for (index, parts) in self.calls {
            // Some servers number every call 0, or none at all. A new id or name starts a new call, and so does
            // any name where there are no ids.
            let goes_on = |call: &ToolCall| {
                let is_renamed = !parts.name.is_empty() && !call.name.is_empty() && parts.name != call.name;
                !is_renamed
                    && if parts.id.is_empty() {
                        parts.name.is_empty() || !call.id.is_empty()
                    } else {
                        parts.id == call.id
                    }
            };
            match draft.call_at(index).filter(|call| goes_on(call)) {
                Some(call) => {
                    if call.name.is_empty() {
                        call.name = parts.name.into_owned();
                    }
                    draft.add_arguments(index, &parts.arguments);
                }
                None => draft.open_call(index, parts),
            }
        }
    }
}

#[inline]
fn choice<'a>(
    json: &mut Pull<'a>,
    draft: &mut Draft,
    streamed: bool,
    finish_reason: &mut Cow<'a, str>,
) -> Pulled {
    let (mut index, mut message) = (0, Message::default());
    let (mut finish, mut native) = (Cow::default(), Cow::default());
    json.object(|json, key| match key {
        "index" => read_index(json, &mut index),
        "delta" | "message" => message.read(json),
        "finish_reason" => json.string(&mut finish),
        "native_finish_reason" if json.peek() == b'"' => json.string(&mut native),
        "error" => draft.read_error(json),
        _ => json.skip(),
    })?;
    if index == 0 {
        if streamed {
            message.add_to(draft)
        } else {
            message.add_whole_to(draft)
        }
        if !native.is_empty()
            && completion(&finish).failure_kind().is_none()
            && let Some(failure) = native_failure(&native)
        {
            draft.finish_as(&native, failure, "");
        }
        *finish_reason = finish;
    }
    Ok(())
}

fn usage(json: &mut Pull<'_>, draft: &mut Draft) -> Pulled {
    json.object(|json, key| match key {
        "prompt_tokens" => draft.read_tokens(json, Tokens::Input),
        "completion_tokens" => draft.read_tokens(json, Tokens::Output),
        "total_tokens" => draft.read_tokens(json, Tokens::Total),
        "prompt_tokens_details" => {
            json.under("cached_tokens", |json| draft.read_tokens(json, Tokens::Cached))
        }
        "completion_tokens_details" => {
            json.under("reasoning_tokens", |json| draft.read_tokens(json, Tokens::Reasoning))
        }
        _ => json.skip(),
    })
}
