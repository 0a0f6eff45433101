//! The contracts that the example programs share.
