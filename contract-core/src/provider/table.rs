//! All that sets one provider apart from another with the same envelope.

use super::Provider;
use super::envelope::Envelope;

/// Where a provider is served.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Home {
    /// At this origin.
    Fixed(&'static str),
    /// On the user's own machine, at this origin unless they say otherwise. It needs no key.
    Local(&'static str),
    /// At a host of the customer's own, under one of these domains.
    Under(&'static [&'static str]),
    /// At `bedrock-runtime.REGION.amazonaws.com`.
    AwsRegion,
}

pub(crate) struct Row {
    pub name: &'static str,
    pub envelope: Envelope,
    pub home: Home,
    /// The path of the API on its host.
    pub prefix: &'static str,
    pub key_variable: &'static str,
    /// The header for a bare key. `None` is `Authorization: Bearer`.
    pub key_header: Option<&'static str>,
    pub request_id_header: &'static str,
    /// The keys that lead to the output cap in a request.
    pub cap_field: &'static [&'static str],
    pub shows_schema: bool,
    pub strict_tools: bool,
    /// Whether it takes `store: false`.
    pub store_switch: bool,
    /// Whether a stream reports usage only when `stream_options` asks for it.
    pub stream_options: bool,
    /// Its `gen_ai.provider.name` in OpenTelemetry.
    #[cfg_attr(not(feature = "tracing"), expect(dead_code))]
    pub telemetry_name: &'static str,
}

const fn chat(name: &'static str, home: Home, key_variable: &'static str) -> Row {
    Row {
        name,
        envelope: Envelope::Chat,
        home,
        prefix: "/v1",
        key_variable,
        key_header: None,
        request_id_header: "x-request-id",
        cap_field: &["max_tokens"],
        shows_schema: true,
        strict_tools: true,
        store_switch: false,
        stream_options: true,
        telemetry_name: name,
    }
}

const OPENAI_CHAT: Row = Row {
    cap_field: &["max_completion_tokens"],
    store_switch: true,
    telemetry_name: "openai",
    ..chat("openai-chat", Home::Fixed("https://api.openai.com"), "OPENAI_API_KEY")
};

const GEMINI: Row = Row {
    envelope: Envelope::Gemini,
    prefix: "/v1beta",
    key_header: Some("x-goog-api-key"),
    cap_field: &["generationConfig", "maxOutputTokens"],
    strict_tools: false,
    stream_options: false,
    telemetry_name: "gcp.gemini",
    ..chat("gemini", Home::Fixed("https://generativelanguage.googleapis.com"), "GEMINI_API_KEY")
};

/// In the order of [`Provider`]'s variants.
static ROWS: [Row; Provider::ALL.len()] = [
    Row {
        name: "openai",
        envelope: Envelope::Responses,
        cap_field: &["max_output_tokens"],
        stream_options: false,
        ..OPENAI_CHAT
    },
    OPENAI_CHAT,
    Row {
        name: "azure",
        home: Home::Under(&[".openai.azure.com", ".services.ai.azure.com", ".cognitiveservices.azure.com"]),
        prefix: "/openai/v1",
        key_variable: "AZURE_OPENAI_API_KEY",
        key_header: Some("api-key"),
        request_id_header: "apim-request-id",
        telemetry_name: "azure.ai.openai",
        ..OPENAI_CHAT
    },
    Row {
        envelope: Envelope::Anthropic,
        key_header: Some("x-api-key"),
        request_id_header: "request-id",
        stream_options: false,
        ..chat("anthropic", Home::Fixed("https://api.anthropic.com"), "ANTHROPIC_API_KEY")
    },
    GEMINI,
    Row {
        name: "gemini-interactions",
        envelope: Envelope::Interactions,
        cap_field: &["generation_config", "max_output_tokens"],
        store_switch: true,
        ..GEMINI
    },
    Row {
        envelope: Envelope::Bedrock,
        prefix: "",
        request_id_header: "x-amzn-requestid",
        cap_field: &["inferenceConfig", "maxTokens"],
        stream_options: false,
        telemetry_name: "aws.bedrock",
        ..chat("bedrock", Home::AwsRegion, "AWS_BEARER_TOKEN_BEDROCK")
    },
    Row {
        envelope: Envelope::Ollama,
        prefix: "/api",
        cap_field: &["options", "num_predict"],
        shows_schema: false,
        strict_tools: false,
        stream_options: false,
        ..chat("ollama", Home::Local("http://127.0.0.1:11434"), "OLLAMA_API_KEY")
    },
    Row { shows_schema: false, ..chat("llama-cpp", Home::Local("http://127.0.0.1:8080"), "LLAMA_API_KEY") },
    Row { shows_schema: false, ..chat("vllm", Home::Local("http://127.0.0.1:8000"), "VLLM_API_KEY") },
    Row {
        request_id_header: "mistral-correlation-id",
        stream_options: false,
        telemetry_name: "mistral_ai",
        ..chat("mistral", Home::Fixed("https://api.mistral.ai"), "MISTRAL_API_KEY")
    },
    Row {
        prefix: "/openai/v1",
        cap_field: &["max_completion_tokens"],
        strict_tools: false,
        stream_options: false,
        ..chat("groq", Home::Fixed("https://api.groq.com"), "GROQ_API_KEY")
    },
    Row {
        cap_field: &["max_completion_tokens"],
        telemetry_name: "x_ai",
        ..chat("xai", Home::Fixed("https://api.x.ai"), "XAI_API_KEY")
    },
    Row {
        prefix: "/api/v1",
        ..chat("openrouter", Home::Fixed("https://openrouter.ai"), "OPENROUTER_API_KEY")
    },
    Row {
        shows_schema: false,
        strict_tools: false,
        ..chat("deepseek", Home::Fixed("https://api.deepseek.com"), "DEEPSEEK_API_KEY")
    },
];

impl Provider {
    pub(crate) fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }
}
