//! The user's expressions: checked for the names that they use, made fit to expand, and put into words.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, Lit, Member};

use crate::attrs::{Attr, peel};
use crate::errors::{Errors, suggestion};

/// What an expression may name.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub has_context: bool,
    /// The fields that `self.` reaches.
    pub members: &'a [Member],
    /// Fields are then bound by a pattern, and `self.field` is rewritten to that binding.
    pub in_variant: bool,
}

pub struct Code {
    pub tokens: TokenStream,
    pub origin: Origin,
    pub reads_self: bool,
    pub reads_context: bool,
    /// For the model and for messages. See the runtime's `Rule::in_words`.
    pub words: String,
    /// The tokens in one spelling, whatever the compiler and the white space.
    pub source: String,
}

/// Where an expression's value lives, as far as its form tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// In `ctx`, `self` or a static, as with `&ctx.docs[0]`.
    Place,
    /// There too, if its type is a reference: `place.get(…)`.
    LookUp,
    /// Maybe in a temporary.
    Computed,
}

impl Origin {
    fn of(expr: &Expr) -> Self {
        let base = match peel(expr) {
            Expr::Path(_) => return Self::Place,
            Expr::Field(field) => &field.base,
            Expr::Index(index) => &index.expr,
            Expr::Reference(reference) => &reference.expr,
            Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => expr,
            Expr::MethodCall(call) if call.method == "get" && Self::of(&call.receiver) == Self::Place => {
                return Self::LookUp;
            }
            Expr::MethodCall(call)
                if ["as_str", "as_slice", "as_deref", "as_ref"].iter().any(|name| call.method == name) =>
            {
                &call.receiver
            }
            _ => return Self::Computed,
        };
        if Self::of(base) == Self::Place { Self::Place } else { Self::Computed }
    }
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// The local that holds a field of a variant.
pub fn binding(member: &Member) -> Ident {
    format_ident!("__field_{}", member_name(member), span = Span::mixed_site())
}

pub fn is_punct(token: Option<&TokenTree>, character: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == character)
}

/// Whether the token at `at` follows a `.` or a `::`, and so is no variable.
fn is_qualified(tokens: &[TokenTree], at: usize) -> bool {
    let back = |steps: usize| at.checked_sub(steps).and_then(|index| tokens.get(index));
    (is_punct(back(1), '.') && !is_punct(back(2), '.')) || (is_punct(back(1), ':') && is_punct(back(2), ':'))
}

/// The field that `tokens` begin by reading, as in `.name` or `.0`, unless that is a method.
fn field_access(tokens: &[TokenTree]) -> Option<&TokenTree> {
    let is_call = matches!(tokens.get(2), Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis)
        || (is_punct(tokens.get(2), ':') && is_punct(tokens.get(3), ':'));
    tokens.get(1).filter(|name| {
        is_punct(tokens.first(), '.')
            && !is_call
            && !matches!(name, TokenTree::Punct(_) | TokenTree::Group(_))
    })
}

fn unraw(token: &TokenTree) -> String {
    token.to_string().trim_start_matches("r#").to_owned()
}

/// The expression of an attribute that is evaluated with no value and no context at hand.
pub fn standalone<'a>(attr: &'a Attr, errors: &Errors) -> Option<&'a Expr> {
    let (expr, scope) = (attr.expr()?, Scope { has_context: true, members: &[], in_variant: false });
    match Code::new(expr, scope, &Errors::default()) {
        Some(code) if !code.reads_self && !code.reads_context => Some(expr),
        _ => errors.none(
            expr,
            format!("`{}` cannot read `self` or `ctx`; give a value that needs neither", attr.name),
        ),
    }
}

impl Code {
    pub fn new(expr: &Expr, scope: Scope<'_>, errors: &Errors) -> Option<Self> {
        let (written, before) = (expr.to_token_stream(), errors.count());
        let mut code = Self {
            tokens: TokenStream::new(),
            origin: Origin::of(expr),
            reads_self: false,
            reads_context: false,
            words: in_words(written.clone()),
            source: spelling(written.clone()),
        };
        code.tokens = code.rewrite(written, scope, errors);
        (errors.count() == before).then_some(code)
    }

    /// As `new`, where a string could only be code in quotes, as other crates take it.
    pub fn unquoted(expr: &Expr, scope: Scope<'_>, errors: &Errors) -> Option<Self> {
        if let Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) = peel(expr) {
            return errors.none(text, "this takes Rust code, not a string; leave out the quotes");
        }
        Self::new(expr, scope, errors)
    }

    fn rewrite(&mut self, tokens: TokenStream, scope: Scope<'_>, errors: &Errors) -> TokenStream {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let (mut out, mut at) = (TokenStream::new(), 0);
        while let Some(token) = tokens.get(at) {
            // The expansion declares `self` and `ctx`, and a `macro_rules!` may have given the user's another hygiene.
            let ours = |name: &str| Ident::new(name, Span::call_site().located_at(token.span()));
            match token {
                TokenTree::Group(group) => {
                    let mut rewritten =
                        Group::new(group.delimiter(), self.rewrite(group.stream(), scope, errors));
                    rewritten.set_span(group.span());
                    rewritten.to_tokens(&mut out);
                }
                TokenTree::Ident(name) if name == "ctx" && !is_qualified(&tokens, at) => {
                    if !scope.has_context && !self.reads_context {
                        errors
                            .at(name, "`ctx` needs a context; add `#[contract(context = Type)]` to the type");
                    }
                    self.reads_context = true;
                    ours("ctx").to_tokens(&mut out);
                }
                TokenTree::Ident(name) if name == "self" && !is_punct(tokens.get(at + 1), ':') => {
                    self.reads_self = true;
                    match field_access(&tokens[at + 1..])
                        .and_then(|field| Some((field, scope.member(field, errors)?)))
                    {
                        Some((field, (member, further))) if scope.in_variant => {
                            let mut local = binding(member);
                            local.set_span(local.span().located_at(field.span()));
                            let further = further.iter();
                            out.extend(quote_spanned!(local.span()=> (*#local) #(.#further)*));
                            at += 2;
                        }
                        _ => ours("self").to_tokens(&mut out),
                    }
                }
                _ => token.to_tokens(&mut out),
            }
            at += 1;
        }
        out
    }
}

impl<'a> Scope<'a> {
    /// The field that `token` names, and the index that follows where `0.1` was lexed as one number.
    pub fn member(self, token: &TokenTree, errors: &Errors) -> Option<(&'a Member, Option<syn::Index>)> {
        let written = unraw(token);
        let (name, further) = written
            .split_once('.')
            .map_or((&*written, None), |(name, index)| (name, index.parse::<usize>().ok()));
        if let Some(member) = self.members.iter().find(|member| member_name(member) == name) {
            return Some((member, further.map(Into::into)));
        }
        let names: Vec<_> = self.members.iter().map(member_name).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        errors.none(token, format!("there is no field `{name}` here; {}", suggestion(name, &names, "fields")))
    }
}

fn brackets(delimiter: Delimiter) -> (&'static str, &'static str) {
    match delimiter {
        Delimiter::Parenthesis => ("(", ")"),
        Delimiter::Bracket => ("[", "]"),
        Delimiter::Brace => ("{ ", " }"),
        Delimiter::None => ("", ""),
    }
}

pub fn spelling(tokens: TokenStream) -> String {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    tokens.pop_if(|last| is_punct(Some(last), ','));
    let part = |token: &TokenTree| match token {
        TokenTree::Group(group) => {
            let (open, close) = brackets(group.delimiter());
            format!("{open}{}{close}", spelling(group.stream()))
        }
        other => other.to_string(),
    };
    tokens.iter().map(part).collect::<Vec<_>>().join(" ")
}

/// The tokens as a person would space them, with field chains and paths between NULs.
fn in_words(tokens: TokenStream) -> String {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let (mut out, mut at) = (String::new(), 0);
    // Whether an operand has just ended, so that an operator here is a binary one.
    let mut after_operand = false;
    while let Some(token) = tokens.get(at) {
        at += 1;
        let mut operand = match token {
            TokenTree::Punct(first) => {
                let (mut operator, mut last) = (first.as_char().to_string(), first);
                while let (Spacing::Joint, Some(TokenTree::Punct(next))) = (last.spacing(), tokens.get(at)) {
                    operator.push(next.as_char());
                    (last, at) = (next, at + 1);
                }
                out += &match operator.as_str() {
                    "," | ":" | ";" => format!("{operator} "),
                    "&" | "*" if !after_operand => String::new(),
                    "." | "::" | ".." | "..=" | "?" | "!" => operator,
                    _ if after_operand => format!(" {operator} "),
                    _ => operator,
                };
                after_operand = false;
                continue;
            }
            TokenTree::Group(group) => {
                let (open, close) = brackets(group.delimiter());
                after_operand &= group.delimiter() == Delimiter::Brace;
                format!("{open}{}{close}", in_words(group.stream()))
            }
            other => unraw(other).replace('\0', ""),
        };
        if operand == "self" && field_access(&tokens[at..]).is_some() {
            while let Some(field) = field_access(&tokens[at..]) {
                (operand, at) = (format!("{operand}.{}", unraw(field)), at + 2);
            }
            operand = format!("\0{operand}\0");
        } else if operand == "ctx" && !is_qualified(&tokens, at - 1) {
            operand = "context".into();
        } else if let TokenTree::Ident(_) = token {
            while let (true, Some(TokenTree::Ident(next))) =
                (is_punct(tokens.get(at), ':') && is_punct(tokens.get(at + 1), ':'), tokens.get(at + 2))
            {
                (operand, at) = (format!("{operand}::{}", next.unraw()), at + 3);
            }
            if operand.contains("::") {
                operand = format!("\0{operand}\0");
            }
        }
        out.extend([if after_operand { " " } else { "" }, &operand]);
        after_operand = true;
    }
    out
}
