//! The calls that generated code makes to check one struct or variant.

use std::any::Any;
use std::fmt::Display;

use super::{Checker, Finding, RuleId, Step};
use crate::decode::Declared;
use crate::encode::{Reflect, View, with_view};
use crate::failure::{Expected, Violation};
use crate::shape::{Form, Layout, OnFail, Presence, Rule, Shape, Style, Tagging};
use crate::supports::{ComparesWith, IsText};

/// A derived type's shape, and the index of the variant at hand.
#[derive(Clone, Copy)]
pub struct Place(pub &'static Shape, pub u16);

/// Calls a `check` closure, so that the type of its parameter is known.
#[inline]
pub fn call<'a, T, R>(value: &'a T, check: impl FnOnce(&'a T) -> R) -> R {
    check(value)
}

/// What a `let` in a `when` has bound: `Lent(value).get()` copies it where it can, and else leaves it borrowed.
pub struct Lent<'a, T: ?Sized>(pub &'a T);

impl<T: Copy> Lent<'_, T> {
    #[inline]
    pub fn get(self) -> T {
        *self.0
    }
}

pub trait AnyLent<'a, T: ?Sized> {
    fn get(self) -> &'a T;
}

impl<'a, T: ?Sized> AnyLent<'a, T> for Lent<'a, T> {
    #[inline]
    fn get(self) -> &'a T {
        self.0
    }
}

/// What `equals` and `one_of` are asked of.
pub trait Compared: Reflect {
    /// Not the `null` of a `serde_json::Value`, which is a value like any other.
    fn is_none(&self) -> bool;
}

#[diagnostic::do_not_recommend]
impl<T: Declared> Compared for T {
    #[inline]
    fn is_none(&self) -> bool {
        matches!(T::SHAPE.unwrapped(), Shape::Nullable(_)) && matches!(self.view(), View::Null)
    }
}

#[inline]
pub(super) fn is_blank(text: &str) -> bool {
    !text.as_bytes().first().is_some_and(u8::is_ascii_graphic)
        && text
            .chars()
            .all(|c| c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}'))
}

impl Place {
    /// Puts the findings from `mark` on at the field at `index`.
    #[inline]
    pub fn label(self, checker: &mut Checker, mark: usize, index: u16) {
        if checker.mark() != mark {
            self.add_steps(checker, mark, Some(index));
        }
    }

    #[cold]
    fn add_steps(self, checker: &mut Checker, mark: usize, field: Option<u16>) {
        let Some((named, body)) =
            self.0.named().and_then(|named| Some((named, named.bodies().nth(self.1.into())?)))
        else {
            return;
        };
        if let Some(index) = field.map(usize::from) {
            let field = &body.fields[index];
            if checker.layout.wraps_value(field) {
                checker.add_step(mark, Step::Wrapper(Layout::VALUE.name));
            }
            match (body.style, field.presence) {
                (Style::Tuple, _) => checker.add_step(mark, Step::Position(index)),
                (Style::Newtype, _) | (_, Presence::Flattened(_)) => {}
                _ => checker.add_step(mark, Step::Field(field.name)),
            }
        }
        match &named.form {
            _ if body.style == Style::Unit => {}
            Form::Enum { tagging: Tagging::External, variants, .. } => {
                checker.add_step(mark, Step::Variant(variants[usize::from(self.1)].name));
            }
            Form::Enum { tagging: Tagging::Adjacent { content, .. }, .. } => {
                checker.add_step(mark, Step::Variant(content.name))
            }
            _ => {}
        }
    }

    pub(super) fn rule(self, index: usize) -> &'static Rule {
        &self.0.named().map_or(&[][..], |named| named.rules)[index]
    }

    pub(super) fn rule_id(self, index: usize) -> RuleId {
        (self.0.named().map_or_else(|| ().type_id(), |named| (named.id)()), index)
    }

    #[cold]
    pub fn broke(self, checker: &mut Checker, index: usize) {
        self.record(checker, index, self.rule(index).on_fail, || None);
    }

    /// Records that a `check` failed. `words` are dropped where they could repeat a secret.
    #[cold]
    pub fn objected(
        self,
        checker: &mut Checker,
        index: usize,
        on_fail: OnFail,
        words: &dyn Display,
        reads_self: bool,
    ) {
        let rule = self.rule(index);
        let field = rule
            .field
            .filter(|_| !reads_self)
            .and_then(|field| self.0.named()?.bodies().nth(self.1.into())?.fields.get(usize::from(field)));
        let checked = field.map_or(self.0, |field| (field.shape)());
        self.record(checker, index, on_fail.max(rule.on_fail), || {
            (!checked.holds_sensitive()).then(|| words.to_string())
        });
    }

    /// Drops the words of the checks from `mark` on, whose context came from `self`, if that holds a secret.
    #[inline]
    pub fn guard_words(self, checker: &mut Checker, mark: usize) {
        if checker.mark() != mark && self.0.holds_sensitive() {
            checker.findings[mark..].iter_mut().for_each(|finding| finding.violation.detail = None);
        }
    }

    pub(super) fn record(
        self,
        checker: &mut Checker,
        index: usize,
        on_fail: OnFail,
        detail: impl FnOnce() -> Option<String>,
    ) {
        checker.gravest = checker.gravest.max(on_fail);
        let (rule, mark) = (self.rule(index), checker.mark());
        if mark >= checker.limit {
            checker.omitted += 1;
            return;
        }
        let violation = Violation {
            detail: detail().map(Into::into),
            ..Violation::new(rule.name, Expected::Rule(self.0, rule), None)
        };
        checker.findings.push(Finding { violation, steps: Vec::new(), concealed_steps: 0 });
        // The loop over a container's items labels its own findings, and a check of a whole enum has no variant.
        let of_whole_enum =
            rule.variant.is_none() && self.0.named().is_some_and(|named| !named.variants().is_empty());
        if rule.within.is_empty() && !of_whole_enum {
            self.add_steps(checker, mark, rule.field);
        }
    }

    #[inline]
    pub fn not_blank<T: Reflect + IsText>(self, checker: &mut Checker, index: usize, value: &T) {
        if with_view(value, |view| matches!(view, View::Text(text) if is_blank(text))) {
            self.broke(checker, index);
        }
    }

    #[inline]
    pub fn equals<T, Rhs, Class>(self, checker: &mut Checker, index: usize, value: &T, expected: &Rhs)
    where
        T: Compared + ComparesWith<Rhs, Class>,
        Rhs: ?Sized,
    {
        if !value.is_none() && !value.same_as(expected) {
            self.broke(checker, index);
        }
    }
}
