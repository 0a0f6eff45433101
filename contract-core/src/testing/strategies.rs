//! proptest strategies, read off a type's descriptor. A failing case shrinks towards a smaller value.

use std::cell::RefCell;
use std::fmt::Debug;

use proptest::prelude::{Strategy, any};

use super::generate::{Generator, LARGEST};
use super::judge::Judge;
use crate::{Contract, Unchecked};

/// A text that breaks one constraint, at its boundary.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NearMiss {
    /// The JSON.
    pub text: String,
    /// The code of its one violation, such as `"maximum"`.
    pub code: &'static str,
    /// Where that is, such as `$.items[3].sku`.
    pub path: String,
}

/// Texts that pass the parse and schema gates of `T`. Its rules may or may not hold.
///
/// # Panics
///
/// If the schema of `T` is not valid.
pub fn texts<T: Contract>() -> impl Strategy<Value = String> {
    generated::<T, _>(|generator, judge, seed, size| {
        let text = generator.valid(seed, size)?.draft.plain();
        (judge.accepts(&text) && Unchecked::<T>::from_json(&text).is_ok()).then_some(text)
    })
}

/// The values of [`texts`].
///
/// ```
/// use contract_core::{Contract, testing};
/// use proptest::prelude::*;
///
/// #[derive(Debug, Contract)]
/// struct Discount(#[contract(range = 0..=100)] u32);
///
/// proptest!(|(discount in testing::values::<Discount>())| {
///     prop_assert!(100u32.checked_sub(discount.0).is_some());
/// });
/// ```
pub fn values<T: Contract + Debug>() -> impl Strategy<Value = T> {
    texts::<T>()
        .prop_map(|text| Unchecked::<T>::from_json(&text).expect("it has been read once").into_inner())
}

/// Texts that each break one constraint of `T`, by as little as can be.
pub fn near_misses<T: Contract>() -> impl Strategy<Value = NearMiss> {
    generated::<T, _>(|generator, judge, seed, size| {
        let sample = generator.near_miss(seed, size)?;
        let (text, code) = (sample.draft.plain(), sample.fault?);
        let failure = Unchecked::<T>::from_json(&text).err()?;
        let [violation] = failure.violations() else { return None };
        (violation.code() == code && !judge.accepts(&text)).then(|| NearMiss {
            path: violation.path().to_string(),
            text,
            code,
        })
    })
}

/// `draw` gives `None` where the generator missed its aim.
fn generated<T: Contract, V: Debug>(
    draw: fn(&mut Generator, &Judge, u64, usize) -> Option<V>,
) -> impl Strategy<Value = V> {
    const TRIES: u64 = 20;
    let judge = Judge::new(&T::schema()).unwrap_or_else(|error| panic!("the schema is not valid: {error}"));
    let generator = RefCell::new(Generator::new(T::SHAPE));
    (0..=LARGEST, any::<u64>().no_shrink()).prop_filter_map(
        "nothing could be generated; a `pattern` or an `example` would help",
        move |(size, seed)| {
            (0..TRIES)
                .find_map(|again| draw(&mut generator.borrow_mut(), &judge, seed.wrapping_add(again), size))
        },
    )
}
