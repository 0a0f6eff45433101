//! llguidance, one of vLLM's engines, compiles the vLLM dialect and accepts what we encode.

use std::fmt::Debug;

use contract_core::{Accepts, Contract, NoContext, Provider, testing};
use contract_examples::{invoice::Invoice, triage::TriageReply};
use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::ApproximateTokEnv;
use llguidance::{Matcher, ParserFactory};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::Value;

const VALUES: usize = 30;

struct Grammar(Matcher);

impl Grammar {
    fn compile(schema: &Value) -> Result<Self, String> {
        let mut factory = ParserFactory::new_simple(&ApproximateTokEnv::single_byte_env()).unwrap();
        let mut matcher =
            Matcher::new(factory.quiet().create_parser(TopLevelGrammar::from_json_schema(schema.clone())));
        let complaint = matcher.get_error().or_else(|| matcher.grammar_warnings().pop());
        complaint.map_or(Ok(Self(matcher)), Err)
    }

    fn accepts(&self, text: &str) -> bool {
        let mut matcher = self.0.deep_clone();
        let mut takes = |piece: &str| {
            let tokens: Vec<_> = piece.bytes().map(u32::from).collect();
            let is_taken = matcher.validate_tokens(&tokens).unwrap() == tokens.len();
            is_taken && matcher.consume_tokens(&tokens).is_ok()
        };
        let mut pieces = text.split_inclusive([':', '[', ',', ']', '}']);
        pieces.all(|piece| takes(piece) || other_zeros(piece).iter().any(|piece| takes(piece)))
            && matcher.is_accepting().unwrap()
    }
}

/// The same fraction with other zeros. Between bounds llguidance is particular about them: it takes `0.01` and not
/// `0.010` above 0, `0.300` and not `0.3` up to 0.333, and no `-0.0`.
fn other_zeros(piece: &str) -> Vec<String> {
    let number = piece.trim_end_matches([',', ']', '}']);
    let Some(value) = number.parse::<f64>().ok().filter(|_| number.contains('.')) else { return Vec::new() };
    let short = if value == 0.0 { "0" } else { number.trim_end_matches('0').trim_end_matches('.') };
    [short.to_owned(), format!("{number}{:020}", 0)].map(|spelling| spelling + &piece[number.len()..]).into()
}

/// `is_offered` tells the values that keep to their revealed choices, of which the generator knows nothing.
fn judge<T: Contract + Debug>(is_offered: fn(T) -> bool) {
    let wire = T::wire(Provider::Vllm).unwrap_or_else(|error| panic!("{error}"));
    let grammar =
        Grammar::compile(wire.schema()).unwrap_or_else(|error| panic!("{error}\n{}", wire.schema()));
    let (values, mut runner) = (testing::values::<T>(), TestRunner::deterministic());
    let drawn = (0..VALUES * 20).map(|_| values.new_tree(&mut runner).unwrap().current());
    let texts = drawn.filter_map(|value| Some(wire.encode(&value).unwrap()).filter(|_| is_offered(value)));
    let texts: Vec<_> = texts.take(VALUES).collect();
    assert!(!texts.is_empty());
    for text in texts {
        assert!(grammar.accepts(&text), "{text}\nis refused under\n{}", wire.schema());
    }
}

fn keeps_to_choices<T: Contract + Accepts<NoContext>>(value: T) -> bool {
    let failure = value.validate().err();
    failure.iter().flat_map(|failure| failure.violations()).all(|violation| violation.code() != "one_of")
}

macro_rules! tests {
    ($($name:ident: $contract:ty [$($cause:ident),*],)*) => {$(
        #[test]
        fn $name() {
            judge::<$contract>(keeps_to_choices);
        }
    )*};
}
each_type!(tests);

#[test]
fn the_examples() {
    judge::<TriageReply>(|_| true);
    judge::<Invoice>(|_| true);
}

#[test]
fn the_judge_can_refuse_a_schema_and_a_text() {
    assert!(Grammar::compile(&crate::types::Sets::schema()).is_err());
    let grammar = Grammar::compile(crate::types::Line::wire(Provider::Vllm).unwrap().schema()).unwrap();
    assert!(grammar.accepts(r#"{"sku":"AB-1","quantity":99}"#));
    assert!(!grammar.accepts(r#"{"sku":"AB-1","quantity":100}"#));
    assert!(!grammar.accepts(r#"{"sku":"AB-x","quantity":99}"#));
}
