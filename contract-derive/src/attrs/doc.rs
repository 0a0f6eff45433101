//! Doc comments as descriptions.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, Lit, Meta};

use super::peel;

/// The doc comment, as a string literal or a `concat!`.
pub fn comment(attributes: &[Attribute]) -> Option<TokenStream> {
    let docs = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => Some(peel(&pair.value)),
        _ => None,
    });
    let docs: Vec<_> = docs.collect();
    let literal = |doc: &&Expr| match doc {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(without_margin(text.value())),
        _ => None,
    };
    let Some(texts) = docs.iter().map(literal).collect::<Option<Vec<_>>>() else {
        return Some(quote!(::core::concat!(#(#docs, "\n"),*)));
    };
    let text = texts.join("\n");
    let lines: Vec<_> = text.lines().map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end()).collect();
    Some(lines.join("\n").trim()).filter(|text| !text.is_empty()).map(ToTokens::into_token_stream)
}

/// A `/** … */` comment as `///` would give it: without its column of stars, or else the indent of the code.
fn without_margin(text: String) -> String {
    let Some((first, rest)) = text.split_once('\n') else { return text };
    let filled = || rest.lines().filter(|line| !line.trim().is_empty());
    let has_stars = filled().all(|line| line.trim_start().starts_with('*'));
    let indent =
        filled().map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0);
    let lines = rest.lines().map(|line| match line.trim_start().strip_prefix('*') {
        Some(starred) if has_stars => starred.to_owned(),
        _ => format!(" {}", line.get(indent..).unwrap_or_default()),
    });
    [first.to_owned()].into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}
