//! Checks of a declaration that need other types' shapes, or the values of constants. They run at compile time.

use super::{Body, Bound, Constraint, Exact, Layout, Shape};

/// Refuses `flatten`, or a newtype variant under `tag`, of what has no named fields.
#[track_caller]
pub const fn assert_flattens(shape: &Shape, by_key: bool) {
    let is_record = shape.record().is_some();
    assert!(
        is_record || !by_key,
        "`flatten` needs a struct with named fields; give any other type a key of its own"
    );
    assert!(
        is_record,
        "beside a `tag`, a newtype variant needs a struct with named fields; name the field, or add `content = \"value\"`"
    );
}

/// Refuses an object in which two fields, or a field and the tag, would share a key.
#[track_caller]
pub const fn assert_keys_differ(shape: &Shape, variant: usize, tag: Option<&str>) {
    let body = match shape {
        Shape::Named(named) => match &named.form {
            super::Form::Struct(body) => body,
            super::Form::Enum { variants, .. } => &variants[variant].body,
            super::Form::Wrapper { .. } => return,
        },
        _ => return,
    };
    if let Some(tag) = tag
        && uses_of(body, tag) > 0
    {
        refuse_key(
            tag,
            "\" is taken by the enum's tag; `rename` that field of this struct, or choose another `tag`",
        );
    }
    // A struct that is all there is to the object has had its own keys compared.
    if body.fields.len() > 1
        && let Some(key) = key_used_twice(body, body)
    {
        refuse_key(
            key,
            "\" is taken by two fields of the flattened object; give one of them another name with `rename`",
        );
    }
}

/// A constant can only panic with one string, so the message is put together by hand.
#[track_caller]
const fn refuse_key(key: &str, rest: &str) {
    let mut message = [0; 512];
    let (mut length, mut parts) =
        (0, &["the key \"", if key.len() < 256 { key } else { "…" }, rest] as &[&str]);
    while let [part, later @ ..] = parts {
        message.split_at_mut(length).1.split_at_mut(part.len()).0.copy_from_slice(part.as_bytes());
        (length, parts) = (length + part.len(), later);
    }
    if let Ok(message) = str::from_utf8(message.split_at(length).0) {
        panic!("{}", message);
    }
}

const fn key_used_twice(part: &Body, whole: &Body) -> Option<&'static str> {
    let mut rest = part.fields;
    while let [field, others @ ..] = rest {
        let twice = match field.flattened() {
            Some(inner) => key_used_twice(inner, whole),
            None if !field.key.is_empty() && uses_of(whole, field.name) > 1 => Some(field.name),
            None => None,
        };
        if twice.is_some() {
            return twice;
        }
        rest = others;
    }
    None
}

const fn uses_of(body: &Body, name: &str) -> usize {
    let (mut uses, mut rest) = (0, body.fields);
    while let [field, others @ ..] = rest {
        uses += match field.flattened() {
            Some(inner) => uses_of(inner, name),
            None => same(field.name.as_bytes(), name.as_bytes()) as usize,
        };
        rest = others;
    }
    uses
}

const fn same(mut a: &[u8], mut b: &[u8]) -> bool {
    while let ([x, rest_a @ ..], [y, rest_b @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (rest_a, rest_b);
    }
    a.is_empty() && b.is_empty()
}

#[track_caller]
pub const fn assert_untagged(shape: &Shape) {
    if let Shape::Named(named) = shape {
        assert!(
            named.variants_differ_in_type(Layout::PLAIN),
            "`untagged` needs variants that differ in JSON type, and two of these do not; use `tag = \"type\"`"
        );
    }
}

#[track_caller]
pub const fn assert_length(least: i128, most: i128) {
    assert!(least >= 0, "a length is a whole number, from 0 up");
    assert!(least <= most, "this `len` range is empty, so no value could pass; put the lower end first");
}

/// Refuses bounds that no value of `shape` meets, or that lie outside it.
#[track_caller]
pub const fn assert_range(shape: &Shape, mut constraints: &[Constraint]) {
    let (least, most, step) = match shape {
        Shape::Integer(integers) => (integers.min as f64, integers.max as f64, 1.0),
        Shape::F32 => (-3.4028235e38, 3.4028235e38, 0.0),
        Shape::Decimal => (-7.922816251426434e28, 7.922816251426434e28, 0.0),
        _ => (f64::MIN, f64::MAX, 0.0),
    };
    // The widest reading of each bound, so that rounding never refuses a sound range.
    let (mut low, mut high, mut open) = (least, most, false);
    while let [constraint, rest @ ..] = constraints {
        constraints = rest;
        let (bound, is_lower, is_open) = match constraint {
            Constraint::Minimum(bound) => (bound, true, false),
            Constraint::ExclusiveMinimum(bound) => (bound, true, true),
            Constraint::Maximum(bound) => (bound, false, false),
            Constraint::ExclusiveMaximum(bound) => (bound, false, true),
            Constraint::MultipleOf(step) => {
                assert!(
                    step.high > 0.0 && is_finite(step) && !is_zero(step),
                    "`multiple_of` must be a finite number greater than zero"
                );
                continue;
            }
            _ => continue,
        };
        assert!(is_finite(bound), "a bound must be a finite number; leave that end of the range open");
        // Zero is a natural lower bound for a `NonZero` type too.
        let (slack, floor) = (if is_open { step } else { 0.0 }, if least > 0.0 { 0.0 } else { least });
        assert!(
            bound.high >= floor - slack && bound.low <= most + slack,
            "this bound lies outside the values of the field's type; change the bound, or use a wider type"
        );
        open |= is_open && step == 0.0 && bound.low == bound.high;
        if is_lower {
            low = low.max(if step > 0.0 { -round_down(-bound.low, is_open) } else { bound.low });
        } else {
            high = high.min(if step > 0.0 { round_down(bound.high, is_open) } else { bound.high });
        }
    }
    assert!(
        low < high || (low == high && !open),
        "no value of the field's type lies in this range; widen it"
    );
}

/// The greatest integer that is at most `value`, or below it.
const fn round_down(value: f64, below: bool) -> f64 {
    if value.abs() >= 9e15 {
        return value;
    }
    let truncated = value as i64 as f64;
    if truncated > value || (below && truncated == value) { truncated - 1.0 } else { truncated }
}

const fn is_finite(bound: &Bound) -> bool {
    match bound.exact {
        Exact::F32(value) => value.is_finite(),
        _ => bound.low.is_finite(),
    }
}

const fn is_zero(bound: &Bound) -> bool {
    match bound.exact {
        Exact::F32(value) => value == 0.0,
        Exact::Scaled { mantissa, .. } => mantissa <= 0,
        _ => false,
    }
}
