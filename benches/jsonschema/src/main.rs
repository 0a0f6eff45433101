//! Beside the `jsonschema` crate: parse to a `Value`, validate it against our schema, then build the struct.

use contract_benches_shared::contracts::FreeTriage;
use contract_benches_shared::documents::{self, documents};
use contract_benches_shared::timing::{Contender, is_ok, row};
use contract_core::Contract;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Triage {
    ticket_id: String,
    priority: String,
    category: String,
    requires_human: bool,
    summary: String,
    confidence: f64,
}

fn main() {
    let (validator, all) =
        (jsonschema::validator_for(&FreeTriage::schema()).unwrap(), documents(documents::triage, false));
    let peer = Contender::new("serde_json + jsonschema", &all, |one| {
        let value = one.text.parse::<Value>().ok().filter(|value| validator.is_valid(value));
        value.and_then(|value| Triage::deserialize(value).ok()).is_some_and(|triage| {
            std::hint::black_box((&triage.ticket_id, &triage.category));
            (triage.requires_human || (triage.priority != "urgent" && triage.confidence >= 0.6))
                && !triage.summary.trim().is_empty()
        })
    });
    row(
        "triage record, 200 B",
        "",
        vec![Contender::new("ours", &all, |one| is_ok(FreeTriage::from_json(&one.text))), peer],
    );
}
