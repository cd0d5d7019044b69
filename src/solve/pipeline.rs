//! Runs stages side by side, each a little behind the one before, and emits them in order.
//!
//! No thread ever waits. A stage that catches up is left with the one ahead, which starts it again
//! when there is room; a stage that finishes early is left for whoever emits the one ahead.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::Scope;

use crate::error::{Error, Result};
use crate::table::Flow;

/// The progress of a stage that has no more to do.
pub(super) const FINISHED: i64 = i64::MAX;

pub(super) trait Stage: Send {
    /// Makes this stage number `index`, with nothing done.
    fn begin(&mut self, index: u64);

    /// The progress that the stage ahead must have made before the next `advance`.
    fn needs(&self) -> i64;

    /// Does a piece of work, and returns the progress made so far.
    fn advance(&mut self) -> Result<i64>;
}

type Emit<'a, S> = &'a mut (dyn FnMut(&mut S) -> Result<Flow> + Send);

/// What passes between a stage and the one ahead of it.
struct Handover<'a, S> {
    /// The progress of the one ahead.
    ahead: i64,
    waiting: Option<&'a mut S>,
    finished: Option<&'a mut S>,
    /// Here once the one ahead has been emitted.
    turn: Option<Emit<'a, S>>,
}

impl<S> Default for Handover<'_, S> {
    fn default() -> Self {
        Self {
            ahead: i64::MIN,
            waiting: None,
            finished: None,
            turn: None,
        }
    }
}

struct Pipeline<'a, S> {
    /// One more than there are stages in flight.
    handovers: Vec<Mutex<Handover<'a, S>>>,
    /// Only whoever has the turn to emit uses it.
    end: AtomicU64,
    failure: OnceLock<Error>,
}

/// Runs the stages numbered `indices`, using each of `stages` again once it has been emitted.
///
/// Once `emit` says to stop, no more begin. Returns the number to go on from.
pub(super) fn run<S: Stage>(
    stages: &mut [S],
    indices: Range<u64>,
    mut emit: impl FnMut(&mut S) -> Result<Flow> + Send,
) -> Result<u64> {
    let pipeline = Pipeline {
        handovers: (0..=stages.len()).map(|_| Mutex::default()).collect(),
        end: indices.end.into(),
        failure: OnceLock::new(),
    };
    pipeline.handover(indices.start).ahead = FINISHED;
    pipeline.handover(indices.start).turn = Some(&mut emit);
    rayon::scope(|scope| {
        for (index, stage) in indices.zip(stages) {
            stage.begin(index);
            pipeline.spawn(scope, index, stage);
        }
    });
    let end = pipeline.end.into_inner();
    pipeline.failure.into_inner().map_or(Ok(end), Err)
}

impl<'a, S: Stage> Pipeline<'a, S> {
    fn handover(&self, index: u64) -> MutexGuard<'_, Handover<'a, S>> {
        lock(&self.handovers[(index % self.handovers.len() as u64) as usize])
    }

    fn spawn<'s>(&'s self, scope: &Scope<'s>, index: u64, stage: &'a mut S) {
        scope.spawn(move |scope| {
            if let Err(error) = self.drive(scope, index, stage) {
                self.failure.get_or_init(|| error);
            }
        });
    }

    /// Advances a stage as far as the one ahead allows.
    fn drive<'s>(&'s self, scope: &Scope<'s>, index: u64, stage: &'a mut S) -> Result<()> {
        while self.failure.get().is_none() {
            let mut handover = self.handover(index);
            if handover.ahead < stage.needs() {
                handover.waiting = Some(stage);
                break;
            }
            drop(handover);
            let progress = stage.advance()?;
            let mut handover = self.handover(index + 1);
            debug_assert!(handover.ahead <= progress, "a stage never goes back");
            handover.ahead = progress;
            let ready = handover.waiting.take_if(|next| next.needs() <= progress);
            drop(handover);
            if let Some(next) = ready {
                self.spawn(scope, index + 1, next);
            }
            if progress == FINISHED {
                return self.emit(scope, index, stage);
            }
        }
        Ok(())
    }

    /// Emits a finished stage if its turn has come, and then those that finished behind it.
    fn emit<'s>(&'s self, scope: &Scope<'s>, mut index: u64, mut stage: &'a mut S) -> Result<()> {
        let mut handover = self.handover(index);
        let Some(emit) = handover.turn.take() else {
            handover.finished = Some(stage);
            return Ok(());
        };
        loop {
            *handover = Handover::default();
            drop(handover);
            let again = index + self.handovers.len() as u64 - 1;
            if emit(stage)? == Flow::Stop {
                self.end.fetch_min(again, Relaxed);
            }
            if again < self.end.load(Relaxed) {
                stage.begin(again);
                self.spawn(scope, again, stage);
            }
            index += 1;
            handover = self.handover(index);
            let Some(next) = handover.finished.take() else {
                handover.turn = Some(emit);
                return Ok(());
            };
            stage = next;
        }
    }
}

/// A panic elsewhere is on its way to the caller already, so a poisoned lock needs no second one.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
