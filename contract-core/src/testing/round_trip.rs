//! Law 2: what is written reads back equal, and a built value gets the verdict of its JSON.

use super::judge::Judge;
use super::laws::{Breach, Equality, Law};
use crate::{ContextOf, Contract, Failure, FailureKind, Limits, Unchecked, Valid};

/// A verdict, without the places in a text that a built value does not have.
pub(super) fn summary<V>(result: &Result<V, Failure>) -> Option<(FailureKind, usize, Vec<String>)> {
    let failure = result.as_ref().err()?;
    let violations =
        failure.violations().iter().map(|violation| format!("{}: {}", violation.field(), violation.code()));
    // Which of very many are kept depends on their order.
    let mut kept: Vec<_> = violations.filter(|_| failure.omitted() == 0).collect();
    kept.sort_unstable();
    Some((failure.kind(), failure.omitted(), kept))
}

/// `value` was read from `text`. Gives it back if it passes the semantic gate too.
pub(super) fn round_trip<T: Contract>(
    judge: &Judge,
    text: &str,
    value: &Unchecked<T>,
    ctx: &(impl ContextOf<T> + ?Sized),
    equal: Equality<T>,
) -> Result<Option<Valid<T>>, Breach> {
    let breach = |what: String| Breach::new(Law::RoundTrip, text, what);
    let serialized =
        serde_json::to_string(value).map_err(|error| breach(format!("`Serialize` fails: {error}")))?;
    let read = Limits::new().read_with::<T>(text, ctx);
    for (way, written) in [("to_json", value.to_json()), ("Serialize", serialized)] {
        let breach = |what: String| breach(format!("`{way}` writes {written}, {what}"));
        if !judge.accepts(&written) {
            return Err(breach(format!("to which the validator objects: {}", judge.objection(&written))));
        }
        let back = Unchecked::<T>::from_json(&written)
            .map_err(|failure| breach(format!("which is refused: {failure}")))?;
        if !equal(value, &back) {
            return Err(breach(format!("which reads back as another value, {}", back.to_json())));
        }
        let (read, built) = (summary(&read), summary(&Limits::new().validate_with(back.into_inner(), ctx)));
        if read != built {
            return Err(breach(format!("and `validate` finds {built:?} where reading finds {read:?}")));
        }
    }
    Ok(read.ok())
}
