//! The user's expressions: checked for the names that they use, and made fit to expand.

use proc_macro2::{Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, Lit, Member};

use super::origin::{Origin, is_repeatable, points_at_place};
use super::spelling::spelling;
use crate::attrs::{Attr, peel};
use crate::errors::{Errors, suggestion};
use crate::tokens::{field_access, flat, is_punct, is_qualified, is_word, unraw};

/// What an expression may name.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub has_context: bool,
    /// The fields that `self.` reaches.
    pub members: &'a [Member],
    /// Fields are then bound by a pattern, and `self.field` is rewritten to that binding.
    pub in_variant: bool,
    /// Whether those fields are on the wire, as they are not with `via`.
    pub is_on_wire: bool,
}

pub struct Code {
    pub tokens: TokenStream,
    pub origin: Origin,
    pub points_at_place: bool,
    pub is_repeatable: bool,
    pub reads_self: bool,
    pub reads_context: bool,
    /// The tokens in one spelling, whatever the compiler and the white space.
    pub source: String,
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// The local that holds a field of a variant.
pub fn binding(member: &Member) -> Ident {
    format_ident!("__field_{}", member_name(member), span = Span::mixed_site())
}

/// The expression of an attribute that is evaluated with no value and no context at hand.
pub fn standalone<'a>(attr: &'a Attr, errors: &Errors) -> Option<&'a Expr> {
    let (expr, scope) =
        (attr.expr()?, Scope { has_context: true, members: &[], in_variant: false, is_on_wire: false });
    match Code::new(expr, scope, &Errors::default()) {
        Some(code) if !code.reads_self && !code.reads_context => Some(expr),
        _ => errors.none(
            expr,
            format!("`{}` cannot read `self` or `ctx`; give a value that needs neither", attr.name),
        ),
    }
}

impl Code {
    pub fn new(expr: &Expr, scope: Scope<'_>, errors: &Errors) -> Option<Self> {
        let (written, before) = (expr.to_token_stream(), errors.count());
        let mut code = Self {
            tokens: TokenStream::new(),
            origin: Origin::of(expr),
            points_at_place: points_at_place(expr),
            is_repeatable: is_repeatable(expr),
            reads_self: false,
            reads_context: false,
            source: spelling(written.clone()),
        };
        code.tokens = code.rewrite(written, scope, errors);
        (errors.count() == before).then_some(code)
    }

    /// As `new`, where a string could only be code in quotes, as other crates take it.
    pub fn unquoted(expr: &Expr, scope: Scope<'_>, errors: &Errors) -> Option<Self> {
        if let Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) = peel(expr) {
            return errors.none(text, "this takes Rust code, not a string; leave out the quotes");
        }
        Self::new(expr, scope, errors)
    }

    /// For a value that is compared with a field. Nothing tells the compiler its type, and bare integers are `i32`.
    pub fn with_room_for_integers(self) -> Self {
        let is_untyped = |token: &TokenTree| match token {
            TokenTree::Literal(number) => {
                matches!(Lit::new(number.clone()), Lit::Int(number) if number.suffix().is_empty())
            }
            TokenTree::Ident(_) => is_word(token, &["vec", "iter", "into_iter"]),
            _ => true,
        };
        if flat(self.tokens.clone()).iter().all(is_untyped) {
            Self { tokens: widened(self.tokens), ..self }
        } else {
            self
        }
    }

    fn rewrite(&mut self, tokens: TokenStream, scope: Scope<'_>, errors: &Errors) -> TokenStream {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let (mut out, mut at) = (TokenStream::new(), 0);
        while let Some(token) = tokens.get(at) {
            // The expansion declares `self` and `ctx`, and a `macro_rules!` may have given the user's another hygiene.
            let ours = |name: &str| Ident::new(name, Span::call_site().located_at(token.span()));
            match token {
                TokenTree::Group(group) => {
                    let mut rewritten =
                        Group::new(group.delimiter(), self.rewrite(group.stream(), scope, errors));
                    rewritten.set_span(group.span());
                    rewritten.to_tokens(&mut out);
                }
                TokenTree::Ident(name) if name == "ctx" && !is_qualified(&tokens, at) => {
                    if !scope.has_context && !self.reads_context {
                        errors
                            .at(name, "`ctx` needs a context; add `#[contract(context = Type)]` to the type");
                    }
                    self.reads_context = true;
                    ours("ctx").to_tokens(&mut out);
                }
                TokenTree::Ident(name) if name == "self" && !is_punct(tokens.get(at + 1), ':') => {
                    self.reads_self = true;
                    match field_access(&tokens[at + 1..])
                        .and_then(|field| Some((field, scope.member(field, errors)?)))
                    {
                        Some((field, (member, further))) if scope.in_variant => {
                            let mut local = binding(member);
                            local.set_span(local.span().located_at(field.span()));
                            let further = further.iter();
                            out.extend(quote_spanned!(local.span()=> (*#local) #(.#further)*));
                            at += 2;
                        }
                        _ => ours("self").to_tokens(&mut out),
                    }
                }
                _ => token.to_tokens(&mut out),
            }
            at += 1;
        }
        out
    }
}

impl<'a> Scope<'a> {
    /// The field that `token` names, and the index that follows where `0.1` was lexed as one number.
    pub fn member(self, token: &TokenTree, errors: &Errors) -> Option<(&'a Member, Option<syn::Index>)> {
        let written = unraw(token);
        let (name, further) = written
            .split_once('.')
            .map_or((&*written, None), |(name, index)| (name, index.parse::<usize>().ok()));
        if let Some(member) = self.members.iter().find(|member| member_name(member) == name) {
            return Some((member, further.map(Into::into)));
        }
        let names: Vec<_> = self.members.iter().map(member_name).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        errors.none(token, format!("there is no field `{name}` here; {}", suggestion(name, &names, "fields")))
    }
}

/// `tokens`, with a suffix on each integer that is too large for an `i32`, or that is multiplied or shifted.
fn widened(tokens: TokenStream) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let widen = |(at, token): (usize, TokenTree)| {
        let mut wide = match &token {
            TokenTree::Group(group) => {
                TokenTree::from(Group::new(group.delimiter(), widened(group.stream())))
            }
            TokenTree::Literal(number) => {
                let Lit::Int(number) = Lit::new(number.clone()) else { return token };
                let grows = is_punct(tokens.get(at + 1), '*') || is_punct(tokens.get(at + 1), '<');
                let needs_room = grows || number.base10_parse::<i32>().is_err();
                match (needs_room, number.base10_parse(), number.base10_parse()) {
                    (true, Ok(signed), _) => Literal::i128_suffixed(signed).into(),
                    (true, _, Ok(unsigned)) => Literal::u128_suffixed(unsigned).into(),
                    _ => return token,
                }
            }
            _ => return token,
        };
        wide.set_span(token.span());
        wide
    };
    tokens.iter().cloned().enumerate().map(widen).collect()
}
