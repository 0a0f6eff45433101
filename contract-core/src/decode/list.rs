//! Reading arrays: lists, sets and tuples.

use super::{Declared, Decoder, Slot};
use crate::encode::{Reflect, first_repeat};
use crate::failure::{Expected, Segment, Unit, Violation};
use crate::json::Span;
use crate::shape::{Constraint, Field, JsonTypes, Layout, Shape, item_constraints};

impl Decoder<'_> {
    /// Steps into the array at the cursor. Gives its start, and whether it holds anything.
    #[inline]
    pub(super) fn open_array(&mut self) -> Option<(usize, bool)> {
        if self.scanner.peek() != b'[' {
            return self.refuse_next("type", Expected::Types(JsonTypes::ARRAY));
        }
        Some((self.scanner.pos, self.open(b']')?))
    }

    /// Reads the items of the list that `shape` describes.
    pub(crate) fn list<T: Declared>(
        &mut self,
        shape: &'static Shape,
        constraints: &[Constraint],
    ) -> Option<Vec<T>> {
        let constraints = Constraint::join(shape.own_constraints(), constraints);
        let each = item_constraints(&constraints);
        let is_unique = constraints.iter().any(|constraint| matches!(constraint, Constraint::Unique));
        let (start, mut more) = self.open_array()?;
        let (mut items, mut places, mut count) = (Vec::new(), Vec::new(), 0);
        let before = self.found.count();
        while more {
            let (mark, item_start) = (self.found.mark(), self.scanner.start());
            if let Some(item) = T::decode(self, &each) {
                items.push(item);
                if is_unique {
                    places.push((count, item_start..self.scanner.pos));
                }
            }
            if self.found.mark() != mark {
                self.found.nest(mark, Segment::Index(count));
            }
            count += 1;
            more = self.more(b']')?;
        }
        self.depth -= 1;
        self.check_count(count, &constraints, Unit::Items, start);
        if places.len() > 1 {
            self.check_unique(&items.iter().map(|item| item as &dyn Reflect).collect::<Vec<_>>(), &places);
        }
        (self.found.count() == before).then_some(items)
    }

    /// Compares the values, not their spelling: two texts that are read as one value could not be read back.
    fn check_unique(&mut self, items: &[&dyn Reflect], places: &[(usize, Span)]) {
        let largest = (0..places.len()).max_by_key(|&index| places[index].1.len()).unwrap_or(0);
        if let Some((first, second)) = first_repeat(items, largest) {
            let ((first, first_span), (second, span)) = (places[first].clone(), places[second].clone());
            let expected =
                format!("must have no item twice, and items {first} and {second} are equal").into();
            let violation = Violation::new("uniqueItems", expected, Some(span));
            self.found.add(|| Violation { related_span: Some(first_span), ..violation });
        }
    }

    /// Reads a set. `size` gives its length, which tells of items that only the type's own `Eq` finds equal.
    pub(crate) fn set<T: Declared, S: FromIterator<T>>(
        &mut self,
        shape: &'static Shape,
        constraints: &[Constraint],
        size: fn(&S) -> usize,
    ) -> Option<S> {
        let start = self.scanner.start();
        let items = self.list::<T>(shape, constraints)?;
        let (count, set) = (items.len(), items.into_iter().collect());
        if size(&set) < count {
            return self.refuse(
                "uniqueItems",
                Expected::Constraint(Constraint::Unique),
                start..self.scanner.pos,
            );
        }
        Some(set)
    }

    /// Reads a tuple. `fields` hold the items' constraints, where they have any.
    pub(crate) fn tuple(&mut self, fields: &[Field], slots: &mut [&mut dyn Slot]) {
        let constraints = |index: usize| fields.get(index).map_or(&[][..], |field| field.constraints);
        if self.layout.tuples_as_objects {
            let keys = Layout::TUPLE.iter().take(slots.len()).enumerate();
            let keys: Vec<_> = keys
                .map(|(index, key)| Field {
                    constraints: constraints(index),
                    ident: Layout::ITEM_IDENT,
                    ..*key
                })
                .collect();
            return self.keyed(&keys, slots);
        }
        let Some((start, mut more)) = self.open_array() else { return };
        let mut count = 0;
        while more {
            let mark = self.found.mark();
            match slots.get_mut(count) {
                Some(slot) => slot.fill(self, constraints(count)),
                None => drop(self.skip()),
            }
            if self.found.mark() != mark {
                self.found.nest(mark, Segment::Index(count));
            }
            count += 1;
            let Some(another) = self.more(b']') else { return };
            more = another;
        }
        self.depth -= 1;
        self.check_length(count, (slots.len(), slots.len()), Unit::Items, start..self.scanner.pos);
    }
}
