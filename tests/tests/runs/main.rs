//! Runs: recovery, the client, and records.

mod bounded;
mod common;
mod keys;
mod live;
mod load;
mod lookups;
mod network;
mod paging;
mod privacy;
mod records;
mod recovery;
mod repairs;
mod requests;
mod tools;
