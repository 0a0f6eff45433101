//! The parse and schema gates, in one pass that the shape directs.
//!
//! A reader gives `None` only after it has recorded a violation or met bad syntax. It may give `Some` beside a
//! violation: the verdict is the decoder's, at the end.

mod any;
mod input;
mod list;
mod map;
mod number;
mod object;
mod serde_route;
mod slot;
mod text;
mod union;

pub use input::Input;
pub(crate) use serde_route::json_text;
pub use slot::{Defaulted, Slot};

use crate::encode::Reflect;
use crate::failure::{Expected, Failure, FailureKind, Subject, Violation, Violations};
use crate::json::{Fault, Limits, Lookahead, Scanner, Span, SyntaxError, check_document, check_value};
use crate::shape::{Constraint, Field, Layout, Shape};

/// What `#[derive(Contract)]` implements: a type with a shape, which can be read and written.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a contract",
    label = "not a contract",
    note = "for a type of your own, add `#[derive(Contract)]`",
    note = "for a type of another crate, turn on contract-core's feature for it, or wrap it in `Parsed<…>`"
)]
pub trait Declared: Reflect + Sized {
    const SHAPE: &'static Shape;
    /// Whether a value can hold anything with semantic checks.
    const MAY_HAVE_RULES: bool = true;

    /// Reads the value at the cursor, under `constraints`.
    fn decode(decoder: &mut Decoder<'_>, constraints: &[Constraint]) -> Option<Self>;
}

pub const fn shape_of<T: Declared>() -> &'static Shape {
    T::SHAPE
}

pub struct Decoder<'a> {
    scanner: Scanner<'a>,
    layout: Layout,
    limits: Limits,
    depth: usize,
    found: Violations,
    /// Bad syntax was met. Its cause is worked out afterwards, so that reading carries no detail.
    broken: bool,
    /// A key may be there twice where the decoder could not tell.
    doubts_syntax: bool,
    lookahead: Lookahead,
    /// Where a string with escapes is put together, so that the value gets just the room that it needs.
    unescaped: String,
    /// For the struct that is about to be read, where it shares its object.
    shared: Option<object::Shared>,
}

/// Puts `text` through the parse and schema gates.
#[inline(always)]
pub(crate) fn read<T: Declared>(text: &str, layout: Layout, limits: &Limits) -> Result<T, Failure> {
    let mut decoder = Decoder::new(text, layout, limits);
    let value = if decoder.starts_at_root() { T::decode(&mut decoder, &[]) } else { decoder.indirect_root() };
    match value {
        Some(value) if decoder.has_passed() => Ok(value),
        _ => Err(decoder.failure(T::SHAPE, layout)),
    }
}

impl<'a> Decoder<'a> {
    fn new(text: &'a str, layout: Layout, limits: &Limits) -> Self {
        Self {
            scanner: Scanner::new(text),
            layout,
            limits: *limits,
            depth: 0,
            found: Violations::new(limits.violations),
            broken: false,
            doubts_syntax: false,
            lookahead: Lookahead::default(),
            unescaped: String::new(),
            shared: None,
        }
    }

    #[inline]
    fn starts_at_root(&self) -> bool {
        !self.layout.wrapped_root && self.scanner.text.len() <= self.limits.bytes
    }

    /// Reads a root that is wrapped, unless the text is too long.
    #[inline]
    fn indirect_root<T: Declared>(&mut self) -> Option<T> {
        let mut value = None;
        if self.scanner.text.len() <= self.limits.bytes {
            self.keyed(std::slice::from_ref(Layout::RESULT), &mut [&mut value]);
        }
        value
    }

    #[inline]
    fn has_passed(&mut self) -> bool {
        !self.broken && self.found.kept.is_empty() && self.scanner.at_end()
    }

    #[cold]
    fn failure(&mut self, shape: &'static Shape, layout: Layout) -> Failure {
        let (text, is_broken) =
            (self.scanner.text, self.broken || !self.scanner.at_end() || self.found.kept.is_empty());
        let syntax =
            || (is_broken || self.doubts_syntax).then(|| check_document(text, &self.limits).err()).flatten();
        let failure =
            input::check_size(text.len(), &self.limits).err().or_else(|| syntax().map(Failure::from_syntax));
        let failure = failure.unwrap_or_else(|| match is_broken {
            true => Failure::from_syntax(SyntaxError::new("syntax", "the text could not be read", 0..0)),
            false => Failure::from_violations(
                FailureKind::Schema,
                std::mem::replace(&mut self.found, Violations::new(0)),
            ),
        });
        failure.about(Subject { shape, layout }).without_stray_secrets(text)
    }

    /// Gives up at bad syntax. With the cursor at the end, every loop that is under way ends too.
    #[cold]
    fn stop<T>(&mut self) -> Option<T> {
        self.broken = true;
        self.scanner.pos = self.scanner.text.len();
        None
    }

    #[inline]
    fn or_stop<T>(&mut self, scanned: Result<T, Fault>) -> Option<T> {
        scanned.map_or_else(|_| self.stop(), Some)
    }

    /// Steps into the container at the cursor, and gives its start.
    #[inline]
    fn descend(&mut self) -> Option<usize> {
        if self.depth >= self.limits.depth {
            return self.stop();
        }
        self.depth += 1;
        self.scanner.pos += 1;
        Some(self.scanner.pos - 1)
    }

    /// Steps into the container at the cursor, and says whether it holds anything.
    #[inline]
    fn open(&mut self, close: u8) -> Option<bool> {
        self.descend().map(|_| !self.scanner.eat(close))
    }

    /// After an item or a member: whether another follows.
    #[inline(always)]
    fn more(&mut self, close: u8) -> Option<bool> {
        let more = self.scanner.more(close);
        self.or_stop(more)
    }

    /// Checks the syntax of a value that is not read, and gives its span.
    fn skip(&mut self) -> Option<Span> {
        let start = self.scanner.start();
        match check_value(&mut self.scanner, self.depth, &self.limits) {
            Ok(()) => Some(start..self.scanner.pos),
            Err(_) => self.stop(),
        }
    }

    /// Moves past a value that is read at another time.
    #[inline(always)]
    fn jump(&mut self) -> Result<(), Fault> {
        self.lookahead.jump(&mut self.scanner, self.limits.depth.saturating_sub(self.depth))
    }

    #[cold]
    pub(crate) fn refuse<T>(
        &mut self,
        code: &'static str,
        expected: impl Into<Expected>,
        span: Span,
    ) -> Option<T> {
        self.found.add(|| Violation::new(code, expected.into(), Some(span)));
        None
    }

    /// Refuses the value at the cursor, whatever it holds.
    #[cold]
    fn refuse_next<T>(&mut self, code: &'static str, expected: Expected) -> Option<T> {
        let span = self.skip()?;
        self.refuse(code, expected, span)
    }

    #[cold]
    fn wrong_type<T>(&mut self, shape: &'static Shape) -> Option<T> {
        self.refuse_next("type", Expected::Shape(shape, self.layout))
    }

    /// Reads `text`, which stands for what is at `span` but is not there as JSON: a default, or an integer key.
    fn read_apart(&mut self, text: &str, span: &Span, slot: &mut dyn Slot, constraints: &[Constraint]) {
        let mut apart = Decoder::new(text, Layout::PLAIN, &self.limits);
        slot.fill(&mut apart, constraints);
        if apart.broken {
            apart.refuse::<()>("max_depth", "must not nest past the depth limit", 0..0);
        }
        self.found.omitted += apart.found.omitted;
        for violation in apart.found.kept {
            self.found.add(|| Violation { span: Some(span.clone()), related_span: None, ..violation });
        }
    }

    /// Reads an object that has just these keys.
    fn keyed(&mut self, keys: &[Field], slots: &mut [&mut dyn Slot]) {
        self.object(keys, None, object::Shared::NONE, slots);
    }

    #[inline]
    pub(crate) fn boolean(&mut self) -> Option<bool> {
        self.scanner.boolean().or_else(|| self.wrong_type(&Shape::Boolean))
    }

    #[inline]
    fn eat_null(&mut self) -> bool {
        self.scanner.peek() == b'n' && self.scanner.eat_literal("null")
    }

    pub(crate) fn null(&mut self) -> Option<()> {
        if self.eat_null() { Some(()) } else { self.wrong_type(&Shape::Null) }
    }

    #[inline]
    pub(crate) fn nullable<T: Declared>(&mut self, constraints: &[Constraint]) -> Option<Option<T>> {
        if self.eat_null() {
            return Some(None);
        }
        let mark = self.found.mark();
        let value = T::decode(self, constraints);
        if value.is_none() {
            self.offer_null(mark, <Option<T>>::SHAPE);
        }
        value.map(Some)
    }

    /// Where the value as a whole was refused, says that `null` would have done too.
    #[cold]
    fn offer_null(&mut self, mark: usize, nullable: &'static Shape) {
        if let [violation] = &mut self.found.kept[mark..]
            && violation.path.is_empty()
            && matches!(violation.expected, Expected::Shape(..))
        {
            violation.expected = Expected::Shape(nullable, self.layout);
        }
    }

    /// Reads a `T` of which nothing may be shown.
    pub(crate) fn concealed<T: Declared>(&mut self, constraints: &[Constraint]) -> Option<T> {
        let mark = self.found.mark();
        let value = T::decode(self, constraints);
        self.found.kept[mark..].iter_mut().for_each(Violation::conceal);
        value
    }

    /// Reads what a newtype holds, under its own constraints and those of the field that it stands in.
    #[inline]
    pub fn wrapped<T: Declared>(&mut self, wrapper: &'static Shape, outer: &[Constraint]) -> Option<T> {
        T::decode(self, &Constraint::join(wrapper.own_constraints(), outer))
    }

    /// Reads a `Source`, and converts it if it is sound.
    pub fn converted<Source: Declared, T: TryFrom<Source, Error: std::fmt::Display>>(
        &mut self,
        wrapper: &'static Shape,
        outer: &[Constraint],
    ) -> Option<T> {
        let start = self.shared.and_then(|shared| shared.resumes).unwrap_or_else(|| self.scanner.start());
        let before = self.found.count();
        let source = self
            .wrapped::<Source>(wrapper, outer)
            .filter(|_| self.found.count() == before && !self.broken)?;
        T::try_from(source).map_or_else(|error| self.refuse_conversion(wrapper, &error, start), Some)
    }

    #[cold]
    fn refuse_conversion<T>(
        &mut self,
        target: &'static Shape,
        error: &dyn std::fmt::Display,
        start: usize,
    ) -> Option<T> {
        let name = target.named().map_or("value of its type", |named| named.name);
        let violation = Violation::new(
            "convert",
            format!("must be a valid {name}").into(),
            Some(start..self.scanner.pos),
        );
        let detail = (!target.holds_sensitive()).then(|| error.to_string().into());
        self.found.add(|| Violation { detail, ..violation });
        None
    }
}
