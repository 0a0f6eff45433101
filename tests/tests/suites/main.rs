//! Public conformance suites, read in place from `../shared/suites`, and formats beside the `jsonschema` crate.

mod formats;
mod shared_data;
