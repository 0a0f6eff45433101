//! Dates, times and durations, as RFC 3339 writes them.

/// A day of the Gregorian calendar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Date {
    pub year: u16,
    pub month: u8,
    pub day: u8,
}

fn two_digits(tens: u8, ones: u8) -> Option<u8> {
    (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| (tens - b'0') * 10 + (ones - b'0'))
}

/// The digits that `text` starts with, if any, and the rest.
fn leading_digits(text: &str) -> Option<(&str, &str)> {
    let count = text.bytes().take_while(u8::is_ascii_digit).count();
    (count > 0).then(|| text.split_at(count))
}

impl Date {
    pub fn parse(text: &str) -> Option<Self> {
        let &[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2] = text.as_bytes() else { return None };
        let year = u16::from(two_digits(y1, y2)?) * 100 + u16::from(two_digits(y3, y4)?);
        let (month, day) = (two_digits(m1, m2)?, two_digits(d1, d2)?);
        let days = match month {
            1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
            4 | 6 | 9 | 11 => 30,
            2 => 28 + u8::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
            _ => return None,
        };
        (1..=days).contains(&day).then_some(Self { year, month, day })
    }
}

/// The second of a time that has an offset. Second 60 is a leap second.
pub(super) fn second_of_time(text: &str) -> Option<u8> {
    let (clock, rest) = text.split_at_checked(8)?;
    let &[h1, h2, b':', m1, m2, b':', s1, s2] = clock.as_bytes() else { return None };
    let (hour, minute, second) = (two_digits(h1, h2)?, two_digits(m1, m2)?, two_digits(s1, s2)?);
    let (_, zone) = rest.strip_prefix('.').map_or(Some(("", rest)), leading_digits)?;
    let minutes =
        |hour: u8, minute: u8| (hour < 24 && minute < 60).then(|| i16::from(hour) * 60 + i16::from(minute));
    let offset = match *zone.as_bytes() {
        [b'Z' | b'z'] => 0,
        [sign @ (b'+' | b'-'), h1, h2, b':', m1, m2] => {
            minutes(two_digits(h1, h2)?, two_digits(m1, m2)?)? * if sign == b'-' { -1 } else { 1 }
        }
        _ => return None,
    };
    // A leap second ends a day in UTC.
    const DAY: i16 = 24 * 60;
    let ends_day = (minutes(hour, minute)? - offset).rem_euclid(DAY) == DAY - 1;
    (second < 60 || (second == 60 && ends_day)).then_some(second)
}

pub(crate) fn second_of_date_time(text: &str) -> Option<u8> {
    let (date, rest) = text.split_at_checked(10)?;
    Date::parse(date).and(second_of_time(rest.strip_prefix(['T', 't'])?))
}

pub(super) fn is_duration(text: &str) -> bool {
    text.strip_prefix('P').is_some_and(|text| match text.split_once('T') {
        None => has_adjacent_units(text, "YMD") || has_adjacent_units(text, "W"),
        Some((date, time)) => {
            (date.is_empty() || has_adjacent_units(date, "YMD")) && has_adjacent_units(time, "HMS")
        }
    })
}

/// Whether `text` counts one or more of `units`, in order and with none skipped between them.
fn has_adjacent_units(text: &str, units: &str) -> bool {
    let first = leading_digits(text).and_then(|(_, rest)| units.find(rest.chars().next()?));
    let after = |rest, unit| match leading_digits(rest) {
        Some((_, rest)) => rest.strip_prefix(unit),
        None => Some(rest),
    };
    first.and_then(|first| units[first..].chars().try_fold(text, after)) == Some("")
}
