//! The Rust type that states each group's schema.

use std::collections::BTreeMap;

use contract_core::{Accepts, Contract, NoContext};
use serde_json::Value;

type List = Vec<Value>;
type Object = BTreeMap<String, Value>;

pub enum Plan {
    /// The type's schema, and whether it accepts a text.
    Stated(Value, fn(&str) -> bool),
    NotStated(&'static str),
}

fn stated<T: Accepts<NoContext>>() -> Plan {
    Plan::Stated(T::schema(), |text| T::from_json(text).is_ok())
}

/// A newtype with these constraints, or the type that is declared in braces as `Stated`.
macro_rules! state {
    ({ $declaration:item }) => {{
        #[derive(Contract)]
        $declaration
        stated::<Stated>()
    }};
    ($inner:ty: $($constraints:tt)*) => {
        state!({ struct Stated(#[contract($($constraints)*)] $inner); })
    };
}

#[derive(Contract)]
struct Exactly0(#[contract(range = 0..=0)] u8);

#[derive(Contract)]
struct Exactly1(#[contract(range = 1..=1)] u8);

#[derive(Contract)]
#[contract(rename_all = "lowercase")]
enum Foo {
    Foo,
}

#[derive(Contract)]
#[contract(rename_all = "lowercase")]
enum Bar {
    Bar,
}

/// Why a valid instance of this group is refused.
pub fn exclusion(file: &str, group: usize) -> Option<&'static str> {
    matches!((file, group), ("bignum", 0) | ("float-overflow", 0)).then_some("no Rust integer holds it")
}

pub fn plan(file: &str, group: usize) -> Plan {
    match (file, group) {
        ("bignum", 0) => stated::<i128>(),
        ("bignum", 1) | ("type", 1) => stated::<f64>(),
        ("bignum", 2) | ("type", 2 | 8) => stated::<String>(),
        ("bignum", 3) => state!(rust_decimal::Decimal: range = ..=18446744073709551615),
        ("bignum", 5) => state!(rust_decimal::Decimal: range = -18446744073709551615..),
        ("bignum", 4) => state!(f64: range = ..972783798187987123879878123.18878137),
        ("bignum", 6) => state!(f64: above = -972783798187987123879878123.18878137),
        ("ecmascript-regex" | "non-bmp-regex" | "pattern", _) => pattern(file, group),
        ("enum", 0) => state!(u8: range = 1..=3),
        ("enum", 2) => state!(Option<u8>: range = 6..=6),
        ("enum", 3) => state!({
            #[contract(ignore_unknown)]
            struct Stated {
                #[contract(optional)]
                foo: Option<Foo>,
                bar: Bar,
            }
        }),
        ("enum", 4) => state!({
            enum Stated {
                #[contract(rename = "foo\nbar")]
                Feed,
                #[contract(rename = "foo\rbar")]
                Return,
            }
        }),
        ("enum", 9) => stated::<Exactly0>(),
        ("enum", 10) => stated::<[Exactly0; 1]>(),
        ("enum", 11) => stated::<Exactly1>(),
        ("enum", 12) => stated::<[Exactly1; 1]>(),
        ("enum", 13) => state!({
            enum Stated {
                #[contract(rename = "hello\0there")]
                Only,
            }
        }),
        ("enum", 1 | 5..=8) => Plan::NotStated("no type has only `true` or only `false`"),
        ("enum", 14) => Plan::NotStated("a contract has at least one value"),
        ("exclusiveMaximum", 0) => state!(f64: range = ..3.0),
        ("exclusiveMinimum", 0) => state!(f64: above = 1.1),
        ("float-overflow", 0) => state!(i128: multiple_of = 0.5),
        ("format/date", 0) => state!(String: format = date),
        ("format/date-time", 0) => state!(String: format = date_time),
        ("format/duration", 0) => state!(String: format = duration),
        ("format/email", 0) => state!(String: format = email),
        ("format/hostname", 0 | 1) => state!(String: format = hostname),
        ("format/ipv4", 0) => state!(String: format = ipv4),
        ("format/ipv6", 0) => state!(String: format = ipv6),
        ("format/time", 0) => state!(String: format = time),
        ("format/uri", 0) => state!(String: format = uri),
        ("format/uuid", 0) => state!(String: format = uuid),
        ("maxItems", 0 | 1) => state!(List: len = ..=2),
        ("maxLength", 0 | 1) => state!(String: len = ..=2),
        ("maxProperties", 0 | 1) => state!(Object: len = ..=2),
        ("maxProperties", 2) => state!(Object: len = 0),
        ("maximum", 0) => state!(f64: range = ..=3.0),
        ("maximum", 1) => state!(f64: range = ..=300),
        ("minItems", 0 | 1) => state!(List: len = 1..),
        ("minLength", 0 | 1) => state!(String: len = 2..),
        ("minProperties", 0 | 1) => state!(Object: len = 1..),
        ("minimum", 0) => state!(f64: range = 1.1..),
        ("minimum", 1) => state!(f64: range = -2..),
        ("multipleOf", 0) => state!(f64: multiple_of = 2),
        ("multipleOf", 1) => state!(f64: multiple_of = 1.5),
        ("multipleOf", 2) => state!(f64: multiple_of = 0.0001),
        ("multipleOf", 3) => state!(i128: multiple_of = 0.123456789),
        ("multipleOf", 4) => state!(i128: multiple_of = 1e-8),
        ("required", _) => required(group),
        ("type", 0) => stated::<i64>(),
        ("type", 3) => stated::<Object>(),
        ("type", 4) | ("uniqueItems", 3) => stated::<List>(),
        ("type", 5) => stated::<bool>(),
        ("type", 6) => stated::<()>(),
        ("type", 7) => stated::<Either<i64, String>>(),
        ("type", 9) => stated::<Either<List, Object>>(),
        ("type", 10) => stated::<Option<Either<List, Object>>>(),
        ("uniqueItems", 0) => state!(List: unique),
        ("uniqueItems", 2) => state!(Vec<bool>: unique, len = ..=2),
        ("uniqueItems", 5) => state!(Vec<bool>: len = ..=2),
        ("uniqueItems", 1 | 4) => Plan::NotStated("a tuple has no open end"),
        _ => panic!("{file} {group} is new"),
    }
}

#[derive(Contract)]
#[contract(untagged)]
enum Either<A, B> {
    First(A),
    Second(B),
}

fn pattern(file: &str, group: usize) -> Plan {
    match (file, group) {
        ("pattern", 0) => state!(String: pattern = "^a*$"),
        ("pattern", 1) => state!(String: pattern = "a+"),
        ("pattern", 2) => state!(String: pattern = r"^\p{Letter}+$"),
        ("non-bmp-regex", 0) => state!(String: pattern = "^🐲*$"),
        ("non-bmp-regex", 1) => Plan::NotStated("the values of a map have one type, whatever their keys"),
        ("ecmascript-regex", 0) => state!(String: pattern = "^abc$"),
        ("ecmascript-regex", 1) => state!(String: pattern = r"^\t$"),
        ("ecmascript-regex", 2) => state!(String: pattern = r"^\cC$"),
        ("ecmascript-regex", 3) => state!(String: pattern = r"^\cc$"),
        ("ecmascript-regex", 4) => state!(String: pattern = r"^\d$"),
        ("ecmascript-regex", 5) => state!(String: pattern = r"^\D$"),
        ("ecmascript-regex", 6) => state!(String: pattern = r"^\w$"),
        ("ecmascript-regex", 7) => state!(String: pattern = r"^\W$"),
        ("ecmascript-regex", 8) => state!(String: pattern = r"^\s$"),
        ("ecmascript-regex", 9) => state!(String: pattern = r"^\S$"),
        ("ecmascript-regex", 10) => state!(String: pattern = r"\p{Letter}cole"),
        ("ecmascript-regex", 11) => state!(String: pattern = r"\wcole"),
        ("ecmascript-regex", 12) => state!(String: pattern = "[a-z]cole"),
        ("ecmascript-regex", 13) => state!(String: pattern = r"^\d+$"),
        ("ecmascript-regex", 14) => state!(String: pattern = r"^\p{digit}+$"),
        ("ecmascript-regex", 15) => state!(Object: keys(pattern = r"\p{Letter}cole")),
        ("ecmascript-regex", 16) => state!(Object: keys(pattern = r"\wcole")),
        ("ecmascript-regex", 17) => state!(Object: keys(pattern = "[a-z]cole")),
        ("ecmascript-regex", 18) => state!(Object: keys(pattern = r"^\d+$")),
        ("ecmascript-regex", 19) => state!(Object: keys(pattern = r"^\p{digit}+$")),
        _ => panic!("{file} {group} is new"),
    }
}

/// An open object that needs these keys.
macro_rules! needs {
    ($($field:ident $key:literal)*) => {
        state!({
            #[contract(ignore_unknown)]
            struct Stated { $(#[contract(rename = $key)] $field: Value),* }
        })
    };
}

fn required(group: usize) -> Plan {
    match group {
        0 => needs!(a "foo"),
        1 | 2 => needs!(),
        3 => needs!(a "foo\nbar" b "foo\"bar" c "foo\\bar" d "foo\rbar" e "foo\tbar" f "foo\u{c}bar"),
        4 => needs!(a "__proto__" b "toString" c "constructor"),
        _ => panic!("required {group} is new"),
    }
}
