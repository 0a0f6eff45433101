//! The changes from one schema to another, each with whom it can break.
//!
//! What cannot be shown to be safe, such as another pattern, counts as breaking.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::alternatives::{Alternative, Alternatives, NOTES};
use super::{Breaks, Change};
use crate::json::Digits;

/// The keywords of each bound, closed and open, and whether it is a lower one.
const BOUNDS: [(&[&str], bool); 8] = [
    (&["minimum", "exclusiveMinimum"], true),
    (&["maximum", "exclusiveMaximum"], false),
    (&["minLength"], true),
    (&["maxLength"], false),
    (&["minItems"], true),
    (&["maxItems"], false),
    (&["minProperties"], true),
    (&["maxProperties"], false),
];
const STRUCTURE: [&str; 6] =
    ["properties", "required", "additionalProperties", "propertyNames", "items", "prefixItems"];
const ANYTHING: &Value = &Value::Bool(true);

/// A formatter may sort a file's keys, so their order is looked at only where `order_counts`.
pub(super) fn changes(old: &Value, new: &Value, order_counts: bool) -> Vec<Change> {
    let mut walk = Walk { roots: [old, new], order_counts, seen: HashSet::new(), changes: Vec::new() };
    walk.schemas("$", old, new);
    walk.changes
}

struct Walk<'a> {
    roots: [&'a Value; 2],
    order_counts: bool,
    /// Ends recursion, and lists a shared type's changes once.
    seen: HashSet<[*const Value; 2]>,
    changes: Vec<Change>,
}

impl<'a> Walk<'a> {
    fn note(&mut self, path: &str, what: impl Into<String>, breaks: Breaks) {
        let change = Change::new(path, what, breaks);
        if self.changes.last() != Some(&change) {
            self.changes.push(change);
        }
    }

    fn schemas(&mut self, path: &str, old: &'a Value, new: &'a Value) {
        if !self.seen.insert([old, new]) {
            return;
        }
        let (old, new) = (Alternatives::of(old, self.roots[0]), Alternatives::of(new, self.roots[1]));
        if old.notes != new.notes {
            self.note(path, "description changed", Breaks::NOTHING);
        }
        let takes_all = |list: &[Alternative]| list.iter().any(|one| one.kind.is_none());
        let [old_takes_all, new_takes_all] = [takes_all(&old.list), takes_all(&new.list)];
        let [old, new] = labelled([old.list, new.list]);
        for (label, before) in &old {
            match new.iter().find(|(other, _)| other == label) {
                Some((Label::Variant(name), after)) => {
                    self.alternatives(&format!("{path}<{name}>"), before, after)
                }
                Some((_, after)) => self.alternatives(path, before, after),
                None => self.note(
                    path,
                    format!("{label} is no longer allowed"),
                    Breaks { stored: !new_takes_all, consumers: false },
                ),
            }
        }
        for (label, _) in new.iter().filter(|(label, _)| !old.iter().any(|(other, _)| other == label)) {
            self.note(
                path,
                format!("{label} is now allowed"),
                Breaks { stored: false, consumers: !old_takes_all },
            );
        }
    }

    fn alternatives(&mut self, path: &str, old: &Alternative<'a>, new: &Alternative<'a>) {
        match (old.kind, new.kind) {
            (Some("integer"), Some("number")) => {
                self.note(path, "fractions are now allowed", Breaks::CONSUMERS)
            }
            (Some("number"), Some("integer")) => {
                self.note(path, "fractions are no longer allowed", Breaks::STORED)
            }
            _ => {}
        }
        self.keywords(path, old, new);
        self.properties(path, old, new);

        let part = |of: &Alternative<'a>, keyword| of.get(keyword).unwrap_or(ANYTHING);
        self.schemas(&format!("{path}[]"), part(old, "items"), part(new, "items"));
        for (index, (old, new)) in old.items("prefixItems").iter().zip(new.items("prefixItems")).enumerate() {
            self.schemas(&format!("{path}[{index}]"), old, new);
        }
        if old.items("prefixItems").len() != new.items("prefixItems").len() {
            self.note(path, "the tuple has another length", Breaks::BOTH);
        }
        match (part(old, "additionalProperties"), part(new, "additionalProperties")) {
            (Value::Bool(false), Value::Bool(false)) => {}
            (Value::Bool(false), _) => self.note(path, "unknown keys are now allowed", Breaks::CONSUMERS),
            (_, Value::Bool(false)) => self.note(path, "unknown keys are no longer allowed", Breaks::STORED),
            (old, new) => self.schemas(&format!("{path}.*"), old, new),
        }
        // Keys are strings whether or not their schema says so.
        let keys = |of, root| Alternatives::of(part(of, "propertyNames"), root).list;
        if let ([old], [new]) = (&keys(old, self.roots[0])[..], &keys(new, self.roots[1])[..]) {
            self.keywords(&format!("{path} (keys)"), old, new);
        }
    }

    fn keywords(&mut self, path: &str, old: &Alternative<'a>, new: &Alternative<'a>) {
        for (keywords, is_lower) in BOUNDS {
            self.bound(
                path,
                [old, new].map(|of| keywords.iter().find_map(|&key| Some((key, of.get(key)?)))),
                is_lower,
            );
        }
        let is_handled =
            |key: &&str| STRUCTURE.contains(key) || BOUNDS.iter().any(|(keys, _)| keys.contains(key));
        let keys: BTreeSet<_> =
            old.keywords.keys().chain(new.keywords.keys()).copied().filter(|key| !is_handled(key)).collect();
        for key in keys {
            match (old.get(key), new.get(key)) {
                (before, after) if before == after => {}
                _ if NOTES.contains(&key) => self.note(path, format!("{key} changed"), Breaks::NOTHING),
                (Some(_), Some(_)) if key == "enum" => self.enum_values(path, old.items(key), new.items(key)),
                (Some(before), Some(after)) => {
                    let mut breaks = Breaks::BOTH;
                    if key == "multipleOf" && before.is_number() && after.is_number() {
                        let texts = [before.to_string(), after.to_string()];
                        let [before, after] = texts.each_ref().map(|text| Digits::new(text));
                        breaks = Breaks {
                            stored: !before.is_multiple_of(&after),
                            consumers: !after.is_multiple_of(&before),
                        };
                    }
                    if breaks != Breaks::NOTHING {
                        self.note(path, format!("{key} {before} is now {after}"), breaks);
                    }
                }
                (before, after) => {
                    self.added_or_removed(path, [before, after].map(|value| Some((key, value?))))
                }
            }
        }
    }

    fn added_or_removed(&mut self, path: &str, keyword: [Option<(&str, &Value)>; 2]) {
        match keyword {
            [None, Some((key, value))] => self.note(path, format!("{key} {value} added"), Breaks::STORED),
            [Some((key, value)), None] => {
                self.note(path, format!("{key} {value} removed"), Breaks::CONSUMERS)
            }
            _ => {}
        }
    }

    fn bound(&mut self, path: &str, bounds: [Option<(&str, &Value)>; 2], is_lower: bool) {
        let [Some((old_key, Value::Number(old))), Some((new_key, Value::Number(new)))] = bounds else {
            return self.added_or_removed(path, bounds);
        };
        let rise = Digits::new(&new.to_string()).compare(&Digits::new(&old.to_string()));
        let is_open = |key: &str| key.starts_with("exclusive");
        let breaks = match (if is_lower { rise } else { rise.reverse() })
            .then(is_open(new_key).cmp(&is_open(old_key)))
        {
            Ordering::Equal => return,
            Ordering::Greater => Breaks::STORED,
            Ordering::Less => Breaks::CONSUMERS,
        };
        let new = if new_key == old_key { new.to_string() } else { format!("{new_key} {new}") };
        self.note(path, format!("{old_key} {old} is now {new}"), breaks);
    }

    fn enum_values(&mut self, path: &str, old: &[Value], new: &[Value]) {
        for (these, others, verb, breaks) in
            [(old, new, "removed", Breaks::STORED), (new, old, "added", Breaks::CONSUMERS)]
        {
            // `null` is an alternative of its own.
            let only_here = these.iter().filter(|value| !value.is_null() && !others.contains(value));
            only_here.for_each(|value| self.note(path, format!("value {value} {verb}"), breaks));
        }
    }

    fn properties(&mut self, path: &str, old: &Alternative<'a>, new: &Alternative<'a>) {
        let ignores_unknown =
            |of: &Alternative| of.get("additionalProperties").is_none_or(|rest| rest == true);
        let adjective = |is_required| if is_required { "required" } else { "optional" };
        for (name, before) in old.properties() {
            let (path, was_required) = (format!("{path}.{name}"), old.requires(name));
            let Some(after) = new.property(name) else {
                let breaks = Breaks { stored: !ignores_unknown(new), consumers: was_required };
                self.note(&path, format!("{} field removed", adjective(was_required)), breaks);
                continue;
            };
            match (was_required, new.requires(name)) {
                (false, true) => self.note(&path, "is now required", Breaks::STORED),
                (true, false) => self.note(&path, "is now optional", Breaks::CONSUMERS),
                _ => {}
            }
            self.schemas(&path, before, after);
        }
        for (name, _) in new.properties().filter(|(name, _)| old.property(name).is_none()) {
            let breaks = Breaks { stored: new.requires(name), consumers: !ignores_unknown(old) };
            self.note(
                &format!("{path}.{name}"),
                format!("{} field added", adjective(new.requires(name))),
                breaks,
            );
        }
        let shared = |of: &Alternative<'a>, with: &Alternative<'a>| -> Vec<_> {
            of.properties().map(|(name, _)| name).filter(|name| with.property(name).is_some()).collect()
        };
        if self.order_counts && shared(old, new) != shared(new, old) {
            self.note(path, "the fields are in another order", Breaks::NOTHING);
        }
    }
}

/// What an alternative is matched with its counterpart by.
#[derive(PartialEq)]
enum Label<'a> {
    Any,
    Type(&'a str),
    Variant(String),
}

impl std::fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Any => f.write_str("a value of any type"),
            Self::Type(name) => write!(f, "type {name}"),
            Self::Variant(name) => write!(f, "variant `{name}`"),
        }
    }
}

/// By JSON type. Where a side has several objects, they go by the tag that all have, or else by their keys.
fn labelled<'a>(sides: [Vec<Alternative<'a>>; 2]) -> [Vec<(Label<'a>, Alternative<'a>)>; 2] {
    let is_object = |one: &&Alternative| one.kind == Some("object");
    let is_union = sides.iter().any(|side| side.iter().filter(is_object).count() > 1);
    let objects = || sides.iter().flatten().filter(is_object);
    let names: Vec<_> = objects().take(1).flat_map(Alternative::properties).map(|(name, _)| name).collect();
    let tag = names.into_iter().find(|name| objects().all(|object| object.only_value(name).is_some()));
    let label = |one: &Alternative<'a>| match one.kind {
        None => Label::Any,
        Some("object") if is_union => Label::Variant(match tag.and_then(|tag| one.only_value(tag)) {
            Some(name) => name.into(),
            None => {
                Vec::from_iter(one.properties().map(|(name, _)| name).collect::<BTreeSet<_>>()).join(", ")
            }
        }),
        Some("integer") => Label::Type("number"),
        Some(kind) => Label::Type(kind),
    };
    sides.map(|side| side.into_iter().map(|one| (label(&one), one)).collect())
}
