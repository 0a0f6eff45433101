//! Enums, under each kind of tagging.

use std::collections::BTreeMap;

use contract_core::Contract;

use super::{Line, Sku};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Contract)]
#[contract(rename_all = "snake_case")]
pub enum Level {
    Low,
    /// Needs a look today.
    VeryHigh,
    #[contract(rename = "n/a \"é\"")]
    Unknown,
}

#[derive(Debug, PartialEq, Contract)]
pub enum External {
    Unit,
    Newtype(#[contract(range = 1..)] u8),
    Tuple(Sku, bool),
    Record { line: Line, level: Option<Level> },
}

#[derive(Debug, PartialEq, Contract)]
#[contract(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Internal {
    NoMore,
    Line(Line),
    Wide {
        big_number: u128,
        by_id: BTreeMap<u8, u8>,
    },
    Flat {
        #[contract(flatten)]
        line: Line,
        #[contract(optional)]
        side_note: Option<Option<bool>>,
    },
}

#[derive(Debug, PartialEq, Contract)]
#[serde(tag = "t", content = "c")]
pub enum Adjacent {
    Unit,
    Maybe(Option<Sku>),
    Tuple(u8, Level),
    Record {
        #[contract(len = 1..=2)]
        lines: Vec<Line>,
    },
}

#[derive(Debug, PartialEq, Contract)]
#[contract(untagged)]
pub enum Untagged {
    Nothing,
    Flag(bool),
    Count(#[contract(range = 1..=9)] u8),
    One(Sku),
    Many(Vec<Sku>),
    Record { level: Level },
}

#[derive(Debug, PartialEq, Contract)]
#[contract(tag = "type", ignore_unknown)]
pub enum OpenUnion {
    Ping,
    Order { line: Line },
}

#[derive(Debug, PartialEq, Contract)]
#[contract(tag = "op", rename_all = "lowercase")]
pub enum Expression {
    Sum {
        #[contract(len = 2..=3)]
        terms: Vec<Expression>,
    },
    Negate {
        operand: Box<Expression>,
    },
    Number {
        value: i8,
    },
}

#[derive(Debug, PartialEq, Contract)]
pub struct NestedUnions {
    pub level: Option<Level>,
    pub external: Option<External>,
    pub adjacent: BTreeMap<Level, Adjacent>,
    #[contract(optional)]
    pub untagged: Option<Untagged>,
}
