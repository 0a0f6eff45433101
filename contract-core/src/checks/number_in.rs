//! Finding a number in running text.

use std::iter::successors;
use std::ops::Range;

use super::currency::{
    first_word, is_listed, may_touch, without_leading, without_touching, without_trailing,
};
use super::digits::{digits_around, digits_before, digits_with};
use super::number::{Number, Plain, is_digits};
use super::{Objection, joins_word};

/// Marks that only ever set off groups of digits.
const GROUP_MARKS: [char; 5] = ['\'', '’', '\u{A0}', '\u{2009}', '\u{202F}'];
/// The hyphens, minus signs and short dashes that are typeset for a minus.
const DASHES: [char; 8] = ['-', '−', '–', '\u{2010}', '\u{2011}', '\u{2012}', '\u{FE63}', '\u{FF0D}'];
/// The dashes that join a word, where others may set off a phrase.
const HYPHENS: [char; 4] = ['-', '\u{2010}', '\u{2011}', '\u{FF0D}'];
/// Letters that may follow a number. `k` and `m` are not among them, as they may multiply it.
const UNITS: &str =
    "mg g kg t lb lbs oz mm cm km mi ft ml l L ms s min h hr hrs pc pcs KB MB GB TB W kW kWh V st nd rd th";

/// The number stands in `source` as a whole token, in a usual spelling.
///
/// - 1234.5 is found in `1234.50`, `$1,234.50`, `1.234,50 €`, `1 234,5` and `CHF1'234.50`.
/// - 234 is not found in `1,234`, `234.5`, `-234`, `A234`, `INV-234` or `234k`, nor 5 in `2024-01-05`, `5:30` or `1E+5`.
/// - `-$12` and `-CHF 12` are negative, and `- CHF 12` is not. `(12.00)`, `(12,00 €)` and `12.00-` stand for either sign.
/// - `1,234` and `1.234` have one meaning each: the point is the decimal mark, unless the other numbers in
///   `source` all have a decimal comma.
/// - A plain space may or may not join groups: `2 100.00` holds 2100, and also 2 and 100.
///
/// ```
/// use contract_core::checks::number_in;
///
/// assert!(number_in(1250.5, "Total due: $1,250.50.").is_ok());
/// assert!(number_in(250.5, "Total due: $1,250.50.").is_err());
/// ```
pub fn number_in(value: impl Number, source: impl AsRef<str>) -> Result<(), Objection> {
    let (value, source) = (Plain::of(&value)?, source.as_ref());
    if stands_in(&value, source) {
        Ok(())
    } else {
        Err(Objection::repair("this number does not stand in the source"))
    }
}

fn stands_in(value: &Plain, source: &str) -> bool {
    // No mark splits a fraction, or the last three digits before it.
    let last_group = &value.whole[value.whole.len().saturating_sub(3)..];
    let part = ["0", &value.fraction, last_group].into_iter().max_by_key(|part| part.len()).unwrap_or("0");
    let places = digits_with(source, part).filter(|digits| {
        let digits = &source[digits.clone()];
        value.whole.ends_with(digits.trim_start_matches('0'))
            || digits.trim_end_matches('0') == value.fraction
    });
    let (mut with_point, mut with_comma) = (false, false);
    for run in runs(source, places, true) {
        with_point = with_point || Search { value, source, marks: ['.', ','] }.is_in(run.clone());
        with_comma = with_comma || Search { value, source, marks: [',', '.'] }.is_in(run);
        if with_point && with_comma {
            return true;
        }
    }
    with_point != with_comma && with_comma == has_decimal_commas(source)
}

/// The runs that these stretches of digits are in, each once. A run has single marks between its digits or,
/// with `spaced`, a space before a group of three.
fn runs(
    text: &str,
    places: impl Iterator<Item = Range<usize>>,
    spaced: bool,
) -> impl Iterator<Item = Range<usize>> {
    let joins = move |mark: char, digits: &Range<usize>| match mark {
        '.' | ',' => !digits.is_empty(),
        _ => digits.len() == 3 && (GROUP_MARKS.contains(&mark) || (spaced && mark == ' ')),
    };
    let earlier = move |digits: &Range<usize>| {
        let mark = text[..digits.start].chars().next_back().filter(|&mark| joins(mark, digits))?;
        Some(digits_around(text, digits.start - mark.len_utf8())).filter(|earlier| !earlier.is_empty())
    };
    let later = move |digits: &Range<usize>| {
        let mark = text[digits.end..].chars().next()?;
        Some(digits_around(text, digits.end + mark.len_utf8())).filter(|later| joins(mark, later))
    };
    let mut end = 0;
    places.filter_map(move |digits| {
        let unseen = (digits.start >= end).then_some(digits);
        let start = successors(unseen.clone(), earlier).last()?.start;
        end = successors(unseen, later).last()?.end;
        Some(start..end)
    })
}

/// The whole and the fractional part of `token`, if it is a number with this decimal mark.
fn read(token: &str, decimal_mark: char) -> Option<(&str, &str)> {
    let (whole, fraction) = token.split_once(decimal_mark).unwrap_or((token, "0"));
    let well_grouped = whole.chars().find(|mark| !mark.is_ascii_digit()).is_none_or(|mark| {
        let mut groups = whole.split(mark);
        let leads =
            groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'));
        let ends = groups.next_back().is_some_and(|last| last.len() == 3 && is_digits(last));
        // In India the groups before the last have two digits.
        let all_have = |size: usize| groups.clone().all(|group| group.len() == size && is_digits(group));
        leads && ends && (all_have(3) || (mark == ',' && all_have(2)))
    });
    (well_grouped && is_digits(fraction)).then_some((whole, fraction))
}

/// Whether some amount in `source` can only have a decimal comma, and no number can only have a decimal point.
fn has_decimal_commas(source: &str) -> bool {
    let mut found = false;
    let marked = digits_before(source, memchr::memchr2_iter(b'.', b',', source.as_bytes()));
    for token in runs(source, marked, false).map(|run| &source[run]) {
        match (read(token, '.'), read(token, ',')) {
            (Some(_), None) => return false,
            // `1,2` may be a list.
            (None, Some((_, fraction))) => found |= fraction.len() == 2 || token.contains('.'),
            _ => {}
        }
    }
    found
}

struct Search<'a> {
    value: &'a Plain,
    source: &'a str,
    /// The decimal marks, the likelier first.
    marks: [char; 2],
}

impl Search<'_> {
    fn is_in(&self, run: Range<usize>) -> bool {
        let (before, after) = (&self.source[..run.start], &self.source[run.end..]);
        let starts_with_point = before.strip_suffix('.').is_some_and(|rest| {
            !rest.ends_with(|last: char| last.is_alphanumeric() || matches!(last, '.' | ')' | '%'))
        });
        let start = run.start - usize::from(starts_with_point);
        let (before, token) = (&self.source[..start], &self.source[start..run.end]);
        let reading = self.marks.iter().find_map(|&mark| read(token, mark));
        if reading.is_some_and(|(whole, fraction)| self.has_digits(whole, fraction))
            && self.has_sign(before, after)
            && stands_alone(before, after)
        {
            return true;
        }
        let one_number = reading.is_some() && read(token, '.').is_none();
        let mut pieces: Box<dyn Iterator<Item = Range<usize>>> = if token.contains(' ') && !one_number {
            let is_group = |piece: &Range<usize>| {
                piece.start > 0 && self.source[run.start + piece.start..].starts_with('0')
            };
            let text = &self.source[run.clone()];
            let starts = std::iter::once(0).chain(text.match_indices(' ').map(|(space, _)| space + 1));
            let pieces = runs(text, starts.map(|start| digits_around(text, start)), false);
            Box::new(pieces.filter(move |piece| !is_group(piece)))
        } else if reading.is_none() && token.contains(',') {
            // Values with commas between them, as in a CSV file.
            let lengths = self.source[run.clone()].split(',').map(str::len);
            Box::new(lengths.scan(0, |next, length| {
                let start = std::mem::replace(next, *next + length + 1);
                Some(start..start + length)
            }))
        } else {
            return false;
        };
        pieces.any(|piece| {
            piece.len() < run.len() && self.is_in(run.start + piece.start..run.start + piece.end)
        })
    }

    fn has_digits(&self, whole: &str, fraction: &str) -> bool {
        let digits = whole.bytes().filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0');
        fraction.trim_end_matches('0') == self.value.fraction && digits.eq(self.value.whole.bytes())
    }

    fn has_sign(&self, before: &str, after: &str) -> bool {
        let (before, currency) = before.split_at(without_leading(before).len());
        // After a word or a number, a dash is a hyphen, and a row of them is a rule.
        let is_hyphen =
            |rest: &str| rest.ends_with(|last| joins_word(last) || DASHES.contains(&last) || last == '%');
        // A currency may come first, as in `USD-12`, unless another follows, as in `EUR-USD 1.08`.
        let is_named = currency.starts_with(joins_word);
        if before
            .strip_suffix(DASHES)
            .is_some_and(|rest| !is_hyphen(if is_named { rest } else { without_touching(rest) }))
        {
            return self.value.negative || (self.value.whole.is_empty() && self.value.fraction.is_empty());
        }
        let trailing_minus = after
            .strip_prefix(DASHES)
            .is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace));
        !self.value.negative
            || trailing_minus
            || (before.ends_with('(') && without_trailing(after).starts_with(')'))
    }
}

/// Whether the number between these texts is no part of a word, an identifier, a date, a time or a power.
fn stands_alone(before: &str, after: &str) -> bool {
    let (suffix, _) = first_word(after);
    let in_word = (before.ends_with(joins_word) && without_touching(before).len() == before.len())
        || !(suffix.is_empty() || may_touch(suffix) || is_listed(UNITS, suffix));
    let in_identifier = before.strip_suffix(HYPHENS).is_some_and(|rest| {
        without_touching(rest).ends_with(|last: char| joins_word(last) && !last.is_numeric())
    });
    // Two numbers around a dash are a range; more are a date or a telephone number.
    let linked = |marks| links(before.chars().rev(), marks) + links(after.chars(), marks);
    let is_linked = linked(&DASHES) > 1 || linked(&['/']) > 1 || linked(&[':', '：', '^']) > 0;
    let is_exponent = (before.strip_suffix('+').and_then(|rest| rest.strip_suffix(['e', 'E'])))
        .is_some_and(|rest| rest.ends_with(|last: char| last.is_ascii_digit()));
    !in_word && !in_identifier && !is_linked && !is_exponent
}

/// How many more numbers follow, up to two, each behind one of `marks`.
fn links(text: impl Iterator<Item = char>, marks: &[char]) -> usize {
    let mut text = text.peekable();
    let mut link = || {
        text.next().is_some_and(|mark| marks.contains(&mark))
            && std::iter::from_fn(|| text.next_if(char::is_ascii_digit)).count() > 0
    };
    (0..2).take_while(|_| link()).count()
}
