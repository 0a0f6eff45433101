//! Assertions about failures.

use crate::{Accepts, ContextOf, Contract, Failure, FailureKind, Limits, NoContext};

/// Asserts that `text` fails as a `T` with this kind, and with a violation at `path`. Gives the failure.
///
/// # Panics
///
/// If it passes, or fails in another way.
#[track_caller]
pub fn assert_fails<T: Accepts<NoContext>>(text: &str, kind: FailureKind, path: &str) -> Failure {
    assert_fails_with::<T>(text, &NoContext, kind, path)
}

/// As [`assert_fails`], for a contract that needs a context.
#[track_caller]
pub fn assert_fails_with<T: Contract>(
    text: &str,
    ctx: &(impl ContextOf<T> + ?Sized),
    kind: FailureKind,
    path: &str,
) -> Failure {
    assert_failure(Limits::new().read_with::<T>(text, ctx), kind, path)
}

/// As [`assert_fails`], for any result: of `validate`, of a wire's `accept`, or of a run.
#[track_caller]
pub fn assert_failure<T>(result: Result<T, Failure>, kind: FailureKind, path: &str) -> Failure {
    let Err(failure) = result else { panic!("expected a {kind:?} failure at {path}, but it passed") };
    // A failure of the whole reply, such as a refusal, has no violations.
    let is_at_path = failure.violations().iter().any(|violation| violation.path().to_string() == path)
        || (failure.violations().is_empty() && path == "$");
    assert!(
        failure.kind() == kind && is_at_path,
        "expected a {kind:?} failure at {path}, but got a {:?} failure: {failure}",
        failure.kind()
    );
    failure
}
