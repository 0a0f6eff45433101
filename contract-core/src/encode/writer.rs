//! Values as JSON text, in any layout.

use std::fmt::Write;

use super::{Reflect, View};
use crate::json::{Digits, Limits, write_quoted};
use crate::shape::{Body, Field, Form, Layout, Shape, Style, Tagging};

/// The JSON that `T::schema()` describes.
pub(crate) fn to_json(value: &dyn Reflect) -> String {
    to_text(value, Layout::PLAIN, &Limits::new().max_depth(usize::MAX))
}

/// The text of a value in `layout`. A value past the limits is cut off where reading would stop too.
pub(crate) fn to_text(value: &dyn Reflect, layout: Layout, limits: &Limits) -> String {
    let mut writer = Writer::new(String::with_capacity(256), layout, limits.depth);
    if layout.wrapped_root {
        writer.under(Layout::RESULT.key, |writer| writer.value(value));
    } else {
        writer.value(value);
    }
    writer.out
}

pub(super) struct Writer {
    pub out: String,
    layout: Layout,
    levels_left: usize,
    /// Write equal values alike: numbers in one spelling, keys in order.
    pub canonical: bool,
    /// Stop soon after the text is longer than this.
    pub budget: usize,
}

impl Writer {
    pub fn new(out: String, layout: Layout, levels: usize) -> Self {
        Self { out, layout, levels_left: levels, canonical: false, budget: usize::MAX }
    }

    #[inline]
    pub fn value(&mut self, value: &dyn Reflect) {
        match value.view() {
            View::Lent => value.lend(&mut |view| self.view(view)),
            view => self.view(view),
        }
    }

    pub fn view(&mut self, view: View<'_>) {
        match view {
            View::Lent | View::Absent | View::Null => self.out.push_str("null"),
            View::Boolean(true) => self.out.push_str("true"),
            View::Boolean(false) => self.out.push_str("false"),
            View::Signed(value) => self.number(itoa::Buffer::new().format(value)),
            View::Unsigned(value) => self.number(itoa::Buffer::new().format(value)),
            View::WideSigned(value) => self.number(itoa::Buffer::new().format(*value)),
            View::WideUnsigned(value) => self.number(itoa::Buffer::new().format(*value)),
            View::F32(value) if value.is_finite() => self.number(zmij::Buffer::new().format_finite(value)),
            View::F64(value) if value.is_finite() => self.number(zmij::Buffer::new().format_finite(value)),
            // JSON has no NaN or infinity. These overflow, so that reading them back fails as it should.
            View::F32(f32::NEG_INFINITY) | View::F64(f64::NEG_INFINITY) => self.number("-1e999"),
            View::F32(_) | View::F64(_) => self.number("1e999"),
            View::Digits(digits) => self.number(digits),
            View::Text(text) if text.len() > self.budget => {
                self.out.extend(std::iter::repeat_n(' ', self.budget + 1))
            }
            View::Text(text) => write_quoted(&mut self.out, text),
            View::List(items) | View::Set(items) => self.container('[', ']', |writer| {
                let mut starts = (writer.canonical && matches!(view, View::Set(_))).then(Vec::new);
                if items.count() > writer.budget {
                    return writer.exceed_budget();
                }
                items.for_each(&mut |item| {
                    writer.note_start(&mut starts);
                    writer.item(|writer| writer.value(item));
                });
                writer.sort(starts);
            }),
            View::Tuple(items) => self.tuple(items),
            View::Map(entries) if self.layout.maps_as_entries => self.container('[', ']', |writer| {
                entries.for_each(&mut |key, value| {
                    writer.item(|writer| writer.keyed(Layout::ENTRY, &[key, value]))
                });
            }),
            View::Map(entries) | View::Object(entries) => self.container('{', '}', |writer| {
                let mut starts = writer.canonical.then(Vec::new);
                if entries.count() > writer.budget {
                    return writer.exceed_budget();
                }
                entries.for_each(&mut |key, value| {
                    writer.note_start(&mut starts);
                    writer.item(|writer| {
                        writer.map_key(key);
                        writer.value(value);
                    });
                });
                writer.sort(starts);
            }),
            View::Parts(shape, variant, fields) => self.parts(shape, variant.into(), fields),
        }
    }

    #[inline]
    fn number(&mut self, digits: &str) {
        if self.canonical {
            let _ = write!(self.out, "{}", Digits::new(digits));
        } else {
            self.out.push_str(digits);
        }
    }

    fn exceed_budget(&mut self) {
        self.out.extend(std::iter::repeat_n(' ', self.budget + 1));
    }

    /// Writes a container whose `items` each end in a comma.
    #[inline]
    fn container(&mut self, open: char, close: char, items: impl FnOnce(&mut Self)) {
        self.out.push(open);
        if self.levels_left > 0 {
            self.levels_left -= 1;
            items(self);
            self.levels_left += 1;
        }
        if self.out.ends_with(',') {
            self.out.truncate(self.out.len() - 1);
        }
        self.out.push(close);
    }

    #[inline]
    fn item(&mut self, write: impl FnOnce(&mut Self)) {
        if self.out.len() <= self.budget {
            write(self);
            self.out.push(',');
        }
    }

    #[inline]
    fn member(&mut self, key: &str, write: impl FnOnce(&mut Self)) {
        self.item(|writer| {
            writer.out.push_str(key);
            write(writer);
        });
    }

    fn under(&mut self, key: &str, write: impl FnOnce(&mut Self)) {
        self.container('{', '}', |writer| writer.member(key, write));
    }

    fn note_start(&self, starts: &mut Option<Vec<usize>>) {
        if let Some(starts) = starts {
            starts.push(self.out.len());
        }
    }

    /// Puts the items that begin at `starts` in order.
    fn sort(&mut self, starts: Option<Vec<usize>>) {
        let Some(mut starts) = starts.filter(|starts| starts.len() > 1) else { return };
        starts.push(self.out.len());
        let mut items: Vec<&str> = starts.windows(2).map(|ends| &self.out[ends[0]..ends[1]]).collect();
        items.sort_unstable();
        let sorted = items.concat();
        self.out.replace_range(starts[0].., &sorted);
    }

    fn map_key(&mut self, key: &dyn Reflect) {
        let start = self.out.len();
        self.value(key);
        if !self.out[start..].starts_with('"') {
            self.out.insert(start, '"');
            self.out.push('"');
        }
        self.out.push(':');
    }

    fn keyed(&mut self, keys: &[Field], values: &[&dyn Reflect]) {
        self.container('{', '}', |writer| {
            keys.iter()
                .zip(values)
                .for_each(|(field, value)| writer.member(field.key, |writer| writer.value(*value)));
        });
    }

    fn tuple(&mut self, items: &[&dyn Reflect]) {
        if self.layout.tuples_as_objects {
            return self.keyed(Layout::TUPLE, items);
        }
        self.container('[', ']', |writer| {
            items.iter().for_each(|item| writer.item(|writer| writer.value(*item)))
        });
    }

    fn parts(&mut self, shape: &'static Shape, index: usize, fields: &[&dyn Reflect]) {
        let (tagging, variant) = match shape.named().map(|named| &named.form) {
            Some(Form::Enum { tagging, variants, .. }) => (tagging, &variants[index]),
            Some(Form::Struct(body)) => return self.body(body, None, fields),
            _ => return self.value(fields[0]),
        };
        let (body, is_unit) = (&variant.body, variant.body.style == Style::Unit);
        match tagging {
            Tagging::Names | Tagging::External if is_unit => self.out.push_str(variant.quoted()),
            Tagging::Names | Tagging::External => {
                self.under(variant.key, |writer| writer.body(body, None, fields))
            }
            Tagging::Internal(tag) => self.body(body, Some((tag, variant.quoted())), fields),
            Tagging::Adjacent { tag, content } => self.container('{', '}', |writer| {
                writer.member(tag.key, |writer| writer.out.push_str(variant.quoted()));
                if !is_unit {
                    writer.member(content.key, |writer| writer.body(body, None, fields));
                }
            }),
            Tagging::Untagged(_) => self.body(body, None, fields),
        }
    }

    fn body(&mut self, body: &Body, tag: Option<(&Field, &str)>, fields: &[&dyn Reflect]) {
        match body.style {
            Style::Unit => self.out.push_str("null"),
            Style::Newtype => self.value(fields[0]),
            Style::Tuple => self.tuple(fields),
            Style::Record => self.container('{', '}', |writer| {
                if let Some((tag, name)) = tag {
                    writer.member(tag.key, |writer| writer.out.push_str(name));
                }
                body.for_each_member(
                    fields,
                    #[inline(always)]
                    |field, value| writer.field(field, value),
                );
            }),
        }
    }

    #[inline(always)]
    fn field(&mut self, field: &Field, value: &dyn Reflect) {
        match value.view() {
            View::Absent if self.layout.all_required => {
                self.member(field.key, |writer| writer.out.push_str("null"))
            }
            View::Absent => {}
            _ if self.layout.wraps_value(field) => {
                self.member(field.key, |writer| writer.keyed(std::slice::from_ref(Layout::VALUE), &[value]));
            }
            View::Lent => self.member(field.key, |writer| value.lend(&mut |view| writer.view(view))),
            view => self.member(field.key, |writer| writer.view(view)),
        }
    }
}
