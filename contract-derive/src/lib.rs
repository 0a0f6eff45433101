//! The derive macro of `contract-core`.
