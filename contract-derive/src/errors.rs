//! Collects every mistake, so that all are reported at once.

use std::cell::RefCell;
use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

#[derive(Default)]
pub struct Errors(RefCell<Vec<syn::Error>>);

impl Errors {
    pub fn at(&self, tokens: impl ToTokens, message: impl Display) {
        self.push(syn::Error::new_spanned(tokens, message));
    }

    /// As `at`, for a function that then has nothing to give.
    pub fn none<T>(&self, tokens: impl ToTokens, message: impl Display) -> Option<T> {
        self.at(tokens, message);
        None
    }

    pub fn push(&self, error: syn::Error) {
        self.0.borrow_mut().push(error);
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn into_tokens(self) -> TokenStream {
        let mut errors = self.0.into_inner();
        errors.sort_by_key(|error| {
            let span = error.span().unwrap();
            (span.line(), span.column())
        });
        errors.into_iter().map(syn::Error::into_compile_error).collect()
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let distances =
        candidates.into_iter().map(|candidate| (strsim::damerau_levenshtein(word, candidate), candidate));
    distances
        .min_by_key(|(distance, _)| *distance)
        .filter(|(distance, _)| *distance <= word.len().div_ceil(4))
        .map(|(_, near)| near)
}

/// "did you mean `x`?", or else all the candidates, as `plural` calls them.
pub fn suggestion(word: &str, candidates: &[&str], plural: &str) -> String {
    match nearest(word, candidates.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if candidates.is_empty() => format!("there are no {plural}"),
        None => format!("the {plural} are `{}`", candidates.join("`, `")),
    }
}
