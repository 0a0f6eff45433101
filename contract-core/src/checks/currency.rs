//! The currencies that are written beside an amount.

use super::joins_word;

/// Letters that may touch a number on either side.
const TOUCHING: &str =
    "USD EUR GBP JPY CNY CHF CAD AUD NZD INR SEK NOK DKK PLN CZK BRL MXN ZAR SGD HKD Rs kr zł";
/// The other names: ISO 4217 without its English words, and local ones. Touching a number, they make an identifier.
const APART: &str = "AED AFN AMD ANG AOA ARS AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BSD BTN BWP BYN BZD CDF CLP \
    CNH COP CRC CVE DJF DOP DZD EGP ERN ETB FJD FKP GEL GHS GIP GMD GNF GTQ GYD HNL HRK HTG HUF IDR ILS IQD IRR ISK \
    JMD JOD KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK \
    MYR MZN NAD NGN NIO NPR OMR PAB PEN PGK PHP PKR PYG QAR RMB RON RSD RUB RWF SAR SBD SCR SDG SHP SLE SOS SRD SSP \
    STN SYP SZL THB TJS TMT TND TRY TTD TWD TZS UAH UGX UYU UZS VES VND VUV WST XAF XCD XOF XPF YER ZMW ZWG \
    Fr Ft Kč Kr RM Rp TL лв";
/// What sets a currency off from its amount. A tab or a line break sets off cells.
const SPACES: [char; 4] = [' ', '\u{A0}', '\u{2009}', '\u{202F}'];

fn is_sign(character: char) -> bool {
    matches!(character, '$' | '¢' | '£' | '¥' | '฿' | '\u{20A0}'..='\u{20C0}' | '＄' | '￡' | '￥' | '￦')
}

pub(super) fn is_listed(list: &str, word: &str) -> bool {
    !word.is_empty() && list.split(' ').any(|listed| listed == word)
}

/// Whether `word` may touch a number: a currency, or the `x` of a count.
pub(super) fn may_touch(word: &str) -> bool {
    word == "x" || is_listed(TOUCHING, word)
}

fn is_name(word: &str) -> bool {
    is_listed(TOUCHING, word) || is_listed(APART, word)
}

/// The bytes of the word that `text` starts with, as far as it takes to see that it is not a listed one.
fn word_length(text: impl Iterator<Item = char>) -> usize {
    text.take(4).take_while(|&character| joins_word(character)).map(char::len_utf8).sum()
}

/// The word that `text` starts with, and the rest.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    text.split_at(word_length(text.chars()))
}

/// All before the word that `text` ends in, and that word.
fn last_word(text: &str) -> (&str, &str) {
    text.split_at(text.len() - word_length(text.chars().rev()))
}

/// What stands before the sign that `text` ends in, with the letters of its country, as in `US$`.
fn before_sign(text: &str) -> Option<&str> {
    let rest = text.strip_suffix(is_sign)?;
    let (before, word) = last_word(rest);
    let is_country = word == "Mex" || (word.len() <= 3 && word.bytes().all(|byte| byte.is_ascii_uppercase()));
    Some(if is_country { before } else { rest })
}

/// `text` without the sign at its end, or a word there that [may touch](may_touch) a number.
pub(super) fn without_touching(text: &str) -> &str {
    let (rest, word) = last_word(text);
    before_sign(text.strip_suffix(' ').unwrap_or(text)).unwrap_or(if may_touch(word) { rest } else { text })
}

/// The text before a number, without its currency: `€`, `CHF `, `Rs. `, `US$` or `USD $`.
pub(super) fn without_leading(text: &str) -> &str {
    let unsigned = before_sign(text.trim_end_matches(SPACES));
    let named = unsigned.unwrap_or(text).trim_end_matches(SPACES);
    // Only an abbreviation has a point. After a code, it ends a sentence.
    let abbreviated = named.strip_suffix('.').filter(|rest| rest.ends_with(char::is_lowercase));
    match last_word(abbreviated.unwrap_or(named)) {
        (rest, word) if is_name(word) => rest,
        _ => unsigned.unwrap_or_else(|| without_touching(text)),
    }
}

/// The text after a number, without its currency: ` €`, ` EUR`, ` kr.` or ` US$`.
pub(super) fn without_trailing(text: &str) -> &str {
    let (word, rest) = first_word(text.trim_start_matches(SPACES));
    match rest.strip_prefix(is_sign) {
        Some(rest) if word.bytes().all(|byte| byte.is_ascii_uppercase()) => rest,
        _ if is_name(word) => rest.strip_prefix('.').unwrap_or(rest),
        _ => text,
    }
}
