//! The syntax of ECMA-262 patterns in Unicode mode, which is what JSON Schema's `pattern` means.
//!
//! regex-syntax reads another dialect, in which the same text can mean something else, so it only lends its
//! classes. A needless backslash before punctuation is accepted, and dropped from the exported source.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

use super::Node;

pub(super) struct Parsed {
    pub root: Node,
    pub source: String,
    pub unicode_properties: bool,
}

type Result<T> = std::result::Result<T, String>;

struct Parser<'a> {
    rest: &'a str,
    source: String,
    unicode_properties: bool,
    depth: usize,
}

enum Atom {
    Char(char),
    Class(ClassUnicode),
}

impl Atom {
    fn into_class(self) -> ClassUnicode {
        match self {
            Atom::Char(only) => class(&[(only, only)]),
            Atom::Class(class) => class,
        }
    }
}

fn class(ranges: &[(char, char)]) -> ClassUnicode {
    ClassUnicode::new(ranges.iter().map(|&(first, last)| ClassUnicodeRange::new(first, last)))
}

fn negated_if(negate: bool, mut class: ClassUnicode) -> ClassUnicode {
    if negate {
        class.negate();
    }
    class
}

pub(super) fn word_class() -> ClassUnicode {
    class(&[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')])
}

fn space_class() -> ClassUnicode {
    let singles =
        [' ', '\u{a0}', '\u{1680}', '\u{2028}', '\u{2029}', '\u{202f}', '\u{205f}', '\u{3000}', '\u{feff}'];
    class(&[&singles.map(|space| (space, space))[..], &[('\t', '\r'), ('\u{2000}', '\u{200a}')]].concat())
}

fn not_ecma<T>(what: &str, way_out: &str) -> Result<T> {
    Err(format!("{what} is not ECMA-262, the dialect of JSON Schema patterns; {way_out}"))
}

fn not_linear<T>(what: &str) -> Result<T> {
    Err(format!(
        "{what} cannot be matched in linear time, and providers refuse it; say it without one, or use `check = …`"
    ))
}

pub(super) fn parse(pattern: &str) -> Result<Parsed> {
    let mut parser = Parser { rest: pattern, source: String::new(), unicode_properties: false, depth: 0 };
    let root = parser.choice()?;
    if !parser.rest.is_empty() {
        return Err(r"this pattern has a `)` that closes nothing; write `\)` for the character".into());
    }
    Ok(Parsed { root, source: parser.source, unicode_properties: parser.unicode_properties })
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.source += taken;
        self.rest = rest;
        taken
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.starts_with(text) && !self.take(text.len()).is_empty()
    }

    fn next(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|next| _ = self.take(next.len_utf8()))
    }

    /// The text up to `close`, which is passed too.
    fn until(&mut self, close: char) -> Option<&'a str> {
        let inside = self.take(self.rest.find(close)?);
        self.next().map(|_| inside)
    }

    fn choice(&mut self) -> Result<Node> {
        let mut branches = vec![self.sequence()?];
        while self.eat("|") {
            branches.push(self.sequence()?);
        }
        Ok(if branches.len() == 1 { branches.remove(0) } else { Node::Choice(branches) })
    }

    fn sequence(&mut self) -> Result<Node> {
        let mut nodes = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let assertions = [
                ("^", Node::Start),
                ("$", Node::End),
                (r"\b", Node::Boundary(true)),
                (r"\B", Node::Boundary(false)),
            ];
            match assertions.into_iter().find(|(text, _)| self.eat(text)) {
                Some((_, assertion)) => nodes.push(assertion),
                None => {
                    let node = self.term()?;
                    nodes.push(self.repeated(node)?);
                }
            }
        }
        Ok(Node::Sequence(nodes))
    }

    fn term(&mut self) -> Result<Node> {
        let atom = match self.next().unwrap_or_default() {
            '(' => return self.group(),
            '[' => Atom::Class(self.bracketed()?),
            '.' => {
                Atom::Class(negated_if(true, class(&[('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')])))
            }
            '\\' => self.escape(false)?,
            bare @ ('*' | '+' | '?' | '{') => {
                return Err(format!(
                    r"`{bare}` has nothing to repeat here; write `\{bare}` for the character"
                ));
            }
            bare @ (']' | '}') => {
                return not_ecma(
                    &format!("a bare `{bare}`, as after a nested class,"),
                    &format!(r"write `\{bare}` for the character"),
                );
            }
            plain => Atom::Char(plain),
        };
        Ok(Node::Class(atom.into_class()))
    }

    fn group(&mut self) -> Result<Node> {
        if ["?=", "?!", "?<=", "?<!"].iter().any(|opening| self.rest.starts_with(opening)) {
            return not_linear("a look-around");
        } else if self.eat("?<") {
            let is_name = |name: &&str| {
                name.starts_with(|c: char| !c.is_ascii_digit())
                    && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
            };
            self.until('>').filter(is_name).ok_or("a group's name is an identifier between `<` and `>`")?;
        } else if self.rest.starts_with("?P") {
            return not_ecma("`(?P<name>…)`", "write `(…)`");
        } else if !self.eat("?:") && self.rest.starts_with('?') {
            return not_ecma("a flag such as `(?i)`", "spell the cases out, as in `[Aa]`");
        }
        self.depth += 1;
        if self.depth > 64 {
            return Err("this pattern nests more than 64 groups deep; simplify it".into());
        }
        let inner = self.choice()?;
        self.depth -= 1;
        if self.eat(")") {
            Ok(inner)
        } else {
            Err(r"this pattern has a `(` that is never closed; write `\(` for the character".into())
        }
    }

    fn repeated(&mut self, node: Node) -> Result<Node> {
        let simple = [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))];
        let (least, most) = if let Some((_, counts)) = simple.into_iter().find(|(text, _)| self.eat(text)) {
            counts
        } else if self.eat("{") {
            let number = |text: &str| text.parse::<u32>().ok().filter(|_| !text.starts_with('+'));
            let counts = self.until('}').and_then(|inside| match inside.split_once(',') {
                None => number(inside).map(|count| (count, Some(count))),
                Some((least, "")) => number(least).map(|least| (least, None)),
                Some((least, most)) => Some((number(least)?, Some(number(most)?))),
            });
            counts.ok_or(r"a count is `{3}`, `{1,}` or `{0,5}`; write `\{` for the character")?
        } else {
            return Ok(node);
        };
        if most.is_some_and(|most| most < least) {
            return Err("a count in this pattern has its larger number first; swap them".into());
        }
        // Laziness changes where a match ends, not whether there is one.
        self.eat("?");
        Ok(Node::Repeat { node: Box::new(node), least, most })
    }

    fn bracketed(&mut self) -> Result<ClassUnicode> {
        let (negate, mut all) = (self.eat("^"), ClassUnicode::empty());
        while !self.eat("]") {
            if self.rest.starts_with("[:") && self.rest.contains(":]") {
                return not_ecma(
                    "a POSIX class such as `[[:alpha:]]`",
                    "write the characters, as in `[A-Za-z]`",
                );
            }
            let mut atom = self.class_atom()?;
            if self.rest.starts_with('-') && !self.rest.starts_with("-]") {
                let dash = self.source.len();
                self.take(1);
                atom = match (atom, self.class_atom()?) {
                    (Atom::Char(first), Atom::Char(last)) if first <= last => {
                        Atom::Class(class(&[(first, last)]))
                    }
                    (Atom::Char(first), Atom::Char(last)) => {
                        return Err(format!(
                            r"the range `{first}-{last}` runs backwards; swap its ends, or write `\-` for a hyphen"
                        ));
                    }
                    // Beside a class, as in `[\w-.]`, a hyphen is itself.
                    (first, last) => {
                        self.source.insert(dash, '\\');
                        // With that hyphen escaped, another would make a range of what stands between them.
                        self.source.extend(self.rest.starts_with('-').then_some('\\'));
                        all.union(&first.into_class());
                        all.union(&last.into_class());
                        Atom::Char('-')
                    }
                };
            }
            all.union(&atom.into_class());
        }
        Ok(negated_if(negate, all))
    }

    fn class_atom(&mut self) -> Result<Atom> {
        match self
            .next()
            .ok_or(r"this pattern has a `[` that is never closed; write `\[` for the character")?
        {
            '\\' => self.escape(true),
            plain => Ok(Atom::Char(plain)),
        }
    }

    fn escape(&mut self, in_class: bool) -> Result<Atom> {
        let letter = self.next().ok_or(r"this pattern ends in a backslash; write `\\` for the character")?;
        let of_class = |class| Ok(Atom::Class(negated_if(letter.is_ascii_uppercase(), class)));
        Ok(Atom::Char(match letter {
            'd' | 'D' => return of_class(class(&[('0', '9')])),
            'w' | 'W' => return of_class(word_class()),
            's' | 'S' => return of_class(space_class()),
            'p' | 'P' => return of_class(self.property()?),
            't' => '\t',
            'n' => '\n',
            'v' => '\x0b',
            'f' => '\x0c',
            'r' => '\r',
            'b' if in_class => '\x08',
            '0' if !self.rest.starts_with(|c: char| c.is_ascii_digit()) => '\0',
            '1'..='9' | 'k' => return not_linear("a back-reference"),
            'c' => char::from(
                self.next().filter(char::is_ascii_alphabetic).ok_or(r"`\c` is followed by a letter")? as u8
                    % 32,
            ),
            'x' => self
                .hex(2)
                .and_then(char::from_u32)
                .ok_or(r"`\x` is followed by two hex digits; for more, write `\u{…}`")?,
            'u' => self
                .code_point()
                .ok_or(r"`\u` is followed by four hex digits, or by `{…}`, that name a character")?,
            'A' | 'z' | 'Z' => {
                return not_ecma(&format!(r"`\{letter}`"), "write `^` for the start and `$` for the end");
            }
            '<' | '>' if !in_class => {
                return not_ecma(
                    &format!(r"`\{letter}`"),
                    r"write `\b` for a word's edge, or leave the backslash out",
                );
            }
            '^' | '$' | '\\' | '.' | '*' | '+' | '?' | '(' | ')' | '[' | ']' | '{' | '}' | '|' | '/' => {
                letter
            }
            '-' if in_class => letter,
            _ if letter.is_ascii_punctuation() || letter == ' ' => {
                self.source.remove(self.source.len() - 2);
                letter
            }
            _ => return not_ecma(&format!(r"`\{letter}`"), "write the characters that it stands for"),
        }))
    }

    fn hex(&mut self, count: usize) -> Option<u32> {
        let digits =
            self.rest.get(..count).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        u32::from_str_radix(self.take(digits.len()), 16).ok()
    }

    fn code_point(&mut self) -> Option<char> {
        if self.eat("{") {
            let code = self.hex(self.rest.find('}')?)?;
            return self.next().and(char::from_u32(code));
        }
        let first = self.hex(4)?;
        char::from_u32(first).or_else(|| {
            let second = self.eat(r"\u").then(|| self.hex(4))??;
            char::decode_utf16([first as u16, second as u16]).next()?.ok()
        })
    }

    fn property(&mut self) -> Result<ClassUnicode> {
        self.unicode_properties = true;
        let Some(name) = self.eat("{").then(|| self.until('}')).flatten() else {
            return not_ecma(r"`\p` without braces", r"write `\p{L}`");
        };
        let look_up = |name: &str| match regex_syntax::parse(&format!(r"\p{{{name}}}")).ok()?.into_kind() {
            HirKind::Class(Class::Unicode(class)) => Some(class),
            HirKind::Literal(only) => {
                std::str::from_utf8(&only.0).ok()?.chars().next().map(|only| Atom::Char(only).into_class())
            }
            _ => None,
        };
        let (key, value) = name.split_once('=').unwrap_or(("", name));
        if key.is_empty()
            && look_up(&format!("gc={name}")).is_none()
            && look_up(&format!("sc={name}")).is_some()
        {
            return not_ecma(&format!(r"`\p{{{name}}}`"), &format!(r"write `\p{{Script={name}}}`"));
        }
        look_up(name).filter(|_| super::properties::is_exact(key, value)).ok_or_else(|| {
            format!(
                r"`{name}` is not a Unicode property; write one such as `\p{{L}}` or `\p{{Script=Greek}}`"
            )
        })
    }
}
