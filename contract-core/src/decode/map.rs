//! Reading maps, from an object or from a list of entries.

use super::{Declared, Decoder, Slot};
use crate::failure::{Expected, Segment, Unit};
use crate::json::Span;
use crate::shape::{Constraint, Field, JsonTypes, Layout, Shape, item_constraints, key_constraints};

/// One entry's slots, and the map that takes them.
trait Sink {
    fn slots(&mut self) -> [&mut dyn Slot; 2];

    /// Moves a whole entry into the map, and gives false if its key was there already.
    fn commit(&mut self) -> bool;
}

struct Entry<K, V, F>(Option<K>, Option<V>, F);

impl<K: Declared, V: Declared, F: FnMut(K, V) -> bool> Sink for Entry<K, V, F> {
    fn slots(&mut self) -> [&mut dyn Slot; 2] {
        [&mut self.0, &mut self.1]
    }

    fn commit(&mut self) -> bool {
        self.0.take().zip(self.1.take()).is_none_or(|(key, value)| self.2(key, value))
    }
}

pub(super) fn is_plain_integer(key: &str) -> bool {
    let digits = key.strip_prefix('-').unwrap_or(key);
    key == "0" || (digits.starts_with(|c: char| c != '0') && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

impl Decoder<'_> {
    /// Reads a map. `insert` says whether the key was new.
    pub(crate) fn map<K: Declared, V: Declared>(
        &mut self,
        constraints: &[Constraint],
        insert: impl FnMut(K, V) -> bool,
    ) -> Option<()> {
        self.entries(constraints, &mut Entry(None, None, insert))
    }

    fn entries(&mut self, constraints: &[Constraint], sink: &mut dyn Sink) -> Option<()> {
        let (of_keys, of_values) = (key_constraints(constraints), item_constraints(constraints));
        let listed = self.layout.maps_as_entries;
        let (start, mut more) = match self.scanner.peek() {
            _ if listed => self.open_array()?,
            b'{' => (self.scanner.pos, self.open(b'}')?),
            _ => return self.refuse_next("type", Expected::Types(JsonTypes::OBJECT)),
        };
        let (before, mut count) = (self.found.count(), 0);
        while more {
            let (mark, entry_start) = (self.found.mark(), self.scanner.start());
            let [key, value] = sink.slots();
            let key_shape = key.shape();
            let written = if listed {
                self.listed_entry([key, value], [&of_keys, &of_values]);
                None
            } else {
                let scanned = self.scanner.key();
                let (text, span) = self.or_stop(scanned)?;
                self.object_key(&text, &span, key, &of_keys)?;
                value.fill(self, &of_values);
                Some((text, span))
            };
            if !sink.commit() {
                let span = written.as_ref().map_or(entry_start..self.scanner.pos, |(_, span)| span.clone());
                self.refuse::<()>("duplicate_key", "must not have the key of an earlier entry", span);
            }
            if self.found.mark() != mark {
                let segment = written.map_or(Segment::Entry(count), |(text, _)| Segment::Key {
                    text: (!key_shape.is_sensitive()).then(|| text.into()),
                    position: count,
                    of_map: true,
                });
                self.found.nest(mark, segment);
            }
            count += 1;
            more = self.more(if listed { b']' } else { b'}' })?;
        }
        self.depth -= 1;
        // The map is what finds a repeated key, and it never saw the entries that were refused.
        self.doubts_syntax |= self.found.count() != before;
        self.check_count(count, constraints, if listed { Unit::Items } else { Unit::Entries }, start);
        (self.found.count() == before).then_some(())
    }

    fn listed_entry(&mut self, [key, value]: [&mut dyn Slot; 2], [of_key, of_value]: [&[Constraint]; 2]) {
        let (mark, has_secret_key) = (self.found.mark(), key.shape().is_sensitive());
        let mut key = super::slot::Reader(key.shape(), |decoder: &mut Decoder<'_>| key.fill(decoder, of_key));
        let mut value =
            super::slot::Reader(value.shape(), |decoder: &mut Decoder<'_>| value.fill(decoder, of_value));
        let keys: &[Field] = Layout::ENTRY;
        self.keyed(keys, &mut [&mut key, &mut value]);
        if has_secret_key {
            // Written as `{"alice": 9}`, an entry has its key where only `key` and `value` are known.
            for violation in &mut self.found.kept[mark..] {
                if let [Segment::Key { text, .. }] = &mut violation.path[..] {
                    *text = None;
                }
            }
        }
    }

    /// Reads the key at `span`, whose text is `text`, and leaves the cursor where it was.
    fn object_key(
        &mut self,
        text: &str,
        span: &Span,
        slot: &mut dyn Slot,
        constraints: &[Constraint],
    ) -> Option<()> {
        if !matches!(slot.shape().unwrapped(), Shape::Integer(_)) {
            let value = std::mem::replace(&mut self.scanner.pos, span.start);
            slot.fill(self, constraints);
            self.scanner.pos = (!self.broken).then_some(value)?;
        } else if is_plain_integer(text) {
            self.read_apart(text, span, slot, constraints);
        } else {
            self.refuse::<()>("propertyNames", "must be an integer in plain digits", span.clone());
        }
        Some(())
    }
}
