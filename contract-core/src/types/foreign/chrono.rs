//! chrono's dates and times. Their `Debug` is RFC 3339 with nothing rounded, where RFC 3339 can say it.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Utc};

use super::calendar::{DATE, INSTANT, LOCAL_DATE_TIME, LOCAL_TIME, OUT_OF_RANGE, to_nanoseconds};
use crate::types::parsed_type;

parsed_type!(NaiveDate, DATE, str::parse::<NaiveDate>, |value| format!("{value:?}"));
parsed_type!(NaiveTime, LOCAL_TIME, str::parse::<NaiveTime>, |value| format!("{value:?}"));
parsed_type!(NaiveDateTime, LOCAL_DATE_TIME, str::parse::<NaiveDateTime>, |value| format!("{value:?}"));
parsed_type!(DateTime<FixedOffset>, INSTANT, with_offset, |value| format!("{value:?}"), equal_as: DateTime<Utc>);
parsed_type!(DateTime<Utc>, INSTANT, in_utc, |value| format!("{value:?}"));

impl crate::checks::Date for NaiveDate {}

fn with_offset(text: &str) -> Result<DateTime<FixedOffset>, String> {
    DateTime::parse_from_rfc3339(&to_nanoseconds(text)?).map_err(|error| error.to_string())
}

fn in_utc(text: &str) -> Result<DateTime<Utc>, String> {
    let instant = with_offset(text)?.to_utc();
    if (0..=9999).contains(&instant.year()) { Ok(instant) } else { Err(OUT_OF_RANGE.into()) }
}
