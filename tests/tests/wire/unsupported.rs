//! What is refused before a request is sent, with its path and the way out.

use std::collections::BTreeMap;
use std::fmt::Debug;

use contract_core::{Contract, Provider::*, Sensitive, Unsupported};
use contract_tests::types::{AnyJson, Chain, Expression, Line, Tree};

use crate::common::*;
use crate::reveal::Labelled;

#[track_caller]
fn refused(result: Result<impl Debug, Unsupported>, path: &str, words: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.path(), path);
    assert!(error.reason().contains(words), "{error}");
    assert_eq!(error.to_string(), format!("{path}: {}; {}", error.reason(), error.way_out()));
}

#[test]
fn recursion() {
    for provider in [Anthropic, Bedrock, XAi] {
        refused(Tree::wire(provider), "$.children[]", "`Tree` is recursive");
        refused(Chain::tools(provider), "$.link.rest", "`Chain` is recursive");
    }
    refused(Expression::tools(Ollama), "$.terms[]", "recursive");

    alike!(Secret: Option<Sensitive<Box<Secret>>>; next);
    refused(Secret::wire(Anthropic), "$.next", "recursive");
    assert_eq!(keys(&schema::<Secret>(OpenAi)["$defs"]), ["Secret"]);
}

#[test]
fn recursion_through_required_keys_for_gemini() {
    alike!(Linked: Option<Box<Linked>>; next);
    alike!(Full: #[contract(len = 1..)] Vec<Full>; children);
    refused(Linked::wire(Gemini), "$.next.next", "required keys");
    refused(Full::wire(Gemini), "$.children[].children[]", "required keys");
    assert!(Tree::wire(Gemini).is_ok() && Chain::wire(Gemini).is_ok());
}

#[test]
fn any_json() {
    refused(AnyJson::wire(OpenAi), "$.anything", "any JSON");
}

#[test]
fn untagged_variants_that_come_to_look_alike() {
    #[derive(Debug, Contract)]
    #[contract(untagged)]
    enum Either {
        List(Vec<u8>),
        Map(BTreeMap<String, u8>),
    }
    refused(Vec::<Either>::wire(OpenAi), "$[]", "same JSON type");
    assert!(Either::wire(Gemini).is_ok());
}

#[test]
fn enums_past_the_limits() {
    let ids = |count: usize, width: usize| (0..count).map(|id| format!("{id:0width$}")).collect::<Vec<_>>();
    let wire = |count, width| Labelled::wire_with(OpenAi, &ids(count, width));
    assert!(wire(1_000, 15).is_ok() && wire(250, 400).is_ok());
    refused(wire(1_001, 4), "$.label", "1001 enum values");
    refused(wire(251, 60), "$.label", "15060 characters in one large enum");
    refused(wire(250, 480), "$", "120005 characters in names");
    refused(Vec::<Labelled>::wire_with(OpenAi, &ids(1_001, 4)), "$[].label", "enum values");
}

#[test]
fn nesting_is_moved_into_definitions_before_it_is_refused() {
    #[derive(Debug, Contract)]
    struct In<T> {
        v: T,
    }
    type Six = In<In<In<In<In<In<bool>>>>>>;
    assert!(schema::<Six>(OpenAi).get("$defs").is_none());
    assert_eq!(keys(&schema::<Six>(Azure)["$defs"]).len(), 5);
    refused(In::<(((((bool,),),),),)>::wire(Azure), "$.v.item1.item1.item1.item1", "6 levels");
}

#[test]
fn too_many_properties() {
    type Ten<T> = (T, T, T, T, T, T, T, T, T, T);
    alike!(Grid: Ten<Ten<bool>>; v);
    refused(Grid::wire(Azure), "$", "111 properties");
}

alike!(Sixteen: Option<bool>; a b c d e f g h i j k l m n o p);

#[test]
fn anthropic_counts_unions_and_optional_keys_over_the_whole_request() {
    alike!(Optional: #[contract(optional)] Option<bool>; a b c d e f g h i j k l m n o p q r s t u v w x y);
    #[derive(Debug, Contract)]
    enum Two {
        First(Sixteen),
        Second { more: Option<bool> },
    }
    assert!(warns_of(Sixteen::wire(Anthropic).unwrap().report(), "too complex"));
    assert!(warns_of(Sixteen::tools(Anthropic).unwrap().report(), "too complex"));
    assert!(Sixteen::wire(OpenAi).unwrap().report().warnings().is_empty());
    refused(Two::tools(Anthropic), "$", "17 nullable or union properties");
    refused(Optional::wire(Bedrock), "$", "25 optional properties");
}

#[test]
fn tools_that_are_too_many_or_badly_named() {
    #[derive(Debug, Contract)]
    #[rustfmt::skip]
    enum Many { A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U }
    #[derive(Debug, Contract)]
    enum Clash {
        #[contract(rename = "a.b")]
        Dot(Line),
        #[contract(rename = "a b")]
        Space,
    }
    alike!(Kebab: #[contract(rename = "due-date")] bool; v);
    refused(Many::tools(Anthropic), "$", "21 tools");
    refused(Clash::tools(OpenAi), "$", "both be named `a_b`");
    refused(Kebab::tools(Gemini), "$.due-date", "letters, digits and `_`");
    assert!(Kebab::tools(Anthropic).is_ok() && Kebab::wire(Gemini).is_ok());
}
