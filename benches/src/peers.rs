//! The peers' side of each row: the same types, with the same checks in garde and in validator.

use std::sync::LazyLock;

use contract_benches_shared::contracts::Ticket;
use regex::Regex;
use serde::{Deserialize, Serialize};
use validator::{Validate as _, ValidationError};

static TICKET_ID: LazyLock<Regex> = LazyLock::new(|| Regex::new("^T-[0-9]{4}$").unwrap());
static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new("^INV-[0-9]{6}$").unwrap());
static SKU: LazyLock<Regex> = LazyLock::new(|| Regex::new("^[A-Z]{3}-[0-9]{4}$").unwrap());

/// A type with both validators, and the rules that neither can state as an attribute.
pub trait Checked: serde::de::DeserializeOwned + 'static {
    fn by_garde(&self) -> bool;
    fn by_validator(&self) -> bool;
    fn rules_hold(&self, _: Option<&Ticket>) -> bool {
        true
    }
}

macro_rules! checked {
    ($type:ty $(, |$own:ident, $ticket:pat_param| $rules:expr)?) => {
        impl Checked for $type {
            fn by_garde(&self) -> bool {
                garde::Validate::validate(self).is_ok()
            }

            fn by_validator(&self) -> bool {
                validator::Validate::validate(self).is_ok()
            }

            $(fn rules_hold(&self, $ticket: Option<&Ticket>) -> bool {
                let $own = self;
                $rules
            })?
        }
    };
}

/// The triage record under one deserializer's derive.
macro_rules! triage {
    ($module:ident, $deserialize:path) => {
        pub mod $module {
            use super::*;

            #[derive($deserialize, Serialize, garde::Validate, validator::Validate)]
            #[serde(deny_unknown_fields)]
            #[garde(allow_unvalidated)]
            pub struct Triage {
                #[garde(pattern(TICKET_ID))]
                #[validate(regex(path = *TICKET_ID))]
                pub ticket_id: String,
                pub priority: Priority,
                pub category: Category,
                pub requires_human: bool,
                #[garde(length(chars, min = 10, max = 300))]
                #[validate(length(min = 10, max = 300))]
                pub summary: String,
                #[garde(range(min = 0.0, max = 1.0))]
                #[validate(range(min = 0.0, max = 1.0))]
                pub confidence: f64,
            }

            #[derive($deserialize, Serialize, PartialEq)]
            #[serde(rename_all = "snake_case")]
            pub enum Priority {
                Low,
                Medium,
                High,
                Urgent,
            }

            #[derive($deserialize, Serialize)]
            #[serde(rename_all = "snake_case")]
            pub enum Category {
                Billing,
                Technical,
                Account,
                Other,
            }

            checked!(Triage, |own, ticket| {
                (own.requires_human || (own.priority != Priority::Urgent && own.confidence >= 0.6))
                    && !own.summary.trim().is_empty()
                    && ticket.is_none_or(|ticket| ticket.id == own.ticket_id)
            });
        }
    };
}

triage!(plain, Deserialize);
triage!(thorough, eserde::Deserialize);
pub use plain::Triage;

#[derive(Deserialize, garde::Validate)]
#[serde(tag = "status", rename_all = "snake_case", deny_unknown_fields)]
pub enum TriageReply {
    Triaged(#[garde(dive)] Triage),
    InsufficientInformation {
        #[garde(length(min = 1, max = 5))]
        missing_fields: Vec<String>,
    },
    Refused {
        #[garde(length(min = 0))]
        reason: String,
    },
}

/// validator has no derive for enums.
impl validator::Validate for TriageReply {
    fn validate(&self) -> Result<(), validator::ValidationErrors> {
        match self {
            Self::Triaged(triage) => validator::Validate::validate(triage),
            Self::InsufficientInformation { missing_fields } if !(1..=5).contains(&missing_fields.len()) => {
                let mut errors = validator::ValidationErrors::new();
                errors.add("missing_fields", ValidationError::new("length"));
                Err(errors)
            }
            _ => Ok(()),
        }
    }
}

checked!(
    TriageReply,
    |own, ticket| !matches!(own, TriageReply::Triaged(triage) if !triage.rules_hold(ticket))
);

#[derive(Deserialize, Serialize, garde::Validate, validator::Validate)]
#[serde(deny_unknown_fields)]
pub struct Invoice {
    #[garde(pattern(NUMBER))]
    #[validate(regex(path = *NUMBER))]
    number: String,
    #[garde(length(chars, min = 1, max = 80))]
    #[validate(length(min = 1, max = 80))]
    vendor: String,
    #[garde(length(min = 1, max = 25), dive)]
    #[validate(length(min = 1, max = 25), nested)]
    lines: Vec<Line>,
    #[garde(range(min = 0.0))]
    #[validate(range(min = 0.0))]
    total: f64,
}

checked!(Invoice, |own, _| (own.lines.iter().map(|line| line.amount).sum::<f64>() - own.total).abs() < 0.005);

#[derive(Deserialize, Serialize, garde::Validate, validator::Validate)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Line {
    #[garde(pattern(SKU))]
    #[validate(regex(path = *SKU))]
    sku: String,
    #[garde(length(chars, min = 1, max = 200))]
    #[validate(length(min = 1, max = 200))]
    description: String,
    #[garde(range(min = 1, max = 10_000))]
    #[validate(range(min = 1, max = 10_000))]
    quantity: u32,
    #[garde(range(min = 0.0))]
    #[validate(range(min = 0.0))]
    unit_price: f64,
    #[garde(range(min = 0.0))]
    #[validate(range(min = 0.0))]
    amount: f64,
    taxable: bool,
}

#[derive(Deserialize, Serialize, garde::Validate, validator::Validate)]
#[serde(deny_unknown_fields)]
pub struct Quotations {
    #[garde(length(min = 1, max = 100), dive)]
    #[validate(length(min = 1, max = 100), nested)]
    quotations: Vec<Quotation>,
}

checked!(Quotations);

#[derive(Deserialize, Serialize, garde::Validate, validator::Validate)]
#[serde(deny_unknown_fields)]
pub struct Quotation {
    #[garde(length(chars, min = 1, max = 80))]
    #[validate(length(min = 1, max = 80))]
    source: String,
    #[garde(range(min = 1, max = 2_000))]
    #[validate(range(min = 1, max = 2_000))]
    page: u32,
    #[garde(length(chars, min = 1, max = 10_000))]
    #[validate(length(min = 1, max = 10_000))]
    text: String,
}
