//! `quote_of`: finding a value in a source.

use std::collections::{HashMap, HashSet};

use super::origin::{Address, Holder};
use super::place::is_blank;
use super::{Checker, Origin, Place, RuleId};
use crate::encode::{Reflect, View, to_json, with_view};
use crate::supports::{IsText, Leaf};

/// For each rule and source: the source's words, in the normal form of the field's type.
pub(super) type Words = HashMap<(RuleId, Address), HashSet<String>>;

impl Place {
    #[inline]
    pub fn quote_of<T, Source>(
        self,
        checker: &mut Checker,
        index: usize,
        value: &T,
        source: &Source,
        origin: Origin,
    ) where
        T: Reflect + IsText,
        Source: Reflect + IsText + ?Sized,
    {
        let stands = with_view(value, |quote| {
            with_view(source, |view| match (quote, view) {
                (View::Text(quote), View::Text(text)) => {
                    let stays =
                        origin.keeps(Some(Holder::of(source)), text) && !matches!(source.view(), View::Lent);
                    !is_blank(quote)
                        && (checker.caches.get_or_insert_default().quotes.contains(text, quote, stays)
                            || (T::LEAF.has_spellings()
                                && self.is_spelt_in(checker, index, T::LEAF, quote, text, stays)))
                }
                (quote, _) => matches!(quote, View::Null),
            })
        });
        if !stands {
            self.broke(checker, index);
        }
    }

    /// Whether a word of `source` reads as the value whose normal form is `quote`. The reply's own spelling is gone.
    fn is_spelt_in(
        self,
        checker: &mut Checker,
        index: usize,
        leaf: Leaf,
        quote: &str,
        source: &str,
        stays: bool,
    ) -> bool {
        let quote = to_json(&quote);
        let mut normal = words(source).map(|word| leaf.normal(to_json(&word)));
        if !stays {
            return normal.any(|word| word == quote);
        }
        let known =
            checker.caches.get_or_insert_default().words.entry((self.rule_id(index), Address::of(source)));
        known.or_insert_with(|| normal.collect()).contains(&quote)
    }
}

/// What stands between spaces, quotes and brackets, and what follows a label in that, as in `id=…`.
fn words(source: &str) -> impl Iterator<Item = &str> {
    let parts =
        source.split(|character: char| character.is_whitespace() || "\"'`<>()[]{}|".contains(character));
    let parts = parts.map(|part| part.trim_end_matches(['.', ',', ';', ':', '!', '?']));
    let unlabelled = |part| str::split_once(part, ['=', ':', '#']).map(|(_, rest)| rest);
    parts.flat_map(move |part| [Some(part), unlabelled(part)]).flatten().filter(|word| !word.is_empty())
}
