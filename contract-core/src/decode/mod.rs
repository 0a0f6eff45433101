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
    /// For the struct that is about to be read, where it shares its object.
    shared: Option<object::Shared>,
}

/// Puts `text` through the parse and schema gates.
#[inline]
pub(crate) fn read<T: Declared>(text: &str, layout: Layout, limits: &Limits) -> Result<T, Failure> {
    let mut value = None;
    read_into(&mut value, Subject { shape: T::SHAPE, layout }, text, limits)?;
    value.ok_or_else(unreadable)
}

#[cold]
fn unreadable() -> Failure {
    Failure::new(FailureKind::Parse, "the text could not be read")
}

fn read_into(root: &mut dyn Slot, subject: Subject, text: &str, limits: &Limits) -> Result<(), Failure> {
    input::check_size(text.len(), limits).map_err(|failure| failure.about(subject))?;
    let mut decoder = Decoder::new(text, subject.layout, *limits);
    if subject.layout.wrapped_root {
        decoder.keyed(std::slice::from_ref(Layout::RESULT), &mut [root]);
    } else {
        root.fill(&mut decoder, &[]);
    }
    decoder.broken |= !decoder.scanner.at_end();
    if decoder.broken || decoder.found.count() > 0 {
        Err(decoder.into_failure().about(subject))
    } else {
        Ok(())
    }
}

impl<'a> Decoder<'a> {
    #[inline]
    fn new(text: &'a str, layout: Layout, limits: Limits) -> Self {
        Self {
            scanner: Scanner::new(text),
            layout,
            limits,
            depth: 0,
            found: Violations::new(limits.violations),
            broken: false,
            doubts_syntax: false,
            lookahead: Lookahead::default(),
            shared: None,
        }
    }

    #[cold]
    fn into_failure(self) -> Failure {
        if (self.broken || self.doubts_syntax)
            && let Err(error) = check_document(self.scanner.text, &self.limits)
        {
            return Failure::from_syntax(error);
        }
        if self.broken {
            return Failure::from_syntax(SyntaxError::new("syntax", "the text could not be read", 0..0));
        }
        Failure::from_violations(FailureKind::Schema, self.found)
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

    /// Steps into the container at the cursor, and says whether it holds anything.
    #[inline]
    fn open(&mut self, close: u8) -> Option<bool> {
        if self.depth >= self.limits.depth {
            return self.stop();
        }
        self.depth += 1;
        self.scanner.pos += 1;
        Some(!self.scanner.eat(close))
    }

    /// After an item or a member: whether another follows.
    #[inline]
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
    #[inline]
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
        let mut apart = Decoder::new(text, Layout::PLAIN, self.limits);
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
        match self.scanner.peek() {
            b't' if self.scanner.eat_literal("true") => Some(true),
            b'f' if self.scanner.eat_literal("false") => Some(false),
            _ => self.wrong_type(&Shape::Boolean),
        }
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
