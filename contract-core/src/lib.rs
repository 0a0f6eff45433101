//! Typed, checked output from language models.

pub mod checks;
mod failure;
mod format;
mod json;
mod provider;
mod record;
mod shape;

pub use failure::{Failure, FailureKind, Metadata, Usage, Violation};
pub use json::Limits;
pub use provider::{Completion, Provider, Reply, ReplyReader, ToolCall, UnknownProvider};
pub use record::{
    Attempt, CaseRecord, ContractRecord, FailureRecord, Gate, ModelRecord, OutputRecord, Record, Repair,
    ToolCallRecord, ViolationRecord,
};
pub use shape::{Format, OnFail, Role};
