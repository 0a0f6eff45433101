//! `T::schema()`, the same schema through schemars, and `T::identity()`.

use contract_core::{Contract, Outcome};
use contract_examples::{invoice::Invoice, triage::Triage};
use contract_tests::types::{Chain, Line, Tree, TwoPages};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, schema_for};
use serde_json::{Value, json};

use crate::common::*;

#[test]
fn the_schema_has_these_very_bytes() {
    let expected = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Line",
        "type": "object",
        "description": "One line of an order.",
        "properties": {
            "sku": {
                "type": "string",
                "description": "What is ordered.\n\nA stock-keeping unit.",
                "pattern": r"^[A-Z]{2}-\d+$",
                "maxLength": 8,
            },
            "quantity": {"type": "integer", "minimum": 1, "maximum": 99},
        },
        "required": ["sku", "quantity"],
        "additionalProperties": false,
    });
    assert_eq!(Line::schema().to_string(), expected.to_string());
    assert_eq!(schema_for!(Line).to_value(), expected);
}

#[test]
fn types_of_one_name_get_definitions_of_their_own() {
    mod other {
        #[derive(contract_core::Contract)]
        pub struct Line(pub bool);
    }
    let schema = <(Line, Line, other::Line, other::Line)>::schema();
    assert_eq!(keys(&schema["$defs"]), ["Line", "Line2"]);
}

#[test]
fn contracts_stand_inside_a_type_that_schemars_describes() {
    #[allow(dead_code, reason = "only its schema is used")]
    mod own {
        #[derive(schemars::JsonSchema)]
        pub struct Tree {
            pub height: u8,
        }
    }
    #[derive(JsonSchema)]
    #[allow(dead_code, reason = "only its schema is used")]
    struct Forest {
        ours: Vec<Tree>,
        theirs: own::Tree,
        chain: Option<Chain>,
    }
    let forest = |label: &str, level: &str| {
        let tree = json!({"label": "a", "children": [{"label": "b", "children": [{"label": label, "children": []}]}]});
        let chain = json!({"link": {"level": "low", "rest": {"link": {"level": level, "rest": {}}}}});
        json!({"ours": [tree], "theirs": {"height": 1}, "chain": chain})
    };
    let inlined = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    for settings in [SchemaSettings::draft2020_12(), SchemaSettings::draft07(), inlined] {
        let schema: Value = settings.into_generator().into_root_schema_for::<Forest>().into();
        let verdicts = [forest("c", "low"), forest("too long", "low"), forest("c", "lower")];
        assert_eq!(
            verdicts.map(|forest| jsonschema::is_valid(&schema, &forest)),
            [true, false, false],
            "{schema}"
        );
    }
}

#[test]
fn schemars_inlines_what_it_is_asked_to() {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<TwoPages>().to_value();
    assert!(!schema.to_string().contains("$ref") && TwoPages::schema().to_string().contains("$ref"));
}

#[test]
fn an_identity_has_a_name_and_a_version() {
    assert_eq!((Triage::identity().name(), Triage::identity().version()), ("Triage", Some("1")));
    let outcome = Outcome::<Invoice>::identity();
    assert_eq!((outcome.name(), outcome.version()), ("Outcome_Invoice", Some("1")));
    assert_eq!(Line::identity().version(), None);
}

#[test]
fn each_fingerprint_changes_with_its_own_half() {
    macro_rules! identity {
        ($($attribute:tt)*) => {{
            #[derive(Debug, Contract)]
            struct Inner {
                #[contract($($attribute)*)]
                v: u8,
            }
            alike!(Outer: Vec<Inner>; all);
            Outer::identity()
        }};
    }
    let base = identity!(range = 1.., equals = 2);
    let same = |other: contract_core::Identity| {
        (
            other.schema_fingerprint() == base.schema_fingerprint(),
            other.rules_fingerprint() == base.rules_fingerprint(),
        )
    };
    assert_eq!(same(identity!(range = 1.., equals = 2)), (true, true));
    assert_eq!(same(identity!(range = 2.., equals = 2)), (false, true));
    assert!(!same(identity!(range = 1.., equals = 3)).1);
    let (low, high) = (identity!(equals = 2, on_fail = reject), identity!(equals = 3, on_fail = reject));
    assert_eq!(low.schema_fingerprint(), high.schema_fingerprint());
    assert_ne!(low.rules_fingerprint(), high.rules_fingerprint());
    assert_ne!(identity!(default = 1).rules_fingerprint(), identity!(default = 2).rules_fingerprint());
}
