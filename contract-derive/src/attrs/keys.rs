//! The one table of keys: what each takes, where it may stand, and what to write in place of other crates' keys.

/// Where an attribute stands. Sets of places are bit masks.
pub type Places = u8;
pub const STRUCT: Places = 1;
pub const ENUM: Places = 2;
pub const VARIANT: Places = 4;
pub const FIELD: Places = 8;
/// Inside `each(…)` or `keys(…)`.
pub const ITEM: Places = 16;
pub const RULE: Places = 32;
/// A type with `via`.
pub const VIA: Places = 64;

const TYPE: Places = STRUCT | ENUM | VIA;
const VALUE: Places = FIELD | ITEM;

#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Nothing,
    Value,
    /// A value, or nothing.
    Either,
    List,
}

pub struct Key {
    pub name: &'static str,
    pub takes: Takes,
    pub places: Places,
    /// Whether `#[serde(…)]` has it too.
    pub in_serde: bool,
    pub example: &'static str,
}

macro_rules! keys {
    ($($name:literal $takes:ident $places:expr, $in_serde:literal $example:literal;)*) => {
        pub const KEYS: &[Key] =
            &[$(Key { name: $name, takes: Takes::$takes, places: $places, in_serde: $in_serde, example: $example }),*];
    };
}

keys! {
    "rename" Value TYPE | VARIANT | FIELD, true r#"rename = "name""#;
    "rename_all" Value STRUCT | ENUM | VARIANT, true r#"rename_all = "snake_case""#;
    "rename_all_fields" Value ENUM, true r#"rename_all_fields = "camelCase""#;
    "tag" Value ENUM, true r#"tag = "type""#;
    "content" Value ENUM, true r#"content = "value""#;
    "untagged" Nothing ENUM, true "untagged";
    "transparent" Nothing STRUCT, true "transparent";
    "flatten" Nothing FIELD, true "flatten";
    "default" Either STRUCT | FIELD, true "default = 1";
    "skip" Nothing FIELD, true "skip";
    "deny_unknown_fields" Nothing STRUCT | ENUM, true "deny_unknown_fields";
    "ignore_unknown" Nothing STRUCT | ENUM | VARIANT, false "ignore_unknown";
    "optional" Nothing FIELD, false "optional";
    "description" Value TYPE | VARIANT | FIELD, false r#"description = "for the model""#;
    "via" Value TYPE, false "via = String";
    "range" Value VALUE | VIA, false "range = 0..=10";
    "above" Value VALUE | VIA, false "above = 0.0";
    "multiple_of" Value VALUE | VIA, false "multiple_of = 0.01";
    "len" Value VALUE | VIA, false "len = 1..=5";
    "pattern" Value VALUE | VIA, false r#"pattern = r"^\d+$""#;
    "format" Value VALUE | VIA, false "format = email";
    "unique" Nothing VALUE | VIA, false "unique";
    "each" List VALUE, false "each(len = 1..)";
    "keys" List VALUE, false "keys(len = 1..)";
    "context" Value TYPE | VALUE, false "context = Ticket";
    "rule" List TYPE | VARIANT, false "rule(name, require = self.low <= self.high)";
    "not_blank" Nothing VALUE, false "not_blank";
    "equals" Value VALUE, false "equals = ctx.id";
    "one_of" Value VALUE, false "one_of = ctx.labels";
    "quote_of" Value VALUE, false "quote_of = ctx.text";
    "check" Value TYPE | VARIANT | VALUE, false "check = path::to::function";
    "on_fail" Value TYPE | VARIANT | VALUE | RULE, false "on_fail = review";
    "message" Value TYPE | VARIANT | VALUE | RULE, false r#"message = "what must hold""#;
    "reveal" Nothing VALUE, false "reveal";
    "success" Nothing VARIANT, false "success";
    "abstention" Nothing VARIANT, false "abstention";
    "refusal" Nothing VARIANT, false "refusal";
    "error" Nothing VARIANT, false "error";
    "version" Value TYPE, false r#"version = "1""#;
    "name" Value TYPE, false r#"name = "Name""#;
    "example" Value TYPE, false "example = Self::sample()";
    "crate" Value TYPE, false "crate = ::my_reexport";
    "omit" List TYPE, false "omit(Serialize, Deserialize, JsonSchema)";
    "when" Value RULE, false "when = self.urgent";
    "require" Value RULE, false "require = self.low <= self.high";
    "at" Value RULE, false "at = field";
}

pub fn key(name: &str) -> Option<&'static Key> {
    KEYS.iter().find(|key| key.name == name)
}

/// Where a key may stand, in words.
pub fn places_in_words(places: Places) -> String {
    let words = [
        (STRUCT, "on a struct"),
        (ENUM, "on an enum"),
        (VARIANT, "on a variant"),
        (FIELD, "on a field"),
        (RULE, "inside `rule(…)`"),
    ];
    let own: Vec<_> = words.iter().filter(|(place, _)| places & place != 0).map(|(_, word)| *word).collect();
    own.join(" or ")
}

/// What to write in place of a key from garde, validator, schemars or JSON Schema.
pub fn our_spelling(name: &str) -> Option<&'static str> {
    Some(match name {
        "length" | "min_length" | "max_length" | "minLength" | "maxLength" | "byte_length" | "min_items"
        | "max_items" | "minItems" | "maxItems" | "non_empty" => {
            "write `len = 1..=5`, `len = 1..` or `len = 3`"
        }
        "range" | "min" | "max" | "minimum" | "maximum" | "exclusive_max" | "ge" | "le" | "lt" => {
            "write `range = 0..=10`, `range = 1..` or `range = ..1.0`"
        }
        "exclusive_min" | "exclusive_minimum" | "gt" => "write `above = 0.0`",
        "regex"
        | "pattern"
        | "matches_regex"
        | "contains"
        | "does_not_contain"
        | "prefix"
        | "suffix"
        | "ascii"
        | "alphanumeric"
        | "non_control_character" => r#"write `pattern = r"^…$"`"#,
        "email" => "write `format = email`",
        "url" | "uri" => "write `format = uri`",
        "uuid" => "write `format = uuid`",
        "ipv4" => "write `format = ipv4`",
        "ipv6" => "write `format = ipv6`",
        "ip" => "write `format = ipv4` or `format = ipv6`, or use the type `IpAddr`",
        "inner" | "items" => "write `each(…)`",
        "unique_items" | "uniqueItems" => "write `unique`",
        "custom" | "function" | "credit_card" | "phone_number" | "phone" => {
            "write `check = function`, from `&T` to a `Result`"
        }
        "schema" => "write `check = function` or `rule(name, require = …)` on the type",
        "must_match" | "matches" => "write `equals = self.other_field`",
        "context" => "write `context = Type`",
        "dive" | "nested" => "nested contracts are always checked, so remove it",
        "allow_unvalidated" => "a field needs no attribute, so remove it",
        "required" => {
            "a field is required unless it has `default` or `optional`; to forbid `null`, drop the `Option`"
        }
        "title" => r#"write `name = "…"` on the type"#,
        "with" | "schema_with" => {
            "wrap the field's type in `Parsed<…>`, or give that type `#[contract(via = …)]`"
        }
        _ => return None,
    })
}

/// Why a key of serde's is not supported.
pub fn against_serde(name: &str) -> &'static str {
    match name {
        "skip_serializing_if" => {
            "what is written must fit the schema; for an `Option` that may be absent, use `#[contract(optional)]`, and otherwise remove it"
        }
        "skip_serializing" | "skip_deserializing" => {
            "what is written must read back; use `skip`, which is for both directions"
        }
        "alias" => "the schema gives each field and variant one name; use `rename`",
        "other" => "an unknown variant is never guessed at; declare a variant for the rest",
        "with" | "serialize_with" | "deserialize_with" => {
            "the schema could not follow that code; wrap the field's type in `Parsed<…>`, or give that type `#[contract(via = …)]`"
        }
        "from" | "try_from" | "into" => "write `#[contract(via = Type)]`, which uses `TryFrom` and `Into`",
        "borrow" => "a contract owns its data; use `String` or `Box<str>`",
        "bound" => "bounds are put on the type parameters; write any others on the type itself",
        "remote" | "getter" => {
            "wrap the other crate's type in `Parsed<…>`, or in a type of your own with `#[contract(via = …)]`"
        }
        "crate" => {
            "the derive brings its own serde; to rename contract-core, write `#[contract(crate = path)]`"
        }
        "expecting" => "messages come from the declaration; remove it",
        _ => "the schema could not say what it does; remove it",
    }
}
