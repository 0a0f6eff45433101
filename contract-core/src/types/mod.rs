//! The types that are contracts without a derive.

mod foreign;
mod json;
mod list;
mod map;
mod parsed;
mod scalar;
mod sensitive;
mod slice;
mod text;
mod tuple;
mod wrapper;

pub use parsed::Parsed;
pub use sensitive::Sensitive;

/// Implements the contract traits, but for `Reflect`, of a type that holds no other contract.
macro_rules! leaf {
    ($type:ty, $shape:expr, |$decoder:ident, $constraints:pat_param| $decode:expr) => {
        impl $crate::decode::Declared for $type {
            const SHAPE: &'static $crate::shape::Shape = &$shape;
            const MAY_HAVE_RULES: bool = false;

            #[inline]
            fn decode(
                $decoder: &mut $crate::decode::Decoder<'_>,
                $constraints: &[$crate::shape::Constraint],
            ) -> Option<Self> {
                $decode
            }
        }

        impl<C: ?Sized> $crate::semantic::Accepts<C> for $type {}
    };
}
pub(crate) use leaf;

/// Gives a type the abilities of a string.
macro_rules! text_abilities {
    ($generics:tt $type:ty) => { $crate::types::text_abilities!($generics $type, $crate::supports::Leaf::PLAIN); };
    ([$($generics:tt)*] $type:ty, $leaf:expr) => {
        $crate::supports::supports!([$($generics)*] $type: $crate::supports::Length, $crate::supports::Key);

        impl<$($generics)*> $crate::supports::Supports<$crate::supports::Text> for $type {
            const LEAF: $crate::supports::Leaf = $leaf;
        }

        impl<$($generics)*> $crate::supports::Supports<$crate::supports::Compare<$crate::supports::Text>> for $type {
            const LEAF: $crate::supports::Leaf = $leaf;
        }
    };
}
pub(crate) use text_abilities;

/// Makes a contract of a type that is written as a string. `implied` are the constraints of every such string.
macro_rules! parsed_type {
    ($type:ty, $implied:expr, $parse:expr, |$value:ident| $print:expr $(, equal_as: $fold:ty)?) => {
        $crate::types::leaf!($type, $crate::shape::Shape::Text($implied), |decoder, constraints| {
            decoder.parsed(Self::SHAPE, constraints, $parse)
        });
        $crate::types::text_abilities!([] $type, $crate::supports::Leaf::PLAIN.read_as::<Self>()$(.equal_as::<$fold>())?);

        impl $crate::encode::Reflect for $type {
            fn lend(&self, to: &mut dyn FnMut($crate::encode::View<'_>)) {
                let $value = self;
                to($crate::encode::View::Text(&$print));
            }
        }
    };
}
pub(crate) use parsed_type;
