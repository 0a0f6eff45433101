//! Varied contracts that need no context, for any test that should hold for every type.

mod containers;
mod corners;
mod foreign;
mod records;
mod scalars;
mod unions;

pub use containers::*;
pub use corners::*;
pub use foreign::*;
pub use records::*;
pub use scalars::*;
pub use unions::*;

/// Calls the macro `$each` with `name: Type [causes],` for every type here.
///
/// The causes are the variants of `testing::Stricter` for which the type may refuse what its schema allows.
#[macro_export]
macro_rules! each_type {
    ($each:ident) => {
        $each! {
            signed: $crate::types::Signed [],
            unsigned: $crate::types::Unsigned [],
            wide: $crate::types::Wide [Number],
            non_zero: $crate::types::NonZeros [],
            integer_bounds: $crate::types::IntegerBounds [],
            constant_bounds: $crate::types::ConstantBounds [Number],
            doubles: $crate::types::Doubles [Number],
            singles: $crate::types::Singles [Number],
            steps: $crate::types::Steps [Number],
            lengths: $crate::types::Lengths [],
            patterns: $crate::types::Patterns [],
            unicode_patterns: $crate::types::UnicodePatterns [],
            time_formats: $crate::types::TimeFormats [],
            network_formats: $crate::types::NetworkFormats [],
            stacked_text: $crate::types::StackedText [],
            addresses: $crate::types::Addresses [],
            sku: $crate::types::Sku [],
            narrowed_newtypes: $crate::types::NarrowedNewtypes [],
            parsed: $crate::types::Endpoint [Conversion],
            via: $crate::types::Interval [Conversion],
            root_integer: $crate::types::Percent [],
            root_option: Option<bool> [],
            root_list: Vec<$crate::types::Line> [],
            lists: $crate::types::Lists [],
            nested_lists: $crate::types::NestedLists [],
            unique_floats: $crate::types::UniqueFloats [Number],
            unique_records: $crate::types::UniqueRecords [Spelling],
            sets: $crate::types::Sets [],
            tuples: $crate::types::Tuples [],
            pair: $crate::types::Pair [],
            text_maps: $crate::types::TextMaps [],
            integer_maps: $crate::types::IntegerMaps [],
            bounded_keys: $crate::types::BoundedKeys [],
            enum_maps: $crate::types::EnumMaps [],
            pointers: $crate::types::Pointers [],
            any_json: $crate::types::AnyJson [Number],
            empty: $crate::types::Empty [],
            marker: $crate::types::Marker [],
            presence: $crate::types::Presence [],
            bad_default: $crate::types::BadDefault [Default],
            renamed: $crate::types::Renamed [],
            serde_spelling: $crate::types::SerdeSpelling [],
            open: $crate::types::Open [],
            flattened: $crate::types::Flattened [],
            secrets: $crate::types::Secrets [],
            page: $crate::types::Page<$crate::types::Line> [],
            two_pages: $crate::types::TwoPages [],
            tree: $crate::types::Tree [],
            chain: $crate::types::Chain [],
            booking: $crate::types::Booking [],
            level: $crate::types::Level [],
            external: $crate::types::External [],
            internal: $crate::types::Internal [Number],
            adjacent: $crate::types::Adjacent [],
            untagged: $crate::types::Untagged [],
            open_union: $crate::types::OpenUnion [],
            expression: $crate::types::Expression [],
            nested_unions: $crate::types::NestedUnions [],
            outcome: ::contract_core::Outcome<$crate::types::Booking> [],
            pattern_syntax: $crate::types::PatternSyntax [],
            pattern_anchors: $crate::types::PatternAnchors [],
            counted_patterns: $crate::types::CountedPatterns [],
            fractional_bounds: $crate::types::FractionalBounds [],
            long_bounds: $crate::types::LongBounds [Number],
            long_limits: $crate::types::LongLimits [],
            formatted_keys: $crate::types::FormattedKeys [],
            null_inside_null: $crate::types::NullInsideNull [],
            open_parts: $crate::types::OpenParts [],
            flattened_wrappers: $crate::types::FlattenedWrappers [Conversion],
            clashing_when_lowered: $crate::types::ClashingWhenLowered [],
            nest: $crate::types::Nest [],
            namesakes: $crate::types::Namesakes [],
            rich_defaults: $crate::types::RichDefaults [],
            choices: $crate::types::Choices [],
            odd_variants: $crate::types::OddVariants [],
            constrained_foreign: $crate::types::ConstrainedForeign [Spelling, Conversion],
            chrono_local: $crate::types::ChronoLocal [],
            chrono_instants: $crate::types::ChronoInstants [Conversion],
            jiff_local: $crate::types::JiffLocal [],
            jiff_instants: $crate::types::JiffInstants [Conversion],
            ids: $crate::types::Ids [],
            links: $crate::types::Links [Conversion, Spelling],
            money: $crate::types::Money [Number],
            ordered: $crate::types::Ordered [],
        }
    };
}
