//! The command line for two contracts. Try `cargo run --example contracts --features cli -- --help`.

use std::process::ExitCode;

use contract_core::cli::Contracts;
use contract_examples::invoice::Invoice;
use contract_examples::triage::{Ticket, TriageReply};

fn main() -> ExitCode {
    Contracts::new()
        .register_with::<TriageReply, Ticket>("triage")
        .register_with::<Invoice, str>("invoice")
        .main()
}
