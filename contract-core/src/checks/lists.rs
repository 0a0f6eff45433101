//! Checks on the items of a list.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};

use super::Objection;

/// No two items have the same key.
///
/// ```
/// use contract_core::checks::unique_by;
///
/// let lines = [("A-1", 2), ("B-7", 1), ("A-1", 5)];
/// let objection = unique_by(&lines, |line| line.0).unwrap_err();
/// assert_eq!(objection.to_string(), "the items at [0] and [2] have the same key");
/// ```
pub fn unique_by<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl FnMut(T) -> K,
) -> Result<(), Objection> {
    let mut seen = HashMap::new();
    for (index, key) in items.into_iter().map(key).enumerate() {
        if let Some(first) = seen.insert(key, index) {
            return Err(Objection::repair(format!("the items at [{first}] and [{index}] have the same key")));
        }
    }
    Ok(())
}

/// The keys never go down. For the other direction, wrap the key in [`Reverse`](std::cmp::Reverse).
///
/// ```
/// use std::cmp::Reverse;
/// use contract_core::checks::sorted_by;
///
/// let scores = [0.9, 0.9, 0.4];
/// assert!(sorted_by(&scores, |score| Reverse(score)).is_ok());
/// assert!(sorted_by(&scores, |score| score).is_err());
/// ```
pub fn sorted_by<T, K: PartialOrd>(
    items: impl IntoIterator<Item = T>,
    key: impl FnMut(T) -> K,
) -> Result<(), Objection> {
    let mut previous: Option<K> = None;
    for (index, key) in items.into_iter().map(key).enumerate() {
        if previous.is_some_and(|previous| previous.partial_cmp(&key).is_none_or(|order| order.is_gt())) {
            return Err(Objection::repair(format!("the item at [{index}] is out of order")));
        }
        previous = Some(key);
    }
    Ok(())
}

/// Each id in `source` stands once among `ids`, in any order, and no other does.
///
/// The two may differ in type where they compare and hash alike, as `&String` and `&str` do. An id that
/// `source` has twice is needed twice.
///
/// ```
/// use contract_core::checks::covers;
///
/// let answered = vec!["b".to_owned(), "b".to_owned()];
/// assert_eq!(
///     covers(&answered, ["a", "b"]).unwrap_err().to_string(),
///     "each source record must be covered once: 1 missing (at [0] in the source); 1 doubled (at [1])",
/// );
/// ```
pub fn covers<Id, SourceId>(
    ids: impl IntoIterator<Item = Id>,
    source: impl IntoIterator<Item = SourceId>,
) -> Result<(), Objection>
where
    Id: Hash + PartialEq<SourceId>,
    SourceId: Hash + Eq,
{
    // Keyed by the hash, since a map's own look-up takes only types that its key can be borrowed as.
    let hasher = RandomState::new();
    let mut uncovered: HashMap<u64, Vec<(SourceId, Vec<usize>)>> = HashMap::new();
    for (index, id) in source.into_iter().enumerate() {
        let alike = uncovered.entry(hasher.hash_one(&id)).or_default();
        match alike.iter_mut().find(|(known, _)| *known == id) {
            Some((_, positions)) => positions.push(index),
            None => alike.push((id, vec![index])),
        }
    }
    let (mut extra, mut doubled) = (Vec::new(), Vec::new());
    for (index, id) in ids.into_iter().enumerate() {
        let mut alike = uncovered.get_mut(&hasher.hash_one(&id)).into_iter().flatten();
        match alike.find(|(known, _)| id == *known).map(|(_, positions)| positions.pop()) {
            None => extra.push(index),
            Some(None) => doubled.push(index),
            Some(Some(_)) => {}
        }
    }
    let mut missing: Vec<_> =
        uncovered.into_values().flatten().flat_map(|(_, positions)| positions).collect();
    missing.sort_unstable();
    let faults: Vec<_> =
        [(missing, "missing", " in the source"), (extra, "extra", ""), (doubled, "doubled", "")]
            .iter()
            .filter(|(positions, ..)| !positions.is_empty())
            .map(|(positions, fault, list)| {
                format!("{} {fault} (at {}{list})", positions.len(), first_few(positions))
            })
            .collect();
    if faults.is_empty() {
        return Ok(());
    }
    Err(Objection::repair(format!("each source record must be covered once: {}", faults.join("; "))))
}

fn first_few(positions: &[usize]) -> String {
    const MOST: usize = 10;
    let shown: Vec<_> = positions.iter().take(MOST).map(|position| format!("[{position}]")).collect();
    shown.join(", ") + if positions.len() > MOST { ", …" } else { "" }
}
