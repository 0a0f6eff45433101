//! A data set: one case a line.

use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::Error;
use super::expect::{Expectation, canonical};
use super::input::{Lines, name_of};
use super::registry::{Bound, Entry};
use crate::Role;
use crate::json::Node;
use crate::schema::fingerprint;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `prompt`")]
struct Line {
    id: Option<Value>,
    prompt: String,
    system: Option<String>,
    context: Option<Box<RawValue>>,
    #[serde(alias = "expected")]
    expect: Option<Expectation>,
    #[serde(default)]
    pinned: bool,
    /// For people.
    #[serde(rename = "note")]
    _note: Option<IgnoredAny>,
}

pub(super) struct Case {
    /// Where none is given, `#` and the case's position.
    pub id: String,
    pub has_own_id: bool,
    pub prompt: String,
    pub system: Option<String>,
    pub contract: Box<dyn Bound>,
    pub expect: Expectation,
    pub pinned: bool,
    /// A hash of the context, a dash, and a hash of all else but the id. See [`context_hash`].
    pub fingerprint: String,
}

/// The part of a case's fingerprint that `replay` finds its context by, whatever became of its prompt.
pub(super) fn context_hash(fingerprint: &str) -> &str {
    fingerprint.split('-').next().unwrap_or_default()
}

/// Every case of a file, and the warnings. `system` is for the cases that have no system text of their own.
pub(super) fn read_cases(
    path: &Path,
    entry: &Entry,
    system: Option<&str>,
) -> Result<(Vec<Case>, Vec<String>), Error> {
    let (mut lines, mut cases, mut ids) = (Lines::open(path)?, Vec::new(), HashSet::new());
    while let Some(line) = lines.next("case", |text| serde_json::from_str(text))? {
        let case = Case::new(line, cases.len() + 1, entry, system).map_err(|why| lines.error(why))?;
        if !ids.insert(case.id.clone()) {
            return Err(lines.error(format_args!("an earlier case has the id `{}` too", case.id)));
        }
        cases.push(case);
    }
    let warnings = lines.into_warnings();
    if cases.is_empty() {
        let torn = warnings.iter().map(|warning| format!(" ({warning})")).collect::<String>();
        return Err(Error::new(format_args!("{} holds no cases{torn}", name_of(path))));
    }
    Ok((cases, warnings))
}

impl Case {
    fn new(line: Line, position: usize, entry: &Entry, system: Option<&str>) -> Result<Self, String> {
        let Line { id, prompt, context, pinned, .. } = line;
        let (has_own_id, system) = (id.is_some(), line.system.or(system.map(String::from)));
        let id = match id {
            None => format!("#{position}"),
            Some(Value::String(id)) => id,
            Some(Value::Number(id)) => id.to_string(),
            Some(_) => return Err("`id` must be a string or a number".into()),
        };
        let mut expect = line.expect.unwrap_or_default();
        if expect.failure.is_some() && (expect.role.is_some() || expect.fields.is_some()) {
            return Err("a case that expects a `failure` cannot expect a `role` or `fields` too".into());
        }
        if pinned && expect.is_empty() {
            expect.role = Some(Role::Success);
        }
        let spelling = |json: &Option<Box<RawValue>>, key: &str| match json {
            None => Ok(String::new()),
            Some(json) => Node::parse(json.get()).map(|node| canonical(&node)).ok_or_else(|| {
                format!("`{key}` has a duplicate key or a lone surrogate, or is nested too deep")
            }),
        };
        let rest =
            json!([prompt, system, expect.role, spelling(&expect.fields, "fields")?, expect.failure, pinned]);
        let [of_context, of_rest] =
            [spelling(&context, "context")?, rest.to_string()].map(|text| fingerprint(&text));
        let fingerprint = format!("{}-{}", &of_context[..16], &of_rest[..16]);
        let contract = entry.bind(context.as_deref().map(RawValue::get), "give the case a `context`")?;
        Ok(Self { id, has_own_id, prompt, system, contract, expect, pinned, fingerprint })
    }
}
