//! Who holds the model to what.

use contract_core::{Contract, Enforcement, Enforcement::*, Provider, Provider::*, testing};
use contract_examples::{invoice::Invoice, triage::TriageReply};
use contract_tests::types::{Line, TimeFormats};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::json;

use crate::common::*;

fn of<T: Contract>(provider: Provider, path: &str, code: &str) -> Enforcement {
    enforcement(T::wire(provider).unwrap().report(), path, code)
}

#[test]
fn the_triage_union_by_provider() {
    let providers = [OpenAi, Anthropic, Gemini, LlamaCpp, Groq, DeepSeek];
    let rows = [
        ("$", "type", [Enforced, Enforced, Enforced, Enforced, Told, Told]),
        ("$.status", "enum", [Enforced, Told, Enforced, Enforced, Told, Told]),
        ("$.priority", "enum", [Enforced, Told, Enforced, Enforced, Told, Told]),
        ("$.ticket_id", "pattern", [Enforced, Enforced, Told, Enforced, Told, Told]),
        ("$.summary", "maxLength", [Told, Told, Told, Enforced, Told, Told]),
        ("$.confidence", "maximum", [Enforced, Told, Enforced, Told, Told, Told]),
        ("$.missing_fields", "minItems", [Enforced, Enforced, Enforced, Enforced, Told, Told]),
        ("$.missing_fields", "maxItems", [Enforced, Told, Enforced, Enforced, Told, Told]),
        ("$.ticket_id", "equals", [Told; 6]),
        ("$.summary", "not_blank", [Told; 6]),
        ("$", "urgent_needs_human", [Told; 6]),
    ];
    for (path, code, expected) in rows {
        assert_eq!(
            providers.map(|provider| of::<TriageReply>(provider, path, code)),
            expected,
            "{path} {code}"
        );
    }
}

#[test]
fn no_row_stands_twice() {
    #[derive(Contract)]
    struct Pixel {
        at: (u8, u8),
    }

    let wire = Pixel::wire(Gemini).unwrap();
    assert_eq!(wire.report().rows().iter().filter(|row| row.code == "maximum").count(), 1);
}

#[test]
fn a_rule_for_review_is_reported_and_never_sent() {
    for provider in Provider::ALL {
        let wire = Invoice::wire(provider).unwrap();
        assert_eq!(enforcement(wire.report(), "$.total", "large_invoice"), Local);
        let sent = format!("{} {}", wire.schema(), wire.prompt());
        assert!(sent.contains("must be a date in the source") && !sent.contains("total <="), "{sent}");
    }
}

#[test]
fn what_is_sent_and_only_partly_enforced_is_told() {
    assert_eq!(field::<TimeFormats>(LlamaCpp, "date")["format"], "date");
    assert_eq!(of::<TimeFormats>(LlamaCpp, "$.date", "format"), Told);

    #[derive(Contract)]
    struct Bounds {
        #[contract(range = 100..)]
        lone: u32,
        #[contract(range = ..=-100)]
        negative: i32,
        #[contract(range = 100..=200)]
        both: u32,
        #[contract(range = 99..)]
        small: u32,
    }
    assert_eq!(field::<Bounds>(LlamaCpp, "lone")["minimum"], 100);
    let rows =
        [("$.lone", "minimum"), ("$.negative", "maximum"), ("$.both", "minimum"), ("$.small", "minimum")];
    assert_eq!(rows.map(|(path, code)| of::<Bounds>(LlamaCpp, path, code)), [Told, Told, Enforced, Enforced]);
    assert_eq!(of::<Bounds>(OpenAi, "$.lone", "minimum"), Enforced);
    assert_eq!(of::<Bounds>(OpenAi, "$.lone", "maximum"), Local);
}

#[test]
fn a_shared_type_has_rows_at_each_place() {
    alike!(Both: Line; first second);
    assert_eq!(of::<Both>(OpenAi, "$.second.quantity", "maximum"), Enforced);
}

#[test]
fn counts_inside_one_another_are_sent_only_up_to_a_product() {
    alike!(Inner: #[contract(len = ..=8)] Vec<bool>; flags);
    #[derive(Contract)]
    struct Outer {
        alone: Inner,
        again: Inner,
        #[contract(len = ..=9)]
        many: Vec<Inner>,
    }
    let paths = ["$.alone.flags", "$.again.flags", "$.many", "$.many[].flags"];
    assert_eq!(paths.map(|path| of::<Outer>(Gemini, path, "maxItems")), [Enforced, Enforced, Enforced, Told]);
}

#[test]
fn every_constraint_that_can_be_broken_has_a_row() {
    fn check<T: Contract>() -> usize {
        let (Ok(wire), mut runner) = (T::wire(DeepSeek), TestRunner::deterministic()) else { return 0 };
        let misses = testing::near_misses::<T>();
        let drawn = (0..20).map_while(|_| misses.new_tree(&mut runner).ok()).map(|tree| tree.current());
        let structural = ["type", "required", "additionalProperties", "anyOf", "duplicate_key"];
        let checked = drawn.filter(|miss| !structural.contains(&miss.code)).inspect(|miss| {
            let failure = contract_core::Unchecked::<T>::from_json(&miss.text).err().unwrap();
            enforcement(wire.report(), &failure.violations()[0].field().to_string(), miss.code);
        });
        checked.count()
    }
    use contract_tests::types::*;
    let checks = [
        check::<IntegerBounds>,
        check::<NonZeros>,
        check::<Steps>,
        check::<StackedText>,
        check::<NarrowedNewtypes>,
        check::<NestedLists>,
        check::<Sets>,
        check::<Tuples>,
        check::<TextMaps>,
        check::<Flattened>,
        check::<NestedUnions>,
        check::<TwoPages>,
    ];
    assert!(checks.iter().all(|check| check() > 0));
}

#[test]
fn it_warns_of_what_is_likely_to_go_wrong() {
    #[derive(Debug, Contract)]
    enum Unit {
        #[contract(rename = "mb")]
        Millibit,
        #[contract(rename = "MB")]
        Megabyte,
    }
    alike!(Thoughtful: Unit; reasoning);
    let claude = Thoughtful::wire(Anthropic).unwrap();
    assert!(warns_of(claude.report(), "$.reasoning: asking for") && warns_of(claude.report(), "letter case"));
    assert!(Thoughtful::wire(OpenAi).unwrap().report().warnings().is_empty());
    assert!(warns_of(Thoughtful::wire(Ollama).unwrap().report(), "prompt()"));
}

#[test]
fn it_is_a_table_and_data() {
    let wire = Line::wire(OpenAi).unwrap();
    let table = r"path        code       provider  requirement
$           type       enforced  must have the declared types and keys
$.sku       pattern    enforced  must match the pattern ^[A-Z]{2}-\d+$
$.sku       maxLength  told      must have at most 8 characters
$.quantity  minimum    enforced  must be at least 1
$.quantity  maximum    enforced  must be at most 99
";
    assert!(wire.report().to_string().starts_with(table), "{}", wire.report());
    assert_eq!(
        serde_json::to_value(wire.report()).unwrap()["rows"][2],
        json!({"path": "$.sku", "code": "maxLength", "requirement": "must have at most 8 characters", "enforcement": "told"})
    );
}
