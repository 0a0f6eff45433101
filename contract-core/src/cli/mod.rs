//! A command line for your contracts: `schema`, `check`, `eval`, `report`, `compare`, `replay`, `snapshot` and
//! `diff`.
//!
//! ```no_run
//! use contract_core::{Contract, cli::Contracts};
//!
//! #[derive(Contract)]
//! struct Answer {
//!     text: String,
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     Contracts::new().register::<Answer>("answer").main()
//! }
//! ```
//!
//! Each command is also a method of [`Contracts`] that prints nothing, so it can be a `#[test]`:
//!
//! ```no_run
//! # use contract_core::cli::{Contracts, Diff};
//! # let contracts = Contracts::new();
//! contracts.diff(&Diff::new("snapshots"))?.assert_passed();
//! # Ok::<(), contract_core::cli::Error>(())
//! ```

mod cases;
mod check;
mod compare;
mod diff;
mod eval;
mod expect;
mod finding;
mod input;
mod program;
mod registry;
mod replay;
mod report;
mod schema;
mod snapshot;
mod words;

pub use check::Check;
pub use compare::{Compare, Threshold};
pub use diff::Diff;
pub use eval::Eval;
pub use finding::{Error, Finding};
pub use registry::Contracts;
pub use replay::Replay;
pub use report::Report;
pub use schema::Schema;
pub use snapshot::Snapshot;
