//! The schemas of numbers, strings and unit enums.

use serde_json::{Number, Value, json};

use super::draft::{Draft, Sending, describe};
use super::generator::{Asks, Result};
use super::integers::{Whole, ends};
use super::{Enforcement, Generator, Node};
use crate::dialect::Keyword;
use crate::failure::{Expected, Unit};
use crate::json::Digits;
use crate::shape::{Bound, Constraint, Format, Integers, Variant};

/// A bound as a `Value`, and whether that is exact. If not, it is the nearest that lets more through.
fn outwards(text: &str, is_lower: bool) -> (Value, bool) {
    if let Ok(integer) =
        text.parse::<i64>().map(Number::from).or_else(|_| text.parse::<u64>().map(Number::from))
    {
        return (integer.into(), true);
    }
    let nearest: f64 = text.parse().unwrap_or_default();
    let order = Digits::new(zmij::Buffer::new().format(nearest)).compare(&Digits::new(text));
    let value = match is_lower {
        true if order.is_gt() => nearest.next_down(),
        false if order.is_lt() => nearest.next_up(),
        _ => nearest,
    };
    (value.into(), order.is_eq())
}

/// A bound's keyword, its number, and whether it is a lower one.
fn parts(constraint: &Constraint) -> Option<(&'static str, &'static Bound, bool)> {
    match *constraint {
        Constraint::Minimum(bound) => Some(("minimum", bound, true)),
        Constraint::ExclusiveMinimum(bound) => Some(("exclusiveMinimum", bound, true)),
        Constraint::Maximum(bound) => Some(("maximum", bound, false)),
        Constraint::ExclusiveMaximum(bound) => Some(("exclusiveMaximum", bound, false)),
        _ => None,
    }
}

/// The tightest of the `len` constraints.
pub(super) fn length(constraints: &[Constraint]) -> (usize, usize) {
    constraints.iter().fold((0, usize::MAX), |(least, most), constraint| match *constraint {
        Constraint::Len(low, high) => (least.max(low), most.min(high)),
        _ => (least, most),
    })
}

impl Generator<'_> {
    /// Starts a schema. Where choices are revealed and sent, nothing else is: an engine may ignore what stands
    /// beside an `enum`. `takes` tells the choices that the type can hold.
    fn scalar(&mut self, name: &str, asks: &Asks, takes: &dyn Fn(&Value) -> bool) -> Result<(Draft, bool)> {
        let mut draft = Draft::of_type(name);
        let Some((first, others)) = asks.choices.split_first() else { return Ok((draft, true)) };
        let mut seen = std::collections::HashSet::new();
        let is_choice =
            |value: &Value| takes(value) && others.iter().all(|other| other.values.contains(value));
        let values: Vec<Value> =
            first.values.iter().filter(|value| is_choice(value) && seen.insert(*value)).cloned().collect();
        if values.is_empty() {
            return Err(self.unsupported(
                "`one_of` has no choices, so no reply could pass",
                "give the context at least one, or do not ask",
            ));
        }
        if !self.can_list(&values) {
            draft.tell(format!("enum: {}", Value::from(values)));
            return Ok((draft, true));
        }
        for row in asks.choices.iter().filter_map(|choices| choices.row) {
            self.report.rows[row].enforcement = self.enforcement(true);
        }
        draft.node.insert("enum".into(), values.into());
        Ok((draft, false))
    }

    fn can_list(&self, values: &[Value]) -> bool {
        let is_escaped = |c: char| c == '"' || c == '\\' || c < ' ';
        self.dialect.escapes_in_enums
            || !values.iter().filter_map(Value::as_str).any(|text| text.contains(is_escaped))
    }

    pub(super) fn boolean(&mut self, asks: &Asks) -> Result<Node> {
        Ok(self.scalar("boolean", asks, &Value::is_boolean)?.0.finish())
    }

    pub(super) fn integer(&mut self, integers: &Integers, asks: &Asks) -> Result<Node> {
        let (mut draft, is_free) = self.scalar("integer", asks, &|value| {
            value.is_number() && Digits::new(&value.to_string()).is_integer()
        })?;
        let [least, most] = ends(integers, &asks.constraints);
        let is_sent = is_free && self.dialect.has(Keyword::IntegerBounds);
        for ((end, declared), name, words) in [(least, "minimum", "least"), (most, "maximum", "most")] {
            let requirement = format!("must be at {words} {end}");
            match (declared, self.revealed) {
                (Some(declared), None) => self.bound(&mut draft, &declared, is_sent),
                // The ends of a wide type cost tokens and tell the model nothing.
                (None, Some(_))
                    if integers.max > u16::MAX.into() && !(name == "minimum" && end >= Whole::ZERO) =>
                {
                    self.note(name, requirement, Enforcement::Local);
                }
                _ => {
                    let (value, is_exact) = outwards(&end.to_string(), name == "minimum");
                    let is_sent = is_sent && (!self.dialect.constrains || (is_exact && end.fits_i64()));
                    draft.keyword(self, name, value, requirement, is_sent);
                    // An open bound is sent as the closed one beside it, and its violations keep their code.
                    if let (Some((code, ..)), Some(row)) =
                        (declared.as_ref().and_then(parts), self.report.rows.last_mut())
                    {
                        row.code = code;
                    }
                }
            }
        }
        if integers.skips_zero && least.0 <= Whole::ZERO && Whole::ZERO <= most.0 {
            draft.keyword(
                self,
                "not",
                json!({ "const": 0 }),
                "must not be 0",
                is_free && self.dialect.has(Keyword::Combinators),
            );
        }
        Ok(self.with_steps(draft, asks, is_free))
    }

    pub(super) fn number(&mut self, asks: &Asks) -> Result<Node> {
        let (mut draft, is_free) = self.scalar("number", asks, &Value::is_number)?;
        for side in [true, false] {
            let own = asks.constraints.iter().filter_map(|constraint| {
                parts(constraint).filter(|part| part.2 == side).map(|part| (constraint, part))
            });
            let tightest = own.max_by(|(_, (a_name, a, _)), (_, (b_name, b, _))| {
                let order = b.compare(&Digits::new(&a.text()));
                // Of two equal bounds the open one, which has the longer keyword, is the tighter.
                (if side { order } else { order.reverse() }).then(a_name.len().cmp(&b_name.len()))
            });
            if let Some((constraint, _)) = tightest {
                self.bound(&mut draft, constraint, is_free && self.dialect.has(Keyword::NumberBounds));
            }
        }
        Ok(self.with_steps(draft, asks, is_free))
    }

    fn bound(&mut self, draft: &mut Draft, constraint: &Constraint, is_sent: bool) {
        let Some((name, bound, is_lower)) = parts(constraint) else { return };
        let (value, is_exact) = outwards(&bound.text(), is_lower);
        let sending =
            match is_sent && (!name.starts_with("exclusive") || self.dialect.has(Keyword::ExclusiveBounds)) {
                true if !is_exact => Sending::Loose,
                is_sent => is_sent.into(),
            };
        draft.keyword(self, name, value, Expected::Constraint(*constraint), sending);
    }

    fn with_steps(&mut self, mut draft: Draft, asks: &Asks, is_free: bool) -> Node {
        for constraint in &asks.constraints {
            if let Constraint::MultipleOf(step) = constraint {
                let (value, is_exact) = outwards(&step.text(), true);
                let is_sent = is_free
                    && is_exact
                    && self.dialect.has(Keyword::MultipleOf)
                    && draft.has_room_for(self, "multipleOf");
                draft.keyword(self, "multipleOf", value, Expected::Constraint(*constraint), is_sent);
            }
        }
        draft.finish()
    }

    pub(super) fn text(&mut self, asks: &Asks) -> Result<Node> {
        let (mut draft, mut is_free) = self.scalar("string", asks, &Value::is_string)?;
        let dialect = self.dialect;
        let patterns =
            asks.constraints.iter().filter(|constraint| matches!(constraint, Constraint::Pattern(_)));
        let formats =
            asks.constraints.iter().filter(|constraint| matches!(constraint, Constraint::Format(_)));
        for constraint in patterns.chain(formats) {
            let (name, value, sending) = match *constraint {
                Constraint::Pattern(pattern) => {
                    match dialect.spelling(pattern).filter(|_| is_free && draft.has_room_for(self, "pattern"))
                    {
                        Some(spelling) => ("pattern", spelling, Sending::Exact),
                        None => ("pattern", pattern.source, Sending::Described),
                    }
                }
                Constraint::Format(Format::Ip) if is_free && dialect.has(Keyword::Combinators) => {
                    self.note("format", Expected::Constraint(*constraint), self.enforcement(true));
                    draft.node.insert("anyOf".into(), json!([{ "format": "ipv4" }, { "format": "ipv6" }]));
                    continue;
                }
                Constraint::Format(format) => {
                    let is_sent =
                        is_free && dialect.formats.contains(&format) && draft.has_room_for(self, "format");
                    (
                        "format",
                        format.name(),
                        if is_sent && dialect.loose_formats.contains(&format) {
                            Sending::Loose
                        } else {
                            is_sent.into()
                        },
                    )
                }
                _ => continue,
            };
            draft.keyword(self, name, value.into(), Expected::Constraint(*constraint), sending);
            is_free &= dialect.combines_on_strings || sending == Sending::Described;
        }
        let is_sent =
            |length: usize| is_free && dialect.has(Keyword::Length) && length <= dialect.largest_length;
        self.lengths(&mut draft, length(&asks.constraints), Unit::Characters, &|_, length| is_sent(length));
        Ok(draft.finish())
    }

    /// `is_sent` is asked for each end, with whether it is the upper one.
    pub(super) fn lengths(
        &mut self,
        draft: &mut Draft,
        (least, most): (usize, usize),
        unit: Unit,
        is_sent: &dyn Fn(bool, usize) -> bool,
    ) {
        let [lower, upper] = unit.keywords();
        if least > 0 {
            draft.keyword(
                self,
                lower,
                least.into(),
                Expected::Length { least, most: usize::MAX, unit },
                is_sent(false, least),
            );
        }
        if most < usize::MAX {
            draft.keyword(
                self,
                upper,
                most.into(),
                Expected::Length { least: 0, most, unit },
                is_sent(true, most),
            );
        }
    }

    /// One of the names of these unit variants.
    pub(super) fn names(&mut self, variants: &[&'static Variant], asks: &Asks) -> Result<Node> {
        let names: Vec<Value> = variants.iter().map(|variant| variant.name.into()).collect();
        let (mut draft, _) = self.scalar("string", asks, &|value| names.contains(value))?;
        let listed = crate::shape::quoted_list(variants.iter().map(|variant| variant.name));
        if asks.choices.is_empty() {
            let is_sent = self.can_list(&names);
            draft.keyword(self, "enum", names.into(), format_args!("must be one of {listed}"), is_sent);
        }
        let mut node = draft.finish();
        let documented = variants.iter().filter(|variant| !variant.doc.is_empty());
        let lines: Vec<_> =
            documented.map(|variant| format!("{}: {}", variant.name, variant.doc.trim())).collect();
        describe(&mut node, &lines.join("\n"), true);
        if self.dialect.claude_quirks {
            let folded: std::collections::HashSet<_> =
                variants.iter().map(|variant| variant.name.to_lowercase()).collect();
            if folded.len() < variants.len() {
                let path = crate::failure::field_path(&self.path);
                self.report.warn(format!("{path}: enum values differ only in letter case, which this provider may change; rename one"));
            }
        }
        Ok(node)
    }

    /// The schema of a tag that must be this variant's name.
    pub(super) fn tag(&mut self, variant: &Variant) -> Node {
        let (mut draft, name) = (Draft::of_type("string"), [Value::from(variant.name)]);
        if self.can_list(&name) {
            draft.node.insert("enum".into(), name.into());
        } else {
            draft.keyword(self, "enum", name.into(), format_args!("must be {}", variant.quoted()), false);
        }
        draft.finish()
    }
}
