//! A rule's message, in wire names and with the values of its constants.

use std::ops::{Range, RangeInclusive};

use super::{Body, Form, Named, Numeric, Rule, Shape, Style};
use crate::encode::{Reflect, to_json};

/// A constant that a rule names.
pub struct Mentioned<'a, T: ?Sized>(pub &'a T);

impl<T: Told> Mentioned<'_, T> {
    pub fn in_words(self) -> Option<String> {
        Some(self.0.told())
    }
}

/// Only numbers are told: a string may be the very secret that the rule guards.
pub trait Told {
    fn told(&self) -> String;
}

impl<T: Numeric + Reflect> Told for T {
    fn told(&self) -> String {
        to_json(self)
    }
}

impl<T: Told> Told for Range<T> {
    fn told(&self) -> String {
        format!("({}..{})", self.start.told(), self.end.told())
    }
}

impl<T: Told> Told for RangeInclusive<T> {
    fn told(&self) -> String {
        format!("({}..={})", self.start().told(), self.end().told())
    }
}

pub trait Untold: Sized {
    fn in_words(self) -> Option<String> {
        None
    }
}

impl<T: ?Sized> Untold for Mentioned<'_, T> {}

/// Where a chain of fields has led: the wire names of its last stretch, each as `.name` or `[0]`, and the shape there.
struct Reached {
    names: String,
    shape: Option<&'static Shape>,
}

impl Rule {
    /// The derive cannot know other types' wire names, or constants' values, so it puts each name between NULs:
    ///
    /// | Form | Stands for |
    /// |---|---|
    /// | `self.a.b` | those fields |
    /// | `CHAIN~.c` | `.c`, a field of something that `CHAIN` holds. This is a chain too |
    /// | `CHAIN~.c~` | the same, without its first dot |
    /// | `CHAIN=Type::Name` | a constant or a variant, met beside `CHAIN`, which may be empty |
    pub(crate) fn in_words(&self, owner: &'static Shape) -> String {
        let parts: Vec<_> = self.message.split('\0').collect();
        let translate = |(index, part): (usize, &str)| {
            if index % 2 == 0 {
                return part.to_owned();
            }
            if let Some((near, path)) = part.split_once('=') {
                let value = self.value_named(owner, near, path).unwrap_or_else(|| path.to_owned());
                let binds_tighter = parts[index - 1].ends_with('-')
                    || parts
                        .get(index + 1)
                        .is_some_and(|next| next.starts_with('.') && !next.starts_with(".."));
                return if value.starts_with('-') && binds_tighter { format!("({value})") } else { value };
            }
            let names = self.follow(owner, part.trim_end_matches('~')).names;
            match (part.contains('~'), part.ends_with('~')) {
                (true, false) => names,
                (false, _) if names.is_empty() => "the value".into(),
                (false, _) if names.starts_with('[') => format!("the value{names}"),
                _ => names.strip_prefix('.').unwrap_or(&names).to_owned(),
            }
        };
        parts.iter().copied().enumerate().map(translate).collect()
    }

    fn follow(&self, owner: &'static Shape, chain: &str) -> Reached {
        let mut stretches = chain.split('~').map(|stretch| stretch.split('.').skip(1));
        let mut own = stretches.next().into_iter().flatten();
        let mut reached = Reached { names: String::new(), shape: Some(owner) };
        if let Some((ident, named)) = own.next().zip(owner.named()) {
            reached = match named.bodies().nth(self.variant.map_or(0, usize::from)) {
                Some(body) => field_of(body, ident).unwrap_or_else(|| as_written(ident)),
                // A wrapper's one field, whatever its name.
                None => reached,
            };
        }
        stretches.fold(own.fold(reached, Reached::step), |outer, mut idents| {
            let first = idents.next().unwrap_or_default();
            let found = outer.shape.and_then(|shape| field_within(shape, first));
            idents.fold(found.unwrap_or(Reached { shape: outer.shape, ..as_written(first) }), Reached::step)
        })
    }

    fn value_named(&self, owner: &'static Shape, near: &str, path: &str) -> Option<String> {
        let constant = self.constants.iter().find(|(name, _)| *name == path);
        if let Some(value) = constant.and_then(|(_, value)| value()) {
            return Some(value);
        }
        let mut segments = path.rsplit("::");
        let (ident, type_name) = (segments.next()?, segments.next());
        let variant_of = |shape: &Shape| {
            let variant = shape.named()?.variants().iter().find(|variant| variant.ident == ident)?;
            Some(variant.quoted().to_owned())
        };
        if type_name == Some("Self") {
            return variant_of(owner);
        }
        let by_name =
            |shape: &Shape| variant_of(shape).filter(|_| shape.named().map(|named| named.name) == type_name);
        let near = if near.is_empty() { None } else { self.follow(owner, near).shape };
        // Last comes an enum under an alias or a `rename`, which is known only by the field that it is compared with.
        (near.and_then(|near| first_in(near, by_name)))
            .or_else(|| first_in(owner, by_name))
            .or_else(|| variant_of(innermost(near?)))
    }
}

impl Reached {
    fn step(self, ident: &str) -> Self {
        let next = self.shape.and_then(|shape| field(shape, ident)).unwrap_or_else(|| as_written(ident));
        Self { names: self.names + &next.names, ..next }
    }
}

fn as_written(ident: &str) -> Reached {
    Reached { names: format!(".{ident}"), shape: None }
}

fn field(shape: &'static Shape, ident: &str) -> Option<Reached> {
    match shape {
        Shape::Nullable(inner) => field(inner, ident),
        Shape::Sensitive(inner) | Shape::Named(Named { form: Form::Wrapper { inner, .. }, .. }) => {
            match ident {
                "0" => Some(Reached { names: String::new(), shape: Some(inner) }),
                _ => field(inner, ident),
            }
        }
        Shape::Tuple(items) => {
            let item = items.get(ident.parse::<usize>().ok()?)?;
            Some(Reached { names: format!("[{ident}]"), shape: Some(item()) })
        }
        Shape::Named(Named { form: Form::Struct(body), .. }) => field_of(body, ident),
        _ => None,
    }
}

fn field_of(body: &Body, ident: &str) -> Option<Reached> {
    let (index, field) = body.fields.iter().enumerate().find(|(_, field)| field.ident == ident)?;
    let names = match body.style {
        Style::Tuple => format!("[{index}]"),
        _ if field.key.is_empty() => String::new(),
        _ => format!(".{}", field.name),
    };
    Some(Reached { names, shape: Some((field.shape)()) })
}

/// The outermost field of this name. A number is more likely an index into what `zip` or a map gave.
fn field_within(shape: &'static Shape, ident: &str) -> Option<Reached> {
    let is_name = !ident.starts_with(|first: char| first.is_ascii_digit());
    let own = |shape: &Shape| shape.named()?.bodies().find_map(|body| field_of(body, ident));
    is_name.then(|| first_in(shape, own)).flatten()
}

fn first_in<T>(shape: &'static Shape, find: impl Fn(&Shape) -> Option<T>) -> Option<T> {
    let mut found = None;
    shape.walk(&mut |inner| found = found.take().or_else(|| find(inner)));
    found
}

/// What a shape holds under any wrappers, `Option`s and lists. The count ends a newtype of a list of itself.
fn innermost(shape: &'static Shape) -> &'static Shape {
    (0..8).fold(shape.unwrapped(), |shape, _| match shape {
        Shape::Nullable(inner) => inner.unwrapped(),
        Shape::List { item, .. } => item().unwrapped(),
        _ => shape,
    })
}
