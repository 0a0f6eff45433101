//! Law 1: a text passes the parse and schema gates exactly when the judge accepts it.

use fastrand::Rng;
use serde_json::Value;

use super::document::Document;
use super::draft::Draft;
use super::judge::Judge;
use super::laws::{Breach, Law};
use crate::encode::identity;
use crate::failure::Expected;
use crate::json::Span;
use crate::shape::Constraint;
use crate::{Contract, Failure, FailureKind, Unchecked, Violation};

/// Why a text that the schema allows is refused all the same. JSON Schema cannot speak of any of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stricter {
    /// A number overflows its type, breaks a constraint once it is rounded to it, or breaks a bound that has
    /// more digits than a schema's `Value` can hold.
    Number,
    /// The Rust type has no such value: a parse or a conversion failed.
    Conversion,
    /// A key is absent, and its default breaks the field's constraints.
    Default,
    /// Two items or keys are spelt differently and are the same value, or the form in which a value prints
    /// breaks a constraint.
    Spelling,
}

pub(super) enum Verdict<T> {
    Accepted(Unchecked<T>),
    Refused(Failure),
    Stricter(Stricter),
}

/// Compares the judge, the decoder and the serde route on `text`, which is `draft` written out.
pub(super) fn agree<T: Contract>(
    judge: &Judge,
    text: &str,
    draft: Option<&Draft>,
) -> Result<Verdict<T>, Breach> {
    let breach = |what: String| Breach::new(Law::Agreement, text, what);
    let read = Unchecked::<T>::from_json(text);
    let (value, document) = (read.as_ref().ok().map(|value| identity(&**value)), Document::parse(text));
    for (route, other) in through_serde::<T>(text, document.as_ref().ok()) {
        if other.as_ref().ok() != value.as_ref() {
            return Err(breach(format!(
                "`from_json` gives {value:?}, and serde_json's `{route}` gives {other:?}"
            )));
        }
    }
    let is_parse_failure = read.as_ref().is_err_and(|failure| failure.kind() == FailureKind::Parse);
    if is_parse_failure != document.is_err() {
        return Err(breach(format!(
            "on its syntax, we find {:?} and serde_json finds {:?}",
            read.err(),
            document.err()
        )));
    }
    match (read, judge.accepts(text)) {
        (Ok(value), true) => Ok(Verdict::Accepted(value)),
        (Err(failure), false) => Ok(Verdict::Refused(failure)),
        (Ok(_), false) => {
            Err(breach(format!("we accept it, and the validator objects: {}", judge.objection(text))))
        }
        (Err(_), true)
            if draft.is_some_and(|draft| !draft.stored().is_some_and(|stored| judge.accepts(&stored))) =>
        {
            Ok(Verdict::Stricter(Stricter::Number))
        }
        (Err(failure), true) => {
            let causes =
                failure.violations().iter().map(|violation| cause(violation, text, document.as_ref().ok()?));
            let cause = causes.collect::<Option<Vec<_>>>().and_then(|causes| causes.into_iter().max());
            cause
                .map(Verdict::Stricter)
                .ok_or_else(|| breach(format!("the validator accepts it, and we do not: {failure}")))
        }
    }
}

/// The value's identity, or the error, by each of serde_json's ways in.
fn through_serde<T: Contract>(
    text: &str,
    document: Option<&Document>,
) -> Vec<(&'static str, serde_json::Result<String>)> {
    let mut routes = vec![
        ("from_str", serde_json::from_str(text)),
        ("from_reader", serde_json::from_reader(text.as_bytes())),
    ];
    // A `Value` that has lost digits or keys is another text.
    if let Ok(value) = serde_json::from_str::<Value>(text)
        && document.is_some_and(|document| document.equals(&value))
    {
        routes.push(("from_value", serde_json::from_value(value)));
    }
    routes
        .into_iter()
        .map(|(route, read)| (route, read.map(|value: Unchecked<T>| identity(&*value))))
        .collect()
}

/// Why a violation may stand in a text that the schema allows.
fn cause(violation: &Violation, text: &str, document: &Document) -> Option<Stricter> {
    let written = || serde_json::from_str::<String>(text.get(violation.span()?)?).ok();
    let item = |span: Option<Span>| Document::parse(text.get(span?)?).ok();
    let only_printed_form = match violation.expected {
        Expected::Constraint(Constraint::Pattern(pattern)) => {
            written().is_some_and(|text| pattern.is_match(&text))
        }
        Expected::Constraint(Constraint::Format(format)) => {
            written().is_some_and(|text| format.is_match(&text))
        }
        Expected::Length { least, most, .. } => {
            written().is_some_and(|text| (least..=most).contains(&text.chars().count()))
        }
        _ => false,
    };
    match violation.code() {
        "convert" => Some(Stricter::Conversion),
        "uniqueItems" => {
            (item(violation.span()) != item(violation.related_span())).then_some(Stricter::Spelling)
        }
        "duplicate_key" => Some(Stricter::Spelling),
        _ if only_printed_form => Some(Stricter::Spelling),
        _ if has_unstated_bound(violation) => Some(Stricter::Number),
        "required" => None,
        _ => document.lacks_key(&violation.pointer()).then_some(Stricter::Default),
    }
}

/// Whether it breaks a bound that has more digits than a schema's `Value` can hold.
fn has_unstated_bound(violation: &Violation) -> bool {
    use Constraint::{ExclusiveMaximum, ExclusiveMinimum, Maximum, Minimum, MultipleOf};
    let Expected::Constraint(
        Minimum(bound)
        | Maximum(bound)
        | ExclusiveMinimum(bound)
        | ExclusiveMaximum(bound)
        | MultipleOf(bound),
    ) = violation.expected
    else {
        return false;
    };
    let text = bound.text();
    let is_nearest_double = Document::parse(&text)
        .is_ok_and(|exact| text.parse::<f64>().is_ok_and(|nearest| exact.equals(&nearest.into())));
    !(is_nearest_double || text.parse::<i64>().is_ok() || text.parse::<u64>().is_ok())
}

/// `text` with its syntax damaged, unless the damage happens to leave JSON.
pub(super) fn damaged(text: &str, rng: &mut Rng) -> Option<String> {
    const INSERTS: [&str; 18] = [
        ",", ":", "\"", "\\", "}", "]", "[", "0", "-", ".", "e", "\n", "\u{1}", "\u{FEFF}", "\\ud83d",
        "\\udc00", "//", "nul",
    ];
    let (before, after) = text.split_at_checked(rng.usize(..=text.len()))?;
    let damaged = match rng.u8(..4) {
        0 => before.to_owned(),
        1 => before.chars().chain(after.chars().skip(1)).collect(),
        _ => [before, rng.choice(INSERTS)?, after].concat(),
    };
    Document::parse(&damaged).is_err().then_some(damaged)
}
