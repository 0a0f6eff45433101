//! Booleans, numbers and `()`.

use std::num::NonZero;

use super::leaf;
use crate::encode::{Reflect, View};
use crate::shape::{Integers, Shape};
use crate::supports::{Compare, Key, Leaf, Number, Other, Supports, supports};

macro_rules! reflect {
    ($type:ty, |$value:pat_param| $view:expr) => {
        impl Reflect for $type {
            #[inline]
            fn view(&self) -> View<'_> {
                let $value = self;
                $view
            }
        }
    };
}

macro_rules! number_abilities {
    ($type:ty) => {
        impl Supports<Number> for $type {
            const LEAF: Leaf = Leaf::number(<Self as crate::decode::Declared>::SHAPE);
        }
        supports!([] $type: Compare<Number>);
    };
}

leaf!(bool, Shape::Boolean, |decoder, _| decoder.boolean());
reflect!(bool, |value| View::Boolean(*value));
supports!([] bool: Compare<Other>);

leaf!((), Shape::Null, |decoder, _| decoder.null());
reflect!((), |()| View::Null);

leaf!(f32, Shape::F32, |decoder, constraints| decoder.f32(constraints));
reflect!(f32, |value| View::F32(*value));
number_abilities!(f32);

leaf!(f64, Shape::F64, |decoder, constraints| decoder.f64(constraints));
reflect!(f64, |value| View::F64(*value));
number_abilities!(f64);

macro_rules! integers {
    (|$value:ident| $view:expr; $($type:ty)*) => {$(
        leaf!(
            $type,
            Shape::Integer(Integers { min: <$type>::MIN as i128, max: <$type>::MAX as u128, skips_zero: false }),
            |decoder, constraints| decoder.integer(Self::SHAPE, constraints).map(|bits| bits as $type)
        );
        reflect!($type, |$value| $view);
        number_abilities!($type);
        supports!([] $type: Key);

        leaf!(
            NonZero<$type>,
            Shape::Integer(Integers {
                min: <NonZero<$type>>::MIN.get() as i128,
                max: <$type>::MAX as u128,
                skips_zero: <$type>::MIN != 0,
            }),
            |decoder, constraints| NonZero::new(decoder.integer(Self::SHAPE, constraints)? as $type)
        );
        impl Reflect for NonZero<$type> {
            fn lend(&self, to: &mut dyn FnMut(View<'_>)) {
                to(self.get().view());
            }
        }
        number_abilities!(NonZero<$type>);
        supports!([] NonZero<$type>: Key);
    )*};
}

integers!(|value| View::Signed((*value).into()); i8 i16 i32);
integers!(|value| View::Signed(*value); i64);
integers!(|value| View::Signed(*value as i64); isize);
integers!(|value| View::Unsigned((*value).into()); u8 u16 u32);
integers!(|value| View::Unsigned(*value); u64);
integers!(|value| View::Unsigned(*value as u64); usize);
integers!(|value| View::WideSigned(value); i128);
integers!(|value| View::WideUnsigned(value); u128);
