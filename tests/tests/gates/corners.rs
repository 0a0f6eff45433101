//! Where two features meet.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;

use contract_core::{Contract, FailureKind, Provider, Reply, Sensitive, ToolCall, checks};
use serde_json::json;

use crate::found;

fn is_safe(url: &str) -> Result<(), impl Display + use<>> {
    checks::url_within(url, ["https://example.com"]).map_err(|objection| objection.to_string())
}

fn is_short(text: &str) -> Result<(), &'static str> {
    if text.len() < 3 { Ok(()) } else { Err("too long") }
}

fn is_even(number: &u8) -> Result<(), &'static str> {
    if number.is_multiple_of(2) { Ok(()) } else { Err("odd") }
}

fn is_given<T>(value: &Option<T>) -> Result<(), &'static str> {
    value.as_ref().map(drop).ok_or("missing")
}

#[test]
fn a_safety_check_rejects_whatever_its_error_has_become() {
    #[derive(Debug, Contract)]
    struct Link(#[contract(check = is_safe, check = is_short)] String);

    assert_eq!(Link::from_json(r#""https://other.example""#).unwrap_err().kind(), FailureKind::Policy);
    assert_eq!(Link::from_json(r#""https://example.com""#).unwrap_err().kind(), FailureKind::Semantic);
}

#[test]
fn a_check_gets_the_option_or_what_it_holds() {
    #[derive(Debug, Contract)]
    struct Maybes {
        #[contract(check = is_short)]
        text: Option<String>,
        #[contract(check = is_even, check = is_given)]
        number: Option<u8>,
        #[contract(check = |amount| checks::number_in(amount, "12"))]
        amount: Sensitive<u32>,
    }

    let failure = |text| found(&Maybes::from_json(text).unwrap_err());
    assert_eq!(failure(r#"{"text":null,"number":null,"amount":12}"#), ["$.number is_given"]);
    assert_eq!(
        failure(r#"{"text":"long","number":1,"amount":1}"#),
        ["$.text is_short", "$.number is_even", "$.amount number_in"]
    );
}

#[test]
fn a_secret_stays_hidden_as_a_context_and_under_a_skipped_key() {
    #[derive(Debug, Contract)]
    #[contract(context = str)]
    struct Repeat(
        #[contract(check = |own: &str| if own == ctx { Ok(()) } else { Err(format!("not {ctx}")) })] String,
    );

    #[derive(Debug, Contract)]
    struct Change {
        password: Sensitive<String>,
        #[contract(context = self.password.as_str())]
        again: Repeat,
    }

    #[derive(Debug, Contract)]
    struct Session {
        #[contract(skip)]
        _token: Sensitive<String>,
    }

    let (change, session) = (r#"{"password":"hunter2","again":"x"}"#, r#"{"_token":"hunter2"}"#);
    assert!(!Change::from_json(change).unwrap_err().explain(change).to_string().contains("hunter2"));
    assert!(!Session::from_json(session).unwrap_err().explain(session).to_string().contains("hunter2"));
}

#[test]
fn a_path_in_an_untagged_tool_keeps_the_inner_variant() {
    #[derive(Debug, Contract)]
    enum Inner {
        Note {
            #[contract(not_blank)]
            text: String,
        },
    }

    #[derive(Debug, Contract)]
    #[contract(untagged)]
    enum Tool {
        Write(Inner),
        Wait(u8),
    }

    let reply = Reply::called([ToolCall::new("a", "Write", r#"{"result":{"Note":{"text":" "}}}"#)]);
    let failure = Tool::tools(Provider::OpenAiChat).unwrap().accept(&reply).unwrap_err();
    assert_eq!(found(&failure), ["$.result.Note.text not_blank"]);
}

#[test]
fn an_integer_past_its_type_says_so_once() {
    #[derive(Debug, Contract)]
    struct Pair(#[contract(multiple_of = 2)] u8, #[contract(range = ..10)] u8);

    assert_eq!(
        found(&Pair::from_json("[301,301]").unwrap_err()),
        ["$[0] multipleOf", "$[0] maximum", "$[1] exclusiveMaximum"]
    );
}

#[test]
fn a_long_key_is_not_repeated_in_every_path() {
    let key = "k".repeat(1_000);
    let failure = BTreeMap::<String, Vec<u8>>::from_json(json!({ &key: [-1] }).to_string()).unwrap_err();
    assert_eq!(
        (found(&failure), failure.violations()[0].pointer()),
        (vec![format!("$[\"{}…\"][0] minimum", &key[..256])], format!("/{key}/0"))
    );
}

#[test]
fn choices_that_are_looked_up_or_built_are_never_mixed_up() {
    type Groups = BTreeMap<u8, HashSet<u32>>;

    #[derive(Debug, Contract)]
    #[contract(context = [u32])]
    struct Ids(#[contract(each(one_of = ctx))] Vec<u32>);

    #[derive(Debug, Contract)]
    #[contract(context = Groups)]
    struct Row {
        group: u8,
        #[contract(one_of = ctx.get(&self.group))]
        id: u32,
        #[contract(context = &ctx[&self.group].iter().copied().collect::<Vec<_>>())]
        others: Ids,
    }

    let groups: Groups =
        (0..2).map(|group| (group, (0..200).map(|id| u32::from(group) * 1_000 + id).collect())).collect();
    let rows = |shift: u32| {
        let row = |index: u32| {
            let id = (index + shift) % 2 * 1_000 + index;
            json!({ "group": index % 2, "id": id, "others": vec![id; 10] })
        };
        json!((0..100).map(row).collect::<Vec<_>>()).to_string()
    };
    assert!(Vec::<Row>::from_json_with(rows(0), &groups).is_ok());
    let failure = Vec::<Row>::from_json_with(rows(1), &groups).unwrap_err();
    assert_eq!(failure.violations().len() + failure.omitted(), 1_100);
}

#[test]
fn many_quotes_of_every_length_get_the_verdict_of_a_plain_search() {
    #[derive(Debug, Contract)]
    #[contract(context = str)]
    struct Quotes(#[contract(each(quote_of = ctx))] Vec<String>);

    let mut rng = fastrand::Rng::with_seed(1);
    let mut letters =
        |count: usize| -> String { (0..count).map(|_| ['a', 'b', 'é', '\0'][rng.usize(..4)]).collect() };
    let source = letters(6_000);
    let mut quotes: Vec<_> = (0..4_000).map(|index| letters(1 + index % 11)).collect();
    quotes.extend((1..9).map(|length| source.chars().skip(6_000 - length).collect::<String>() + "\0"));
    let missing = quotes.iter().filter(|quote| !source.contains(*quote)).count();
    let failure = Quotes::from_json_with(json!(quotes).to_string(), &source).unwrap_err();
    assert_eq!(failure.violations().len() + failure.omitted(), missing);
}

#[test]
fn slices_and_json_maps_are_contracts() {
    #[derive(Debug, Contract)]
    struct Held {
        #[contract(len = 1.., each(not_blank, len = ..3))]
        names: std::sync::Arc<[String]>,
        #[contract(keys(len = 1..))]
        extra: serde_json::Map<String, serde_json::Value>,
    }

    contract_core::testing::check_laws::<Held>();
    assert_eq!(
        found(&Held::from_json(r#"{"names":["a"," "],"extra":{"a":[1]}}"#).unwrap_err()),
        ["$.names[1] not_blank"]
    );
    assert_eq!(
        found(&Held::from_json(r#"{"names":[],"extra":{"":1}}"#).unwrap_err()),
        ["$.names minItems", r#"$.extra[""] minLength"#]
    );
}
