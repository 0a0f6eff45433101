//! What is known of a reply apart from its content.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What a provider says about a reply. It is kept whether or not the reply is accepted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// The model that answered.
    pub model: Option<String>,
    /// The id to quote to the provider: its request-id header, or else the id in the body.
    pub request_id: Option<String>,
    /// The tokens that the request is billed for.
    pub usage: Option<Usage>,
    /// The HTTP status.
    pub status: Option<u16>,
    /// How long the server asked callers to wait.
    pub retry_after: Option<Duration>,
}

/// Token counts, with the same meaning for every provider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Usage {
    /// All tokens read, cached ones included.
    pub input_tokens: u64,
    /// All tokens written, reasoning included.
    pub output_tokens: u64,
    /// The part of the input that came from the provider's cache.
    pub cached_input_tokens: u64,
    /// The part of the output that was reasoning, where the provider says.
    pub reasoning_tokens: u64,
}

impl Usage {
    /// Counts with nothing cached and no reasoning.
    pub fn new(input_tokens: u64, output_tokens: u64) -> Self {
        Self { input_tokens, output_tokens, ..Self::default() }
    }
}
