//! Strings that meet their constraints, or miss one.

use super::Generator;
use super::containers::length_range;
use crate::shape::Constraint;

/// A longer limit is not tried at its boundary.
const LONGEST_TEXT: usize = 20_000;

/// Characters that JSON escapes, that are longer than a byte or a UTF-16 unit, or that regular expressions
/// disagree on.
const AWKWARD: [char; 22] = [
    '"',
    '\\',
    '/',
    '\n',
    '\r',
    '\t',
    '\0',
    '\u{7F}',
    '\u{85}',
    '\u{A0}',
    'é',
    '\u{301}',
    'ſ',
    '٣',
    '\u{2028}',
    '\u{212A}',
    '日',
    '\u{FEFF}',
    '\u{FFFF}',
    '😀',
    '\u{10FFFF}',
    ' ',
];

/// The keyword of each constraint that `text` breaks.
fn broken<'a>(text: &'a str, constraints: &'a [Constraint]) -> impl Iterator<Item = &'static str> + 'a {
    constraints.iter().filter_map(move |constraint| match *constraint {
        Constraint::Len(least, _) if text.chars().count() < least => Some("minLength"),
        Constraint::Len(_, most) if text.chars().count() > most => Some("maxLength"),
        Constraint::Pattern(pattern) if !pattern.is_match(text) => Some("pattern"),
        Constraint::Format(format) if !format.is_match(text) => Some("format"),
        _ => None,
    })
}

impl Generator {
    pub(super) fn text(&mut self, constraints: &[Constraint]) -> String {
        let (least, most) = length_range(constraints);
        if let Some(length) = self.wrong_length((least, most), ["minLength", "maxLength"], LONGEST_TEXT) {
            let others = constraints.iter().filter(|constraint| !matches!(constraint, Constraint::Len(..)));
            return self
                .meeting(&others.copied().chain([Constraint::Len(length, length)]).collect::<Vec<_>>());
        }
        let text = self.meeting(constraints);
        for constraint in constraints {
            let keyword = match constraint {
                Constraint::Pattern(_) => "pattern",
                Constraint::Format(_) => "format",
                _ => continue,
            };
            if self.breaks(keyword) {
                let mut slips = (0..30).map(|_| self.mistype(&text));
                return slips.find(|slip| broken(slip, constraints).eq([keyword])).unwrap_or_default();
            }
        }
        text
    }

    fn meeting(&mut self, constraints: &[Constraint]) -> String {
        let (least, most) = length_range(constraints);
        let sources: Vec<_> = constraints
            .iter()
            .filter(|source| matches!(source, Constraint::Pattern(_) | Constraint::Format(_)))
            .collect();
        let mut text = String::new();
        for _ in 0..if sources.len() > 1 { 300 } else { 30 } {
            let length = match self.rng.u8(..8) {
                0 => least,
                1 if most <= LONGEST_TEXT => most,
                _ => most.min(least + self.rng.usize(..=self.size * self.size + 1)),
            };
            let source = self.rng.choice(&sources).copied();
            text = self.drawn_from(source, length, most);
            if sources.len() > 1 && self.rng.bool() {
                // One source often fixes the start and another the end, as a host does in an address.
                let source = self.pick(&sources);
                let ending: Vec<char> = self.drawn_from(Some(source), 0, most).chars().collect();
                let from = if self.rng.bool() { 0 } else { self.rng.usize(..=ending.len()) };
                let kept = if self.rng.bool() { text.len() } else { self.rng.usize(..=text.len()) };
                text = text.chars().take(kept).chain(ending[from..].iter().copied()).collect();
            }
            if broken(&text, constraints).next().is_none() {
                break;
            }
        }
        text
    }

    fn drawn_from(&mut self, source: Option<&Constraint>, length: usize, most: usize) -> String {
        match source {
            Some(Constraint::Pattern(pattern)) => self.walks.of(pattern).walk(&mut self.rng, length, most),
            Some(Constraint::Format(format)) => self.formatted(*format, length),
            _ => (0..length)
                .map(|_| if self.one_in(6) { self.pick(&AWKWARD) } else { self.rng.alphanumeric() })
                .collect(),
        }
    }

    /// `text` with one character added, dropped or changed, most often at an end.
    pub(super) fn mistype(&mut self, text: &str) -> String {
        let mut characters: Vec<char> = text.chars().collect();
        let anywhere = self.rng.usize(..=characters.len());
        let at = self.pick(&[0, characters.len(), anywhere, anywhere, anywhere]);
        let other = match self.rng.u8(..3) {
            0 => self.pick(&AWKWARD),
            1 => self.rng.digit(10),
            _ => self.rng.char(' '..='~'),
        };
        match (self.rng.u8(..4), characters.get_mut(at)) {
            (0, Some(_)) => drop(characters.remove(at)),
            (1, Some(letter)) if letter.is_ascii_lowercase() => letter.make_ascii_uppercase(),
            (1 | 2, Some(character)) => *character = other,
            _ => characters.insert(at, other),
        }
        characters.into_iter().collect()
    }
}
