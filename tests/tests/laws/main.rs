//! The four laws, and the `testing` feature that checks them.

mod breaches;
mod built_values;
mod cases;
mod every_type;
mod foreign;
mod tools;
