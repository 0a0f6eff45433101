//! What a `check` calls.

use proc_macro2::Ident;
use syn::Expr;
use syn::ext::IdentExt;

use crate::attrs::peel;

/// The kind of a `check`, which decides what it is given of an `Option`.
#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    /// A function, or a closure whose parameter has a type.
    Typed,
    Inferred,
    /// A closure that hands its parameter to one of `checks`.
    ReadyMade,
}

impl Callee {
    pub fn of(expr: &Expr) -> Self {
        // Not `covers`: a list that is `None` may well be one that lacks records.
        const PASS_NONE: [&str; 7] =
            ["number_in", "date_in", "url_within", "path_within", "sums_to", "unique_by", "sorted_by"];
        let Expr::Closure(closure) = peel(expr) else { return Self::Typed };
        match (closure.inputs.first(), peel(&closure.body)) {
            (Some(syn::Pat::Type(_)), _) => Self::Typed,
            (Some(syn::Pat::Ident(parameter)), Expr::Call(call))
                if function_name(&call.func).is_some_and(|name| PASS_NONE.contains(&name.as_str()))
                    && call.args.iter().any(|argument| is_variable(argument, &parameter.ident)) =>
            {
                Self::ReadyMade
            }
            _ => Self::Inferred,
        }
    }
}

/// Whether `expr` is `name`, but for any `&` and `*`.
fn is_variable(expr: &Expr, name: &Ident) -> bool {
    match peel(expr) {
        Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => is_variable(expr, name),
        other => matches!(other, Expr::Path(path) if path.path.is_ident(name)),
    }
}

/// The function that a `check` is, or that its closure calls.
pub fn function_name(expr: &Expr) -> Option<String> {
    match peel(expr) {
        Expr::Path(path) => Some(path.path.segments.last()?.ident.unraw().to_string())
            .filter(|name| name != "Ok" && name != "Err"),
        Expr::Closure(closure) => function_name(&closure.body),
        Expr::Call(call) => function_name(&call.func),
        Expr::Block(block) => match block.block.stmts.last()? {
            syn::Stmt::Expr(last, None) => function_name(last),
            _ => None,
        },
        _ => None,
    }
}
