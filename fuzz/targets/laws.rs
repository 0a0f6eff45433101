//! The decoder against the four laws: a valid text of one of the test types, then edit after edit to it.

#![no_main]

#[path = "../../tests/src/types/mod.rs"]
#[allow(dead_code, unused_imports)]
mod types;

use contract_core::testing::{Laws, texts};
use contract_core::{Accepts, Contract, NoContext, Provider};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// The judge does exact arithmetic, which takes too long on a large exponent.
fn has_large_exponent(text: &str) -> bool {
    text.split(['e', 'E'])
        .skip(1)
        .any(|rest| rest.trim_start_matches(['+', '-']).bytes().take_while(u8::is_ascii_digit).count() > 3)
}

fn check<T: Contract + Accepts<NoContext>>(seed: u8, edits: &[u8]) {
    let mut runner =
        TestRunner::new_with_rng(Config::default(), TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]));
    let valid = texts::<T>().new_tree(&mut runner).unwrap().current();
    let provider = Provider::ALL[usize::from(seed) % Provider::ALL.len()];
    let mut laws = Laws::<T>::new().cases(0).providers([provider]).text(&valid);
    // An edit is where, how much to cut or copy, and what to put there. Each applies to the valid text.
    for edit in edits.split(|&byte| byte == 0xFF).take(16) {
        let [high, low, length, new @ ..] = edit else { continue };
        let start = usize::from(u16::from_be_bytes([*high, *low])) % (valid.len() + 1);
        let end = (start + usize::from(length / 2)).min(valid.len());
        let kept = if length % 2 == 0 { [start, end] } else { [end, start] };
        let edited = [&valid.as_bytes()[..kept[0]], new, &valid.as_bytes()[kept[1]..]].concat();
        if let Err(failure) = T::from_json(&edited) {
            assert!(
                !failure.explain(&edited).to_string().contains("could not be read"),
                "the cause is not named"
            );
        }
        if let Some(text) = String::from_utf8(edited).ok().filter(|text| !has_large_exponent(text)) {
            laws = laws.text(text);
        }
    }
    // A breach with no text says only that none passed, as for a type with a conversion.
    if let Some(breach) = laws.check().err().filter(|breach| !breach.text.is_empty()) {
        panic!("{}: {breach}", std::any::type_name::<T>());
    }
}

macro_rules! checks {
    ($($name:ident: $type:ty [$($cause:ident),*],)*) => {
        const CHECKS: &[fn(u8, &[u8])] = &[$(check::<$type>),*];
    };
}
each_type!(checks);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let [which, seed, edits @ ..] = bytes {
        CHECKS[usize::from(*which) % CHECKS.len()](*seed, edits);
    }
});
