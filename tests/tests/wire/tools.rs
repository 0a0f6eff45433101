//! Contracts as tools.

use std::collections::BTreeMap;

use contract_core::{Contract, Enforcement, FailureKind, Provider, Provider::*, Reply, ToolCall};
use contract_tests::envelopes::{answer, calling};
use contract_tests::types::{Line, TwoPages};
use serde_json::{Value, json};

use crate::common::*;

/// The schema of each tool in a request's fields.
pub fn parameters(fields: &Value) -> Vec<Value> {
    let lists = ["/tools/0/functionDeclarations", "/toolConfig/tools", "/tools"];
    let places = [
        "/parameters",
        "/function/parameters",
        "/input_schema",
        "/parametersJsonSchema",
        "/toolSpec/inputSchema/json",
    ];
    let tools = lists.iter().find_map(|list| fields.pointer(list)?.as_array()).unwrap();
    tools.iter().map(|tool| places.iter().find_map(|place| tool.pointer(place)).unwrap().clone()).collect()
}

#[derive(Debug, PartialEq, Contract)]
#[contract(tag = "tool", rename_all = "snake_case", context = [String])]
enum Action {
    /// Refunds an order.
    #[contract(rule(large, require = self.cents <= 100, on_fail = reject))]
    Refund {
        #[contract(one_of = ctx, reveal)]
        order: String,
        #[contract(range = 1..=500)]
        cents: u32,
    },
    Add(Line),
    Escalate,
}

fn orders() -> Vec<String> {
    vec!["A-1".into()]
}

fn calls(calls: &[(&str, &str)]) -> Reply {
    Reply::called(calls.iter().map(|(name, arguments)| ToolCall::new("id", *name, *arguments)))
}

#[test]
fn an_enum_is_one_tool_for_each_variant_with_no_tag() {
    let tools = Action::tools_with(OpenAi, &orders()[..]).unwrap().request_fields();
    let refund = &tools["tools"][0];
    assert_eq!((&refund["name"], &refund["strict"]), (&json!("refund"), &json!(true)));
    assert!(refund["description"].as_str().unwrap().starts_with("Refunds an order."));
    assert_eq!(keys(&refund["parameters"]["properties"]), ["order", "cents"]);
    assert_eq!(refund["parameters"]["properties"]["order"]["enum"], json!(["A-1"]));
    assert_eq!(keys(&tools["tools"][1]["parameters"]["properties"]), ["sku", "quantity"]);
    assert_eq!(tools["tools"][1]["description"], "One line of an order.");
    assert!(!tools.to_string().contains("100"), "a rejecting rule is never told");
}

#[test]
fn every_provider_gives_every_call_with_its_id() {
    let made = [
        ("refund", r#"{"order":"A-1","cents":5}"#),
        ("add", r#"{"sku":"AB-1","quantity":2}"#),
        ("escalate", "{}"),
    ];
    for provider in Provider::ALL {
        let tools = Action::tools(provider).unwrap();
        let calls = tools.accept_with(&provider.read(&calling(provider, &made)), &orders()[..]).unwrap();
        assert_eq!(calls.iter().map(|call| &call.id).collect::<Vec<_>>(), ["id-0", "id-1", "id-2"]);
        assert_eq!(*calls[0].value, Action::Refund { order: "A-1".into(), cents: 5 });
        assert!(matches!(
            (&*calls[1], &*calls[2]),
            (Action::Add(Line { quantity: 2, .. }), Action::Escalate)
        ));
        assert!(
            tools.accept_with(&provider.read(&answer(provider, "Hello.")), &orders()[..]).unwrap().is_empty()
        );
    }
}

#[test]
fn one_bad_call_fails_them_all_and_the_gravest_is_told() {
    let tools = Action::tools(OpenAi).unwrap();
    let failure = |made: &[(&str, &str)]| tools.accept_with(&calls(made), &orders()[..]).unwrap_err();
    let (bad, large) = (r#"{"order":"A-1","cents":0}"#, r#"{"order":"A-1","cents":101}"#);

    let second = failure(&[("escalate", "{}"), ("refund", bad)]);
    assert_eq!((second.tool_call(), found(&second, bad)), (Some(1), vec!["$.cents minimum 0".into()]));
    let gravest = failure(&[("refund", bad), ("refund", large)]);
    assert_eq!((gravest.kind(), gravest.tool_call()), (FailureKind::Policy, Some(1)));
    assert_eq!(failure(&[("escalate", r#"{"tool":"refund"}"#)]).kind(), FailureKind::Schema);
    assert_eq!(failure(&[("escalate", "{")]).kind(), FailureKind::Parse);

    let unknown = failure(&[("drop_tables", "{}")]);
    assert_eq!((unknown.kind(), unknown.violations()[0].code()), (FailureKind::Schema, "unknown_tool"));
    assert!(!unknown.to_string().contains("drop_tables"));
}

#[test]
fn arguments_that_the_token_limit_cut_are_incomplete() {
    let call = json!({"id": "a", "function": {"name": "refund", "arguments": r#"{"order":"A"#}});
    let body = json!({"choices": [{"message": {"tool_calls": [call]}, "finish_reason": "length"}]});
    let reply = OpenAiChat.read(&http::Response::new(body.to_string()));
    let failure = Action::tools(OpenAiChat).unwrap().accept_with(&reply, &orders()[..]).unwrap_err();
    assert_eq!(failure.kind(), FailureKind::Incomplete);
}

#[test]
fn a_variant_without_named_fields_goes_under_result() {
    #[derive(Debug, PartialEq, Contract)]
    enum Edit {
        /// Sets the title.
        #[contract(rename = "set title")]
        Title(String),
        Move(u8, u8),
        Tag(BTreeMap<u8, bool>),
    }
    let tools = Edit::tools(Anthropic).unwrap();
    let first = &tools.request_fields()["tools"][0];
    assert_eq!((&first["name"], &first["description"]), (&json!("set_title"), &json!("Sets the title.")));
    let made = [
        ("set_title", r#"{"result":"a"}"#),
        ("Move", r#"{"result":{"item1":1,"item2":2}}"#),
        ("Tag", r#"{"result":[{"key":1,"value":true}]}"#),
    ];
    let values: Vec<_> =
        tools.accept(&calls(&made)).unwrap().into_iter().map(|call| call.value.into_inner()).collect();
    assert_eq!(values, [Edit::Title("a".into()), Edit::Move(1, 2), Edit::Tag([(1, true)].into())]);
    for (name, words) in [("set_title", "a string"), ("Move", "an object"), ("Tag", "an array")] {
        let failure = tools.accept(&calls(&[(name, "{}")])).unwrap_err();
        assert_eq!(failure.violations()[0].message().to_string(), format!("is missing, and must be {words}"));
    }
}

#[test]
fn ollama_is_sent_only_what_it_hands_to_the_model() {
    let sent = TwoPages::tools(Ollama).unwrap().request_fields().to_string();
    assert!(!sent.contains("$ref") && !sent.contains(r#""maxItems""#) && sent.contains("maxItems: 3"));
}

#[test]
fn the_report_names_the_tool_and_knows_who_constrains_calls() {
    for (provider, expected) in
        [(OpenAi, Enforcement::Enforced), (LlamaCpp, Enforcement::Told), (Ollama, Enforcement::Told)]
    {
        let tools = Action::tools(provider).unwrap();
        let row = tools.report().rows().iter().find(|row| row.code == "maximum").unwrap();
        assert_eq!((row.tool.as_deref(), &*row.path, row.enforcement), (Some("refund"), "$.cents", expected));
        assert!(tools.report().to_string().contains("refund $.cents"));
    }
}
