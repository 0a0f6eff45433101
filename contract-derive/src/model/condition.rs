//! A rule's `when`, as conditions that nest. So `let` chains work in every edition.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{BinOp, Expr};

use super::code::{Code, Scope, is_punct};
use crate::attrs::peel;
use crate::errors::Errors;

pub struct Condition {
    /// What follows `if`.
    pub tokens: TokenStream,
    /// Names that a `let` has bound to references into a field. Each is to be copied, where its type allows.
    pub lent: Vec<Ident>,
}

/// The operands of `&&`. `when` has been found sound already.
pub fn conditions(when: &Expr, scope: Scope<'_>) -> Vec<Condition> {
    let code = |expr| Code::new(expr, scope, &Errors::default()).map(|code| code.tokens);
    match peel(when) {
        Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
            [&both.left, &both.right].into_iter().flat_map(|part| conditions(part, scope)).collect()
        }
        Expr::Let(syn::ExprLet { let_token, pat, expr, .. }) => {
            // A field cannot be moved out of `&self`, so it is matched by reference.
            let lent = bindings(pat.to_token_stream()).filter(|_| is_own_field(expr)).unwrap_or_default();
            let (borrow, value) = ((!lent.is_empty()).then(|| quote!(&)), code(expr));
            vec![Condition { tokens: quote!(#let_token #pat = #borrow (#value)), lent }]
        }
        other => {
            let test = code(other);
            vec![Condition { tokens: quote!((#test)), lent: Vec::new() }]
        }
    }
}

fn is_own_field(expr: &Expr) -> bool {
    let Expr::Field(field) = peel(expr) else { return false };
    matches!(peel(&field.base), Expr::Path(base) if base.path.is_ident("self")) || is_own_field(&field.base)
}

/// The names that a pattern binds, unless it says how with `ref` or `mut`.
fn bindings(pattern: TokenStream) -> Option<Vec<Ident>> {
    let (tokens, mut names) = (pattern.into_iter().collect::<Vec<_>>(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1);
        match token {
            TokenTree::Group(group) => names.extend(bindings(group.stream())?),
            TokenTree::Ident(name) if name == "ref" || name == "mut" => return None,
            TokenTree::Ident(name) if name == "_" || name == "true" || name == "false" => {}
            TokenTree::Ident(_) if is_punct(next, ':') || is_punct(next, '!') => {}
            TokenTree::Ident(name) if !name.to_string().starts_with(char::is_uppercase) => {
                names.push(name.clone())
            }
            _ => {}
        }
    }
    names.sort();
    names.dedup();
    Some(names)
}
