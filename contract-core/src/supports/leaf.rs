//! What attributes need to know of the type that they reach, under any wrappers and containers.

use crate::decode::{Declared, read};
use crate::encode::{Reflect, identity, to_json};
use crate::json::Limits;
use crate::shape::{Layout, Shape};

/// From one JSON text to another.
type Respell = fn(&str) -> Option<String>;

#[derive(Clone, Copy)]
pub struct Leaf {
    /// For numbers, the shape.
    pub(crate) number: &'static Shape,
    /// Gives the normal form, where a value has several spellings, as a URL has.
    normal: Option<Respell>,
    /// Gives one text for equal values, where their normal forms differ, as with an instant at two offsets.
    fold: Option<Respell>,
}

impl Leaf {
    pub const PLAIN: Self = Self { number: &Shape::Any, normal: None, fold: None };

    pub(crate) const fn number(number: &'static Shape) -> Self {
        Self { number, ..Self::PLAIN }
    }

    /// What it is compared with is first read as a `T`.
    pub const fn read_as<T: Declared>(self) -> Self {
        Self { normal: Some(reread::<T>), ..self }
    }

    /// Values are equal where they are the same `T`.
    #[cfg(feature = "chrono")]
    pub(crate) const fn equal_as<T: Declared>(self) -> Self {
        Self { fold: Some(reread::<T>), ..self }
    }

    #[inline]
    pub(crate) fn has_spellings(&self) -> bool {
        self.normal.is_some()
    }

    /// `json` in normal form, or as it is where the type cannot read it.
    pub(crate) fn normal(&self, json: String) -> String {
        self.normal.and_then(|normal| normal(&json)).unwrap_or(json)
    }

    /// A text that `json` shares with all that the type reads as an equal value.
    pub(crate) fn identify(&self, json: String) -> String {
        let normal = self.normal(json);
        self.fold.and_then(|fold| fold(&normal)).unwrap_or(normal)
    }

    pub(crate) fn identity(&self, value: &dyn Reflect) -> String {
        if self.has_spellings() { self.identify(to_json(value)) } else { identity(value) }
    }
}

fn reread<T: Declared>(json: &str) -> Option<String> {
    read::<T>(json, Layout::PLAIN, &Limits::new()).ok().map(|value| identity(&value))
}
