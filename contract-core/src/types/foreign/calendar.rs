//! What the date and time types of chrono and jiff share.

use std::borrow::Cow;

use crate::Contract;
use crate::decode::Declared;
use crate::shape::{Constraint, Constraints, Format};

pub(super) const DATE: Constraints = &[Constraint::Format(Format::Date)];
pub(super) const INSTANT: Constraints = &[Constraint::Format(Format::DateTime)];
pub(super) const LOCAL_TIME: Constraints = LocalTime::SHAPE.own_constraints();
pub(super) const LOCAL_DATE_TIME: Constraints = LocalDateTime::SHAPE.own_constraints();

// The formats `time` and `date-time` need an offset, so a local one has a pattern. Only the derive can build its table.

#[derive(Contract)]
#[contract(crate = crate, omit(Serialize, Deserialize, JsonSchema))]
struct LocalTime(#[contract(pattern = r"^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,9})?$")] String);

#[derive(Contract)]
#[contract(crate = crate, omit(Serialize, Deserialize, JsonSchema))]
struct LocalDateTime(
    #[contract(
        pattern = r"^(\d{4}-((0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|(\d\d(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,9})?$"
    )]
    String,
);

/// A `date-time` with at most nine decimals, where the rest are zeros.
pub(super) fn to_nanoseconds(text: &str) -> Result<Cow<'_, str>, String> {
    let Some(point) = text.find('.') else { return Ok(text.into()) };
    let decimals = text[point + 1..].bytes().take_while(u8::is_ascii_digit).count();
    let (kept, rest) = text.split_at(point + 1 + decimals.min(9));
    match rest.trim_start_matches('0') {
        zone if zone.starts_with(|first: char| first.is_ascii_digit()) => {
            Err("it is finer than a nanosecond".into())
        }
        _ if decimals <= 9 => Ok(text.into()),
        zone => Ok(format!("{kept}{zone}").into()),
    }
}

/// For an instant that its offset moves out of the years that can be written.
pub(super) const OUT_OF_RANGE: &str = "in UTC, it lies outside the years 0000 to 9999";
