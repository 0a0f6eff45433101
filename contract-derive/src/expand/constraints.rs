//! Constraints as constants, and the proofs that they fit the field's type.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

use super::blame;
use crate::model::{Bound, Constraint, Count, Kind, Within};
use crate::pattern::Pattern;

/// What must hold at compile time.
#[derive(Default)]
pub struct Proofs {
    /// Statements that only need to be type-checked.
    pub typed: TokenStream,
    /// Expressions that must be evaluated.
    pub evaluated: Vec<TokenStream>,
}

/// The slice of constraints on a value of type `ty`.
pub fn list(constraints: &[Constraint], ty: &Type, proofs: &mut Proofs) -> TokenStream {
    for constraint in constraints {
        prove(constraint, constraints, ty, proofs);
    }
    let items = constraints.iter().map(|constraint| {
        constraint.within.iter().rev().fold(values(&constraint.kind), |inner, step| match step {
            Within::Items => quote!(__p::Constraint::Each(&[#inner])),
            Within::Keys => quote!(__p::Constraint::Keys(&[#inner])),
        })
    });
    quote!(&[#(#items),*])
}

fn prove(constraint: &Constraint, all: &[Constraint], ty: &Type, proofs: &mut Proofs) {
    let span = blame(constraint.key.span());
    let (ability, ask) = match constraint.kind {
        Kind::Numeric(_) => ("Number", "is_number"),
        Kind::Len { .. } => ("Length", "has_length"),
        Kind::Pattern(_) | Kind::Format(_) => ("Text", "is_text"),
        Kind::Unique => ("Unique", "is_list"),
    };
    let (ability, ask) = (Ident::new(ability, span), Ident::new(ask, span));
    let ability = constraint.within.iter().rev().fold(quote!(__p::#ability), |inner, step| match step {
        Within::Items => quote!(__p::Each<#inner>),
        Within::Keys => quote!(__p::Keys<#inner>),
    });
    let ask =
        if constraint.within.is_empty() { quote!(#ask) } else { quote_spanned!(span=> holds::<#ability, _>) };
    let fits = quote_spanned!(span=> __p::#ask(__p::Of::<#ty>::TYPE));
    match &constraint.kind {
        Kind::Numeric(bounds) if !fits_every_number(bounds) || has_sibling_bounds(constraint, all) => {
            let earlier = all.iter().take_while(|other| !std::ptr::eq(*other, constraint));
            let related = earlier
                .filter(|other| other.within == constraint.within && matches!(other.kind, Kind::Numeric(_)));
            let bounds = related.chain([constraint]).map(|related| values(&related.kind));
            // One call proves both, so that a type which is no number gets one error.
            return proofs.evaluated.push(quote_spanned!(span=> __p::assert_range(#fits, &[#(#bounds),*])));
        }
        Kind::Len { least, most }
            if least.iter().chain(most).any(|end| matches!(end, Count::Constant { .. })) =>
        {
            let least = least.as_ref().map_or_else(|| quote!(0), wide_count);
            let most = most.as_ref().map_or_else(|| quote!(__p::i128::MAX), wide_count);
            proofs.evaluated.push(quote_spanned!(span=> __p::assert_length(#least, #most)));
        }
        _ => {}
    }
    proofs.typed.extend(quote!(#fits;));
}

/// Whether no type needs to be asked: the bounds are small, and leave room for an integer.
fn fits_every_number(bounds: &[(&str, Bound)]) -> bool {
    let ends: Option<Vec<f64>> = bounds.iter().map(|(_, bound)| bound.nearest()).collect();
    ends.is_some_and(|ends| match (&ends[..], bounds[0].0) {
        (_, "MultipleOf") => true,
        (&[low], "Minimum" | "ExclusiveMinimum") => (0.0..127.0).contains(&low),
        (&[high], _) => (2.0..=127.0).contains(&high),
        (&[low, high], _) => low >= 0.0 && high <= 127.0 && high - low >= 1.0,
        _ => false,
    })
}

/// Whether `above` and `range` must be judged together.
fn has_sibling_bounds(constraint: &Constraint, all: &[Constraint]) -> bool {
    let is_bound = |other: &&Constraint| {
        other.within == constraint.within && (other.key == "above" || other.key == "range")
    };
    all.iter().filter(is_bound).nth(1).is_some_and(|second| std::ptr::eq(second, constraint))
}

fn values(kind: &Kind) -> TokenStream {
    match kind {
        Kind::Numeric(bounds) => {
            let each = bounds.iter().map(|(keyword, value)| {
                let (keyword, value) = (Ident::new(keyword, Span::call_site()), bound(value));
                quote!(__p::Constraint::#keyword(&#value))
            });
            quote!(#(#each),*)
        }
        Kind::Len { least, most } => {
            let (least, most) = (
                least.as_ref().map_or_else(|| quote!(0), count),
                most.as_ref().map_or_else(|| quote!(!0), count),
            );
            quote!(__p::Constraint::Len(#least, #most))
        }
        Kind::Pattern(compiled) => {
            let compiled = pattern(compiled);
            quote!(__p::Constraint::Pattern(&#compiled))
        }
        Kind::Format(name) => {
            let name = Ident::new(name, Span::call_site());
            quote!(__p::Constraint::Format(__p::Format::#name))
        }
        Kind::Unique => quote!(__p::Constraint::Unique),
    }
}

fn count(count: &Count) -> TokenStream {
    if let Count::Literal(count) = count {
        return quote!(#count);
    }
    let wide = wide_count(count);
    quote!((#wide) as __p::usize)
}

/// The count as an `i128`, in which a constant of any integer type keeps its sign.
fn wide_count(count: &Count) -> TokenStream {
    match count {
        Count::Literal(count) => Literal::usize_unsuffixed(*count).into_token_stream(),
        Count::Constant { expr, is_typed, less_one } => {
            let (less_one, ty) = (less_one.then(|| quote!(-1)), (!is_typed).then(|| quote!(::<__p::i128>)));
            quote_spanned!(blame(expr.span())=> __p::length #ty(#expr).bound().whole() #less_one)
        }
    }
}

fn bound(bound: &Bound) -> TokenStream {
    let (digits, nearest) = match bound {
        Bound::Constant(expr) => return quote_spanned!(blame(expr.span())=> __p::number(#expr).bound()),
        Bound::Untyped { expr, is_float: true } => return quote!(__p::Constant::<__p::f64>(#expr).bound()),
        Bound::Untyped { expr, is_float: false } => return quote!(__p::Constant::<__p::i128>(#expr).bound()),
        Bound::Literal { digits, nearest } => (digits, nearest),
    };
    let scaled = digits.split_once('.').and_then(|(whole, fraction)| {
        Some((format!("{whole}{fraction}").parse::<i128>().ok()?, fraction.len() as u32))
    });
    let exact = match (digits.trim_start_matches('-').parse::<u128>(), scaled) {
        (Ok(magnitude), _) => {
            let negative = digits.starts_with('-') && magnitude > 0;
            quote!(Integer { negative: #negative, magnitude: #magnitude })
        }
        (_, Some((mantissa, scale))) if scale <= 38 => quote!(Scaled { mantissa: #mantissa, scale: #scale }),
        _ => quote!(Digits(#digits)),
    };
    quote!(__p::Bound { low: #nearest, high: #nearest, exact: __p::Exact::#exact })
}

fn pattern(pattern: &Pattern) -> TokenStream {
    let Pattern {
        source,
        spelt_out,
        anchored,
        unicode_properties,
        inner_assertions,
        matches_escapes,
        largest_repeat,
        table,
        states,
    } = pattern;
    let [ascii, others, cells, rows, sets] =
        [&table.ascii_classes, &table.other_classes, &table.cells, &states.rows, &states.sets]
            .map(|bytes| Literal::byte_string(bytes));
    let (width, start) = (table.width, table.start);
    quote!(__p::Pattern {
        source: #source, spelt_out: #spelt_out, anchored: #anchored, unicode_properties: #unicode_properties,
        inner_assertions: #inner_assertions, matches_escapes: #matches_escapes, largest_repeat: #largest_repeat,
        ascii_classes: #ascii, other_classes: #others, table: #cells, width: #width, start: #start,
        states: __p::States { rows: #rows, sets: #sets },
    })
}
