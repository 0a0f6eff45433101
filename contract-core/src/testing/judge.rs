//! The independent verdict: the `jsonschema` crate's, with formats asserted and exact arithmetic.
//!
//! That crate is exact only with serde_json's `arbitrary_precision`, which would change how the user's whole
//! program reads numbers. So it is given a [`Document`], and the five numeric keywords are done in `bigdecimal`.

use bigdecimal::{BigDecimal, Zero};
use jsonschema::{Keyword, ValidationError, Validator};
use serde_json::{Value, json};

use super::document::Document;

/// Whether a number meets a keyword that has this limit.
pub(super) type Test = fn(&BigDecimal, &BigDecimal) -> bool;

pub(super) const NUMERIC_KEYWORDS: [(&str, Test); 5] = [
    ("minimum", |number, limit| number >= limit),
    ("maximum", |number, limit| number <= limit),
    ("exclusiveMinimum", |number, limit| number > limit),
    ("exclusiveMaximum", |number, limit| number < limit),
    ("multipleOf", |number, step| (number % step).is_zero()),
];

pub(super) struct Judge(Validator<Document>);

impl Judge {
    /// Fails where `schema` breaks the 2020-12 meta-schema, or does not compile.
    pub fn new(schema: &Value) -> Result<Self, String> {
        jsonschema::draft202012::meta::validate(schema).map_err(|error| error.to_string())?;
        let mut options = jsonschema::options_for::<Document>()
            .with_draft(jsonschema::Draft::Draft202012)
            .should_validate_formats(true)
            .should_ignore_unknown_formats(false)
            // Its default engine counts every script's letters for `\b`, where ECMA-262 counts ASCII's.
            .with_pattern_options(jsonschema::PatternOptions::regex().size_limit(usize::MAX))
            // By default it takes `Name <name@example.com>` for an address, which RFC 5321 does not.
            .with_email_options(jsonschema::EmailOptions::default().without_display_text());
        for (name, test) in NUMERIC_KEYWORDS {
            options = options.with_keyword(name, move |_, limit, _| {
                let limit = limit.to_string().parse().map_err(|_| ValidationError::custom("not a number"))?;
                Ok(Box::new(Numeric { name, test, limit }))
            });
        }
        options.build(schema).map(Self).map_err(|error| error.to_string())
    }

    pub fn accepts(&self, text: &str) -> bool {
        Document::parse(text).is_ok_and(|document| self.0.is_valid(&document))
    }

    /// What it finds wrong with `text`, for a message.
    pub fn objection(&self, text: &str) -> String {
        match Document::parse(text) {
            Ok(document) => self.0.validate(&document).map_or_else(
                |error| format!("{error} (at {})", json!(error.instance_path().as_str())),
                |()| "nothing".to_owned(),
            ),
            Err(error) => error.to_string(),
        }
    }
}

struct Numeric {
    name: &'static str,
    test: Test,
    limit: BigDecimal,
}

impl<'i> Keyword<'i, Document> for Numeric {
    fn validate(&self, instance: &'i Document) -> Result<(), ValidationError<'i>> {
        if self.is_valid(instance) {
            return Ok(());
        }
        Err(ValidationError::custom(format!("a number breaks `{}: {}`", self.name, self.limit)))
    }

    fn is_valid(&self, instance: &'i Document) -> bool {
        !matches!(instance, Document::Number(number) if !(self.test)(number, &self.limit))
    }
}
