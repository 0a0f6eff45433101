//! Runs: a bounded recovery for each kind of failure, as a state machine without I/O.

mod changes;
mod correction;
mod goal;
mod journal;
mod lookup;
mod mechanical;
mod progress;
mod recovery;
mod runner;
mod sink;
#[cfg(feature = "tracing")]
mod spans;
mod step;
mod task;

#[cfg(feature = "client")]
pub(crate) use goal::Goal;
pub use lookup::Lookup;
#[cfg(feature = "cli")]
pub(crate) use mechanical::mend;
pub use recovery::Recovery;
pub use runner::Runner;
#[cfg(feature = "cli")]
pub(crate) use sink::open_records;
pub use sink::{JsonLines, Sink};
pub use step::{Candidate, Pending, Run, Step};
pub use task::Task;
