//! Types of other crates, each behind a feature. What one cannot hold exactly is refused, with the code `convert`.

#[cfg(any(feature = "chrono", feature = "jiff"))]
mod calendar;
#[cfg(feature = "chrono")]
mod chrono;
#[cfg(feature = "rust_decimal")]
mod decimal;
#[cfg(feature = "jiff")]
mod jiff;
#[cfg(feature = "url")]
mod url;

#[cfg(feature = "uuid")]
super::parsed_type!(
    uuid::Uuid,
    &[crate::shape::Constraint::Format(crate::shape::Format::Uuid)],
    uuid::Uuid::try_parse,
    |value| value.to_string()
);

#[cfg(feature = "indexmap")]
const _: () = {
    use std::hash::{BuildHasher, Hash};

    use indexmap::{IndexMap, IndexSet};

    super::map::map!([S] IndexMap<K, V, S> where [K: Eq + Hash, S: BuildHasher + Default]);
    // Its order is kept, so it is written as a list is.
    super::list::collection!(
        [S] IndexSet<T, S> where [T: Eq + Hash, S: BuildHasher + Default], List, implied: &[Constraint::Unique],
        step: |index, _, _| crate::semantic::Step::Index(index),
        decode: |decoder, constraints| decoder.set::<T, Self>(Self::SHAPE, constraints, Self::len)
    );
};
