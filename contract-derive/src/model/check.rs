//! The attributes of the semantic gate.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;

use super::callee::{Callee, function_name};
use super::code::{Code, Scope};
use super::condition::{Condition, conjuncts};
use super::constraint::{Constraint, Kind, Within};
use super::origin::Origin;
use super::words::{Constant, Words};
use crate::attrs::keys::{ITEM, RULE};
use crate::attrs::{Attr, Attrs, parse_list};
use crate::errors::Errors;
use crate::tokens::is_punct;

pub struct Check {
    pub key: Ident,
    pub name: String,
    pub message: String,
    /// The constants that `message` names.
    pub constants: Vec<Constant>,
    pub source: String,
    pub on_fail: OnFail,
    /// Whether the user chose `on_fail`, which an `Objection` then does not override.
    pub on_fail_given: bool,
    pub variant: Option<usize>,
    /// The field that is checked, or that a rule is reported at.
    pub field: Option<usize>,
    pub within: Vec<Within>,
    pub reveal: bool,
    pub test: Test,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OnFail {
    Repair,
    Review,
    Reject,
}

pub enum Test {
    /// The parts of `when`, and `require`.
    Rule(Vec<Condition>, Condition),
    NotBlank,
    Equals(Code),
    OneOf(Code),
    QuoteOf(Code),
    Call(Code, Callee),
}

/// `on_fail` and `message`, which reach every check in their list and in the lists inside it.
#[derive(Clone, Default)]
struct Options {
    on_fail: Option<OnFail>,
    message: Option<String>,
}

impl Options {
    fn within(&self, list: &[Attr], errors: &Errors) -> Self {
        const WORDS: [&str; 3] = ["repair", "review", "reject"];
        let find = |name: &str| {
            let mut entries = list.iter().filter(|attr| attr.name == name);
            let first = entries.next();
            entries.for_each(|again| {
                errors.at(
                    &again.key,
                    format!("`{name}` is given twice; put each check in a `#[contract(…)]` of its own"),
                )
            });
            first
        };
        let on_fail = find("on_fail").and_then(|attr| attr.word(&WORDS, "choices", errors));
        let message =
            find("message").and_then(|attr| attr.string(errors)).map(|text| text.value().replace('\0', ""));
        Self {
            on_fail: on_fail
                .map(|index| [OnFail::Repair, OnFail::Review, OnFail::Reject][index])
                .or(self.on_fail),
            message: message.or_else(|| self.message.clone()),
        }
    }
}

/// What a check is called, and what it says unless it has a `message`.
struct Told {
    name: String,
    words: String,
    constants: Vec<Constant>,
}

/// Reads the constraints and checks of one type, variant or field.
pub struct Reader<'a> {
    pub scope: Scope<'a>,
    pub variant: Option<usize>,
    pub field: Option<usize>,
    /// The context that was given for what `field` holds.
    pub projection: Option<Code>,
    /// The fields that are in the contract, for `at`.
    pub live: &'a [syn::Member],
    pub checks: &'a mut Vec<Check>,
    pub errors: &'a Errors,
}

impl Reader<'_> {
    pub fn read(&mut self, attrs: &Attrs, earlier_errors: bool) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        for group in &attrs.groups {
            self.list(group, &Options::default(), &[], earlier_errors, &mut constraints);
        }
        constraints
    }

    /// Gives whether the list holds a semantic check.
    fn list(
        &mut self,
        list: &[Attr],
        outer: &Options,
        within: &[Within],
        mut doubtful: bool,
        constraints: &mut Vec<Constraint>,
    ) -> bool {
        let (errors, options) = (self.errors, outer.within(list, self.errors));
        let reveal = list.iter().find(|attr| attr.name == "reveal");
        let mut has_check = false;
        for attr in list {
            match attr.name {
                "each" | "keys" => {
                    let before = errors.count();
                    let inner = parse_list(attr.list(), ITEM, false, errors);
                    doubtful |= errors.count() > before;
                    let step = if attr.name == "each" { Within::Items } else { Within::Keys };
                    has_check |=
                        self.list(&inner, &options, &[within, &[step]].concat(), doubtful, constraints);
                }
                "rule" | "not_blank" | "equals" | "one_of" | "quote_of" | "check" => {
                    has_check = true;
                    let check = if attr.name == "rule" {
                        self.rule(attr, &options)
                    } else {
                        self.of_value(attr, &options, reveal)
                    };
                    self.checks.extend(check.map(|check| Check { within: within.to_vec(), ..check }));
                }
                "context" if self.field.is_some() => {
                    if self.projection.is_some() {
                        errors.at(&attr.key, "`context` is given twice; all that a field holds shares one");
                    }
                    self.projection = attr.expr().and_then(|expr| Code::unquoted(expr, self.scope, errors));
                }
                "multiple_of" if within.contains(&Within::Keys) => {
                    errors.at(
                        &attr.key,
                        "a schema cannot ask this of keys, which are strings; use `keys(check = …)`",
                    );
                }
                _ => {
                    let Some(kind) = Kind::new(attr, errors) else { continue };
                    if attr.name != "pattern"
                        && constraints.iter().any(|seen| seen.key == attr.name && seen.within == within)
                    {
                        errors.at(&attr.key, format!("`{}` is given twice; keep one", attr.name));
                    }
                    constraints.push(Constraint { key: attr.key.clone(), within: within.to_vec(), kind });
                }
            }
        }
        // A check that was misspelt is not in the list, and has had its error.
        for attr in list.iter().filter(|_| !doubtful) {
            if matches!(attr.name, "on_fail" | "message") && !has_check {
                errors.at(&attr.key, format!(
                    "`{}` is for a semantic check in the same `#[contract(…)]`, and there is none; a broken schema constraint is always a `Schema` failure",
                    attr.name
                ));
            } else if attr.name == "reveal" && list.iter().all(|other| other.name != "one_of") {
                errors.at(&attr.key, "`reveal` stands beside `one_of`, whose values it sends to the model");
            }
        }
        has_check
    }

    fn check(&self, attr: &Attr, options: &Options, told: Told, source: String, test: Test) -> Check {
        let Told { name, words, mut constants } = told;
        let on_fail = options.on_fail.unwrap_or(OnFail::Repair);
        // The threshold of a rule that is never told stays out of its messages too.
        constants.retain(|_| options.message.is_none() && on_fail == OnFail::Repair);
        Check {
            key: attr.key.clone(),
            name,
            message: options.message.clone().unwrap_or(words),
            constants,
            source,
            on_fail,
            on_fail_given: options.on_fail.is_some(),
            variant: self.variant,
            field: self.field,
            within: Vec::new(),
            reveal: false,
            test,
        }
    }

    fn of_value(&self, attr: &Attr, options: &Options, reveal: Option<&Attr>) -> Option<Check> {
        let errors = self.errors;
        let Some(expr) = attr.expr() else {
            let told =
                Told { name: attr.name.into(), words: "must not be blank".into(), constants: Vec::new() };
            return Some(self.check(attr, options, told, String::new(), Test::NotBlank));
        };
        let compared = |code: Code, demand: &str, whole_context: &str, test: fn(Code) -> Test| {
            let mut voice = Words::new(self.scope);
            let subject = voice.of(expr);
            let words =
                format!("must {demand} {}", if subject == "context" { whole_context } else { &subject });
            let told = Told { name: attr.name.into(), words, constants: voice.constants };
            self.check(attr, options, told, code.source.clone(), test(code.with_room_for_integers()))
        };
        match attr.name {
            "equals" => {
                Some(compared(Code::new(expr, self.scope, errors)?, "equal", "the source", Test::Equals))
            }
            "quote_of" => {
                let code = Code { origin: Origin::of_text(expr), ..Code::new(expr, self.scope, errors)? };
                Some(compared(code, "be an exact quote of", "the source", Test::QuoteOf))
            }
            "one_of" => {
                let code = Code::unquoted(expr, self.scope, errors)?;
                if let (Some(reveal), true) = (reveal, code.reads_self) {
                    return errors.none(
                        &reveal.key,
                        "`reveal` sends the choices before there is a reply, so they cannot read `self`",
                    );
                }
                Some(Check {
                    reveal: reveal.is_some(),
                    ..compared(code, "be one of", "the allowed values", Test::OneOf)
                })
            }
            _ => {
                let function = Code::unquoted(expr, self.scope, errors)?;
                let guards_safety = function
                    .source
                    .split(|c: char| !c.is_alphanumeric() && c != '_')
                    .any(|word| word == "url_within" || word == "path_within");
                let name = function_name(expr).unwrap_or_else(|| "check".into());
                let words = if name == "check" {
                    "must pass its check".into()
                } else {
                    format!("must pass the check {name}")
                };
                let told = Told { name, words, constants: Vec::new() };
                let check = self.check(
                    attr,
                    options,
                    told,
                    function.source.clone(),
                    Test::Call(function, Callee::of(expr)),
                );
                Some(Check {
                    on_fail: options.on_fail.unwrap_or(if guards_safety {
                        OnFail::Reject
                    } else {
                        OnFail::Repair
                    }),
                    ..check
                })
            }
        }
    }

    fn rule(&self, attr: &Attr, outer: &Options) -> Option<Check> {
        let errors = self.errors;
        let mut tokens = attr.list().into_iter();
        let unwrapped = |token| match token {
            TokenTree::Group(group) if group.delimiter() == proc_macro2::Delimiter::None => {
                group.stream().into_iter().next()
            }
            other => Some(other),
        };
        let name = match (tokens.next().and_then(unwrapped), tokens.next()) {
            (Some(TokenTree::Ident(name)), None) => name,
            (Some(TokenTree::Ident(name)), Some(TokenTree::Punct(comma))) if comma.as_char() == ',' => name,
            (first, _) => {
                let blamed = first.map_or_else(|| attr.key.to_token_stream(), ToTokens::into_token_stream);
                return errors
                    .none(blamed, format!("a rule begins with its name, as in `{}`", attr.example()));
            }
        };
        let before = errors.count();
        let parts = Attrs { groups: vec![parse_list(tokens.collect::<TokenStream>(), RULE, false, errors)] };
        let is_whole = errors.count() == before;
        let code = |key| parts.one(key, errors).map(|attr| Code::unquoted(attr.expr()?, self.scope, errors));
        let (when, require, options) =
            (code("when"), code("require"), outer.within(&parts.groups[0], errors));
        let field = parts.one("at", errors).and_then(|at| self.field_named(at));
        if require.is_none() && is_whole {
            errors.at(&name, format!("the rule `{name}` needs `require = …`, the condition that must hold"));
        }
        let name = name.unraw().to_string();
        if self.checks.iter().any(|check| {
            check.name == name && check.variant == self.variant && matches!(check.test, Test::Rule(..))
        }) {
            errors.at(
                &attr.key,
                format!(
                    "two rules are named `{name}`; give each its own name, which is its violations' code"
                ),
            );
        }
        // Without its `when`, a `require` could name what that binds.
        let (when, require) =
            (when.map_or(Some(None), |when| when.map(Some))?, require.filter(|_| is_whole)??);
        let written = |key| parts.all().find(|attr| attr.name == key).and_then(Attr::expr);
        let (premise, demand, mut voice) = (written("when"), written("require")?, Words::new(self.scope));
        let words = match premise {
            Some(premise) => format!("if {}, then {}", voice.of_when(premise), voice.of(demand)),
            None => format!("must satisfy {}", voice.of(demand)),
        };
        let source = when.map_or_else(String::new, |when| when.source + " => ") + &require.source;
        let conditions = premise.into_iter().flat_map(conjuncts).map(|part| Condition::new(part, self.scope));
        let test = Test::Rule(conditions.collect(), Condition::new(demand, self.scope));
        let told = Told { name, words, constants: voice.constants };
        Some(Check { field, ..self.check(attr, &options, told, source, test) })
    }

    fn field_named(&self, at: &Attr) -> Option<usize> {
        let written = at.expr()?.to_token_stream();
        let token = match &written.clone().into_iter().collect::<Vec<_>>()[..] {
            [token] => Some(token.clone()),
            [TokenTree::Ident(base), dot, token] if base == "self" && is_punct(Some(dot), '.') => {
                Some(token.clone())
            }
            _ => None,
        };
        let Some(token) = token else {
            return self.errors.none(written, "`at` names one field, as in `at = total`");
        };
        let (member, _) = Scope { members: self.live, ..self.scope }.member(&token, self.errors)?;
        self.live.iter().position(|live| super::code::member_name(live) == super::code::member_name(member))
    }
}
