//! Reading an object into the slots of its fields.

use std::borrow::Cow;

use super::slot::Reader;
use super::{Decoder, Slot};
use crate::failure::{Expected, Segment};
use crate::json::{KeySet, Span, chunk_at};
use crate::shape::{Body, Field, Form, JsonTypes, Layout, Presence, Shape, Style};

/// What a struct must know where its object is not its alone.
#[derive(Clone, Copy)]
pub(super) struct Shared {
    /// The key of the enum's tag, whose value has been read.
    pub tag: Option<&'static Field>,
    /// Where the object began, if it is open already and the cursor stands after the tag.
    pub resumes: Option<usize>,
    pub others: Others,
}

/// What becomes of the keys that are not the struct's.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Others {
    /// The struct decides.
    Unknown,
    Ignored,
    /// The struct that it is flattened into has dealt with them.
    Seen,
}

impl Shared {
    pub const NONE: Self = Self { tag: None, resumes: None, others: Others::Unknown };
}

/// An object that is being read. The cursor stands after its opening brace or after a member.
#[derive(Clone, Copy)]
struct Progress {
    start: usize,
    /// How many fields came first, in their declared order.
    in_order: usize,
    /// Violations from here on are those of the last of them.
    mark: usize,
}

/// A set of field indices.
#[derive(Default)]
struct Seen {
    first: u64,
    rest: Vec<u64>,
}

impl Seen {
    /// Adds `index`, and says whether it is new.
    #[inline]
    fn insert(&mut self, index: usize) -> bool {
        let word = match (index / 64).checked_sub(1) {
            None => &mut self.first,
            Some(word) => {
                self.rest.resize(self.rest.len().max(word + 1), 0);
                &mut self.rest[word]
            }
        };
        let bit = 1 << (index % 64);
        std::mem::replace(word, *word | bit) & bit == 0
    }
}

impl<'a> Decoder<'a> {
    /// Reads the fields of the struct that `shape` describes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fields<const N: usize>(&mut self, shape: &'static Shape, slots: [&mut dyn Slot; N]) {
        if let Some(Form::Struct(body)) = shape.named().map(|named| &named.form) {
            let shared = self.shared.take().unwrap_or(Shared::NONE);
            self.own_body(body, shared, slots);
        }
    }

    /// As [`body`](Self::body). Inlined where the body is a constant, it becomes straight code for that type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn own_body<const N: usize>(
        &mut self,
        body: &'static Body,
        shared: Shared,
        mut slots: [&mut dyn Slot; N],
    ) {
        match (body.style, body.fields, &mut slots[..]) {
            (Style::Record, [Field { presence: Presence::Flattened(_), .. }], [slot]) => {
                return self.sole_flattened(body, shared, *slot);
            }
            (Style::Record, ..) => {}
            _ => return self.body(body, shared, &mut slots),
        }
        let Some(start) = shared.resumes.or_else(|| self.open_object()) else { return };
        let mut progress = Progress { start, in_order: 0, mark: self.found.mark() };
        // Models write keys in the schema's order, so the next one is compared as bytes, unread.
        macro_rules! in_order {
            ($($index:literal)*) => {
                $(($index >= N || {
                    let follows = $index > 0 || shared.resumes.is_some();
                    self.expected(&mut progress, &body.fields[$index], follows, slots[..][$index])
                }))&&*
            };
        }
        if !(in_order!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15) && N <= 16 && self.close_object()) {
            self.rest(progress, body.fields, Some(body), shared, &mut slots);
        }
    }

    /// Reads `field` if it comes next, and says whether it did so without a violation.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn expected(
        &mut self,
        progress: &mut Progress,
        field: &Field,
        follows: bool,
        slot: &mut dyn Slot,
    ) -> bool {
        self.scanner.eat_key(&field.known, follows) && {
            self.value_of(field, slot);
            progress.in_order += 1;
            self.found.mark() == progress.mark
        }
    }

    pub(super) fn body(&mut self, body: &'static Body, shared: Shared, slots: &mut [&mut dyn Slot]) {
        match body.style {
            Style::Record if body.sole_flattened().is_some() => self.sole_flattened(body, shared, slots[0]),
            Style::Record => self.object(body.fields, Some(body), shared, slots),
            Style::Newtype => slots[0].fill(self, body.fields[0].constraints),
            Style::Tuple => self.tuple(body.fields, slots),
            // The arguments of a tool are an object, even where there are none.
            Style::Unit if self.layout.root_variant.is_some() => self.keyed(&[], &mut []),
            Style::Unit => _ = self.null(),
        }
    }

    /// Hands the object over to the struct that is all there is to `body`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn sole_flattened(&mut self, body: &Body, shared: Shared, slot: &mut dyn Slot) {
        let ignores = body.ignore_unknown && shared.others == Others::Unknown;
        self.shared =
            Some(Shared { others: if ignores { Others::Ignored } else { shared.others }, ..shared });
        slot.fill(self, &[]);
    }

    pub(super) fn object(
        &mut self,
        fields: &[Field],
        body: Option<&'static Body>,
        shared: Shared,
        slots: &mut [&mut dyn Slot],
    ) {
        if let Some(start) = shared.resumes.or_else(|| self.open_object()) {
            self.rest(Progress { start, in_order: 0, mark: self.found.mark() }, fields, body, shared, slots);
        }
    }

    /// Steps into the object at the cursor, and gives its start.
    #[inline(never)]
    pub(super) fn open_object(&mut self) -> Option<usize> {
        if self.scanner.peek() != b'{' {
            return self.refuse_next("type", Expected::Types(JsonTypes::OBJECT));
        }
        self.descend()
    }

    /// Steps out of the object if it ends here.
    #[inline(never)]
    fn close_object(&mut self) -> bool {
        let ends = self.scanner.eat(b'}');
        self.depth -= usize::from(ends);
        ends
    }

    /// After a member: whether another follows. If so, the cursor stands at its key.
    #[inline(always)]
    fn more_keys(&mut self) -> Option<bool> {
        if chunk_at(self.scanner.text.as_bytes(), self.scanner.pos) == Some(b",\"") {
            self.scanner.pos += 1;
            return Some(true);
        }
        let more = self.more(b'}')?;
        if more {
            self.scanner.peek();
        }
        Some(more)
    }

    #[inline(always)]
    fn field(&mut self, field: &Field, slot: &mut dyn Slot) {
        let mark = self.found.mark();
        self.value_of(field, slot);
        if self.found.mark() != mark {
            self.label(mark, field);
        }
    }

    #[inline(always)]
    fn value_of(&mut self, field: &Field, slot: &mut dyn Slot) {
        if self.layout.nulls_absence(field) {
            self.null_or_value(field, slot);
        } else {
            slot.fill(self, field.constraints);
        }
    }

    #[cold]
    fn label(&mut self, mark: usize, field: &Field) {
        // The keys of a layout are the only ones with no name in Rust.
        let segment = match field.ident {
            "" => Segment::Wrapper(field.name),
            Layout::ITEM_IDENT => Segment::Item(field.name),
            _ => Segment::Field(field.name),
        };
        self.found.nest(mark, segment);
    }

    #[inline(never)]
    fn null_or_value(&mut self, field: &Field, slot: &mut dyn Slot) {
        if self.eat_null() {
        } else if self.layout.wraps_value(field) {
            let mut value =
                Reader(slot.shape(), |decoder: &mut Decoder<'_>| slot.fill(decoder, field.constraints));
            self.keyed(std::slice::from_ref(Layout::VALUE), &mut [&mut value]);
        } else {
            slot.fill(self, field.constraints);
        }
    }

    /// Reads the remaining keys in any order, then deals with the fields that did not come.
    #[inline(never)]
    fn rest(
        &mut self,
        Progress { start, in_order, mark }: Progress,
        fields: &[Field],
        body: Option<&'static Body>,
        shared: Shared,
        slots: &mut [&mut dyn Slot],
    ) -> Option<()> {
        if self.found.mark() != mark {
            self.label(mark, &fields[in_order - 1]);
        }
        let (mut seen, mut other_keys) = (Seen::default(), None);
        let mut tag_seen = shared.resumes.is_some();
        let mut more = if in_order > 0 || tag_seen { self.more_keys()? } else { !self.scanner.eat(b'}') };
        let (mut position, mut likely, mut filled) = (in_order + usize::from(tag_seen), in_order, in_order);
        while more {
            let window = self.scanner.window();
            let mut found = find(fields, likely, |field| self.scanner.eat_known(window, &field.known));
            let mut is_tag =
                found.is_none() && shared.tag.is_some_and(|tag| self.scanner.eat_known(window, &tag.known));
            if found.is_none() && !is_tag {
                let scanned = self.scanner.key();
                let (key, span) = self.or_stop(scanned)?;
                let is_named = |field: &Field| field.name == key && !field.key.is_empty();
                (found, is_tag) = (find(fields, likely, is_named), shared.tag.is_some_and(is_named));
                if found.is_none() && !is_tag {
                    self.other_key(
                        key,
                        span,
                        position,
                        body,
                        shared.others,
                        other_keys.get_or_insert_default(),
                    )?;
                }
            }
            if let Some(index) = found {
                if index < in_order || !seen.insert(index) {
                    return self.stop();
                }
                self.scanner.peek();
                self.field(&fields[index], slots[index]);
                (likely, filled) = (index + 1, filled + 1);
            } else if is_tag {
                if std::mem::replace(&mut tag_seen, true) {
                    return self.stop();
                }
                // Its value was read when the variant was chosen.
                let jumped = self.jump();
                self.or_stop(jumped)?;
            }
            position += 1;
            more = self.more_keys()?;
        }
        self.depth -= 1;
        if filled < fields.len() {
            let span = start..self.scanner.pos;
            for index in (in_order..fields.len()).filter(|&index| seen.insert(index)) {
                self.absent(&fields[index], slots[index], &span)?;
            }
        }
        Some(())
    }

    #[inline(never)]
    fn other_key(
        &mut self,
        key: Cow<'a, str>,
        span: Span,
        position: usize,
        body: Option<&'static Body>,
        others: Others,
        seen: &mut KeySet<'a>,
    ) -> Option<()> {
        if others == Others::Seen || body.is_some_and(|body| body.field_named(&key).is_some()) {
            let jumped = self.jump();
            return self.or_stop(jumped);
        }
        if others == Others::Unknown && !body.is_some_and(|body| body.ignore_unknown) {
            let mark = self.found.mark();
            self.refuse::<()>("additionalProperties", Expected::KnownKey(body), span.clone());
            self.found.nest(mark, Segment::Key { text: Some(key.as_ref().into()), position, of_map: false });
        }
        if seen.insert(key, span).is_some() {
            return self.stop();
        }
        self.skip().map(drop)
    }

    /// Deals with a field whose key was not in the object at `span`.
    #[inline(never)]
    fn absent(&mut self, field: &Field, slot: &mut dyn Slot, span: &Span) -> Option<()> {
        let mark = self.found.mark();
        match field.presence {
            Presence::Flattened(_) => {
                self.scanner.pos = span.start;
                self.shared = Some(Shared { others: Others::Seen, ..Shared::NONE });
                slot.fill(self, &[]);
                return (!self.broken).then_some(());
            }
            Presence::Optional if !self.layout.all_required => {}
            Presence::Default(_) if !self.layout.all_required => {
                slot.fill_default(self, field.constraints, span)
            }
            _ => {
                let expected = self.expected_key(slot.shape());
                self.refuse::<()>("required", expected, span.clone());
            }
        }
        if self.found.mark() != mark {
            self.label(mark, field);
        }
        Some(())
    }

    /// Under a tool's `result` stands what one variant holds, and not the whole enum.
    #[cold]
    fn expected_key(&self, shape: &'static Shape) -> Expected {
        let variant =
            self.layout.root_variant.and_then(|index| shape.named()?.variants().get(usize::from(index)));
        match variant.map(|variant| &variant.body) {
            None => Expected::Key(shape, self.layout),
            Some(Body { style: Style::Newtype, fields: [only], .. }) => {
                Expected::Key((only.shape)(), self.layout)
            }
            Some(_) => format!("is missing, and must be {}", self.layout.tuple_type()).into(),
        }
    }
}

/// The index of a field that passes `test`. Those from `likely` on are tried first.
#[inline(always)]
fn find(fields: &[Field], likely: usize, mut test: impl FnMut(&Field) -> bool) -> Option<usize> {
    let (earlier, later) = fields.split_at(likely);
    later.iter().position(&mut test).map(|offset| likely + offset).or_else(|| earlier.iter().position(test))
}
