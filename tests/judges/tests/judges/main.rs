//! Other people's code as the judge of our schemas, over all the types that the laws are tested on.

#[macro_use]
#[allow(dead_code, reason = "some fields are only ever compared")]
#[path = "../../../src/types/mod.rs"]
mod types;

mod llguidance;
mod openai;
