//! Schemas as each provider takes them, and the way back.

mod cases;
mod common;
mod dialects;
mod export;
mod live;
mod lowerings;
mod manual;
mod prompt;
mod report;
mod reveal;
mod scale;
mod subsets;
mod tools;
mod unsupported;
