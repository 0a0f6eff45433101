//! Finding a number in running text.

use std::ops::Range;

use super::number::{Number, Plain, is_digits};
use super::{Objection, joins_word};

/// Marks that only ever set off groups of digits.
const GROUP_MARKS: [char; 5] = ['\'', '’', '\u{A0}', '\u{2009}', '\u{202F}'];
const DASHES: [char; 3] = ['-', '−', '–'];
const CURRENCY_SIGNS: [char; 9] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺', '₪'];
/// Letters that may touch a number on either side.
const CURRENCIES: &str =
    "USD EUR GBP JPY CNY CHF CAD AUD NZD INR SEK NOK DKK PLN CZK BRL MXN ZAR SGD HKD Rs kr zł x";
/// Letters that may follow a number. `k` and `m` are not among them, as they may multiply it.
const UNITS: &str =
    "mg g kg t lb lbs oz mm cm km mi ft ml l L ms s min h hr hrs pc pcs KB MB GB TB W kW kWh V st nd rd th";

/// The number stands in `source` as a whole token, in a usual spelling.
///
/// - 1234.5 is found in `1234.50`, `$1,234.50`, `1.234,50 €`, `1 234,5` and `CHF1'234.50`.
/// - 234 is not found in `1,234`, `234.5`, `-234`, `A234`, `INV-234` or `234k`, nor 5 in `2024-01-05` or `5:30`.
/// - `(12.00)` and `12.00-` stand for either sign.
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
    let marks = if has_decimal_commas(source) { [',', '.'] } else { ['.', ','] };
    let search = Search { value, source, marks };
    if runs(source, true).any(|run| search.is_in(run)) {
        return Ok(());
    }
    Err(Objection::repair("this number does not stand in the source"))
}

/// Each stretch of digits with single marks between them, or with `spaced`, a space before a group of three.
fn runs(text: &str, spaced: bool) -> impl Iterator<Item = Range<usize>> {
    let digits_at =
        move |at: usize| text.as_bytes()[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text.as_bytes()[end..].iter().position(u8::is_ascii_digit)?;
        end = start + digits_at(start);
        while let Some(mark) = text[end..].chars().next() {
            let count = digits_at(end + mark.len_utf8());
            let groups = count == 3 && (GROUP_MARKS.contains(&mark) || (spaced && mark == ' '));
            if !(groups || (count > 0 && matches!(mark, '.' | ','))) {
                break;
            }
            end += mark.len_utf8() + count;
        }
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
    for token in runs(source, false).map(|run| &source[run]) {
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
    value: Plain,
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
            Box::new(runs(&self.source[run.clone()], false).filter(move |piece| !is_group(piece)))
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
        let before = without_currency(before);
        // After a word or a number, a dash is a hyphen, and a row of them is a rule.
        let is_hyphen =
            |rest: &str| rest.ends_with(|last| joins_word(last) || DASHES.contains(&last) || last == '%');
        if before.strip_suffix(DASHES).is_some_and(|rest| !is_hyphen(without_currency(rest))) {
            return self.value.negative || (self.value.whole.is_empty() && self.value.fraction.is_empty());
        }
        let trailing_minus = after
            .strip_prefix(DASHES)
            .is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace));
        !self.value.negative || trailing_minus || (before.ends_with('(') && after.starts_with(')'))
    }
}

/// The bytes of the word that `text` starts with, as far as it takes to see that it is not a listed one.
fn word_length(text: impl Iterator<Item = char>) -> usize {
    text.take(4).take_while(|&character| joins_word(character)).map(char::len_utf8).sum()
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// `text` without a currency at its end.
fn without_currency(text: &str) -> &str {
    if let Some(rest) = text.strip_suffix(' ').unwrap_or(text).strip_suffix(CURRENCY_SIGNS) {
        return rest;
    }
    let (rest, word) = text.split_at(text.len() - word_length(text.chars().rev()));
    if is_listed(CURRENCIES, word) { rest } else { text }
}

/// Whether the number between these texts is no part of a word, an identifier, a date or a time.
fn stands_alone(before: &str, after: &str) -> bool {
    let suffix = &after[..word_length(after.chars())];
    let in_word = (before.ends_with(joins_word) && without_currency(before).len() == before.len())
        || !(suffix.is_empty() || is_listed(CURRENCIES, suffix) || is_listed(UNITS, suffix));
    let in_identifier = before.strip_suffix('-').is_some_and(|rest| {
        without_currency(rest).ends_with(|last: char| joins_word(last) && !last.is_numeric())
    });
    // Two numbers around a dash are a range; more are a date or a telephone number.
    let linked = |mark| links(before.chars().rev(), mark) + links(after.chars(), mark);
    !in_word && !in_identifier && linked('-') < 2 && linked('/') < 2 && linked(':') == 0
}

/// How many more numbers follow, up to two, each behind one `mark`.
fn links(text: impl Iterator<Item = char>, mark: char) -> usize {
    let mut text = text.peekable();
    let mut link =
        || text.next() == Some(mark) && std::iter::from_fn(|| text.next_if(char::is_ascii_digit)).count() > 0;
    (0..2).take_while(|_| link()).count()
}
