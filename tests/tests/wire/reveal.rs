//! Choices that are known only at run time.

use std::collections::BTreeMap;

use contract_core::{Contract, Enforcement::*, FailureKind, Provider, Provider::*, Wire};
use contract_examples::triage::Priority;
use serde_json::{Value, json};

use crate::common::*;

type Labels = Vec<String>;

fn labels(names: &[&str]) -> Labels {
    names.iter().map(|name| name.to_string()).collect()
}

#[derive(Debug, Contract)]
#[contract(context = Labels)]
pub struct Labelled {
    #[contract(one_of = ctx, reveal)]
    label: String,
}

fn property<T: Contract>(wire: &Wire<T>, pointer: &str) -> Value {
    wire.schema()["properties"].pointer(pointer).unwrap().clone()
}

#[test]
fn choices_become_an_enum_and_are_still_checked() {
    let ctx = labels(&["b", "a", "b"]);
    for provider in Provider::ALL {
        let wire = Labelled::wire_with(provider, &ctx).unwrap();
        assert_eq!(property(&wire, "/label"), json!({"type": "string", "enum": ["b", "a"]}));
        assert!(wire.prompt().contains(r#""label": "b" | "a""#));
        assert_eq!(wire.decode_with(r#"{"label":"c"}"#, &ctx).unwrap_err().kind(), FailureKind::Semantic);
    }
    assert_eq!(
        enforcement(Labelled::wire_with(OpenAi, &ctx).unwrap().report(), "$.label", "one_of"),
        Enforced
    );
}

#[test]
fn without_reveal_no_value_of_the_context_leaves() {
    #[derive(Debug, Contract)]
    #[contract(context = Labels)]
    struct Quiet {
        #[contract(one_of = ctx)]
        label: String,
        #[contract(equals = ctx[0])]
        first: String,
    }
    let ctx = labels(&["hunter2"]);
    for provider in Provider::ALL {
        let (wire, tools) =
            (Quiet::wire_with(provider, &ctx).unwrap(), Quiet::tools_with(provider, &ctx).unwrap());
        let (fields, prompt, report) = (wire.request_fields(), wire.prompt(), wire.report());
        assert!(!format!("{fields} {prompt} {report} {}", tools.request_fields()).contains("hunter2"));
        let revealing = Labelled::wire_with(provider, &ctx).unwrap();
        assert!(!format!("{revealing:?} {}", revealing.report()).contains("hunter2"));
    }
}

#[test]
fn plain_wire_warns_that_choices_are_not_sent() {
    let wire = Labelled::wire(OpenAi).unwrap();
    assert_eq!(property(&wire, "/label"), json!({"type": "string"}));
    assert_eq!(enforcement(wire.report(), "$.label", "one_of"), Told);
    assert!(warns_of(wire.report(), "wire_with"));
}

#[test]
fn choices_reach_items_keys_and_values_that_may_be_missing() {
    #[derive(Debug, Contract)]
    #[contract(context = Labels)]
    struct Everywhere {
        #[contract(each(one_of = ctx, reveal))]
        items: Vec<String>,
        #[contract(keys(one_of = ctx, reveal))]
        scores: BTreeMap<String, bool>,
        #[contract(one_of = ctx, reveal)]
        nullable: Option<String>,
        #[contract(optional, one_of = ctx, reveal)]
        optional: Option<String>,
    }
    let (ctx, listed) = (labels(&["a"]), json!({"type": "string", "enum": ["a"]}));
    let wire = Everywhere::wire_with(OpenAi, &ctx).unwrap();
    for pointer in ["/items/items", "/scores/items/properties/key", "/nullable/anyOf/0", "/optional/anyOf/0"]
    {
        assert_eq!(property(&wire, pointer), listed);
    }
    assert!(wire.decode_with(r#"{"items":["a"],"scores":[],"nullable":null,"optional":null}"#, &ctx).is_ok());
    assert_eq!(enforcement(wire.report(), "$.scores.*", "one_of"), Enforced);

    let wire = Everywhere::wire_with(Gemini, &ctx).unwrap();
    assert_eq!(property(&wire, "/optional"), listed);
    assert_eq!(property(&wire, "/scores/description"), r#"each key: "a""#);
    assert_eq!(enforcement(wire.report(), "$.scores.*", "one_of"), Told);
}

#[test]
fn choices_follow_a_projection_unless_it_reads_the_reply() {
    type Lists = (Labels, Labels);
    #[derive(Contract)]
    #[contract(context = Lists)]
    struct One {
        #[contract(context = &ctx.1)]
        all: Vec<Labelled>,
    }
    #[derive(Contract)]
    #[contract(context = Lists)]
    struct Two {
        #[contract(context = &ctx.0)]
        left: Labelled,
        #[contract(context = &ctx.1)]
        right: Labelled,
    }
    #[derive(Contract)]
    #[contract(context = Lists)]
    struct Either {
        is_left: bool,
        #[contract(context = if self.is_left { &ctx.0 } else { &ctx.1 })]
        chosen: Labelled,
    }
    let ctx = (labels(&["a"]), labels(&["b"]));
    assert_eq!(
        property(&One::wire_with(OpenAi, &ctx).unwrap(), "/all/items/properties/label/enum"),
        json!(["b"])
    );

    let two = Two::wire_with(OpenAi, &ctx).unwrap();
    assert_eq!(two.schema()["$defs"]["Labelled"]["properties"]["label"]["enum"], json!(["a", "b"]));
    assert_eq!(enforcement(two.report(), "$.right.label", "one_of"), Told);

    let either = Either::wire_with(OpenAi, &ctx).unwrap();
    assert_eq!(property(&either, "/chosen/properties/label"), json!({"type": "string"}));
    assert!(warns_of(either.report(), "not sent"));
}

#[test]
fn contexts_that_are_made_on_the_way_are_each_revealed() {
    #[derive(Contract)]
    #[contract(context = Labels)]
    struct Halves {
        #[contract(context = &ctx[..1].to_vec())]
        left: Labelled,
        #[contract(context = &ctx[1..].to_vec())]
        right: Labelled,
    }
    let wire = Halves::wire_with(OpenAi, &labels(&["a", "b"])).unwrap();
    assert_eq!(wire.schema()["$defs"]["Labelled"]["properties"]["label"]["enum"], json!(["a", "b"]));
}

#[test]
fn only_choices_that_meet_the_constraints_are_offered() {
    #[derive(Contract)]
    #[contract(context = Labels)]
    struct Narrow {
        #[contract(len = 2, one_of = ctx, reveal)]
        label: String,
        #[contract(range = 2.., one_of = [1u8, 2, 3], reveal)]
        size: u8,
        #[contract(one_of = [Priority::High], reveal, on_fail = reject)]
        priority: Priority,
    }
    let wire = Narrow::wire_with(OpenAi, &labels(&["a", "bc"])).unwrap();
    let expected = json!({
        "label": {"type": "string", "enum": ["bc"]},
        "size": {"type": "integer", "enum": [2, 3]},
        "priority": {"type": "string", "enum": ["high"]},
    });
    assert_eq!(wire.schema()["properties"], expected);
    assert!(wire.report().rows().iter().all(|row| row.enforcement == Enforced), "{}", wire.report());
}

#[test]
fn choices_that_an_enum_cannot_carry_are_described() {
    let wire = Labelled::wire_with(OpenAi, &labels(&["a\"b", "c\nd"])).unwrap();
    assert_eq!(
        property(&wire, "/label"),
        json!({"type": "string", "description": r#"one of "a\"b", "c\nd""#})
    );
    assert_eq!(enforcement(wire.report(), "$.label", "one_of"), Told);

    alike!(Huge: #[contract(one_of = [u128::MAX], reveal)] u128; id);
    assert!(field::<Huge>(OpenAi, "id")["description"].as_str().unwrap().contains(&u128::MAX.to_string()));

    alike!(Compound: #[contract(one_of = [(1u8, 2u8)], reveal)] (u8, u8); at);
    assert!(warns_of(Compound::wire(OpenAi).unwrap().report(), "not sent"));
}

#[test]
fn no_choices_is_unsupported() {
    for provider in Provider::ALL {
        let error = Labelled::wire_with(provider, &labels(&[])).unwrap_err();
        assert_eq!((error.path(), error.reason().contains("no choices")), ("$.label", true));
    }
}
