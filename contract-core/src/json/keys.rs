//! Finding a key that an object holds twice.

use std::borrow::Cow;
use std::collections::HashMap;

use super::Span;

/// The keys seen so far in one object.
#[derive(Default)]
pub(crate) struct KeySet<'a> {
    few: Vec<(Cow<'a, str>, Span)>,
    many: Option<HashMap<Cow<'a, str>, Span>>,
}

impl<'a> KeySet<'a> {
    /// Up to here, comparing with each key is quicker than hashing.
    const FEW: usize = 16;

    /// Adds a key, or gives the span where it stood before.
    pub fn insert(&mut self, key: Cow<'a, str>, span: Span) -> Option<Span> {
        if self.few.len() == Self::FEW {
            self.many = Some(self.few.drain(..).collect());
        }
        if let Some(many) = &mut self.many {
            return many.insert(key, span);
        }
        let earlier = self.few.iter().find(|(seen, _)| *seen == key).map(|(_, span)| span.clone());
        self.few.push((key, span));
        earlier
    }
}
