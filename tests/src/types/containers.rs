//! Lists, sets, tuples, maps and pointers.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;

use contract_core::Contract;
use serde_json::Value;

use super::{Level, Line, Percent, Sku};

#[derive(Debug, PartialEq, Contract)]
pub struct Lists {
    #[contract(len = 1..=3)]
    pub flags: Vec<bool>,
    #[contract(each(format = email))]
    pub emails: Option<Vec<String>>,
    #[contract(unique, len = ..=4, each(range = 1..=9))]
    pub digits: VecDeque<u8>,
    #[contract(each(len = 1..))]
    pub three: [String; 3],
}

#[derive(Debug, PartialEq, Contract)]
pub struct NestedLists {
    #[contract(len = 1.., unique, each(len = 2, each(range = -1..=1)))]
    pub grid: Vec<Vec<i8>>,
    #[contract(each(range = 1..))]
    pub gaps: Vec<Option<u8>>,
    pub none: [u8; 0],
}

#[derive(Debug, PartialEq, Contract)]
pub struct UniqueFloats(#[contract(unique, each(range = 0.0..=1.0))] pub Vec<f32>);

#[derive(Debug, PartialEq, Contract)]
pub struct Switch {
    pub level: Level,
    #[contract(default)]
    pub on: bool,
}

#[derive(Debug, PartialEq, Contract)]
pub struct UniqueRecords(#[contract(unique)] pub Vec<Switch>);

#[derive(Debug, PartialEq, Contract)]
pub struct Sets {
    pub numbers: BTreeSet<u8>,
    #[contract(len = 1..=3)]
    pub skus: HashSet<Sku>,
    pub levels: BTreeSet<Option<Level>>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Tuples {
    pub one: (u8,),
    pub mixed: (Sku, Option<bool>, (i8, Line)),
    pub many: Vec<(Level, ())>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Pair(#[contract(range = 1..=5)] pub u8, #[contract(len = 1..=2)] pub String);

#[derive(Debug, PartialEq, Contract)]
pub struct TextMaps {
    #[contract(len = 1..=3, keys(pattern = "^[a-z]+$", len = ..=4), each(range = 0..=9))]
    pub counts: BTreeMap<String, u8>,
    pub lines: HashMap<Sku, Line>,
    pub nested: BTreeMap<String, BTreeMap<char, Option<bool>>>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct IntegerMaps {
    pub small: BTreeMap<u8, u8>,
    pub signed: HashMap<i64, bool>,
    pub wide: BTreeMap<u128, ()>,
    pub non_zero: BTreeMap<NonZero<i16>, ()>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct BoundedKeys {
    #[contract(keys(range = -12..1995))]
    pub years: BTreeMap<i32, bool>,
    pub shares: BTreeMap<Percent, bool>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct EnumMaps {
    #[contract(len = 1..)]
    pub by_level: BTreeMap<Level, Vec<Sku>>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Pointers {
    #[contract(range = 1..=3)]
    pub boxed: Box<u8>,
    #[contract(len = 1..=2)]
    pub shared: Arc<str>,
    pub counted: Rc<Line>,
    pub maybe: Option<Arc<Line>>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct AnyJson {
    pub anything: Value,
    #[contract(optional)]
    pub maybe: Option<Value>,
    #[contract(unique)]
    pub different: Vec<Value>,
}
