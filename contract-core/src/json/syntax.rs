//! The parse gate: whether text is one JSON value, and if not, the cause.

use std::borrow::Cow;

use super::{Fault, KeySet, Limits, Scanner, Span};

#[derive(Debug)]
pub(crate) struct SyntaxError {
    pub code: &'static str,
    pub message: Cow<'static, str>,
    pub span: Span,
    /// Where a duplicate key first stood.
    pub first: Option<Span>,
}

impl SyntaxError {
    pub fn new(code: &'static str, message: impl Into<Cow<'static, str>>, span: Span) -> Self {
        Self { code, message: message.into(), span, first: None }
    }

    #[cold]
    fn at(scanner: &Scanner<'_>, fault: Fault) -> Self {
        let pos = scanner.pos;
        let rest = &scanner.text[pos..];
        let Some(found) = rest.chars().next().filter(|_| fault != Fault::Value || !begins_literal(rest))
        else {
            let end = scanner.text.len();
            return Self::new(
                "early_end",
                "the text ends early, before the JSON value is complete",
                end..end,
            );
        };
        let message = match fault {
            Fault::LoneSurrogate => {
                return Self::new("lone_surrogate", "a `\\u` escape holds a lone surrogate", pos..pos + 6);
            }
            Fault::Value | Fault::Key
                if matches!(found, '}' | ']') && scanner.text[..pos].trim_end().ends_with(',') =>
            {
                "a trailing comma is not JSON"
            }
            _ if found == '/' => "a comment is not JSON",
            Fault::Value => "expected a JSON value",
            Fault::Key => "expected a key in double quotes",
            Fault::Colon => "expected `:` after the key",
            Fault::CommaOrBrace => "expected `,` or `}`",
            Fault::CommaOrBracket => "expected `,` or `]`",
            Fault::Number => "not a JSON number",
            Fault::Escape => "not a JSON escape",
            Fault::Control | Fault::OpenString => "a control character in a string must be escaped",
        };
        Self::new("syntax", message, pos..pos + found.len_utf8())
    }
}

/// Checks the value at the cursor and moves past it. `depth` containers are open around it.
pub(crate) fn check_value(
    scanner: &mut Scanner<'_>,
    depth: usize,
    limits: &Limits,
) -> Result<(), SyntaxError> {
    let close = match scanner.peek() {
        b'{' => b'}',
        b'[' => b']',
        _ => return scanner.skip_scalar().map_err(|fault| SyntaxError::at(scanner, fault)),
    };
    if depth >= limits.depth {
        let message = format!("the value nests past the depth limit of {} levels", limits.depth);
        return Err(SyntaxError::new("max_depth", message, scanner.pos..scanner.pos + 1));
    }
    scanner.pos += 1;
    let mut keys = KeySet::default();
    let mut more = !scanner.eat(close);
    while more {
        if close == b'}' {
            let (key, span) = scanner.key().map_err(|fault| SyntaxError::at(scanner, fault))?;
            if let Some(first) = keys.insert(key, span.clone()) {
                let message =
                    format!("duplicate key at byte {}, first used at byte {}", span.start, first.start);
                return Err(SyntaxError {
                    first: Some(first),
                    ..SyntaxError::new("duplicate_key", message, span)
                });
            }
        }
        check_value(scanner, depth + 1, limits)?;
        more = scanner.more(close).map_err(|fault| SyntaxError::at(scanner, fault))?;
    }
    Ok(())
}

/// Checks that `text` is one JSON value and nothing else.
pub(crate) fn check_document(text: &str, limits: &Limits) -> Result<(), SyntaxError> {
    let mut scanner = Scanner::new(text);
    if scanner.at_end() {
        return Err(SyntaxError::new(
            "empty",
            "the text is empty: it ends early, before any JSON value",
            0..0,
        ));
    }
    let (first, start) = (scanner.byte(), scanner.pos);
    if text[start..].starts_with('\u{feff}') {
        return Err(SyntaxError::new(
            "byte_order_mark",
            "a byte-order mark stands before the JSON",
            start..start + 3,
        ));
    }
    let checked = check_value(&mut scanner, 0, limits);
    if checked.is_ok() && scanner.at_end() {
        return Ok(());
    }
    // "1. Here it is: {…}" begins like a number, and is prose all the same.
    let opens_like_json = matches!(first, b'{' | b'[' | b'"');
    match checked {
        Err(error) if opens_like_json => Err(error),
        Ok(()) if opens_like_json => Err(after_value(text, scanner.pos)),
        _ if text[start..].contains(['{', '[', '`']) => Err(before_value(text, start)),
        Ok(()) => Err(after_value(text, scanner.pos)),
        Err(_) if text[start..].starts_with(char::is_alphabetic) && !begins_literal(&text[start..]) => Err(
            SyntaxError::new("prose", "the text is prose, and holds no JSON", start..text.trim_end().len()),
        ),
        Err(error) => Err(error),
    }
}

fn begins_literal(text: &str) -> bool {
    ["true", "false", "null"].iter().any(|literal| literal.starts_with(text))
}

fn fence(text: &str, pos: usize) -> Option<SyntaxError> {
    let rest = &text[pos..];
    let length =
        rest.find(|c: char| !matches!(c, '`' | '~') && !c.is_ascii_alphabetic()).unwrap_or(rest.len());
    (rest.starts_with('`') || rest.starts_with("~~~")).then(|| {
        SyntaxError::new("markdown_fence", "a Markdown fence stands around the JSON", pos..pos + length)
    })
}

fn before_value(text: &str, start: usize) -> SyntaxError {
    fence(text, start).unwrap_or_else(|| {
        let prose = text[start..].split(['{', '[', '`']).next().unwrap_or_default().trim_end();
        let message = if text[start + prose.len()..].trim_start().starts_with("```") {
            "prose and a Markdown fence stand before the JSON"
        } else {
            "prose stands before the JSON"
        };
        SyntaxError::new("prose_before", message, start..start + prose.len())
    })
}

fn after_value(text: &str, pos: usize) -> SyntaxError {
    let span = pos..pos + text[pos..].trim_end().len();
    fence(text, pos).unwrap_or_else(|| match text.as_bytes()[pos] {
        b'{' | b'[' | b'}' | b']' | b',' => {
            SyntaxError::new("syntax", "more JSON follows the end of the value", span)
        }
        _ => SyntaxError::new("prose_after", "prose stands after the JSON", span),
    })
}
