//! JSON-Schema-Test-Suite, by Julian Berman and contributors.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::groups::{Plan, exclusion, plan};

#[derive(Deserialize)]
struct Group {
    schema: Value,
    tests: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    description: String,
    /// Raw, so that numbers keep their digits.
    data: Box<RawValue>,
    valid: bool,
}

/// The name of each file of groups, without `.json`.
fn files() -> Vec<String> {
    let mut names = Vec::new();
    for folder in ["", "format/"] {
        for entry in std::fs::read_dir(super::suites().join("json-schema").join(folder)).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            names.extend(name.strip_suffix(".json").map(|name| format!("{folder}{name}")));
        }
    }
    names.sort();
    names
}

fn json_type(text: &str) -> &'static str {
    match text.as_bytes()[0] {
        b'"' => "string",
        b'[' => "array",
        b'{' => "object",
        b'-' | b'0'..=b'9' => "number",
        _ => "literal",
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_schema_case_that_a_rust_type_can_state_passes() {
    let (mut passed, mut other_type, mut not_stated, mut excluded, mut wrong) = (0, 0, 0, 0, Vec::new());
    for file in files() {
        let groups: Vec<Group> =
            serde_json::from_str(&super::read(&super::suites().join(format!("json-schema/{file}.json"))))
                .unwrap();
        for (index, group) in groups.iter().enumerate() {
            let (schema, accepts) = match plan(&file, index) {
                Plan::Stated(schema, accepts) => (schema, accepts),
                Plan::NotStated(reason) => {
                    println!("not applicable, {file} {index} ({} cases): {reason}", group.tests.len());
                    not_stated += group.tests.len();
                    continue;
                }
            };
            // Without `type` or `enum`, a schema lets every value of another JSON type through.
            let is_typed = ["type", "enum"].iter().any(|keyword| group.schema.get(keyword).is_some());
            for Case { description, data, valid } in &group.tests {
                if !is_typed && schema["type"] != json_type(data.get()) {
                    other_type += 1;
                } else if accepts(data.get()) == *valid {
                    passed += 1;
                } else if let Some(reason) = exclusion(&file, index).filter(|_| *valid) {
                    println!("excluded, {file} {index} ({description}): {reason}");
                    excluded += 1;
                } else {
                    wrong.push(format!("{file} {index}: {description}: {data}"));
                }
            }
        }
    }
    println!(
        "schema suite: {passed} passed, {other_type} of another type, {not_stated} that no type states, {excluded} excluded"
    );
    assert_eq!(wrong, [""; 0]);
    assert_eq!((passed, other_type, not_stated, excluded), (733, 91, 44, 3));
}
