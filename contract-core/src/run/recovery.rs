//! How far a run may go to get an answer.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use crate::record::Repair;

/// The budgets of a run.
///
/// | Failure | By default |
/// |---|---|
/// | `Transport` | 3 more tries, after the server's delay or a back-off |
/// | `Incomplete` | 1, with a larger output budget |
/// | `Parse`, `Schema` | 1 repair request between them |
/// | `Semantic` | 1 repair request |
/// | any other | none |
///
/// One deadline (10 minutes) and one cap (6 requests) cover them all, and a fallback model too.
///
/// ```
/// use std::time::Duration;
///
/// use contract_core::{Recovery, Repair};
///
/// let recovery = Recovery::new().schema_retries(2).deadline(Duration::from_secs(30)).allow(Repair::Fence);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recovery {
    pub(super) retries: Retries,
    pub(super) max_requests: u32,
    pub(super) deadline: Duration,
    pub(super) request_timeout: Duration,
    pub(super) max_server_delay: Duration,
    pub(super) repairs: Vec<Repair>,
    first_backoff: Duration,
    longest_backoff: Duration,
}

/// How many more requests each kind of failure may cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Retries {
    pub transport: u32,
    pub incomplete: u32,
    pub schema: u32,
    pub semantic: u32,
}

impl Recovery {
    /// The defaults.
    pub fn new() -> Self {
        Self {
            retries: Retries { transport: 3, incomplete: 1, schema: 1, semantic: 1 },
            max_requests: 6,
            deadline: Duration::from_secs(600),
            request_timeout: Duration::MAX,
            max_server_delay: Duration::from_secs(60),
            repairs: Vec::new(),
            first_backoff: Duration::from_millis(500),
            longest_backoff: Duration::from_secs(8),
        }
    }

    /// No second try for any failure.
    pub fn none() -> Self {
        Self { retries: Retries::default(), ..Self::new() }
    }

    /// Sets how often a request is sent again after a `Transport` failure.
    #[must_use]
    pub fn transport_retries(mut self, count: u32) -> Self {
        self.retries.transport = count;
        self
    }

    /// Sets how often the output budget is raised after an `Incomplete` failure.
    #[must_use]
    pub fn incomplete_retries(mut self, count: u32) -> Self {
        self.retries.incomplete = count;
        self
    }

    /// Sets how many repair requests `Parse` and `Schema` failures get between them.
    #[must_use]
    pub fn schema_retries(mut self, count: u32) -> Self {
        self.retries.schema = count;
        self
    }

    /// Sets how many repair requests `Semantic` failures get, a look-up's objections included.
    #[must_use]
    pub fn semantic_retries(mut self, count: u32) -> Self {
        self.retries.semantic = count;
        self
    }

    /// Sets the most requests in one run, at least one.
    #[must_use]
    pub fn max_requests(mut self, count: u32) -> Self {
        self.max_requests = count.max(1);
        self
    }

    /// Sets the most time for one run, with its waits and look-ups.
    #[must_use]
    pub fn deadline(mut self, time: Duration) -> Self {
        self.deadline = time;
        self
    }

    /// Sets the most time for one request, after which it is a `Transport` failure and may be tried again.
    /// Unset, a request has until the deadline.
    #[must_use]
    pub fn request_timeout(mut self, time: Duration) -> Self {
        self.request_timeout = time;
        self
    }

    /// Sets the longest delay that a server may ask for, 60 s by default. A longer one ends the run, and the
    /// failure [carries it](crate::Failure::retry_after).
    #[must_use]
    pub fn max_server_delay(mut self, time: Duration) -> Self {
        self.max_server_delay = time;
        self
    }

    /// Sets the waits where the server names none: `first` (0.5 s), doubling up to `longest` (8 s), each less
    /// up to a quarter at random.
    #[must_use]
    pub fn backoff(mut self, first: Duration, longest: Duration) -> Self {
        (self.first_backoff, self.longest_backoff) = (first, longest);
        self
    }

    /// Allows one mechanical repair. None is allowed by default, and each use is recorded.
    #[must_use]
    pub fn allow(mut self, repair: Repair) -> Self {
        self.repairs.push(repair);
        self
    }

    /// The wait after `earlier` waits.
    pub(super) fn backoff_after(&self, earlier: u32) -> Duration {
        let full = self.first_backoff.saturating_mul(2_u32.saturating_pow(earlier)).min(self.longest_backoff);
        full - full / 1024 * u32::from(random() as u8)
    }
}

impl Default for Recovery {
    fn default() -> Self {
        Self::new()
    }
}

/// Good enough for jitter and ids: each hasher has keys of its own, seeded by the system.
pub(super) fn random() -> u64 {
    RandomState::new().hash_one(())
}
