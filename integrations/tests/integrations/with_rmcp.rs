use contract_core::Contract;
use contract_integrations::with_rmcp::{Bill, Shares, Splitter};
use rmcp::handler::server::common::schema_for_input;
use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};

async fn connect() -> RunningService<RoleClient, ()> {
    let (near, far) = tokio::io::duplex(1 << 16);
    tokio::spawn(async move { Splitter.serve(far).await.unwrap().waiting().await });
    ().serve(near).await.unwrap()
}

async fn split(arguments: Value) -> CallToolResult {
    let call = CallToolRequestParams::new("split").with_arguments(arguments.as_object().unwrap().clone());
    connect().await.call_tool(call).await.unwrap()
}

#[tokio::test]
async fn the_tool_is_listed_with_our_schemas() {
    let tool = connect().await.list_all_tools().await.unwrap().remove(0);
    assert_eq!(tool.input_schema["properties"], Bill::schema()["properties"]);
    assert_eq!(tool.input_schema["additionalProperties"], false);
    assert_eq!(tool.output_schema.unwrap()["properties"], Shares::schema()["properties"]);
}

#[tokio::test]
async fn a_valid_call_gets_structured_output() {
    let result = split(json!({ "cents": 100, "people": 3 })).await;
    assert_eq!(result.structured_content, Some(json!({ "cents": [33, 33, 34] })));
}

#[tokio::test]
async fn a_bad_call_is_told_every_violation() {
    for (arguments, told) in [
        (
            json!({ "cents": -1, "people": 0 }),
            &["$.cents: must be at least 0", "$.people: must be at least 1"][..],
        ),
        (json!({ "cents": 1, "people": 2 }), &["a_cent_each"]),
    ] {
        let result = split(arguments).await;
        let text = &result.content[0].as_text().unwrap().text;
        assert_eq!(result.is_error, Some(true));
        assert!(told.iter().all(|words| text.contains(words)), "{text}");
    }
}

/// MCP asks for `"type": "object"` at the root.
#[test]
fn a_tagged_enum_and_a_recursive_struct_can_be_inputs() {
    #[derive(Contract)]
    #[contract(tag = "op")]
    enum Edit {
        Clear,
        Insert { text: String },
    }

    #[derive(Contract)]
    struct Tree {
        children: Vec<Tree>,
    }

    assert_eq!(schema_for_input::<Edit>().unwrap()["anyOf"], Edit::schema()["anyOf"]);
    let tree = Value::Object((*schema_for_input::<Tree>().unwrap()).clone());
    let reference = tree["properties"]["children"]["items"]["$ref"].as_str().unwrap();
    assert_eq!(tree.pointer(&reference[1..]).unwrap()["required"], json!(["children"]));
}
