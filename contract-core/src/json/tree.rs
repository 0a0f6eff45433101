//! Where each value stands in a text. It is built only to explain, mask or compare replies.

use std::borrow::Cow;

use super::{Fault, Limits, Scanner, Span, check_document};

pub(crate) struct Node<'a> {
    pub span: Span,
    pub content: Content<'a>,
}

pub(crate) enum Content<'a> {
    /// A number, `true`, `false` or `null`, as written.
    Literal(&'a str),
    String(Cow<'a, str>),
    Array(Vec<Node<'a>>),
    Object(Vec<Member<'a>>),
}

pub(crate) struct Member<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Span,
    pub value: Node<'a>,
}

impl<'a> Node<'a> {
    /// The tree of a text that passes the parse gate under the widest limits.
    pub fn parse(text: &'a str) -> Option<Self> {
        check_document(text, &Limits::new().max_depth(usize::MAX)).ok()?;
        Self::read(&mut Scanner::new(text)).ok()
    }

    fn read(scanner: &mut Scanner<'a>) -> Result<Self, Fault> {
        let start = scanner.start();
        let content = if scanner.eat(b'[') {
            let mut items = Vec::new();
            let mut more = !scanner.eat(b']');
            while more {
                items.push(Self::read(scanner)?);
                more = scanner.more(b']')?;
            }
            Content::Array(items)
        } else if scanner.eat(b'{') {
            let mut members = Vec::new();
            let mut more = !scanner.eat(b'}');
            while more {
                let (key, key_span) = scanner.key()?;
                members.push(Member { key, key_span, value: Self::read(scanner)? });
                more = scanner.more(b'}')?;
            }
            Content::Object(members)
        } else if scanner.byte() == b'"' {
            Content::String(scanner.string()?)
        } else {
            scanner.skip_scalar()?;
            Content::Literal(&scanner.text[start..scanner.pos])
        };
        Ok(Self { span: start..scanner.pos, content })
    }

    /// The members of an object; none for any other value.
    pub fn members(&self) -> &[Member<'a>] {
        if let Content::Object(members) = &self.content { members } else { &[] }
    }

    /// The items of an array; none for any other value.
    pub fn items(&self) -> &[Node<'a>] {
        if let Content::Array(items) = &self.content { items } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.members().iter().find(|member| member.key == key).map(|member| &member.value)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Content::String(text) = &self.content { Some(text) } else { None }
    }

    /// The first byte of the value, which tells its JSON type.
    pub fn first_byte(&self) -> u8 {
        match &self.content {
            Content::Literal(text) => text.as_bytes()[0],
            Content::String(_) => b'"',
            Content::Array(_) => b'[',
            Content::Object(_) => b'{',
        }
    }
}
