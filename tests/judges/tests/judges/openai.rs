//! The strict transform of OpenAI's own SDK neither throws on the OpenAI dialect nor changes it.

use std::process::{Command, Stdio};

use contract_core::{Contract, Provider};
use contract_examples::{invoice::Invoice, triage::TriageReply};
use serde_json::{Map, Value};

type Named = Map<String, Value>;

fn objections(schemas: &Named) -> Named {
    let mut node = Command::new("node")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/strict.mjs"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("this judge needs Node.js");
    let written = serde_json::to_writer(node.stdin.take().unwrap(), schemas);
    let output = node.wait_with_output().unwrap();
    assert!(written.is_ok() && output.status.success(), "run `npm install` in tests/judges first");
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Adds the type's schema as an output format and as tools, or says that it has none.
fn add<T: Contract>(name: &str, schemas: &mut Named) -> bool {
    [Provider::OpenAi, Provider::Azure].into_iter().all(|provider| {
        let (Ok(wire), Ok(tools)) = (T::wire(provider), T::tools(provider)) else { return false };
        schemas.insert(format!("{name} for {provider}"), wire.schema().clone());
        for tool in tools.request_fields()["tools"].as_array().unwrap() {
            let tool = tool.get("function").unwrap_or(tool);
            schemas.insert(format!("{name} for {provider} as {}", tool["name"]), tool["parameters"].clone());
        }
        true
    })
}

#[test]
fn every_schema_is_strict_already() {
    let (mut schemas, mut unsupported) = (Named::new(), Vec::new());
    macro_rules! add_all {
        ($($name:ident: $contract:ty [$($cause:ident),*],)*) => {$(
            if !add::<$contract>(stringify!($name), &mut schemas) {
                unsupported.push(stringify!($name));
            }
        )*};
    }
    each_type!(add_all);
    add_all!(triage: TriageReply [], invoice: Invoice [],);
    assert_eq!(unsupported, ["any_json"]);
    assert_eq!(objections(&schemas), Named::new());
}

#[test]
fn the_judge_can_object() {
    let unlowered = [("throws", TriageReply::schema()), ("changes", crate::types::Open::schema())];
    assert_eq!(
        objections(&unlowered.into_iter().map(|(name, schema)| (name.into(), schema)).collect()).len(),
        2
    );
}
