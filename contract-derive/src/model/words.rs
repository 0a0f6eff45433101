//! The user's expressions in words, for the model and for messages.
//!
//! The derive cannot know the wire names of other types, or the values of constants. So it puts each name between
//! NULs, in the forms that the runtime's `Rule::in_words` lists.

use std::collections::HashMap;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Expr, Pat};

use super::code::Scope;
use super::condition::conjuncts;
use super::spelling::{Voice, print};
use crate::attrs::peel;
use crate::tokens::{
    field_access, flat, is_group, is_punct, is_qualified, is_word, starts_with_colons, unraw,
};

/// What a value is part of.
#[derive(Clone)]
enum Root {
    /// This very chain of fields, such as `self.a.b`.
    Field(String),
    /// Something that this chain holds.
    Inside(String),
    /// The context, or anything else that is not on the wire.
    Foreign,
}

impl Root {
    fn chain(&self) -> Option<&str> {
        if let Self::Field(chain) | Self::Inside(chain) = self { Some(chain) } else { None }
    }

    fn inside(root: Option<&Self>) -> Self {
        root.and_then(Self::chain).map_or(Self::Foreign, |chain| Self::Inside(chain.to_owned()))
    }
}

/// A path that may name a constant: its text, and its tokens.
pub type Constant = (String, TokenStream);

pub struct Words<'a> {
    scope: Scope<'a>,
    locals: HashMap<String, Root>,
    /// That of the last operand in the comparison at hand.
    last: Option<Root>,
    /// That of the operand whose method is given the arguments at hand.
    receiver: Option<Root>,
    /// Whether a name that is met here may mean something else, or nothing, outside the expression.
    is_opaque: bool,
    pub constants: Vec<Constant>,
}

impl<'a> Words<'a> {
    pub fn new(scope: Scope<'a>) -> Self {
        Self {
            scope,
            locals: HashMap::new(),
            last: None,
            receiver: None,
            is_opaque: false,
            constants: Vec::new(),
        }
    }

    pub fn of(&mut self, expr: &Expr) -> String {
        let tokens = expr.to_token_stream();
        (self.last, self.is_opaque) = (None, declares(&flat(tokens.clone())));
        print(tokens, self)
    }

    /// A rule's `when`. What it binds is known to the expressions that follow.
    pub fn of_when(&mut self, when: &Expr) -> String {
        let parts: Vec<_> = conjuncts(when).into_iter().map(|part| self.of_condition(part)).collect();
        parts.join(" && ")
    }

    fn of_condition(&mut self, condition: &Expr) -> String {
        let Expr::Let(syn::ExprLet { pat, expr, .. }) = peel(condition) else { return self.of(condition) };
        let pairs: Vec<_> = match (&**pat, peel(expr)) {
            (Pat::Tuple(patterns), Expr::Tuple(values)) if patterns.elems.len() == values.elems.len() => {
                patterns.elems.iter().zip(&values.elems).collect()
            }
            _ => vec![(&**pat, &**expr)],
        };
        let parts: Vec<_> = pairs.into_iter().map(|(pattern, value)| self.of_let(pattern, value)).collect();
        parts.join(" && ")
    }

    /// `let Some(x) = field` is said as JSON would have it, and `x` as that field.
    fn of_let(&mut self, pattern: &Pat, value: &Expr) -> String {
        let words = self.of(without_borrow(value));
        let root = self.last.take();
        let held = match pattern {
            Pat::TupleStruct(some) if some.path.is_ident("Some") && some.elems.len() == 1 => {
                some.elems.first()
            }
            _ => None,
        };
        match (held, &root) {
            (Some(Pat::Wild(_)), _) => format!("{words} is not null"),
            (Some(Pat::Ident(name @ syn::PatIdent { subpat: None, .. })), _)
                if is_variable(&name.ident.to_string()) =>
            {
                let name = unraw(&name.ident.clone().into());
                match root {
                    Some(Root::Field(chain)) if words == format!("\0{chain}\0") => {
                        self.locals.insert(name, Root::Field(chain));
                        format!("{words} is not null")
                    }
                    _ => {
                        self.locals.insert(name.clone(), Root::inside(root.as_ref()));
                        format!("{words} is not null (call it {name})")
                    }
                }
            }
            _ => {
                self.bind(pattern.to_token_stream(), &Root::inside(root.as_ref()));
                self.last = root;
                format!("{words} matches {}", print(pattern.to_token_stream(), self))
            }
        }
    }

    fn bind(&mut self, pattern: TokenStream, root: &Root) {
        for token in pattern {
            match &token {
                TokenTree::Ident(_) if is_variable(&unraw(&token)) => {
                    self.locals.insert(unraw(&token), root.clone());
                }
                TokenTree::Group(group) => {
                    self.bind(group.stream(), root);
                    if let (Delimiter::Brace, Some(chain)) = (group.delimiter(), root.chain()) {
                        self.bind_fields(group.stream(), chain);
                    }
                }
                _ => {}
            }
        }
    }

    /// A struct pattern names fields of something that `chain` holds, and may bind those very names.
    fn bind_fields(&mut self, pattern: TokenStream, chain: &str) {
        let tokens: Vec<_> = pattern.into_iter().collect();
        for field in tokens.split(|token| is_punct(Some(token), ',')) {
            if let Some(name @ TokenTree::Ident(_)) =
                field.iter().find(|token| !is_word(token, &["ref", "mut"]))
            {
                self.locals.insert(unraw(name), Root::Field(format!("{chain}~.{}", unraw(name))));
            }
        }
    }

    /// A variable or `self`, with the fields that are read from it.
    fn variable(&mut self, name: String, root: Root, rest: &[TokenTree]) -> (String, usize) {
        let (fields, count) = fields(rest);
        let (text, root) = match root {
            Root::Field(chain) => {
                let bare = if chain.contains('~') { "~" } else { "" };
                (format!("\0{chain}{fields}{bare}\0"), Root::Field(chain + &fields))
            }
            Root::Inside(chain) if count > 0 => {
                (format!("{name}\0{chain}~{fields}\0"), Root::Inside(format!("{chain}~{fields}")))
            }
            _ => (name + &fields, root),
        };
        self.last = Some(root);
        (text, 1 + count)
    }

    /// A path, which may name a variant or a constant.
    fn path(&mut self, tokens: &[TokenTree]) -> (String, usize) {
        let mut count = 1;
        while starts_with_colons(&tokens[count..])
            && matches!(tokens.get(count + 2), Some(TokenTree::Ident(_)))
        {
            count += 3;
        }
        let segments: Vec<_> = tokens[..count].iter().step_by(3).map(unraw).collect();
        let (text, last) = (segments.join("::"), &segments[segments.len() - 1]);
        let goes_on = starts_with_colons(&tokens[count..]);
        if is_variable(last) || goes_on || ["Some", "None", "Ok", "Err"].contains(&text.as_str()) {
            return (text, count);
        }
        let next = tokens.get(count);
        let is_struct = is_group(next, Delimiter::Brace)
            && !tokens.get(count + 1).is_some_and(|after| is_word(after, &["else"]));
        let is_value = !is_group(next, Delimiter::Parenthesis) && !is_struct && !is_punct(next, ':');
        if is_value
            && !self.is_opaque
            && is_constant(&segments)
            && self.constants.iter().all(|(known, _)| *known != text)
        {
            self.constants.push((text.clone(), tokens[..count].iter().cloned().collect()));
        }
        let near = self.last.as_ref().and_then(Root::chain).unwrap_or_default();
        (format!("\0{near}={text}\0"), count)
    }
}

impl Voice for Words<'_> {
    const BORROWS: bool = false;

    fn operand(&mut self, tokens: &[TokenTree], at: usize) -> (String, usize) {
        let (name, rest) = (unraw(&tokens[at]).replace('\0', ""), &tokens[at + 1..]);
        if is_qualified(tokens, at) {
            // A field of what a call or an index gave.
            return match (self.last.as_ref().and_then(Root::chain), fields(&tokens[at - 1..])) {
                (Some(chain), (fields, count @ 1..)) => {
                    let chain = format!("{chain}~{fields}");
                    let text = format!("\0{chain}~\0");
                    self.last = Some(Root::Inside(chain));
                    (text, count - 1)
                }
                _ => (name, 1),
            };
        }
        if !matches!(tokens[at], TokenTree::Ident(_)) {
            return (name, 1);
        }
        match (name.as_str(), self.locals.get(&name)) {
            _ if starts_with_colons(rest) => self.path(&tokens[at..]),
            ("ctx", _) => self.variable("context".into(), Root::Foreign, rest),
            ("self", _) if self.scope.is_on_wire => self.variable(name, Root::Field("self".into()), rest),
            ("self", _) => {
                let (text, count) = self.variable(name, Root::Foreign, rest);
                let field = text.strip_prefix("self.").filter(|field| is_variable(field));
                let is_all = text == "self" || (text == "self.0" && self.scope.members.len() == 1);
                (if is_all { "the value" } else { field.unwrap_or(&text) }.to_owned(), count)
            }
            (_, Some(root)) => self.variable(name, root.clone(), rest),
            _ => self.path(&tokens[at..]),
        }
    }

    fn group(&mut self, tokens: &[TokenTree], at: usize, print: impl FnOnce(&mut Self) -> String) -> String {
        let before = &tokens[..at];
        let (is_macro, is_operand) = match before {
            [.., name @ TokenTree::Ident(_), bang] if is_punct(Some(bang), '!') => {
                (!is_word(name, &["matches", "vec"]), true)
            }
            [] | [.., TokenTree::Punct(_)] => (false, !is_punct(before.last(), '>')),
            _ => (false, false),
        };
        // What follows these may come from another field.
        if before.last().is_some_and(|method| is_word(method, &["zip", "chain"])) {
            self.last = self
                .last
                .take()
                .map(|root| root.chain().map_or(Root::Foreign, |_| Root::Inside("self".into())));
        }
        let (locals, last, was_opaque) = (self.locals.clone(), self.last.clone(), self.is_opaque);
        let receiver = std::mem::replace(&mut self.receiver, last.clone());
        self.is_opaque |= is_macro;
        let text = print(self);
        (self.locals, self.receiver, self.is_opaque) = (locals, receiver, was_opaque);
        if !is_operand && last.is_some() {
            self.last = last;
        }
        text
    }

    fn parameters(&mut self, patterns: &[TokenTree]) {
        self.is_opaque |= flat(patterns.iter().cloned().collect()).iter().any(is_capital);
        self.bind(patterns.iter().cloned().collect(), &Root::inside(self.receiver.as_ref()));
    }

    fn operator(&mut self, operator: &str) {
        if operator == "&&" || operator == "||" {
            self.last = None;
        }
    }
}

/// The fields that `tokens` begin by reading, as `.a.b`, and how many tokens that takes.
fn fields(tokens: &[TokenTree]) -> (String, usize) {
    let (mut text, mut count) = (String::new(), 0);
    while let Some(field) = field_access(&tokens[count..]) {
        (text, count) = (format!("{text}.{}", unraw(field)), count + 2);
    }
    (text, count)
}

/// Whether these tokens declare a name that could be taken for a constant.
fn declares(tokens: &[TokenTree]) -> bool {
    let is_pattern = |token: &&TokenTree| {
        !is_word(token, &["in"]) && !is_punct(Some(token), '=') && !is_punct(Some(token), ':')
    };
    tokens.iter().enumerate().any(|(at, token)| {
        is_word(token, &["const", "static", "use", "struct", "enum", "mod", "fn", "type"])
            || (is_word(token, &["let", "for"]) && tokens[at..].iter().take_while(is_pattern).any(is_capital))
    })
}

fn is_capital(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Ident(_)) && is_constant(&[unraw(token)])
}

fn without_borrow(expr: &Expr) -> &Expr {
    match peel(expr) {
        Expr::MethodCall(call) if call.method == "as_ref" || call.method == "as_deref" => &call.receiver,
        _ => expr,
    }
}

fn is_variable(name: &str) -> bool {
    name.starts_with(|first: char| first.is_lowercase() || first == '_')
}

/// Whether a path is spelt as a constant is, and can be named on its own.
fn is_constant(segments: &[String]) -> bool {
    let is_upper = |name: &&String| name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    let Some(name) = segments.last().filter(is_upper) else { return false };
    // `Wrapping::MAX` and `Maybe::NA` leave their type's arguments to be inferred from the other operand.
    let is_of_type = matches!(segments, [.., owner, _] if owner != "Self" && !is_variable(owner));
    !is_of_type || name.contains('_')
}
