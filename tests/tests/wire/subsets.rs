//! Every type's schemas, as an output format and as tools, beside what providers are known to refuse.
//!
//! The facts are written out here once more, so that a slip in a dialect's table shows.

use contract_core::{Contract, Provider, Provider::*};
use serde_json::{Map, Value};

use crate::tools::parameters;

const STRUCTURE: &str =
    "type description properties required additionalProperties items anyOf enum $ref $defs";

/// The other keywords and the formats that a provider takes.
fn subset(provider: Provider) -> [&'static str; 2] {
    match provider {
        OpenAi | OpenAiChat => [
            "pattern format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems",
            "date-time time date duration email hostname ipv4 ipv6 uuid",
        ],
        Anthropic | Bedrock => {
            ["pattern format minItems", "date-time time date duration email hostname uri ipv4 ipv6 uuid"]
        }
        Gemini => ["format minimum maximum minItems maxItems prefixItems", "date-time date time"],
        GeminiInteractions => ["format", "date-time date time"],
        LlamaCpp | Ollama => [
            "pattern format minimum maximum minLength maxLength minItems maxItems",
            "date time date-time uuid",
        ],
        Vllm | XAi => [
            "pattern format minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems",
            "date time date-time email uuid ipv4 ipv6 uri",
        ],
        _ => ["", ""],
    }
}

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

fn fault(provider: Provider, node: &Map<String, Value>) -> Option<&'static str> {
    let ([keywords, formats], has) = (subset(provider), |key| node.contains_key(key));
    let text = |key| node.get(key).and_then(Value::as_str).unwrap_or_default();
    let list = |key| node.get(key).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let count = |key| node.get(key).and_then(Value::as_u64).unwrap_or(0);
    let is_strict = matches!(provider, OpenAi | OpenAiChat | Azure | Groq | Mistral | OpenRouter);
    let (is_claude, is_local) =
        (matches!(provider, Anthropic | Bedrock), matches!(provider, LlamaCpp | Ollama));
    let is_gemini = matches!(provider, Gemini | GeminiInteractions);
    let properties = node.get("properties").and_then(Value::as_object);
    let is_closed = properties.is_some() && node.get("additionalProperties") == Some(&false.into());
    let holds = |text: &str, parts: &[&str]| parts.iter().any(|part| text.contains(part));
    let faults = [
        (node.keys().any(|key| !lists(STRUCTURE, key) && !lists(keywords, key)), "a keyword"),
        (has("format") && !lists(formats, text("format")), "a format"),
        (!(has("type") || has("anyOf") || has("$ref") || provider == Vllm), "no type"),
        (text("type") == "object" && !is_closed && !is_gemini, "an open object"),
        (text("type") == "array" && !has("items") && !has("prefixItems"), "an array without items"),
        (is_strict && properties.is_some_and(|own| own.len() != list("required").len()), "an optional key"),
        (
            has("anyOf") && node.keys().any(|key| key != "anyOf" && key != "description"),
            "a keyword beside anyOf",
        ),
        (list("anyOf").iter().any(|branch| branch.get("anyOf").is_some()), "an anyOf in an anyOf"),
        (has("$ref") && node.len() > 1 && (is_strict || is_gemini), "a keyword beside $ref"),
        (has("$ref") && !text("$ref").starts_with("#/$defs/"), "a reference to no definition"),
        (has("enum") && list("enum").is_empty(), "an empty enum"),
        (
            is_strict && list("enum").iter().any(|value| holds(&value.to_string(), &["\\"])),
            "an escape in an enum",
        ),
        (is_claude && count("minItems") > 1, "a count above 1"),
        (holds(text("pattern"), &[r"\p{", r"\b"]), "a property or a boundary"),
        (is_local && holds(text("pattern"), &[r"\d", r"\w", r"\s", "(?"]), "a class that is not spelt out"),
        ((is_local || provider == XAi) && has("pattern") && !text("pattern").starts_with('^'), "no anchor"),
        (
            is_local && text("type") == "number" && (has("minimum") || has("maximum")),
            "a bound that is ignored",
        ),
        (has("pattern") && has("maxLength") && (is_local || provider == Vllm), "a length beside a pattern"),
    ];
    faults.into_iter().find_map(|(is_there, fault)| is_there.then_some(fault))
}

fn check(provider: Provider, schema: &Value) {
    let Some(node) = schema.as_object() else { return };
    assert_eq!(fault(provider, node), None, "for {provider}, in {schema}");
    for (keyword, value) in node {
        match (keyword.as_str(), value) {
            ("properties" | "$defs", Value::Object(all)) => {
                all.values().for_each(|inner| check(provider, inner))
            }
            ("anyOf" | "prefixItems", Value::Array(all)) => {
                all.iter().for_each(|inner| check(provider, inner))
            }
            ("items" | "additionalProperties", inner) => check(provider, inner),
            _ => {}
        }
    }
}

fn check_type<T: Contract>() {
    for provider in Provider::ALL {
        let mut schemas = match T::wire(provider) {
            Ok(wire) => vec![wire.schema().clone()],
            Err(error) => {
                let causes = ["recurs", "any JSON", "same JSON type"];
                assert!(causes.iter().any(|cause| error.reason().contains(cause)), "for {provider}, {error}");
                continue;
            }
        };
        schemas.extend(T::tools(provider).iter().flat_map(|tools| parameters(&tools.request_fields())));
        for schema in schemas {
            assert_eq!(schema["type"], "object", "the root for {provider}");
            // DeepSeek is sent no schema, and its model reads any.
            if provider != DeepSeek {
                check(provider, &schema);
            }
        }
    }
}

#[test]
fn no_provider_is_sent_what_it_refuses() {
    macro_rules! check_all {
        ($($name:ident: $contract:ty [$($cause:ident),*],)*) => {$(check_type::<$contract>();)*};
    }
    contract_tests::each_type!(check_all);
}
