//! The invisible groups that `macro_rules!` puts around an `$e:expr`. The compiler ignores them in what a derive
//! gives back, so each that matters becomes parentheses.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Expr;
use syn::parse::Parse;

use crate::tokens::{is_group, is_punct};

/// `syntax`, with the same meaning and no need of invisible groups.
pub fn regrouped<T: Parse + ToTokens>(syntax: T) -> T {
    let mut is_changed = false;
    let tokens = regroup(syntax.to_token_stream(), &mut is_changed);
    if is_changed { syn::parse2(tokens).unwrap_or(syntax) } else { syntax }
}

fn regroup(tokens: TokenStream, is_changed: &mut bool) -> TokenStream {
    let (tokens, mut out) = (tokens.into_iter().collect::<Vec<_>>(), TokenStream::new());
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            token.to_tokens(&mut out);
            continue;
        };
        let (inner, mut delimiter, mut span) =
            (regroup(group.stream(), is_changed), group.delimiter(), group.span());
        if delimiter == Delimiter::None
            && let Ok(expr) = syn::parse2(inner.clone())
        {
            *is_changed = true;
            if !needs_parentheses(&expr, tokens[..at].last(), &tokens[at + 1..]) {
                out.extend(inner);
                continue;
            }
            // They are ours, so no lint calls them unused.
            (delimiter, span) = (Delimiter::Parenthesis, Span::call_site().located_at(span));
        }
        let mut group = Group::new(delimiter, inner);
        group.set_span(span);
        group.to_tokens(&mut out);
    }
    out
}

fn needs_parentheses(expr: &Expr, before: Option<&TokenTree>, after: &[TokenTree]) -> bool {
    let ends_item =
        |token: Option<&TokenTree>| token.is_none() || is_punct(token, ',') || is_punct(token, ';');
    let is_called = is_group(after.first(), Delimiter::Parenthesis);
    let has_suffix = is_called
        || is_group(after.first(), Delimiter::Bracket)
        || is_punct(after.first(), '?')
        || (is_punct(after.first(), '.') && !is_punct(after.get(1), '.'));
    match expr {
        _ if ends_item(before) && ends_item(after.first()) => false,
        Expr::Array(_)
        | Expr::Call(_)
        | Expr::Index(_)
        | Expr::Let(_)
        | Expr::Macro(_)
        | Expr::MethodCall(_)
        | Expr::Paren(_)
        | Expr::Path(_)
        | Expr::Repeat(_)
        | Expr::Try(_)
        | Expr::Tuple(_) => false,
        Expr::Field(_) => is_called,
        Expr::Lit(literal) => has_suffix && literal.to_token_stream().to_string().starts_with('-'),
        // `-5` may be the end of a range in a pattern, where parentheses are not allowed.
        Expr::Unary(_) | Expr::Reference(_) => has_suffix,
        // It may be the body of an `if`.
        Expr::Block(_) => before.is_none() || has_suffix,
        _ => true,
    }
}
