//! Values for a shape, and values with one fault. It aims, and does not promise: a judge gives each verdict.

mod containers;
mod formats;
mod graph;
mod heights;
mod numbers;
mod patterns;
mod text;

use fastrand::Rng;

use super::draft::{Draft, Member};
use crate::shape::{
    Body, Constraint, Form, JsonTypes, Layout, Named, Presence, Shape, Style, Tagging, Variant,
};
use heights::Heights;
use patterns::Walks;

/// The largest `size`: about how many items a list has, and how deep a recursive type goes.
pub(super) const LARGEST: usize = 6;

pub(super) struct Sample {
    pub draft: Draft,
    /// The keyword that it is meant to break.
    pub fault: Option<&'static str>,
}

pub(super) struct Generator {
    root: &'static Shape,
    heights: Heights,
    walks: Walks,
    rng: Rng,
    size: usize,
    /// How many more optional parts the value may have. It bounds a recursive type.
    fuel: usize,
    /// The keyword of each place so far at which a fault could be made.
    places: Vec<&'static str>,
    /// The index of the place to make one at.
    faulty_place: Option<usize>,
}

impl Generator {
    pub fn new(root: &'static Shape) -> Self {
        let (heights, walks, rng) = (Heights::under(root), Walks::default(), Rng::with_seed(0));
        Self { root, heights, walks, rng, size: 0, fuel: 0, places: Vec::new(), faulty_place: None }
    }

    /// `None` where the type has no finite value.
    pub fn valid(&mut self, seed: u64, size: usize) -> Option<Sample> {
        self.run(seed, size, None)
    }

    /// The value of the same seed, up to one place where a constraint is broken.
    pub fn near_miss(&mut self, seed: u64, size: usize) -> Option<Sample> {
        self.run(seed, size, None)?;
        // A keyword is picked first, or the many places for a wrong type would crowd out the rest.
        let mut keywords = self.places.clone();
        keywords.sort_unstable();
        keywords.dedup();
        let keyword = self.rng.choice(keywords)?;
        let places: Vec<_> = (0..self.places.len()).filter(|&place| self.places[place] == keyword).collect();
        let place = self.rng.choice(places);
        self.run(seed, size, place)
    }

    fn run(&mut self, seed: u64, size: usize, faulty_place: Option<usize>) -> Option<Sample> {
        self.heights.of(self.root, &[])?;
        (self.rng, self.size, self.fuel, self.faulty_place) =
            (Rng::with_seed(seed), size, size * 8, faulty_place);
        self.places.clear();
        let draft = self.value(self.root, &[]);
        Some(Sample { draft, fault: faulty_place.map(|place| self.places[place]) })
    }

    /// Notes that `keyword` could be broken here, and says whether to do it.
    fn breaks(&mut self, keyword: &'static str) -> bool {
        self.places.push(keyword);
        self.faulty_place == Some(self.places.len() - 1)
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.rng.usize(..count) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// Whether to add a part that could be left out.
    fn adds(&mut self, shape: &'static Shape, constraints: &[Constraint]) -> bool {
        let adds = self.fuel > 0 && !self.one_in(4) && self.heights.of(shape, constraints).is_some();
        self.fuel -= usize::from(adds);
        adds
    }

    fn value(&mut self, shape: &'static Shape, constraints: &[Constraint]) -> Draft {
        let is_wrong = |text: &&str| {
            !shape.json_types(Layout::PLAIN).meets(JsonTypes::starting_with(text.as_bytes()[0]))
        };
        let wrong = [
            "null",
            "true",
            "0",
            "1.5",
            r#""1""#,
            r#""null""#,
            r#""""#,
            "[]",
            r#"[1,"x"]"#,
            "{}",
            r#"{"a":null}"#,
        ];
        if wrong.iter().any(is_wrong) && self.breaks("type") {
            return Draft::Literal(self.pick(&wrong.into_iter().filter(is_wrong).collect::<Vec<_>>()));
        }
        self.of_right_type(shape, constraints)
    }

    fn of_right_type(&mut self, shape: &'static Shape, constraints: &[Constraint]) -> Draft {
        match shape {
            Shape::Any => Draft::Any(self.any().into()),
            Shape::Boolean => Draft::Literal(self.pick(&["true", "false"])),
            Shape::Integer(_) | Shape::F32 | Shape::F64 | Shape::Decimal => self.number(shape, constraints),
            Shape::Text(implied) => Draft::Text(self.text(&Constraint::join(implied, constraints))),
            Shape::Nullable(inner) if self.adds(inner, constraints) => self.of_right_type(inner, constraints),
            Shape::Null | Shape::Nullable(_) => Draft::Literal("null"),
            Shape::Sensitive(inner) => self.of_right_type(inner, constraints),
            Shape::List { item, implied } => self.list(item(), &Constraint::join(implied, constraints)),
            Shape::Tuple(items) => self.tuple(items.iter().map(|item| (item(), &[][..]))),
            Shape::Map { key, value } => self.map(key(), value(), constraints),
            Shape::Named(named) => self.named(named, constraints),
        }
    }

    fn named(&mut self, named: &'static Named, outer: &[Constraint]) -> Draft {
        // Only an example is likely to pass a conversion or a rule that the schema cannot state.
        if !named.examples.is_empty() && self.one_in(8) {
            return Draft::Example(self.pick(named.examples));
        }
        match &named.form {
            Form::Wrapper { inner, constraints } => {
                self.of_right_type(inner, &Constraint::join(constraints, outer))
            }
            Form::Struct(body) => self.body(body, Vec::new()),
            Form::Enum { tagging, variants, .. } => {
                let least = variants.iter().filter_map(|variant| self.heights.of_body(&variant.body)).min();
                let fits = |height: usize| self.fuel > 0 || Some(height) == least;
                let open: Vec<_> = variants
                    .iter()
                    .filter(|variant| self.heights.of_body(&variant.body).is_some_and(fits))
                    .collect();
                let variant = self.pick(&open);
                self.fuel = self.fuel.saturating_sub(1);
                self.variant(tagging, variant)
            }
        }
    }

    fn variant(&mut self, tagging: &'static Tagging, variant: &'static Variant) -> Draft {
        let (body, is_unit) = (&variant.body, variant.body.style == Style::Unit);
        let (tag, content) = match tagging {
            Tagging::Untagged(_) => return self.body(body, Vec::new()),
            Tagging::Names | Tagging::External if is_unit => return self.name(variant),
            Tagging::Names | Tagging::External => {
                if self.breaks("enum") {
                    return Draft::Text(variant.name.to_owned());
                }
                let members = vec![Member::Other(variant.name, self.body(body, Vec::new()))];
                return self.object(members, false);
            }
            Tagging::Internal(tag) => (tag, None),
            Tagging::Adjacent { tag, content } => (tag, Some(content)),
        };
        let mut members = Vec::new();
        if !self.breaks("required") {
            members.push(Member::Present(
                tag,
                if self.breaks("type") { Draft::Literal("0") } else { self.name(variant) },
            ));
        }
        let Some(content) = content else { return self.body(body, members) };
        if is_unit && !body.ignore_unknown && self.breaks("additionalProperties") {
            members.push(Member::Other(content.name, Draft::Literal("null")));
        } else if !is_unit && !self.breaks("required") {
            members.push(Member::Other(content.name, self.body(body, Vec::new())));
        }
        self.object(members, body.ignore_unknown)
    }

    fn name(&mut self, variant: &Variant) -> Draft {
        Draft::Text(if self.breaks("enum") { self.mistype(variant.name) } else { variant.name.to_owned() })
    }

    /// `members` holds the tag, where there is one.
    fn body(&mut self, body: &'static Body, mut members: Vec<Member>) -> Draft {
        match (body.style, body.fields) {
            (Style::Unit, _) => Draft::Literal("null"),
            (Style::Newtype, [field]) => self.value((field.shape)(), field.constraints),
            (Style::Tuple, fields) => {
                self.tuple(fields.iter().map(|field| ((field.shape)(), field.constraints)))
            }
            _ => {
                for field in body.all_fields() {
                    let shape = (field.shape)();
                    let is_there = match field.presence {
                        Presence::Required => !self.breaks("required"),
                        _ => self.adds(shape, field.constraints),
                    };
                    members.push(if is_there {
                        Member::Present(field, self.value(shape, field.constraints))
                    } else {
                        Member::Absent(field)
                    });
                }
                self.object(members, body.ignore_unknown)
            }
        }
    }

    fn object(&mut self, mut members: Vec<Member>, is_open: bool) -> Draft {
        if if is_open { self.one_in(3) } else { self.breaks("additionalProperties") } {
            let key = self.pick(&["unknown", "", "$ref", "a/b~c", "ключ"]);
            members.push(Member::Other(
                key,
                Draft::Literal(self.pick(&["null", "1e400", r#"{"a":[true,"b"]}"#])),
            ));
        }
        let present: Vec<_> =
            (0..members.len()).filter(|&at| !matches!(members[at], Member::Absent(_))).collect();
        if !present.is_empty() && self.breaks("duplicate_key") {
            members.push(members[self.pick(&present)].clone());
        }
        Draft::Object(members)
    }
}
