//! Numbers and strings.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddrV4};
use std::num::NonZero;

use contract_core::{Contract, Parsed};

#[derive(Debug, PartialEq, Contract)]
pub struct Signed {
    pub a: i8,
    pub b: i16,
    pub c: i32,
    pub d: i64,
    pub e: isize,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Unsigned {
    pub a: u8,
    pub b: u16,
    pub c: u32,
    pub d: u64,
    pub e: usize,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Wide {
    pub signed: i128,
    pub unsigned: u128,
    #[contract(range = -5..=18446744073709551615)]
    pub bounded: i128,
}

#[derive(Debug, PartialEq, Contract)]
pub struct NonZeros {
    pub a: NonZero<u8>,
    pub b: NonZero<i64>,
    #[contract(range = -2..=2)]
    pub c: NonZero<i8>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct IntegerBounds {
    #[contract(range = 1..10)]
    pub open: u8,
    #[contract(above = -3)]
    pub above: i32,
    #[contract(range = 9007199254740993..=9007199254740995)]
    pub past_doubles: u64,
    #[contract(range = -100..=100, multiple_of = 7)]
    pub stepped: Option<i64>,
}

const FEWEST: usize = 2;
const COLDEST: i16 = -273;
const THRESHOLD: f32 = 0.6;
const THIRD: f64 = 1.0 / 3.0;

#[derive(Debug, PartialEq, Contract)]
pub struct ConstantBounds {
    #[contract(len = FEWEST..)]
    pub name: String,
    #[contract(range = COLDEST..)]
    pub degrees: i16,
    #[contract(range = THRESHOLD..)]
    pub score: f32,
    #[contract(range = ..=THIRD)]
    pub share: f64,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Doubles {
    pub any: f64,
    #[contract(range = 0.0..=1.0)]
    pub closed: f64,
    #[contract(above = 0.0, range = ..0.1)]
    pub open: f64,
    #[contract(range = -1e300..=-1e-300)]
    pub far: f64,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Singles {
    pub any: f32,
    #[contract(range = 0.6..=16777217.0)]
    pub closed: f32,
    #[contract(above = -1.0, range = ..1.0)]
    pub open: f32,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Steps {
    #[contract(multiple_of = 0.01)]
    pub cents: f64,
    #[contract(multiple_of = 0.25, range = -10.0..10.0)]
    pub quarters: f32,
    #[contract(multiple_of = 1000)]
    pub thousands: u64,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Lengths {
    pub any: String,
    pub letter: char,
    #[contract(len = 3)]
    pub exact: String,
    #[contract(len = 2..5)]
    pub short: Option<String>,
    #[contract(len = 10..=300)]
    pub long: Box<str>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Patterns {
    #[contract(pattern = r"^T-\d{4}$")]
    pub ticket: String,
    #[contract(pattern = r"^(?:[a-z]+-)*\w{1,3}?$")]
    pub slug: String,
    #[contract(pattern = r"ab+c|^x|y$")]
    pub unanchored: String,
    #[contract(pattern = r#"^["\\/\]^-]+\t?$"#)]
    pub escapes: String,
}

#[derive(Debug, PartialEq, Contract)]
pub struct UnicodePatterns {
    #[contract(pattern = r"^a.b$")]
    pub dot: String,
    #[contract(pattern = r"^\S\s[^\d\W]\D$")]
    pub classes: String,
    #[contract(pattern = r"^\p{Script=Greek}+[😀-🙏]?\u00e9$")]
    pub scripts: String,
    #[contract(pattern = r"\bid\b")]
    pub word: String,
}

#[derive(Debug, PartialEq, Contract)]
pub struct TimeFormats {
    #[contract(format = date)]
    pub date: String,
    #[contract(format = time)]
    pub time: String,
    #[contract(format = date_time)]
    pub date_time: String,
    #[contract(format = duration)]
    pub duration: String,
}

#[derive(Debug, PartialEq, Contract)]
pub struct NetworkFormats {
    #[contract(format = email)]
    pub email: String,
    #[contract(format = hostname)]
    pub hostname: String,
    #[contract(format = uri)]
    pub uri: String,
    #[contract(format = uuid)]
    pub uuid: String,
    #[contract(format = ipv4)]
    pub ipv4: String,
    #[contract(format = ipv6)]
    pub ipv6: String,
}

#[derive(Debug, PartialEq, Contract)]
pub struct StackedText {
    #[contract(format = email, pattern = r"@example\.com$", len = ..=30)]
    pub staff: String,
    #[contract(pattern = r"^(ab)+$", len = 3..=9)]
    pub even: String,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Addresses {
    pub either: IpAddr,
    pub old: Ipv4Addr,
    pub new: Option<Ipv6Addr>,
}

/// A stock-keeping unit.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Contract)]
pub struct Sku(#[contract(pattern = r"^[A-Z]{2}-\d+$", len = ..=8)] pub String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Contract)]
#[contract(transparent)]
pub struct Percent {
    #[contract(range = 0..=100)]
    pub value: u8,
}

#[derive(Debug, PartialEq, Contract)]
pub struct NarrowedNewtypes {
    #[contract(pattern = "^A", len = 5..)]
    pub sku: Sku,
    #[contract(range = 50..=200, multiple_of = 5)]
    pub share: Option<Percent>,
}

#[derive(Debug, PartialEq, Contract)]
pub struct Endpoint {
    #[contract(pattern = r"^192\.0\.2\.[1-9]\d{0,2}:[1-9]\d{0,4}$")]
    pub address: Parsed<SocketAddrV4>,
}
