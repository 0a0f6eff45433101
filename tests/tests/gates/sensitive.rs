//! A sensitive value is shown nowhere.

use std::collections::BTreeMap;

use contract_core::{Contract, Parsed, Provider, Sensitive};

use crate::logged;

const SECRET: &str = "hunter2";

fn echo(value: &str) -> Result<(), String> {
    Err(format!("{value} will not do"))
}

#[derive(Debug, Contract)]
struct Login {
    #[contract(check = echo)]
    password: String,
}

#[derive(Debug, Contract)]
#[contract(tag = "kind")]
enum Account {
    Plain {
        name: String,
        #[contract(len = 10.., pattern = "^[a-z]+$")]
        password: Sensitive<String>,
    },
    Checked {
        #[contract(check = echo)]
        password: Sensitive<String>,
    },
    Nested {
        login: Sensitive<Login>,
    },
    Flat(Sensitive<Login>),
    Keyed {
        #[contract(default)]
        inside: Sensitive<BTreeMap<String, u8>>,
        #[contract(default, each(not_blank))]
        keys: BTreeMap<Sensitive<String>, String>,
    },
    Converted {
        port: Sensitive<Parsed<u16>>,
    },
}

#[test]
fn no_failure_shows_the_secret() {
    for text in [
        r#"{"kind":"Plain","name":"jo","password":"hunter2"}"#,
        r#"{"kind":"Plain","password":"hunter2hunter2"}"#,
        r#"{"kind":"Plain","name":"jo","pasword":"hunter2"}"#,
        r#"{"kind":"Plain","name":{"password":"hunter2"},"password":["hunter2"]}"#,
        r#"{"kind":"Plain","name":"jo","my password is hunter2":1}"#,
        r#"{"password":"hunter2","kind":"Unknown"}"#,
        r#"{"kind":"Plain","password":"hunter2""#,
        r#"{"kind":"Plain","password":"hunter2","password":"hunter2"}"#,
        r#"The password is hunter2."#,
        r#""{\"password\":\"hunter2\"}""#,
        r#"{"kind":"Checked","password":"hunter2"}"#,
        r#"{"kind":"Nested","login":{"password":"hunter2"}}"#,
        r#"{"kind":"Nested","login":{"hunter2":1}}"#,
        r#"{"kind":"Flat","password":"hunter2"}"#,
        r#"{"kind":"Keyed","inside":{"hunter2":300}}"#,
        r#"{"kind":"Keyed","keys":{"hunter2":1}}"#,
        r#"{"kind":"Keyed","keys":{"hunter2":" "}}"#,
        r#"{"kind":"Converted","port":"hunter2"}"#,
    ] {
        let wire = Account::wire(Provider::Gemini).unwrap();
        let wrapped = format!(r#"{{"result":{text}}}"#);
        for (failure, text) in
            [(Account::from_json(text), text), (wire.decode(&wrapped), &wrapped), (wire.decode(text), text)]
        {
            let failure = failure.unwrap_err();
            let asked = failure.violations().iter().map(|found| format!("{:?}", found.detail()));
            let shown =
                format!("{} {} {}", logged(&failure), failure.explain(text), asked.collect::<String>());
            assert!(!shown.contains(SECRET), "{shown}");
        }
        assert!(!wire.mask(&wrapped).unwrap().contains(SECRET));
    }
}

#[test]
fn what_is_not_sensitive_is_still_shown() {
    let text = r#"{"kind":"Plain","name":"jo","password":"hunter2"}"#;
    let shown = Account::from_json(text).unwrap_err().explain(text).to_string();
    assert!(shown.contains(r#""name":"jo","password":"<hidden>"}"#), "{shown}");
}

#[test]
fn debug_hides_the_value_and_json_keeps_it() {
    let text = r#"{"kind":"Plain","name":"jo","password":"correcthorse"}"#;
    let account = Account::from_json(text).unwrap();
    assert!(!format!("{account:?}").contains("correcthorse"));
    assert_eq!(account.to_json(), text);
}
