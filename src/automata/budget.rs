//! Work is counted in steps and bytes, never by a clock, so that every machine gives up at the same point.

use crate::context::Context;

/// Why the work stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spent {
    Steps,
    Memory,
    Cancelled,
}

pub(super) type Work<T> = Result<T, Spent>;

/// The most bytes for an entry of a hash table. While a table doubles it has 24 slots for 7 entries.
pub(super) const fn slot<Entry>() -> usize {
    (size_of::<Entry>() + 1) * 24 / 7
}

/// The bytes that the allocator sets aside for a list of this many.
pub(super) const fn block(bytes: usize) -> usize {
    (bytes + 16).next_multiple_of(16)
}

pub(super) struct Budget {
    /// Steps taken so far. One is about one look-up in a hash table.
    pub steps: u64,
    /// The step at which the attempt in hand ends.
    pub limit: u64,
    /// The steps at which the whole question began and ends, for progress.
    pub span: (u64, u64),
    /// Bytes that the operation in hand has taken, and may take.
    pub held: usize,
    pub room: usize,
    next_poll: u64,
    context: Context,
}

impl Budget {
    const POLL_EVERY: u64 = 1 << 18;
    /// A look-up in tables larger than this misses the caches, and counts double.
    const CACHED: usize = 1 << 25;

    pub(super) fn new(context: &Context) -> Self {
        Self {
            steps: 0,
            limit: 0,
            span: (0, 0),
            held: 0,
            room: 0,
            next_poll: Self::POLL_EVERY,
            context: context.clone(),
        }
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize, bytes: usize) -> Work<()> {
        self.steps += (steps as u64) << u32::from(self.held > Self::CACHED);
        self.held += bytes;
        if self.steps > self.limit.min(self.next_poll) || self.held > self.room {
            return self.poll();
        }
        Ok(())
    }

    /// Pays for `bytes` of new entries, whose keys have this many `links`.
    #[inline]
    pub(super) fn entry(&mut self, links: usize, bytes: usize) -> Work<()> {
        self.spend(1 + links / 4, bytes)
    }

    #[cold]
    fn poll(&mut self) -> Work<()> {
        if self.steps > self.limit {
            return Err(Spent::Steps);
        }
        if self.held > self.room {
            return Err(Spent::Memory);
        }
        self.next_poll = self.steps + Self::POLL_EVERY;
        let (first, last) = self.span;
        self.context
            .progress("building automata", self.steps - first, last - first);
        self.context.proceed().map_err(|_| Spent::Cancelled)
    }
}
