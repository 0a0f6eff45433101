//! Contracts with other crates. Each module is a small, whole example.

pub mod with_async_openai;
pub mod with_axum;
pub mod with_rig;
pub mod with_rmcp;
