//! Attributes as a list of known keys in their right places. Each mistake is reported and left out.

mod doc;
mod grouping;
pub mod keys;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Expr, Lit, LitStr, Meta, Token, Type};

use crate::errors::{Errors, nearest, suggestion};
pub use grouping::regrouped;
use keys::{FIELD, ITEM, KEYS, Key, Places, RULE, Takes};

pub struct Attr {
    pub name: &'static str,
    /// The key as the user wrote it.
    pub key: Ident,
    pub value: Value,
    pub from_serde: bool,
}

pub enum Value {
    Flag,
    Expr(Box<Expr>),
    Type(Box<Type>),
    List(TokenStream),
}

/// The entries of one item, grouped by the `#[…]` that they stand in.
#[derive(Default)]
pub struct Attrs {
    pub groups: Vec<Vec<Attr>>,
}

impl Attr {
    pub fn expr(&self) -> Option<&Expr> {
        if let Value::Expr(expr) = &self.value { Some(peel(expr)) } else { None }
    }

    pub fn ty(&self) -> Option<&Type> {
        if let Value::Type(ty) = &self.value { Some(peel_type(ty)) } else { None }
    }

    pub fn list(&self) -> TokenStream {
        if let Value::List(tokens) = &self.value { tokens.clone() } else { TokenStream::new() }
    }

    pub fn string(&self, errors: &Errors) -> Option<&LitStr> {
        match self.expr()? {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text),
            other => errors
                .none(other, format!("`{}` takes a string literal, as in `{}`", self.name, self.example())),
        }
    }

    /// One of `words`, bare or in quotes.
    pub fn word(&self, words: &[&str], plural: &str, errors: &Errors) -> Option<usize> {
        let expr = self.expr()?;
        let word = match expr {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => text.value(),
            _ => expr.to_token_stream().to_string(),
        };
        let found = words.iter().position(|known| *known == word);
        found.or_else(|| {
            errors.none(
                expr,
                format!("unknown `{}` value `{word}`; {}", self.name, suggestion(&word, words, plural)),
            )
        })
    }

    pub fn example(&self) -> &'static str {
        keys::key(self.name).map_or("", |key| key.example)
    }
}

/// The expression inside parentheses, or inside the invisible group that `macro_rules!` puts around one.
pub fn peel(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => peel(&group.expr),
        Expr::Paren(paren) => peel(&paren.expr),
        _ => expr,
    }
}

/// As `peel`, for a type.
pub fn peel_type(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => peel_type(&group.elem),
        Type::Paren(paren) => peel_type(&paren.elem),
        _ => ty,
    }
}

impl Attrs {
    /// `own_schema` says that the user derives `JsonSchema`, so that `#[schemars]` is not ours to judge.
    pub fn parse(attributes: &[Attribute], place: Places, own_schema: bool, errors: &Errors) -> Self {
        let mut attrs = Self::default();
        for attribute in attributes {
            let Some(name) = attribute.path().get_ident().map(Ident::to_string) else { continue };
            match (name.as_str(), &attribute.meta) {
                ("contract" | "serde", Meta::List(list)) => {
                    attrs.groups.push(parse_list(list.tokens.clone(), place, name == "serde", errors));
                }
                ("contract" | "serde", meta) => {
                    errors.at(meta, format!("expected a list, as in `#[{name}(rename = \"name\")]`"))
                }
                ("schemars", _) if own_schema => {}
                ("garde" | "validate" | "schemars", meta) => refuse_foreign(&name, meta, errors),
                _ => {}
            }
        }
        attrs
    }

    pub fn all(&self) -> impl Iterator<Item = &Attr> {
        self.groups.iter().flatten()
    }

    /// The entry with this key. It may be there twice only as the same words in both spellings.
    pub fn one(&self, name: &str, errors: &Errors) -> Option<&Attr> {
        let mut entries = self.all().filter(|attr| attr.name == name);
        let first = entries.next()?;
        let text = |attr: &Attr| attr.expr().map(|expr| expr.to_token_stream().to_string());
        for again in
            entries.filter(|again| again.from_serde == first.from_serde || text(again) != text(first))
        {
            errors.at(&again.key, format!("`{name}` is given twice; keep one"));
        }
        Some(first)
    }

    pub fn string(&self, name: &str, errors: &Errors) -> Option<LitStr> {
        self.one(name, errors)?.string(errors).cloned()
    }

    /// The description: `description`, or else the doc comment. It is a string literal, or a `concat!`.
    pub fn description(&self, attributes: &[Attribute], errors: &Errors) -> Option<TokenStream> {
        self.string("description", errors)
            .map(ToTokens::into_token_stream)
            .or_else(|| doc::comment(attributes))
    }
}

/// Another validator's constraints would be in neither our schema nor our checks, so they must not pass unseen.
fn refuse_foreign(name: &str, meta: &Meta, errors: &Errors) {
    let Meta::List(list) = meta else {
        return errors.at(
            meta,
            format!("`#[{name}]` is not needed: nested contracts are always checked, so remove it"),
        );
    };
    let mut starts_entry = true;
    for token in list.tokens.clone() {
        if let (TokenTree::Ident(key), true) = (&token, starts_entry) {
            let word = key.to_string();
            let advice = match (keys::our_spelling(&word), keys::key(&word)) {
                _ if word == "skip" && name != "schemars" => {
                    "a field needs no attribute, so remove it".to_owned()
                }
                (Some(advice), _) => advice.to_owned(),
                (None, Some(key)) => format!("write `{}`", key.example),
                (None, None) => "remove it".to_owned(),
            };
            let place = if advice.starts_with("write") { "in `#[contract(…)]`, " } else { "" };
            errors.at(key, format!("`#[{name}({word})]` is not read by `Contract`; {place}{advice}"));
        }
        starts_entry = matches!(&token, TokenTree::Punct(comma) if comma.as_char() == ',');
    }
}

/// Parses `key`, `key = value` and `key(…)` entries, going on at the next comma after a mistake.
pub fn parse_list(tokens: TokenStream, place: Places, from_serde: bool, errors: &Errors) -> Vec<Attr> {
    let parser = |input: ParseStream<'_>| {
        let mut attrs = Vec::new();
        while !input.is_empty() {
            match entry(input, place, from_serde, errors) {
                Ok(attr) => attrs.push(attr),
                Err(error) => errors.push(error),
            }
            skip_to_next_entry(input)?;
        }
        Ok(attrs)
    };
    // After a mistake inside a group, syn reports its unread tokens too; that mistake has been told already.
    let before = errors.count();
    parser.parse2(tokens).unwrap_or_else(|error| {
        if errors.count() == before {
            errors.push(error);
        }
        Vec::new()
    })
}

fn skip_to_next_entry(input: ParseStream<'_>) -> syn::Result<()> {
    while !input.is_empty() {
        if matches!(input.parse()?, TokenTree::Punct(comma) if comma.as_char() == ',') {
            break;
        }
    }
    Ok(())
}

fn entry(input: ParseStream<'_>, place: Places, from_serde: bool, errors: &Errors) -> syn::Result<Attr> {
    let written = input
        .call(Ident::parse_any)
        .map_err(|error| syn::Error::new(error.span(), "expected a key, as in `len = 1..=5`"))?;
    let key = known_key(&written, place, from_serde, errors).inspect_err(|_| skip_value(input))?;
    let expected =
        || syn::Error::new(written.span(), format!("`{}` is written as in `{}`", key.name, key.example));
    let value = if input.peek(Token![=]) && matches!(key.takes, Takes::Value | Takes::Either) {
        input.parse::<Token![=]>()?;
        let takes_type = key.name == "via"
            || key.name == "crate"
            || (key.name == "context" && place & (FIELD | ITEM) == 0);
        let value = match takes_type {
            _ if input.is_empty() || input.peek(Token![,]) => return Err(expected()),
            true if input.peek(LitStr) => {
                return Err(input.error(format!("leave out the quotes: `{}`", key.example)));
            }
            true => input.parse().map(regrouped).map(Value::Type),
            false => input.parse().map(regrouped).map(Value::Expr),
        };
        value.map_err(|error| syn::Error::new(error.span(), format!("{error}; write `{}`", key.example)))?
    } else if input.peek(syn::token::Paren) && key.takes == Takes::List {
        Value::List(input.parse::<proc_macro2::Group>()?.stream())
    } else if matches!(key.takes, Takes::Nothing | Takes::Either)
        && (input.is_empty() || input.peek(Token![,]))
    {
        Value::Flag
    } else {
        skip_value(input);
        return Err(match key.name {
            "rename" | "rename_all" if from_serde => syn::Error::new(
                written.span(),
                format!("reading and writing share one name; write `{}`", key.example),
            ),
            name => keys::our_spelling(name).map_or_else(expected, |advice| {
                syn::Error::new(written.span(), format!("`{name}` takes its value after `=`; {advice}"))
            }),
        });
    };
    if !input.is_empty() && !input.peek(Token![,]) {
        errors.push(input.error("expected `,`"));
    }
    Ok(Attr { name: key.name, key: written, value, from_serde })
}

/// Moves past `= value`, whose own commas must not be taken for the ends of entries.
fn skip_value(input: ParseStream<'_>) {
    let ahead = input.fork();
    if ahead.parse::<Token![=]>().is_ok() && ahead.parse::<Expr>().is_ok() {
        syn::parse::discouraged::Speculative::advance_to(input, &ahead);
    }
}

fn known_key(written: &Ident, place: Places, from_serde: bool, errors: &Errors) -> syn::Result<&'static Key> {
    let name = written.unraw().to_string();
    let refuse = |message: String| Err(syn::Error::new(written.span(), message));
    match keys::key(&name) {
        Some(key) if from_serde && !key.in_serde && name != "crate" => {
            refuse(format!("`{name}` is not serde's; put it in `#[contract(…)]`"))
        }
        Some(key) if key.places & place != 0 && (key.in_serde || !from_serde) => Ok(key),
        Some(key) if key.in_serde || !from_serde => {
            let way_out = match place {
                ITEM if key.places & FIELD != 0 => "; move it out of `each(…)` or `keys(…)`",
                keys::VIA => "; with `via`, the other type gives the shape",
                keys::VARIANT if key.name == "skip" => {
                    "; every variant must be able to be written, so remove this"
                }
                keys::STRUCT | keys::VARIANT if key.places & FIELD != 0 => {
                    "; move it to the field that it is about"
                }
                FIELD if key.name == "rule" => "; move it to the type, and name the field with `at = field`",
                FIELD | keys::VARIANT if key.places & keys::ENUM != 0 => "; move it above the type",
                _ => "",
            };
            refuse(format!("`{name}` belongs {}{way_out}", keys::places_in_words(key.places)))
        }
        _ => {
            let here: Vec<_> =
                KEYS.iter().filter(|key| key.places & place != 0 && (key.in_serde || !from_serde)).collect();
            let near = nearest(&name, here.iter().map(|key| key.name)).and_then(keys::key);
            let serde_reason = keys::against_serde(&name);
            let is_serdes = serde_reason != keys::against_serde("");
            match (keys::our_spelling(&name), near) {
                _ if from_serde && (is_serdes || near.is_none()) => {
                    refuse(format!("`#[serde({name})]` is not supported: {serde_reason}"))
                }
                (Some(advice), _) if place != RULE => refuse(format!("unknown key `{name}`; {advice}")),
                _ if is_serdes => refuse(format!("`{name}` is not supported: {serde_reason}")),
                (_, Some(near)) => {
                    let message = format!("unknown key `{name}`; did you mean `{}`?", near.name);
                    // Other attributes lean on these, and would each report their absence.
                    let is_relied_on =
                        matches!(near.name, "context" | "tag" | "require" | "optional" | "one_of" | "skip");
                    if is_relied_on || near.places == keys::VARIANT {
                        errors.at(written, message);
                        Ok(near)
                    } else {
                        refuse(message)
                    }
                }
                _ => {
                    let names: Vec<_> = here.iter().map(|key| key.name).collect();
                    refuse(format!("unknown key `{name}`; {}", suggestion(&name, &names, "keys here")))
                }
            }
        }
    }
}
