//! A generated value before it is written, so that one value can be had in several spellings and layouts.

use std::fmt::Write;

use fastrand::Rng;

use crate::shape::{Field, Layout, Presence};

#[derive(Clone)]
pub(super) enum Draft {
    /// `true`, `false`, `null`, or a value of the wrong type.
    Literal(&'static str),
    /// A declared example.
    Example(fn(Layout) -> String),
    Number {
        written: String,
        /// The shortest digits of what the Rust type would store; `None` if it cannot.
        stored: Option<String>,
    },
    Text(String),
    List(Vec<Draft>),
    Tuple(Vec<Draft>),
    Map(Vec<(Draft, Draft)>),
    Object(Vec<Member>),
    /// Any JSON, which is the same in every layout.
    Any(Box<Draft>),
}

#[derive(Clone)]
pub(super) enum Member {
    Present(&'static Field, Draft),
    Absent(&'static Field),
    /// A key that is no field's: a variant's name, or an unknown one.
    Other(&'static str, Draft),
}

impl Draft {
    /// The compact text.
    pub fn plain(&self) -> String {
        self.write(Layout::PLAIN, false, None).unwrap_or_default()
    }

    /// The text with white space, escapes and an order of keys that `rng` picks.
    pub fn respelt(&self, rng: &mut Rng) -> String {
        self.write(Layout::PLAIN, false, Some(rng)).unwrap_or_default()
    }

    /// The text with each number as its type would store it, if they all can.
    pub fn stored(&self) -> Option<String> {
        self.write(Layout::PLAIN, true, None)
    }

    /// The text in a provider's layout, where there is one.
    pub fn laid_out(&self, layout: Layout, rng: &mut Rng) -> Option<String> {
        if layout.wrapped_root {
            return Draft::Object(vec![Member::Present(Layout::RESULT, self.clone())]).write(
                layout,
                false,
                Some(rng),
            );
        }
        self.write(layout, false, Some(rng))
    }

    fn write(&self, layout: Layout, as_stored: bool, rng: Option<&mut Rng>) -> Option<String> {
        let mut writer = Writer { out: String::new(), layout, as_stored, rng };
        writer.value(self)?;
        Some(writer.out)
    }
}

struct Writer<'a> {
    out: String,
    layout: Layout,
    as_stored: bool,
    rng: Option<&'a mut Rng>,
}

impl Writer<'_> {
    fn one_in(&mut self, count: u8) -> bool {
        self.rng.as_mut().is_some_and(|rng| rng.u8(..count) == 0)
    }

    fn space(&mut self) {
        for space in [" ", "\n\t", "\r\n"] {
            if self.one_in(12) {
                self.out.push_str(space);
            }
        }
    }

    fn value(&mut self, draft: &Draft) -> Option<()> {
        self.space();
        match draft {
            Draft::Literal(text) => self.out.push_str(text),
            Draft::Example(write) => self.out.push_str(&write(Layout { wrapped_root: false, ..self.layout })),
            Draft::Number { stored, .. } if self.as_stored => self.out.push_str(stored.as_ref()?),
            Draft::Number { written, .. } => self.out.push_str(written),
            Draft::Text(text) => self.text(text),
            Draft::Tuple(items) if self.layout.tuples_as_objects => {
                self.value(&keyed(Layout::TUPLE, items))?
            }
            Draft::List(items) | Draft::Tuple(items) => self.all(['[', ']'], items, Self::value)?,
            Draft::Map(entries) if self.layout.maps_as_entries => {
                self.all(['[', ']'], entries, |writer, (key, value)| {
                    writer.value(&keyed(Layout::ENTRY, &[key.clone(), value.clone()]))
                })?
            }
            Draft::Map(entries) => self.all(['{', '}'], entries, |writer, (key, value)| match key {
                Draft::Text(key) => writer.member(key, value),
                _ => writer.member(&key.plain(), value),
            })?,
            Draft::Object(members) => self.object(members)?,
            Draft::Any(inner) => {
                let layout = std::mem::replace(&mut self.layout, Layout::PLAIN);
                self.value(inner)?;
                self.layout = layout;
            }
        }
        self.space();
        Some(())
    }

    fn object(&mut self, members: &[Member]) -> Option<()> {
        let layout = self.layout;
        let mut written = Vec::new();
        for member in members {
            match member {
                Member::Present(field, value) if layout.wraps_value(field) => {
                    written.push((
                        field.name,
                        Draft::Object(vec![Member::Present(Layout::VALUE, value.clone())]),
                    ));
                }
                Member::Present(Field { name, .. }, value) | Member::Other(name, value) => {
                    written.push((name, value.clone()))
                }
                Member::Absent(field) if layout.nulls_absence(field) => {
                    written.push((field.name, Draft::Literal("null")))
                }
                Member::Absent(Field { presence: Presence::Default(_), .. }) if layout.all_required => {
                    return None;
                }
                Member::Absent(_) => {}
            }
        }
        if self.one_in(2) {
            self.rng.as_mut()?.shuffle(&mut written);
        }
        self.all(['{', '}'], &written, |writer, (key, value)| writer.member(key, value))
    }

    fn all<T>(
        &mut self,
        [open, close]: [char; 2],
        items: &[T],
        write: impl Fn(&mut Self, &T) -> Option<()>,
    ) -> Option<()> {
        self.out.push(open);
        self.space();
        for (index, item) in items.iter().enumerate() {
            self.out.push_str(if index == 0 { "" } else { "," });
            write(self, item)?;
        }
        self.out.push(close);
        Some(())
    }

    fn member(&mut self, key: &str, value: &Draft) -> Option<()> {
        self.space();
        self.text(key);
        self.space();
        self.out.push(':');
        self.value(value)
    }

    fn text(&mut self, text: &str) {
        if !self.one_in(6) {
            return self.out.push_str(&serde_json::Value::from(text).to_string());
        }
        self.out.push('"');
        for character in text.chars() {
            if character < ' ' || matches!(character, '"' | '\\') || self.one_in(3) {
                for unit in character.encode_utf16(&mut [0; 2]) {
                    _ = write!(self.out, "\\u{unit:04X}");
                }
            } else {
                self.out.push_str(if character == '/' { "\\" } else { "" });
                self.out.push(character);
            }
        }
        self.out.push('"');
    }
}

fn keyed(keys: &'static [Field], values: &[Draft]) -> Draft {
    Draft::Object(keys.iter().zip(values).map(|(key, value)| Member::Present(key, value.clone())).collect())
}
