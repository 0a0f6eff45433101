//! The semantic gate: rules over a whole value and its context.

mod argument;
mod choices;
mod locate;
mod origin;
mod place;
mod quotes;
mod reveal;

use std::any::TypeId;

pub use argument::{Argument, HoldsNoOption, TakesInner, TakesOption};
pub use choices::{Choices, ChoicesOnce, Offer, choices_as_json};
pub(crate) use locate::{Sought, Step};
pub use origin::{Address, Origin};
pub use place::{AnyLent, Compared, Lent, Place, call};
pub use reveal::Revealed;

use crate::checks::QuoteIndex;
use crate::decode::Declared;
use crate::encode::to_json;
use crate::failure::{Failure, Subject, Violation, Violations};
use crate::json::Limits;
use crate::shape::{Layout, OnFail};

/// The context of a contract that needs none.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoContext;

/// A contract that can be checked against a context of type `C`.
///
/// A type declared with `context = C` accepts that `C` alone. A type without a context accepts every `C`, and
/// hands it on to its type parameters. Use this as a bound in generic code: `T: Accepts<NoContext>` is any
/// contract that can be read without a context.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be checked with a context of type `{C}`",
    label = "needs the context that it declares",
    note = "a type with `#[contract(context = …)]` is read by the `_with` methods, such as `from_json_with(text, &ctx)`, given that very type",
    note = "a type that holds it declares the same context, or derives one on the field: `#[contract(context = &ctx.part)]`"
)]
pub trait Accepts<C: ?Sized>: Declared + 'static {
    /// Runs the semantic checks of this value and of all that it holds.
    #[doc(hidden)]
    #[inline]
    fn check_rules(&self, _: &C, _: &mut Checker) {}

    /// Collects the values of each `one_of` that is marked `reveal`.
    #[doc(hidden)]
    fn reveal_choices(_: &C, _: &mut Revealed) {}
}

/// A context that `T` can be checked against: [`Accepts`], seen from the other side.
///
/// It lets a function take `&(impl ContextOf<T> + ?Sized)`, and so keep `T` as its one type argument.
#[diagnostic::on_unimplemented(
    message = "`{T}` cannot be checked with a context of type `{Self}`",
    note = "pass a reference to the very type that `#[contract(context = …)]` names"
)]
pub trait ContextOf<T> {
    #[doc(hidden)]
    fn check_rules_of(&self, value: &T, checker: &mut Checker);

    #[doc(hidden)]
    fn reveal_choices_to(&self, revealed: &mut Revealed);
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, T: Accepts<C>> ContextOf<T> for C {
    #[inline]
    fn check_rules_of(&self, value: &T, checker: &mut Checker) {
        value.check_rules(self, checker);
    }

    fn reveal_choices_to(&self, revealed: &mut Revealed) {
        T::reveal_choices(self, revealed);
    }
}

/// A container whose items, or a map whose values, are `Item`s.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no items",
    label = "`each(…)` does not apply to this type",
    note = "`each(…)` applies to lists, sets and maps; for the value itself, leave it out"
)]
pub trait HasItems<Item> {
    /// Calls `check` on each, and puts what it finds at that item.
    fn each_item(&self, checker: &mut Checker, check: impl FnMut(&Item, &mut Checker));
}

#[diagnostic::on_unimplemented(message = "`{Self}` has no keys", label = "`keys(…)` applies only to maps")]
pub trait HasKeys<Key> {
    fn each_key(&self, checker: &mut Checker, check: impl FnMut(&Key, &mut Checker));
}

pub struct Checker {
    layout: Layout,
    limit: usize,
    findings: Vec<Finding>,
    omitted: usize,
    gravest: OnFail,
    /// How many choices `one_of` has gone through, one by one.
    choices_scanned: usize,
    caches: Option<Box<Caches>>,
}

/// What has been learnt of choices and sources, which it knows by their addresses.
#[derive(Default)]
pub struct Caches {
    choices: choices::Cache,
    quotes: QuoteIndex,
    words: quotes::Words,
}

struct Finding {
    violation: Violation,
    /// From the innermost outwards.
    steps: Vec<Step>,
    /// How many of the innermost steps are inside something sensitive.
    concealed_steps: usize,
}

/// Puts `value` through the semantic gate. `source` is the text that it was read from, if there is one.
#[inline]
pub(crate) fn check<T: Declared>(
    value: &T,
    ctx: &(impl ContextOf<T> + ?Sized),
    source: Option<&str>,
    layout: Layout,
    limits: &Limits,
) -> Result<(), Failure> {
    let mut checker = Checker::new(layout, limits);
    ctx.check_rules_of(value, &mut checker);
    if checker.findings.is_empty() {
        return Ok(());
    }
    let subject = Subject { shape: T::SHAPE, layout };
    Err(match source {
        Some(text) => checker.into_failure(text, subject),
        None => checker.into_failure(&to_json(value), subject).without_spans(),
    })
}

impl Checker {
    #[inline]
    fn new(layout: Layout, limits: &Limits) -> Self {
        let (limit, findings) = (limits.violations, Vec::new());
        Self {
            layout,
            limit,
            findings,
            omitted: 0,
            gravest: OnFail::Repair,
            choices_scanned: 0,
            caches: None,
        }
    }

    #[cold]
    fn into_failure(self, text: &str, subject: Subject) -> Failure {
        let kept = locate::locate(self.findings, text, subject);
        let found = Violations { kept, omitted: self.omitted, limit: self.limit };
        Failure::from_violations(self.gravest.into(), found).about(subject)
    }

    #[inline]
    pub fn mark(&self) -> usize {
        self.findings.len()
    }

    /// Says where the findings from `mark` on stand, one level further out.
    #[inline]
    pub(crate) fn nest(&mut self, mark: usize, step: impl FnOnce() -> Step) {
        if self.findings.len() != mark {
            self.add_step(mark, step());
        }
    }

    #[cold]
    fn add_step(&mut self, mark: usize, step: Step) {
        self.findings[mark..].iter_mut().for_each(|finding| finding.steps.push(step.clone()));
    }

    /// Runs `check` on something sensitive.
    #[inline]
    pub(crate) fn concealed(&mut self, check: impl FnOnce(&mut Self)) {
        let mark = self.mark();
        check(self);
        for finding in &mut self.findings[mark..] {
            finding.violation.conceal();
            finding.concealed_steps = finding.steps.len();
        }
    }

    /// Starts afresh for a temporary, whose address may later be another's.
    #[inline]
    pub fn set_caches_aside(&mut self) -> Option<Box<Caches>> {
        self.caches.take()
    }

    #[inline]
    pub fn restore_caches(&mut self, outer: Option<Box<Caches>>) {
        self.caches = outer;
    }
}

/// One rule of one type.
pub(crate) type RuleId = (TypeId, usize);
