//! Contracts whose cost would be exponential or quadratic if a shared part were written or walked twice.

use contract_core::{Contract, Provider, Provider::*};

use crate::common::*;
use crate::reveal::Labelled;

type Labels = Vec<String>;

#[derive(Debug, Contract)]
#[contract(context = Labels)]
struct Bottom(Labelled);

/// Declares types that each hold the next twice, once of them through a constrained newtype.
macro_rules! diamond {
    ($last:ident) => {
        type $last = Bottom;
    };
    ($name:ident $list:ident $next:ident $($rest:ident)*) => {
        #[derive(Debug, Contract)]
        #[contract(context = Labels)]
        struct $list(Vec<$next>);
        #[derive(Debug, Contract)]
        #[contract(context = Labels)]
        struct $name {
            #[contract(len = 1..)]
            left: $list,
            #[contract(len = 0..)]
            right: $list,
        }
        diamond!($next $($rest)*);
    };
}
diamond!(
    A0 B0 A1 B1 A2 B2 A3 B3 A4 B4 A5 B5 A6 B6 A7 B7 A8 B8 A9 B9 C0 D0 C1 D1 C2 D2 C3 D3 C4 D4 C5 D5 C6 D6 C7 D7 C8 D8 C9 D9
    E0 F0 E1 F1 E2 F2 E3 F3 E4 F4 E5 F5 E6 F6 E7 F7 E8 F8 E9 F9 G0 H0 G1 H1 G2 H2 G3 H3 G4 H4 G5 H5 G6 H6 G7 H7 G8 H8 G9 H9 End
);

#[test]
fn a_diamond_of_forty_levels_stays_small() {
    let labels = vec!["a".to_owned()];
    for provider in Provider::ALL {
        let wire = A0::wire_with(provider, &labels).unwrap();
        assert!(wire.schema().to_string().len() < 50_000 && wire.prompt().len() < 50_000, "{provider}");
        assert!(wire.report().rows().len() < 2_000 && warns_of(wire.report(), "not repeated"));
    }
    assert!(A0::schema().to_string().len() < 50_000);
    assert!(schemars::schema_for!(A0).to_value().to_string().len() < 50_000);
    assert!(A0::tools(Ollama).unwrap_err().reason().contains("takes no `$ref`"));
}

#[test]
fn ten_thousand_ids_are_listed_with_a_warning() {
    let ids: Labels = (0..10_000).map(|id| format!("id-{id}")).collect();
    let wire = Labelled::wire_with(LlamaCpp, &ids).unwrap();
    assert_eq!(wire.schema()["properties"]["label"]["enum"].as_array().unwrap().len(), 10_000);
    assert!(warns_of(wire.report(), "10000 choices"));
}
