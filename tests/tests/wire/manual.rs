//! The table in `docs/providers.md` is the one that the dialects give.

use contract_core::{Dialect, Format, Keyword, Provider, Provider::*, References, ToolSchemas};

const HEADING: &str = "\
| Provider | Tried | Types and keys | Enums | Numbers | Length | Pattern | Items | Formats | Recursion | Keeps | Tools | Refused past |
|---|---|---|---|---|---|---|---|---|---|---|---|---|
";

fn tried(provider: Provider) -> &'static str {
    match provider {
        LlamaCpp | Ollama => "live",
        OpenAi | OpenAiChat | Anthropic | Gemini | GeminiInteractions | Bedrock | Mistral => "recordings",
        Azure | Groq | OpenRouter => "recordings of failures",
        _ => "documentation only",
    }
}

/// The words whose condition holds.
fn listed<const N: usize>(all: [(bool, &str); N]) -> String {
    let words: Vec<_> = all.iter().filter(|(holds, _)| *holds).map(|(_, words)| *words).collect();
    if words.is_empty() { "no".into() } else { words.join(", ") }
}

fn up_to(words: String, largest: usize) -> String {
    if words == "no" || largest >= u32::MAX as usize { words } else { format!("{words}, to {largest}") }
}

fn formats(dialect: &Dialect) -> String {
    let name = |format: &Format| {
        let mark = if dialect.loose_formats.contains(format) { "†" } else { "" };
        format!("{format:?}{mark}").replace("DateTime", "date-time").to_lowercase()
    };
    let names = dialect.formats.iter().map(name).collect::<Vec<_>>().join(", ");
    listed([(dialect.constrains && !names.is_empty(), &names)])
}

fn limits(dialect: &Dialect) -> String {
    let limits = dialect.limits;
    let all = [
        (limits.properties, "properties"),
        (limits.depth, "levels"),
        (limits.enum_values, "enum values"),
        (limits.name_characters, "characters of names"),
        (limits.large_enum_characters, "in a large enum"),
        (limits.optional_properties, "optional keys"),
        (limits.union_properties, "unions"),
        (limits.tools, "tools"),
    ];
    let set =
        all.iter().filter(|(limit, _)| *limit < usize::MAX).map(|(limit, what)| format!("{limit} {what}"));
    set.collect::<Vec<_>>().join(", ")
}

fn cells(provider: Provider) -> [String; 12] {
    let dialect = provider.dialect();
    let (has, patterns) = (|keyword| dialect.constrains && dialect.has(keyword), dialect.patterns);
    let pattern = match (patterns.unanchored, patterns.escapes, patterns.alternation) {
        (true, _, true) => "yes",
        (true, _, false) => "without alternation",
        (false, true, _) => "anchored",
        (false, false, _) => "anchored, matching no escape",
    };
    [
        tried(provider).into(),
        listed([(dialect.constrains, "yes")]),
        listed([(dialect.constrains, if dialect.claude_quirks { "but for letter case†" } else { "yes" })]),
        listed([
            (has(Keyword::IntegerBounds), "integer bounds"),
            (has(Keyword::NumberBounds), "other bounds"),
            (has(Keyword::ExclusiveBounds), "open bounds"),
            (has(Keyword::MultipleOf), "multiples"),
        ]),
        up_to(listed([(has(Keyword::Length), "yes")]), dialect.largest_length),
        up_to(listed([(has(Keyword::Pattern), pattern)]), patterns.largest_repeat as usize),
        up_to(
            listed([(has(Keyword::MinItems), "least"), (has(Keyword::MaxItems), "most")]),
            dialect.largest_count,
        ),
        formats(&dialect),
        listed([
            (dialect.references == References::Recursive, "yes"),
            (dialect.references == References::OptionalCycles, "if optional"),
        ]),
        listed([
            (dialect.optional_keys, "absent keys"),
            (dialect.open_objects, "maps"),
            (dialect.tuples, "tuples"),
            (dialect.any_json, "any JSON"),
        ]),
        listed([(dialect.constrains && dialect.tools == ToolSchemas::Same, "yes")]),
        limits(&dialect),
    ]
}

#[test]
fn the_table_is_up_to_date() {
    let rows =
        Provider::ALL.map(|provider| format!("| `{provider:?}` | {} |\n", cells(provider).join(" | ")));
    let table = format!("\n\n{HEADING}{}\n", rows.concat());
    assert!(
        include_str!("../../../docs/providers.md").contains(&table),
        "docs/providers.md must hold:{table}"
    );
}
