//! Each string format against the `jsonschema` crate.

#![no_main]

use std::sync::LazyLock;

use contract_core::Contract;
use jsonschema::{EmailOptions, Validator};
use serde_json::Value;

type Accepts = fn(&str) -> bool;

macro_rules! formats {
    ($($format:ident)*) => {
        vec![$({
            #[derive(Contract)]
            struct Formatted(#[contract(format = $format)] String);
            (stringify!($format), judge(&Formatted::schema()), (|json| Formatted::from_json(json).is_ok()) as Accepts)
        }),*]
    };
}

fn judge(schema: &Value) -> Validator {
    let options = jsonschema::options().should_validate_formats(true);
    options.with_email_options(EmailOptions::default().without_display_text()).build(schema).unwrap()
}

static FORMATS: LazyLock<Vec<(&str, Validator, Accepts)>> =
    LazyLock::new(|| formats!(date time date_time duration email hostname ipv4 ipv6 uri uuid));

libfuzzer_sys::fuzz_target!(|text: &str| {
    let value = Value::from(text);
    let json = value.to_string();
    for (name, judge, accepts) in FORMATS.iter() {
        // The judge takes ` <a@b>`, whose display name is empty. No domain ends in a bracket.
        let is_bracketed = *name == "email" && text.trim_end().ends_with('>');
        assert_eq!(
            accepts(&json),
            judge.is_valid(&value) && !is_bracketed,
            "{name}: ours, then the judge's, for {json}"
        );
    }
});
