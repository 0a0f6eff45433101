//! Routing a support ticket.

use contract_core::Contract;

/// The ticket that a reply is about.
#[derive(Clone, Debug, Contract)]
pub struct Ticket {
    pub id: String,
    pub text: String,
}

/// How one support ticket should be handled.
#[derive(Clone, Debug, PartialEq, Contract)]
#[contract(version = "1", context = Ticket)]
#[contract(rule(urgent_needs_human, when = self.priority == Priority::Urgent, require = self.requires_human))]
#[contract(rule(unsure_needs_human, when = self.confidence < 0.6, require = self.requires_human))]
pub struct Triage {
    #[contract(pattern = r"^T-\d{4}$", equals = ctx.id)]
    pub ticket_id: String,
    pub priority: Priority,
    pub category: Category,
    pub requires_human: bool,
    #[contract(len = 10..=300, not_blank)]
    pub summary: String,
    #[contract(range = 0.0..=1.0)]
    pub confidence: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Contract)]
#[contract(rename_all = "snake_case")]
pub enum Priority {
    Low,
    Medium,
    High,
    Urgent,
}

#[derive(Clone, Copy, Debug, PartialEq, Contract)]
#[contract(rename_all = "snake_case")]
pub enum Category {
    Billing,
    Technical,
    Account,
    Other,
}

#[derive(Clone, Debug, PartialEq, Contract)]
#[contract(version = "1", tag = "status", rename_all = "snake_case", context = Ticket)]
pub enum TriageReply {
    #[contract(success)]
    Triaged(Triage),
    /// The ticket does not hold enough to decide.
    #[contract(abstention)]
    InsufficientInformation {
        #[contract(len = 1..=5)]
        missing_fields: Vec<String>,
    },
    #[contract(refusal)]
    Refused { reason: String },
}
