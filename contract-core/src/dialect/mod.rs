//! What each provider's schemas may hold, as data. One pass, in `schema`, reads it.

pub(crate) mod table;

use std::borrow::Cow;

use crate::shape::{Format, Layout, Pattern};

/// The part of JSON Schema that a provider accepts, and how much of it is enforced.
///
/// Providers move faster than releases. Take [`Provider::dialect`](crate::Provider::dialect), change the copy, and
/// pass [`provider.with_dialect(…)`](crate::Provider::with_dialect) wherever a provider goes. Whatever a dialect
/// says, every constraint is still checked on return.
///
/// ```
/// use contract_core::{Contract, Keyword, Provider};
///
/// #[derive(Contract)]
/// struct Note {
///     #[contract(len = ..=80)]
///     title: String,
/// }
///
/// let dialect = Provider::OpenAi.dialect().with(Keyword::Length);
/// let wire = Note::wire(Provider::OpenAi.with_dialect(dialect))?;
/// assert_eq!(wire.schema()["properties"]["title"]["maxLength"], 80);
/// # Ok::<(), contract_core::Unsupported>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dialect {
    /// Whether the provider is known to hold every model to the schema. If not, the report calls nothing enforced.
    pub constrains: bool,
    /// Whether the root must be a plain object. Any other root then goes under `"result"`.
    pub object_root: bool,
    /// Whether a key may be absent. If not, a `default` field is required and an absent `optional` one is `null`.
    pub optional_keys: bool,
    /// Whether required keys are listed before optional ones.
    pub required_first: bool,
    /// Whether an object may have keys that the schema does not list. If not, a map is a list of entries.
    pub open_objects: bool,
    /// Whether `prefixItems` works. If not, a tuple is an object.
    pub tuples: bool,
    /// Whether a schema may allow any JSON.
    pub any_json: bool,
    /// What `$ref` may do.
    pub references: References,
    /// Whether a description may stand beside a `$ref`.
    pub described_references: bool,
    /// Whether an enum's values may hold a character that JSON escapes.
    pub escapes_in_enums: bool,
    /// The keywords that are sent. The others move into the description.
    pub keywords: Cow<'static, [Keyword]>,
    /// The formats that are sent.
    pub formats: Cow<'static, [Format]>,
    /// Those of the formats whose outline alone is enforced, so that 31 February passes.
    pub loose_formats: Cow<'static, [Format]>,
    /// Whether a string may have more than one of a pattern, a format and a length. If not, the first is sent.
    pub combines_on_strings: bool,
    /// Which patterns are sent, and how.
    pub patterns: Patterns,
    /// The largest `minLength` or `maxLength` that is sent.
    pub largest_length: usize,
    /// The largest `minItems` or `maxItems` that is sent.
    pub largest_count: usize,
    /// The largest integer `minimum`, or negated `maximum`, that is enforced exactly where the other end is open.
    pub largest_lone_bound: u64,
    /// The largest product of the counts of lists that stand inside one another.
    pub largest_product: usize,
    /// The sizes past which a schema is refused.
    pub limits: SizeLimits,
    /// How the schema of a tool differs.
    pub tools: ToolSchemas,
    /// The characters that a tool's parameter names may hold besides letters and digits, where they are limited.
    pub tool_key_punctuation: Option<&'static str>,
    /// Whether an enum value may come back in other letter case, and asking for reasoning may be refused.
    pub claude_quirks: bool,
}

/// A JSON Schema keyword, or a pair of them, that a provider may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Keyword {
    /// `minimum` and `maximum` on integers.
    IntegerBounds,
    /// `minimum` and `maximum` on other numbers.
    NumberBounds,
    /// `exclusiveMinimum` and `exclusiveMaximum`.
    ExclusiveBounds,
    /// `multipleOf`
    MultipleOf,
    /// `minLength` and `maxLength`.
    Length,
    /// `pattern`
    Pattern,
    /// `minItems`
    MinItems,
    /// `maxItems`
    MaxItems,
    /// `uniqueItems`
    UniqueItems,
    /// `minProperties` and `maxProperties`.
    PropertyCount,
    /// `propertyNames`
    PropertyNames,
    /// `not`, `allOf`, and `anyOf` beside a `type`.
    Combinators,
}

/// What `$ref` may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum References {
    /// Nothing: every type is written out in place.
    None,
    /// Share a type, but not recur.
    Acyclic,
    /// Recur through a key that may be absent or a list that may be empty.
    OptionalCycles,
    /// Recur freely.
    Recursive,
}

/// Which patterns are sent, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Patterns {
    /// Spell `\d`, `\w`, `\s` and `.` out as classes, and use only plain groups.
    pub spelt_out: bool,
    /// Whether a pattern may lack `^` or `$`.
    pub unanchored: bool,
    /// Whether it may use `\p{…}`, `\b`, or anchors inside it.
    pub unicode_and_assertions: bool,
    /// Whether it may hold a `|`.
    pub alternation: bool,
    /// Whether it may match a quote, a backslash or a control character.
    pub escapes: bool,
    /// The largest count in a `{n,m}`.
    pub largest_repeat: u32,
}

/// The sizes past which a provider refuses a schema. `usize::MAX` is no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SizeLimits {
    /// Properties in the root, or in one definition.
    pub properties: usize,
    /// Objects inside one another in the root, or in one definition.
    pub depth: usize,
    /// Enum values in all.
    pub enum_values: usize,
    /// Characters in all property names, definition names and enum values.
    pub name_characters: usize,
    /// Characters in one enum of more than 250 values.
    pub large_enum_characters: usize,
    /// Properties that may be absent, in one request.
    pub optional_properties: usize,
    /// Properties that are unions, nullable ones included, in one request.
    pub union_properties: usize,
    /// Tools in one request.
    pub tools: usize,
}

/// How the schema of a tool differs from that of a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolSchemas {
    /// It does not.
    Same,
    /// The model sees it, and is not held to it.
    Unconstrained,
    /// As `Unconstrained`, and only types, keys, enums and descriptions reach the model.
    Bare,
}

impl Dialect {
    /// The `inputSchema` and `outputSchema` of an MCP tool: all of JSON Schema under an object root, with nothing
    /// enforced. See [`lower`](Self::lower).
    pub fn mcp() -> Self {
        table::unconstrained()
    }

    /// The dialect with `keyword` sent.
    #[must_use]
    pub fn with(mut self, keyword: Keyword) -> Self {
        if !self.has(keyword) {
            self.keywords.to_mut().push(keyword);
        }
        self
    }

    /// The dialect with `keyword` moved into descriptions.
    #[must_use]
    pub fn without(mut self, keyword: Keyword) -> Self {
        self.keywords.to_mut().retain(|own| *own != keyword);
        self
    }

    /// Whether `keyword` is sent.
    pub fn has(&self, keyword: Keyword) -> bool {
        self.keywords.contains(&keyword)
    }

    /// The dialect that a prompt is written from: the same forms, with every constraint as a keyword.
    pub(crate) fn for_prompt(&self) -> Self {
        Self {
            object_root: self.object_root,
            optional_keys: self.optional_keys,
            required_first: self.required_first,
            open_objects: self.open_objects,
            tuples: self.tuples,
            ..table::FULL.without(Keyword::Combinators).without(Keyword::PropertyNames)
        }
    }

    pub(crate) fn for_tools(&self) -> Self {
        let unconstrained = Self { constrains: false, ..self.clone() };
        match self.tools {
            ToolSchemas::Same => self.clone(),
            ToolSchemas::Unconstrained => unconstrained,
            ToolSchemas::Bare => Self {
                references: References::None,
                keywords: Vec::new().into(),
                formats: Vec::new().into(),
                ..unconstrained
            },
        }
    }

    /// The layout below the root.
    pub(crate) fn layout(&self) -> Layout {
        Layout {
            maps_as_entries: !self.open_objects,
            tuples_as_objects: !self.tuples,
            all_required: !self.optional_keys,
            ..Layout::PLAIN
        }
    }

    /// The pattern as this dialect takes it, if it does.
    pub(crate) fn spelling(&self, pattern: &Pattern) -> Option<&'static str> {
        let Patterns { spelt_out, unanchored, unicode_and_assertions, alternation, escapes, largest_repeat } =
            self.patterns;
        let is_taken = self.has(Keyword::Pattern)
            && (unanchored || pattern.anchored)
            && (unicode_and_assertions || !(pattern.unicode_properties || pattern.inner_assertions))
            && (alternation || !pattern.source.contains('|'))
            && (escapes || !pattern.matches_escapes)
            && pattern.largest_repeat <= largest_repeat;
        // No provider lists these, and the language can always be spelt without them.
        const RARE: [&str; 9] = ["(?<", r"\u{", r"\c", r"\0", "[^]", "*?", "+?", "??", "}?"];
        let is_rare = !unicode_and_assertions && RARE.iter().any(|rare| pattern.source.contains(rare));
        let is_respelt = (spelt_out || is_rare) && !pattern.unicode_properties;
        is_taken.then_some(if is_respelt { pattern.spelt_out } else { pattern.source })
    }
}
