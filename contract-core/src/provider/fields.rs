//! The fields that put a schema or a list of tools into a request.

use serde_json::{Value, json};

use super::Provider;
use super::envelope::Envelope;

#[derive(Clone)]
pub(crate) struct ToolSpec {
    /// Sent as [`safe_name`] spells it.
    pub name: String,
    /// Left out where it is empty.
    pub description: String,
    pub schema: Value,
}

/// `name` as every provider takes it: up to 64 letters, digits, `_` and `-`, with no digit or `-` first.
pub(crate) fn safe_name(name: &str) -> String {
    let lead = (!name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')).then_some('_');
    let rest = name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
    lead.into_iter().chain(rest).take(64).collect()
}

impl Provider {
    /// What asks for an answer that fits `schema`.
    pub(crate) fn output_fields(self, name: &str, schema: &Value) -> Value {
        let name = safe_name(name);
        match self.row().envelope {
            Envelope::Responses => {
                json!({"text": {"format": {"type": "json_schema", "name": name, "schema": schema, "strict": true}}})
            }
            Envelope::Chat if self == Self::DeepSeek => json!({"response_format": {"type": "json_object"}}),
            Envelope::Chat => {
                let format = json!({"name": name, "schema": schema, "strict": true});
                self.routed(json!({"response_format": {"type": "json_schema", "json_schema": format}}))
            }
            Envelope::Anthropic => {
                json!({"output_config": {"format": {"type": "json_schema", "schema": schema}}})
            }
            Envelope::Gemini => {
                json!({"generationConfig": {"responseMimeType": "application/json", "responseJsonSchema": schema}})
            }
            Envelope::Interactions => {
                json!({"response_format": {"type": "text", "mime_type": "application/json", "schema": schema}})
            }
            Envelope::Bedrock => {
                let structure = json!({"jsonSchema": {"name": name, "schema": schema.to_string()}});
                json!({"outputConfig": {"textFormat": {"type": "json_schema", "structure": structure}}})
            }
            Envelope::Ollama => json!({"format": schema}),
        }
    }

    /// What offers `tools`. No call is forced: several models answer that with a 400.
    pub(crate) fn tool_fields(self, tools: &[ToolSpec]) -> Value {
        let tools: Vec<Value> = tools.iter().map(|tool| self.tool(tool)).collect();
        match self.row().envelope {
            Envelope::Gemini => json!({
                "tools": [{"functionDeclarations": tools}],
                "toolConfig": {"functionCallingConfig": {"mode": "VALIDATED"}},
            }),
            Envelope::Bedrock => json!({"toolConfig": {"tools": tools}}),
            _ => self.routed(json!({"tools": tools})),
        }
    }

    fn tool(self, spec: &ToolSpec) -> Value {
        let row = self.row();
        let mut tool = json!({"name": safe_name(&spec.name)});
        if !spec.description.is_empty() {
            tool["description"] = spec.description.as_str().into();
        }
        let schema = spec.schema.clone();
        match row.envelope {
            Envelope::Anthropic => tool["input_schema"] = schema,
            Envelope::Gemini => tool["parametersJsonSchema"] = schema,
            Envelope::Bedrock => tool["inputSchema"]["json"] = schema,
            _ => tool["parameters"] = schema,
        }
        if row.strict_tools {
            tool["strict"] = true.into();
        }
        match row.envelope {
            Envelope::Responses | Envelope::Interactions => tool["type"] = "function".into(),
            Envelope::Chat | Envelope::Ollama => tool = json!({"type": "function", "function": tool}),
            Envelope::Bedrock => tool = json!({"toolSpec": tool}),
            Envelope::Anthropic | Envelope::Gemini => {}
        }
        tool
    }

    /// Keeps OpenRouter from choosing an upstream that would ignore `fields`.
    fn routed(self, mut fields: Value) -> Value {
        if self == Self::OpenRouter {
            fields["provider"]["require_parameters"] = true.into();
        }
        fields
    }
}
