//! A provider with its dialect.

use std::ops::Deref;

use crate::dialect::{Dialect, table};
use crate::provider::Provider;

/// A provider and the dialect to use with it. It derefs to the [`Provider`], and goes wherever one does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    provider: Provider,
    dialect: Dialect,
}

impl Provider {
    /// What this provider's schemas may hold, as this release knows it.
    pub fn dialect(self) -> Dialect {
        match self {
            Provider::OpenAi | Provider::OpenAiChat => table::openai(),
            Provider::Azure => table::azure(),
            Provider::Anthropic | Provider::Bedrock => table::anthropic(),
            Provider::Gemini => table::gemini(),
            Provider::GeminiInteractions => table::gemini_interactions(),
            Provider::Ollama => table::ollama(),
            Provider::LlamaCpp => table::llama_cpp(),
            Provider::Vllm => table::vllm(),
            Provider::Mistral | Provider::Groq => table::best_effort(),
            Provider::XAi => table::xai(),
            Provider::OpenRouter => table::openrouter(),
            Provider::DeepSeek => table::unconstrained(),
        }
    }

    /// This provider with another dialect.
    pub fn with_dialect(self, dialect: Dialect) -> Target {
        Target { provider: self, dialect }
    }
}

impl Target {
    /// The dialect that is used.
    pub fn dialect(&self) -> &Dialect {
        &self.dialect
    }
}

impl From<Provider> for Target {
    fn from(provider: Provider) -> Self {
        provider.with_dialect(provider.dialect())
    }
}

impl From<&Provider> for Target {
    fn from(provider: &Provider) -> Self {
        (*provider).into()
    }
}

impl From<&Target> for Target {
    fn from(target: &Target) -> Self {
        target.clone()
    }
}

impl Deref for Target {
    type Target = Provider;

    fn deref(&self) -> &Provider {
        &self.provider
    }
}
