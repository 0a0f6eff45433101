//! The scanner against serde_json, on any bytes.

#![no_main]

use contract_core::{Contract, FailureKind};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match (Value::from_json(bytes), serde_json::from_slice::<Value>(bytes)) {
        (Ok(ours), Ok(theirs)) => {
            // serde_json reads `-0` as a float, and we as an integer.
            assert!(
                *ours == theirs || bytes.windows(2).any(|pair| pair == b"-0"),
                "{ours:?} is not {theirs}"
            );
            assert_eq!(Value::from_json(ours.to_json()).unwrap(), ours);
        }
        // serde_json stops one level sooner.
        (Ok(_), Err(error)) => assert!(error.to_string().contains("recursion limit"), "{error}"),
        (Err(failure), theirs) => {
            assert!(failure.explain(bytes).to_string().chars().all(|c| c == '\n' || !c.is_control()));
            assert!(failure.violations()[0].span().is_some_and(|span| span.end <= bytes.len()));
            assert!(!failure.to_string().contains("could not be read"), "the cause is not named");
            match theirs {
                Ok(_) => assert_eq!(failure.violations()[0].code(), "duplicate_key"),
                Err(error) => assert!(
                    failure.kind() == FailureKind::Parse || error.to_string().contains("out of range")
                ),
            }
        }
    }
});
