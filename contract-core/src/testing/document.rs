//! JSON as the judge sees it: read by serde_json, with every digit of every number kept.

use std::borrow::Cow;
use std::fmt;

use bigdecimal::{BigDecimal, ParseBigDecimalError, ToPrimitive};
use jsonschema::JsonType;
use jsonschema::json::{Array, Json, JsonNumber, Node, NodeIdentity, Object};
use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

/// Equality is JSON Schema's: `1` is `1.0`, and the order of keys means nothing.
#[derive(Debug, PartialEq)]
pub(super) enum Document {
    Null,
    Boolean(bool),
    Number(BigDecimal),
    String(String),
    Array(Vec<Document>),
    /// In the order of the keys.
    Object(Vec<(String, Document)>),
}

impl Document {
    /// Refuses duplicate keys and lone surrogates too, of which JSON Schema cannot speak.
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        let text = serde_json::from_str::<&RawValue>(text)?.get();
        Ok(match text.as_bytes()[0] {
            b'n' => Self::Null,
            b't' | b'f' => Self::Boolean(text == "true"),
            b'"' => Self::String(serde_json::from_str(text)?),
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(text)?;
                Self::Array(items.iter().map(|item| Self::parse(item.get())).collect::<Result<_, _>>()?)
            }
            b'{' => serde_json::Deserializer::from_str(text).deserialize_map(Members)?,
            _ => Self::Number(number(text).map_err(Error::custom)?),
        })
    }

    pub fn equals(&self, value: &Value) -> bool {
        Self::parse(&value.to_string()).is_ok_and(|other| *self == other)
    }

    /// Whether a JSON Pointer leads through a key that its object does not have.
    pub fn lacks_key(&self, pointer: &str) -> bool {
        let mut at = self;
        for segment in pointer.split('/').skip(1) {
            let next = match at {
                Self::Object(members) => {
                    Object::get(&&members[..], &segment.replace("~1", "/").replace("~0", "~"))
                }
                Self::Array(items) => segment.parse().ok().and_then(|index: usize| items.get(index)),
                _ => None,
            };
            let Some(next) = next else { return matches!(at, Self::Object(_)) };
            at = next;
        }
        false
    }
}

/// An exponent far past every bound is cut down to one that is still past them, and that can be computed with.
fn number(text: &str) -> Result<BigDecimal, ParseBigDecimalError> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let farthest = (text.len() + 2_000) as f64;
    format!("{mantissa}e{}", exponent.parse::<f64>()?.clamp(-farthest, farthest)).parse()
}

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Document;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Document, A::Error> {
        let mut members = std::collections::BTreeMap::new();
        while let Some((key, value)) = entries.next_entry::<String, &RawValue>()? {
            if members.insert(key, Document::parse(value.get()).map_err(Error::custom)?).is_some() {
                return Err(Error::custom("duplicate key"));
            }
        }
        Ok(Document::Object(members.into_iter().collect()))
    }
}

impl Json for Document {
    type Node<'a> = &'a Document;
    type PreparedKey = String;
    type StringBuffer = ();

    fn prepare_key(key: &str) -> String {
        key.to_owned()
    }

    fn with_string_node<T>((): &mut (), string: &str, read: impl FnOnce(&Document) -> T) -> T {
        read(&Document::String(string.to_owned()))
    }
}

impl<'a> Node<'a, Document> for &'a Document {
    type Object = &'a [(String, Document)];
    type Array = &'a [Document];
    type Number = ExactNumber<'a>;

    fn as_object(&self) -> Option<Self::Object> {
        if let Document::Object(members) = self { Some(members) } else { None }
    }

    fn as_array(&self) -> Option<Self::Array> {
        if let Document::Array(items) = self { Some(items) } else { None }
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        if let Document::String(text) = self { Some(text.into()) } else { None }
    }

    fn as_number(&self) -> Option<Self::Number> {
        if let Document::Number(number) = self { Some(ExactNumber(number)) } else { None }
    }

    fn as_boolean(&self) -> Option<bool> {
        if let Document::Boolean(value) = self { Some(*value) } else { None }
    }

    fn is_null(&self) -> bool {
        matches!(self, Document::Null)
    }

    fn json_type(&self) -> JsonType {
        match self {
            Document::Null => JsonType::Null,
            Document::Boolean(_) => JsonType::Boolean,
            Document::Number(_) => JsonType::Number,
            Document::String(_) => JsonType::String,
            Document::Array(_) => JsonType::Array,
            Document::Object(_) => JsonType::Object,
        }
    }

    fn equals_value(&self, expected: &Value) -> bool {
        self.equals(expected)
    }

    fn to_value(&self) -> Cow<'a, Value> {
        Cow::Owned(match self {
            Document::Null => Value::Null,
            Document::Boolean(value) => (*value).into(),
            Document::Number(number) => ExactNumber(number).to_number().into_owned().into(),
            Document::String(text) => text.as_str().into(),
            Document::Array(items) => items.iter().map(|item| item.to_value().into_owned()).collect(),
            Document::Object(members) => {
                members.iter().map(|(key, value)| (key.clone(), value.to_value().into_owned())).collect()
            }
        })
    }

    fn identity(&self) -> Option<NodeIdentity> {
        Some(NodeIdentity::new(std::ptr::from_ref::<Document>(self).addr()))
    }
}

impl<'a> Object<'a, Document> for &'a [(String, Document)] {
    type Node = &'a Document;
    type MemberName = &'a str;
    type MembersIter = Box<dyn Iterator<Item = (&'a str, &'a Document)> + 'a>;

    fn len(&self) -> usize {
        <[_]>::len(self)
    }

    fn get(&self, key: &String) -> Option<&'a Document> {
        self.binary_search_by(|(name, _)| name.cmp(key)).ok().map(|found| &self[found].1)
    }

    fn members(&self) -> Self::MembersIter {
        Box::new(self.iter().map(|(key, value)| (key.as_str(), value)))
    }
}

impl<'a> Array<'a, Document> for &'a [Document] {
    type Node = &'a Document;
    type ElementsIter = std::slice::Iter<'a, Document>;

    fn len(&self) -> usize {
        <[_]>::len(self)
    }

    fn elements(&self) -> Self::ElementsIter {
        self.iter()
    }

    fn is_unique(&self) -> bool {
        self.iter().enumerate().all(|(index, item)| !self[..index].contains(item))
    }
}

pub(super) struct ExactNumber<'a>(&'a BigDecimal);

impl JsonNumber for ExactNumber<'_> {
    fn as_u64(&self) -> Option<u64> {
        self.is_integer().then(|| self.0.to_u64()).flatten()
    }

    fn as_i64(&self) -> Option<i64> {
        self.is_integer().then(|| self.0.to_i64()).flatten()
    }

    fn as_f64(&self) -> Option<f64> {
        self.0.to_f64()
    }

    fn as_str(&self) -> Cow<'_, str> {
        self.0.to_string().into()
    }

    /// Only messages use this, so the nearest double will do.
    fn to_number(&self) -> Cow<'_, serde_json::Number> {
        let nearest =
            self.as_f64().and_then(|nearest| serde_json::Number::from_f64(nearest.clamp(f64::MIN, f64::MAX)));
        Cow::Owned(nearest.unwrap_or_else(|| 0.into()))
    }

    fn is_integer(&self) -> bool {
        self.0.is_integer()
    }
}
