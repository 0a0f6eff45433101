//! The schemas of strings, and the lengths that lists and maps share with them.

use serde_json::json;

use super::draft::{Draft, Sending};
use super::generator::{Asks, Result};
use super::{Generator, Node};
use crate::dialect::Keyword;
use crate::failure::{Expected, Unit};
use crate::shape::{Constraint, Format};

/// The tightest of the `len` constraints.
pub(super) fn length(constraints: &[Constraint]) -> (usize, usize) {
    constraints.iter().fold((0, usize::MAX), |(least, most), constraint| match *constraint {
        Constraint::Len(low, high) => (least.max(low), most.min(high)),
        _ => (least, most),
    })
}

fn meets(text: &str, constraint: &Constraint) -> bool {
    match *constraint {
        Constraint::Len(least, most) => (least..=most).contains(&text.chars().count()),
        Constraint::Pattern(pattern) => pattern.is_match(text),
        Constraint::Format(format) => format.is_match(text),
        _ => true,
    }
}

impl Generator<'_> {
    pub(super) fn text(&mut self, asks: &Asks) -> Result<Node> {
        let (dialect, all) = (self.dialect, || asks.constraints.iter());
        let mut draft = self.scalar("string", asks, &|value, _| {
            value.as_str().is_some_and(|text| all().all(|constraint| meets(text, constraint)))
        })?;
        let patterns = all().filter(|constraint| matches!(constraint, Constraint::Pattern(_)));
        let formats = all().filter(|constraint| matches!(constraint, Constraint::Format(_)));
        let mut is_free = true;
        for constraint in patterns.chain(formats) {
            let requirement = Expected::Constraint(*constraint);
            let (name, value, sending) = match *constraint {
                Constraint::Pattern(pattern) => {
                    match dialect.spelling(pattern).filter(|_| is_free && draft.has_room_for(self, "pattern"))
                    {
                        Some(spelling) => ("pattern", spelling.into(), Sending::Exact),
                        None => ("pattern", pattern.source.into(), Sending::Described),
                    }
                }
                Constraint::Format(Format::Ip) if is_free && dialect.has(Keyword::Combinators) => {
                    self.note("format", requirement, self.enforcement(true));
                    draft.node.insert("anyOf".into(), json!([{ "format": "ipv4" }, { "format": "ipv6" }]));
                    continue;
                }
                Constraint::Format(format) => {
                    let is_sent =
                        is_free && dialect.formats.contains(&format) && draft.has_room_for(self, "format");
                    let is_loose = dialect.loose_formats.contains(&format);
                    ("format", format.name().into(), Sending::of(is_sent, !is_loose))
                }
                _ => continue,
            };
            draft.keyword(self, name, value, requirement, sending);
            is_free &= dialect.combines_on_strings || sending == Sending::Described;
        }
        let is_sent = |_, length| is_free && dialect.has(Keyword::Length) && length <= dialect.largest_length;
        self.lengths(&mut draft, length(&asks.constraints), Unit::Characters, &is_sent);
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
            let requirement = Expected::Length { least, most: usize::MAX, unit };
            draft.keyword(self, lower, least.into(), requirement, is_sent(false, least));
        }
        if most < usize::MAX {
            let requirement = Expected::Length { least: 0, most, unit };
            draft.keyword(self, upper, most.into(), requirement, is_sent(true, most));
        }
    }
}
