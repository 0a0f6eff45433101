//! Request fields, changed dialects, and MCP.

use std::collections::BTreeMap;

use contract_core::{Contract, Dialect, Enforcement, Keyword, Provider, Provider::*, References};
use contract_tests::types::{AnyJson, Line, Sets, Tree};
use serde_json::{Value, json};

use crate::common::*;

#[test]
fn the_schema_stands_where_each_provider_reads_it() {
    for provider in Provider::ALL {
        let wire = Line::wire(provider).unwrap();
        let fields = wire.request_fields();
        let pointer = match provider {
            OpenAi => "/text/format/schema",
            Anthropic => "/output_config/format/schema",
            Gemini => "/generationConfig/responseJsonSchema",
            GeminiInteractions => "/response_format/schema",
            Bedrock => "/outputConfig/textFormat/structure/jsonSchema/schema",
            Ollama => "/format",
            DeepSeek => {
                assert_eq!(fields, json!({"response_format": {"type": "json_object"}}));
                continue;
            }
            _ => "/response_format/json_schema/schema",
        };
        let expected =
            if provider == Bedrock { wire.schema().to_string().into() } else { wire.schema().clone() };
        assert_eq!(fields.pointer(pointer), Some(&expected), "{provider}");
    }
}

#[test]
fn a_keyword_can_be_added_or_taken_away() {
    let longer = OpenAi.with_dialect(OpenAi.dialect().with(Keyword::Length).without(Keyword::Pattern));
    let wire = Line::wire(&longer).unwrap();
    let sku = &wire.schema()["properties"]["sku"];
    assert_eq!((sku.get("maxLength"), sku.get("pattern")), (Some(&json!(8)), None));
    assert_eq!(enforcement(wire.report(), "$.sku", "maxLength"), Enforcement::Enforced);
    assert_eq!(enforcement(wire.report(), "$.sku", "pattern"), Enforcement::Told);
    assert_eq!(wire.decode(r#"{"sku":"x","quantity":1}"#).unwrap_err().violations()[0].code(), "pattern");
    assert_eq!(
        Line::tools(longer).unwrap().request_fields()["tools"][0]["parameters"]["properties"]["sku"],
        *sku
    );
}

#[test]
fn a_changed_form_changes_the_decoder_too() {
    let mut dialect = Anthropic.dialect();
    (dialect.references, dialect.open_objects, dialect.object_root) = (References::Recursive, true, false);
    let target = Anthropic.with_dialect(dialect);
    assert!(Tree::wire(&target).is_ok());
    assert_eq!(BTreeMap::<u8, bool>::wire(&target).unwrap().decode(r#"{"1":true}"#).unwrap().len(), 1);
}

#[test]
fn mcp_has_all_of_json_schema_under_an_object_root() {
    let without_header = |mut schema: Value| {
        schema.as_object_mut().unwrap().retain(|key, _| key != "$schema" && key != "title");
        schema
    };
    let mcp = Dialect::mcp();
    assert_eq!(*mcp.lower::<Sets>().unwrap().schema(), without_header(Sets::schema()));
    assert_eq!(*mcp.lower::<Tree>().unwrap().schema(), without_header(Tree::schema()));
    assert_eq!(*mcp.lower::<AnyJson>().unwrap().schema(), without_header(AnyJson::schema()));

    let list = mcp.lower::<Vec<Line>>().unwrap();
    assert_eq!((&list.schema()["type"], &list.schema()["required"]), (&json!("object"), &json!(["result"])));
    assert!(list.decode(list.encode(&Vec::new()).unwrap()).unwrap().is_empty());
    assert!(list.report().rows().iter().all(|row| row.enforcement == Enforcement::Told));

    let labelled = mcp.lower_with::<crate::reveal::Labelled>(&vec!["a".to_owned()]).unwrap();
    assert_eq!(labelled.schema()["properties"]["label"]["enum"], json!(["a"]));
}
