//! The types of other crates.

use std::collections::BTreeMap;

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Utc};
use contract_core::Contract;
use indexmap::{IndexMap, IndexSet};
use jiff::{SignedDuration, Timestamp, civil};
use rust_decimal::Decimal;
use url::Url;
use uuid::Uuid;

use super::{Level, Sku};

#[derive(Debug, PartialEq, Contract)]
pub struct ChronoLocal {
    pub date: NaiveDate,
    pub time: NaiveTime,
    pub both: NaiveDateTime,
    pub by_day: BTreeMap<NaiveDate, u8>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct ChronoInstants {
    pub utc: DateTime<Utc>,
    pub local: Option<DateTime<FixedOffset>>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct JiffLocal {
    pub date: civil::Date,
    pub time: civil::Time,
    pub both: civil::DateTime,
}

/// A `Span` has no `==` of its own.
#[derive(Debug, Contract)]
pub struct Period(pub jiff::Span);

impl PartialEq for Period {
    fn eq(&self, other: &Self) -> bool {
        self.0.fieldwise() == other.0
    }
}

#[derive(Debug, PartialEq, Contract)]
pub struct JiffInstants {
    pub at: Timestamp,
    pub period: Option<Period>,
    pub elapsed: Option<SignedDuration>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Ids {
    pub id: Uuid,
    pub by_id: BTreeMap<Uuid, bool>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Links {
    pub any: Url,
    #[contract(pattern = "^https://", len = ..=40)]
    pub secure: Option<Url>,
}

const LARGEST_FEE: Decimal = Decimal::from_parts(1999, 0, 0, false, 2);

#[derive(Debug, PartialEq, Contract)]
pub struct Money {
    pub any: Decimal,
    #[contract(above = 0, multiple_of = 0.01)]
    pub price: Decimal,
    #[contract(range = ..=LARGEST_FEE)]
    pub fee: Option<Decimal>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Ordered {
    #[contract(len = ..=3, each(range = 1..))]
    pub stock: IndexMap<Sku, u8>,
    pub levels: IndexSet<Level>,
}
