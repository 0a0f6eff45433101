//! Shapes and constraints in plain words, for messages.

use std::fmt;

use super::{Form, Format, JsonTypes, Layout, Named, Shape, Tagging};

/// `"a", "b", "c"`, cut short where the list is very long.
pub(crate) fn quoted_list<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const MOST: usize = 50;
    let (mut list, count) = (String::new(), names.len());
    for (index, name) in names.take(MOST).enumerate() {
        list.push_str(if index == 0 { "" } else { ", " });
        crate::json::write_quoted(&mut list, name);
    }
    if count > MOST { format!("{list} and {} more", count - MOST) } else { list }
}

impl fmt::Display for JsonTypes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = [
            (Self::STRING, "a string"),
            (Self::NUMBER, "a number"),
            (Self::BOOLEAN, "true or false"),
            (Self::ARRAY, "an array"),
            (Self::OBJECT, "an object"),
            (Self::NULL, "null"),
        ];
        let own: Vec<_> =
            words.iter().filter(|(types, _)| self.meets(*types)).map(|(_, word)| *word).collect();
        f.write_str(&own.join(" or "))
    }
}

impl Shape {
    /// What a value must be, such as "an integer".
    pub(crate) fn in_words(&self, layout: Layout) -> String {
        match self.unwrapped() {
            Shape::Any => "a value".into(),
            Shape::Integer(_) => "an integer".into(),
            Shape::Nullable(inner) => format!("{}, or null", inner.in_words(layout)),
            Shape::Named(Named { form: Form::Enum { tagging: Tagging::Names, variants, .. }, .. }) => {
                format!("one of {}", quoted_list(variants.iter().map(|variant| variant.name)))
            }
            other => other.json_types(layout).to_string(),
        }
    }
}

impl Format {
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Format::Date => "a date such as 2024-01-05",
            Format::Time => "a time with an offset, such as 10:00:00Z",
            Format::DateTime => "a date-time with an offset, such as 2024-01-05T10:00:00Z",
            Format::Duration => "a duration such as P3DT4H",
            Format::Email => "an email address",
            Format::Hostname => "a host name",
            Format::Ipv4 => "an IPv4 address",
            Format::Ipv6 => "an IPv6 address",
            Format::Ip => "an IPv4 or IPv6 address",
            Format::Uri => "a URI with a scheme",
            Format::Uuid => "a UUID with hyphens",
        }
    }
}

impl Named {
    /// What an externally tagged enum must be.
    pub(crate) fn choices_in_words(&self) -> String {
        let (names, keys): (Vec<_>, Vec<_>) =
            self.variants().iter().partition(|variant| variant.body.style == super::Style::Unit);
        let list = |variants: &[&super::Variant]| quoted_list(variants.iter().map(|variant| variant.name));
        let names = if names.is_empty() { String::new() } else { format!("one of {}, or ", list(&names)) };
        format!("must be {names}an object with one of the keys {}", list(&keys))
    }
}
