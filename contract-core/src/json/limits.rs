//! How much input is read.

/// Bounds on the text that is read. Text past the size or the depth is a
/// [`Parse`](crate::FailureKind::Parse) failure that names the limit.
///
/// ```
/// use contract_core::{FailureKind, Limits};
///
/// let failure = Limits::new().max_depth(1).read::<Vec<Vec<u8>>>("[[1]]").unwrap_err();
/// assert_eq!(failure.kind(), FailureKind::Parse);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) bytes: usize,
    pub(crate) depth: usize,
    pub(crate) violations: usize,
}

impl Limits {
    /// Values are read and dropped by recursion, so depth is paid for in stack.
    const DEEPEST: usize = 512;

    /// The defaults: 64 MiB of text, 128 levels, 100 violations.
    pub const fn new() -> Self {
        Self { bytes: 64 << 20, depth: 128, violations: 100 }
    }

    /// Sets the longest text, in bytes.
    #[must_use]
    pub const fn max_bytes(mut self, bytes: usize) -> Self {
        self.bytes = bytes;
        self
    }

    /// Sets how deep arrays and objects may nest, up to 512.
    #[must_use]
    pub const fn max_depth(mut self, levels: usize) -> Self {
        self.depth = if levels < Self::DEEPEST { levels } else { Self::DEEPEST };
        self
    }

    /// Sets how many violations a failure keeps, at least one. The rest are counted.
    #[must_use]
    pub const fn max_violations(mut self, count: usize) -> Self {
        self.violations = if count == 0 { 1 } else { count };
        self
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}
