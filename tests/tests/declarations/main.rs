//! Each attribute, and each way of declaring a type, as a user would write it.

#![deny(warnings)]

mod choices;
mod constraints;
mod contexts;
mod defaults;
mod generics;
mod like_serde;
mod macros;
mod metadata;
mod rules;
mod spellings;
mod words;

use contract_core::{Accepts, Contract, Failure, NoContext};

/// Each violation as `path code`.
fn found<T>(result: Result<T, Failure>) -> Vec<String> {
    let Err(failure) = result else { return Vec::new() };
    failure
        .violations()
        .iter()
        .map(|violation| format!("{} {}", violation.path(), violation.code()))
        .collect()
}

#[track_caller]
fn refuses<T: Accepts<NoContext>>(text: &str, violations: &[&str]) {
    assert_eq!(found(T::from_json(text)), violations, "{text}");
}

/// `text` is read, and written back as it is.
#[track_caller]
fn round_trips<T: Accepts<NoContext>>(text: &str) {
    assert_eq!(T::from_json(text).unwrap().to_json(), text);
}
