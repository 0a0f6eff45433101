//! Reading a field that is declared to hold any JSON.

use serde_json::{Map, Number, Value};

use super::Decoder;
use crate::json::Digits;
use crate::shape::{Layout, Shape};

impl Decoder<'_> {
    pub(crate) fn any(&mut self) -> Option<Value> {
        match self.scanner.peek() {
            b'"' => self.string(&[]).map(Value::String),
            b'[' => self.list(&Shape::Any, &[]).map(Value::Array),
            b'{' => {
                let mut map = Map::new();
                // Any JSON has no lowered form: as a list of entries, an object could not be told from a list.
                let layout = std::mem::replace(&mut self.layout, Layout::PLAIN);
                let read = self.map(&[], |key, value| map.insert(key, value).is_none());
                self.layout = layout;
                read.map(|()| Value::Object(map))
            }
            b't' | b'f' => self.boolean().map(Value::Bool),
            b'n' => self.null().map(|()| Value::Null),
            _ => self.any_number().map(Value::Number),
        }
    }

    fn any_number(&mut self) -> Option<Number> {
        let start = self.scanner.pos;
        let nearest = self.f64(&[])?;
        let written = &self.scanner.text[start..self.scanner.pos];
        let integer =
            written.parse::<u64>().map(Number::from).or_else(|_| written.parse::<i64>().map(Number::from));
        integer.ok().or_else(|| {
            let rounded = Number::from_f64(nearest)?;
            // With serde_json's `arbitrary_precision`, a `Number` holds more digits than a double does. It then
            // compares by spelling, so what a double holds is spelt as that double, as `Serialize` spells it.
            let is_exact =
                |number: &Number| Digits::new(&number.to_string()).compare(&Digits::new(written)).is_eq();
            if written.len() <= 15 || is_exact(&rounded) {
                return Some(rounded);
            }
            written.parse().ok().filter(is_exact).or(Some(rounded))
        })
    }
}
