//! Prints the tables of `docs/performance.md`.
//!
//! `cargo run --release -- [all | run | others | scaling | build] [PART OF A ROW'S NAME]`

mod build_time;
mod peers;
mod run_time;
mod scaling;

use std::process::{Command, ExitCode};

use contract_benches_shared::timing::HEADING;

/// Runs the peers that must be built apart, since they turn on features of serde_json.
fn other_peers() {
    for package in ["contract-benches-jsonschema", "contract-benches-rydantic"] {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["run", "--quiet", "--release", "--package", package])
            .current_dir(env!("CARGO_MANIFEST_DIR"));
        assert!(cargo.status().expect("cargo runs").success(), "{package} failed");
    }
}

fn main() -> ExitCode {
    let tables: [(&str, &str, fn()); 4] = [
        ("run", HEADING, run_time::run),
        ("build", HEADING, build_time::run),
        ("others", HEADING, other_peers),
        ("scaling", scaling::HEADING, scaling::run),
    ];
    let wanted = std::env::args().nth(1).unwrap_or_else(|| "all".into());
    if wanted != "all" && tables.iter().all(|(name, ..)| *name != wanted) {
        eprintln!("there is no table `{wanted}`; the tables are run, build, others and scaling");
        return ExitCode::from(2);
    }
    for (_, heading, print) in tables.iter().filter(|(name, ..)| wanted == "all" || *name == wanted) {
        println!("{heading}");
        print();
        println!();
    }
    ExitCode::SUCCESS
}
