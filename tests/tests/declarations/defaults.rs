//! Defaults that are literals, and a struct's own.

use std::path::PathBuf;

use contract_core::{Contract, Sensitive};

#[test]
fn a_literal_fills_an_option_a_box_and_a_sensitive() {
    #[derive(Contract)]
    struct Reply {
        #[contract(default = "a")]
        secret: Sensitive<String>,
        #[contract(default = "b")]
        note: Option<Sensitive<Box<str>>>,
        #[contract(default = "c")]
        path: Box<PathBuf>,
        #[contract(default = 5_000_000_000)]
        count: Option<u64>,
        #[contract(default = 0.5)]
        share: Sensitive<f32>,
        #[contract(default = -128)]
        offset: Option<i8>,
    }

    let filled = r#"{"secret":"a","note":"b","path":"c","count":5000000000,"share":0.5,"offset":-128}"#;
    assert_eq!(Reply::from_json("{}").unwrap().to_json(), filled);
}

#[test]
fn an_absent_optional_key_is_none_whatever_the_struct_s_default() {
    #[derive(Contract)]
    #[contract(default = Self { limit: 10, year: Some(2024) })]
    struct Search {
        limit: u8,
        #[contract(optional)]
        year: Option<u16>,
    }

    // Or else `None`, which is written as absent, would not read back.
    assert_eq!(Search::from_json("{}").unwrap().to_json(), r#"{"limit":10}"#);
}
