//! What tells one contract, and one state of it, from another.

use siphasher::sip128::SipHasher13;

use super::{document, schema_name};
use crate::shape::{Named, Presence, Shape};

/// A contract's name and version, and fingerprints that are the same on every machine and build.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    name: String,
    version: Option<&'static str>,
    schema_fingerprint: String,
    rules_fingerprint: String,
    rules: Vec<String>,
    /// The names of the derived types in it.
    pub(crate) types: Vec<&'static str>,
}

pub(crate) fn fingerprint(text: &str) -> String {
    format!("{:032x}", SipHasher13::new().hash(text.as_bytes()).as_u128())
}

/// One line for each thing about `named` that changes a verdict or a value, and that the schema does not show.
fn lines(named: &Named) -> Vec<String> {
    let variants = named.variants();
    let place = |variant: Option<usize>, field: &str| {
        let variant = variant
            .and_then(|index| variants.get(index))
            .map_or(String::new(), |variant| format!("::{}", variant.name));
        format!("{}{variant}{}{field}", named.name, if field.is_empty() { "" } else { "." })
    };
    let mut lines = Vec::new();
    for rule in named.rules {
        let variant = rule.variant.map(usize::from);
        let field = rule
            .field
            .and_then(|field| named.bodies().nth(variant.unwrap_or(0))?.fields.get(usize::from(field)));
        let field = field.map_or("", |field| if field.name.is_empty() { field.ident } else { field.name });
        let (within, reveal) = (
            rule.within.iter().map(|step| format!(" {step:?}")).collect::<String>(),
            if rule.reveal { ", reveal" } else { "" },
        );
        lines.push(format!(
            "{}{within}: {}({}) on_fail = {:?}{reveal}",
            place(variant, field),
            rule.name,
            rule.source,
            rule.on_fail
        ));
    }
    for (index, body) in named.bodies().enumerate() {
        lines.extend(
            variants
                .get(index)
                .and_then(|variant| variant.role)
                .map(|role| format!("{}: role {role:?}", place(Some(index), ""))),
        );
        for field in body.fields {
            if let Presence::Default(source) = field.presence {
                lines.push(format!("{}: default {source}", place(Some(index), field.name)));
            }
        }
    }
    lines
}

impl Identity {
    pub(crate) fn of(shape: &'static Shape) -> Self {
        let (mut rules, mut version) = (Vec::new(), shape.named().and_then(|named| named.version));
        let mut types = Vec::new();
        shape.walk(&mut |shape| {
            if let Some(named) = shape.named() {
                rules.extend(lines(named));
                types.push(named.name);
            }
        });
        // `Outcome<Invoice>` and `Vec<Invoice>` change when `Invoice` does.
        if shape.named().is_none_or(|named| !named.arguments.is_empty()) {
            shape.walk(&mut |shape| version = version.or(shape.named().and_then(|named| named.version)));
        }
        let (schema_fingerprint, rules_fingerprint) =
            (fingerprint(&document(shape).to_string()), fingerprint(&rules.join("\n")));
        Self { name: schema_name(shape).into(), version, schema_fingerprint, rules_fingerprint, rules, types }
    }

    /// The type's name, or its `name` attribute.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its `version` attribute. A container or a generic type without one has that of the first type in it.
    pub fn version(&self) -> Option<&str> {
        self.version
    }

    /// A hash of the schema, descriptions included, in hex.
    pub fn schema_fingerprint(&self) -> &str {
        &self.schema_fingerprint
    }

    /// A hash of [`rules`](Self::rules), in hex.
    pub fn rules_fingerprint(&self) -> &str {
        &self.rules_fingerprint
    }

    /// The rules, checks, defaults and roles as they are written, one a line. The bodies of functions and the values
    /// of constants that they name are not seen.
    pub fn rules(&self) -> &[String] {
        &self.rules
    }
}
