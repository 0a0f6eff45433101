//! Rules and checks.

use std::collections::BTreeMap;

use contract_core::{Contract, FailureKind, Sensitive, checks};

use crate::{found, refuses};

#[test]
fn when_binds_fields_that_are_copied_and_fields_that_are_not() {
    #[derive(Contract)]
    #[contract(rule(ordered, when = let Some(due) = self.due, require = due >= self.issued, at = due))]
    #[contract(rule(noted, when = let Some(note) = self.note, require = note.len() > 1))]
    #[contract(rule(borrowed, when = let Some(note) = &self.note, require = note != "x"))]
    #[contract(rule(by_ref, when = let Some(ref note) = self.note, require = note != "x"))]
    #[contract(rule(chained, when = self.issued > 0 && let Some(due) = self.due && due < 5, require = due == 4))]
    #[contract(rule(both, when = let (Some(due), Some(note)) = (self.due, &self.note), require = note.len() > due))]
    struct Bill {
        issued: usize,
        due: Option<usize>,
        note: Option<String>,
    }

    refuses::<Bill>(r#"{"issued":2,"due":null,"note":null}"#, &[]);
    refuses::<Bill>(r#"{"issued":2,"due":4,"note":"later"}"#, &[]);
    let mut all = found(Bill::from_json(r#"{"issued":2,"due":1,"note":"x"}"#));
    all.sort();
    assert_eq!(all, ["$ borrowed", "$ both", "$ by_ref", "$ chained", "$ noted", "$.due ordered"]);
}

#[test]
fn a_condition_may_hold_a_struct_literal() {
    #[derive(PartialEq, Contract)]
    struct Point {
        x: u8,
    }

    #[derive(Contract)]
    #[contract(rule(moved, when = self.from == Point { x: 0 }, require = self.to != Point { x: 0 }))]
    struct Step {
        from: Point,
        to: Point,
    }

    refuses::<Step>(r#"{"from":{"x":0},"to":{"x":0}}"#, &["$ moved"]);
}

#[test]
fn a_variant_reads_its_fields_through_self() {
    #[derive(Contract)]
    #[contract(tag = "t", content = "c", rule(whole, require = !matches!(self, Self::Never)))]
    enum Shape {
        #[contract(rule(ordered, require = self.low <= self.high && self.is_named(), at = self.high))]
        #[contract(rule(named, when = let Some(name) = self.name, require = !name.is_empty()))]
        Span {
            low: u8,
            high: u8,
            name: Option<String>,
        },
        #[contract(rule(ordered, require = self.0.0 < self.0.1 && (self.0.0..self.0.1).contains(&self.1), at = 1))]
        Pair((u8, u8), u8),
        #[contract(check = Self::refuse)]
        Refused,
        Never,
    }

    impl Shape {
        fn is_named(&self) -> bool {
            matches!(self, Self::Span { name: Some(_), .. })
        }

        fn refuse(&self) -> Result<(), String> {
            Err("never".into())
        }
    }

    refuses::<Shape>(r#"{"t":"Span","c":{"low":1,"high":2,"name":"a"}}"#, &[]);
    refuses::<Shape>(r#"{"t":"Span","c":{"low":2,"high":1,"name":"a"}}"#, &["$.c.high ordered"]);
    refuses::<Shape>(r#"{"t":"Span","c":{"low":1,"high":2,"name":""}}"#, &["$.c named"]);
    refuses::<Shape>(r#"{"t":"Pair","c":[[1,3],3]}"#, &["$.c[1] ordered"]);
    refuses::<Shape>(r#"{"t":"Refused"}"#, &["$ refuse"]);
    refuses::<Shape>(r#"{"t":"Never"}"#, &["$ whole"]);
}

fn lowercase(text: &str) -> Result<(), &'static str> {
    if text.chars().any(char::is_uppercase) { Err("has a capital") } else { Ok(()) }
}

fn filled<T>(items: &[T]) -> Result<(), std::fmt::Error> {
    items.first().map(drop).ok_or(std::fmt::Error)
}

#[test]
fn a_check_is_a_path_or_a_closure() {
    #[derive(Contract)]
    #[contract(check = |reply| checks::sums_to(&reply.parts, reply.total, 0))]
    struct Reply {
        #[contract(check = lowercase, check = |text: &str| lowercase(text))]
        name: Sensitive<String>,
        #[contract(check = filled, check = |parts| checks::unique_by(parts, |part| *part))]
        parts: Vec<u8>,
        #[contract(check = |total| if *total > self.parts.len() { Ok(()) } else { Err(format!("{total}")) })]
        total: usize,
        #[contract(optional, check = |note| note.as_deref().map_or(Ok(()), lowercase))]
        note: Option<String>,
    }

    refuses::<Reply>(r#"{"name":"a","parts":[1,2],"total":3}"#, &[]);
    refuses::<Reply>(r#"{"name":"A","parts":[1,2],"total":3}"#, &["$.name lowercase"; 2]);
    refuses::<Reply>(r#"{"name":"a","parts":[2,2],"total":4}"#, &["$.parts unique_by"]);
    refuses::<Reply>(r#"{"name":"a","parts":[],"total":0}"#, &["$.parts filled", "$.total check"]);
    refuses::<Reply>(r#"{"name":"a","parts":[1,2],"total":4}"#, &["$ sums_to"]);
}

#[test]
fn each_and_keys_take_semantic_checks() {
    #[derive(Contract)]
    struct Reply {
        source: String,
        #[contract(keys(not_blank, check = lowercase), each(each(quote_of = self.source)))]
        quotes: Option<BTreeMap<String, Vec<String>>>,
    }

    refuses::<Reply>(r#"{"source":"abc","quotes":null}"#, &[]);
    refuses::<Reply>(r#"{"source":"abc","quotes":{"A":["a"]}}"#, &["$.quotes.A lowercase"]);
    refuses::<Reply>(r#"{"source":"abc","quotes":{"a":["a","x"]}}"#, &["$.quotes.a[1] quote_of"]);
}

#[test]
fn on_fail_and_message_reach_the_checks_of_their_own_attribute() {
    #[derive(Debug, Contract)]
    struct Reply {
        #[contract(each(not_blank), on_fail = review, message = "say something")]
        #[contract(each(check = lowercase))]
        notes: Vec<String>,
        #[contract(check = |url| checks::url_within(url, ["https://example.com"]))]
        url: String,
    }

    let failure = |notes: &str, host: &str| {
        Reply::from_json(format!(r#"{{"notes":["{notes}"],"url":"https://{host}/"}}"#).as_str()).unwrap_err()
    };
    assert_eq!(failure("A", "example.com").kind(), FailureKind::Semantic);
    assert_eq!(failure(" ", "example.com").kind(), FailureKind::Review);
    assert_eq!(failure(" ", "example.com").violations()[0].message().to_string(), "say something");
    assert_eq!(failure(" ", "example.org").kind(), FailureKind::Policy);
}

#[test]
fn a_function_gets_the_option_or_what_it_holds_however_the_type_is_spelt() {
    type Note = Option<String>;

    fn given(note: &Note) -> Result<(), &'static str> {
        note.as_ref().map(drop).ok_or("none")
    }

    #[derive(Contract)]
    struct Reply {
        #[contract(check = lowercase, check = given)]
        alias: Note,
        #[contract(each(check = lowercase))]
        items: Vec<Note>,
        #[contract(check = lowercase)]
        inner: Option<Sensitive<String>>,
        #[contract(check = lowercase, check = given)]
        outer: Sensitive<Note>,
        #[contract(optional, check = lowercase)]
        twice: Option<Option<Box<str>>>,
    }

    let text = |value| {
        format!(r#"{{"alias":{value},"items":[{value}],"inner":{value},"outer":{value},"twice":{value}}}"#)
    };
    refuses::<Reply>(&text(r#""a""#), &[]);
    refuses::<Reply>(&text("null"), &["$.alias given", "$.outer given"]);
    assert_eq!(found(Reply::from_json(text(r#""A""#))).len(), 5);
}

#[test]
fn a_ready_made_check_passes_none() {
    #[derive(Contract)]
    struct Reply(
        #[contract(check = |total| checks::number_in(*total, "5"))] Option<f64>,
        #[contract(check = |day| checks::date_in(day, "5 May 2024"))] Option<String>,
        #[contract(check = |url| checks::url_within(url, ["example.com"]))] Option<Sensitive<String>>,
        #[contract(check = |ids| checks::unique_by(ids, |id| *id))] Option<Vec<u8>>,
    );

    refuses::<Reply>("[null,null,null,null]", &[]);
    refuses::<Reply>(r#"[5,"2024-05-05","https://example.com",[1]]"#, &[]);
    let all = ["$[0] number_in", "$[1] date_in", "$[2] url_within", "$[3] unique_by"];
    refuses::<Reply>(r#"[6,"2024-05-06","https://example.org",[1,1]]"#, &all);
}
