//! Structs: presence, names, flattening, generics, recursion and rules.

use std::collections::BTreeMap;

use contract_core::{Contract, Sensitive, checks};

use super::{Level, Sku};

/// One line of an order.
#[derive(Clone, Debug, PartialEq, Contract)]
pub struct Line {
    /// What is ordered.
    pub sku: Sku,
    #[contract(range = 1..=99)]
    pub quantity: u8,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Empty {}

#[derive(Debug, PartialEq, Contract)]
pub struct Marker;

#[derive(Debug, PartialEq, Contract)]
pub struct Presence {
    pub required: u8,
    pub nullable: Option<u8>,
    #[contract(default)]
    pub defaulted: Option<u8>,
    #[contract(default = 3, range = 1..=5)]
    pub three: u8,
    #[contract(optional, range = 1..)]
    pub optional: Option<u8>,
    #[contract(optional, len = 1..)]
    pub three_states: Option<Option<String>>,
    #[contract(skip)]
    pub skipped: u8,
}

#[derive(Debug, PartialEq, Contract)]
pub struct BadDefault {
    #[contract(default, len = 1..)]
    pub name: String,
}

#[derive(Debug, PartialEq, Contract)]
#[contract(rename_all = "camelCase")]
pub struct Renamed {
    pub due_date: bool,
    pub r#type: u8,
    #[contract(rename = "a \"b\"/~c\\")]
    pub awkward: u8,
    #[contract(rename = "größe")]
    pub size: u8,
    #[contract(rename = "properties")]
    pub keyword: Level,
}

fn seven() -> u8 {
    7
}

#[derive(Debug, PartialEq, Contract)]
#[serde(rename_all = "SCREAMING-KEBAB-CASE", deny_unknown_fields)]
pub struct SerdeSpelling {
    pub first_name: String,
    #[serde(rename = "n", default = "seven")]
    pub count: u8,
    #[serde(skip)]
    pub cache: Vec<u8>,
}

#[derive(Debug, PartialEq, Contract)]
#[contract(ignore_unknown)]
pub struct Open {
    pub closed: Line,
    #[contract(optional)]
    pub note: Option<String>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Stamped {
    #[contract(flatten)]
    pub line: Line,
    #[contract(optional, format = date)]
    pub day: Option<String>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Flattened {
    pub id: u8,
    #[contract(flatten)]
    pub stamped: Stamped,
    pub last: bool,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Secrets {
    #[contract(pattern = r"^\d{4}$")]
    pub pin: Sensitive<String>,
    pub order: Option<Sensitive<Line>>,
    pub balances: Sensitive<BTreeMap<String, u8>>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Page<T> {
    #[contract(len = ..=3)]
    pub items: Vec<T>,
    pub first: Option<T>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct TwoPages {
    pub small: Page<u8>,
    pub signed: Page<i8>,
    pub nested: Page<Page<Level>>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Tree {
    #[contract(len = 1..=4)]
    pub label: String,
    #[contract(len = ..=3)]
    pub children: Vec<Tree>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Chain {
    #[contract(optional)]
    pub link: Option<Box<Link>>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Link {
    pub level: Level,
    pub rest: Chain,
}

#[derive(Debug, PartialEq, Contract)]
#[contract(rule(ends_after_start, require = self.from <= self.to, at = to))]
#[contract(rule(large_party, when = self.guests > 8, require = self.confirmed, on_fail = review))]
pub struct Booking {
    #[contract(range = 0..24)]
    pub from: u8,
    #[contract(range = 0..24)]
    pub to: u8,
    #[contract(range = 1..=10)]
    pub guests: u8,
    pub confirmed: bool,
    #[contract(not_blank)]
    pub name: String,
    #[contract(check = |lines| checks::unique_by(lines, |line| &line.sku))]
    pub extras: Vec<Line>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Ends {
    pub from: u8,
    pub to: u8,
}

/// A type with an invariant of its own.
#[derive(Clone, Debug, PartialEq, Contract)]
#[contract(via = Ends)]
pub struct Interval {
    start: u8,
    length: u8,
}

impl TryFrom<Ends> for Interval {
    type Error = &'static str;

    fn try_from(Ends { from, to }: Ends) -> Result<Self, Self::Error> {
        Ok(Self { start: from, length: to.checked_sub(from).ok_or("it ends before it starts")? })
    }
}

impl From<Interval> for Ends {
    fn from(Interval { start, length }: Interval) -> Self {
        Self { from: start, to: start + length }
    }
}
