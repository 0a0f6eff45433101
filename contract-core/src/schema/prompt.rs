//! A contract as text for a prompt, in a notation like TypeScript's, which models know well.

use serde_json::Value;

use super::children::{Step, children, required_keys};
use super::generator::Result;
use super::{Lowering, Node, Root, referred_name};
use crate::dialect::Dialect;
use crate::failure::escape_controls;
use crate::semantic::Revealed;

/// The contract in the forms of `dialect`. What that would send and what it would only describe read alike.
pub(crate) fn prompt(root: Root, dialect: &Dialect, revealed: &Revealed) -> Result<String> {
    let schema = Lowering::new(root, &dialect.for_prompt(), revealed)?.schema;
    let mut writer = Writer::default();
    writer.commented("", &schema);
    for (name, definition) in schema["$defs"].as_object().into_iter().flatten() {
        writer.out.push_str("\n\n");
        writer.commented(&format!("{name} = "), definition);
    }
    let legend = if writer.has_optional_key { " A key marked ? may be left out." } else { "" };
    let form = writer.out;
    Ok(format!(
        "Reply with one JSON value of this form and nothing else: no comments, no Markdown.{legend}\n\n{form}"
    ))
}

/// A string or a number with its constraints and description.
pub(super) fn in_one_line(schema: &Value) -> String {
    let mut writer = Writer::default();
    writer.write_type(schema);
    lines(schema).for_each(|line| writer.out.extend(["; ", line]));
    writer.out
}

fn lines(schema: &Value) -> impl Iterator<Item = &str> {
    schema["description"].as_str().into_iter().flat_map(str::lines).filter(|line| !line.is_empty())
}

fn is_record(schema: &Value) -> bool {
    schema.get("properties").is_some()
}

/// The descriptions of a value and of what it holds, but for those of records, which have room for their own.
fn gather_notes(schema: &Value, label: &str, notes: &mut Vec<String>) {
    let mut own = lines(schema);
    notes.extend(own.next().map(|first| format!("{label}{first}")));
    notes.extend(own.map(Into::into));
    let Some(node) = schema.as_object().filter(|_| !is_record(schema)) else { return };
    for (index, child) in children(node).enumerate().filter(|(_, child)| !is_record(child.schema)) {
        let label = match child.step {
            Step::None => label.to_owned(),
            Step::Item if node.contains_key("prefixItems") => format!("{label}item {}: ", index + 1),
            Step::Item => format!("{label}each item: "),
            Step::Key(_) => format!("{label}each value: "),
        };
        gather_notes(child.schema, &label, notes);
    }
}

#[derive(Default)]
struct Writer {
    out: String,
    level: usize,
    has_optional_key: bool,
}

impl Writer {
    fn new_line(&mut self) {
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n("  ", self.level));
    }

    fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        between: &str,
        mut write: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            self.out.push_str(if index > 0 { between } else { "" });
            write(self, item);
        }
    }

    /// Writes the descriptions as comment lines, then `label` and the type.
    fn commented(&mut self, label: &str, schema: &Value) {
        let mut notes = Vec::new();
        gather_notes(schema, "", &mut notes);
        for note in notes {
            self.out.extend(["// ", &note]);
            self.new_line();
        }
        self.out.push_str(label);
        match schema.as_object().filter(|_| is_record(schema)) {
            Some(record) => self.record(record, &[]),
            None => self.write_type(schema),
        }
    }

    /// `notes` stand just inside the brace.
    fn record(&mut self, schema: &Node, notes: &[&str]) {
        let (required, properties) =
            (required_keys(schema), schema["properties"].as_object().into_iter().flatten());
        let is_plain = |inner: &Value| {
            ["description", "properties", "items", "anyOf", "prefixItems", "additionalProperties"]
                .iter()
                .all(|key| inner.get(key).is_none())
        };
        let is_short = notes.is_empty()
            && properties.clone().count() <= 2
            && properties.clone().all(|(_, inner)| is_plain(inner));
        let gap = |writer: &mut Self| if is_short { writer.out.push(' ') } else { writer.new_line() };
        self.out.push('{');
        self.level += 1;
        for (index, note) in notes.iter().enumerate() {
            if index == 0 {
                self.out.push(' ')
            } else {
                self.new_line()
            }
            self.out.extend(["// ", note]);
        }
        // A blank line keeps them from being read as the first key's.
        self.out.push_str(if notes.len() > 1 { "\n" } else { "" });
        self.separated(properties, ",", |writer, (key, inner)| {
            gap(writer);
            let mark = if required.contains(key.as_str()) { "" } else { "?" };
            writer.has_optional_key |= !mark.is_empty();
            writer.commented(&format!("{}{mark}: ", Value::from(key.as_str())), inner);
        });
        self.level -= 1;
        if !self.out.ends_with('{') {
            gap(self);
        }
        self.out.push('}');
    }

    fn write_type(&mut self, schema: &Value) {
        if let Some(reference) = schema["$ref"].as_str() {
            self.out.push_str(referred_name(reference));
        } else if let Some(values) = schema["enum"].as_array() {
            self.separated(values, " | ", |writer, value| {
                writer.out.push_str(&escape_controls(&value.to_string()))
            });
        } else if let Some(branches) = schema["anyOf"].as_array() {
            self.separated(branches, " | ", Self::write_type);
        } else if let Some(record) = schema.as_object().filter(|_| is_record(schema)) {
            self.record(record, &lines(schema).collect::<Vec<_>>());
        } else if let Some(items) = schema["prefixItems"].as_array() {
            self.out.push('[');
            self.separated(items, ", ", Self::write_type);
            return self.out.push(']');
        } else if let Some(item) = schema.get("items") {
            self.around("[", item, ", ...]");
        } else if let Some(value) = schema.get("additionalProperties") {
            self.around("{ <key>: ", value, ", ... }");
        } else {
            self.out.push_str(schema["type"].as_str().unwrap_or("any JSON"));
        }
        let constraints = constraints(schema);
        if !constraints.is_empty() {
            self.out.extend([" (", &constraints.join(", "), ")"]);
        }
    }

    fn around(&mut self, before: &str, inner: &Value, after: &str) {
        self.out.push_str(before);
        self.write_type(inner);
        self.out.push_str(after);
    }
}

fn constraints(schema: &Value) -> Vec<String> {
    const RANGES: [[&str; 3]; 4] = [
        ["minimum", "maximum", ""],
        ["minLength", "maxLength", " character"],
        ["minItems", "maxItems", " item"],
        ["minProperties", "maxProperties", " key"],
    ];
    const SINGLES: [[&str; 2]; 5] = [
        ["exclusiveMinimum", "above"],
        ["exclusiveMaximum", "below"],
        ["multipleOf", "a multiple of"],
        ["format", "format"],
        ["pattern", "matching"],
    ];
    let ranges = RANGES.iter().filter_map(|[lower, upper, unit]| {
        let (words, last) = match (schema.get(lower), schema.get(upper)) {
            (Some(least), Some(most)) if least == most => ("exactly".into(), most),
            (Some(least), Some(most)) => (format!("{least} to"), most),
            (Some(least), None) => ("at least".into(), least),
            (None, most) => ("at most".into(), most?),
        };
        Some(format!("{words} {last}{unit}{}", if unit.is_empty() || last == 1 { "" } else { "s" }))
    });
    let singles = SINGLES.iter().filter_map(|[keyword, words]| match schema.get(keyword)? {
        Value::String(text) => Some(format!("{words} {}", escape_controls(text))),
        number => Some(format!("{words} {number}")),
    });
    ranges.chain(singles).chain(schema.get("uniqueItems").map(|_| "none twice".into())).collect()
}
