//! Choices and sources that are asked about often enough to be remembered.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use contract_core::{Accepts, Contract};
use serde_json::{Value, json};

use crate::found;

fn options(prefix: &str) -> Vec<String> {
    (0..300).map(|index| format!("{prefix}{index}")).collect()
}

/// Twenty sound picks from one list, then a stale and a sound one from another.
#[track_caller]
fn only_the_stale_pick_fails<Question: Accepts<C>, C: ?Sized>(ctx: &C) {
    let question = |prefix, pick| json!({"options": options(prefix), "pick": pick});
    let mut questions = vec![question("a", "a299"); 20];
    questions.extend([question("b", "a299"), question("b", "b299")]);
    let text = Value::from(questions).to_string();
    assert_eq!(found(Vec::<Question>::from_json_with(&text, ctx)), ["$[20].pick one_of"]);
}

#[test]
fn a_context_that_is_a_temporary_is_not_taken_for_the_last_one() {
    #[derive(Contract)]
    #[contract(context = Option<&[String]>)]
    struct FromOption(#[contract(one_of = ctx.iter().flat_map(|all| all.iter()))] String);

    #[derive(Contract)]
    #[contract(context = &[String])]
    struct FromSlice(#[contract(one_of = ctx.iter())] String);

    #[derive(Contract)]
    #[contract(context = &Vec<String>)]
    struct FromReference(#[contract(one_of = ctx.iter())] String);

    #[derive(Contract)]
    #[contract(context = Vec<String>)]
    struct HandedOn(#[contract(context = &ctx)] FromReference);

    macro_rules! stale {
        ($options:ty, $pick:ty, $($context:tt)*) => {{
            #[derive(Contract)]
            struct Question {
                options: $options,
                #[contract(context = $($context)*)]
                pick: $pick,
            }
            only_the_stale_pick_fails::<Question, _>(&());
        }};
    }
    stale!(Option<Vec<String>>, FromOption, &self.options.as_deref());
    stale!(Vec<String>, FromSlice, &self.options.as_slice());
    stale!(Vec<String>, FromReference, &&self.options);
    stale!(Vec<String>, HandedOn, &self.options);
}

#[test]
fn choices_in_a_temporary_are_not_taken_for_the_last_ones() {
    macro_rules! stale {
        ($($choices:tt)*) => {{
            #[derive(Contract)]
            struct Question {
                options: Vec<String>,
                #[contract(one_of = $($choices)*)]
                pick: String,
            }
            only_the_stale_pick_fails::<Question, _>(&());
        }};
    }
    stale!(self.options);
    stale!(self.options.clone());
    stale!(self.options.as_slice());
    stale!(self.options.clone().as_slice());
    stale!(self.options.iter().collect::<Vec<_>>());
}

#[test]
fn choices_behind_a_cell_are_read_each_time() {
    #[derive(Contract)]
    #[contract(context = RefCell<BTreeSet<String>>)]
    struct Once(
        #[contract(one_of = ctx.borrow())]
        #[contract(check = |id| if ctx.borrow_mut().remove(id) { Ok(()) } else { Err("taken") })]
        String,
    );

    let mut picks: Vec<_> = options("a").split_off(250);
    picks.push("a299".into());
    let free = RefCell::new(options("a").into_iter().collect());
    let read = Vec::<Once>::from_json_with(json!(picks).to_string(), &free);
    assert_eq!(found(read), ["$[50] one_of", "$[50] check"]);
}

/// Counts how often it is written, which is once for each comparison or hash.
#[derive(Clone, Contract)]
#[contract(via = String)]
struct Counted<const TEST: usize>(String);

static WRITES: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];

impl<const TEST: usize> From<String> for Counted<TEST> {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl<const TEST: usize> From<Counted<TEST>> for String {
    fn from(counted: Counted<TEST>) -> Self {
        WRITES[TEST].fetch_add(1, Ordering::Relaxed);
        counted.0
    }
}

#[test]
fn a_list_that_many_items_look_up_is_gone_through_a_few_times() {
    #[derive(Contract)]
    #[contract(context = BTreeMap<String, Vec<Counted<0>>>)]
    struct Pick {
        kind: String,
        #[contract(one_of = ctx[&self.kind], one_of = ctx.get(&self.kind))]
        id: String,
    }

    let lists = ["a", "b"].map(|kind| (kind.into(), options(kind).into_iter().map(Counted).collect())).into();
    let mut picks = vec![json!({"kind": "a", "id": "a299"}); 500];
    picks.push(json!({"kind": "b", "id": "a299"}));
    assert_eq!(found(Vec::<Pick>::from_json_with(json!(picks).to_string(), &lists)), ["$[500].id one_of"; 2]);
    assert!(WRITES[0].load(Ordering::Relaxed) < 300 * 30);
}

#[test]
fn a_failure_deep_in_sets_is_found_without_writing_them_at_every_level() {
    #[derive(PartialEq, Eq, PartialOrd, Ord, Contract)]
    struct Tree {
        kids: BTreeSet<Tree>,
        #[contract(one_of = ["ok"])]
        name: String,
        load: Vec<Load>,
    }

    #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Contract)]
    #[contract(via = Counted<1>)]
    struct Load(String);

    impl From<Counted<1>> for Load {
        fn from(counted: Counted<1>) -> Self {
            Self(counted.0)
        }
    }

    impl From<Load> for Counted<1> {
        fn from(load: Load) -> Self {
            Self(load.0)
        }
    }

    let tree = |kids, name, load: usize| json!({"kids": kids, "name": name, "load": vec!["x"; load]});
    let deep = (0..40).fold(tree(vec![], "bad", 5_000), |inner, level| {
        let mut kids = vec![tree(vec![], "ok", 0)];
        kids.insert(level % 2, inner);
        tree(kids, "ok", 0)
    });
    let path: String = (0..40).rev().map(|level| format!(".kids[{}]", level % 2)).collect();
    assert_eq!(found(Tree::from_json(deep.to_string())), [format!("${path}.name one_of")]);
    assert!(WRITES[1].load(Ordering::Relaxed) < 5_000 * 4);

    // The item that is largest in the text is not the largest value.
    let padded = format!(r#"{{"kids":[],"name":"bad",{}"load":[]}}"#, " ".repeat(50_000));
    let text = format!(r#"[{},{padded},{}]"#, tree(vec![], "ok", 1), tree(vec![], "no", 2_000));
    let mut all = found(BTreeSet::<Tree>::from_json(text));
    all.sort();
    assert_eq!(all, ["$[1].name one_of", "$[2].name one_of"]);
}

#[test]
fn a_bare_integer_may_be_wider_than_an_i32() {
    #[derive(Contract)]
    struct Size(
        #[contract(one_of = [1, 5_000_000_000], reveal)] u64,
        #[contract(equals = -5_000_000_000)] i64,
    );

    crate::refuses::<Size>("[5000000000,-5000000000]", &[]);
    crate::refuses::<Size>("[705032704,-705032704]", &["$[0] one_of", "$[1] equals"]);
}

#[test]
fn arithmetic_on_bare_integers_may_outgrow_an_i32() {
    #[derive(Contract)]
    struct Size(#[contract(one_of = [1, 4 * 1024 * 1024 * 1024])] u64, #[contract(equals = 1 << 40)] u64);

    crate::refuses::<Size>("[4294967296,1099511627776]", &[]);
    crate::refuses::<Size>("[0,256]", &["$[0] one_of", "$[1] equals"]);
}

#[test]
fn the_null_of_any_json_is_compared_and_only_none_passes() {
    #[derive(Contract)]
    struct Echo(
        #[contract(equals = json!({"a": 1}))] Value,
        #[contract(each(one_of = [json!(1)]))] Vec<Value>,
        #[contract(one_of = [json!(1), Value::Null])] Value,
        #[contract(equals = json!(1))] Option<Value>,
    );

    crate::refuses::<Echo>("[null,[1,null],null,null]", &["$[0] equals", "$[1][1] one_of"]);
}

#[test]
fn constant_sources_that_are_indexed_are_not_taken_for_each_other() {
    const LICENCE: &str = include_str!("../../../LICENSE-APACHE");
    static SHOUTED: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| LICENCE.to_uppercase());

    #[derive(Contract)]
    struct Pair(#[contract(quote_of = LICENCE)] String, #[contract(quote_of = SHOUTED.as_str())] String);

    let mut pairs = vec![["Derivative Works", "DERIVATIVE WORKS"]; 100];
    pairs.push(["DERIVATIVE WORKS", "Derivative Works"]);
    let read = Vec::<Pair>::from_json(json!(pairs).to_string());
    assert_eq!(found(read), ["$[100][0] quote_of", "$[100][1] quote_of"]);
}
