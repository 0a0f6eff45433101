//! The four gates, the failures that they give, and their limits.

mod corners;
mod failures;
mod limits;
mod parsing;
mod patterns;
mod sensitive;
mod strays;
mod triage;

use contract_core::Failure;

/// Each violation as its path and code.
fn found(failure: &Failure) -> Vec<String> {
    failure
        .violations()
        .iter()
        .map(|violation| format!("{} {}", violation.path(), violation.code()))
        .collect()
}

/// The part of `text` that each violation points at.
fn marked<'a>(failure: &Failure, text: &'a str) -> Vec<&'a str> {
    failure.violations().iter().map(|violation| &text[violation.span().expect("a span")]).collect()
}

/// All that a program would log of a failure.
fn logged(failure: &Failure) -> String {
    format!("{failure} {failure:?} {failure:#?} {}", serde_json::to_string(failure).unwrap())
}
