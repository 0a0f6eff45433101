//! A ready-made union of an answer and the ways of not giving one.

use serde::{Serialize, Serializer};

use crate::decode::Declared;
use crate::encode::{Reflect, View, role_of, serialize};
use crate::{Contract, Role, Valid};

/// An answer, or the reason that there is none. On the wire it is tagged by `status`.
///
/// ```
/// use contract_core::{Contract, Outcome, Role};
///
/// let reply = Outcome::<u8>::from_json(r#"{"status":"abstention","reason":"no age is given","missing":["age"]}"#)?;
/// assert_eq!(reply.role(), Role::Abstention);
/// assert!(reply.transpose().success().is_none());
/// # Ok::<(), contract_core::Failure>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Contract)]
#[contract(crate = crate, tag = "status", rename_all = "snake_case", description = "")]
pub enum Outcome<T> {
    /// The task was done.
    #[contract(success)]
    Success {
        /// The answer.
        #[contract(description = "")]
        value: T,
    },
    /// The input does not hold enough to answer.
    #[contract(abstention)]
    Abstention {
        /// Why there is no answer.
        #[contract(description = "")]
        reason: String,
        /// What would be needed to answer.
        missing: Vec<String>,
    },
    /// The task is declined.
    #[contract(refusal)]
    Refusal {
        /// Why it is declined.
        #[contract(description = "")]
        reason: String,
    },
    /// The task cannot be done as it is stated.
    #[contract(error)]
    Error {
        /// What is wrong with it.
        #[contract(description = "")]
        reason: String,
    },
}

impl<T> Outcome<T> {
    /// The answer, if there is one.
    pub fn success(self) -> Option<T> {
        if let Self::Success { value } = self { Some(value) } else { None }
    }

    /// Changes the answer, and keeps any other outcome.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Success { value } => Outcome::Success { value: change(value) },
            Self::Abstention { reason, missing } => Outcome::Abstention { reason, missing },
            Self::Refusal { reason } => Outcome::Refusal { reason },
            Self::Error { reason } => Outcome::Error { reason },
        }
    }
}

impl<T> Valid<Outcome<T>> {
    /// Moves the proof of validity onto the answer, so that the outcome can be matched.
    pub fn transpose(self) -> Outcome<Valid<T>> {
        self.into_inner().map(Valid::new)
    }
}

impl<T> From<Valid<Outcome<T>>> for Outcome<Valid<T>> {
    fn from(outcome: Valid<Outcome<T>>) -> Self {
        outcome.transpose()
    }
}

impl<T: Contract> Outcome<Valid<T>> {
    /// What kind of answer this is, as [`Contract::role`] says before [`transpose`](Valid::transpose).
    pub fn role(&self) -> Role {
        role_of(&Transposed(self))
    }
}

impl<T: Contract> Serialize for Outcome<Valid<T>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize(&Transposed(self), serializer)
    }
}

/// Shows itself as the `Outcome<T>` that it came from.
struct Transposed<'a, T>(&'a Outcome<Valid<T>>);

impl<T: Contract> Reflect for Transposed<'_, T> {
    fn lend(&self, to: &mut dyn FnMut(View<'_>)) {
        let (variant, fields): (_, &[&dyn Reflect]) = match self.0 {
            Outcome::Success { value } => (0, &[&**value]),
            Outcome::Abstention { reason, missing } => (1, &[reason, missing]),
            Outcome::Refusal { reason } => (2, &[reason]),
            Outcome::Error { reason } => (3, &[reason]),
        };
        to(View::Parts(Outcome::<T>::SHAPE, variant, fields));
    }
}
