//! One request to a model, and its body in each envelope.

use std::fmt;
use std::sync::Arc;

use serde_json::{Value, json};

use super::Provider;
use super::envelope::Envelope;

/// One message of a conversation. `Debug` shows no text.
#[derive(Clone, PartialEq, Eq)]
pub struct Turn {
    from_user: bool,
    text: Arc<str>,
}

impl Turn {
    /// What the user said.
    pub fn user(text: impl AsRef<str>) -> Self {
        Self { from_user: true, text: text.as_ref().into() }
    }

    /// What the model said.
    pub fn assistant(text: impl AsRef<str>) -> Self {
        Self { from_user: false, text: text.as_ref().into() }
    }

    /// `"user"` or `"assistant"`.
    pub fn role(&self) -> &'static str {
        if self.from_user { "user" } else { "assistant" }
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// `turns` as every provider takes them: no blank one of the assistant's, and the two roles in alternation.
    pub(crate) fn alternating<'a>(turns: impl Iterator<Item = &'a Self>) -> Vec<Self> {
        let spoken: Vec<_> = turns.filter(|turn| turn.from_user || !turn.text.trim().is_empty()).collect();
        let joined = |same: &[&Self]| match same {
            [only] => (*only).clone(),
            _ => Self {
                text: same.iter().map(|turn| turn.text()).collect::<Vec<_>>().join("\n\n").into(),
                ..*same[0]
            },
        };
        spoken.chunk_by(|a, b| a.from_user == b.from_user).map(joined).collect()
    }
}

impl fmt::Debug for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Turn").field("role", &self.role()).finish_non_exhaustive()
    }
}

/// What a run wants sent. [`Endpoint::http_request`](crate::Endpoint::http_request) makes HTTP of it; users of
/// another SDK read its parts. `Debug` shows no text.
#[derive(Clone)]
pub struct Request {
    pub(crate) provider: Provider,
    pub(crate) model: String,
    pub(crate) system: String,
    pub(crate) turns: Vec<Turn>,
    /// The schema or the tools.
    pub(crate) fields: Value,
    /// The user's own fields, as JSON merge patches in the order that they apply.
    pub(crate) patches: Vec<Value>,
    pub(crate) max_output_tokens: Option<u32>,
    pub(crate) temperature: Option<f64>,
    pub(crate) streaming: bool,
}

impl Request {
    /// Anthropic has no cap of its own. This one, and twice this one, suit every model with structured output.
    const ANTHROPIC_CAP: u32 = 16_000;

    /// Who it is for.
    pub fn provider(&self) -> Provider {
        self.provider
    }

    /// The model's name.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// The system text, with `wire.prompt()` where the provider does not show the schema to the model.
    pub fn system(&self) -> Option<&str> {
        Some(self.system.as_str()).filter(|text| !text.is_empty())
    }

    /// The conversation, which ends with a turn of the user's.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// The output budget, where there is one.
    pub fn max_output_tokens(&self) -> Option<u32> {
        self.max_output_tokens
    }

    /// Whether it asks for a stream.
    pub fn is_streaming(&self) -> bool {
        self.streaming
    }

    /// The whole body, in the provider's envelope.
    pub fn body(&self) -> Value {
        let mut body = self.conversation();
        let row = self.provider.row();
        if !matches!(row.envelope, Envelope::Gemini | Envelope::Bedrock) {
            body["model"] = self.model.as_str().into();
            // Ollama streams unless it is told not to.
            if self.streaming || row.envelope == Envelope::Ollama {
                body["stream"] = self.streaming.into();
            }
        }
        if self.streaming && row.stream_options {
            body["stream_options"]["include_usage"] = true.into();
        }
        if row.store_switch {
            body["store"] = false.into();
        }
        for (key, value) in self.fields.as_object().into_iter().flatten() {
            body[key] = value.clone();
        }
        if let Some(temperature) = self.temperature {
            *place(&mut body, &self.temperature_field()) = temperature.into();
        }
        self.patches.iter().for_each(|patch| merge(&mut body, patch));
        // Last, so that a raised budget is never patched back to the one that ran out.
        if let Some(tokens) = self.max_output_tokens {
            *place(&mut body, row.cap_field) = tokens.into();
        }
        body
    }

    /// Takes up the settings that were made through extra fields, or that the provider requires.
    pub(crate) fn settle(&mut self) {
        let mut extra = json!({});
        self.patches.iter().for_each(|patch| merge(&mut extra, patch));
        let patched_cap =
            place(&mut extra, self.provider.row().cap_field).as_u64().and_then(|cap| cap.try_into().ok());
        let required_cap = (self.provider == Provider::Anthropic).then_some(Self::ANTHROPIC_CAP);
        self.max_output_tokens = self.max_output_tokens.or(patched_cap).or(required_cap);
        self.temperature = place(&mut extra, &self.temperature_field()).as_f64().or(self.temperature);
    }

    /// Every envelope has it beside the output cap.
    fn temperature_field(&self) -> Vec<&'static str> {
        let cap_field = self.provider.row().cap_field;
        [&cap_field[..cap_field.len() - 1], &["temperature"]].concat()
    }

    fn conversation(&self) -> Value {
        let each = |turn: fn(&Turn) -> Value| self.turns.iter().map(turn).collect::<Vec<_>>();
        let message = |turn: &Turn| json!({"role": turn.role(), "content": turn.text()});
        let system = self.system();
        let (mut body, system) = match self.provider.row().envelope {
            Envelope::Chat | Envelope::Ollama => {
                let system = system.map(|text| json!({"role": "system", "content": text}));
                (json!({"messages": system.into_iter().chain(each(message)).collect::<Vec<_>>()}), None)
            }
            Envelope::Responses => {
                (json!({"input": each(message)}), system.map(|text| ("instructions", json!(text))))
            }
            Envelope::Anthropic => {
                (json!({"messages": each(message)}), system.map(|text| ("system", json!(text))))
            }
            Envelope::Gemini => (
                json!({"contents": each(|turn| {
                    json!({"role": if turn.from_user { "user" } else { "model" }, "parts": [{"text": turn.text()}]})
                })}),
                system.map(|text| ("systemInstruction", json!({"parts": [{"text": text}]}))),
            ),
            Envelope::Interactions => (
                json!({"input": each(|turn| {
                    let kind = if turn.from_user { "user_input" } else { "model_output" };
                    json!({"type": kind, "content": [{"type": "text", "text": turn.text()}]})
                })}),
                system.map(|text| ("system_instruction", json!(text))),
            ),
            Envelope::Bedrock => (
                json!({"messages": each(|turn| json!({"role": turn.role(), "content": [{"text": turn.text()}]}))}),
                system.map(|text| ("system", json!([{"text": text}]))),
            ),
        };
        if let Some((key, system)) = system {
            body[key] = system;
        }
        body
    }

    /// The path after the API's prefix, and a query.
    pub(super) fn route(&self) -> (String, Option<&'static str>) {
        let path = match (self.provider.row().envelope, self.streaming) {
            (Envelope::Responses, _) => "/responses".to_owned(),
            (Envelope::Chat, _) => "/chat/completions".to_owned(),
            (Envelope::Anthropic, _) => "/messages".to_owned(),
            (Envelope::Ollama, _) => "/chat".to_owned(),
            (Envelope::Interactions, _) => "/interactions".to_owned(),
            (Envelope::Bedrock, false) => format!("/model/{}/converse", path_segment(&self.model)),
            (Envelope::Bedrock, true) => format!("/model/{}/converse-stream", path_segment(&self.model)),
            (Envelope::Gemini, streaming) => {
                let model = path_segment(self.model.strip_prefix("models/").unwrap_or(&self.model));
                if streaming {
                    return (format!("/models/{model}:streamGenerateContent"), Some("alt=sse"));
                }
                format!("/models/{model}:generateContent")
            }
        };
        (path, None)
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("provider", &self.provider)
            .field("model", &self.model)
            .field("turns", &self.turns.len())
            .field("max_output_tokens", &self.max_output_tokens)
            .finish_non_exhaustive()
    }
}

/// A model's name may be an ARN, with `:` and `/` in it.
fn path_segment(name: &str) -> String {
    const KEPT: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    percent_encoding::utf8_percent_encode(name, KEPT).to_string()
}

/// The value under `keys`, with an object made at each level that has none.
fn place<'a>(root: &'a mut Value, keys: &[&str]) -> &'a mut Value {
    keys.iter().fold(root, |value, key| {
        if !value.is_object() {
            *value = json!({});
        }
        &mut value[key]
    })
}

/// Objects merge key by key, `null` removes a key, and any other value replaces what was there.
fn merge(target: &mut Value, patch: &Value) {
    let Some(changes) = patch.as_object() else { return target.clone_from(patch) };
    let mut members = if let Value::Object(members) = target.take() { members } else { Default::default() };
    for (key, change) in changes {
        if change.is_null() {
            members.shift_remove(key);
        } else {
            merge(members.entry(key).or_insert(Value::Null), change);
        }
    }
    *target = members.into();
}
