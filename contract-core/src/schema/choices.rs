//! Lists of values: the names of unit variants, tags, and the revealed choices of a `one_of`.

use std::collections::HashSet;
use std::rc::Rc;

use serde_json::Value;

use super::draft::{Draft, Sending, describe};
use super::generator::{Asks, Result};
use super::{Generator, Node};
use crate::json::Digits;
use crate::shape::{Variant, Within, quoted_list};

/// The values of a revealed `one_of`.
#[derive(Clone)]
pub(super) struct Choices {
    pub within: &'static [Within],
    /// Each as JSON.
    pub values: Rc<[String]>,
    /// Whether all of them pass here. A type that stands under several contexts has the choices of all.
    pub are_exact: bool,
    pub row: Option<usize>,
}

impl Generator<'_> {
    /// Starts a schema with its revealed choices, if it has any. `passes` tells those that the schema gate lets by.
    pub(super) fn scalar(
        &mut self,
        name: &str,
        asks: &Asks,
        passes: &dyn Fn(&Value, &str) -> bool,
    ) -> Result<Draft> {
        const SLOW_TO_COMPILE: usize = 1_000;
        let mut draft = Draft::of_type(name);
        let Some((first, others)) = asks.choices.split_first() else { return Ok(draft) };
        let others: Vec<HashSet<&String>> =
            others.iter().map(|other| other.values.iter().collect()).collect();
        let mut seen = HashSet::with_capacity(first.values.len());
        let (values, texts): (Vec<Value>, Vec<&str>) = (first.values.iter())
            .filter(|text| others.iter().all(|other| other.contains(text)) && seen.insert(*text))
            .filter_map(|text| Some((text.parse().ok()?, text.as_str())))
            .filter(|(value, text)| passes(value, text))
            .unzip();
        if values.is_empty() {
            return Err(self.unsupported(
                "`one_of` has no choices that this field can hold",
                "give the context at least one, or do not ask",
            ));
        }
        let keeps_digits = |(value, text): (&Value, &&str)| {
            !value.is_number() || Digits::new(&value.to_string()).compare(&Digits::new(text)).is_eq()
        };
        let sending = if values.iter().zip(&texts).all(keeps_digits) {
            self.listing(&values)
        } else {
            Sending::Described
        };
        for Choices { row, are_exact, .. } in &asks.choices {
            let enforcement = self.enforcement(*are_exact && sending == Sending::Exact);
            row.iter().for_each(|row| self.report.rows[*row].enforcement = enforcement);
        }
        if sending == Sending::Described {
            draft.tell(format!("one of {}", texts.join(", ")));
            return Ok(draft);
        }
        if values.len() > SLOW_TO_COMPILE && self.dialect.constrains {
            let count = values.len();
            self.warn(format_args!(
                "{count} choices may be slow, or refused as too many; narrow them down first"
            ));
        }
        draft.node.insert("enum".into(), values.into());
        draft.implied = Some(sending == Sending::Exact);
        Ok(draft)
    }

    /// What becomes of an `enum` with these values.
    fn listing(&mut self, values: &[Value]) -> Sending {
        let texts = || values.iter().filter_map(Value::as_str);
        let is_escaped = |c: char| c == '"' || c == '\\' || c < ' ';
        // Gemini lists only strings and numbers.
        if values.iter().any(Value::is_boolean)
            || (!self.dialect.escapes_in_enums && texts().any(|text| text.contains(is_escaped)))
        {
            return Sending::Described;
        }
        if !self.dialect.claude_quirks || !texts().any(|text| text.contains(char::is_alphabetic)) {
            return Sending::Exact;
        }
        if texts().map(str::to_lowercase).collect::<HashSet<_>>().len() < values.len() {
            self.warn("enum values differ only in letter case, which this provider may change; rename one");
        }
        Sending::Loose
    }

    pub(super) fn boolean(&mut self, asks: &Asks) -> Result<Node> {
        Ok(self.scalar("boolean", asks, &|value, _| value.is_boolean())?.finish())
    }

    /// One of the names of these unit variants.
    pub(super) fn names(&mut self, variants: &[&'static Variant], asks: &Asks) -> Result<Node> {
        let known: HashSet<_> =
            variants.iter().filter(|_| !asks.choices.is_empty()).map(|variant| variant.name).collect();
        let mut draft =
            self.scalar("string", asks, &|value, _| value.as_str().is_some_and(|name| known.contains(name)))?;
        let names: Vec<Value> = variants.iter().map(|variant| variant.name.into()).collect();
        let (sending, listed) =
            (self.listing(&names), quoted_list(variants.iter().map(|variant| variant.name)));
        draft.keyword(self, "enum", names.into(), format_args!("must be one of {listed}"), sending);
        let mut node = draft.finish();
        let offered: Option<HashSet<_>> = node
            .get("enum")
            .and_then(Value::as_array)
            .map(|all| all.iter().filter_map(Value::as_str).collect());
        let lines: Vec<_> = (variants.iter())
            .filter(|variant| {
                !variant.doc.is_empty() && offered.as_ref().is_none_or(|all| all.contains(variant.name))
            })
            .map(|variant| format!("{}: {}", variant.name, variant.doc.trim()))
            .collect();
        describe(&mut node, &lines.join("\n"), true);
        Ok(node)
    }

    /// Reports the tag that tells these variants apart.
    pub(super) fn note_tag(&mut self, variants: &[Variant]) {
        let names: Vec<Value> = variants.iter().map(|variant| variant.name.into()).collect();
        let is_exact = self.listing(&names) == Sending::Exact;
        let enforcement = self.enforcement(is_exact);
        let listed = quoted_list(variants.iter().map(|variant| variant.name));
        self.note("enum", format_args!("must be one of {listed}"), enforcement);
    }

    /// The schema of a tag that must be this variant's name. Gemini ignores `const`.
    pub(super) fn tag(&mut self, variant: &Variant) -> Node {
        let (mut draft, name) = (Draft::of_type("string"), [Value::from(variant.name)]);
        if self.listing(&name) == Sending::Described {
            draft.tell(format!("exactly {}", variant.quoted()));
        } else {
            draft.node.insert("enum".into(), name.into());
        }
        draft.finish()
    }
}
