//! Enums: how they are tagged, and their variants.

use proc_macro2::{Ident, Span, TokenStream};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::body::Surroundings;
use super::case::Case;
use super::{Body, Builder, Data, Presence, Style, ignores_unknown, refuse_opening};
use crate::attrs::Attrs;
use crate::attrs::keys::VARIANT;
use crate::errors::Errors;

pub enum Tagging {
    /// Every variant is a unit, written as its name.
    Names,
    External,
    Internal(String),
    Adjacent {
        tag: String,
        content: String,
    },
    /// With the key to blame, unless the variants have been found to clash already.
    Untagged(Option<Span>),
}

pub struct Variant {
    pub ident: Ident,
    pub name: String,
    pub doc: Option<TokenStream>,
    /// The name of the runtime's `Role` variant.
    pub role: Option<&'static str>,
    pub body: Body,
}

const ROLES: [(&str, &str); 4] =
    [("success", "Success"), ("abstention", "Abstention"), ("refusal", "Refusal"), ("error", "Error")];

fn tagging(attrs: &Attrs, errors: &Errors) -> Tagging {
    let (tag, content) = (attrs.string("tag", errors), attrs.string("content", errors));
    match (attrs.one("untagged", errors), tag, content) {
        (Some(untagged), None, None) => return Tagging::Untagged(Some(untagged.key.span())),
        (Some(untagged), ..) => {
            errors.at(&untagged.key, "`untagged` contradicts `tag` and `content`; keep one way of tagging")
        }
        (None, Some(tag), None) => return Tagging::Internal(tag.value()),
        (None, Some(tag), Some(content)) if tag.value() == content.value() => {
            errors.at(content, "`tag` and `content` need different keys")
        }
        (None, Some(tag), Some(content)) => {
            return Tagging::Adjacent { tag: tag.value(), content: content.value() };
        }
        (None, None, Some(content)) if errors.count() == 0 => {
            errors.at(content, "`content` needs `tag` beside it, as in `tag = \"type\"`")
        }
        (None, None, _) => {}
    }
    Tagging::External
}

impl Builder<'_> {
    pub(super) fn union(
        &mut self,
        ident: &Ident,
        data: &syn::DataEnum,
        attrs: &Attrs,
        doubtful: bool,
    ) -> Data {
        let errors = self.errors;
        if data.variants.is_empty() {
            errors.at(ident, "an enum without variants has no value that could pass; give it one");
            return Data::Refused;
        }
        let mut tagging = tagging(attrs, errors);
        let (case, field_case) =
            (Case::given(attrs, "rename_all", errors), Case::given(attrs, "rename_all_fields", errors));
        let ignore_unknown = ignores_unknown(attrs, errors);
        // A tag stands in an object, which any variant can open.
        let has_tag = attrs.all().any(|attr| attr.name == "tag") || doubtful;
        let (mut variants, mut names) = (Vec::<Variant>::new(), std::collections::HashMap::new());
        for (index, declared) in data.variants.iter().enumerate() {
            let before = errors.count();
            let own = Attrs::parse(&declared.attrs, VARIANT, self.omits.json_schema, errors);
            let around = Surroundings {
                attrs: &own,
                variant: Some(index),
                doubtful: errors.count() > before,
                case: Case::given(&own, "rename_all", errors).or(field_case),
                ignore_unknown: ignore_unknown || ignores_unknown(&own, errors),
            };
            let mut body = self.body(&declared.fields, &around);
            let tag = if let Tagging::Internal(tag) = &tagging { Some(tag.as_str()) } else { None };
            if body.style == Style::Record {
                body.check_keys(tag, errors);
            } else if tag.is_some() {
                share_object(&mut body, declared, errors);
            }
            if !has_tag && body.style != Style::Record {
                refuse_opening(&own, "this variant has no keys of its own", errors);
            }
            let (rename, written) = (own.string("rename", errors), declared.ident.unraw().to_string());
            let name = rename.as_ref().map_or_else(
                || case.map_or(written.clone(), |case| case.of_variant(&written)),
                syn::LitStr::value,
            );
            if let Some(owner) = names.insert(name.clone(), written) {
                let span = rename.map_or_else(|| declared.ident.span(), |rename| rename.span());
                let message = format!(
                    "the name \"{name}\" is taken by the variant `{owner}`; give one of them another with `rename`"
                );
                errors.push(syn::Error::new(span, message));
            }
            let mut roles = own.all().filter_map(|attr| {
                ROLES.iter().find(|(key, _)| *key == attr.name).map(|(_, role)| (attr, *role))
            });
            let role = roles.next().map(|(_, role)| role);
            roles.for_each(|(attr, _)| errors.at(&attr.key, "a variant has one role; keep one"));
            variants.push(Variant {
                ident: declared.ident.clone(),
                name,
                doc: own.description(&declared.attrs, errors),
                role,
                body,
            });
        }
        if variants.iter().any(|variant| variant.role.is_some()) {
            for variant in variants.iter().filter(|variant| variant.role.is_none()) {
                errors.at(&variant.ident, "other variants have roles, so this one needs one: `success`, `abstention`, `refusal` or `error`");
            }
        }
        if !has_tag && variants.iter().all(|variant| variant.body.style != Style::Record) {
            refuse_opening(attrs, "no variant has keys of its own", errors);
        }
        match &mut tagging {
            Tagging::External if variants.iter().all(|variant| variant.body.style == Style::Unit) => {
                tagging = Tagging::Names
            }
            Tagging::Untagged(blame) => *blame = blame.filter(|_| differ_in_style(&variants, errors)),
            _ => {}
        }
        self.whole_type(&[], attrs, doubtful);
        Data::Enum { tagging, variants }
    }
}

/// Under `tag`, a variant's fields stand beside the tag, so it needs named fields or a struct that has them.
fn share_object(body: &mut Body, declared: &syn::Variant, errors: &Errors) {
    match (body.style, &mut body.fields[..]) {
        (Style::Newtype, [field]) => {
            field.presence = Presence::Flattened { span: field.ty.span(), by_key: false }
        }
        (Style::Tuple, _) => errors.at(
            &declared.fields,
            "these fields have no keys to stand beside the tag; name them, or add `content = \"value\"`",
        ),
        _ => {}
    }
    body.style = Style::Record;
}

fn differ_in_style(variants: &[Variant], errors: &Errors) -> bool {
    let before = errors.count();
    for (index, variant) in
        variants.iter().enumerate().filter(|(_, variant)| variant.body.style != Style::Newtype)
    {
        if let Some(earlier) =
            variants[..index].iter().find(|earlier| earlier.body.style == variant.body.style)
        {
            errors.at(&variant.ident, format!(
                "`untagged` needs variants that differ in JSON type, and this one has that of `{}`; use `tag = \"type\"`",
                earlier.ident
            ));
            break;
        }
    }
    errors.count() == before
}
