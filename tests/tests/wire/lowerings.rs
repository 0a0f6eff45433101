//! Each change of form, its reversal, and where violations point in the text that the model wrote.

use std::collections::BTreeMap;
use std::fmt::Debug;

use contract_core::{Accepts, Contract, FailureKind, NoContext, Provider, Provider::*};
use contract_examples::triage::TriageReply;
use contract_tests::types::{Presence, Sku, Untagged};
use serde_json::json;

use crate::common::*;

#[track_caller]
fn travels_as<T: Contract + Accepts<NoContext> + PartialEq + Debug>(
    provider: Provider,
    value: T,
    text: &str,
) {
    let wire = T::wire(provider).unwrap();
    assert_eq!(wire.encode(&value).unwrap(), text);
    assert!(jsonschema::is_valid(wire.schema(), &text.parse().unwrap()));
    assert_eq!(*wire.decode(text).unwrap(), value);
}

fn violations<T: Contract + Accepts<NoContext> + Debug>(provider: Provider, text: &str) -> Vec<String> {
    found(&T::wire(provider).unwrap().decode(text).unwrap_err(), text)
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Contract)]
struct Word(#[contract(len = ..=3, not_blank)] String);

#[test]
fn a_root_that_is_no_plain_object_goes_under_result() {
    travels_as(Anthropic, vec![1u8], r#"{"result":[1]}"#);
    travels_as(Gemini, BTreeMap::from([(1u8, true)]), r#"{"result":{"1":true}}"#);
    travels_as(OpenAi, None::<bool>, r#"{"result":null}"#);
    assert_eq!(
        violations::<Vec<Word>>(OpenAi, r#"{"result":["a","long"]}"#),
        [r#"$.result[1] maxLength "long""#]
    );
    assert_eq!(violations::<Vec<Word>>(OpenAi, r#"{"result":["a"," "]}"#), [r#"$.result[1] not_blank " ""#]);
    assert_eq!(violations::<Vec<Word>>(OpenAi, "[]"), ["$ type []"]);
    assert_eq!(violations::<Vec<Word>>(OpenAi, "{}"), ["$.result required {}"]);
}

#[test]
fn a_key_with_no_name_never_stands_at_the_root() {
    alike!(Nameless: #[contract(rename = "")] bool; v);
    assert_eq!(
        Nameless::wire(Ollama).unwrap().encode(&Nameless { v: true }).unwrap(),
        r#"{"result":{"":true}}"#
    );
}

#[test]
fn rules_point_into_a_wrapped_union_whose_keys_are_sorted() {
    let text = r#"{"result":{"category":"billing","confidence":0.9,"priority":"low","requires_human":false,
        "status":"triaged","summary":"Charged twice.","ticket_id":"T-0001"}}"#;
    let failure = TriageReply::wire(Ollama).unwrap().decode_with(text, &ticket()).unwrap_err();
    assert_eq!(failure.kind(), FailureKind::Semantic);
    assert_eq!(found(&failure, text), [r#"$.result.ticket_id equals "T-0001""#]);
    assert_eq!(failure.violations()[0].pointer(), "/result/ticket_id");
    assert_eq!(failure.violations()[0].field().to_string(), "$.ticket_id");
}

#[derive(Debug, PartialEq, Contract)]
struct Glossary {
    #[contract(len = ..=2)]
    v: BTreeMap<Word, Word>,
}

#[test]
fn a_map_is_a_list_of_entries() {
    let glossary = || Glossary { v: [(Word("a".into()), Word("b".into()))].into() };
    travels_as(OpenAi, glossary(), r#"{"v":[{"key":"a","value":"b"}]}"#);
    travels_as(Gemini, glossary(), r#"{"v":{"a":"b"}}"#);
    travels_as(Anthropic, BTreeMap::from([(-1i8, ())]), r#"{"result":[{"key":-1,"value":null}]}"#);
    assert_eq!(field::<Glossary>(OpenAi, "v")["maxItems"], 2);

    let after_z = |entry: &str| {
        violations::<Glossary>(OpenAi, &format!(r#"{{"v":[{{"key":"z","value":"z"}},{entry}]}}"#))
    };
    assert_eq!(after_z(r#"{"value":"long","key":"a"}"#), [r#"$.v[1].value maxLength "long""#]);
    assert_eq!(after_z(r#"{"key":"long","value":"a"}"#), [r#"$.v[1].key maxLength "long""#]);
    assert_eq!(after_z(r#"{"key":"a","value":" "}"#), [r#"$.v[1].value not_blank " ""#]);
    assert_eq!(after_z(r#"{"key":" ","value":"a"}"#), [r#"$.v[1].key not_blank " ""#]);
    assert_eq!(after_z(r#"{"key":"a"}"#), [r#"$.v[1].value required {"key":"a"}"#]);
    assert_eq!(after_z(r#"{"key":"z","value":"a"}"#), [r#"$.v[1] duplicate_key {"key":"z","value":"a"}"#]);
}

#[derive(Debug, PartialEq, Contract)]
struct Counted {
    v: (u8, Word),
}

#[test]
fn a_tuple_is_an_object() {
    travels_as(LlamaCpp, Counted { v: (1, Word("a".into())) }, r#"{"v":{"item1":1,"item2":"a"}}"#);
    travels_as(Gemini, Counted { v: (1, Word("a".into())) }, r#"{"v":[1,"a"]}"#);
    assert_eq!(
        violations::<Counted>(OpenAi, r#"{"v":{"item2":"a","item1":256}}"#),
        ["$.v.item1 maximum 256"]
    );
    assert_eq!(
        violations::<Counted>(OpenAi, r#"{"v":{"item2":" ","item1":1}}"#),
        [r#"$.v.item2 not_blank " ""#]
    );
    assert_eq!(violations::<Counted>(OpenAi, r#"{"v":[1,"a"]}"#), [r#"$.v type [1,"a"]"#]);
}

#[test]
fn a_violation_has_the_same_field_in_every_form() {
    let field = |provider, text: &str| {
        Counted::wire(provider).unwrap().decode(text).unwrap_err().violations()[0].field().to_string()
    };
    for word in ["long", " "] {
        assert_eq!(field(OpenAi, &format!(r#"{{"v":{{"item1":1,"item2":"{word}"}}}}"#)), "$.v[]");
        assert_eq!(field(Gemini, &format!(r#"{{"v":[1,"{word}"]}}"#)), "$.v[]");
    }
}

#[derive(Debug, PartialEq, Contract)]
struct Patch {
    #[contract(default = 3)]
    count: u8,
    #[contract(optional)]
    word: Option<Word>,
    #[contract(optional)]
    note: Option<Option<Word>>,
}

#[test]
fn where_every_key_is_required_absence_is_null() {
    let patch = |note| Patch { count: 3, word: None, note };
    travels_as(OpenAi, patch(None), r#"{"count":3,"word":null,"note":null}"#);
    travels_as(OpenAi, patch(Some(None)), r#"{"count":3,"word":null,"note":{"value":null}}"#);
    travels_as(
        OpenAi,
        patch(Some(Some(Word("a".into())))),
        r#"{"count":3,"word":null,"note":{"value":"a"}}"#,
    );
    travels_as(Anthropic, patch(None), r#"{"count":3}"#);
    travels_as(Anthropic, patch(Some(None)), r#"{"count":3,"note":null}"#);

    let note =
        |note: &str| violations::<Patch>(OpenAi, &format!(r#"{{"count":3,"word":null,"note":{note}}}"#));
    assert_eq!(note(r#"{"value":"long"}"#), [r#"$.note.value maxLength "long""#]);
    assert_eq!(note(r#"{"value":" "}"#), [r#"$.note.value not_blank " ""#]);
    assert_eq!(note(r#""a""#), [r#"$.note type "a""#]);
    assert!(violations::<Patch>(OpenAi, r#"{"word":null,"note":null}"#)[0].starts_with("$.count required"));
}

#[test]
fn required_keys_come_first_where_the_provider_writes_them_first() {
    #[derive(Contract)]
    struct Mixed {
        #[contract(optional)]
        first: Option<bool>,
        second: bool,
    }
    assert_eq!(keys(&schema::<Mixed>(Anthropic)["properties"]), ["second", "first"]);
    assert_eq!(keys(&schema::<Mixed>(Gemini)["properties"]), ["first", "second"]);
    assert_eq!(schema::<Presence>(Gemini)["required"], json!(["required", "nullable"]));
}

#[test]
fn a_pattern_is_respelt_or_described() {
    #[derive(Contract)]
    struct Texts {
        #[contract(pattern = r"^(?:ab)+\d\w$", len = ..=9)]
        classes: String,
        #[contract(pattern = "^a.*$", len = ..=9)]
        may_hold_a_quote: String,
        #[contract(pattern = "ab")]
        unanchored: String,
        #[contract(pattern = "^(a|b)$")]
        alternation: String,
        #[contract(pattern = r"^(?<year>\d{4})$")]
        named_group: String,
        #[contract(pattern = r"^\p{L}+$")]
        letters: String,
        #[contract(pattern = "^a{100}$")]
        repeated: String,
    }
    let sent = |provider| {
        let properties = schema::<Texts>(provider)["properties"].take();
        let with_pattern =
            keys(&properties).into_iter().filter(|key| properties[key].get("pattern").is_some());
        with_pattern.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(sent(OpenAi), "classes may_hold_a_quote unanchored alternation named_group repeated");
    assert_eq!(sent(Anthropic), "classes may_hold_a_quote unanchored named_group");
    assert_eq!(sent(XAi), "classes may_hold_a_quote alternation named_group repeated");
    assert_eq!(sent(LlamaCpp), "classes alternation named_group repeated");
    assert_eq!(sent(Gemini), "");
    assert_eq!(field::<Texts>(OpenAi, "named_group")["pattern"], "^[0-9]{4}$");
    assert_eq!(
        field::<Texts>(Ollama, "classes"),
        json!({"type": "string", "description": "maxLength: 9", "pattern": "^(ab)+[0-9][0-9A-Z_a-z]$"})
    );
    assert_eq!(
        field::<Texts>(Ollama, "may_hold_a_quote"),
        json!({"type": "string", "description": "pattern: ^a.*$", "maxLength": 9})
    );
}

#[test]
fn the_ends_of_a_wide_integer_are_not_sent() {
    #[derive(Contract)]
    struct Integers {
        signed: i64,
        unsigned: u32,
        #[contract(range = 1..10)]
        open: u64,
    }
    let expected = json!({
        "signed": {"type": "integer"},
        "unsigned": {"type": "integer", "minimum": 0},
        "open": {"type": "integer", "minimum": 1, "maximum": 9},
    });
    assert_eq!(schema::<Integers>(OpenAi)["properties"], expected);
    assert_eq!(violations::<u32>(OpenAi, r#"{"result":4294967296}"#), ["$.result maximum 4294967296"]);
}

#[test]
fn a_union_in_a_union_is_flattened_and_keeps_its_words() {
    #[derive(Contract)]
    #[contract(untagged)]
    enum Outer {
        /// Nothing where it is not known.
        Maybe(Option<bool>),
        Text(Sku),
    }
    let union = field::<Outer>(OpenAi, "result");
    let types: Vec<_> = union["anyOf"].as_array().unwrap().iter().map(|branch| &branch["type"]).collect();
    assert_eq!(types, ["boolean", "null", "string"]);
    assert_eq!(union["description"], "Nothing where it is not known.");
    travels_as(OpenAi, Untagged::Count(2), r#"{"result":2}"#);
}

#[test]
fn examples_are_shown_in_the_form_of_the_wire() {
    #[derive(Contract)]
    #[contract(example = Point { at: (1, 2) })]
    struct Point {
        at: (u8, u8),
    }
    assert_eq!(schema::<Point>(OpenAi)["description"], r#"Example: {"at":{"item1":1,"item2":2}}"#);
}

#[test]
fn encode_writes_what_a_grammar_would_let_a_model_write() {
    let value = || ("1e5\x7f\"2e3\\".to_owned(), [-1.5e-7, 1e21], true);
    travels_as(
        Gemini,
        value(),
        r#"{"result":["1e5\u007f\"2e3\\",[-0.00000015,1000000000000000000000.0],true]}"#,
    );
}

#[test]
fn a_bound_with_too_many_digits_for_a_grammar_is_described() {
    alike!(Far: #[contract(range = 0.5..=1e300)] f64; v);
    assert_eq!(keys(&field::<Far>(Vllm, "v")), ["type", "description", "minimum"]);
}

#[test]
fn encode_refuses_a_value_that_breaks_the_schema() {
    let failure = Word::wire(OpenAi).unwrap().encode(&Word("long".into())).unwrap_err();
    assert_eq!((failure.kind(), failure.violations()[0].span()), (FailureKind::Schema, None));
}
