//! Contexts, and the checks that compare a field with one.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use contract_core::{Contract, Provider, Sensitive};

use crate::{found, refuses};

#[derive(Contract)]
#[contract(context = str)]
struct Quote(#[contract(quote_of = ctx)] String);

#[test]
fn a_context_may_borrow() {
    struct Source<'a> {
        text: &'a str,
        labels: &'a [&'a str],
    }

    #[derive(Contract)]
    #[contract(context = Source<'_>)]
    struct Label(#[contract(one_of = ctx.labels, reveal)] String);

    #[derive(Contract)]
    #[contract(context = Source<'a>)]
    struct Reply {
        labels: Vec<Label>,
        #[contract(context = ctx.text)]
        quote: Quote,
    }

    let text = String::from("abc");
    let source = Source { text: &text, labels: &["red"] };
    let read = Reply::from_json_with(r#"{"labels":["red","tan"],"quote":"x"}"#, &source);
    assert_eq!(found(read), ["$.labels[1] one_of", "$.quote quote_of"]);
    assert!(Reply::wire_with(Provider::OpenAi, &source).unwrap().schema().to_string().contains(r#"["red"]"#));
}

#[test]
fn a_context_may_be_a_slice_a_tuple_or_a_trait_object() {
    trait Directory {
        fn knows(&self, name: &str) -> bool;
    }

    impl Directory for &str {
        fn knows(&self, name: &str) -> bool {
            *self == name
        }
    }

    #[derive(Contract)]
    #[contract(context = dyn Directory, rule(known, require = ctx.knows(&self.0)))]
    struct Name(String);

    #[derive(Contract)]
    #[contract(context = dyn Directory)]
    struct Names(Vec<Name>);

    #[derive(Contract)]
    #[contract(context = dyn Fn(&str) -> bool, rule(known, require = ctx(&self.0)))]
    struct Asked(String);

    #[derive(Contract)]
    #[contract(context = [&str])]
    struct Listed(#[contract(one_of = ctx)] String);

    #[derive(Contract)]
    #[contract(context = (&str, u8))]
    struct Pair(#[contract(equals = ctx.0)] String, #[contract(equals = ctx.1)] u64);

    let name = String::from("a");
    assert_eq!(
        found(Names::from_json_with(r#"["a","b"]"#, &name.as_str() as &dyn Directory)),
        ["$[1] known"]
    );
    assert_eq!(found(Asked::from_json_with(r#""b""#, &|asked: &str| asked == name)), ["$ known"]);
    assert_eq!(found(Listed::from_json_with(r#""b""#, &[name.as_str()])), ["$ one_of"]);
    assert_eq!(found(Pair::from_json_with(r#"["a",2]"#, &(name.as_str(), 1))), ["$[1] equals"]);
}

#[test]
fn a_projection_may_read_the_context_and_the_value() {
    struct Library {
        title: String,
        documents: HashMap<String, String>,
    }

    #[derive(Contract)]
    #[contract(context = Library)]
    enum Citation {
        Title(#[contract(context = &ctx.title)] Option<Quote>),
        Lowered(#[contract(context = &ctx.title.to_lowercase())] Quote),
        Document {
            #[contract(one_of = ctx.documents)]
            id: String,
            #[contract(each(context = ctx.documents.get(&self.id).map_or("", String::as_str)))]
            quotes: Vec<Quote>,
            #[contract(quote_of = ctx.documents.get(&self.id))]
            first: String,
        },
    }

    let library = Library { title: "ABC".into(), documents: [("1".into(), "xyz".into())].into() };
    let read = |text| found(Citation::from_json_with(text, &library));
    assert!(read(r#"{"Title":"AB"}"#).is_empty());
    assert_eq!(read(r#"{"Lowered":"AB"}"#), ["$.Lowered quote_of"]);
    assert_eq!(
        read(r#"{"Document":{"id":"1","quotes":["x","A"],"first":"y"}}"#),
        ["$.Document.quotes[1] quote_of"]
    );
    assert_eq!(
        read(r#"{"Document":{"id":"2","quotes":[],"first":"y"}}"#),
        ["$.Document.id one_of", "$.Document.first quote_of"]
    );
}

#[test]
fn a_type_without_a_context_may_give_one() {
    #[derive(Contract)]
    struct Summary {
        text: String,
        #[contract(context = &self.text)]
        key_phrase: Quote,
    }

    refuses::<Summary>(r#"{"text":"abc","key_phrase":"x"}"#, &["$.key_phrase quote_of"]);
}

#[test]
fn one_of_takes_any_collection_or_iterator() {
    const FIXED: &[&str] = &["a"];

    #[derive(PartialEq, Contract)]
    #[contract(rename_all = "lowercase")]
    enum Letter {
        A,
        B,
    }

    struct Known {
        list: Vec<String>,
        maybe: Option<Vec<String>>,
        shared: Arc<[Box<str>]>,
        hashed: HashSet<String>,
        sorted: BTreeSet<u64>,
        map: BTreeMap<String, Vec<String>>,
        letters: [Letter; 1],
    }

    #[derive(Contract)]
    #[contract(context = Known)]
    struct Reply {
        #[contract(one_of = FIXED, one_of = ["a"], one_of = &["a"], one_of = vec!["a".to_owned()], reveal)]
        #[contract(one_of = ctx.list, one_of = &ctx.list, one_of = ctx.shared, one_of = ctx.hashed)]
        #[contract(one_of = ctx.maybe, one_of = ctx.map, one_of = ctx.map.keys(), one_of = ctx.map.get("a"))]
        #[contract(one_of = ctx.list.iter().map(|word| word.to_lowercase()), one_of = "a,c".split(','))]
        text: Option<Sensitive<String>>,
        #[contract(one_of = [1, 3], one_of = 0..2, one_of = ctx.sorted, one_of = [1.0])]
        number: u8,
        #[contract(one_of = ctx.letters, one_of = [Letter::A], one_of = ctx.list)]
        letter: Letter,
    }

    let words = || vec!["a".to_owned()];
    let known = Known {
        list: words(),
        maybe: Some(words()),
        shared: ["a".into()].into(),
        hashed: words().into_iter().collect(),
        sorted: [1].into(),
        map: [("a".into(), words())].into(),
        letters: [Letter::A],
    };
    let read = |text| found(Reply::from_json_with(text, &known));
    assert_eq!(read(r#"{"text":"a","number":1,"letter":"a"}"#), [""; 0]);
    assert_eq!(read(r#"{"text":null,"number":1,"letter":"a"}"#), [""; 0]);
    assert_eq!(read(r#"{"text":"b","number":2,"letter":"b"}"#).len(), 14 + 4 + 3);
}

#[test]
fn equals_sees_through_references_and_types() {
    struct Expected {
        id: Arc<str>,
        tags: Vec<&'static str>,
    }

    #[derive(Contract)]
    #[contract(context = Expected)]
    struct Reply {
        #[contract(equals = ctx.id, equals = &ctx.id, equals = "a", equals = format!("{}", ctx.id))]
        id: String,
        #[contract(equals = self.tags.len(), equals = 1)]
        count: u8,
        #[contract(equals = ctx.tags, equals = ctx.tags[..])]
        tags: Vec<String>,
        #[contract(equals = 0.5)]
        share: Option<f32>,
        #[contract(equals = true)]
        agreed: bool,
    }

    let read = |text| found(Reply::from_json_with(text, &Expected { id: "a".into(), tags: vec!["t"] }));
    assert_eq!(read(r#"{"id":"a","count":1,"tags":["t"],"share":0.5,"agreed":true}"#), [""; 0]);
    assert_eq!(read(r#"{"id":"b","count":2,"tags":["u"],"share":0.25,"agreed":false}"#).len(), 10);
}

#[test]
fn a_projection_onto_a_type_parameter_needs_only_a_bound() {
    #[derive(Contract)]
    struct Cited<T: contract_core::Accepts<str>> {
        text: String,
        #[contract(context = &self.text)]
        part: T,
    }

    refuses::<Cited<Quote>>(r#"{"text":"abc","part":"x"}"#, &["$.part quote_of"]);
}
