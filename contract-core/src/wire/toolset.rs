//! A contract's tools as a provider is offered them.

use std::collections::HashSet;

use serde_json::Value;

use crate::dialect::Dialect;
use crate::provider::{ToolSpec, safe_name};
use crate::schema::{Lowering, Report, Root, Row, Size, Unsupported, schema_name};
use crate::semantic::Revealed;
use crate::shape::{Layout, Shape, Style};

#[derive(Clone, Default)]
pub(super) struct Toolset {
    pub specs: Vec<ToolSpec>,
    /// For each of the specs.
    pub layouts: Vec<Layout>,
    pub report: Report,
}

impl Toolset {
    pub fn new(shape: &'static Shape, dialect: &Dialect, revealed: &Revealed) -> Result<Self, Unsupported> {
        let (dialect, roots) = (dialect.for_tools(), roots(shape));
        check_names(&roots, &dialect)?;
        let (mut all, mut so_far) = (Self::default(), Size::default());
        for (name, root) in roots {
            let Lowering { mut schema, layout, report, mut size } = Lowering::new(root, &dialect, revealed)?;
            size.add_to_request(&so_far);
            size.check(&dialect)?;
            so_far = size;
            check_keys(&name, &schema, &dialect)?;
            all.report
                .rows
                .extend(report.rows.into_iter().map(|row| Row { tool: Some(name.clone()), ..row }));
            report.warnings.into_iter().for_each(|warning| all.report.warn(warning));
            let described = if layout.wrapped_root {
                &mut schema["properties"][Layout::RESULT.name]
            } else {
                &mut schema
            };
            let description = described.as_object_mut().and_then(|node| node.shift_remove("description"));
            let description = description.as_ref().and_then(Value::as_str).unwrap_or_default().into();
            all.specs.push(ToolSpec { name, description, schema });
            all.layouts.push(layout);
        }
        so_far.warn_of_complexity(&dialect, &mut all.report);
        Ok(all)
    }
}

fn check_names(roots: &[(String, Root)], dialect: &Dialect) -> Result<(), Unsupported> {
    let (count, limit, mut seen) = (roots.len(), dialect.limits.tools, HashSet::new());
    if count > limit {
        let reason = format!("there are {count} tools, past this provider's limit of {limit}");
        return Err(Unsupported::new(
            "$",
            reason,
            "split the enum, and offer only the tools that the task needs",
        ));
    }
    roots.iter().find(|(name, _)| !seen.insert(name)).map_or(Ok(()), |(name, _)| {
        let reason = format!("two tools would both be named `{name}`");
        Err(Unsupported::new("$", reason, "name the variants with letters, digits, `_` and `-`"))
    })
}

/// Each tool's name, and what its parameters are the schema of.
fn roots(shape: &'static Shape) -> Vec<(String, Root)> {
    match shape.named() {
        Some(named) if !named.variants().is_empty() => named
            .variants()
            .iter()
            .zip(0..)
            .map(|(variant, index)| (safe_name(variant.name), Root::Fields(shape, index)))
            .collect(),
        Some(named) if named.bodies().any(|body| body.style == Style::Unit) => {
            vec![(safe_name(named.name), Root::Fields(shape, 0))]
        }
        _ => vec![(safe_name(&schema_name(shape)), Root::Whole(shape))],
    }
}

fn check_keys(tool: &str, schema: &Value, dialect: &Dialect) -> Result<(), Unsupported> {
    let Some(punctuation) = dialect.tool_key_punctuation else { return Ok(()) };
    let is_allowed = |key: &str| {
        (1..=64).contains(&key.len())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
    };
    match schema["properties"].as_object().into_iter().flatten().find(|(key, _)| !is_allowed(key)) {
        None => Ok(()),
        Some((key, _)) => Err(Unsupported::new(
            format!("$.{key}"),
            format!(
                "a parameter of the tool `{tool}` must be named with 1 to 64 letters, digits and `{punctuation}`"
            ),
            "give the field another name with `rename`",
        )),
    }
}
