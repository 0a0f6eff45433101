//! A foreign type holds a value exactly, or refuses it.

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Utc};
use contract_core::{Accepts, Contract, NoContext};
use indexmap::{IndexMap, IndexSet};
use jiff::{SignedDuration, Span, Timestamp, ToSpan, civil};
use rust_decimal::Decimal;

/// What is written back, or the code of the violation.
fn rewritten<T: Accepts<NoContext>>(json: &str) -> String {
    T::from_json(json)
        .map_or_else(|failure| failure.violations()[0].code().to_owned(), |valid| valid.to_json())
}

fn text<T: Accepts<NoContext>>(text: &str) -> String {
    rewritten::<T>(&format!("\"{text}\"")).trim_matches('"').to_owned()
}

#[test]
fn digits_past_nanoseconds_are_refused_unless_they_are_zeros() {
    for read in [text::<DateTime<Utc>>, text::<DateTime<FixedOffset>>, text::<Timestamp>] {
        assert!(read("2024-01-05T10:00:00.123456789000Z").starts_with("2024-01-05T10:00:00.123456789"));
        assert_eq!(read("2024-01-05T10:00:00.1234567891Z"), "convert");
    }
    assert_eq!(
        [text::<NaiveTime>, text::<civil::Time>].map(|read| read("10:00:00.1234567891")),
        ["pattern"; 2]
    );
}

#[test]
fn a_leap_second_is_held_or_refused() {
    assert_eq!(text::<DateTime<Utc>>("2016-12-31T15:59:60.5-08:00"), "2016-12-31T23:59:60.500Z");
    assert_eq!(text::<Timestamp>("2016-12-31T23:59:60Z"), "convert");
    assert_eq!(text::<civil::Time>("23:59:60"), "pattern");
}

#[test]
fn an_offset_is_kept_or_applied() {
    assert_eq!(text::<DateTime<FixedOffset>>("2024-01-05t10:00:00+05:45"), "2024-01-05T10:00:00+05:45");
    for read in [text::<DateTime<Utc>>, text::<Timestamp>] {
        assert_eq!(read("2024-01-05T10:00:00+01:00"), "2024-01-05T09:00:00Z");
        assert_eq!(["0000-01-01T00:00:00+01:00", "9999-12-31T23:30:00-01:00"].map(read), ["convert"; 2]);
    }
    assert_eq!(
        [text::<NaiveDateTime>, text::<civil::DateTime>].map(|read| read("2024-01-05T10:00:00Z")),
        ["pattern"; 2]
    );
}

#[test]
fn the_pattern_of_a_local_date_time_knows_the_calendar() {
    for year in (0..=2400).step_by(4).chain([1, 2023, 9999]) {
        for (month, day) in (1..=12).flat_map(|month| (28..=32).map(move |day| (month, day))) {
            let written = format!("{year:04}-{month:02}-{day}T00:00:00");
            let expected =
                if NaiveDate::from_ymd_opt(year, month, day).is_some() { &written } else { "pattern" };
            assert_eq!(text::<NaiveDateTime>(&written), expected);
        }
    }
}

#[test]
fn durations_keep_their_units() {
    for same in ["P1Y0M2DT3H0M4S", "P2W", "PT90M", "PT0S"] {
        assert_eq!(text::<Span>(same), same);
    }
    assert_eq!(text::<Span>("P99999Y"), "convert");
    assert_eq!(text::<SignedDuration>("-PT90M0.5S"), "-PT1H30M0.5S");
    assert_eq!(["P1D", "PT"].map(text::<SignedDuration>), ["pattern"; 2]);
}

#[test]
fn a_built_value_that_cannot_be_written_is_not_valid() {
    let odd_zone = FixedOffset::east_opt(3630).unwrap();
    assert!(DateTime::UNIX_EPOCH.with_timezone(&odd_zone).validate().is_err());
    assert!(NaiveDate::MAX.validate().is_err());
    assert!(civil::Date::MIN.validate().is_err());
    for span in [(-1).days(), 1.week().days(1), 1.milliseconds()] {
        assert!(span.validate().is_err(), "{span}");
    }
}

#[test]
fn a_decimal_is_exact_or_refused() {
    for same in ["12.50", "-0.0000000000000000000000000001", "79228162514264337593543950335"] {
        assert_eq!(rewritten::<Decimal>(same), same);
    }
    assert_eq!(["1.5e3", "15E-1", "0e999999999999"].map(rewritten::<Decimal>), ["1500", "1.5", "0"]);
    assert_eq!(*Decimal::from_json(format!("12345.5{}", "0".repeat(99))).unwrap(), Decimal::new(123455, 1));
    for beyond in
        ["79228162514264337593543950336", "1e-29", "0.12345678901234567890123456789", "1e999999999999"]
    {
        assert_eq!(rewritten::<Decimal>(beyond), "convert");
    }
    assert_eq!(rewritten::<Decimal>(r#""1.5""#), "type");
}

#[test]
fn index_maps_and_sets_keep_their_order() {
    assert_eq!(rewritten::<IndexMap<String, u8>>(r#"{"b":1,"a":2}"#), r#"{"b":1,"a":2}"#);
    assert_eq!(["[3,1,2]", "[1,1.0]"].map(rewritten::<IndexSet<u8>>), ["[3,1,2]", "uniqueItems"]);
}
