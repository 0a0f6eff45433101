//! The attributes of the schema gate.

use proc_macro2::{Ident, TokenTree};
use quote::ToTokens;
use syn::{BinOp, Expr, Lit, RangeLimits, UnOp};

use crate::attrs::{Attr, peel};
use crate::errors::Errors;
use crate::pattern::Pattern;
use crate::tokens::flat;

pub struct Constraint {
    pub key: Ident,
    /// The way from the field to the values that it is about.
    pub within: Vec<Within>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Within {
    Items,
    Keys,
}

pub enum Kind {
    /// Each bound with the name of its variant of the runtime's `Constraint`.
    Numeric(Vec<(&'static str, Bound)>),
    Len {
        least: Option<Count>,
        most: Option<Count>,
    },
    Pattern(Box<Pattern>),
    /// The name of the runtime's `Format` variant.
    Format(&'static str),
    Unique,
}

pub enum Bound {
    /// `digits` is a JSON number.
    Literal {
        digits: String,
        nearest: f64,
    },
    Constant(Expr),
    /// Arithmetic on literals, which has no type of its own.
    Untyped {
        expr: Expr,
        is_float: bool,
    },
}

pub enum Count {
    Literal(usize),
    Constant { expr: Box<Expr>, is_typed: bool, less_one: bool },
}

const FORMATS: [(&str, &str); 10] = [
    ("email", "Email"),
    ("date", "Date"),
    ("time", "Time"),
    ("date_time", "DateTime"),
    ("duration", "Duration"),
    ("uuid", "Uuid"),
    ("uri", "Uri"),
    ("hostname", "Hostname"),
    ("ipv4", "Ipv4"),
    ("ipv6", "Ipv6"),
];

impl Kind {
    /// The constraint that `attr` states, if it is one and is sound.
    pub fn new(attr: &Attr, errors: &Errors) -> Option<Self> {
        match attr.name {
            "range" => range(attr.expr()?, errors),
            "above" => Some(Kind::Numeric(vec![("ExclusiveMinimum", bound(attr.expr()?, errors)?)])),
            "multiple_of" => multiple_of(attr.expr()?, errors),
            "len" => len(attr.expr()?, errors),
            "pattern" => {
                let literal = attr.string(errors)?;
                let pattern = Pattern::compile(&literal.value());
                pattern.map_or_else(
                    |message| errors.none(literal, message),
                    |pattern| Some(Kind::Pattern(pattern.into())),
                )
            }
            "format" => attr
                .word(&FORMATS.map(|(name, _)| name), "formats", errors)
                .map(|index| Kind::Format(FORMATS[index].1)),
            "unique" => Some(Kind::Unique),
            _ => None,
        }
    }
}

impl Bound {
    pub fn nearest(&self) -> Option<f64> {
        if let Bound::Literal { nearest, .. } = self { Some(*nearest) } else { None }
    }
}

fn literal_digits(expr: &Expr) -> Option<String> {
    match peel(expr) {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => Some(number.base10_digits().to_owned()),
        Expr::Lit(syn::ExprLit { lit: Lit::Float(number), .. }) => {
            // Rust allows `1.` and `01.5`, and JSON does not.
            let digits = number.base10_digits();
            let (sign, digits) = digits.split_at(usize::from(digits.starts_with('-')));
            let digits = digits.trim_start_matches('0');
            let zero = |needed: bool| if needed { "0" } else { "" };
            Some(format!(
                "{sign}{}{digits}{}",
                zero(!digits.starts_with(|c: char| c.is_ascii_digit())),
                zero(digits.ends_with('.'))
            ))
        }
        Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_), expr, .. }) => {
            literal_digits(expr).filter(|digits| !digits.starts_with('-')).map(|digits| format!("-{digits}"))
        }
        _ => None,
    }
}

/// Whether the type of a number comes from bare literals alone. If so, whether they are floats.
fn untyped(expr: &Expr) -> Option<bool> {
    let of_block = |block: &syn::Block| match block.stmts.last()? {
        syn::Stmt::Expr(last, None) => untyped(last),
        _ => None,
    };
    match peel(expr) {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.suffix().is_empty().then_some(false),
        Expr::Lit(syn::ExprLit { lit: Lit::Float(number), .. }) => number.suffix().is_empty().then_some(true),
        Expr::Unary(unary) => untyped(&unary.expr),
        Expr::Binary(shift) if matches!(shift.op, BinOp::Shl(_) | BinOp::Shr(_)) => untyped(&shift.left),
        Expr::Binary(binary) => Some(untyped(&binary.left)? | untyped(&binary.right)?),
        Expr::Block(block) => of_block(&block.block),
        Expr::If(choice) => of_block(&choice.then_branch).and(untyped(&choice.else_branch.as_ref()?.1)),
        Expr::Match(choice) => choice.arms.iter().try_fold(false, |_, arm| untyped(&arm.body)),
        _ => None,
    }
}

fn bound(expr: &Expr, errors: &Errors) -> Option<Bound> {
    if let Some(digits) = literal_digits(expr) {
        return match digits.parse::<f64>() {
            Ok(nearest) if nearest.is_finite() => Some(Bound::Literal { digits, nearest }),
            _ => errors
                .none(expr, "this bound lies outside every number type; leave that end of the range open"),
        };
    }
    if let Expr::Lit(other) = peel(expr) {
        return errors.none(other, "a bound is a number or a constant, without quotes");
    }
    let tokens = flat(expr.to_token_stream());
    if let Some(name) =
        tokens.iter().find(|token| matches!(token, TokenTree::Ident(name) if name == "ctx" || name == "self"))
    {
        return errors.none(name, "a bound goes into the schema, so it is a literal or a constant; to compare with other data, use `rule(…)`");
    }
    Some(match untyped(expr) {
        Some(is_float) => Bound::Untyped { expr: expr.clone(), is_float },
        None => Bound::Constant(expr.clone()),
    })
}

fn range(expr: &Expr, errors: &Errors) -> Option<Kind> {
    let Expr::Range(range) = expr else {
        return errors
            .none(expr, "`range` takes a range, as in `range = 0..=10`, `range = 1..` or `range = ..1.0`");
    };
    let is_open = matches!(range.limits, RangeLimits::HalfOpen(_));
    let ends =
        [("Minimum", &range.start), (if is_open { "ExclusiveMaximum" } else { "Maximum" }, &range.end)];
    let bounds = ends
        .into_iter()
        .filter_map(|(keyword, end)| end.as_ref().map(|end| Some((keyword, bound(end, errors)?))));
    let bounds = bounds.collect::<Option<Vec<_>>>()?;
    match &bounds[..] {
        [] => errors.none(expr, "this range has no ends, so it asks for nothing; give one, or remove it"),
        [
            (_, Bound::Literal { nearest: low, digits }),
            (_, Bound::Literal { nearest: high, digits: end }),
        ] if low > high || (is_open && digits == end) => {
            errors.none(expr, "this range is empty, so no value could pass; put the lower end first")
        }
        _ => Some(Kind::Numeric(bounds)),
    }
}

fn multiple_of(expr: &Expr, errors: &Errors) -> Option<Kind> {
    let step = bound(expr, errors)?;
    if let Bound::Literal { digits, nearest } = &step {
        let significant =
            digits.split(['e', 'E']).next().unwrap_or_default().replace('.', "").trim_matches('0').len();
        if *nearest <= 0.0 {
            return errors.none(expr, "`multiple_of` must be greater than zero");
        } else if significant > 15 && digits.parse::<u64>().is_err() {
            return errors
                .none(expr, "a schema cannot state this step exactly; use at most 15 significant digits");
        }
    }
    Some(Kind::Numeric(vec![("MultipleOf", step)]))
}

fn count(expr: &Expr, less_one: bool, errors: &Errors) -> Option<Count> {
    match bound(expr, errors)? {
        Bound::Literal { digits, .. } => {
            match digits.parse::<usize>().map(|count| count.checked_sub(less_one.into())) {
                Ok(Some(count)) => Some(Count::Literal(count)),
                Ok(None) => errors.none(
                    expr,
                    "this range is empty, so no value could pass; write `..=0` to allow only an empty one",
                ),
                Err(_) => errors.none(expr, "a length is a whole number, from 0 up"),
            }
        }
        Bound::Untyped { is_float: true, .. } => errors.none(expr, "a length is a whole number, from 0 up"),
        Bound::Untyped { expr, .. } => Some(Count::Constant { expr: expr.into(), is_typed: false, less_one }),
        Bound::Constant(expr) => Some(Count::Constant { expr: expr.into(), is_typed: true, less_one }),
    }
}

fn len(expr: &Expr, errors: &Errors) -> Option<Kind> {
    let Expr::Range(range) = expr else {
        return Some(Kind::Len {
            least: Some(count(expr, false, errors)?),
            most: count(expr, false, errors),
        });
    };
    let end = |end: &Option<Box<Expr>>, less_one| {
        end.as_ref().map_or(Some(None), |end| count(end, less_one, errors).map(Some))
    };
    match (end(&range.start, false)?, end(&range.end, matches!(range.limits, RangeLimits::HalfOpen(_)))?) {
        (None, None) => {
            errors.none(expr, "this range has no ends, so it asks for nothing; give one, or remove it")
        }
        (Some(Count::Literal(least)), Some(Count::Literal(most))) if least > most => {
            errors.none(expr, "this range is empty, so no value could pass; put the lower end first")
        }
        (least, most) => Some(Kind::Len { least, most }),
    }
}
