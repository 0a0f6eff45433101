//! The seven shapes that replies come in.
//!
//! Members come in any order, so a reader collects those of one object before it acts on any.

mod anthropic;
mod bedrock;
mod chat;
mod gemini;
mod interactions;
mod ollama;
mod responses;

use std::borrow::Cow;

use super::draft::Draft;
use super::errors::ProviderError;
use crate::json::{Fault, Pull, Pulled};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Envelope {
    Responses,
    Chat,
    Anthropic,
    Gemini,
    Interactions,
    Bedrock,
    Ollama,
}

impl Envelope {
    /// Reads a whole JSON body.
    pub(super) fn read_body(self, body: &str, draft: &mut Draft) -> Pulled {
        match self {
            Self::Responses => responses::body(body, draft),
            Self::Chat => chat::body(body, draft),
            Self::Anthropic => anthropic::body(body, draft),
            Self::Gemini => gemini::body(body, draft),
            Self::Interactions => interactions::body(body, draft),
            Self::Bedrock => bedrock::body(body, draft),
            Self::Ollama => ollama::body(body, draft),
        }
    }

    /// Reads one event of a stream, and says whether it is the last that can matter.
    pub(super) fn read_event(self, name: &str, data: &str, draft: &mut Draft) -> Pulled<bool> {
        if name == "error" {
            draft.fail(ProviderError::parse(data.as_bytes()));
            return Ok(false);
        }
        match data.trim_ascii() {
            "" => return Ok(false),
            "[DONE]" => return if draft.terminated { Ok(true) } else { Err(Fault::Value) },
            _ => {}
        }
        let length_at_end = draft.terminated.then_some(draft.text.len());
        match self {
            Self::Responses => responses::event(data, draft),
            Self::Chat => chat::event(data, draft),
            Self::Anthropic => anthropic::event(data, draft),
            Self::Gemini => gemini::event(data, draft),
            Self::Interactions => interactions::event(data, draft),
            Self::Bedrock => bedrock::event(name, data, draft),
            Self::Ollama => ollama::event(data, draft),
        }?;
        if length_at_end.is_some_and(|length| length < draft.text.len()) {
            return Err(Fault::Value);
        }
        // Elsewhere, usage or an error may follow the terminal event.
        Ok(draft.terminated
            && match self {
                Self::Responses | Self::Anthropic | Self::Interactions | Self::Ollama => true,
                Self::Bedrock => name == "metadata",
                Self::Chat | Self::Gemini => false,
            })
    }
}

/// Appends `more` to `text`, with no copy where it is the only piece.
#[inline]
fn join<'a>(text: &mut Cow<'a, str>, more: Cow<'a, str>) {
    if text.is_empty() { *text = more } else { text.to_mut().push_str(&more) }
}

/// Reads a part of a message, and calls `take` with its type and text if it is of one of the `wanted` types.
/// A part of any other type may hold anything.
#[inline]
fn read_part<'a>(json: &mut Pull<'a>, wanted: &[&str], take: impl FnOnce(&str, Cow<'a, str>)) -> Pulled {
    let (mut kind, mut text, mut is_odd) = (Cow::default(), Cow::default(), false);
    json.object(|json, key| match key {
        "type" => json.string(&mut kind),
        "text" | "refusal" => match json.peek() {
            b'"' => json.string(&mut text),
            first => json.skip().map(|()| is_odd |= first != b'n'),
        },
        _ => json.skip(),
    })?;
    match wanted.contains(&&*kind) {
        true if is_odd => return Err(Fault::Value),
        true => take(&kind, text),
        false => {}
    }
    Ok(())
}

/// Reads the index of a choice or a block.
#[inline]
fn read_index(json: &mut Pull<'_>, into: &mut u64) -> Pulled {
    *into = json.count()?.unwrap_or(0);
    Ok(())
}
