//! Declarations in which two features meet.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use contract_core::{Contract, Sensitive};
use rust_decimal::Decimal;

use super::{Interval, Level, Line, Open, Pair, Sku, Untagged};

#[derive(Debug, PartialEq, Contract)]
pub struct PatternSyntax {
    #[contract(pattern = r"^(?<year>\d{2}){1,2}\x41\cJ?\0?[\b]?$")]
    pub escapes: String,
    #[contract(pattern = r"^[\s\S]\ud83d\ude00?[\w-]a{0}[.$^&~]$")]
    pub classes: String,
    #[contract(pattern = r"^(|a|bc)*?\P{L}[^\p{Lu}x]$")]
    pub alternatives: String,
}

#[derive(Debug, PartialEq, Contract)]
pub struct PatternAnchors {
    #[contract(pattern = r"^a|b$")]
    pub either_end: String,
    #[contract(pattern = r"^(a$|b)c?$")]
    pub inner: String,
    #[contract(pattern = r"^.*\Bx")]
    pub inside_word: String,
    #[contract(pattern = r"^[^,]{2,}$", len = ..=6)]
    pub negated: String,
}

// No small deterministic table holds these.
#[derive(Debug, PartialEq, Contract)]
pub struct CountedPatterns {
    #[contract(pattern = r"^(feat|fix)(\(.{1,30}\))?: .{1,72}$")]
    pub subject: String,
    #[contract(pattern = r"\d.{0,30}%", len = ..=40)]
    pub unanchored: String,
    #[contract(pattern = r"^$|\ba[ab -]{14}\B(c|$)")]
    pub assertions: String,
}

const TENTH: f32 = 0.1;

#[derive(Debug, PartialEq, Contract)]
pub struct FractionalBounds {
    #[contract(range = 0..=30, multiple_of = 1.5)]
    pub halves: u8,
    #[contract(range = 0.0..=1.0, multiple_of = TENTH)]
    pub tenths: f32,
    #[contract(above = -1, range = ..1)]
    pub only_zero: i64,
}

#[derive(Debug, PartialEq, Contract)]
pub struct LongBounds {
    #[contract(above = 0.1234567890123456789, range = ..=12345678901234567.89)]
    pub exact: Decimal,
    #[contract(range = ..9007199254740993.0)]
    pub double: f64,
    #[contract(range = -100000000000000000001..100000000000000000001)]
    pub wide: i128,
}

#[derive(Debug, PartialEq, Contract)]
pub struct LongLimits {
    #[contract(len = ..=5000)]
    pub essay: String,
    #[contract(len = 2..=120, each(len = ..=30))]
    pub words: Vec<String>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct FormattedKeys {
    #[contract(keys(format = email), each(len = 1.., each(format = date)))]
    pub days_off: BTreeMap<String, Vec<String>>,
    pub secret: BTreeMap<Sensitive<Sku>, bool>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Maybe(#[contract(range = 1..)] pub Option<u8>);

#[derive(Debug, PartialEq, Contract)]
pub struct NullInsideNull {
    #[contract(optional)]
    pub unit: Option<()>,
    #[contract(optional)]
    pub newtype: Option<Maybe>,
    #[contract(optional)]
    pub secret: Option<Sensitive<Option<Level>>>,
    #[contract(optional)]
    pub union: Option<Box<Untagged>>,
}

#[derive(Debug, PartialEq, Contract)]
#[contract(tag = "t", content = "c", ignore_unknown)]
pub enum OpenAdjacent {
    Unit,
    Record { level: Level },
}

#[derive(Debug, PartialEq, Contract)]
#[contract(ignore_unknown)]
pub enum OpenExternal {
    Record { level: Level },
    Closed(Line),
}

#[derive(Debug, PartialEq, Contract)]
#[contract(tag = "t")]
pub enum HoldsOpen {
    Newtype(Open),
    Flat {
        #[contract(flatten)]
        open: Open,
    },
}

#[derive(Debug, PartialEq, Contract)]
pub struct OpenParts {
    pub adjacent: OpenAdjacent,
    pub external: OpenExternal,
    pub holder: HoldsOpen,
}

#[derive(Debug, PartialEq, Contract)]
#[contract(tag = "t")]
pub enum FlattenedWrappers {
    Converted(Interval),
    Boxed(Box<Line>),
    Both {
        #[contract(flatten)]
        interval: Interval,
        #[contract(flatten)]
        line: Sensitive<Line>,
    },
}

/// Its variants differ in JSON type, until a tuple becomes an object or a map a list.
#[derive(Debug, PartialEq, Contract)]
#[contract(untagged)]
pub enum ClashingWhenLowered {
    Tuple(u8, bool),
    Map(BTreeMap<String, u8>),
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Contract)]
pub struct Nest(#[contract(len = ..=2)] pub Vec<Nest>);

mod other {
    #[derive(Debug, PartialEq, contract_core::Contract)]
    pub struct Line {
        #[contract(range = 100..)]
        pub quantity: u8,
    }
}

#[derive(Debug, PartialEq, Contract)]
#[contract(name = "Line")]
pub struct Namesakes {
    pub ours: (Line, Line),
    pub theirs: (other::Line, other::Line),
}

#[derive(Debug, PartialEq, Contract)]
pub struct RichDefaults {
    #[contract(default = Pair(1, "a".into()))]
    pub pair: Pair,
    #[contract(default = BTreeMap::from([(1, Level::Low)]), len = 1..)]
    pub map: BTreeMap<u8, Level>,
    #[contract(default = Some(2))]
    pub some: Option<u8>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Choices {
    #[contract(one_of = [1, 2, 200], reveal, range = 0..=3)]
    pub revealed: Option<u8>,
    #[contract(one_of = [Level::Low, Level::Unknown], reveal)]
    pub level: Level,
    #[contract(each(one_of = [true]))]
    pub hidden: BTreeSet<bool>,
}

#[derive(Debug, PartialEq, Contract)]
pub enum OddVariants {
    #[contract(rename = "result")]
    NoFields {},
    #[contract(rename = "")]
    Nameless(Option<Level>),
    #[contract(rename = "a\"b")]
    Quoted(()),
    NoItems(),
}

#[derive(Debug, PartialEq, Contract)]
pub struct ConstrainedForeign {
    #[contract(pattern = "^20")]
    pub day: chrono::NaiveDate,
    #[contract(len = ..=15)]
    pub address: IpAddr,
    #[contract(unique)]
    pub instants: Vec<jiff::Timestamp>,
}
