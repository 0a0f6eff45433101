//! A lowered schema as text for a prompt, in a notation like TypeScript's, which models know well.

use serde_json::Value;

pub(super) fn render(schema: &Value) -> String {
    let mut out = String::from(
        "Reply with one JSON value of this form and nothing else: no commentary, no Markdown.\n",
    );
    if has_optional_key(schema) {
        out.push_str("A key marked ? may be left out.\n");
    }
    out.push('\n');
    commented(&mut out, "", schema, 0);
    for (name, definition) in schema["$defs"].as_object().into_iter().flatten() {
        out.push_str("\n\n");
        commented(&mut out, &format!("{name} = "), definition, 0);
    }
    out
}

fn has_optional_key(schema: &Value) -> bool {
    match schema {
        Value::Array(items) => items.iter().any(has_optional_key),
        Value::Object(node) => {
            let count = |key| {
                node.get(key).map_or(0, |part| {
                    part.as_object().map_or(part.as_array().map_or(0, Vec::len), |part| part.len())
                })
            };
            (schema["type"] == "object" && count("properties") > count("required"))
                || node.values().any(has_optional_key)
        }
        _ => false,
    }
}

fn new_line(out: &mut String, level: usize) {
    out.push('\n');
    out.extend(std::iter::repeat_n("  ", level));
}

/// Writes the description as comment lines, then `label` and the type.
fn commented(out: &mut String, label: &str, schema: &Value, level: usize) {
    for line in
        schema["description"].as_str().into_iter().flat_map(str::lines).filter(|line| !line.is_empty())
    {
        out.extend(["// ", line]);
        new_line(out, level);
    }
    out.push_str(label);
    write_type(out, schema, level);
}

/// A type inside another, with its description after it.
fn inline(out: &mut String, schema: &Value, level: usize) {
    write_type(out, schema, level);
    if let Some(description) = schema["description"].as_str() {
        let lines: Vec<_> = description.lines().filter(|line| !line.is_empty()).collect();
        out.extend([" /* ", &lines.join(" ").replace("*/", "* /"), " */"]);
    }
}

fn separated<T>(
    out: &mut String,
    items: impl IntoIterator<Item = T>,
    separator: &str,
    mut write: impl FnMut(&mut String, T),
) {
    for (index, item) in items.into_iter().enumerate() {
        out.push_str(if index > 0 { separator } else { "" });
        write(out, item);
    }
}

fn write_type(out: &mut String, schema: &Value, level: usize) {
    let mut branches = schema["anyOf"].as_array().filter(|_| schema.get("type").is_none());
    if let Some(reference) = schema["$ref"].as_str() {
        out.push_str(reference.rsplit('/').next().unwrap_or_default());
    } else if let Some(values) = schema["enum"].as_array() {
        separated(out, values, " | ", |out, value| out.push_str(&value.to_string()));
    } else if let Some(branches) =
        branches.take_if(|all| all.iter().any(|branch| branch.get("properties").is_some()))
    {
        out.push_str("one of:");
        for branch in branches {
            new_line(out, level + 1);
            commented(out, "| ", branch, level + 1);
        }
    } else if let Some(branches) = branches {
        separated(out, branches, " | ", |out, branch| inline(out, branch, level));
    } else if let Some(properties) = schema["properties"].as_object() {
        let required: std::collections::HashSet<_> =
            schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        out.push('{');
        separated(out, properties, ",", |out, (name, inner)| {
            new_line(out, level + 1);
            let mark = if required.contains(name.as_str()) { "" } else { "?" };
            commented(out, &format!("{}{mark}: ", Value::from(name.as_str())), inner, level + 1);
        });
        if !properties.is_empty() {
            new_line(out, level);
        }
        out.push('}');
    } else if let Some(items) = schema["prefixItems"].as_array() {
        out.push('[');
        separated(out, items, ", ", |out, item| inline(out, item, level));
        return out.push(']');
    } else if let Some((inner, open, close)) =
        [("items", "[", ", ...]"), ("additionalProperties", "{ <key>: ", ", ... }")]
            .iter()
            .find_map(|(key, open, close)| Some((schema.get(key)?, open, close)))
    {
        out.push_str(open);
        inline(out, inner, level);
        out.push_str(close);
    } else {
        out.push_str(schema["type"].as_str().unwrap_or("any JSON"));
    }
    keywords(out, schema);
}

/// The constraints that were sent as keywords. The others are in the description already.
fn keywords(out: &mut String, schema: &Value) {
    const STRUCTURE: [&str; 9] = [
        "type",
        "description",
        "enum",
        "properties",
        "required",
        "additionalProperties",
        "items",
        "$ref",
        "$defs",
    ];
    let is_constraint =
        |key: &str| !STRUCTURE.contains(&key) && (key != "anyOf" || schema.get("type").is_some());
    let own: Vec<_> =
        schema.as_object().into_iter().flatten().filter(|(key, _)| is_constraint(key)).collect();
    if !own.is_empty() {
        out.push_str(" (");
        separated(out, own, "; ", |out, (key, value)| {
            out.extend([key, ": ", &value.as_str().map_or_else(|| value.to_string(), Into::into)])
        });
        out.push(')');
    }
}
