//! Our side of each row.

use contract_core::Contract;

pub struct Ticket {
    pub id: String,
}

/// The triage record, with the attributes that differ between its two forms.
macro_rules! triage {
    ($name:ident, [$($of_type:tt)*], [$($of_id:tt)*]) => {
        #[derive(Clone, Debug, Contract)]
        #[contract($($of_type)*)]
        #[contract(rule(urgent_needs_human, when = self.priority == Priority::Urgent, require = self.requires_human))]
        #[contract(rule(unsure_needs_human, when = self.confidence < 0.6, require = self.requires_human))]
        pub struct $name {
            #[contract(pattern = r"^T-\d{4}$", $($of_id)*)]
            pub ticket_id: String,
            pub priority: Priority,
            pub category: Category,
            pub requires_human: bool,
            #[contract(len = 10..=300, not_blank)]
            pub summary: String,
            #[contract(range = 0.0..=1.0)]
            pub confidence: f64,
        }
    };
}

triage!(Triage, [context = Ticket], [equals = ctx.id]);
triage!(FreeTriage, [], []);

#[derive(Clone, Copy, Debug, PartialEq, Contract)]
#[contract(rename_all = "snake_case")]
pub enum Priority {
    Low,
    Medium,
    High,
    Urgent,
}

#[derive(Clone, Copy, Debug, Contract)]
#[contract(rename_all = "snake_case")]
pub enum Category {
    Billing,
    Technical,
    Account,
    Other,
}

#[derive(Debug, Contract)]
#[contract(tag = "status", rename_all = "snake_case", context = Ticket)]
pub enum TriageReply {
    #[contract(success)]
    Triaged(Triage),
    #[contract(abstention)]
    InsufficientInformation {
        #[contract(len = 1..=5)]
        missing_fields: Vec<String>,
    },
    #[contract(refusal)]
    Refused { reason: String },
}

#[derive(Clone, Debug, Contract)]
#[contract(rule(adds_up, require = (self.lines.iter().map(|line| line.amount).sum::<f64>() - self.total).abs() < 0.005))]
pub struct Invoice {
    #[contract(pattern = r"^INV-\d{6}$")]
    pub number: String,
    #[contract(len = 1..=80)]
    pub vendor: String,
    #[contract(len = 1..=25)]
    pub lines: Vec<Line>,
    #[contract(range = 0.0..)]
    pub total: f64,
}

#[derive(Clone, Debug, Contract)]
pub struct Line {
    #[contract(pattern = r"^[A-Z]{3}-\d{4}$")]
    pub sku: String,
    #[contract(len = 1..=200)]
    pub description: String,
    #[contract(range = 1..=10_000)]
    pub quantity: u32,
    #[contract(range = 0.0..)]
    pub unit_price: f64,
    #[contract(range = 0.0..)]
    pub amount: f64,
    pub taxable: bool,
}

#[derive(Clone, Debug, Contract)]
pub struct Quotations {
    #[contract(len = 1..=100)]
    pub quotations: Vec<Quotation>,
}

#[derive(Clone, Debug, Contract)]
pub struct Quotation {
    #[contract(len = 1..=80)]
    pub source: String,
    #[contract(range = 1..=2_000)]
    pub page: u32,
    #[contract(len = 1..=10_000)]
    pub text: String,
}
