//! OpenAI's Responses API.

use std::borrow::Cow;

use super::{join, read_index, read_part};
use crate::json::{Pull, Pulled};
use crate::provider::Completion;
use crate::provider::draft::{CallParts, Draft, Tokens};
use crate::provider::errors::ProviderError;

fn completion(status: &str, reason: &str) -> Completion {
    match (status, reason) {
        ("completed", "") => Completion::Completed,
        (_, "max_output_tokens" | "max_messages" | "reasoning_deadline_exceeded") => Completion::Truncated,
        (_, "content_filter") => Completion::Blocked,
        ("failed", _) => Completion::TransportRetryable,
        _ => Completion::Unfinished,
    }
}

pub(super) fn body(text: &str, draft: &mut Draft) -> Pulled {
    let (mut status, mut reason, mut has_cut_item) = (Cow::default(), Cow::default(), false);
    Pull::document(text, |json, key| match key {
        "id" => draft.read_id(json),
        "model" => draft.read_model(json),
        "status" => json.string(&mut status),
        "incomplete_details" => json.under("reason", |json| json.string(&mut reason)),
        "error" => draft.read_error(json),
        "output" => json.array(|json| Item::read(json).map(|item| has_cut_item |= item.add_to(draft))),
        "usage" => usage(json, draft),
        _ => json.skip(),
    })?;
    draft.finish_as(&status, completion(&status, &reason), &reason);
    if has_cut_item {
        draft.finish_as("incomplete", Completion::Truncated, "");
    }
    Ok(())
}

pub(super) fn event(text: &str, draft: &mut Draft) -> Pulled {
    let (mut kind, mut delta, mut index) = (Cow::default(), Cow::default(), 0);
    let (mut response, mut is_commentary) = ("", false);
    Pull::document(text, |json, key| match key {
        "type" => json.string(&mut kind),
        "delta" if json.peek() == b'"' => json.string(&mut delta),
        "output_index" => read_index(json, &mut index),
        "item" => Item::read(json).map(|item| is_commentary = !item.is_final()),
        "response" => json.raw().map(|raw| response = raw),
        "error" => draft.read_error(json),
        _ => json.skip(),
    })?;
    match &*kind {
        "response.output_text.delta" if !draft.muted.contains(&index) => draft.add_text(delta),
        "response.output_item.added" if is_commentary => draft.muted.extend([index]),
        "response.created" => Pull::document(response, |json, key| match key {
            "id" => draft.read_id(json),
            "model" => draft.read_model(json),
            _ => json.skip(),
        })?,
        // The terminal event holds the whole response, so the deltas were only for display.
        "response.completed" | "response.incomplete" | "response.failed" => {
            let shown = std::mem::take(&mut draft.text);
            let read = body(response, draft);
            draft.final_text = Some(std::mem::replace(&mut draft.text, shown));
            read?;
            if kind != "response.completed" {
                draft.finish_as(&kind, Completion::Unfinished, "");
            }
            draft.terminated = true;
        }
        "error" => draft.fail(ProviderError::parse(text.as_bytes())),
        _ => {}
    }
    Ok(())
}

#[derive(Default)]
struct Item<'a> {
    kind: Cow<'a, str>,
    phase: Cow<'a, str>,
    status: Cow<'a, str>,
    text: Cow<'a, str>,
    refusal: Option<Cow<'a, str>>,
    call: CallParts<'a>,
}

impl<'a> Item<'a> {
    fn read(json: &mut Pull<'a>) -> Pulled<Self> {
        let mut item = Self::default();
        json.object(|json, key| match key {
            "type" => json.string(&mut item.kind),
            "phase" => json.string(&mut item.phase),
            "status" if json.peek() == b'"' => json.string(&mut item.status),
            "content" if json.peek() == b'[' => json.array(|json| item.read_part(json)),
            "call_id" => json.string(&mut item.call.id),
            "name" | "arguments" => item.call.read(json, key),
            _ => json.skip(),
        })?;
        Ok(item)
    }

    fn read_part(&mut self, json: &mut Pull<'a>) -> Pulled {
        read_part(json, &["output_text", "refusal"], |kind, text| {
            join(if kind == "refusal" { self.refusal.get_or_insert_default() } else { &mut self.text }, text);
        })
    }

    fn is_final(&self) -> bool {
        matches!(&*self.phase, "" | "final_answer")
    }

    /// Says whether it is a part of the answer that was cut.
    fn add_to(self, draft: &mut Draft) -> bool {
        if let Some(words) = &self.refusal {
            draft.add_refusal(words);
        }
        match &*self.kind {
            "message" if self.is_final() => draft.add_text(self.text),
            "function_call" => draft.add_call(self.call),
            _ => return false,
        }
        self.status == "incomplete"
    }
}

fn usage(json: &mut Pull<'_>, draft: &mut Draft) -> Pulled {
    json.object(|json, key| match key {
        "input_tokens" => draft.read_tokens(json, Tokens::Input),
        "output_tokens" => draft.read_tokens(json, Tokens::Output),
        "input_tokens_details" => json.under("cached_tokens", |json| draft.read_tokens(json, Tokens::Cached)),
        "output_tokens_details" => {
            json.under("reasoning_tokens", |json| draft.read_tokens(json, Tokens::Reasoning))
        }
        _ => json.skip(),
    })
}
