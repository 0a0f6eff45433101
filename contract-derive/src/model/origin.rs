//! What the form of an expression proves about its value. The runtime remembers choices and sources by their
//! addresses, which is sound only where this says so.

use syn::{Expr, UnOp};

use crate::attrs::peel;

/// Where an expression's value lives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// In `ctx` or `self`, as with `&ctx.docs[0]`. A constant is no such place: each use makes a temporary of it.
    Place,
    /// In a temporary that can borrow only from such places, as with `ctx.docs.get(&self.id)`.
    Borrower,
    /// Anywhere.
    Computed,
}

impl Origin {
    pub fn of(expr: &Expr) -> Self {
        let is_place = |expr| Self::of(expr) == Self::Place;
        let lends_no_temporary = |expr| matches!(peel(expr), Expr::Lit(_)) || points_at_place(expr);
        match peel(expr) {
            Expr::Path(path) if path.path.is_ident("ctx") || path.path.is_ident("self") => Self::Place,
            Expr::Reference(outer) if is_second_reference(expr) && is_place(&outer.expr) => Self::Borrower,
            Expr::Field(syn::ExprField { base, .. })
            | Expr::Index(syn::ExprIndex { expr: base, .. })
            | Expr::Reference(syn::ExprReference { expr: base, .. })
            | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: base, .. })
                if is_place(base) =>
            {
                Self::Place
            }
            Expr::MethodCall(call)
                if is_place(&call.receiver) && call.args.iter().all(lends_no_temporary) =>
            {
                Self::Borrower
            }
            _ => Self::Computed,
        }
    }

    /// As [`of`](Self::of), for a source of quotes. A constant there is a temporary that borrows static text.
    pub fn of_text(expr: &Expr) -> Self {
        match (Self::of(expr), peel(expr)) {
            (Self::Computed, Expr::Path(_)) => Self::Borrower,
            (origin, _) => origin,
        }
    }
}

/// Whether this borrows what is a reference already, as `&ctx` and `&&ctx.text` do. That one is on the stack.
fn is_second_reference(expr: &Expr) -> bool {
    matches!(peel(expr), Expr::Reference(outer) if matches!(peel(&outer.expr), Expr::Path(_) | Expr::Reference(_)))
}

/// Whether a reference that `expr` gives points into `ctx` or `self`.
pub fn points_at_place(expr: &Expr) -> bool {
    Origin::of(expr) != Origin::Computed && !is_second_reference(expr)
}

/// Methods of the standard library that read no state but their arguments.
const PURE_METHODS: &str = "as_deref as_ref as_slice as_str chain chars clone cloned collect contains contains_key \
    copied ends_with enumerate filter filter_map find first flat_map flatten get into_iter is_empty is_none is_some \
    iter keys last len lines map map_or rev skip split split_whitespace starts_with take to_ascii_lowercase \
    to_ascii_uppercase to_lowercase to_owned to_string to_uppercase to_vec trim unwrap unwrap_or unwrap_or_default \
    values zip";

fn is_pure(name: &syn::Ident) -> bool {
    PURE_METHODS.split(' ').any(|known| name == known)
}

/// Whether the same `ctx` and `self` always give the same value. A function of the user's may read a lock or a clock.
pub fn is_repeatable(expr: &Expr) -> bool {
    match peel(expr) {
        Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Reference(syn::ExprReference { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. })
        | Expr::Cast(syn::ExprCast { expr: inner, .. })
        | Expr::Closure(syn::ExprClosure { body: inner, .. }) => is_repeatable(inner),
        Expr::Index(syn::ExprIndex { expr: left, index: right, .. })
        | Expr::Binary(syn::ExprBinary { left, right, .. }) => is_repeatable(left) && is_repeatable(right),
        Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
            elems.iter().all(is_repeatable)
        }
        Expr::Range(range) => range.start.iter().chain(&range.end).all(|end| is_repeatable(end)),
        Expr::MethodCall(call) => {
            let is_of_cell = call.args.is_empty() && (call.method == "get" || call.method == "take");
            let takes_function =
                call.method.to_string().contains("map") || call.method == "filter" || call.method == "find";
            let calls_pure = || match call.args.last().map(peel) {
                Some(Expr::Path(function)) => {
                    function.path.segments.last().is_some_and(|last| is_pure(&last.ident))
                }
                function => matches!(function, Some(Expr::Closure(_))),
            };
            is_pure(&call.method)
                && !is_of_cell
                && (!takes_function || calls_pure())
                && call.args.iter().chain([&*call.receiver]).all(is_repeatable)
        }
        _ => false,
    }
}
