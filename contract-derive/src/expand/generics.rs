//! The header of each impl. Bounds go on type parameters and never on field types, so recursion works.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericParam, Lifetime, Type};

use super::inner_type;
use crate::model::{Data, Fallback, Model, Presence};

pub struct Header {
    lifetimes: TokenStream,
    parameters: TokenStream,
    self_type: TokenStream,
    bounds: TokenStream,
    /// The type parameters, and their associated types, that stand on the wire.
    pub on_wire: Vec<TokenStream>,
    /// Those of them that are handed the type's own context.
    sharing_context: Vec<TokenStream>,
    type_parameters: Vec<Ident>,
    pub is_generic: bool,
}

/// Adds each of `parameters` that `tokens` use to `found`: as `T`, or as `T::Item`.
fn find_uses(tokens: TokenStream, parameters: &[Ident], found: &mut Vec<TokenStream>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is_colon = |token: &TokenTree| matches!(token, TokenTree::Punct(p) if p.as_char() == ':');
    for (at, token) in tokens.iter().enumerate() {
        let used = match (token, &tokens[at + 1..]) {
            (TokenTree::Group(group), _) => {
                find_uses(group.stream(), parameters, found);
                continue;
            }
            _ if at > 0 && is_colon(&tokens[at - 1]) => continue,
            (TokenTree::Ident(name), rest) if parameters.contains(name) => match rest {
                [TokenTree::Ident(word), ..] if word == "as" => continue,
                [colon, _, item, ..] if is_colon(colon) => quote!(#name::#item),
                _ => quote!(#name),
            },
            _ => continue,
        };
        if found.iter().all(|known| known.to_string() != used.to_string()) {
            found.push(used);
        }
    }
}

fn uses<'a>(types: impl IntoIterator<Item = &'a Type>, parameters: &[Ident]) -> Vec<TokenStream> {
    let mut found = Vec::new();
    if !parameters.is_empty() {
        types.into_iter().for_each(|ty| find_uses(ty.to_token_stream(), parameters, &mut found));
    }
    found
}

/// What the defaults and conversions of a generic type need, which serde too would ask for by itself.
fn implied_bounds(model: &Model, parameters: &[Ident]) -> TokenStream {
    if let Data::Via { ty, .. } = &model.data {
        return quote!(Self: __p::WrittenAs<#ty> + __p::TryFrom<#ty, Error: __p::Display>,);
    }
    let defaults = model.bodies().into_iter().flat_map(|(_, body)| {
        let given = body.fields.iter().filter_map(|field| {
            if let Presence::Default(default) = &field.presence { Some((&field.ty, default)) } else { None }
        });
        given.chain(body.skipped.iter().map(|skipped| (&skipped.ty, &skipped.value)))
    });
    let bounds = defaults.filter_map(|(ty, default)| match default {
        Fallback::OfType(_) if !uses([ty], parameters).is_empty() => Some(quote!(#ty: __p::Default,)),
        Fallback::OfStruct(whole) if matches!(**whole, Fallback::OfType(_)) => {
            Some(quote!(Self: __p::Default,))
        }
        _ => None,
    });
    bounds.collect()
}

impl Header {
    pub fn new(model: &Model) -> Self {
        let fields = model.bodies().into_iter().flat_map(|(_, body)| &body.fields);
        let mut types: Vec<_> = fields.map(|field| (&field.ty, field.projection.is_none())).collect();
        types.extend(
            inner_type(model).filter(|_| matches!(model.data, Data::Via { .. })).map(|ty| (ty, true)),
        );
        let all: Vec<_> = model.generics.type_params().map(|parameter| parameter.ident.clone()).collect();
        let on_wire = uses(types.iter().map(|(ty, _)| *ty), &all);
        let implied = (!all.is_empty()).then(|| implied_bounds(model, &all));

        let (mut lifetimes, mut parameters) = (TokenStream::new(), TokenStream::new());
        for parameter in &model.generics.params {
            match parameter {
                GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => {
                    lifetimes.extend(quote!(#lifetime: 'static,))
                }
                GenericParam::Type(syn::TypeParam { ident, bounds, .. }) => {
                    parameters.extend(quote!(#ident: #bounds,))
                }
                GenericParam::Const(syn::ConstParam { ident, ty, .. }) => {
                    parameters.extend(quote!(const #ident: #ty,))
                }
            }
        }
        let (ident, (_, arguments, written)) = (&model.ident, model.generics.split_for_impl());
        let written = written.iter().flat_map(|clause| &clause.predicates);
        Self {
            lifetimes,
            parameters,
            self_type: quote!(#ident #arguments),
            bounds: quote!(#(#written,)* #(#all: 'static,)* #(#on_wire: __p::Declared,)* #implied),
            on_wire,
            sharing_context: uses(types.iter().filter(|(_, shares)| *shares).map(|(ty, _)| *ty), &all),
            type_parameters: all,
            is_generic: !model.generics.params.is_empty(),
        }
    }

    /// `parameters` and `bounds` are added to the type's own, and each ends in a comma. Lifetimes come first.
    pub fn implement(
        &self,
        parameters: TokenStream,
        name: TokenStream,
        bounds: TokenStream,
        items: TokenStream,
    ) -> TokenStream {
        let Self { lifetimes, parameters: own, self_type, bounds: own_bounds, .. } = self;
        let clause =
            (!bounds.is_empty() || !own_bounds.is_empty()).then(|| quote!(where #own_bounds #bounds));
        quote! {
            #[automatically_derived]
            impl<#lifetimes #parameters #own> #name for #self_type #clause { #items }
        }
    }

    /// Bounds under which the type's parameters accept `context`.
    pub fn accepting(&self, context: &TokenStream) -> TokenStream {
        let parameters = &self.sharing_context;
        quote!(#(#parameters: __p::Accepts<#context>,)*)
    }

    /// Whether `ty` holds a type parameter, and so hands a context on.
    pub fn is_on_wire(&self, ty: &Type) -> bool {
        let own = Ident::new("Self", Span::call_site());
        !self.on_wire.is_empty() && !uses([ty], &[&self.type_parameters[..], &[own]].concat()).is_empty()
    }
}

/// The context type with a name for each lifetime in it, and those names.
pub fn name_lifetimes(tokens: TokenStream, names: &mut Vec<Lifetime>) -> TokenStream {
    let (mut out, mut tokens) = (TokenStream::new(), tokens.into_iter().peekable());
    while let Some(token) = tokens.next() {
        let is_quote = |token: &TokenTree| matches!(token, TokenTree::Punct(p) if p.as_char() == '\'' && p.spacing() == Spacing::Joint);
        let is_parentheses = |token: &TokenTree| matches!(token, TokenTree::Group(g) if g.delimiter() == Delimiter::Parenthesis);
        let written = match &token {
            // In `Fn(&str)`, a borrow lasts for the call.
            TokenTree::Ident(name) if name != "mut" && tokens.peek().is_some_and(is_parentheses) => {
                out.extend([token].into_iter().chain(tokens.next()));
                continue;
            }
            TokenTree::Group(group) => {
                let mut named = Group::new(group.delimiter(), name_lifetimes(group.stream(), names));
                named.set_span(group.span());
                named.to_tokens(&mut out);
                continue;
            }
            _ if is_quote(&token) => tokens.next().map(|name| name.to_string()),
            TokenTree::Punct(p) if p.as_char() == '&' && !tokens.peek().is_some_and(is_quote) => {
                token.to_tokens(&mut out);
                None
            }
            _ => {
                token.to_tokens(&mut out);
                continue;
            }
        };
        let name = written.filter(|name| name != "_").unwrap_or_else(|| format!("__context{}", names.len()));
        let lifetime = Lifetime::new(&format!("'{name}"), Span::call_site());
        lifetime.to_tokens(&mut out);
        if name != "static" && names.iter().all(|known| known.ident != name) {
            names.push(lifetime);
        }
    }
    out
}
