//! What the benchmark programs share: the documents, our contracts for them, and the timing.

pub mod contracts;
pub mod documents;
pub mod timing;
