//! What the tests of the wire share.

use contract_core::{Contract, Enforcement, Failure, Report, Target};
use contract_examples::triage::Ticket;
use serde_json::Value;

pub fn schema<T: Contract>(provider: impl Into<Target>) -> Value {
    T::wire(provider).unwrap().schema().clone()
}

/// The schema of the field `key`.
pub fn field<T: Contract>(provider: impl Into<Target>, key: &str) -> Value {
    schema::<T>(provider)["properties"][key].clone()
}

pub fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

/// Each violation as its path, its code and the text that its span covers.
pub fn found(failure: &Failure, text: &str) -> Vec<String> {
    let violations = failure.violations().iter();
    violations.map(|own| format!("{} {} {}", own.path(), own.code(), &text[own.span().unwrap()])).collect()
}

#[track_caller]
pub fn enforcement(report: &Report, path: &str, code: &str) -> Enforcement {
    let row = report.rows().iter().find(|row| row.path == path && row.code == code);
    row.unwrap_or_else(|| panic!("no row for {code} at {path} in\n{report}")).enforcement
}

pub fn warns_of(report: &Report, words: &str) -> bool {
    report.warnings().iter().any(|warning| warning.contains(words))
}

pub fn ticket() -> Ticket {
    Ticket { id: "T-1042".into(), text: "I was charged twice.".into() }
}

/// Declares a struct whose fields all have one type and the same attributes.
macro_rules! alike {
    ($name:ident: $(#[$attribute:meta])? $type:ty; $($field:ident)*) => {
        $crate::common::alike!(@ $name [$($attribute)?] $type; $($field)*);
    };
    (@ $name:ident [] $type:ty; $($field:ident)*) => {
        #[derive(Debug, Contract)]
        struct $name { $($field: $type,)* }
    };
    (@ $name:ident [$attribute:meta] $type:ty; $($field:ident)*) => {
        #[derive(Debug, Contract)]
        struct $name { $(#[$attribute] $field: $type,)* }
    };
}
pub(crate) use alike;
