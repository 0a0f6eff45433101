//! What a `check` is given of a field that is an `Option`, under any alias or wrapper.
//!
//! Method look-up tries the four `open`s in the order in which they stand here.

use std::rc::Rc;
use std::sync::Arc;

use crate::Sensitive;

/// A function, and the value for it unless that is `None`.
pub struct Argument<'f, 'a, F, T>(pub &'f F, pub Option<&'a T>);

impl<'a, F: Fn(&'a T) -> R, T, R> Argument<'_, 'a, F, T> {
    #[inline]
    pub fn open(self) -> Self {
        self
    }
}

pub trait TakesOption: Sized {
    #[inline]
    fn open(self) -> Self {
        self
    }
}

impl<'a, F: Fn(&'a Option<T::Inner>) -> R, T: HoldsOption, R> TakesOption for Argument<'_, 'a, F, T> {}

pub trait TakesInner {
    type Opened;

    fn open(&self) -> Self::Opened;
}

impl<'f, 'a, F, T: HoldsOption> TakesInner for Argument<'f, 'a, F, T> {
    type Opened = Argument<'f, 'a, F, T::Inner>;

    #[inline]
    fn open(&self) -> Self::Opened {
        Argument(self.0, self.1.and_then(T::inner))
    }
}

pub trait HoldsNoOption {
    fn open(&mut self) -> Self;
}

impl<F, T> HoldsNoOption for Argument<'_, '_, F, T> {
    #[inline]
    fn open(&mut self) -> Self {
        Self(self.0, self.1)
    }
}

pub trait HoldsOption {
    type Inner;

    fn inner(&self) -> Option<&Self::Inner>;
}

impl<T> HoldsOption for Option<T> {
    type Inner = T;

    #[inline]
    fn inner(&self) -> Option<&T> {
        self.as_ref()
    }
}

macro_rules! wrappers {
    ($($wrapper:ident)*) => {$(
        impl<T: HoldsOption> HoldsOption for $wrapper<T> {
            type Inner = T::Inner;

            #[inline]
            fn inner(&self) -> Option<&T::Inner> {
                T::inner(self)
            }
        }
    )*};
}
wrappers!(Box Rc Arc Sensitive);
