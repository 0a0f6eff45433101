//! The ready-made checks, alone and inside a contract.

mod grounding;
mod in_contracts;
mod lists;
mod quotes;
mod safety;
mod sums;
