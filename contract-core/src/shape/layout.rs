//! The reversible changes of form that some providers need.

use super::{Field, JsonTypes, Presence, Shape};

/// How values are laid out in a text. The schema, the encoder and the decoder all follow it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The root stands under `"result"`.
    pub wrapped_root: bool,
    /// A map is a list of `{"key", "value"}`.
    pub maps_as_entries: bool,
    /// A tuple is an object with the keys `item1`, `item2` and so on.
    pub tuples_as_objects: bool,
    /// No key is absent: an `optional` field is `null` instead.
    pub all_required: bool,
    /// The text holds only the fields of this variant of the root, as the arguments of a tool call do.
    pub root_variant: Option<u16>,
}

fn any() -> &'static Shape {
    &Shape::Any
}

macro_rules! fields {
    ($($name:literal)*) => { [$(Field::plain($name, concat!('"', $name, "\":"), any).ident("")),*] };
}

impl Layout {
    /// The form that `T::schema()` describes.
    pub const PLAIN: Self = Self {
        wrapped_root: false,
        maps_as_entries: false,
        tuples_as_objects: false,
        all_required: false,
        root_variant: None,
    };

    pub const RESULT: &'static Field = &fields!("result")[0];
    pub const ENTRY: &'static [Field; 2] = &fields!("key" "value");
    pub const VALUE: &'static Field = &Self::ENTRY[1];
    /// What stands for the Rust name of a tuple's key. No field can have it.
    pub(crate) const ITEM_IDENT: &'static str = "#";
    /// As many as the longest tuple has.
    pub const TUPLE: &'static [Field; 16] = &fields!(
        "item1" "item2" "item3" "item4" "item5" "item6" "item7" "item8"
        "item9" "item10" "item11" "item12" "item13" "item14" "item15" "item16"
    );

    pub(crate) const fn tuple_type(self) -> JsonTypes {
        if self.tuples_as_objects { JsonTypes::OBJECT } else { JsonTypes::ARRAY }
    }

    /// Whether `null` stands for this field's absence.
    #[inline]
    pub fn nulls_absence(self, field: &Field) -> bool {
        self.all_required && matches!(field.presence, Presence::Optional)
    }

    /// Whether this field's value stands under `"value"`, because `null` is taken by its absence.
    pub fn wraps_value(self, field: &Field) -> bool {
        self.nulls_absence(field) && (field.shape)().allows_null()
    }
}
