//! Tokens as a person would space them. The compiler's own printing differs between versions, and keeps some of the
//! author's white space.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use crate::tokens::{is_group, is_punct, is_word};

/// Changes what is printed. The defaults print Rust.
pub trait Voice {
    /// Whether a leading `&` or `*` is printed.
    const BORROWS: bool = true;

    /// The text of the operand at `at`, and how many tokens it stands for.
    fn operand(&mut self, tokens: &[TokenTree], at: usize) -> (String, usize) {
        (tokens[at].to_string(), 1)
    }

    /// The text inside the group at `at`, as `print` gives it.
    fn group(&mut self, _: &[TokenTree], _at: usize, print: impl FnOnce(&mut Self) -> String) -> String {
        print(self)
    }

    /// Hears of the patterns of a closure's parameters.
    fn parameters(&mut self, _: &[TokenTree]) {}

    /// Hears of an operator between two operands.
    fn operator(&mut self, _: &str) {}
}

struct Rust;

impl Voice for Rust {}

pub fn spelling(tokens: TokenStream) -> String {
    print(tokens, &mut Rust)
}

pub fn print(tokens: TokenStream, voice: &mut impl Voice) -> String {
    print_list(&visible(tokens), false, voice)
}

const KEYWORDS: [&str; 15] = [
    "as", "const", "dyn", "else", "for", "if", "in", "let", "loop", "match", "move", "mut", "ref", "return",
    "while",
];
const OPERATORS: [&str; 23] = [
    "..=", "<<=", ">>=", "::", "..", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "=>", "->", "+=", "-=",
    "*=", "/=", "%=", "^=", "&=", "|=",
];

fn visible(tokens: TokenStream) -> Vec<TokenTree> {
    let parts = tokens.into_iter().flat_map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => visible(group.stream()),
        other => vec![other],
    });
    parts.collect()
}

/// The longest operator that `tokens` begin with.
fn operator(tokens: &[TokenTree]) -> String {
    let mut joined = String::new();
    for token in tokens.iter().take(3) {
        let TokenTree::Punct(punct) = token else { break };
        joined.push(punct.as_char());
        if punct.spacing() == Spacing::Alone {
            break;
        }
    }
    OPERATORS.into_iter().find(|known| joined.starts_with(known)).unwrap_or(&joined[..1]).to_owned()
}

#[derive(Default)]
struct Line {
    text: String,
    /// Whether an operand has just ended, so that an operator here is a binary one.
    after_operand: bool,
    /// How many `<` of generic arguments are open.
    generics: usize,
    in_parameters: bool,
    /// Whether the pattern of a `let` is at hand.
    in_let: bool,
    /// Whether the type after an `as`, a `->` or a pattern's `:` is at hand.
    in_annotation: bool,
    /// Whether the whole list is part of a type.
    is_type: bool,
}

fn print_list<V: Voice>(tokens: &[TokenTree], is_type: bool, voice: &mut V) -> String {
    let (mut line, mut at) = (Line { is_type, ..Line::default() }, 0);
    while let Some(token) = tokens.get(at) {
        at += match token {
            TokenTree::Punct(_) => line.punctuation(&tokens[at..], voice),
            TokenTree::Group(group) => {
                let mut inner = visible(group.stream());
                let is_one_tuple = group.delimiter() == Delimiter::Parenthesis
                    && !(line.after_operand || line.text.ends_with('!'))
                    && inner.iter().filter(|token| is_punct(Some(token), ',')).count() == 1;
                inner.pop_if(|last| is_punct(Some(last), ',') && !is_one_tuple);
                line.in_annotation &= group.delimiter() != Delimiter::Brace || line.generics > 0;
                let text = voice.group(tokens, at, |voice| print_list(&inner, line.in_type(), voice));
                line.group(group.delimiter(), &text);
                1
            }
            _ if is_word(token, &KEYWORDS) => {
                line.word(&format!("{token} "), false);
                line.in_let |= is_word(token, &["let"]);
                line.in_annotation |= is_word(token, &["as"]);
                1
            }
            _ if line.in_type() => {
                line.word(&token.to_string(), true);
                1
            }
            _ => {
                let (text, count) = voice.operand(tokens, at);
                line.word(&text, true);
                count
            }
        };
    }
    line.text.trim_end().to_owned()
}

impl Line {
    fn in_type(&self) -> bool {
        self.is_type || self.in_annotation || self.generics > 0
    }

    fn ends_in_primitive(&self) -> bool {
        self.text.rsplit([' ', ':']).next().is_some_and(|name| name.starts_with(['i', 'u', 'f']))
    }

    fn word(&mut self, text: &str, is_operand: bool) {
        self.text.extend([if self.after_operand { " " } else { "" }, text]);
        self.after_operand = is_operand;
    }

    fn group(&mut self, delimiter: Delimiter, inner: &str) {
        match delimiter {
            Delimiter::Brace if inner.is_empty() => self.word("{}", true),
            Delimiter::Brace => self.word(&format!("{{ {inner} }}"), true),
            Delimiter::Bracket => self.text.extend(["[", inner, "]"]),
            Delimiter::Parenthesis | Delimiter::None => self.text.extend(["(", inner, ")"]),
        }
        self.after_operand = true;
    }

    /// Prints the operator that `tokens` begin with, and gives its length.
    fn punctuation<V: Voice>(&mut self, tokens: &[TokenTree], voice: &mut V) -> usize {
        let operator = operator(tokens);
        let is_binary = std::mem::take(&mut self.after_operand);
        // A macro's `x as $ty < y` compares, so a cast to a primitive type has no arguments.
        let takes_arguments = self.in_annotation && operator != "<=" && !self.ends_in_primitive();
        if self.generics == 0 {
            self.in_let &= operator != "=" && operator != ";";
            self.in_annotation = match operator.as_str() {
                "->" => true,
                ":" => self.in_let || self.in_parameters,
                "::" => self.in_annotation,
                "<" | "<<" => takes_arguments,
                _ => self.in_annotation && !is_binary,
            };
        }
        let (text, length) = match (&operator[..1], operator.as_str()) {
            ("<", _) if !is_binary || self.in_type() => {
                self.generics += 1;
                ("<".to_owned(), 1)
            }
            (">", _) if self.generics > 0 => {
                (self.generics, self.after_operand) = (self.generics - 1, true);
                (">".to_owned(), 1)
            }
            ("|", _) if self.in_parameters => {
                self.in_parameters = false;
                ("| ".to_owned(), 1)
            }
            ("|", _) if !is_binary => {
                self.in_parameters = true;
                voice.parameters(
                    tokens[1..].split(|token| is_punct(Some(token), '|')).next().unwrap_or_default(),
                );
                ("|".to_owned(), 1)
            }
            ("&" | "*", _) if !is_binary && !V::BORROWS => (String::new(), 1),
            (_, "!") if is_binary && is_group(tokens.get(1), Delimiter::Brace) => ("! ".to_owned(), 1),
            (_, "?") => {
                self.after_operand = true;
                (operator, 1)
            }
            (_, "'") if is_binary => (" '".to_owned(), 1),
            (_, "," | ":" | ";") => (operator + " ", 1),
            (_, "." | "::" | ".." | "..=" | "!") => (operator.clone(), operator.len()),
            _ if is_binary || operator.contains(['=', '>']) => {
                voice.operator(&operator);
                let space = if self.text.ends_with(' ') { "" } else { " " };
                (format!("{space}{operator} "), operator.len())
            }
            _ => (operator.clone(), operator.len()),
        };
        self.text += &text;
        length
    }
}
