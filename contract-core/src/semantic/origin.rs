//! When choices and sources may be known by their addresses.

/// Where the value of a rule's expression lives, as far as its form tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// In the context or the value, which outlive the caches.
    Place,
    /// In a temporary that can borrow only from those, as with `place.get(…)`.
    Borrower,
    Computed,
}

/// The start and the size of a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address(usize, usize);

impl Address {
    pub const NONE: Self = Self(0, 0);

    #[inline]
    pub fn of<T: ?Sized>(value: &T) -> Self {
        Self(std::ptr::from_ref(value).addr(), size_of_val(value))
    }

    /// Whether values that differ may all have it, as trait objects without data do.
    pub(super) fn is_shared(self) -> bool {
        self.1 == 0 && self != Self::NONE
    }
}

/// The value that an expression gave.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    address: Address,
    may_own: bool,
}

impl Holder {
    #[inline]
    pub fn of<T: ?Sized>(value: &T) -> Self {
        Self { address: Address::of(value), may_own: std::mem::needs_drop::<T>() }
    }
}

impl Origin {
    /// Whether `held`, which `holder` gave, stays where it is for as long as the caches do.
    #[inline]
    pub(super) fn keeps<Held: ?Sized>(self, holder: Option<Holder>, held: &Held) -> bool {
        match (self, holder) {
            (Self::Place, _) => true,
            (Self::Borrower, Some(Holder { address: Address(start, size), may_own: false })) => {
                !(start..=start + size).contains(&Address::of(held).0)
            }
            _ => false,
        }
    }
}
