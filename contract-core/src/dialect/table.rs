//! The dialects. Where sources conflict, less is sent.

use std::borrow::Cow::Borrowed;

use super::Keyword::*;
use super::{Dialect, Patterns, References, SizeLimits, ToolSchemas};
use crate::shape::Format::{self, *};

const ANY: usize = usize::MAX;

const NO_LIMITS: SizeLimits = SizeLimits {
    properties: ANY,
    depth: ANY,
    enum_values: ANY,
    name_characters: ANY,
    large_enum_characters: ANY,
    optional_properties: ANY,
    union_properties: ANY,
    tools: ANY,
};

const ECMA: Patterns = Patterns {
    spelt_out: false,
    unanchored: true,
    unicode_and_assertions: true,
    alternation: true,
    escapes: true,
    largest_repeat: u32::MAX,
};

const ALL_FORMATS: &[Format] = &[Date, Time, DateTime, Duration, Email, Hostname, Ipv4, Ipv6, Uri, Uuid];

/// All of JSON Schema 2020-12: what `T::schema()` is written in.
pub(crate) const FULL: Dialect = Dialect {
    constrains: false,
    object_root: false,
    optional_keys: true,
    required_first: false,
    open_objects: true,
    tuples: true,
    any_json: true,
    references: References::Recursive,
    described_references: true,
    escapes_in_enums: true,
    keywords: Borrowed(&[
        IntegerBounds,
        NumberBounds,
        ExclusiveBounds,
        MultipleOf,
        Length,
        Pattern,
        MinItems,
        MaxItems,
        UniqueItems,
        PropertyCount,
        PropertyNames,
        Combinators,
    ]),
    formats: Borrowed(ALL_FORMATS),
    loose_formats: Borrowed(&[]),
    combines_on_strings: true,
    patterns: ECMA,
    largest_length: ANY,
    largest_count: ANY,
    largest_lone_bound: u64::MAX,
    largest_product: ANY,
    limits: NO_LIMITS,
    tools: ToolSchemas::Same,
    tool_key_punctuation: None,
    claude_quirks: false,
};

/// What every provider that constrains its output takes: closed objects, every key required, and no keyword.
fn plainest() -> Dialect {
    Dialect {
        constrains: true,
        object_root: true,
        optional_keys: false,
        open_objects: false,
        tuples: false,
        any_json: false,
        references: References::Acyclic,
        described_references: false,
        escapes_in_enums: false,
        keywords: Borrowed(&[]),
        formats: Borrowed(&[]),
        // No grammar that we have seen knows leap years, leap seconds or Punycode.
        loose_formats: Borrowed(&[Date, Time, DateTime, Hostname]),
        patterns: Patterns { unicode_and_assertions: false, ..ECMA },
        ..FULL
    }
}

/// For a schema that the model only reads: MCP's, or one in a prompt.
pub(crate) fn unconstrained() -> Dialect {
    Dialect { object_root: true, ..FULL }
}

pub(crate) fn openai() -> Dialect {
    Dialect {
        references: References::Recursive,
        // The guide does not list lengths, and they have been refused.
        keywords: Borrowed(&[
            IntegerBounds,
            NumberBounds,
            ExclusiveBounds,
            MultipleOf,
            Pattern,
            MinItems,
            MaxItems,
        ]),
        formats: Borrowed(&[Date, Time, DateTime, Duration, Email, Hostname, Ipv4, Ipv6, Uuid]),
        limits: SizeLimits {
            properties: 5_000,
            depth: 10,
            enum_values: 1_000,
            name_characters: 120_000,
            large_enum_characters: 15_000,
            ..NO_LIMITS
        },
        ..plainest()
    }
}

/// Its page claims OpenAI's subset and lists a much smaller one.
pub(crate) fn azure() -> Dialect {
    Dialect {
        references: References::Recursive,
        limits: SizeLimits { properties: 100, depth: 5, ..openai().limits },
        ..plainest()
    }
}

/// The limits are those of the models up to 5.5, and of every Claude model on Bedrock.
pub(crate) fn anthropic() -> Dialect {
    Dialect {
        optional_keys: true,
        required_first: true,
        described_references: true,
        escapes_in_enums: true,
        keywords: Borrowed(&[Pattern, MinItems]),
        formats: Borrowed(ALL_FORMATS),
        // "Large" counts are refused, and no number is published. Alternation is not on the list.
        patterns: Patterns { largest_repeat: 64, alternation: false, ..plainest().patterns },
        largest_count: 1,
        limits: SizeLimits { optional_properties: 24, union_properties: 16, tools: 20, ..NO_LIMITS },
        tool_key_punctuation: Some("_.-"),
        claude_quirks: true,
        ..plainest()
    }
}

pub(crate) fn gemini() -> Dialect {
    Dialect {
        optional_keys: true,
        open_objects: true,
        tuples: true,
        references: References::OptionalCycles,
        escapes_in_enums: true,
        keywords: Borrowed(&[IntegerBounds, NumberBounds, MinItems, MaxItems]),
        formats: Borrowed(&[Date, Time, DateTime]),
        // A count copies the item's schema once for each position, until the schema is refused as too large.
        largest_count: 32,
        largest_product: 64,
        tool_key_punctuation: Some("_"),
        ..plainest()
    }
}

/// This API has been reported to refuse bounds and counts.
pub(crate) fn gemini_interactions() -> Dialect {
    Dialect { keywords: Borrowed(&[]), tuples: false, tools: ToolSchemas::Unconstrained, ..gemini() }
}

/// A pattern or a size that its grammar cannot take makes llama.cpp drop the whole schema without a word.
pub(crate) fn llama_cpp() -> Dialect {
    Dialect {
        optional_keys: true,
        // Its grammar puts them in this order whatever the schema says.
        required_first: true,
        references: References::Recursive,
        described_references: true,
        escapes_in_enums: true,
        keywords: Borrowed(&[IntegerBounds, Length, Pattern, MinItems, MaxItems]),
        formats: Borrowed(&[Date, Time, DateTime, Uuid]),
        combines_on_strings: false,
        patterns: Patterns {
            spelt_out: true,
            unanchored: false,
            unicode_and_assertions: false,
            alternation: true,
            escapes: false,
            // The counts in one optional group add up towards the limit of 2,000 rules.
            largest_repeat: 500,
        },
        // A length of 2,000 fails, and so does a count of 1,999.
        largest_length: 1_999,
        largest_count: 1_900,
        // A lone `minimum` of 100 lets 10 through, and one of 1005 lets 15.
        largest_lone_bound: 99,
        // Our builds take any product. Others are reported to multiply the counts.
        largest_product: 1_900,
        tools: ToolSchemas::Unconstrained,
        ..plainest()
    }
}

pub(crate) fn ollama() -> Dialect {
    Dialect { tools: ToolSchemas::Bare, ..llama_cpp() }
}

/// What both of its back ends, xgrammar and llguidance, take.
pub(crate) fn vllm() -> Dialect {
    Dialect {
        optional_keys: true,
        any_json: true,
        references: References::Recursive,
        described_references: true,
        escapes_in_enums: true,
        keywords: Borrowed(&[
            IntegerBounds,
            NumberBounds,
            ExclusiveBounds,
            Length,
            Pattern,
            MinItems,
            MaxItems,
        ]),
        formats: Borrowed(&[Date, Time, DateTime, Ipv4, Uuid]),
        combines_on_strings: false,
        patterns: llama_cpp().patterns,
        largest_length: 10_000,
        largest_count: 1_000,
        tools: ToolSchemas::Unconstrained,
        ..plainest()
    }
}

/// For Mistral, which publishes no subset, and Groq, which is strict on a few models only.
pub(crate) fn best_effort() -> Dialect {
    Dialect { constrains: false, ..plainest() }
}

pub(crate) fn xai() -> Dialect {
    Dialect {
        optional_keys: true,
        keywords: Borrowed(&[
            IntegerBounds,
            NumberBounds,
            ExclusiveBounds,
            Length,
            Pattern,
            MinItems,
            MaxItems,
        ]),
        formats: Borrowed(&[Date, Time, DateTime, Email, Ipv4, Ipv6, Uri, Uuid]),
        // Its patterns match the whole string, which an unanchored one does not mean.
        patterns: Patterns { unanchored: false, ..plainest().patterns },
        largest_length: 2_048,
        largest_count: 256,
        ..plainest()
    }
}

/// The subset is that of whichever upstream takes the request.
pub(crate) fn openrouter() -> Dialect {
    Dialect { limits: openai().limits, ..best_effort() }
}
