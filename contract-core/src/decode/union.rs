//! Choosing an enum's variant, and reading it.

use super::object::{Others, Shared};
use super::slot::Reader;
use super::{Decoder, Slot};
use crate::failure::{Expected, Segment};
use crate::json::{Fault, Scanner};
use crate::shape::{Field, Form, JsonTypes, Named, Shape, Style, Tagging, Variant};

/// A variant that has been chosen, and whose fields are still to be read.
#[derive(Clone, Copy)]
pub struct Opened {
    pub index: usize,
    shape: &'static Shape,
    /// Where the object began, if the cursor stands after its tag.
    resumes: Option<usize>,
}

impl Decoder<'_> {
    /// Reads the name of a unit variant, and gives its index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn name(&mut self, shape: &'static Shape) -> Option<usize> {
        if let (Some(named), None) = (shape.named(), self.layout.root_variant)
            && let Some(index) = self.eat_name(named)
        {
            return Some(index);
        }
        self.unusual_name(shape)
    }

    /// Moves past a variant's name, if there are few and one stands at the cursor as we would write it.
    #[inline(always)]
    fn eat_name(&mut self, named: &Named) -> Option<usize> {
        let Form::Enum { variants, by_name: [], .. } = named.form else { return None };
        let window = self.scanner.window();
        variants.iter().position(|variant| self.scanner.eat_known(window, &variant.known))
    }

    /// Reads the string at the cursor. Gives its variant, or else whether it was a string at all.
    #[inline(never)]
    fn read_name(&mut self, named: &Named) -> Result<usize, bool> {
        let name =
            (self.scanner.byte() == b'"').then(|| self.scanner.string().ok()).flatten().ok_or(false)?;
        named.variant_named(&name).ok_or(true)
    }

    #[inline(never)]
    fn unusual_name(&mut self, shape: &'static Shape) -> Option<usize> {
        if let Some(index) = self.layout.root_variant {
            self.keyed(&[], &mut []);
            return Some(index.into());
        }
        let start = self.scanner.start();
        let refused = |is_text, decoder: &mut Self| {
            decoder.scanner.pos = start;
            decoder.refuse_next(if is_text { "enum" } else { "type" }, Expected::Shape(shape, decoder.layout))
        };
        self.read_name(shape.named()?).map_or_else(|is_text| refused(is_text, self), Some)
    }

    /// Finds which variant of the enum stands at the cursor.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn choose(&mut self, shape: &'static Shape) -> Option<Opened> {
        let Shape::Named(named @ Named { form: Form::Enum { tagging, .. }, .. }) = shape else {
            return self.wrong_type(shape);
        };
        let chosen = |index| Opened { index, shape, resumes: None };
        if let Some(index) = self.layout.root_variant {
            return Some(chosen(index.into()));
        }
        match (tagging, self.scanner.peek()) {
            (Tagging::Internal(tag) | Tagging::Adjacent { tag, .. }, b'{') => self.by_tag(shape, named, tag),
            (Tagging::External, b'{' | b'"') => self.by_key(named).map(chosen),
            (Tagging::Untagged(_), first) => {
                let fits = |&index: &usize| {
                    named.variant_types(index, self.layout).meets(JsonTypes::starting_with(first))
                };
                (0..named.variants().len()).find(fits).map(chosen).or_else(|| self.wrong_type(shape))
            }
            _ => self.wrong_type(shape),
        }
    }

    #[inline(always)]
    fn by_tag(
        &mut self,
        shape: &'static Shape,
        named: &'static Named,
        tag: &'static Field,
    ) -> Option<Opened> {
        let start = self.scanner.pos;
        let comes_first = self.open(b'}')? && self.scanner.eat_known(self.scanner.window(), &tag.known);
        let has_tag = comes_first || self.seek_tag(start, tag);
        let value = self.scanner.start();
        let chosen =
            if has_tag { self.eat_name(named).map_or_else(|| self.read_name(named), Ok) } else { Err(false) };
        if let (Ok(index), true) = (chosen, comes_first) {
            return Some(Opened { index, shape, resumes: Some(start) });
        }
        (self.scanner.pos, self.depth) = (start, self.depth - 1);
        match chosen {
            Ok(index) => Some(Opened { index, shape, resumes: None }),
            Err(is_text) => self.refuse_tag(named.variants(), tag, has_tag.then_some(value), is_text),
        }
    }

    #[inline(never)]
    fn seek_tag(&mut self, start: usize, tag: &Field) -> bool {
        self.seek(start, |key| (key == tag.name).then_some(())).is_ok_and(|found| found.is_some())
    }

    #[cold]
    fn refuse_tag<T>(
        &mut self,
        variants: &'static [Variant],
        tag: &Field,
        value: Option<usize>,
        is_text: bool,
    ) -> Option<T> {
        let (object, mark) = (self.skip()?, self.found.mark());
        if let Some(value) = value {
            self.scanner.pos = value;
            self.refuse_next::<()>(if is_text { "enum" } else { "type" }, Expected::Variant(variants));
            self.scanner.pos = object.end;
        } else {
            self.refuse::<()>("required", format!("is missing, and {}", Expected::Variant(variants)), object);
        }
        self.found.nest(mark, Segment::Field(tag.name));
        None
    }

    /// Looks through the open object at `start` for a key that `pick` takes, and stops before its value.
    #[inline(always)]
    fn seek<T>(&mut self, start: usize, pick: impl Fn(&str) -> Option<T>) -> Result<Option<T>, Fault> {
        // A cursor of its own stays in registers.
        let (mut ahead, levels) =
            (Scanner { pos: start + 1, ..self.scanner }, self.limits.depth.saturating_sub(self.depth));
        loop {
            if ahead.peek() != b'"' {
                return Err(Fault::Key);
            }
            let quote = ahead.pos;
            let found = match ahead.plain_string() {
                Ok(key) => pick(key),
                Err(_) => {
                    self.scanner.pos = quote;
                    let key = self.scanner.string()?;
                    ahead.pos = self.scanner.pos;
                    pick(&key)
                }
            };
            ahead.expect(b':', Fault::Colon)?;
            if found.is_some() {
                self.scanner.pos = ahead.pos;
                return Ok(found);
            }
            self.lookahead.jump(&mut ahead, levels)?;
            if !ahead.more(b'}')? {
                return Ok(None);
            }
        }
    }

    /// An externally tagged variant: a unit's name, or an object whose one key names another kind.
    #[inline(never)]
    fn by_key(&mut self, named: &'static Named) -> Option<usize> {
        let (start, variants) = (self.scanner.pos, named.variants());
        let is_name = self.scanner.byte() == b'"';
        let pick = |name: &str| {
            named.variant_named(name).filter(|&index| (variants[index].body.style == Style::Unit) == is_name)
        };
        let found = if is_name {
            self.scanner.string().ok().and_then(|name| pick(&name))
        } else {
            self.seek(start, pick).ok().flatten()
        };
        self.scanner.pos = start;
        found.or_else(|| {
            self.refuse_next(if is_name { "enum" } else { "anyOf" }, named.choices_in_words().into())
        })
    }

    /// Reads the fields of the variant that was chosen. `index` is its own again, as a constant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn variant<const N: usize>(&mut self, opened: Opened, index: usize, mut slots: [&mut dyn Slot; N]) {
        match opened.shape.named().map(|named| &named.form) {
            Some(Form::Enum { tagging: Tagging::Internal(tag), variants, .. }) if N > 0 => {
                let tag = self.layout.root_variant.take().is_none().then_some(tag);
                self.own_body(
                    &variants[index].body,
                    Shared { tag, resumes: opened.resumes, ..Shared::NONE },
                    slots,
                );
            }
            _ => self.any_variant(opened, &mut slots),
        }
    }

    fn any_variant(&mut self, Opened { index, shape, resumes }: Opened, slots: &mut [&mut dyn Slot]) {
        let Some(Form::Enum { tagging, variants, .. }) = shape.named().map(|named| &named.form) else {
            return;
        };
        let variant = &variants[index];
        let (body, is_unit) = (&variant.body, variant.body.style == Style::Unit);
        if self.layout.root_variant.take().is_some() {
            return if is_unit { self.keyed(&[], &mut []) } else { self.body(body, Shared::NONE, slots) };
        }
        let (key, tag) = match tagging {
            Tagging::Internal(tag) => {
                return self.body(body, Shared { tag: Some(tag), resumes, ..Shared::NONE }, slots);
            }
            Tagging::Untagged(_) => return self.body(body, Shared::NONE, slots),
            Tagging::Names | Tagging::External if is_unit => {
                self.skip();
                return;
            }
            Tagging::Names | Tagging::External => {
                (Field::plain(variant.name, variant.key, || &Shape::Any), None)
            }
            Tagging::Adjacent { tag, content } => (*content, Some(tag)),
        };
        let others = if tag.is_some() && body.ignore_unknown { Others::Ignored } else { Others::Unknown };
        let holds = if body.style == Style::Newtype { slots[0].shape() } else { &Shape::Any };
        let mut content = Reader(holds, |decoder: &mut Decoder<'_>| decoder.body(body, Shared::NONE, slots));
        let keys = if is_unit { &[][..] } else { &[key][..] };
        self.object(keys, None, Shared { tag, resumes, others }, &mut [&mut content]);
    }
}
