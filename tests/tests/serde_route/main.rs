//! `serde::Deserialize` runs every gate, wherever the value comes from.
//!
//! Run these a second time with `--features serde_json/arbitrary_precision`, as another crate may turn it on.

mod embedded;
mod keys;
mod sources;
mod writing;
