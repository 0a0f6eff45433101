//! What the test programs share.

pub mod envelopes;
pub mod server;
pub mod types;

#[cfg(doctest)]
#[doc = include_str!("../../docs/recovery.md")]
#[doc = include_str!("../../docs/records.md")]
#[doc = include_str!("../../docs/replies.md")]
mod pages_on_runs {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/providers.md")]
mod page_on_providers {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/designing.md")]
mod page_on_designing {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/evaluation.md")]
mod page_on_evaluation {}
