//! serde's `rename_all` rules.

use crate::attrs::Attrs;
use crate::errors::Errors;

#[derive(Clone, Copy)]
pub enum Case {
    Lower,
    Upper,
    Pascal,
    Camel,
    Snake,
    ScreamingSnake,
    Kebab,
    ScreamingKebab,
}

const CASES: [(&str, Case); 8] = [
    ("lowercase", Case::Lower),
    ("UPPERCASE", Case::Upper),
    ("PascalCase", Case::Pascal),
    ("camelCase", Case::Camel),
    ("snake_case", Case::Snake),
    ("SCREAMING_SNAKE_CASE", Case::ScreamingSnake),
    ("kebab-case", Case::Kebab),
    ("SCREAMING-KEBAB-CASE", Case::ScreamingKebab),
];

fn with_first(word: &str, change: fn(&char) -> char) -> String {
    let mut characters = word.chars();
    characters.next().iter().map(change).chain(characters).collect()
}

impl Case {
    pub fn given(attrs: &Attrs, key: &str, errors: &Errors) -> Option<Self> {
        attrs
            .one(key, errors)?
            .word(&CASES.map(|(name, _)| name), "cases", errors)
            .map(|index| CASES[index].1)
    }

    /// Renames a field, which is in snake case.
    pub fn of_field(self, name: &str) -> String {
        match self {
            Case::Lower | Case::Snake => name.to_owned(),
            Case::Upper | Case::ScreamingSnake => name.to_ascii_uppercase(),
            Case::Pascal => name.split('_').map(|word| with_first(word, char::to_ascii_uppercase)).collect(),
            Case::Camel => with_first(&Case::Pascal.of_field(name), char::to_ascii_lowercase),
            Case::Kebab => name.replace('_', "-"),
            Case::ScreamingKebab => name.to_ascii_uppercase().replace('_', "-"),
        }
    }

    /// Renames a variant, which is in Pascal case.
    pub fn of_variant(self, name: &str) -> String {
        match self {
            Case::Pascal => name.to_owned(),
            Case::Lower => name.to_ascii_lowercase(),
            Case::Upper => name.to_ascii_uppercase(),
            Case::Camel => with_first(name, char::to_ascii_lowercase),
            _ => {
                let parts = name.char_indices().flat_map(|(at, c)| {
                    [(at > 0 && c.is_uppercase()).then_some('_'), Some(c.to_ascii_lowercase())]
                });
                self.of_field(&parts.flatten().collect::<String>())
            }
        }
    }
}
