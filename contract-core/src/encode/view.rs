//! One level of a value, seen as JSON.

use crate::shape::{Body, Field, Form, Presence, Role, Shape};

/// Shows a value to the writers. An implementation gives at least one of the two methods.
pub trait Reflect {
    /// The view, where it borrows only from `self`. Otherwise [`View::Lent`].
    #[inline]
    fn view(&self) -> View<'_> {
        View::Lent
    }

    /// Calls `to` once with the view, which may borrow from temporaries.
    fn lend(&self, to: &mut dyn FnMut(View<'_>)) {
        to(self.view());
    }
}

#[derive(Clone, Copy)]
pub enum View<'a> {
    /// Ask [`Reflect::lend`].
    Lent,
    /// An `optional` field that is `None`.
    Absent,
    Null,
    Boolean(bool),
    Signed(i64),
    Unsigned(u64),
    WideSigned(&'a i128),
    WideUnsigned(&'a u128),
    F32(f32),
    F64(f64),
    /// A number in JSON's own spelling.
    Digits(&'a str),
    Text(&'a str),
    List(&'a dyn Items),
    /// A list whose order means nothing.
    Set(&'a dyn Items),
    Tuple(&'a [&'a dyn Reflect]),
    Map(&'a dyn Entries),
    /// An object inside any JSON, which stays one in every layout.
    Object(&'a dyn Entries),
    /// A derived type's shape, the index of the variant, and the fields.
    Parts(&'static Shape, u16, &'a [&'a dyn Reflect]),
}

pub trait Items {
    fn count(&self) -> usize;
    fn for_each(&self, visit: &mut dyn FnMut(&dyn Reflect));
}

pub trait Entries {
    fn count(&self) -> usize;
    fn for_each(&self, visit: &mut dyn FnMut(&dyn Reflect, &dyn Reflect));
}

struct Absent;

impl Reflect for Absent {
    fn view(&self) -> View<'_> {
        View::Absent
    }
}

/// What an `optional` field shows.
#[inline]
pub fn present<T: Reflect>(field: &Option<T>) -> &dyn Reflect {
    match field {
        Some(value) => value,
        None => &Absent,
    }
}

/// Calls `read` with the view of `value`, lent or not.
#[inline]
pub(crate) fn with_view<R>(value: &(impl Reflect + ?Sized), read: impl FnOnce(View<'_>) -> R) -> R {
    match value.view() {
        View::Lent => with_lent(value, read),
        view => read(view),
    }
}

#[inline]
pub(super) fn with_lent<R>(value: &(impl Reflect + ?Sized), read: impl FnOnce(View<'_>) -> R) -> R {
    let (mut read, mut result) = (Some(read), None);
    value.lend(&mut |view| result = read.take().map(|read| read(view)));
    result.expect("`lend` calls back once")
}

/// The role of the value's variant. A success that only wraps another union has that one's role, so that
/// an abstention inside it is never taken for an answer.
pub(crate) fn role_of(value: &dyn Reflect) -> Role {
    with_view(value, |view| {
        let View::Parts(Shape::Named(named), index, fields) = view else { return Role::Success };
        let Form::Enum { variants, .. } = named.form else { return Role::Success };
        let variant = &variants[usize::from(index)];
        match (variant.role, fields) {
            (Some(Role::Success), [inner]) => role_of(*inner),
            (role, _) => role.unwrap_or(Role::Success),
        }
    })
}

impl Body {
    /// Calls `visit` with each field and its value, going into flattened structs.
    #[inline(always)]
    pub(crate) fn for_each_member(
        &self,
        values: &[&dyn Reflect],
        mut visit: impl FnMut(&'static Field, &dyn Reflect),
    ) {
        for (field, value) in self.fields.iter().zip(values) {
            if let Presence::Flattened(_) = field.presence {
                for_each_flattened(field, *value, &mut visit);
            } else {
                visit(field, *value);
            }
        }
    }
}

fn for_each_flattened(
    field: &Field,
    value: &dyn Reflect,
    visit: &mut dyn FnMut(&'static Field, &dyn Reflect),
) {
    value.lend(&mut |view| {
        if let (View::Parts(_, _, values), Some(inner)) = (view, field.flattened()) {
            inner.for_each_member(values, &mut *visit);
        }
    });
}
