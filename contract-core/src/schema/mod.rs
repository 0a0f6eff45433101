//! Shapes as JSON Schema. `T::schema()` and every provider's schema come from the same pass, with different dialects.

mod children;
mod choices;
mod containers;
mod definitions;
mod draft;
mod generator;
mod identity;
mod integers;
mod lowering;
mod numbers;
mod objects;
mod prompt;
mod recursion;
mod report;
mod rules;
mod size;
mod strings;
mod unions;
mod unsupported;

use std::borrow::Cow;

use serde_json::{Map, Value};

use definitions::referred_name;
use generator::Generator;
pub(crate) use generator::Root;
pub use identity::Identity;
#[cfg(feature = "cli")]
pub(crate) use identity::fingerprint;
pub(crate) use lowering::Lowering;
pub(crate) use prompt::prompt;
pub use report::{Enforcement, Report, Row};
pub(crate) use size::Size;
pub use unsupported::Unsupported;

use crate::dialect::table::FULL;
use crate::shape::{JsonTypes, Layout, Shape};

type Node = Map<String, Value>;

/// The schema of `shape`, with `$defs` apart. `reference` gives the `$ref` of a definition's name.
fn full(shape: &'static Shape, share: bool, reference: &dyn Fn(&str) -> String) -> (Node, Node) {
    let dialect = FULL;
    let mut generator = Generator::new(&dialect, None, reference);
    generator.definitions.shares = share;
    // Only a provider's dialect can refuse a shape.
    (generator.root(Root::Whole(shape)).unwrap_or_default(), generator.definitions.finish().0)
}

/// What `T::schema()` gives.
pub(crate) fn document(shape: &'static Shape) -> Value {
    let (root, definitions) = full(shape, true, &definitions::local_reference);
    let mut document = Node::new();
    document.insert("$schema".into(), "https://json-schema.org/draft/2020-12/schema".into());
    document.extend(shape.named().map(|_| ("title".into(), schema_name(shape).into())));
    document.extend(root);
    document.extend((!definitions.is_empty()).then(|| ("$defs".into(), definitions.into())));
    document.into()
}

/// The type's name, with those of its type arguments.
pub fn schema_name(shape: &'static Shape) -> Cow<'static, str> {
    let of = |name: &str, parts: &[&'static Shape]| {
        parts.iter().fold(name.to_owned(), |name, part| format!("{name}_{}", schema_name(part))).into()
    };
    match shape {
        Shape::Named(named) if named.arguments.is_empty() => named.name.into(),
        Shape::Named(named) => {
            of(named.name, &named.arguments.iter().map(|argument| argument()).collect::<Vec<_>>())
        }
        Shape::Sensitive(inner) => schema_name(inner),
        Shape::Nullable(inner) => of("Nullable", &[inner]),
        Shape::List { item, .. } => of("List", &[item()]),
        Shape::Map { value, .. } => of("Map", &[value()]),
        Shape::Tuple(_) => "Tuple".into(),
        Shape::Any => "Any".into(),
        Shape::Null => "Null".into(),
        Shape::Boolean => "Boolean".into(),
        Shape::Integer(_) => "Integer".into(),
        Shape::F32 | Shape::F64 | Shape::Decimal => "Number".into(),
        Shape::Text(_) => "String".into(),
    }
}

/// The schema for a schemars document, whose definitions take those of shared and recursive types.
pub fn for_schemars(shape: &'static Shape, generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let path = generator.settings().definitions_path.trim_start_matches('#').trim_end_matches('/').to_owned();
    let shares = !generator.settings().inline_subschemas;
    // schemars does not know of our names, so they get an ending that its own never have.
    for attempt in 1.. {
        let renamed = |name: &str| format!("{name}.{attempt}");
        let (mut root, definitions) = full(shape, shares, &|name| format!("#{path}/{}", renamed(name)));
        let taken = generator.definitions_mut();
        if definitions
            .iter()
            .all(|(name, schema)| taken.get(&renamed(name)).is_none_or(|other| other == schema))
        {
            taken.extend(definitions.into_iter().map(|(name, schema)| (renamed(&name), schema)));
            // MCP takes a union as a tool's input only where its root says that it is an object.
            if shape.json_types(Layout::PLAIN) == JsonTypes::OBJECT {
                root.entry("type").or_insert("object".into());
            }
            return root.into();
        }
    }
    schemars::Schema::default()
}
