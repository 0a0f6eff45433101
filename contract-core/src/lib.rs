#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_docs)]

pub mod checks;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "client")]
mod client;
mod contract;
mod dialect;
mod failure;
mod format;
mod interop;
mod json;
pub mod metrics;
mod outcome;
mod provider;
mod record;
mod run;
mod schema;
#[cfg(feature = "testing")]
pub mod testing;
mod types;
mod valid;
mod wire;

// These hold items that are public only for generated code.
#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
#[allow(missing_docs)]
mod decode;
#[allow(missing_docs)]
mod encode;
#[allow(missing_docs)]
mod member;
#[allow(missing_docs)]
mod semantic;
#[allow(missing_docs)]
mod shape;
#[allow(missing_docs)]
mod supports;

#[cfg(feature = "client")]
pub use client::{Ask, Client, Delta};
pub use contract::Contract;
#[doc = include_str!("attributes.md")]
pub use contract_derive::Contract;
pub use decode::Input;
pub use dialect::{Dialect, Keyword, Patterns, References, SizeLimits, ToolSchemas};
pub use failure::{Failure, FailureKind, Metadata, Usage, Violation};
pub use json::Limits;
pub use metrics::Metrics;
pub use outcome::Outcome;
pub use provider::{
    Completion, Endpoint, Provider, Reply, ReplyReader, Request, ToolCall, Turn, UnknownProvider,
};
pub use record::{
    Attempt, CaseRecord, ContractRecord, FailureRecord, Gate, ModelRecord, OutputRecord, Record, Repair,
    ToolCallRecord, ViolationRecord,
};
/// The version of reqwest that [`Client`] takes.
#[cfg(feature = "client")]
pub use reqwest;
pub use run::{Candidate, JsonLines, Lookup, Pending, Recovery, Run, Runner, Sink, Step, Task};
pub use schema::{Enforcement, Identity, Report, Row, Unsupported};
pub use semantic::{Accepts, ContextOf, NoContext};
pub use shape::{Format, OnFail, Role};
pub use supports::MapKey;
pub use types::{Parsed, Sensitive};
pub use valid::{Unchecked, Valid};
pub use wire::{Call, Lowered, Target, Tools, Wire};
