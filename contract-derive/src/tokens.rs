//! Questions about tokens.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

pub fn is_punct(token: Option<&TokenTree>, character: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == character)
}

pub fn is_group(token: Option<&TokenTree>, delimiter: Delimiter) -> bool {
    matches!(token, Some(TokenTree::Group(group)) if group.delimiter() == delimiter)
}

pub fn is_word(token: &TokenTree, words: &[&str]) -> bool {
    matches!(token, TokenTree::Ident(name) if words.iter().any(|word| name == word))
}

/// Whether `tokens` begin with `::`.
pub fn starts_with_colons(tokens: &[TokenTree]) -> bool {
    is_punct(tokens.first(), ':') && is_punct(tokens.get(1), ':')
}

/// Whether the token at `at` follows a `.` or a `::`, and so is no variable.
pub fn is_qualified(tokens: &[TokenTree], at: usize) -> bool {
    let back = |steps: usize| at.checked_sub(steps).and_then(|index| tokens.get(index));
    (is_punct(back(1), '.') && !is_punct(back(2), '.')) || (is_punct(back(1), ':') && is_punct(back(2), ':'))
}

/// The field that `tokens` begin by reading, as in `.name` or `.0`, unless that is a method.
pub fn field_access(tokens: &[TokenTree]) -> Option<&TokenTree> {
    let [dot, name @ (TokenTree::Ident(_) | TokenTree::Literal(_)), rest @ ..] = tokens else { return None };
    let is_call = is_group(rest.first(), Delimiter::Parenthesis) || starts_with_colons(rest);
    (is_punct(Some(dot), '.') && !is_call).then_some(name)
}

pub fn unraw(token: &TokenTree) -> String {
    let text = token.to_string();
    if let TokenTree::Ident(_) = token { text.trim_start_matches("r#").to_owned() } else { text }
}

/// Every token that is no group, however deep it stands.
pub fn flat(tokens: TokenStream) -> Vec<TokenTree> {
    let parts = tokens.into_iter().flat_map(|token| {
        if let TokenTree::Group(group) = token { flat(group.stream()) } else { vec![token] }
    });
    parts.collect()
}
