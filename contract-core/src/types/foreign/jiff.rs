//! jiff's dates, times and durations.

use jiff::civil::{Date, DateTime, Time};
use jiff::{SignedDuration, Span, Timestamp};

use super::calendar::{DATE, INSTANT, LOCAL_DATE_TIME, LOCAL_TIME, OUT_OF_RANGE, to_nanoseconds};
use crate::Contract;
use crate::format::time;
use crate::shape::{Constraint, Format};
use crate::types::parsed_type;

parsed_type!(Date, DATE, str::parse::<Date>, |value| value.to_string());
parsed_type!(Time, LOCAL_TIME, str::parse::<Time>, |value| value.to_string());
parsed_type!(DateTime, LOCAL_DATE_TIME, str::parse::<DateTime>, |value| value.to_string());
parsed_type!(Timestamp, INSTANT, timestamp, |value| value.to_string());
parsed_type!(Span, &[Constraint::Format(Format::Duration)], str::parse::<Span>, |value| span_text(value));
parsed_type!(SignedDuration, ClockDuration::SHAPE.own_constraints(), str::parse::<SignedDuration>, |value| {
    value.to_string()
});

impl crate::checks::Date for Date {}

/// The format `duration` has days and months, and no sign or fraction: a `SignedDuration` is the other way round.
#[derive(Contract)]
#[contract(crate = crate, omit(Serialize, Deserialize, JsonSchema))]
struct ClockDuration(
    #[contract(pattern = r"^-?PT(\d+H(\d+M)?|\d+M|(\d+H)?(\d+M)?\d+(\.\d{1,9})?S)$")] String,
);

fn timestamp(text: &str) -> Result<Timestamp, String> {
    // jiff would read it as the second before.
    if time::second_of_date_time(text) == Some(60) {
        return Err("a timestamp cannot hold a leap second".into());
    }
    let instant: Timestamp = to_nanoseconds(text)?.parse().map_err(|error: jiff::Error| error.to_string())?;
    if jiff::tz::Offset::UTC.to_datetime(instant).year() < 0 { Err(OUT_OF_RANGE.into()) } else { Ok(instant) }
}

/// jiff leaves out a zero between two units, which RFC 3339 needs.
fn span_text(span: &Span) -> String {
    let text = span.to_string();
    let text = if span.get_months() == 0 && span.get_days() != 0 { text.replace('Y', "Y0M") } else { text };
    if span.get_minutes() == 0 && text.ends_with('S') { text.replace('H', "H0M") } else { text }
}
