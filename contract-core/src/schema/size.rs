//! A lowered schema beside its provider's limits.

use serde_json::Value;

use super::{Report, Unsupported};
use crate::dialect::{Dialect, References};

/// The largest of something, and where it is.
type Peak = (usize, String);

#[derive(Clone, Debug, Default)]
pub(crate) struct Size {
    properties: Peak,
    depth: Peak,
    large_enum_characters: Peak,
    largest_enum: Peak,
    enum_values: usize,
    name_characters: usize,
    optional_properties: usize,
    union_properties: usize,
}

/// The schemas right inside this one, each with its step in a path, and whether a value must have it.
fn children(schema: &Value) -> impl Iterator<Item = (Step<'_>, &Value, bool)> {
    let required: std::collections::HashSet<_> =
        schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let properties = schema["properties"].as_object().into_iter().flatten();
    let properties =
        properties.map(move |(name, inner)| (Step::Key(name), inner, required.contains(name.as_str())));
    let listed =
        |key, step| schema[key].as_array().into_iter().flatten().map(move |inner| (step, inner, true));
    let single = |key, step, is_needed| {
        schema.get(key).filter(|inner| inner.is_object()).map(|inner| (step, inner, is_needed))
    };
    (properties.chain(listed("anyOf", Step::None)).chain(listed("prefixItems", Step::Item)))
        .chain(single("items", Step::Item, schema.get("minItems").is_some()))
        .chain(single("additionalProperties", Step::Key("*"), false))
}

#[derive(Clone, Copy)]
enum Step<'a> {
    None,
    Key(&'a str),
    Item,
}

impl Step<'_> {
    /// Runs `visit` with this step at the end of `path`.
    fn taken<T>(self, path: &mut String, visit: impl FnOnce(&mut String) -> T) -> T {
        let length = path.len();
        match self {
            Step::None => {}
            Step::Key(key) => path.extend([".", key]),
            Step::Item => path.push_str("[]"),
        }
        let visited = visit(path);
        path.truncate(length);
        visited
    }
}

fn raise(peak: &mut Peak, value: usize, path: &str) {
    if value > peak.0 {
        *peak = (value, path.to_owned());
    }
}

impl Size {
    pub fn of(schema: &Value) -> Self {
        let mut size = Self::default();
        let definitions = schema["$defs"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, definition)| (name.as_str(), definition));
        for (name, part) in std::iter::once(("$", schema)).chain(definitions) {
            let properties = size.measure(part, 0, &mut name.to_owned());
            raise(&mut size.properties, properties, name);
            size.name_characters += if name == "$" { 0 } else { name.len() };
        }
        size
    }

    /// Gives the number of properties at and below `schema`.
    fn measure(&mut self, schema: &Value, depth: usize, path: &mut String) -> usize {
        let depth = depth + usize::from(schema["type"] == "object");
        raise(&mut self.depth, depth, path);
        if let Some(values) = schema["enum"].as_array() {
            let characters = values.iter().filter_map(Value::as_str).map(|text| text.chars().count()).sum();
            self.enum_values += values.len();
            self.name_characters += characters;
            raise(&mut self.largest_enum, values.len(), path);
            raise(&mut self.large_enum_characters, if values.len() > 250 { characters } else { 0 }, path);
        }
        let mut properties = 0;
        for (name, inner) in schema["properties"].as_object().into_iter().flatten() {
            properties += 1;
            self.name_characters += name.chars().count();
            self.union_properties += usize::from(inner.get("anyOf").is_some());
        }
        self.optional_properties += properties - schema["required"].as_array().map_or(0, Vec::len);
        properties
            + children(schema)
                .map(|(step, inner, _)| step.taken(path, |path| self.measure(inner, depth, path)))
                .sum::<usize>()
    }

    pub fn is_too_large_in_one_piece(&self, dialect: &Dialect) -> bool {
        self.depth.0 > dialect.limits.depth || self.properties.0 > dialect.limits.properties
    }

    /// Counts another schema of the same request towards the limits that are summed over it.
    pub fn add_to_request(&mut self, earlier: &Self) {
        self.optional_properties += earlier.optional_properties;
        self.union_properties += earlier.union_properties;
    }

    /// Refuses what is past a limit, and warns of what is close to one that is known to bite early.
    pub fn check(&self, dialect: &Dialect, report: &mut Report) -> Result<(), Unsupported> {
        let (limits, whole) = (&dialect.limits, |count| (count, "$".to_owned()));
        let fewer_choices =
            "use fewer or shorter choices, or take a string and check it with `one_of` without `reveal`";
        let rows = [
            (
                self.properties.clone(),
                limits.properties,
                "properties",
                "split the contract into several requests",
            ),
            (
                self.depth.clone(),
                limits.depth,
                "levels of nesting",
                "flatten it, or name the inner levels as structs",
            ),
            (
                (self.enum_values, self.largest_enum.1.clone()),
                limits.enum_values,
                "enum values",
                fewer_choices,
            ),
            (
                self.large_enum_characters.clone(),
                limits.large_enum_characters,
                "characters in one large enum",
                fewer_choices,
            ),
            (
                whole(self.name_characters),
                limits.name_characters,
                "characters in names and enum values",
                "shorten them with `rename`",
            ),
            (
                whole(self.optional_properties),
                limits.optional_properties,
                "optional properties",
                "make some required, or split the contract",
            ),
            (
                whole(self.union_properties),
                limits.union_properties,
                "nullable or union properties",
                "make some `Option` fields `optional` or required, or split the contract",
            ),
        ];
        for (index, ((count, path), limit, what, way_out)) in rows.into_iter().enumerate() {
            if count > limit {
                return Err(Unsupported::new(
                    path,
                    format!("the schema has {count} {what}, past this provider's limit of {limit}"),
                    way_out,
                ));
            }
            // The last two only bound the size of a grammar, whose own cap is lower.
            if index >= 5 && count > 0 && count >= limit - limit / 4 {
                report.warn(format!("{count} {what} are close to the limit of {limit}, and the schema may be refused as too complex; {way_out}"));
            }
        }
        Ok(())
    }
}

/// Refuses a cycle that every value would have to go round, where the dialect does.
pub(crate) fn check_recursion(root: &Value, dialect: &Dialect) -> Result<(), Unsupported> {
    fn needs(
        root: &Value,
        schema: &Value,
        target: &str,
        seen: &mut Vec<String>,
        path: &mut String,
    ) -> Option<String> {
        match schema["$ref"].as_str().and_then(|reference| reference.rsplit('/').next()) {
            Some(name) if name == target => Some(path.clone()),
            Some(name) if seen.iter().any(|seen| seen == name) => None,
            Some(name) => {
                seen.push(name.to_owned());
                needs(root, &root["$defs"][name], target, seen, path)
            }
            None => children(schema)
                .filter(|(.., is_needed)| *is_needed)
                .find_map(|(step, inner, _)| step.taken(path, |path| needs(root, inner, target, seen, path))),
        }
    }
    let mut definitions = root["$defs"]
        .as_object()
        .into_iter()
        .flatten()
        .filter(|_| dialect.references == References::OptionalCycles);
    match definitions.find_map(|(name, schema)| needs(root, schema, name, &mut Vec::new(), &mut name.clone()))
    {
        None => Ok(()),
        Some(path) => Err(Unsupported::new(
            path,
            "this recursion passes only through required keys, which this provider refuses",
            "mark the field `#[contract(optional)]`, or hold the children in a list",
        )),
    }
}
