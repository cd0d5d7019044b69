//! How far each turn has come, for the thread that follows it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use crate::solve::pipeline::lock;

/// How long a thread looks before it sleeps. Most waits are shorter than a row.
/// It never yields: another program would then keep the core for a whole slice, at every turn.
const PATIENCE: Duration = Duration::from_micros(20);
/// How many times it looks for each reading of the clock.
const LOOKS: usize = 32;
/// How often a thread that sleeps looks again.
pub(super) const IDLE: Duration = Duration::from_millis(1);

/// A count that only rises. One thread at a time raises it, and one waits for it. It has a cache line to itself.
#[repr(align(128))]
pub(super) struct Progress {
    count: AtomicU64,
    /// The count that a thread sleeps for.
    awaited: AtomicU64,
    bed: Mutex<()>,
    bell: Condvar,
}

impl Progress {
    pub fn new() -> Self {
        Self {
            count: 0.into(),
            awaited: u64::MAX.into(),
            bed: Mutex::new(()),
            bell: Condvar::new(),
        }
    }

    /// It may miss a thread that is just falling asleep, which costs less than a fence for each row.
    #[inline]
    pub fn raise(&self, count: u64) {
        self.count.store(count, Release);
        if self.awaited.load(Relaxed) <= count {
            self.wake();
        }
    }

    #[cold]
    fn wake(&self) {
        let bed = lock(&self.bed);
        self.awaited.store(u64::MAX, Relaxed);
        drop(bed);
        self.bell.notify_all();
    }

    /// The count once it is at least `least`, or `None` if the work is `halted` first.
    pub fn wait(&self, least: u64, halted: &AtomicBool) -> Option<u64> {
        let reached = || Some(self.count.load(Acquire)).filter(|&count| count >= least);
        let mut since = None;
        while !halted.load(Relaxed) {
            for _ in 0..LOOKS {
                match reached() {
                    None => std::hint::spin_loop(),
                    count => return count,
                }
            }
            if since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                let bed = lock(&self.bed);
                self.awaited.store(least, Relaxed);
                drop(
                    self.bell
                        .wait_timeout_while(bed, IDLE, |()| reached().is_none()),
                );
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn a_thread_that_sleeps_sees_the_count_or_the_halt() {
        let (progress, halted) = (Progress::new(), AtomicBool::new(false));
        thread::scope(|scope| {
            let waiter = scope.spawn(|| [5, 9].map(|least| progress.wait(least, &halted)));
            let sleeps_for = |least| {
                while progress.awaited.load(Relaxed) != least {
                    thread::yield_now();
                }
            };
            sleeps_for(5);
            progress.raise(4);
            progress.raise(7);
            sleeps_for(9);
            halted.store(true, Relaxed);
            assert_eq!(waiter.join().unwrap(), [Some(7), None]);
        });
    }
}
