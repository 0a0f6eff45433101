//! The type's static descriptor.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::constraints::{self, Proofs};
use super::generics::Header;
use super::{blame, contract, held, rules};
use crate::model::{
    Body, Check, Data, Field, Model, OnFail, Presence, Style, Tagging, Test, Variant, Within, member_name,
};

/// The value of `SHAPE`, and the assertions that go beside the impls.
pub fn shape(model: &Model, header: &Header) -> (TokenStream, TokenStream) {
    let mut proofs = Proofs::default();
    let form = form(model, &mut proofs);
    let Model { name, examples, .. } = model;
    let (version, doc) = (option(model.version.as_ref().map(|version| quote!(#version))), doc(&model.doc));
    let (arguments, rules) = (&header.on_wire, model.checks.iter().map(|check| rule(check, model)));
    // A skipped field need not be a contract, so its type is known only by its spelling.
    let mut skipped = model.bodies().into_iter().flat_map(|(_, body)| &body.skipped);
    let skips_sensitive = skipped.any(|field| field.ty.to_token_stream().to_string().contains("Sensitive"));
    let value = quote! {
        &__p::Shape::Named(__p::Named {
            id: __p::TypeId::of::<Self>, name: #name, version: #version, doc: #doc,
            arguments: &[#(__p::shape_of::<#arguments>),*], rules: &[#(#rules),*],
            examples: &[#(|__layout| __p::example::<Self>(#examples, __layout)),*],
            skips_sensitive: #skips_sensitive, form: #form,
        })
    };
    let Proofs { typed, evaluated } = proofs;
    let own = super::local("__shape");
    if header.is_generic || evaluated.iter().any(|proof| proof.to_string().contains("Self")) {
        // These can be evaluated only for each use of the type, so `cargo check` may not reach them.
        let forced = (!header.is_generic).then(|| {
            let ident = &model.ident;
            quote!(const _: &__p::Shape = <#ident as __p::Declared>::SHAPE;)
        });
        return (
            quote!({ #typed let #own: &'static __p::Shape = #value; #(#evaluated;)* #own }),
            quote!(#forced),
        );
    }
    let ident = &model.ident;
    let assertions = evaluated.iter().map(|proof| {
        let reads_shape = proof.to_string().contains("__shape");
        let shape = reads_shape.then(|| quote!(let #own = <#ident as __p::Declared>::SHAPE;));
        quote!(const _: () = { #shape #proof };)
    });
    (quote!({ #typed #value }), assertions.collect())
}

fn option(value: Option<TokenStream>) -> TokenStream {
    value.map_or_else(|| quote!(__p::None), |value| quote!(__p::Some(#value)))
}

fn doc(doc: &Option<TokenStream>) -> TokenStream {
    doc.clone().unwrap_or_else(|| quote!(""))
}

/// `"name":`, as JSON.
fn key(name: &str) -> String {
    let escaped = name.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' | '\r' | '\t' => character.escape_default().to_string(),
        '\0'..' ' => format!("\\u{:04x}", u32::from(character)),
        _ => character.into(),
    });
    format!("\"{}\":", escaped.collect::<String>())
}

fn shape_of(ty: &TokenStream) -> TokenStream {
    quote!(__p::shape_of::<#ty>())
}

fn form(model: &Model, proofs: &mut Proofs) -> TokenStream {
    let wrapper = |ty, constraints, proofs: &mut Proofs| {
        let constraints = constraints::list(constraints, ty, proofs);
        let inner = shape_of(&contract(ty));
        quote!(__p::Form::Wrapper { inner: #inner, constraints: #constraints })
    };
    match &model.data {
        Data::Struct(own) => {
            let own = body(own, 0, None, proofs);
            quote!(__p::Form::Struct(#own))
        }
        Data::Wrapper(own) => wrapper(&own.fields[0].ty, &own.fields[0].constraints, proofs),
        Data::Via { ty, constraints } => wrapper(ty, constraints, proofs),
        Data::Enum { tagging, variants } => union(tagging, variants, proofs),
        Data::Refused => quote!(__p::Form::Wrapper { inner: &__p::Shape::Any, constraints: &[] }),
    }
}

fn union(tagging: &Tagging, variants: &[Variant], proofs: &mut Proofs) -> TokenStream {
    let plain = |name: &str| {
        let key = key(name);
        quote!(__p::Field::plain(#name, #key, || &__p::Shape::Any))
    };
    let (how, tag) = match tagging {
        Tagging::Names => (quote!(Names), None),
        Tagging::External => (quote!(External), None),
        Tagging::Internal(name) => {
            let tag = plain(name);
            (quote!(Internal(#tag)), Some(name.as_str()))
        }
        Tagging::Adjacent { tag, content } => {
            let (tag, content) = (plain(tag), plain(content));
            (quote!(Adjacent { tag: #tag, content: #content }), None)
        }
        Tagging::Untagged(span) => {
            let own = super::local("__shape");
            proofs
                .evaluated
                .extend(span.map(|span| quote_spanned!(blame(span)=> __p::assert_untagged(#own))));
            let shapes = variants.iter().map(|Variant { body, .. }| {
                option((body.style == Style::Newtype).then(|| shape_of(&held(&body.fields[0]))))
            });
            (quote!(Untagged(&[#(#shapes),*])), None)
        }
    };
    let described: Vec<_> = (variants.iter().enumerate())
        .map(|(index, Variant { ident, name, doc: own_doc, role, body: own })| {
            let (key, ident, own_doc) =
                (key(name), syn::ext::IdentExt::unraw(ident).to_string(), doc(own_doc));
            let role = option(role.map(|role| format_ident!("{role}")).map(|role| quote!(__p::Role::#role)));
            let own = body(own, index, tag, proofs);
            let quoted = key.len() - 1;
            quote!(__p::Variant {
                name: #name, key: #key, known: __p::Known::new(#key, #quoted), ident: #ident, doc: #own_doc,
                role: #role, body: #own,
            })
        })
        .collect();
    const FEW: usize = 12;
    let mut by_name: Vec<u16> = (0..variants.len() as u16).filter(|_| variants.len() > FEW).collect();
    by_name
        .sort_by_key(|&index| (variants[usize::from(index)].name.len(), &variants[usize::from(index)].name));
    quote!(__p::Form::Enum { tagging: __p::Tagging::#how, variants: &[#(#described),*], by_name: &[#(#by_name),*] })
}

fn body(body: &Body, index: usize, tag: Option<&str>, proofs: &mut Proofs) -> TokenStream {
    if body.style == Style::Unit && !body.ignore_unknown {
        return quote!(__p::Body::UNIT);
    }
    let fields: Vec<_> = body.fields.iter().map(|own| field(own, body.style, proofs)).collect();
    let flattened = body.fields.iter().rev().find_map(|field| {
        if let Presence::Flattened { span, .. } = field.presence { Some(span) } else { None }
    });
    if let Some(span) = flattened {
        let (own, tag) = (super::local("__shape"), option(tag.map(|tag| quote!(#tag))));
        proofs.evaluated.push(quote_spanned!(blame(span)=> __p::assert_keys_differ(#own, #index, #tag)));
    }
    let (style, ignore_unknown) = (format_ident!("{}", format!("{:?}", body.style)), body.ignore_unknown);
    quote!(__p::Body { style: __p::Style::#style, fields: &[#(#fields),*], ignore_unknown: #ignore_unknown })
}

fn field(field: &Field, style: Style, proofs: &mut Proofs) -> TokenStream {
    let ty = held(field);
    let constraints = constraints::list(&field.constraints, &field.ty, proofs);
    let has_key = style == Style::Record && !matches!(field.presence, Presence::Flattened { .. });
    let (name, key) = if has_key { (field.name.as_str(), key(&field.name)) } else { ("", String::new()) };
    let mut value = quote!(__p::field::<#ty>(#name, #key, #constraints));
    let ident = member_name(&field.member);
    value.extend((ident != name).then(|| quote!(.ident(#ident))));
    value.extend(field.doc.as_ref().map(|doc| quote!(.doc(#doc))));
    let presence = match &field.presence {
        Presence::Required => return value,
        Presence::Optional => quote!(Optional),
        Presence::Default(fallback) => {
            let source = fallback.source();
            quote!(Default(#source))
        }
        Presence::Flattened { span, by_key } => {
            let shape = shape_of(&ty);
            proofs.evaluated.push(quote_spanned!(blame(*span)=> __p::assert_flattens(#shape, #by_key)));
            quote!(Flattened(#shape))
        }
    };
    quote!(#value.presence(__p::Presence::#presence))
}

fn rule(check: &Check, model: &Model) -> TokenStream {
    let Check { name, message, source, .. } = check;
    // Most rules say little, and the rest comes from `Rule::PLAIN`.
    let mut parts = vec![quote!(name: #name, message: #message, source: #source)];
    parts.extend(check.variant.map(|index| index as u16).map(|index| quote!(variant: __p::Some(#index))));
    let field = check.field.filter(|_| !matches!(model.data, Data::Wrapper(_)));
    parts.extend(field.map(|index| index as u16).map(|index| quote!(field: __p::Some(#index))));
    if check.on_fail != OnFail::Repair {
        let on_fail = Ident::new(&format!("{:?}", check.on_fail), Span::call_site());
        parts.push(quote!(on_fail: __p::OnFail::#on_fail));
    }
    if !check.within.is_empty() {
        let within =
            check.within.iter().map(|step| if *step == Within::Items { quote!(Items) } else { quote!(Keys) });
        parts.push(quote!(within: &[#(__p::Within::#within),*]));
    }
    if let (Test::OneOf(code), true) = (&check.test, check.reveal) {
        parts.push(quote!(reveal: true));
        let values = (!code.reads_context).then(|| rules::revealed_values(model, check, code));
        parts.extend(values.map(|values| quote!(fixed_values: __p::Some(|| #values))));
    }
    if !check.constants.is_empty() {
        let (names, paths): (Vec<_>, Vec<_>) = check.constants.iter().cloned().unzip();
        parts.push(quote!(constants: &[#((#names, || __p::Mentioned(&#paths).in_words())),*]));
    }
    quote!(__p::Rule { #(#parts,)* ..__p::Rule::PLAIN })
}
