//! One checked description of the type. Wire names, presence and bounds are settled here, once.

mod body;
mod callee;
mod case;
mod check;
mod code;
mod condition;
mod constraint;
mod origin;
mod spelling;
mod union;
mod words;

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{DeriveInput, Expr, Generics, Type};

pub use body::{Body, Fallback, Field, Presence, Style};
pub use callee::Callee;
pub use check::{Check, OnFail, Test};
pub use code::{Code, binding, member_name};
pub use constraint::{Bound, Constraint, Count, Kind, Within};
pub use origin::Origin;
pub use union::{Tagging, Variant};

use crate::attrs::Attrs;
use crate::attrs::keys::{ENUM, STRUCT, VIA};
use crate::errors::{Errors, suggestion};

pub struct Model {
    pub ident: Ident,
    pub generics: Generics,
    /// The path of `contract_core`, where it was given.
    pub runtime: Option<Type>,
    pub name: String,
    pub version: Option<String>,
    pub doc: Option<TokenStream>,
    pub context: Option<Type>,
    pub examples: Vec<Expr>,
    pub omits: Omits,
    pub data: Data,
    pub checks: Vec<Check>,
}

#[derive(Clone, Copy, Default)]
pub struct Omits {
    pub serialize: bool,
    pub deserialize: bool,
    pub json_schema: bool,
}

pub enum Data {
    Struct(Body),
    /// A body of one field, which stands for the whole.
    Wrapper(Body),
    Via {
        ty: Box<Type>,
        constraints: Vec<Constraint>,
    },
    Enum {
        tagging: Tagging,
        variants: Vec<Variant>,
    },
    /// What cannot be a contract. It gets the traits all the same, so that its uses add no more errors.
    Refused,
}

struct Builder<'a> {
    errors: &'a Errors,
    has_context: bool,
    omits: Omits,
    checks: Vec<Check>,
}

impl Model {
    pub fn new(input: &DeriveInput, errors: &Errors) -> Self {
        let own_place = if matches!(input.data, syn::Data::Enum(_)) { ENUM } else { STRUCT };
        let mentions = |word: &str| {
            let mut lists = input
                .attrs
                .iter()
                .filter(|attr| attr.path().is_ident("contract"))
                .filter_map(|attr| attr.meta.require_list().ok());
            lists.any(|list| {
                list.tokens
                    .clone()
                    .into_iter()
                    .any(|token| matches!(token, TokenTree::Ident(key) if key == word))
            })
        };
        let place = if mentions("via") { VIA } else { own_place };
        let attrs = Attrs::parse(&input.attrs, place, mentions("omit"), errors);
        let doubtful = errors.count() > 0;
        let type_of = |key| attrs.one(key, errors).and_then(|attr| attr.ty()).cloned();
        let (context, omits) = (type_of("context"), omits(&attrs, errors));
        let mut builder = Builder { errors, has_context: context.is_some(), omits, checks: Vec::new() };
        let data = match (&input.data, type_of("via"), input.generics.lifetimes().next()) {
            (_, _, Some(lifetime)) => {
                errors.at(lifetime, "a contract owns its data, so it has no lifetime; use `String` or `Box<str>` in place of `&str`");
                Data::Refused
            }
            (_, Some(ty), _) => builder.via(ty, input, &attrs, doubtful),
            _ if place == VIA => Data::Refused,
            (syn::Data::Struct(data), ..) => builder.structure(&data.fields, &attrs, doubtful),
            (syn::Data::Enum(data), ..) => builder.union(&input.ident, data, &attrs, doubtful),
            (syn::Data::Union(data), ..) => {
                errors.at(data.union_token, "a `union` cannot be a contract; use an `enum`");
                Data::Refused
            }
        };
        let name = attrs.string("name", errors).or_else(|| attrs.string("rename", errors));
        Self {
            ident: input.ident.clone(),
            generics: input.generics.clone(),
            runtime: type_of("crate"),
            name: name.map_or_else(|| input.ident.unraw().to_string(), |name| name.value()),
            version: attrs.string("version", errors).map(|version| version.value()),
            doc: attrs.description(&input.attrs, errors),
            context,
            examples: attrs
                .all()
                .filter(|attr| attr.name == "example")
                .filter_map(|attr| code::standalone(attr, errors).cloned())
                .collect(),
            omits,
            checks: if matches!(data, Data::Refused) { Vec::new() } else { builder.checks },
            data,
        }
    }

    /// Each body with the index of its variant.
    pub fn bodies(&self) -> Vec<(Option<usize>, &Body)> {
        match &self.data {
            Data::Struct(body) | Data::Wrapper(body) => vec![(None, body)],
            Data::Enum { variants, .. } => {
                variants.iter().enumerate().map(|(index, variant)| (Some(index), &variant.body)).collect()
            }
            Data::Via { .. } | Data::Refused => Vec::new(),
        }
    }
}

fn omits(attrs: &Attrs, errors: &Errors) -> Omits {
    const TRAITS: [&str; 3] = ["Serialize", "Deserialize", "JsonSchema"];
    let mut omitted = [false; 3];
    let tokens = attrs.all().filter(|attr| attr.name == "omit").flat_map(|attr| attr.list());
    for token in tokens.filter(|token| !matches!(token, TokenTree::Punct(_))) {
        let word = token.to_string();
        match TRAITS.iter().position(|name| *name == word) {
            Some(index) => omitted[index] = true,
            None => errors.at(
                token,
                format!("`{word}` cannot be omitted; {}", suggestion(&word, &TRAITS, "traits that can")),
            ),
        }
    }
    Omits { serialize: omitted[0], deserialize: omitted[1], json_schema: omitted[2] }
}

/// Whether `attrs` open the object, which `deny_unknown_fields` must not contradict.
fn ignores_unknown(attrs: &Attrs, errors: &Errors) -> bool {
    let ignore = attrs.one("ignore_unknown", errors);
    if let (Some(ignore), Some(_)) = (ignore, attrs.one("deny_unknown_fields", errors)) {
        errors.at(&ignore.key, "`ignore_unknown` contradicts `deny_unknown_fields`; keep one");
    }
    ignore.is_some()
}

/// Refuses an `ignore_unknown` that would do nothing.
fn refuse_opening(attrs: &Attrs, reason: &str, errors: &Errors) {
    if let Some(attr) = attrs.all().find(|attr| attr.name == "ignore_unknown") {
        errors.at(&attr.key, format!("`ignore_unknown` opens an object, and {reason}; put it on each struct or variant that has named fields"));
    }
}

impl Builder<'_> {
    fn structure(&mut self, fields: &syn::Fields, attrs: &Attrs, doubtful: bool) -> Data {
        let errors = self.errors;
        let (case, ignore_unknown) =
            (case::Case::given(attrs, "rename_all", errors), ignores_unknown(attrs, errors));
        let mut body =
            self.body(fields, &body::Surroundings { attrs, variant: None, case, ignore_unknown, doubtful });
        let transparent = attrs.one("transparent", errors);
        if body.style != Style::Record || transparent.is_some() {
            refuse_opening(attrs, "this struct has no keys of its own", errors);
        }
        match (transparent, &body.fields[..]) {
            (None, _) if body.style == Style::Newtype => return Data::Wrapper(body),
            (None, _) => {}
            (Some(_), [Field { presence: Presence::Required, .. }]) => return Data::Wrapper(body),
            (Some(attr), _) => errors.at(&attr.key, "`transparent` needs exactly one field that is not skipped, with no `default`, `optional` or `flatten`"),
        }
        body.check_keys(None, errors);
        Data::Struct(body)
    }

    fn via(&mut self, ty: Type, input: &DeriveInput, attrs: &Attrs, doubtful: bool) -> Data {
        let (members, inner): (Vec<_>, Vec<_>) = match &input.data {
            syn::Data::Struct(data) => {
                (data.fields.members().collect(), data.fields.iter().flat_map(|field| &field.attrs).collect())
            }
            syn::Data::Enum(data) => {
                let of_fields =
                    data.variants.iter().flat_map(|variant| &variant.fields).flat_map(|field| &field.attrs);
                (
                    Vec::new(),
                    data.variants.iter().flat_map(|variant| &variant.attrs).chain(of_fields).collect(),
                )
            }
            syn::Data::Union(_) => (Vec::new(), Vec::new()),
        };
        for attribute in inner.into_iter().filter(|attribute| attribute.path().is_ident("contract")) {
            self.errors.at(
                attribute,
                "with `via`, the other type gives the shape; put this on that type, or beside `via`",
            );
        }
        Data::Via { ty: Box::new(ty), constraints: self.whole_type(&members, attrs, doubtful) }
    }

    /// Reads the attributes of a type that has no body of its own. `self.` reaches `members`.
    fn whole_type(&mut self, members: &[syn::Member], attrs: &Attrs, doubtful: bool) -> Vec<Constraint> {
        let mut reader = check::Reader {
            scope: code::Scope {
                has_context: self.has_context,
                members,
                in_variant: false,
                is_on_wire: members.is_empty(),
            },
            variant: None,
            field: None,
            projection: None,
            live: &[],
            checks: &mut self.checks,
            errors: self.errors,
        };
        reader.read(attrs, doubtful)
    }
}
