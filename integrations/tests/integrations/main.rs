//! Each example against the real crate. Every server is one of these tests' own, on loopback.

mod migration;
mod server;
mod with_async_openai;
mod with_axum;
mod with_rig;
mod with_rmcp;
