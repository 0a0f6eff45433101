//! JSON text, with no knowledge of contracts: tokens, exact numbers, syntax checks and spans.

mod block;
mod digits;
mod keys;
mod known;
mod limits;
mod lookahead;

mod number;
mod pull;
mod scanner;
mod string;
mod syntax;
mod tree;

pub(crate) use digits::Digits;
pub(crate) use keys::KeySet;
pub use known::Known;
pub use limits::Limits;
pub(crate) use lookahead::Lookahead;
pub(crate) use number::Number;
pub(crate) use pull::{Pull, Pulled};
pub(crate) use scanner::{Fault, Scanner, chunk_at, same_bytes};
pub(crate) use string::{Escaped, write_quoted};
pub(crate) use syntax::{SyntaxError, check_document, check_value};
pub(crate) use tree::{Content, Member, Node};

/// A range of bytes in a text.
pub(crate) type Span = std::ops::Range<usize>;
