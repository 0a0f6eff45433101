//! Tools for testing your contracts and the code around them. Feature `testing`, for `[dev-dependencies]`.
//!
//! | To | Use |
//! |---|---|
//! | prove the four laws for a type | [`check_laws`], [`check_laws_with`], or [`Laws`] for more control |
//! | feed your own property tests | [`values`], [`texts`], [`near_misses`] |
//! | pin a failure | [`assert_fails`], [`assert_fails_with`], [`assert_failure`] |
//! | stand in for a provider | [`reply`], [`replies`] |
//!
//! ```
//! use contract_core::{Contract, FailureKind, testing};
//!
//! #[derive(Debug, Contract)]
//! struct Line {
//!     #[contract(pattern = r"^[A-Z]{2}-\d+$")]
//!     sku: String,
//!     #[contract(range = 1..=99)]
//!     quantity: u8,
//! }
//!
//! testing::check_laws::<Line>();
//! testing::assert_fails::<Line>(r#"{"sku":"AB-1","quantity":0}"#, FailureKind::Schema, "$.quantity");
//! ```

mod agreement;
mod assertions;
mod document;
mod draft;
mod generate;
mod judge;
mod laws;
mod on_the_wire;
mod replies;
mod round_trip;
mod strategies;

pub use agreement::Stricter;
pub use assertions::{assert_fails, assert_fails_with, assert_failure};
pub use laws::{Breach, Law, Laws, Tally, check_laws, check_laws_with};
pub use replies::{replies, reply};
pub use strategies::{NearMiss, near_misses, texts, values};
