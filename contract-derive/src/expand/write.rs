//! `Reflect`: the fields, shown to the runtime's writers.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::{blame, local};
use crate::model::{Body, Data, Field, Model, Presence, Tagging, Variant, binding};

pub fn reflect(model: &Model) -> TokenStream {
    let (to, shape) = (local("__to"), quote!(<Self as __p::Declared>::SHAPE));
    let lend = |code| quote!(fn lend(&self, #to: &mut dyn __p::FnMut(__p::View<'_>)) { #code });
    let view = |code| quote!(#[inline] fn view(&self) -> __p::View<'_> { #code });
    let parts = |body: &Body, index: usize, reach: &dyn Fn(&Field) -> TokenStream| {
        let (index, fields) = (index as u16, body.fields.iter().map(|field| shown(field, reach(field))));
        quote!(#to(__p::View::Parts(#shape, #index, &[#(#fields),*])))
    };
    match &model.data {
        Data::Struct(body) => lend(parts(body, 0, &|Field { member, .. }| quote!(&self.#member))),
        Data::Wrapper(body) => {
            let member = &body.fields[0].member;
            let inner = shown(&body.fields[0], quote!(&self.#member));
            [view(quote!(#inner.view())), lend(quote!(#inner.lend(#to)))].into_iter().collect()
        }
        Data::Via { ty, .. } => {
            let converted = converted(ty);
            lend(quote!(__p::Of::<#ty>::show(&#converted).lend(#to)))
        }
        Data::Enum { tagging: Tagging::Names, variants } => {
            let arms = variants
                .iter()
                .zip(0u16..)
                .map(|(Variant { ident, .. }, index)| quote!(Self::#ident { .. } => #index));
            view(quote!(__p::View::Parts(#shape, match self { #(#arms,)* }, &[])))
        }
        Data::Enum { variants, .. } => {
            let arms = variants.iter().enumerate().map(|(index, variant)| {
                let (pattern, parts) = (
                    pattern(variant),
                    parts(&variant.body, index, &|field| {
                        quote::ToTokens::into_token_stream(binding(&field.member))
                    }),
                );
                quote!(#pattern => #parts)
            });
            lend(quote!(match self { #(#arms,)* }))
        }
        Data::Refused => view(quote!(__p::View::Null)),
    }
}

/// A pattern that binds each field of the variant.
pub fn pattern(Variant { ident, body, .. }: &Variant) -> TokenStream {
    let (members, names) = (body.members(), body.members().map(binding));
    quote!(Self::#ident { #(#members: #names),* })
}

/// `self` as the type that it is written through.
pub fn converted(ty: &syn::Type) -> TokenStream {
    let span = blame(syn::spanned::Spanned::span(ty));
    quote_spanned!(span=> <Self as __p::WrittenAs<#ty>>::written(self))
}

fn shown(Field { ty, presence, .. }: &Field, value: TokenStream) -> TokenStream {
    match presence {
        Presence::Optional => quote!(__p::Of::<#ty>::show_optional(#value)),
        _ => quote!(__p::Of::<#ty>::show(#value)),
    }
}
