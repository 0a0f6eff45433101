//! Keys come from records, so there may be any number of them, of any length.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A sum that can take in another.
pub(super) trait Sum: Default {
    fn absorb(&mut self, other: &Self);
}

impl Sum for u64 {
    fn absorb(&mut self, other: &Self) {
        *self = self.saturating_add(*other);
    }
}

impl<K: Ord + Clone, V: Sum> Sum for BTreeMap<K, V> {
    fn absorb(&mut self, other: &Self) {
        other.iter().for_each(|(key, value)| self.entry(key.clone()).or_default().absorb(value));
    }
}

/// The start of `text`, in at most `bytes`.
pub(crate) fn cut(text: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(text.len())).rev().find(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

/// `name` in at most 100 bytes. Long names that start alike stay apart.
pub(super) fn bounded_name(name: &str) -> Cow<'_, str> {
    if name.len() <= 100 {
        return name.into();
    }
    format!("{}…{:08x}", cut(name, 89), crc32fast::hash(name.as_bytes())).into()
}

/// A sum for each of the `N` least keys, and one for all others.
///
/// A key that is among the least at the end was so all along, so the result does not depend on the order in
/// which sums were added or merged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Bounded<K, V, const N: usize> {
    /// In the order of the keys.
    kept: Vec<(K, V)>,
    rest: Option<V>,
}

impl<K, V, const N: usize> Default for Bounded<K, V, N> {
    fn default() -> Self {
        Self { kept: Vec::new(), rest: None }
    }
}

impl<K: Ord, V: Sum, const N: usize> Bounded<K, V, N> {
    /// The sum that `key` counts towards.
    pub fn entry(&mut self, key: K) -> &mut V {
        let index = match self.kept.binary_search_by(|(kept, _)| kept.cmp(&key)) {
            Ok(index) => index,
            Err(index) if index >= N => return self.rest.get_or_insert_default(),
            Err(index) => {
                for (_, evicted) in self.kept.drain(self.kept.len().min(N - 1)..) {
                    self.rest.get_or_insert_default().absorb(&evicted);
                }
                self.kept.insert(index, (key, V::default()));
                index
            }
        };
        &mut self.kept[index].1
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.kept.iter().map(|(key, value)| (key, value))
    }

    pub fn rest(&self) -> Option<&V> {
        self.rest.as_ref()
    }

    pub fn total(&self) -> V {
        let mut total = V::default();
        self.kept.iter().map(|(_, value)| value).chain(&self.rest).for_each(|value| total.absorb(value));
        total
    }
}

impl<K: Ord + Clone, V: Sum, const N: usize> Sum for Bounded<K, V, N> {
    fn absorb(&mut self, other: &Self) {
        other.iter().for_each(|(key, value)| self.entry(key.clone()).absorb(value));
        if let Some(rest) = &other.rest {
            self.rest.get_or_insert_default().absorb(rest);
        }
    }
}
