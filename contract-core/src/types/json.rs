//! serde_json's types, for a field that is declared to hold any JSON.

use serde_json::{Map, Value};

use super::leaf;
use crate::decode::shape_of;
use crate::encode::{Entries, Reflect, View};
use crate::shape::Shape;
use crate::supports::{Compare, Keys, Length, Other, Text, supports};

leaf!(Value, Shape::Any, |decoder, _| decoder.any());
supports!([] Value: Compare<Other>);

impl Reflect for Value {
    fn view(&self) -> View<'_> {
        match self {
            Value::Null => View::Null,
            Value::Bool(value) => View::Boolean(*value),
            Value::Number(_) => View::Lent,
            Value::String(text) => View::Text(text),
            Value::Array(items) => View::List(items),
            Value::Object(map) => View::Object(map),
        }
    }

    fn lend(&self, to: &mut dyn FnMut(View<'_>)) {
        match self {
            Value::Number(number) if number.is_u64() => to(number.as_u64().view()),
            Value::Number(number) => to(View::Digits(&number.to_string())),
            _ => to(self.view()),
        }
    }
}

impl Entries for Map<String, Value> {
    fn count(&self) -> usize {
        self.len()
    }

    fn for_each(&self, visit: &mut dyn FnMut(&dyn Reflect, &dyn Reflect)) {
        self.iter().for_each(|(key, value)| visit(key, value));
    }
}

leaf!(Map<String, Value>, Shape::Map { key: shape_of::<String>, value: shape_of::<Value> }, |decoder, constraints| {
    let mut map = Map::new();
    decoder.map(constraints, |key, value| map.insert(key, value).is_none()).map(|()| map)
});
supports!([] Map<String, Value>: Length, Keys<Length>, Keys<Text>, Compare<Other>);

impl Reflect for Map<String, Value> {
    fn view(&self) -> View<'_> {
        View::Map(self)
    }
}
