//! `decode`: slots for the runtime to fill, and the value that is built from them.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Index, Member};

use super::{blame, contract, ends, held, local};
use crate::attrs::peel;
use crate::model::{Body, Data, Fallback, Field, Model, Presence, Tagging, binding};

pub fn decode(model: &Model) -> TokenStream {
    let (decoder, constraints, shape) =
        (local("__decoder"), local("__constraints"), quote!(<Self as __p::Declared>::SHAPE));
    let read = match &model.data {
        Data::Struct(body) => fields(body, &quote!(Self), |slots| quote!(#decoder.fields(#shape, #slots))),
        Data::Wrapper(body) => {
            let (field, value) = (&body.fields[0], build(body, &quote!(Self)));
            let (ty, name) = (held(field), binding(&field.member));
            quote!(#decoder.wrapped::<#ty>(#shape, #constraints).map(|#name| #value))
        }
        Data::Via { ty, .. } => {
            let span = blame(syn::spanned::Spanned::span(ty));
            let ty = contract(ty);
            quote_spanned!(span=> #decoder.converted::<#ty, Self>(#shape, #constraints))
        }
        Data::Enum { tagging: Tagging::Names, variants } => {
            let arms = variants.iter().enumerate().map(|(index, variant)| {
                let ident = &variant.ident;
                let (pattern, value) =
                    (index_pattern(index, variants.len()), build(&variant.body, &quote!(Self::#ident)));
                quote!(#pattern => #value)
            });
            quote!(__p::Some(match #decoder.name(#shape)? { #(#arms,)* }))
        }
        Data::Enum { variants, .. } => {
            let opened = local("__opened");
            let arms = variants.iter().enumerate().map(|(index, variant)| {
                let (ident, pattern) = (&variant.ident, index_pattern(index, variants.len()));
                let read = fields(
                    &variant.body,
                    &quote!(Self::#ident),
                    |slots| quote!(#decoder.variant(#opened, #index, #slots)),
                );
                quote!(#pattern => { #read })
            });
            quote!(let #opened = #decoder.choose(#shape)?; match #opened.index { #(#arms)* })
        }
        Data::Refused => quote!(__p::None),
    };
    quote!(fn decode(#decoder: &mut __p::Decoder<'_>, #constraints: &[__p::Constraint]) -> __p::Option<Self> { #read })
}

fn index_pattern(index: usize, count: usize) -> TokenStream {
    if index + 1 == count { quote!(_) } else { quote!(#index) }
}

fn fields(body: &Body, path: &TokenStream, read: impl FnOnce(TokenStream) -> TokenStream) -> TokenStream {
    let (slots, value) = (local("__slots"), build(body, path));
    if body.fields.is_empty() {
        let read = read(quote!([]));
        return quote!(#read; __p::Some(#value));
    }
    let (empty, filled): (Vec<_>, Vec<_>) = (body.fields.iter())
        .map(|field| {
            let (ty, name) = (held(field), binding(&field.member));
            match &field.presence {
                Presence::Default(default) => {
                    let default = fallback(default, &field.member);
                    (
                        quote!(__p::Defaulted::<#ty>(__p::None, || #default)),
                        quote!(__p::Defaulted(__p::Some(#name), _)),
                    )
                }
                Presence::Optional => (quote!(__p::None::<#ty>), quote!(#name)),
                Presence::Required | Presence::Flattened { .. } => {
                    (quote!(__p::None::<#ty>), quote!(__p::Some(#name)))
                }
            }
        })
        .unzip();
    let lent = body.fields.iter().zip((0..).map(Index::from)).map(|(field, index)| {
        let (first, last) = ends(&field.ty);
        let slot = quote_spanned!(last=> (#slots.#index));
        quote_spanned!(first=> &mut #slot)
    });
    let read = read(quote!([#(#lent),*]));
    let can_lack = body.fields.iter().any(|field| !matches!(field.presence, Presence::Optional));
    let otherwise = can_lack.then(|| quote!(_ => __p::None));
    quote! {
        let mut #slots = (#(#empty,)*);
        #read;
        match #slots { (#(#filled,)*) => __p::Some(#value), #otherwise }
    }
}

/// The value, from the locals that its fields are bound to.
fn build(body: &Body, path: &TokenStream) -> TokenStream {
    let read = body.fields.iter().map(|Field { member, ty, presence, .. }| {
        let name = binding(member);
        let is_optional = matches!(presence, Presence::Optional);
        (member, if is_optional { quote!(__p::Of::<#ty>::from_slot(#name)) } else { quote!(#name) })
    });
    let skipped =
        body.skipped.iter().map(|skipped| (&skipped.member, fallback(&skipped.value, &skipped.member)));
    let (members, values): (Vec<_>, Vec<_>) = read.chain(skipped).unzip();
    quote!(#path { #(#members: #values),* })
}

fn fallback(default: &Fallback, member: &Member) -> TokenStream {
    match default {
        Fallback::OfType(span) => quote_spanned!(blame(*span)=> __p::HasDefault::default()),
        Fallback::Refused => quote!(::core::unreachable!()),
        Fallback::Expr(literal) if is_scalar_literal(literal) => {
            quote_spanned!(blame(syn::spanned::Spanned::span(literal))=> __p::FromLiteral::from_literal(#literal))
        }
        Fallback::Expr(expr) => quote!(#expr),
        Fallback::Function(function) => quote!(#function()),
        Fallback::OfStruct(whole) => {
            let (whole, name) = (fallback(whole, member), local("__whole"));
            quote!({ let #name: Self = #whole; #name.#member })
        }
    }
}

fn is_scalar_literal(expr: &syn::Expr) -> bool {
    match peel(expr) {
        syn::Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => is_scalar_literal(expr),
        syn::Expr::Lit(literal) => !matches!(literal.lit, syn::Lit::ByteStr(_) | syn::Lit::CStr(_)),
        _ => false,
    }
}
