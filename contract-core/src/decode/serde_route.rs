//! JSON text out of any serde `Deserializer`, so that the one decoder serves `Deserialize` too.

use std::borrow::Cow;
use std::fmt;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::map::is_plain_integer;
use crate::json::{Limits, Scanner, write_quoted};
use crate::shape::Shape;

/// Asked for a newtype of this name, serde_json answers with the value's own text.
const RAW_VALUE: &str = "$serde_json::private::RawValue";
/// With `arbitrary_precision`, serde_json hands a number over as a map with this one key.
const NUMBER: &str = "$serde_json::private::Number";

pub(crate) fn json_text<'de, D: Deserializer<'de>>(
    deserializer: D,
    shape: &Shape,
) -> Result<Cow<'de, str>, D::Error> {
    let (mut out, mut raw) = (String::new(), None);
    let rebuild = Rebuild { out: &mut out, levels_left: Limits::new().depth, raw: Some(&mut raw) };
    deserializer.deserialize_newtype_struct(RAW_VALUE, rebuild)?;
    let text = raw.unwrap_or(out.into());
    Ok(match unquoted(&text, shape) {
        Some(key) if reads_json_key(std::any::type_name::<D>()) => key.to_owned().into(),
        _ => text,
    })
}

/// The number or boolean that `text` would stand for as an object's key.
fn unquoted<'a>(text: &'a str, shape: &Shape) -> Option<&'a str> {
    let inside = text.strip_prefix('"')?.strip_suffix('"')?;
    let fits = match shape.unwrapped() {
        Shape::Integer(_) => is_plain_integer(inside),
        Shape::Boolean | Shape::Decimal | Shape::F32 | Shape::F64 => !inside.contains(' '),
        _ => false,
    };
    fits.then_some(inside)
}

/// serde_json gives the same raw text for the key `"7"` as for the string, which must stay refused. Only the
/// deserializer's name tells them apart. Should that change, such keys are refused too.
fn reads_json_key(deserializer: &str) -> bool {
    ["serde_json::de::MapKey<", "serde_json::value::de::MapKeyDeserializer"]
        .iter()
        .any(|name| deserializer.contains(name))
}

struct Rebuild<'a, 'de> {
    out: &'a mut String,
    levels_left: usize,
    /// Where raw text goes. Only the direct answer to our request is raw: a key of that name in the data is not.
    raw: Option<&'a mut Option<Cow<'de, str>>>,
}

impl<'de> Rebuild<'_, 'de> {
    fn inner<E: Error>(&mut self) -> Result<Rebuild<'_, 'de>, E> {
        let too_deep = || {
            E::custom(format_args!("the value nests past the depth limit of {} levels", Limits::new().depth))
        };
        Ok(Rebuild {
            out: self.out,
            levels_left: self.levels_left.checked_sub(1).ok_or_else(too_deep)?,
            raw: None,
        })
    }

    fn write<E>(self, text: &str) -> Result<(), E> {
        self.out.push_str(text);
        Ok(())
    }

    fn float<E: Error>(self, value: impl zmij::Float, is_finite: bool) -> Result<(), E> {
        if is_finite {
            self.write(zmij::Buffer::new().format_finite(value))
        } else {
            Err(E::custom("NaN and infinity are not JSON"))
        }
    }

    fn close<E>(self, bracket: &str) -> Result<(), E> {
        if self.out.ends_with(',') {
            self.out.pop();
        }
        self.write(bracket)
    }
}

impl<'de> DeserializeSeed<'de> for Rebuild<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(Rebuild { raw: None, ..self })
    }
}

macro_rules! visit_integers {
    ($($visit:ident $integer:ty)*) => {$(
        fn $visit<E: Error>(self, value: $integer) -> Result<Self::Value, E> {
            self.write(itoa::Buffer::new().format(value))
        }
    )*};
}

impl<'de> Visitor<'de> for Rebuild<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    visit_integers!(visit_i64 i64 visit_u64 u64 visit_i128 i128 visit_u128 u128);

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.write(if value { "true" } else { "false" })
    }

    fn visit_f32<E: Error>(self, value: f32) -> Result<(), E> {
        self.float(value, value.is_finite())
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        self.float(value, value.is_finite())
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<(), E> {
        write_quoted(self.out, value);
        Ok(())
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.write("null")
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.write("null")
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        self.out.push('[');
        while items.next_element_seed(self.inner()?)?.is_some() {
            self.out.push(',');
        }
        self.close("]")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        let mut key = entries.next_key_seed(Text)?;
        match (key.as_deref(), self.raw.take()) {
            (Some(RAW_VALUE), Some(raw)) => {
                *raw = Some(entries.next_value_seed(Text)?);
                return Ok(());
            }
            (Some(NUMBER), _) if numbers_come_as_maps() => {
                let digits = entries.next_value_seed(Text)?;
                let is_number = Scanner::new(&digits).number().is_ok_and(|number| number.text() == digits);
                return if is_number {
                    self.write(&digits)
                } else {
                    Err(A::Error::custom("not a JSON number"))
                };
            }
            _ => {}
        }
        self.out.push('{');
        while let Some(name) = key {
            write_quoted(self.out, &name);
            self.out.push(':');
            entries.next_value_seed(self.inner()?)?;
            self.out.push(',');
            key = entries.next_key_seed(Text)?;
        }
        self.close("}")
    }

    fn visit_enum<A: EnumAccess<'de>>(mut self, data: A) -> Result<(), A::Error> {
        let (name, variant) = data.variant_seed(Text)?;
        self.out.push('{');
        write_quoted(self.out, &name);
        self.out.push(':');
        variant.newtype_variant_seed(self.inner()?)?;
        self.close("}")
    }
}

/// Whether some crate has turned on serde_json's `arbitrary_precision`, which alone can hold this number.
fn numbers_come_as_maps() -> bool {
    serde_json::Number::from_u128(u128::MAX).is_some()
}

/// A string, or an integer key as its digits.
struct Text;

impl Text {
    fn write<'de, E>(self, text: &str) -> Result<Cow<'de, str>, E> {
        Ok(text.to_owned().into())
    }
}

impl<'de> DeserializeSeed<'de> for Text {
    type Value = Cow<'de, str>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Text {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or an integer")
    }

    visit_integers!(visit_i64 i64 visit_u64 u64 visit_i128 i128 visit_u128 u128);

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(text.into())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        self.write(text)
    }

    fn visit_string<E: Error>(self, text: String) -> Result<Self::Value, E> {
        Ok(text.into())
    }
}
