//! The contracts that the example programs share.

pub mod invoice;
pub mod triage;
