//! Metrics, and the commands that are built on them.

mod check;
mod compare;
mod diff;
mod eval;
mod figures;
mod files;
mod live;
mod program;
mod replay;
mod report;
mod resume;
mod support;
