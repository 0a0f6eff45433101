//! `snapshot` and `diff`. A row reads: for stored values, for consumers, the change.
#![allow(dead_code)]

use std::collections::BTreeMap;

use contract_core::cli::{Contracts, Diff, Finding, Snapshot};
use contract_core::{Accepts, Contract, NoContext};

use crate::support::{Dir, EXAMPLE, assert_says, read, run};

fn diff<Old: Accepts<NoContext> + Send, New: Accepts<NoContext> + Send>() -> Finding {
    let dir = Dir::new();
    Contracts::new().register::<Old>("c").snapshot(&Snapshot::new(dir.path("a/b"))).unwrap().assert_passed();
    Contracts::new().register::<New>("c").diff(&Diff::new(dir.path("a/b"))).unwrap()
}

#[track_caller]
fn assert_rows(finding: &Finding, wanted: &[&str]) {
    let rows: Vec<_> = finding
        .to_string()
        .lines()
        .skip(2)
        .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    assert!(
        rows.len() == wanted.len() && rows.iter().zip(wanted).all(|(row, wanted)| row.starts_with(wanted)),
        "{finding}"
    );
    assert!(!finding.passed());
}

/// Two states of a type `C`, and the rows that their diff has.
macro_rules! changes {
    ($($name:ident: { $($old:item)+ } => { $($new:item)+ } $rows:expr;)*) => {$(
        mod $name {
            mod old { use super::super::*; $(#[derive(Contract)] $old)+ }
            mod new { use super::super::*; $(#[derive(Contract)] $new)+ }
            #[test]
            fn is_classified() {
                super::assert_rows(&super::diff::<old::C, new::C>(), &$rows);
            }
        }
    )*};
}

changes! {
    fields: { pub struct C { a: bool, gone: bool, #[contract(optional)] was_optional: Option<bool> } }
        => { pub struct C { a: bool, new: bool, #[contract(optional)] maybe: Option<bool> } } [
        "breaking breaking $.gone: required field removed",
        "breaking safe $.was_optional: optional field removed",
        "breaking breaking $.new: required field added",
        "safe breaking $.maybe: optional field added",
    ];
    fields_of_an_open_object: { #[contract(ignore_unknown)] pub struct C { gone: bool } }
        => { #[contract(ignore_unknown)] pub struct C { #[contract(optional)] maybe: Option<bool> } } [
        "safe breaking $.gone: required field removed",
        "safe safe $.maybe: optional field added",
    ];
    presence: { pub struct C { a: bool, #[contract(optional)] b: Option<bool>, c: String, d: Option<String> } }
        => { pub struct C { #[contract(optional)] a: Option<bool>, b: bool, c: Option<String>, d: String } } [
        "safe breaking $.a: is now optional",
        "breaking safe $.b: is now required",
        "safe breaking $.c: type null is now allowed",
        "breaking safe $.d: type null is no longer allowed",
    ];
    bounds: { pub struct C { #[contract(len = 1..=9)] a: String, b: u8, #[contract(range = 0.0..=1.0)] c: f64, d: Vec<bool> } }
        => { pub struct C { #[contract(len = 2..=20)] a: String, b: u16, #[contract(range = 0.0..1.0)] c: f64, #[contract(len = ..=3, unique)] d: Vec<bool> } } [
        "breaking safe $.a: minLength 1 is now 2",
        "safe breaking $.a: maxLength 9 is now 20",
        "safe breaking $.b: maximum 255 is now 65535",
        "breaking safe $.c: maximum 1",
        "breaking safe $.d: maxItems 3 added",
        "breaking safe $.d: uniqueItems true added",
    ];
    keywords: { pub struct C { #[contract(pattern = "^a$")] a: String, #[contract(format = email)] b: String, #[contract(multiple_of = 0.1)] c: f64, d: bool } }
        => { pub struct C { #[contract(pattern = "^b$")] a: String, b: String, #[contract(multiple_of = 0.01)] c: f64, d: String } } [
        "breaking breaking $.a: pattern",
        "safe breaking $.b: format \"email\" removed",
        "safe breaking $.c: multipleOf 0.1 is now 0.01",
        "breaking safe $.d: type boolean is no longer allowed",
        "safe breaking $.d: type string is now allowed",
    ];
    enum_values_deep_inside: { pub struct C { a: Vec<BTreeMap<String, (bool, Option<E>)>> } pub enum E { A, B } }
        => { pub struct C { a: Vec<BTreeMap<String, (bool, Option<E>)>> } pub enum E { C, A } } [
        "breaking safe $.a[].*[1]: value \"B\" removed",
        "safe breaking $.a[].*[1]: value \"C\" added",
    ];
    map_keys: { pub struct C { a: BTreeMap<String, bool> } } => { pub struct C { #[contract(keys(len = ..=3))] a: BTreeMap<String, bool> } } [
        "breaking safe $.a (keys): maxLength 3 added",
    ];
    tagged_variants: { #[contract(tag = "t")] pub enum C { A { x: u8 }, B } } => { #[contract(tag = "t")] pub enum C { N, A { x: u16 } } } [
        "safe breaking $<A>.x: maximum 255 is now 65535",
        "breaking safe $: variant `B` is no longer allowed",
        "safe breaking $: variant `N` is now allowed",
    ];
    external_variants: { pub enum C { A(bool) } } => { pub enum C { B(bool), A(bool), U } } [
        "safe breaking $: type string is now allowed",
        "safe breaking $: variant `B` is now allowed",
    ];
    a_type_that_becomes_shared: { pub struct C { a: P } pub struct P { x: bool } } => { pub struct C { a: P, b: P } pub struct P { x: bool } } [
        "breaking breaking $.b: required field added",
    ];
    recursion: { pub struct C { t: T } pub struct T { n: u16, kids: Vec<T> } } => { pub struct C { t: T } pub struct T { n: u8, kids: Vec<T> } } [
        "breaking safe $.t.n: maximum 65535 is now 255",
    ];
    words_and_order: { pub struct C { /** Old. */ a: bool, b: bool } } => { pub struct C { b: bool, /** New. */ a: bool } } [
        "safe safe $.a: description changed",
        "safe safe $: the fields are in another order",
    ];
    rules: {
        #[contract(rule(gone, require = self.a != 1, on_fail = reject), rule(limit, require = self.a < 9, on_fail = review))]
        #[contract(rule(graver, require = self.a != 3, on_fail = review))]
        pub struct C { #[contract(default = 5)] a: u8 }
    } => {
        #[contract(rule(new, require = self.a != 2, on_fail = reject), rule(limit, require = self.a < 7, on_fail = review))]
        #[contract(rule(graver, require = self.a != 3, on_fail = reject))]
        pub struct C { #[contract(default = 6)] a: u8 }
    } [
        "breaking breaking C: rule `limit` changed",
        "safe safe C: rule `graver` changed from `Review` to `Reject`",
        "breaking safe C.a: default changed from `5` to `6`",
        "safe breaking C: rule `gone` removed",
        "breaking safe C: rule `new` added",
    ];
    a_renamed_type: { pub struct C { a: P } pub struct P { #[contract(not_blank)] x: String } }
        => { pub struct C { a: Q } pub struct Q { #[contract(not_blank)] x: String } } [
        "safe safe $: the rules' fingerprint differs",
    ];
    a_rule_that_moves_to_another_type:
        { pub struct C { a: P, b: Q } pub struct P { #[contract(not_blank, on_fail = review)] x: String } pub struct Q { x: String } }
        => { pub struct C { a: P, b: Q } pub struct P { x: String } pub struct Q { #[contract(not_blank, on_fail = review)] x: String } } [
        "safe breaking P.x: rule `not_blank` removed",
        "breaking safe Q.x: rule `not_blank` added",
    ];
}

#[test]
fn a_change_needs_a_new_version() {
    #[derive(Contract)]
    #[contract(name = "C", version = "1")]
    struct One(u8);
    #[derive(Contract)]
    #[contract(name = "C", version = "1")]
    struct Sneaked(bool);
    #[derive(Contract)]
    #[contract(name = "C")]
    struct Unversioned(bool);
    #[derive(Contract)]
    #[contract(name = "C", version = "2")]
    struct Two(bool);

    assert_eq!(diff::<One, One>().to_string(), "c: unchanged (version 1)\n");
    assert_says(diff::<One, Sneaked>(), "FAILED: 2 changes without a new `version`");
    assert!(!diff::<One, Sneaked>().passed() && !diff::<One, Unversioned>().passed());
    let announced = diff::<One, Two>();
    announced.assert_passed();
    assert_says(announced, "2 changes from version 1 to version 2");
}

#[test]
fn contracts_that_come_and_go_and_snapshots_that_cannot_be_used() {
    let dir = Dir::new();
    assert_says(run(&["diff", &dir.path("absent")]).unwrap_err(), "cannot read");
    assert_says(run(&["diff", &dir.path("")]).unwrap_err(), "holds no snapshot");

    run(&["snapshot", &dir.path("")]).unwrap().assert_passed();
    let finding = Contracts::new().register::<bool>("flag").diff(&Diff::new(dir.path(""))).unwrap();
    assert!(!finding.passed());
    assert_says(&finding, "flag: new");
    assert_says(&finding, "triage: FAILED: removed");

    dir.file(
        "triage.contract.json",
        read(dir.path("triage.contract.json")).replace("\"format\": 1", "\"format\": 2"),
    );
    assert_says(run(&["diff", &dir.path("")]).unwrap_err(), "format 2 is unknown");
}

#[test]
fn the_example_s_snapshot_is_current() {
    run(&["diff", &format!("{EXAMPLE}/snapshots")]).unwrap().assert_passed();
}
