//! Where a field's value goes. Slots keep the loop over an object's keys out of generated code.

use super::{Declared, Decoder};
use crate::encode::to_json;
use crate::json::Span;
use crate::shape::{Constraint, Shape};

pub trait Slot {
    /// Reads the value at the cursor.
    fn fill(&mut self, decoder: &mut Decoder<'_>, constraints: &[Constraint]);

    /// The key of a field with a default was not in the object at `span`.
    fn fill_default(&mut self, _: &mut Decoder<'_>, _: &[Constraint], _span: &Span) {}

    /// What it takes, for the message about a missing key.
    fn shape(&self) -> &'static Shape;
}

impl<T: Declared> Slot for Option<T> {
    #[inline(never)]
    fn fill(&mut self, decoder: &mut Decoder<'_>, constraints: &[Constraint]) {
        // A slot is filled once, so there is nothing to drop, and saying so spares each field the code for it.
        std::mem::forget(std::mem::replace(self, T::decode(decoder, constraints)));
    }

    fn shape(&self) -> &'static Shape {
        T::SHAPE
    }
}

/// The slot of a field with a default.
pub struct Defaulted<T>(pub Option<T>, pub fn() -> T);

impl<T: Declared> Slot for Defaulted<T> {
    #[inline(never)]
    fn fill(&mut self, decoder: &mut Decoder<'_>, constraints: &[Constraint]) {
        self.0.fill(decoder, constraints);
    }

    fn fill_default(&mut self, decoder: &mut Decoder<'_>, constraints: &[Constraint], span: &Span) {
        let value = self.1();
        if !constraints.is_empty() || !T::SHAPE.holds_only_valid(value.view()) {
            decoder.read_apart(&to_json(&value), span, &mut None::<T>, constraints);
        }
        self.0 = Some(value);
    }

    fn shape(&self) -> &'static Shape {
        T::SHAPE
    }
}

impl Shape {
    /// Whether the common defaults are valid on sight: `None`, `false`, `0`, an empty string or list.
    fn holds_only_valid(&self, view: crate::encode::View<'_>) -> bool {
        use crate::encode::View;
        match (self, view) {
            (Shape::Boolean | Shape::Integer(_) | Shape::Text([]), _) | (Shape::Nullable(_), View::Null) => {
                true
            }
            (Shape::List { implied: [], .. }, View::List(items)) => items.count() == 0,
            _ => false,
        }
    }
}

/// A slot that runs a function, for the objects that only a layout or a tagging has.
pub(super) struct Reader<F>(pub &'static Shape, pub F);

impl<F: FnMut(&mut Decoder<'_>)> Slot for Reader<F> {
    fn fill(&mut self, decoder: &mut Decoder<'_>, _: &[Constraint]) {
        self.1(decoder);
    }

    fn shape(&self) -> &'static Shape {
        self.0
    }
}
