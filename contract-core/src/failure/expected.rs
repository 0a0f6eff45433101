//! What a violation asks for. It is put into words only when someone reads it.

use std::borrow::Cow;
use std::fmt;

use crate::shape::{Body, Constraint, JsonTypes, Layout, Rule, Shape, Variant, quoted_list};

#[derive(Clone)]
pub(crate) enum Expected {
    Words(Cow<'static, str>),
    /// A value of this shape, where one of another type stands.
    Shape(&'static Shape, Layout),
    Types(JsonTypes),
    /// A key with a value of this shape.
    Key(&'static Shape, Layout),
    /// No key but those of this body.
    KnownKey(Option<&'static Body>),
    Variant(&'static [Variant]),
    Constraint(Constraint),
    Rule(&'static Shape, &'static Rule),
    Length {
        least: usize,
        most: usize,
        unit: Unit,
    },
}

/// What a length counts.
#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Characters,
    Items,
    Entries,
}

impl Unit {
    /// The keywords for the least and for the most.
    pub fn keywords(self) -> [&'static str; 2] {
        match self {
            Unit::Characters => ["minLength", "maxLength"],
            Unit::Items => ["minItems", "maxItems"],
            Unit::Entries => ["minProperties", "maxProperties"],
        }
    }

    fn noun(self, count: usize) -> &'static str {
        let [one, many] = match self {
            Unit::Characters => ["character", "characters"],
            Unit::Items => ["item", "items"],
            Unit::Entries => ["entry", "entries"],
        };
        if count == 1 { one } else { many }
    }
}

impl From<&'static str> for Expected {
    fn from(words: &'static str) -> Self {
        Self::Words(words.into())
    }
}

impl From<String> for Expected {
    fn from(words: String) -> Self {
        Self::Words(words.into())
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Words(ref words) => f.write_str(words),
            Self::Shape(shape, layout) => write!(f, "must be {}", shape.in_words(layout)),
            Self::Rule(owner, rule) => f.write_str(&rule.in_words(owner)),
            Self::Types(types) => write!(f, "must be {types}"),
            Self::Key(shape, layout) => write!(f, "is missing, and must be {}", shape.in_words(layout)),
            Self::KnownKey(body) => match body.map(Body::all_fields).filter(|fields| !fields.is_empty()) {
                Some(fields) => {
                    write!(
                        f,
                        "is not a known key; the fields are {}",
                        quoted_list(fields.iter().map(|field| field.name))
                    )
                }
                None => f.write_str("is not a known key"),
            },
            Self::Variant(variants) => {
                write!(f, "must be one of {}", quoted_list(variants.iter().map(|variant| variant.name)))
            }
            Self::Length { least, most, unit } => match (least, most) {
                (_, usize::MAX) => write!(f, "must have at least {least} {}", unit.noun(least)),
                _ if least == most => write!(f, "must have exactly {most} {}", unit.noun(most)),
                (0, _) => write!(f, "must have at most {most} {}", unit.noun(most)),
                _ => write!(f, "must have {least} to {most} {}", unit.noun(most)),
            },
            Self::Constraint(constraint) => match constraint {
                Constraint::Minimum(bound) => write!(f, "must be at least {bound}"),
                Constraint::Maximum(bound) => write!(f, "must be at most {bound}"),
                Constraint::ExclusiveMinimum(bound) => write!(f, "must be greater than {bound}"),
                Constraint::ExclusiveMaximum(bound) => write!(f, "must be less than {bound}"),
                Constraint::MultipleOf(step) => write!(f, "must be a multiple of {step}"),
                Constraint::Pattern(pattern) => write!(f, "must match the pattern {}", pattern.source),
                Constraint::Format(format) => write!(f, "must be {}", format.in_words()),
                Constraint::Unique => f.write_str("must have no item twice"),
                Constraint::Len(..) | Constraint::Each(_) | Constraint::Keys(_) => {
                    f.write_str("must meet its constraints")
                }
            },
        }
    }
}
