//! Beside rydantic.

use contract_benches_shared::contracts::FreeTriage;
use contract_benches_shared::documents::{self, documents};
use contract_benches_shared::timing::{Contender, is_ok, row};
use contract_core::Contract;
use rydantic::Model;

#[derive(Model)]
struct Triage {
    #[model(pattern = "^T-[0-9]{4}$")]
    ticket_id: String,
    priority: Priority,
    category: Category,
    requires_human: bool,
    #[model(min_length = 10, max_length = 300)]
    summary: String,
    #[model(ge = 0.0, le = 1.0)]
    confidence: f64,
}

#[derive(Model, PartialEq)]
enum Priority {
    #[model(rename = "low")]
    Low,
    #[model(rename = "medium")]
    Medium,
    #[model(rename = "high")]
    High,
    #[model(rename = "urgent")]
    Urgent,
}

#[derive(Model)]
enum Category {
    #[model(rename = "billing")]
    Billing,
    #[model(rename = "technical")]
    Technical,
    #[model(rename = "account")]
    Account,
    #[model(rename = "other")]
    Other,
}

fn main() {
    let all = documents(documents::triage, false);
    let peer = Contender::new("rydantic", &all, |one| {
        Triage::parse_json(&one.text).is_ok_and(|triage| {
            (triage.requires_human || (triage.priority != Priority::Urgent && triage.confidence >= 0.6))
                && !triage.summary.trim().is_empty()
        })
    });
    row(
        "triage record, 200 B",
        "",
        vec![Contender::new("ours", &all, |one| is_ok(FreeTriage::from_json(&one.text))), peer],
    );
}
