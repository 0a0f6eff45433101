//! What the test programs share.

pub mod envelopes;
pub mod server;
pub mod types;
