//! A lowered schema beside its provider's limits.

use serde_json::Value;

use super::children::children;
use super::definitions::Places;
use super::{Node, Report, Unsupported};
use crate::dialect::Dialect;
use crate::shape::Layout;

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

fn raise(peak: &mut Peak, value: usize, path: &str) {
    if value > peak.0 {
        *peak = (value, path.to_owned());
    }
}

impl Size {
    pub(super) fn of(root: &Node, layout: Layout, definitions: &Node, places: &Places) -> Self {
        let mut size = Self::default();
        let properties = size.measure(root, 0, &mut "$".into());
        raise(&mut size.properties, properties, "$");
        for peak in [&mut size.depth, &mut size.large_enum_characters, &mut size.largest_enum] {
            peak.1 = if layout.wrapped_root { peak.1.replacen(".result", "", 1) } else { peak.1.clone() };
        }
        for (name, definition) in definitions.iter().filter_map(|(name, own)| Some((name, own.as_object()?)))
        {
            let properties = size.measure(definition, 0, &mut places[name].clone());
            raise(&mut size.properties, properties, &places[name]);
            size.name_characters += name.len();
        }
        size
    }

    /// Gives the number of properties at and below `schema`.
    fn measure(&mut self, schema: &Node, mut depth: usize, path: &mut String) -> usize {
        let mut properties = 0;
        for (keyword, value) in schema {
            match (keyword.as_str(), value) {
                ("type", name) if name == "object" => depth += 1,
                ("enum", Value::Array(values)) => self.add_enum(values, path),
                ("properties", Value::Object(own)) => {
                    properties = own.len();
                    self.name_characters += own.keys().map(|key| key.chars().count()).sum::<usize>();
                    self.union_properties +=
                        own.values().filter(|inner| inner.get("anyOf").is_some()).count();
                }
                ("required", Value::Array(required)) => {
                    self.optional_properties += properties - required.len()
                }
                _ => {}
            }
        }
        raise(&mut self.depth, depth, path);
        for child in children(schema) {
            let Some(inner) = child.schema.as_object() else { continue };
            properties += child.step.taken(path, |path| self.measure(inner, depth, path));
        }
        properties
    }

    fn add_enum(&mut self, values: &[Value], path: &str) {
        let characters = values.iter().filter_map(Value::as_str).map(|text| text.chars().count()).sum();
        self.enum_values += values.len();
        self.name_characters += characters;
        raise(&mut self.largest_enum, values.len(), path);
        raise(&mut self.large_enum_characters, if values.len() > 250 { characters } else { 0 }, path);
    }

    pub fn is_too_large_in_one_piece(&self, dialect: &Dialect) -> bool {
        self.depth.0 > dialect.limits.depth || self.properties.0 > dialect.limits.properties
    }

    /// Counts another schema of the same request towards the limits that are summed over it.
    pub fn add_to_request(&mut self, earlier: &Self) {
        self.optional_properties += earlier.optional_properties;
        self.union_properties += earlier.union_properties;
    }

    /// Refuses what is past a limit.
    pub fn check(&self, dialect: &Dialect) -> Result<(), Unsupported> {
        let limits = &dialect.limits;
        let check = |count: usize, path: &str, limit: usize, what: &str, way_out| {
            let reason = || format!("the schema has {count} {what}, past this provider's limit of {limit}");
            if count > limit { Err(Unsupported::new(path, reason(), way_out)) } else { Ok(()) }
        };
        let fewer_choices =
            "use fewer or shorter choices, or take a string and check it with `one_of` without `reveal`";
        let Self { properties, depth, large_enum_characters: large, .. } = self;
        check(
            properties.0,
            &properties.1,
            limits.properties,
            "properties",
            "split the contract into several requests",
        )?;
        check(
            depth.0,
            &depth.1,
            limits.depth,
            "levels of nesting",
            "flatten it, or name the inner levels as structs",
        )?;
        check(self.enum_values, &self.largest_enum.1, limits.enum_values, "enum values", fewer_choices)?;
        check(
            large.0,
            &large.1,
            limits.large_enum_characters,
            "characters in one large enum",
            fewer_choices,
        )?;
        let (what, way_out) = ("characters in names and enum values", "use fewer or shorter ones");
        check(self.name_characters, "$", limits.name_characters, what, way_out)?;
        let (what, way_out) = ("optional properties", "make some required, or split the contract");
        check(self.optional_properties, "$", limits.optional_properties, what, way_out)?;
        let way_out = "make some `Option` fields `optional` or required, or split the contract";
        check(self.union_properties, "$", limits.union_properties, "nullable or union properties", way_out)
    }

    /// Optional keys and unions both multiply a grammar's states, and its own cap bites before their limits do.
    pub fn warn_of_complexity(&self, dialect: &Dialect, report: &mut Report) {
        let (optional, unions) = (self.optional_properties, self.union_properties);
        let (most_optional, most_unions) =
            (dialect.limits.optional_properties, dialect.limits.union_properties);
        let percent = |count: usize, limit: usize| (count * 100).checked_div(limit).unwrap_or(0);
        if percent(optional, most_optional) + percent(unions, most_unions) >= 75 {
            report.warn(format!(
                "{optional} optional and {unions} nullable or union properties are close to this provider's limits, \
                 and the schema may be refused as too complex; make some required, or split the contract"
            ));
        }
    }
}
