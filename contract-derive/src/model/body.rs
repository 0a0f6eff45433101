//! The fields of a struct or a variant.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Expr, Fields, Member, Type};

use super::Builder;
use super::case::Case;
use super::check::Reader;
use super::code::{Code, Scope, member_name, standalone};
use super::constraint::Constraint;
use super::spelling::spelling;
use crate::attrs::keys::FIELD;
use crate::attrs::{Attr, Attrs, peel_type, regrouped};
use crate::errors::Errors;

pub struct Body {
    pub style: Style,
    /// Those that are in the contract.
    pub fields: Vec<Field>,
    pub skipped: Vec<Skipped>,
    pub ignore_unknown: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Unit,
    Newtype,
    Tuple,
    Record,
}

pub struct Field {
    pub member: Member,
    pub ty: Type,
    /// The wire name, and where it was given.
    pub name: String,
    pub name_span: Span,
    pub doc: Option<TokenStream>,
    pub constraints: Vec<Constraint>,
    pub presence: Presence,
    /// The context for what the field holds.
    pub projection: Option<Code>,
}

pub struct Skipped {
    pub member: Member,
    pub ty: Type,
    pub value: Fallback,
}

pub enum Presence {
    Required,
    Default(Fallback),
    Optional,
    /// With the token to blame, and whether that is the `flatten` key or a newtype variant under a tag.
    Flattened {
        span: Span,
        by_key: bool,
    },
}

/// The value of a field that is not given.
pub enum Fallback {
    OfType(Span),
    Expr(Box<Expr>),
    Function(syn::ExprPath),
    /// That field of the struct's own default.
    OfStruct(Box<Fallback>),
    /// What was given has had its error.
    Refused,
}

impl Fallback {
    pub fn new(attr: &Attr, errors: &Errors) -> Self {
        let given = match attr.expr() {
            Some(_) if attr.from_serde => attr
                .string(errors)
                .and_then(|name| name.parse().map_err(|error| errors.push(error)).ok())
                .map(Self::Function),
            Some(_) => standalone(attr, errors).map(|expr| Self::Expr(Box::new(expr.clone()))),
            None => return Self::OfType(attr.key.span()),
        };
        given.unwrap_or(Self::Refused)
    }

    pub fn source(&self) -> String {
        match self {
            Self::OfType(_) | Self::Refused => "default".into(),
            Self::Expr(expr) => spelling(expr.to_token_stream()),
            Self::Function(path) => spelling(path.to_token_stream()) + "()",
            Self::OfStruct(whole) => format!("field of {}", whole.source()),
        }
    }
}

/// What a body takes from the struct, or the enum and variant, around it.
pub struct Surroundings<'a> {
    pub attrs: &'a Attrs,
    pub variant: Option<usize>,
    pub case: Option<Case>,
    pub ignore_unknown: bool,
    /// Whether `attrs` had mistakes.
    pub doubtful: bool,
}

impl Builder<'_> {
    pub(super) fn body(&mut self, declared: &Fields, around: &Surroundings<'_>) -> Body {
        let errors = self.errors;
        let parse = |field: &syn::Field| {
            let before = errors.count();
            (Attrs::parse(&field.attrs, FIELD, self.omits.json_schema, errors), errors.count() > before)
        };
        let attrs: Vec<_> = declared.iter().map(parse).collect();
        let members: Vec<Member> = declared.members().collect();
        let is_skipped = |index: usize| attrs[index].0.all().any(|attr| attr.name == "skip");
        let live: Vec<_> = (0..members.len())
            .filter(|&index| !is_skipped(index))
            .map(|index| members[index].clone())
            .collect();
        let style = match declared {
            Fields::Named(_) => Style::Record,
            Fields::Unnamed(_) if members.len() == 1 && live.len() == 1 => Style::Newtype,
            Fields::Unnamed(_) if members.len() != 1 => Style::Tuple,
            _ => Style::Unit,
        };
        if style == Style::Tuple && live.len() > 16 {
            errors.at(
                declared,
                "a tuple holds at most 16 fields; give them names, which tell the model what they are",
            );
        }
        let scope = Scope {
            has_context: self.has_context,
            members: &members,
            in_variant: around.variant.is_some(),
            is_on_wire: true,
        };
        let mut reader = Reader {
            scope,
            variant: around.variant,
            field: None,
            projection: None,
            live: &live,
            checks: &mut self.checks,
            errors,
        };
        let whole_default = around.attrs.one("default", errors);
        if let (Some(attr), false) = (whole_default, style == Style::Record) {
            errors.at(&attr.key, "`default` lets keys be absent, and this struct has none; put it on the field that holds this type");
        }
        let of_struct =
            || whole_default.map(|attr| Fallback::OfStruct(Box::new(Fallback::new(attr, errors))));

        let mut body =
            Body { style, fields: Vec::new(), skipped: Vec::new(), ignore_unknown: around.ignore_unknown };
        for ((field, (attrs, doubtful)), member) in declared.iter().zip(&attrs).zip(&members) {
            if let Some((_, value)) = &field.default {
                errors.at(value, "write this default as `#[contract(default = …)]`");
            }
            if let Some(skip) = attrs.one("skip", errors) {
                for attr in attrs.all().filter(|attr| !matches!(attr.name, "skip" | "default")) {
                    errors.at(
                        &attr.key,
                        format!(
                            "`{}` does nothing on a field that is skipped; remove one of them",
                            attr.name
                        ),
                    );
                }
                let own = attrs.one("default", errors).map(|attr| Fallback::new(attr, errors));
                let value = own.or_else(of_struct).unwrap_or(Fallback::OfType(skip.key.span()));
                body.skipped.push(Skipped { member: member.clone(), ty: regrouped(field.ty.clone()), value });
                continue;
            }
            reader.field = Some(body.fields.len());
            let rename = attrs.string("rename", errors);
            if let (Some(rename), false) = (&rename, style == Style::Record) {
                errors.at(rename, "a field without a name has no key to rename; remove `rename`");
            }
            let default_name = || {
                around.case.map_or_else(|| member_name(member), |case| case.of_field(&member_name(member)))
            };
            let built = Field {
                member: member.clone(),
                ty: regrouped(field.ty.clone()),
                name: rename.as_ref().map_or_else(default_name, syn::LitStr::value),
                name_span: rename.as_ref().map_or_else(
                    || field.ident.as_ref().map_or_else(|| field.ty.span(), Ident::span),
                    syn::LitStr::span,
                ),
                doc: attrs.description(&field.attrs, errors),
                constraints: reader.read(attrs, *doubtful),
                presence: presence(attrs, style, errors)
                    .or_else(|| of_struct().map(Presence::Default))
                    .unwrap_or(Presence::Required),
                projection: reader.projection.take(),
            };
            if holds_option(&field.ty).and_then(holds_option).is_some()
                && !matches!(built.presence, Presence::Optional)
            {
                errors.at(&field.ty, "`None` and `Some(None)` would both be `null`; add `#[contract(optional)]`, so that `None` is an absent key");
            }
            body.fields.push(built);
        }
        reader.field = None;
        reader.read(around.attrs, around.doubtful);
        body
    }
}

fn presence(attrs: &Attrs, style: Style, errors: &Errors) -> Option<Presence> {
    let given: Vec<_> =
        ["flatten", "optional", "default"].iter().filter_map(|name| attrs.one(name, errors)).collect();
    let first = given.first()?;
    if style != Style::Record {
        return errors.none(
            &first.key,
            format!("`{}` is about a key, and a field without a name has none; name the field", first.name),
        );
    }
    // `default` beside `optional` is what serde needed for the same thing, and says nothing more.
    if let Some(second) = given.get(1).filter(|second| first.name == "flatten" || second.expr().is_some()) {
        errors.at(
            &second.key,
            format!("`{}` and `{}` each say what an absent key means; keep one", first.name, second.name),
        );
    }
    Some(match first.name {
        "flatten" => Presence::Flattened { span: first.key.span(), by_key: true },
        "optional" => Presence::Optional,
        _ => Presence::Default(Fallback::new(first, errors)),
    })
}

/// What a type that is spelt `Option<…>` holds. Aliases are caught later, by the runtime's own assertion.
fn holds_option(ty: &Type) -> Option<&Type> {
    match peel_type(ty) {
        Type::Path(path) => match path
            .path
            .segments
            .last()
            .filter(|segment| segment.ident == "Option")
            .map(|segment| &segment.arguments)?
        {
            syn::PathArguments::AngleBracketed(arguments) => match arguments.args.first()? {
                syn::GenericArgument::Type(inner) => Some(inner),
                _ => None,
            },
            _ => None,
        },
        _ => None,
    }
}

impl Body {
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.fields
            .iter()
            .map(|field| &field.member)
            .chain(self.skipped.iter().map(|skipped| &skipped.member))
    }

    /// Reports each key that an earlier field, or the tag, has taken.
    pub(super) fn check_keys(&mut self, tag: Option<&str>, errors: &Errors) {
        let mut taken = std::collections::HashMap::new();
        taken.extend(tag.map(|tag| (tag.to_owned(), "the tag".to_owned())));
        for field in
            self.fields.iter_mut().filter(|field| !matches!(field.presence, Presence::Flattened { .. }))
        {
            if let Some(owner) =
                taken.insert(field.name.clone(), format!("the field `{}`", member_name(&field.member)))
            {
                let message = format!(
                    "the key \"{}\" is taken by {owner}; give one of them another name with `rename`",
                    field.name
                );
                errors.push(syn::Error::new(field.name_span, message));
                // The same clash is not to be reported again beside a flattened field.
                field.name += &format!(" {}", taken.len());
            }
        }
    }
}
