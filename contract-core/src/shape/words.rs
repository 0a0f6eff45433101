//! Shapes and constraints in plain words, for messages.

use std::fmt;

use super::{Body, Form, Format, JsonTypes, Layout, Named, Rule, Shape, Tagging};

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

impl Rule {
    /// The message, in wire names. The derive cannot know the names that other types give their fields and
    /// variants, so it puts each `self.a.b` and `Type::Variant` between NULs.
    pub(crate) fn in_words(&self, owner: &'static Shape) -> String {
        let body = owner.named().and_then(|named| named.bodies().nth(self.variant.map_or(0, usize::from)));
        let translate = |(index, part): (usize, &str)| match part.strip_prefix("self.") {
            _ if index % 2 == 0 => part.to_owned(),
            Some(chain) => field_chain(body, chain),
            None => variant_name(owner, part).unwrap_or_else(|| part.to_owned()),
        };
        self.message.split('\0').enumerate().map(translate).collect()
    }
}

fn field_chain(mut body: Option<&Body>, chain: &str) -> String {
    let mut names = Vec::new();
    for ident in chain.split('.') {
        let field = body.and_then(|body| body.fields.iter().find(|field| field.ident == ident));
        names.push(field.map_or(if ident == "0" { "" } else { ident }, |field| field.name));
        body = field.and_then(|field| (field.shape)().record());
    }
    names.retain(|name| !name.is_empty());
    if names.is_empty() { "the value".into() } else { names.join(".") }
}

fn variant_name(owner: &'static Shape, path: &str) -> Option<String> {
    let (type_name, ident) = path.rsplit_once("::")?;
    let mut found = None;
    owner.walk(&mut |shape| {
        let Some(named) = shape.named() else { return };
        if let Some(variant) = named.variants().iter().find(|variant| variant.ident == ident)
            && (found.is_none() || type_name.ends_with(named.name))
        {
            found = Some(variant.quoted().to_owned());
        }
    });
    found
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
