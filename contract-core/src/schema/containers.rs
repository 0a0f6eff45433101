//! The schemas of lists, tuples and maps.

use serde_json::{Value, json};

use super::choices::Choices;
use super::draft::{Draft, node, of_type};
use super::generator::{Asks, Result};
use super::integers::{ends, key_pattern};
use super::objects::closed_object;
use super::prompt::in_one_line;
use super::strings::length;
use super::{Enforcement, Generator, Node};
use crate::dialect::Keyword;
use crate::failure::{Expected, Segment, Unit};
use crate::shape::{Constraint, Form, Layout, Named, Shape, Within, item_constraints, key_constraints};

/// What a container's `asks` ask of its items or keys.
fn passed_on(asks: &Asks, step: Within, copies: usize) -> Asks {
    let constraints = if step == Within::Items {
        item_constraints(&asks.constraints)
    } else {
        key_constraints(&asks.constraints)
    };
    let inside = |choices: &Choices| {
        Some(Choices { within: choices.within.strip_prefix(&[step])?, ..choices.clone() })
    };
    Asks {
        constraints: constraints.into_owned(),
        choices: asks.choices.iter().filter_map(inside).collect(),
        copies,
    }
}

impl Generator<'_> {
    /// Starts an array, and gives how many copies of its item's schema a grammar would then hold.
    fn array(&mut self, asks: &Asks) -> (Draft, usize) {
        let (dialect, mut draft, (least, most)) =
            (self.dialect, Draft::of_type("array"), length(&asks.constraints));
        let is_sent = |is_upper, count: usize| {
            dialect.has(if is_upper { Keyword::MaxItems } else { Keyword::MinItems })
                && count <= dialect.largest_count
                && count.saturating_mul(asks.copies) <= dialect.largest_product
        };
        self.lengths(&mut draft, (least, most), Unit::Items, &is_sent);
        let sent = ["minItems", "maxItems"].iter().filter_map(|name| draft.node.get(*name)?.as_u64()).max();
        let Some(count) = sent.filter(|count| *count > 1 && dialect.largest_product < usize::MAX) else {
            return (draft, asks.copies);
        };
        let copies = asks.copies * count as usize;
        self.most_copies = self.most_copies.min(dialect.largest_product / copies);
        (draft, copies)
    }

    pub(super) fn list(&mut self, item: &'static Shape, asks: &Asks) -> Result<Node> {
        let (mut draft, copies) = self.array(asks);
        if asks.constraints.iter().any(|constraint| matches!(constraint, Constraint::Unique)) {
            draft.keyword(
                self,
                "uniqueItems",
                true.into(),
                Expected::Constraint(Constraint::Unique),
                self.dialect.has(Keyword::UniqueItems),
            );
        }
        let items = self.at(Segment::Index(0), |generator| {
            generator.schema(item, &passed_on(asks, Within::Items, copies))
        })?;
        draft.node.insert("items".into(), items.into());
        Ok(draft.finish())
    }

    /// Each item comes with what is asked of it, and its description.
    pub(super) fn tuple(&mut self, items: Vec<(&'static Shape, Asks, &str)>) -> Result<Node> {
        let as_object = self.layout.tuples_as_objects;
        let schemas = items.iter().zip(Layout::TUPLE).map(|((shape, asks, doc), key)| {
            let schema = self.at(Segment::Index(0), |generator| generator.schema(shape, asks))?;
            Ok((key.name, self.described(schema, doc)))
        });
        let schemas = schemas.collect::<Result<Vec<_>>>()?;
        if as_object {
            return Ok(closed_object(schemas));
        }
        let (count, mut draft) = (schemas.len(), Draft::of_type("array"));
        let prefix: Vec<Value> = schemas.into_iter().map(|(_, schema)| schema.into()).collect();
        // `prefixItems` may not be empty, and providers refuse an array that says nothing of its items.
        let (keyword, items) =
            if count > 0 { ("prefixItems", prefix.into()) } else { ("items", of_type("null").into()) };
        draft.node.insert(keyword.into(), items);
        let dialect = self.dialect;
        self.lengths(&mut draft, (count, count), Unit::Items, &|is_upper, _| {
            dialect.has(if is_upper { Keyword::MaxItems } else { Keyword::MinItems })
        });
        Ok(draft.finish())
    }

    pub(super) fn map(&mut self, key: &'static Shape, value: &'static Shape, asks: &Asks) -> Result<Node> {
        if self.layout.maps_as_entries {
            let (mut draft, copies) = self.array(asks);
            let entry = self.at(Segment::Entry(0), |generator| {
                generator.note(
                    "duplicate_key",
                    "must not have the key of an earlier entry",
                    Enforcement::Told,
                );
                let key = generator.schema(key, &passed_on(asks, Within::Keys, copies))?;
                let value = generator.schema(value, &passed_on(asks, Within::Items, copies))?;
                Ok(closed_object([(Layout::ENTRY[0].name, key), (Layout::ENTRY[1].name, value)]))
            })?;
            draft.node.insert("items".into(), entry.into());
            draft.tell("one entry for each key".into());
            return Ok(draft.finish());
        }
        let (dialect, mut draft) = (self.dialect, Draft::of_type("object"));
        self.lengths(&mut draft, length(&asks.constraints), Unit::Entries, &|_, _| {
            dialect.has(Keyword::PropertyCount)
        });
        let values = self.at(Segment::Entry(0), |generator| {
            generator.property_names(&mut draft, key, &passed_on(asks, Within::Keys, asks.copies))?;
            generator.schema(value, &passed_on(asks, Within::Items, asks.copies))
        })?;
        draft.node.insert("additionalProperties".into(), values.into());
        Ok(draft.finish())
    }

    fn property_names(&mut self, draft: &mut Draft, key: &'static Shape, asks: &Asks) -> Result<()> {
        let (first_row, is_sent) = (self.report.rows.len(), self.dialect.has(Keyword::PropertyNames));
        let shares = std::mem::take(&mut self.definitions.shares);
        let mut own = self.in_place(key, asks)?;
        self.definitions.shares = shares;
        if let Shape::Integer(integers) = key.unwrapped() {
            let [(least, _), (most, _)] =
                ends(integers, &[constraints_around(key), asks.constraints.clone()].concat());
            self.note("propertyNames", "must be an integer in plain digits", Enforcement::Told);
            match own.get("enum").and_then(Value::as_array) {
                Some(listed) => {
                    own = node(json!({ "enum": listed.iter().map(Value::to_string).collect::<Vec<_>>() }))
                }
                None if is_sent => {
                    own = node(json!({ "pattern": key_pattern(least, most, integers.skips_zero) }))
                }
                None => {}
            }
        }
        if own.len() == 1 && own.get("type").is_some_and(|name| name == "string") {
            return Ok(());
        }
        if is_sent {
            draft.node.insert("propertyNames".into(), own.into());
            return Ok(());
        }
        draft.tell(format!("each key: {}", in_one_line(&own.into())));
        let revealed = asks.choices.iter().filter_map(|choices| choices.row);
        for row in (first_row..self.report.rows.len()).chain(revealed) {
            let enforcement = &mut self.report.rows[row].enforcement;
            *enforcement =
                if *enforcement == Enforcement::Local { Enforcement::Local } else { Enforcement::Told };
        }
        Ok(())
    }
}

/// The constraints of the newtypes around a value.
fn constraints_around(shape: &Shape) -> Vec<Constraint> {
    match shape {
        Shape::Sensitive(inner) => constraints_around(inner),
        Shape::Named(Named { form: Form::Wrapper { inner, constraints }, .. }) => {
            [constraints.to_vec(), constraints_around(inner)].concat()
        }
        _ => Vec::new(),
    }
}
