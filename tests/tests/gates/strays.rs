//! A secret that the model puts in the wrong place is shown nowhere.

use std::collections::BTreeMap;

use contract_core::{Accepts, Contract, NoContext, Provider, Reply, Runner, Sensitive, Step};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::logged;

const SECRET: &str = "alice_smith";

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Contract)]
struct Name(Sensitive<String>);

#[derive(Debug, Contract)]
struct Login {
    password: String,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Contract)]
enum Level {
    Low,
}

#[derive(Debug, Contract)]
#[contract(tag = "t")]
enum Internal {
    A(Sensitive<Login>),
    B { token: Sensitive<String> },
}

#[derive(Debug, Contract)]
#[contract(tag = "t", content = "c")]
enum Adjacent {
    A(Sensitive<BTreeMap<String, u8>>),
}

#[derive(Debug, Contract)]
enum External {
    Nobody,
    Token(Sensitive<String>),
    Scores(Sensitive<BTreeMap<String, u8>>),
}

#[derive(Debug, Contract)]
struct Shared {
    n: u8,
    #[contract(flatten)]
    login: Sensitive<Login>,
}

#[derive(Debug, Contract)]
struct Holder<T> {
    v: T,
}

/// All that is shown of a run that gets these replies, and of the failure of each.
fn shown<T: Accepts<NoContext> + std::fmt::Debug + Send>(provider: Provider, replies: &[&str]) -> String {
    let (wire, mut shown) = (T::wire(provider).unwrap(), String::new());
    for text in replies {
        if let Err(failure) = wire.decode(text) {
            shown += &format!("{} {}", logged(&failure), failure.explain(text));
        }
    }
    let (mut step, mut replies) = (Runner::new(provider, "m").start::<T>("x"), replies.iter().cycle());
    loop {
        step = match step {
            Step::Send(pending) => pending.receive(Reply::completed(*replies.next().unwrap())),
            Step::Check(candidate) => candidate.accept(),
            Step::Done(run) => return format!("{shown} {run:?} {}", json!(run.record)),
        };
    }
}

#[track_caller]
fn hides<T: Accepts<NoContext> + std::fmt::Debug + Send>(provider: Provider, value: &str) {
    let text = format!(r#"{{"v":{}}}"#, value.replace('@', SECRET));
    let shown = shown::<Holder<T>>(provider, &["{}", &text]);
    assert!(shown.contains("schema failure") && !shown.contains(SECRET), "{shown}");
}

#[test]
fn a_sensitive_key_is_hidden_in_an_entry_of_the_wrong_form() {
    hides::<BTreeMap<Name, u8>>(Provider::OpenAi, r#"[{"@":9}]"#);
    let wire = Holder::<BTreeMap<Sensitive<String>, u8>>::wire(Provider::OpenAi).unwrap();
    let failure = wire.decode(r#"{"v":[{"alice_smith":9}]}"#).unwrap_err();
    assert_eq!(failure.violations()[0].path().to_string(), "$.v[0][key #1]");
}

#[test]
fn an_unknown_key_beside_a_flattened_secret_is_hidden() {
    hides::<Internal>(Provider::Vllm, r#"{"t":"A","@":1}"#);
    hides::<Internal>(Provider::Vllm, r#"{"t":"a","@":1}"#);
    hides::<Shared>(Provider::Vllm, r#"{"n":1,"password":"","@":1}"#);
}

#[test]
fn what_a_closed_set_of_names_lacks_is_hidden() {
    hides::<External>(Provider::Vllm, r#""@""#);
    hides::<(Level, Sensitive<String>)>(Provider::Vllm, r#"["@@example.com","Low"]"#);
    hides::<(BTreeMap<u8, String>, Name)>(Provider::Vllm, r#"[{"name":"@"},""]"#);
    hides::<(BTreeMap<Level, String>, Name)>(Provider::Vllm, r#"[{"name":"@"},""]"#);
    hides::<(BTreeMap<Level, u8>, BTreeMap<Name, u8>)>(Provider::Vllm, r#"[{"@":1},{}]"#);
}

#[test]
fn a_mistaken_name_is_still_shown() {
    let text = r#"{"v":{"t":"B","tokn":"x"}}"#;
    let failure = Holder::<Internal>::from_json(text).unwrap_err();
    assert!(failure.to_string().contains("$.v.tokn"), "{failure}");
    assert!(failure.explain(text).to_string().contains(r#""tokn":"<hidden>""#));
}

/// Makes one of a model's slips, in a container somewhere in `value`.
fn slip(value: &mut Value, rng: &mut Rng) {
    let children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => return,
    };
    let mut containers: Vec<_> =
        children.into_iter().filter(|child| child.is_array() || child.is_object()).collect();
    if !containers.is_empty() && rng.u8(..3) > 0 {
        let index = rng.usize(..containers.len());
        return slip(containers[index], rng);
    }
    *value = match (value.take(), rng.u8(..6)) {
        (whole, 0) => json!([whole]),
        (Value::Array(items), _) => items.into_iter().next().unwrap_or_default(),
        (Value::Object(entry), 1 | 2) if entry.get("key").is_some_and(Value::is_string) => {
            json!({ entry["key"].as_str().unwrap(): entry.get("value") })
        }
        (Value::Object(mut members), kind) if !members.is_empty() => {
            let key = rng.choice(members.keys()).unwrap().clone();
            match (members.shift_remove(&key).unwrap(), kind) {
                (Value::Object(inner), 1..=3) => members.extend(inner),
                (only, 1..=3) => return *value = only,
                (moved, 4) => drop(members.insert(key + "s", moved)),
                _ => {}
            }
            members.into()
        }
        (other, _) => other,
    };
}

/// Plants the secret in every sensitive place of `value`, and has the model slip once in writing it.
fn survives_slips<T: Accepts<NoContext> + std::fmt::Debug + Send>(value: &str) {
    let value = Holder::<T>::from_json(format!(r#"{{"v":{}}}"#, value.replace('@', SECRET))).unwrap();
    let mut rng = Rng::with_seed(1);
    for provider in [Provider::OpenAi, Provider::Anthropic, Provider::Vllm] {
        let right = Holder::<T>::wire(provider).unwrap().encode(&value).unwrap();
        for _ in 0..60 {
            let [first, second] = [(); 2].map(|()| {
                let mut written: Value = right.parse().unwrap();
                slip(&mut written, &mut rng);
                written.to_string()
            });
            let shown = shown::<Holder<T>>(provider, &[&first, &second]);
            assert!(!shown.contains(SECRET), "{provider}\n{first}\n{second}\n{shown}");
        }
    }
}

#[test]
fn no_slip_in_the_nesting_shows_a_planted_secret() {
    type Scores = Sensitive<BTreeMap<String, u8>>;
    survives_slips::<BTreeMap<Name, u8>>(r#"{"@":1}"#);
    survives_slips::<BTreeMap<String, BTreeMap<Name, u8>>>(r#"{"a":{"@":1}}"#);
    survives_slips::<Option<Scores>>(r#"{"@":1}"#);
    survives_slips::<Vec<Scores>>(r#"[{"@":1}]"#);
    survives_slips::<BTreeMap<String, Scores>>(r#"{"a":{"@":1}}"#);
    survives_slips::<(u8, Scores)>(r#"[1,{"@":1}]"#);
    survives_slips::<Holder<Sensitive<Holder<BTreeMap<String, u8>>>>>(r#"{"v":{"v":{"@":1}}}"#);
    survives_slips::<Vec<Internal>>(r#"[{"t":"A","password":"@"},{"t":"B","token":"@"}]"#);
    survives_slips::<Adjacent>(r#"{"t":"A","c":{"@":1}}"#);
    survives_slips::<Vec<External>>(r#"[{"Token":"@"},{"Scores":{"@":1}},"Nobody"]"#);
    survives_slips::<Shared>(r#"{"n":1,"password":"@"}"#);
}
