//! `serde::Serialize` for every contract. It is compiled once for each serializer, not for each type.

use std::any::type_name;

use serde::ser::{
    Error, Serialize, SerializeMap, SerializeSeq, SerializeStruct, SerializeStructVariant, SerializeTuple,
    SerializeTupleVariant, Serializer,
};

use super::{Reflect, View, with_lent};
use crate::json::Digits;
use crate::shape::{Body, Field, Form, Named, Presence, Shape, Style, Tagging};

pub fn serialize<S: Serializer>(value: &dyn Reflect, serializer: S) -> Result<S::Ok, S::Error> {
    Erased(value).serialize(serializer)
}

struct Erased<'a>(&'a dyn Reflect);

impl Serialize for Erased<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.view() {
            View::Text(text) => serializer.serialize_str(text),
            View::Lent => with_lent(self.0, |view| match view {
                View::Parts(Shape::Named(named), variant, fields) => {
                    parts(named, variant, fields, serializer)
                }
                view => view.serialize(serializer),
            }),
            view => view.serialize(serializer),
        }
    }
}

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            View::Lent | View::Absent | View::Null => serializer.serialize_none(),
            View::Boolean(value) => serializer.serialize_bool(value),
            View::Signed(value) => serializer.serialize_i64(value),
            View::Unsigned(value) => serializer.serialize_u64(value),
            View::WideSigned(value) => serializer.serialize_i128(*value),
            View::WideUnsigned(value) => serializer.serialize_u128(*value),
            // Widened bit for bit, 0.6 would become 0.6000000238 in a `Value`, and could leave its range.
            View::F32(value) if value.is_finite() => {
                number(zmij::Buffer::new().format_finite(value), serializer)
            }
            View::F64(value) if value.is_finite() => serializer.serialize_f64(value),
            View::F32(_) | View::F64(_) => {
                Err(S::Error::custom("NaN, infinity and a path that is not Unicode have no JSON form"))
            }
            View::Digits(digits) => exact_number(digits, serializer),
            View::Text(text) => serializer.serialize_str(text),
            View::List(items) | View::Set(items) => {
                let (mut list, mut result) = (serializer.serialize_seq(Some(items.count()))?, Ok(()));
                items
                    .for_each(&mut |item| first_error(&mut result, || list.serialize_element(&Erased(item))));
                result.and_then(|()| list.end())
            }
            View::Tuple(items) => {
                let mut tuple = serializer.serialize_tuple(items.len())?;
                items.iter().try_for_each(|item| tuple.serialize_element(&Erased(*item)))?;
                tuple.end()
            }
            View::Map(entries) | View::Object(entries) => {
                let (mut map, mut result) = (serializer.serialize_map(Some(entries.count()))?, Ok(()));
                entries.for_each(&mut |key, value| {
                    first_error(&mut result, || map.serialize_entry(&Erased(key), &Erased(value)));
                });
                result.and_then(|()| map.end())
            }
            View::Parts(Shape::Named(named), variant, fields) => parts(named, variant, fields, serializer),
            View::Parts(..) => serializer.serialize_none(),
        }
    }
}

#[inline(always)]
fn first_error<E>(result: &mut Result<(), E>, step: impl FnOnce() -> Result<(), E>) {
    if result.is_ok()
        && let Err(error) = step()
    {
        *result = Err(error);
    }
}

fn number<S: Serializer>(digits: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(digits.parse().map_err(S::Error::custom)?)
}

/// A primitive where one holds the digits, which every format takes; otherwise raw text, which only serde_json does.
fn exact_number<S: Serializer>(digits: &str, serializer: S) -> Result<S::Ok, S::Error> {
    if let Ok(value) = digits.parse() {
        return serializer.serialize_i64(value);
    }
    if let Ok(value) = digits.parse() {
        return serializer.serialize_u64(value);
    }
    let nearest: f64 = digits.parse().map_err(S::Error::custom)?;
    if nearest.is_finite()
        && Digits::new(zmij::Buffer::new().format(nearest)).compare(&Digits::new(digits)).is_eq()
    {
        return serializer.serialize_f64(nearest);
    }
    // Any other format would write serde_json's private marker as data. An adapter keeps the error's type.
    if type_name::<S::Error>() != type_name::<serde_json::Error>() {
        return Err(S::Error::custom(
            "a number has more digits than an f64 holds, which only serde_json can write: round it, or make the field a string with `Parsed`",
        ));
    }
    serde_json::from_str::<&serde_json::value::RawValue>(digits)
        .map_err(S::Error::custom)?
        .serialize(serializer)
}

#[inline]
fn parts<S: Serializer>(
    named: &'static Named,
    index: u16,
    fields: &[&dyn Reflect],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let (tagging, variant) = match &named.form {
        Form::Enum { tagging, variants, .. } => (tagging, &variants[usize::from(index)]),
        Form::Struct(body) => {
            return Fields { name: named.name, body, tag: None, fields }.serialize(serializer);
        }
        Form::Wrapper { .. } => return serialize(fields[0], serializer),
    };
    let own = Fields { name: named.name, body: &variant.body, tag: None, fields };
    let (name, index) = (named.name, u32::from(index));
    match (tagging, variant.body.style) {
        (Tagging::Untagged(_), _) => own.serialize(serializer),
        (Tagging::Internal(tag), _) => Fields { tag: Some((tag, variant.name)), ..own }.serialize(serializer),
        (Tagging::Adjacent { tag, content }, style) => {
            let mut object = serializer.serialize_struct(name, 1 + usize::from(style != Style::Unit))?;
            object.serialize_field(tag.name, variant.name)?;
            if style != Style::Unit {
                object.serialize_field(content.name, &own)?;
            }
            object.end()
        }
        (_, Style::Unit) => serializer.serialize_unit_variant(name, index, variant.name),
        (_, Style::Newtype) => serializer.serialize_newtype_variant(name, index, variant.name, &own),
        (_, Style::Tuple) => {
            let mut tuple = serializer.serialize_tuple_variant(name, index, variant.name, fields.len())?;
            fields.iter().try_for_each(|field| tuple.serialize_field(&Erased(*field)))?;
            tuple.end()
        }
        (_, Style::Record) => own.write(AsStruct(serializer.serialize_struct_variant(
            name,
            index,
            variant.name,
            own.count(),
        )?)),
    }
}

struct Fields<'a> {
    name: &'static str,
    body: &'static Body,
    tag: Option<(&'static Field, &'static str)>,
    fields: &'a [&'a dyn Reflect],
}

impl Fields<'_> {
    fn count(&self) -> usize {
        let mut count = usize::from(self.tag.is_some());
        if self
            .body
            .fields
            .iter()
            .all(|field| matches!(field.presence, Presence::Required | Presence::Default(_)))
        {
            return count + self.fields.len();
        }
        self.body.for_each_member(self.fields, |field, value| count += usize::from(!is_absent(field, value)));
        count
    }

    fn write<O: SerializeStruct>(&self, mut object: O) -> Result<O::Ok, O::Error> {
        let mut result = self.tag.map_or(Ok(()), |(tag, variant)| object.serialize_field(tag.name, variant));
        self.body.for_each_member(
            self.fields,
            #[inline(always)]
            |field, value| {
                first_error(
                    &mut result,
                    #[inline(always)]
                    || member(&mut object, field.name, value),
                )
            },
        );
        result.and_then(|()| object.end())
    }
}

/// The commonest leaves go to the serializer as their own types, which spares them a second dispatch.
#[inline(always)]
fn member<O: SerializeStruct>(
    object: &mut O,
    key: &'static str,
    value: &dyn Reflect,
) -> Result<(), O::Error> {
    match value.view() {
        View::Absent => Ok(()),
        View::Text(text) => object.serialize_field(key, text),
        View::Boolean(value) => object.serialize_field(key, &value),
        View::Unsigned(value) => object.serialize_field(key, &value),
        View::F64(value) if value.is_finite() => object.serialize_field(key, &value),
        View::Lent => object.serialize_field(key, &Erased(value)),
        view => object.serialize_field(key, &view),
    }
}

/// A variant's fields, written as a struct's are.
struct AsStruct<V>(V);

impl<V: SerializeStructVariant> SerializeStruct for AsStruct<V> {
    type Ok = V::Ok;
    type Error = V::Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        key: &'static str,
        value: &T,
    ) -> Result<(), V::Error> {
        self.0.serialize_field(key, value)
    }

    fn end(self) -> Result<V::Ok, V::Error> {
        self.0.end()
    }
}

#[inline]
fn is_absent(field: &Field, value: &dyn Reflect) -> bool {
    matches!(field.presence, Presence::Optional) && matches!(value.view(), View::Absent)
}

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.body.style {
            Style::Unit => serializer.serialize_unit(),
            Style::Newtype => serialize(self.fields[0], serializer),
            Style::Tuple => View::Tuple(self.fields).serialize(serializer),
            Style::Record => self.write(serializer.serialize_struct(self.name, self.count())?),
        }
    }
}
