//! Host names (RFC 1123), with the code point rules of RFC 5892 for `xn--` labels.
//!
//! The rules that need normalisation, direction or joining tables are left out, as JSON Schema validators leave them.

use std::ops::RangeInclusive;

use unicode_general_category::{GeneralCategory as Category, get_general_category};

use super::punycode;

const ARABIC_DIGITS: RangeInclusive<char> = '\u{660}'..='\u{669}';
const EXTENDED_ARABIC_DIGITS: RangeInclusive<char> = '\u{6F0}'..='\u{6F9}';

/// The vowel killers after which a zero-width joiner may stand.
const VIRAMAS: &str = "\u{94D}\u{9CD}\u{A4D}\u{ACD}\u{B4D}\u{BCD}\u{C4D}\u{CCD}\u{D4D}\u{DCA}\u{E3A}\u{F84}\
    \u{1039}\u{1714}\u{1734}\u{17D2}\u{1A60}\u{1B44}\u{1BAA}\u{1BF2}\u{1BF3}\u{2D7F}\u{A806}\u{A8C4}\u{A953}\
    \u{ABED}\u{10A3F}\u{11046}\u{1107F}\u{110B9}\u{11133}\u{111C0}\u{11235}\u{112EA}\u{1134D}\u{11442}\
    \u{114C2}\u{115BF}\u{1163F}\u{116B6}\u{1172B}\u{11839}\u{119E0}\u{11A34}\u{11A47}\u{11A99}\u{11C3F}\
    \u{11D44}\u{11D45}\u{11D97}";

pub(super) fn is_hostname(text: &str) -> bool {
    text.len() <= 253 && text.as_bytes().split(|&byte| byte == b'.').all(is_label)
}

fn is_label(label: &[u8]) -> bool {
    label.len() <= 63
        && label.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-')
        && match label {
            [] | [b'-', ..] | [.., b'-'] => false,
            [b'x', b'n', b'-', b'-', encoded @ ..] => punycode::decode(encoded)
                .is_some_and(|label| (0..label.len()).all(|at| may_stand(&label, at))),
            // RFC 5891 keeps these for other encodings.
            [_, _, b'-', b'-', ..] => false,
            _ => true,
        }
}

/// Whether the code point at `at` is allowed there.
fn may_stand(label: &[char], at: usize) -> bool {
    let (before, after) = (label[..at].last(), label.get(at + 1));
    match label[at] {
        '-' | '\u{6FD}' | '\u{6FE}' | '\u{F0B}' | '\u{200C}' | '\u{3007}' => true,
        '\u{640}' | '\u{7FA}' | '\u{302E}' | '\u{302F}' | '\u{3031}'..='\u{3035}' | '\u{303B}' => false,
        '\u{200D}' => before.is_some_and(|&before| VIRAMAS.contains(before)),
        // The Catalan middle dot, the Greek numeral sign, and Hebrew's two abbreviation marks.
        '\u{B7}' => before == Some(&'l') && after == Some(&'l'),
        '\u{375}' => matches!(after, Some('\u{370}'..='\u{3FF}')),
        '\u{5F3}' | '\u{5F4}' => matches!(before, Some('\u{590}'..='\u{5FF}')),
        // The katakana middle dot needs kana or Han somewhere.
        '\u{30FB}' => label.iter().any(|&other| other != '\u{30FB}' && is_kana_or_han(other)),
        digit if ARABIC_DIGITS.contains(&digit) => {
            !label.iter().any(|other| EXTENDED_ARABIC_DIGITS.contains(other))
        }
        other => match get_general_category(other) {
            Category::NonspacingMark | Category::SpacingMark => at > 0,
            Category::UppercaseLetter
            | Category::LowercaseLetter
            | Category::TitlecaseLetter
            | Category::ModifierLetter
            | Category::OtherLetter
            | Category::DecimalNumber => true,
            _ => is_kana_or_han(other),
        },
    }
}

fn is_kana_or_han(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{30FF}' | '\u{4E00}'..='\u{9FFF}')
}
