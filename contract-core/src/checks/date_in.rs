//! Finding a date in running text.

use std::fmt::Display;

use super::digits::{digits_before, digits_with};
use super::{Objection, joins_word};
use crate::format::time;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// A calendar date that [`date_in`] can read: its `Display` gives the form `2024-01-05`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a date that `checks` can read",
    note = "pass the date inside it, or implement `checks::Date` if its `Display` gives the form 2024-01-05"
)]
pub trait Date: Display {}

impl Date for str {}
impl Date for String {}
impl<T: Date + ?Sized> Date for &T {}
impl<T: Date + ?Sized> Date for Box<T> {}

/// The date stands in `source` as a whole, in a usual spelling.
///
/// - Year first: `2024-01-05`, `2024/1/5`, `2024年1月5日`.
/// - With an English month: `5 January 2024`, `5th of Jan, 2024`, `January 5, 2024`, `05-JAN-24`.
/// - Day first: `5.1.2024`, `05.01.24`.
/// - `05/01/2024` and `05-01-2024` may have the day or the month first, unless the other dates in `source` show which.
///
/// A year of two digits lies between 1969 and 2068. The range `May 5-10` has no year.
///
/// ```
/// use contract_core::checks::date_in;
///
/// assert!(date_in("2024-01-05", "Issued on January 5th, 2024.").is_ok());
/// assert!(date_in("2024-01-05", "Issued on 15 January 2024.").is_err());
/// ```
pub fn date_in(value: impl Date, source: impl AsRef<str>) -> Result<(), Objection> {
    let date = time::Date::parse(&value.to_string())
        .ok_or_else(|| Objection::repair("this is not a date of the form 2024-01-05"))?;
    if stands_in((date.year, date.month.into(), date.day.into()), source.as_ref()) {
        return Ok(());
    }
    Err(Objection::repair("this date does not stand in the source"))
}

fn stands_in(wanted @ (_, _, day): (u16, u16, u16), source: &str) -> bool {
    let (mut as_day_first, mut as_month_first) = (false, false);
    for written in starts_near(source, &day.to_string()).filter_map(|at| written_at(source, at)) {
        match written {
            Written::Certain(year, month, day) if (year, month, day) == wanted => return true,
            Written::Certain(..) => {}
            Written::EitherOrder(first, second, year) => {
                as_day_first |= (year, second, first) == wanted;
                as_month_first |= (year, first, second) == wanted;
            }
        }
        // A day past 12 shows its own order.
        if (as_day_first && as_month_first) || ((as_day_first || as_month_first) && day > 12) {
            return true;
        }
    }
    (as_day_first || as_month_first) && allows_order(source, as_day_first)
}

/// Where a date with this day could start: at the day's word, or one of the two before it.
fn starts_near<'a>(source: &'a str, day: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_inside = |at: usize| source.as_bytes()[at].is_ascii_alphanumeric();
    let is_start = move |&at: &usize| is_inside(at) && (at == 0 || !is_inside(at - 1));
    let days = digits_with(source, day)
        .filter(move |digits| digits.len() <= 2 && source[digits.clone()].trim_start_matches('0') == day);
    let mut tried = 0;
    days.flat_map(move |day| (std::mem::replace(&mut tried, day.end)..day.end).rev().filter(is_start).take(3))
}

/// Whether some date in `source` can only have this order, or none can only have the other.
fn allows_order(source: &str, day_first: bool) -> bool {
    let mut shows_other = false;
    for digits in digits_before(source, memchr::memchr3_iter(b'-', b'/', b'.', source.as_bytes())) {
        if digits.len() <= 2
            && let Some(Written::EitherOrder(first, second, _)) = written_at(source, digits.start)
            && first.min(second) <= 12
            && (13..=31).contains(&first.max(second))
        {
            if (first > second) == day_first {
                return true;
            }
            shows_other = true;
        }
    }
    !shows_other
}

enum Written {
    /// Year, month and day.
    Certain(u16, u16, u16),
    /// A day and a month, or the reverse, and then the year.
    EitherOrder(u16, u16, u16),
}

/// The date that starts at `at`, if one does.
fn written_at(source: &str, at: usize) -> Option<Written> {
    let (before, text) = source.split_at(at);
    if !text.starts_with(|first: char| first.is_ascii_alphanumeric()) || before.ends_with(joins_word) {
        return None;
    }
    [year_first, year_last, day_and_name, name_and_day].iter().find_map(|spelling| {
        let mut cursor = Cursor(text);
        let written = spelling(&mut cursor)?;
        // A time may follow, as in `2024-01-05T10:00:00Z`.
        let after =
            cursor.0.strip_prefix('T').filter(|time| time.starts_with(|first: char| first.is_ascii_digit()));
        let whole = after.is_some()
            || !cursor.0.starts_with(joins_word)
            || text[..text.len() - cursor.0.len()].ends_with('日');
        (whole && !continues_numbers(before, &text[..text.len() - cursor.0.len()], cursor.0))
            .then_some(written)
    })
}

/// Whether the date's own mark links it to a further number, as in the address `10.5.1.24`.
fn continues_numbers(before: &str, date: &str, after: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    date.trim_start_matches(is_digit).chars().next().filter(|mark| "./-".contains(*mark)).is_some_and(
        |mark| {
            before.strip_suffix(mark).is_some_and(|rest| rest.ends_with(is_digit))
                || after.strip_prefix(mark).is_some_and(|rest| rest.starts_with(is_digit))
        },
    )
}

fn year_first(cursor: &mut Cursor<'_>) -> Option<Written> {
    let year = cursor.number(&[4])?;
    let mark = cursor.mark("-/.年")?;
    let month = cursor.number(&[1, 2]).or_else(|| cursor.month())?;
    cursor.0 = cursor.0.strip_prefix(if mark == '年' { '月' } else { mark })?;
    let day = cursor.number(&[1, 2])?;
    cursor.mark("日");
    Some(Written::Certain(year, month, day))
}

fn year_last(cursor: &mut Cursor<'_>) -> Option<Written> {
    let (first, mark, second) = (cursor.number(&[1, 2])?, cursor.mark("-/.")?, cursor.number(&[1, 2])?);
    cursor.0 = cursor.0.strip_prefix(mark)?;
    let year = cursor.year()?;
    Some(if mark == '.' && second <= 12 {
        Written::Certain(year, second, first)
    } else {
        Written::EitherOrder(first, second, year)
    })
}

fn day_and_name(cursor: &mut Cursor<'_>) -> Option<Written> {
    let day = cursor.day()?;
    let is_linked = cursor.gap();
    if cursor.word(&["of"]) {
        cursor.gap();
    }
    let month = cursor.month()?;
    Some(Written::Certain(cursor.year_after_name(is_linked)?, month, day))
}

fn name_and_day(cursor: &mut Cursor<'_>) -> Option<Written> {
    let month = cursor.month()?;
    let is_linked = cursor.gap();
    let day = cursor.day()?;
    Some(Written::Certain(cursor.year_after_name(is_linked)?, month, day))
}

/// The text that is yet to be read. A step that finds nothing takes nothing.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn split_run(&self, belongs: fn(&u8) -> bool) -> (&'a str, &'a str) {
        self.0.split_at(self.0.bytes().take_while(belongs).count())
    }

    fn number(&mut self, lengths: &[usize]) -> Option<u16> {
        let (digits, rest) = self.split_run(u8::is_ascii_digit);
        let number = digits.parse().ok().filter(|_| lengths.contains(&digits.len()))?;
        self.0 = rest;
        Some(number)
    }

    fn word(&mut self, words: &[&str]) -> bool {
        let (letters, rest) = self.split_run(u8::is_ascii_alphabetic);
        let found = words.iter().any(|word| word.eq_ignore_ascii_case(letters));
        if found {
            self.0 = rest;
        }
        found
    }

    fn mark(&mut self, marks: &str) -> Option<char> {
        let mark = self.0.chars().next().filter(|&first| marks.contains(first))?;
        self.0 = &self.0[mark.len_utf8()..];
        Some(mark)
    }

    /// Gives whether it links the parts of a date, as in `05-JAN-24`.
    fn gap(&mut self) -> bool {
        let mark = self.mark("-/.");
        self.mark(",");
        self.0 = self.0.trim_start();
        matches!(mark, Some('-' | '/'))
    }

    fn day(&mut self) -> Option<u16> {
        let day = self.number(&[1, 2])?;
        self.word(&["st", "nd", "rd", "th"]);
        Some(day)
    }

    fn month(&mut self) -> Option<u16> {
        let named =
            |name: &str| self.word(&[name, &name[..3], if name == "september" { "sept" } else { name }]);
        MONTHS.into_iter().position(named).map(|index| index as u16 + 1)
    }

    fn year(&mut self) -> Option<u16> {
        self.number(&[4]).or_else(|| self.number(&[2]).map(|year| year + if year < 69 { 2000 } else { 1900 }))
    }

    /// Two digits are more often an hour, a count or the end of a range, as in `May 5-10`, than a year.
    fn year_after_name(&mut self, is_linked: bool) -> Option<u16> {
        if is_linked && self.mark("-/").is_some() {
            return self.year();
        }
        self.gap();
        self.number(&[4])
    }
}
