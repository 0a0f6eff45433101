//! An extraction whose totals must add up, and whose dates and amounts must stand in the source.

use contract_core::{Contract, FailureKind, Unchecked};
use contract_examples::invoice::Invoice;
use serde_json::{Value, json};

fn source(desks: &str, total: &str) -> String {
    format!(
        "Northwind Supplies, invoice INV-2041, issued 5 March 2026, due 4 April 2026.\n\
         2 standing desks: EUR {desks}\n4 monitor arms: EUR 239.60\nTotal: EUR {total}"
    )
}

fn extraction(desks: f64, total: f64) -> Value {
    json!({
        "number": "INV-2041", "vendor": "Northwind Supplies", "issued": "2026-03-05", "due": "2026-04-04", "currency": "EUR",
        "lines": [
            { "description": "standing desks", "quantity": 2, "amount": desks },
            { "description": "monitor arms", "quantity": 4, "amount": 239.60 },
        ],
        "total": total,
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let small = source("1,180.00", "1,419.60");
    let invoice = Invoice::from_json_with(extraction(1180.0, 1419.6).to_string(), &small)?;
    println!("== A faithful extraction\naccepted: {} for {:.2}", invoice.number, invoice.total);

    let mut invented = extraction(1810.0, 1419.6);
    invented["issued"] = "2026-03-15".into();
    let text = format!("{invented:#}");
    let failure = Invoice::from_json_with(&text, &small).err().ok_or("an invented amount was accepted")?;
    println!("\n== Two digits swapped, and a date that is not there\n{}", failure.explain(&text));

    let large = source("11,800.00", "12,039.60");
    let candidate = Unchecked::<Invoice>::from_json(extraction(11_800.0, 12_039.6).to_string())?;
    match candidate.try_validate_with(large.as_str()) {
        Err((candidate, failure)) if failure.kind() == FailureKind::Review => {
            println!(
                "\n== Right, and over the review threshold\n{failure}\nfor the reviewer: {}",
                candidate.to_json()
            );
            Ok(())
        }
        other => Err(format!("expected a review, and got {other:?}").into()),
    }
}
