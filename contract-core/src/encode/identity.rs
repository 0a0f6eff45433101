//! When two values are the same JSON: `1` is `1.0`, and the order of keys means nothing.

use std::collections::HashMap;

use super::writer::Writer;
use super::{Reflect, View, with_view};
use crate::shape::Layout;

/// Twice the deepest that is ever read, so that only a value built in Rust is cut off.
const LEVELS: usize = 1024;

fn identity_within(view: View<'_>, budget: usize) -> String {
    let mut writer = Writer::new(String::new(), Layout::PLAIN, LEVELS);
    (writer.canonical, writer.budget) = (true, budget);
    writer.view(view);
    writer.out
}

/// A text that equal values, and no others, share.
pub(crate) fn identity(value: &(impl Reflect + ?Sized)) -> String {
    with_view(value, |view| identity_within(view, usize::MAX))
}

/// The identity, unless it is longer than `budget`. No more than that is written.
pub(crate) fn identity_up_to(value: &dyn Reflect, budget: usize) -> Option<String> {
    Some(with_view(value, |view| identity_within(view, budget))).filter(|text| text.len() <= budget)
}

#[inline]
pub(crate) fn same_value(a: &(impl Reflect + ?Sized), b: &(impl Reflect + ?Sized)) -> bool {
    match (a.view(), b.view()) {
        (View::Text(a), View::Text(b)) => a == b,
        (View::Unsigned(a), View::Unsigned(b)) => a == b,
        (View::Signed(a), View::Signed(b)) => a == b,
        (View::Boolean(a), View::Boolean(b)) => a == b,
        _ => identity(a) == identity(b),
    }
}

/// The first two equal items, as the earlier index and the later.
///
/// The item at `largest` is written only as far as the others reach. Without that, unique lists that nest
/// would be written again at every level.
pub(crate) fn first_repeat(items: &[&dyn Reflect], largest: usize) -> Option<(usize, usize)> {
    let others = items
        .iter()
        .enumerate()
        .map(|(index, item)| if index == largest { String::new() } else { identity(*item) });
    let mut identities: Vec<String> = others.collect();
    let budget = identities.iter().map(String::len).max()?;
    identities[largest] = with_view(items[largest], |view| identity_within(view, budget));
    let mut seen = HashMap::with_capacity(items.len());
    identities.iter().enumerate().find_map(|(index, identity)| Some((seen.insert(identity, index)?, index)))
}
