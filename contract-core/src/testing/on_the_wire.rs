//! Laws 3 and 4: nothing is lost on the wire, and nothing is weakened.

use fastrand::Rng;

use super::agreement::Verdict;
use super::draft::Draft;
use super::judge::Judge;
use super::laws::{Breach, Equality, Law};
use super::round_trip::summary;
use crate::{ContextOf, Contract, Enforcement, FailureKind, Target, Valid, Violation, Wire};

/// A type's wire for each provider that can take it, with a judge of the schema that is sent.
pub(super) struct Wires<'a, T, C: ?Sized> {
    wires: Vec<(Wire<T>, Judge)>,
    ctx: &'a C,
    equal: Equality<T>,
}

impl<'a, T: Contract, C: ContextOf<T> + ?Sized> Wires<'a, T, C> {
    pub fn new(targets: &[Target], ctx: &'a C, equal: Equality<T>) -> Result<Self, Breach> {
        let judged = |wire: Wire<T>| match Judge::new(wire.schema()) {
            Ok(judge) => Ok((wire, judge)),
            Err(error) => Err(breach(Law::MetaSchema, &wire, &wire.schema().to_string(), error)),
        };
        let wires = targets.iter().filter_map(|target| Wire::for_context(target, ctx).ok());
        Ok(Self { wires: wires.map(judged).collect::<Result<_, _>>()?, ctx, equal })
    }

    pub fn count(&self) -> usize {
        self.wires.len()
    }

    /// Law 3 for a value that was read from `text`. Gives how many texts were checked.
    pub fn carry(&self, text: &str, value: &Valid<T>) -> Result<u64, Breach> {
        for (wire, judge) in &self.wires {
            let lost = |what: String| breach(Law::NothingLost, wire, text, what);
            let sent = wire.encode(value).map_err(|failure| lost(format!("`encode` fails: {failure}")))?;
            if !judge.accepts(&sent) {
                return Err(lost(format!("its schema refuses {sent}: {}", judge.objection(&sent))));
            }
            let back = wire.decode_unchecked(&sent).and_then(|back| back.check(self.ctx).map(|()| back));
            let back = back.map_err(|failure| lost(format!("{sent} does not decode: {failure}")))?;
            if !(self.equal)(value, &back) {
                return Err(lost(format!("{sent} decodes as another value, {}", back.to_json())));
            }
        }
        Ok(self.wires.len() as u64)
    }

    /// Law 4 for a draft whose plain text has `verdict`. Its wire form is written apart from the encoder.
    pub fn check_return(&self, draft: &Draft, verdict: &Verdict<T>, seed: u64) -> Result<u64, Breach> {
        let mut checked = 0;
        for (wire, judge) in &self.wires {
            let Some(text) = draft.laid_out(wire.subject().layout, &mut Rng::with_seed(seed)) else {
                continue;
            };
            let weakened = |what: String| breach(Law::NothingWeakened, wire, &text, what);
            checked += 1;
            let failure = match (wire.decode_unchecked(&text), verdict) {
                (Ok(back), Verdict::Accepted(value)) => {
                    let semantic = back.check(self.ctx);
                    if !(self.equal)(value, &back) || summary(&semantic) != summary(&value.check(self.ctx)) {
                        return Err(weakened(format!(
                            "it has another value or verdict than {}",
                            draft.plain()
                        )));
                    }
                    semantic.err()
                }
                (Ok(_), _) => return Err(weakened(format!("it passes, and {} does not", draft.plain()))),
                (Err(failure), Verdict::Accepted(_)) => {
                    return Err(breach(Law::NothingLost, wire, &text, format!("it is refused: {failure}")));
                }
                // Of several violations, some may be of the kinds that no schema can state.
                (Err(failure), Verdict::Refused(_)) => Some(failure).filter(|failure| {
                    failure.kind() == FailureKind::Schema && failure.violations().len() == 1
                }),
                (Err(_), Verdict::Stricter(_)) => None,
            };
            let mut violations = failure.iter().flat_map(|failure| failure.violations());
            if let Some(violation) = violations.find(|violation| !is_reported(wire, violation))
                && judge.accepts(&text)
            {
                return Err(weakened(format!(
                    "its schema lets this through, and the report does not say so: {violation}"
                )));
            }
        }
        Ok(checked)
    }
}

fn breach<T: Contract>(law: Law, wire: &Wire<T>, text: &str, what: String) -> Breach {
    Breach::new(law, text, format!("for {}, {what}", wire.provider()))
}

/// Whether the report says that the provider does not enforce what `violation` breaks.
fn is_reported<T: Contract>(wire: &Wire<T>, violation: &Violation) -> bool {
    let field = violation.field().to_string();
    let rows = || wire.report().rows().iter().filter(|row| row.code == violation.code());
    // A recursive type has rows for its first level alone.
    let has_own_row = rows().any(|row| row.path == field);
    rows().any(|row| row.enforcement != Enforcement::Enforced && (row.path == field || !has_own_row))
}
