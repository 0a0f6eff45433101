//! What the user's own look-up can say about a value.

use crate::failure::{Failure, Segment, Violation, Violations};
use crate::shape::{Layout, OnFail};

/// The verdict of a look-up that could run. One that could not gives an error instead.
///
/// ```
/// use contract_core::{Lookup, OnFail};
///
/// let fine = Lookup::pass();
/// let unknown = Lookup::object("account_exists", "must be an existing account").at("account");
/// let forbidden = Lookup::object("caller_may_act", "is not this caller's").on_fail(OnFail::Reject);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Lookup {
    objection: Option<Violation>,
    on_fail: OnFail,
}

impl Lookup {
    /// The value may be used.
    pub fn pass() -> Self {
        Self { objection: None, on_fail: OnFail::Repair }
    }

    /// The value must not be used as it is. `code` and `message` are logged, and so are fixed words.
    pub fn object(code: &'static str, message: &'static str) -> Self {
        Self { objection: Some(Violation::new(code, message.into(), None)), ..Self::pass() }
    }

    /// Sets what follows an objection: a repair request (the default), a review, or a rejection.
    pub fn on_fail(self, on_fail: OnFail) -> Self {
        Self { on_fail, ..self }
    }

    /// Takes the objection's path one step further, into the field with this wire name.
    pub fn at(self, field: &'static str) -> Self {
        self.changing(|violation| violation.path.insert(0, Segment::Field(field)))
    }

    /// Takes the objection's path one step further, into this item of a list.
    pub fn at_item(self, index: usize) -> Self {
        self.changing(|violation| violation.path.insert(0, Segment::Index(index)))
    }

    /// Adds words that may hold data. A repair request quotes them; logs and records never do.
    pub fn detail(self, words: impl Into<String>) -> Self {
        self.changing(|violation| violation.detail = Some(words.into().into()))
    }

    fn changing(mut self, change: impl FnOnce(&mut Violation)) -> Self {
        self.objection.as_mut().map(change);
        self
    }

    pub(super) fn into_failure(self, layout: Layout) -> Option<Failure> {
        let mut violation = self.objection?;
        if layout.wrapped_root {
            violation.path.push(Segment::Wrapper(Layout::RESULT.name));
        }
        Some(Failure::from_violations(self.on_fail.into(), Violations::from(vec![violation])))
    }
}
