//! Faults that users of other libraries have reported.

use std::collections::BTreeMap;

use contract_core::{Contract, FailureKind, Provider, Provider::*};
use contract_examples::triage::{Priority, TriageReply};
use contract_tests::envelopes::{answer, calling, truncated};
use contract_tests::types::Internal;
use serde_json::json;

use crate::common::*;

#[test]
fn a_tagged_enum_as_a_field_is_an_any_of() {
    alike!(Holder: Internal; v);
    let schema = field::<Holder>(OpenAi, "v");
    assert_eq!(keys(&schema), ["anyOf"]);
    assert_eq!(schema["anyOf"][0]["properties"]["kind"], json!({"type": "string", "enum": ["no-more"]}));
}

#[test]
fn a_union_at_the_root_is_wrapped_and_unwrapped() {
    for provider in Provider::ALL {
        let wire = TriageReply::wire(provider).unwrap();
        assert_eq!(keys(&wire.schema()["properties"]), ["result"]);
        let reply = provider.read(&answer(provider, r#"{"result":{"status":"refused","reason":"no"}}"#));
        assert_eq!(
            *wire.accept_with(&reply, &ticket()).unwrap(),
            TriageReply::Refused { reason: "no".into() }
        );
    }
}

#[test]
fn a_documented_field_of_a_documented_type_keeps_both_descriptions() {
    /// A postal address.
    #[derive(Contract)]
    struct Address {
        city: String,
    }
    #[derive(Contract)]
    struct Once {
        /// Where it goes.
        to: Address,
    }
    #[derive(Contract)]
    struct Twice {
        /// Where it goes.
        to: Address,
        from: Address,
    }
    assert_eq!(field::<Once>(OpenAi, "to")["description"], "Where it goes.\n\nA postal address.");
    let (shared, reference) = (schema::<Twice>(OpenAi), json!({"$ref": "#/$defs/Address"}));
    assert_eq!(shared["properties"]["to"], json!({"description": "Where it goes.", "anyOf": [reference]}));
    assert_eq!(shared["properties"]["from"], reference);
    assert_eq!(shared["$defs"]["Address"]["description"], "A postal address.");
    assert_eq!(shared["$defs"]["Address"]["additionalProperties"], false);
    assert_eq!(keys(&field::<Twice>(Anthropic, "to")), ["description", "$ref"]);
}

#[test]
fn an_option_of_an_enum_takes_null() {
    alike!(Holder: Option<Priority>; v);
    let wire = Holder::wire(OpenAi).unwrap();
    assert!(jsonschema::is_valid(wire.schema(), &json!({"v": null})));
    assert_eq!(wire.decode(r#"{"v":null}"#).unwrap().v, None);
}

#[test]
fn bounds_that_anthropic_refuses_are_described_and_checked() {
    #[derive(Debug, Contract)]
    struct Holder {
        small: u8,
        #[contract(len = 2..=3)]
        list: Vec<bool>,
    }
    let wire = Holder::wire(Anthropic).unwrap();
    let expected = json!({
        "small": {"type": "integer", "description": "minimum: 0; maximum: 255"},
        "list": {"type": "array", "description": "minItems: 2; maxItems: 3", "items": {"type": "boolean"}},
    });
    assert_eq!(wire.schema()["properties"], expected);
    let text = r#"{"small":256,"list":[true]}"#;
    assert_eq!(
        found(&wire.decode(text).unwrap_err(), text),
        ["$.small maximum 256", "$.list minItems [true]"]
    );
}

#[test]
fn a_map_comes_back_whole_where_objects_are_closed() {
    alike!(Holder: BTreeMap<String, bool>; v);
    let wire = Holder::wire(OpenAi).unwrap();
    assert_eq!(keys(&wire.schema()["properties"]["v"]["items"]["properties"]), ["key", "value"]);
    assert_eq!(wire.decode(r#"{"v":[{"key":"a","value":true}]}"#).unwrap().v, [("a".into(), true)].into());
    assert_eq!(wire.decode(r#"{"v":{}}"#).unwrap_err().kind(), FailureKind::Schema);
}

#[test]
fn a_tool_without_parameters_is_an_object() {
    #[derive(Debug, Contract)]
    struct Ping;
    for provider in Provider::ALL {
        let tools = Ping::tools(provider).unwrap();
        let empty = r#"{"type":"object","properties":{},"required":[],"additionalProperties":false}"#;
        assert!(tools.request_fields().to_string().contains(empty), "{provider}");
        assert_eq!(tools.accept(&provider.read(&calling(provider, &[("Ping", "{}")]))).unwrap().len(), 1);
    }
}

#[test]
fn fields_keep_their_declared_order_in_the_bytes_sent() {
    alike!(Holder: String; reasoning format answer);
    for provider in Provider::ALL {
        let wire = Holder::wire(provider).unwrap();
        let sent = if provider == DeepSeek { wire.prompt() } else { wire.request_fields().to_string() };
        let after_first = &sent[sent.find("reasoning").unwrap()..];
        assert!(after_first.find("format").unwrap() < after_first.find("answer").unwrap(), "{provider}");
        assert!(!sent[..sent.len() - after_first.len()].contains("answer"), "{provider}");
    }
}

#[test]
fn a_truncated_reply_is_never_parsed_and_keeps_its_usage() {
    alike!(Holder: bool; v);
    for provider in Provider::ALL {
        let reply = provider.read(&truncated(provider, r#"{"v":true}"#));
        let failure = Holder::wire(provider).unwrap().accept(&reply).unwrap_err();
        assert_eq!(failure.kind(), FailureKind::Incomplete);
        assert!(failure.metadata().unwrap().usage.is_some(), "{provider}");
    }
}

#[test]
fn a_refusal_in_prose_is_not_parsed() {
    let body = r#"{"choices":[{"message":{"content":null,"refusal":"I can't."},"finish_reason":"stop"}]}"#;
    let failure = bool::wire(OpenAiChat).unwrap().accept(&OpenAiChat.read(&http::Response::new(body)));
    assert_eq!(failure.unwrap_err().kind(), FailureKind::Refusal);
}
