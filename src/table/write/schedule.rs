//! When a kernel's state is saved.

use std::time::{Duration, Instant};

use super::background::Background;

pub(super) struct Schedule {
    due: Instant,
    /// When the kernel learnt of it, and began to bring its threads to rest.
    asked: Option<Instant>,
    /// Makes the last state durable while the work goes on.
    pub syncing: Background,
    /// Whether the last attempt failed, and the user has been told.
    pub failing: bool,
}

/// How long the kernel works between saves that each make it `pause`.
///
/// A large state is saved less often, but an interruption loses under half a minute unless that
/// would leave the kernel less than two thirds of the time.
fn interval(pause: Duration) -> Duration {
    let [least, most] = [15, 25].map(Duration::from_secs);
    (10 * pause).clamp(least, most).max(2 * pause)
}

impl Schedule {
    pub(super) fn new() -> Self {
        Self {
            due: Instant::now() + interval(Duration::ZERO),
            asked: None,
            syncing: Background::default(),
            failing: false,
        }
    }

    pub(super) fn is_due(&mut self) -> bool {
        let now = Instant::now();
        if self.asked.is_none() && now >= self.due && self.syncing.is_idle() {
            self.asked = Some(now);
        }
        self.asked.is_some()
    }

    /// How long the kernel has taken to come to rest.
    pub(super) fn begin(&mut self) -> Duration {
        self.asked.take().map_or(Duration::ZERO, |it| it.elapsed())
    }

    pub(super) fn end(&mut self, pause: Duration) {
        self.due = Instant::now() + interval(pause);
    }
}
