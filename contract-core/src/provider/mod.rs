//! Providers: what to send them, and how to read what they send back.

mod draft;
mod endpoint;
mod envelope;
mod errors;
mod fields;
mod frames;
mod headers;
mod reader;
mod reply;
mod request;
mod sse;
mod table;

use std::fmt;
use std::str::FromStr;

pub use endpoint::Endpoint;
#[cfg(feature = "client")]
pub(crate) use endpoint::Route;
pub(crate) use fields::{ToolSpec, safe_name};
pub use reader::ReplyReader;
pub use reply::{Completion, Reply, ToolCall};
pub use request::{Request, Turn};

/// An API that serves models.
///
/// Its text form, for flags, configuration and records, is given beside each variant.
///
/// ```
/// use contract_core::Provider;
///
/// assert_eq!("llama-cpp".parse(), Ok(Provider::LlamaCpp));
/// assert_eq!(Provider::OpenAiChat.to_string(), "openai-chat");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Provider {
    /// `openai`: OpenAI's Responses API.
    OpenAi,
    /// `openai-chat`: OpenAI's Chat Completions API.
    OpenAiChat,
    /// `azure`: Azure OpenAI's Chat Completions API.
    Azure,
    /// `anthropic`: Anthropic's Messages API.
    Anthropic,
    /// `gemini`: Google's `generateContent` API.
    Gemini,
    /// `gemini-interactions`: Google's Interactions API.
    GeminiInteractions,
    /// `bedrock`: Amazon Bedrock's Converse API.
    Bedrock,
    /// `ollama`: Ollama's own chat API.
    Ollama,
    /// `llama-cpp`: llama.cpp's server.
    LlamaCpp,
    /// `vllm`: a vLLM server.
    Vllm,
    /// `mistral`: Mistral's chat API.
    Mistral,
    /// `groq`: Groq's chat API.
    Groq,
    /// `xai`: xAI's chat API.
    XAi,
    /// `openrouter`: OpenRouter's chat API.
    OpenRouter,
    /// `deepseek`: DeepSeek's chat API.
    DeepSeek,
}

impl Provider {
    /// Every provider.
    pub const ALL: [Self; 15] = [
        Self::OpenAi,
        Self::OpenAiChat,
        Self::Azure,
        Self::Anthropic,
        Self::Gemini,
        Self::GeminiInteractions,
        Self::Bedrock,
        Self::Ollama,
        Self::LlamaCpp,
        Self::Vllm,
        Self::Mistral,
        Self::Groq,
        Self::XAi,
        Self::OpenRouter,
        Self::DeepSeek,
    ];

    /// The text form, such as `"llama-cpp"`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Whether the model gets to read the output schema. Where it does not, put `wire.prompt()` in the prompt.
    pub fn shows_schema(self) -> bool {
        self.row().shows_schema
    }

    /// The environment variable that holds this provider's key by convention.
    pub fn key_variable(self) -> &'static str {
        self.row().key_variable
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Provider {
    type Err = UnknownProvider;

    fn from_str(name: &str) -> Result<Self, UnknownProvider> {
        Self::ALL
            .into_iter()
            .find(|provider| provider.name().eq_ignore_ascii_case(name))
            .ok_or(UnknownProvider)
    }
}

impl serde::Serialize for Provider {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> serde::Deserialize<'de> for Provider {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// A name that no [`Provider`] has. Its message lists the names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownProvider;

impl fmt::Display for UnknownProvider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown provider; expected one of {}", Provider::ALL.map(Provider::name).join(", "))
    }
}

impl std::error::Error for UnknownProvider {}
