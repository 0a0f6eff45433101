//! How deep the smallest value of each type is, so that a recursive one can be brought to an end.

use std::any::TypeId;
use std::collections::HashMap;

use super::containers::length_range;
use crate::shape::{Body, Constraint, Form, Presence, Shape, item_constraints};

/// A type with no finite value has no height.
pub(super) struct Heights(HashMap<TypeId, usize>);

impl Heights {
    pub fn under(root: &'static Shape) -> Self {
        let (mut heights, mut all) = (Self(HashMap::new()), Vec::new());
        root.walk(&mut |shape| all.extend(shape.named()));
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for named in &all {
                if let Some(least) = named.bodies().filter_map(|body| heights.of_body(body)).min() {
                    has_changed |= heights.0.insert((named.id)(), least + 1) != Some(least + 1);
                }
            }
        }
        heights
    }

    pub fn of(&self, shape: &Shape, constraints: &[Constraint]) -> Option<usize> {
        let items = |item: &Shape, constraints: &[Constraint]| match length_range(constraints) {
            (0, _) => Some(0),
            _ => self.of(item, &item_constraints(constraints)),
        };
        match shape {
            Shape::Sensitive(inner) => self.of(inner, constraints),
            Shape::List { item, implied } => items(item(), &Constraint::join(implied, constraints)),
            Shape::Map { value, .. } => items(value(), constraints),
            Shape::Tuple(items) => {
                items.iter().try_fold(0, |most, item| Some(self.of(item(), &[])?.max(most)))
            }
            Shape::Named(named) => match &named.form {
                Form::Wrapper { inner, constraints: own } => {
                    self.of(inner, &Constraint::join(own, constraints))
                }
                _ => self.0.get(&(named.id)()).copied(),
            },
            _ => Some(0),
        }
    }

    pub fn of_body(&self, body: &Body) -> Option<usize> {
        let mut needed = body
            .fields
            .iter()
            .filter(|field| matches!(field.presence, Presence::Required | Presence::Flattened(_)));
        needed.try_fold(0, |most, field| Some(self.of((field.shape)(), field.constraints)?.max(most)))
    }
}
