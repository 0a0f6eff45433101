//! From the model to code: one descriptor, and a few typed lines for each field.
//!
//! Every runtime name is reached through `__p`, and every local is hygienic, so that nothing of the user's can
//! shadow either.

mod constraints;
mod descriptor;
mod generics;
mod read;
mod rules;
mod write;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;

use crate::model::{Data, Field, Model, Presence, Tagging};
use generics::Header;

/// A local of the expansion.
fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// A span that points at the user's token, and that lints still know as ours.
fn blame(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// The first and the last token of a type. An error about code that starts and ends with their spans points at it.
fn ends(ty: &Type) -> (Span, Span) {
    let mut spans = ty.to_token_stream().into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    (first, spans.last().unwrap_or(first))
}

/// `<ty as through>::Type`, with the span of `ty`. See the runtime's `member` module.
fn named_through(ty: &Type, through: TokenStream) -> TokenStream {
    let (first, last) = ends(ty);
    let (open, item) = (quote_spanned!(first=> <), Ident::new("Type", last));
    quote!(#open #ty as __p::#through>::#item)
}

/// A type that must be a contract.
fn contract(ty: &Type) -> TokenStream {
    named_through(ty, quote!(Member))
}

/// The type that a field's key holds.
fn held(field: &Field) -> TokenStream {
    match field.presence {
        Presence::Optional => named_through(&field.ty, quote!(OptionalMember)),
        _ => contract(&field.ty),
    }
}

/// The type that a wrapper stands for.
fn inner_type(model: &Model) -> Option<&Type> {
    match &model.data {
        Data::Wrapper(body) => Some(&body.fields[0].ty),
        Data::Via { ty, .. } => Some(ty),
        _ => None,
    }
}

pub fn expand(model: &Model) -> TokenStream {
    let runtime = model.runtime.as_ref().map_or_else(|| quote!(::contract_core), |path| quote!(#path));
    let header = Header::new(model);
    let (shape, assertions) = descriptor::shape(model, &header);
    let (decode, reflect) = (read::decode(model), write::reflect(model));
    let declared = header.implement(
        quote!(),
        quote!(__p::Declared),
        quote!(),
        quote! {
            const SHAPE: &'static __p::Shape = #shape;
            #decode
        },
    );
    let reflect = header.implement(quote!(), quote!(__p::Reflect), quote!(), reflect);
    let (accepts, abilities, foreign) =
        (rules::accepts(model, &header), abilities(model, &header), foreign_traits(model, &header));
    quote! {
        #[allow(deprecated)]
        const _: () = {
            use #runtime::__private::{self as __p, fallbacks::*};
            #declared #reflect #accepts #abilities #foreign #assertions
        };
    }
}

/// What attributes may be put on a field of this type.
fn abilities(model: &Model, header: &Header) -> TokenStream {
    let marker = |ability| header.implement(quote!(), quote!(__p::Supports<#ability>), quote!(), quote!());
    let Some(inner) = inner_type(model) else {
        return match model.data {
            Data::Enum { tagging: Tagging::Names, .. } => {
                [quote!(__p::Compare<__p::Text>), quote!(__p::Key)].into_iter().map(marker).collect()
            }
            _ => marker(quote!(__p::Compare<__p::Other>)),
        };
    };
    let supports = quote!(__p::Supports<__Ability>);
    let read_as = matches!(model.data, Data::Via { .. }).then(|| quote!(.read_as::<Self>()));
    let leaf = quote!(const LEAF: __p::Leaf = <#inner as #supports>::LEAF #read_as;);
    let mut all = header.implement(quote!(__Ability,), supports.clone(), quote!(#inner: #supports,), leaf);
    if let Data::Wrapper(body) = &model.data {
        let (member, checker, check) = (&body.fields[0].member, local("__checker"), local("__check"));
        for (name, method) in [
            (quote!(__p::HasItems<__Item>), quote!(each_item)),
            (quote!(__p::HasKeys<__Item>), quote!(each_key)),
        ] {
            all.extend(header.implement(quote!(__Item,), name.clone(), quote!(#inner: #name,), quote! {
                fn #method(&self, #checker: &mut __p::Checker, #check: impl __p::FnMut(&__Item, &mut __p::Checker)) {
                    <#inner as #name>::#method(&self.#member, #checker, #check)
                }
            }));
        }
    }
    all
}

/// serde's and schemars' traits.
fn foreign_traits(model: &Model, header: &Header) -> TokenStream {
    let (mut all, to) = (TokenStream::new(), local("__to"));
    if !model.omits.serialize {
        all.extend(header.implement(
            quote!(),
            quote!(__p::Serialize),
            quote!(),
            quote! {
                fn serialize<__S: __p::Serializer>(&self, #to: __S) -> __p::Result<__S::Ok, __S::Error> {
                    __p::serialize(self, #to)
                }
            },
        ));
    }
    if !model.omits.deserialize && model.context.is_none() && model.generics.lifetimes().next().is_none() {
        let bounds = header.accepting(&quote!(__p::NoContext));
        all.extend(header.implement(
            quote!('__de,),
            quote!(__p::Deserialize<'__de>),
            bounds,
            quote! {
                fn deserialize<__D: __p::Deserializer<'__de>>(#to: __D) -> __p::Result<Self, __D::Error> {
                    __p::deserialize(#to)
                }
            },
        ));
    }
    if !model.omits.json_schema {
        all.extend(header.implement(
            quote!(),
            quote!(__p::JsonSchema),
            quote!(),
            quote! {
                #[inline]
                fn schema_name() -> __p::Name {
                    __p::schema_name(<Self as __p::Declared>::SHAPE)
                }
                #[inline]
                fn schema_id() -> __p::Name {
                    __p::Name::Borrowed(__p::type_name::<Self>())
                }
                #[inline]
                fn json_schema(#to: &mut __p::SchemaGenerator) -> __p::Schema {
                    __p::for_schemars(<Self as __p::Declared>::SHAPE, #to)
                }
            },
        ));
    }
    all
}
