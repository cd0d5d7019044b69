//! Passes numbered items through stages, each of which sees every item, in order.
//!
//! A thread keeps to the stages that it had last, whose state is in its cache, and takes over another
//! only when none of its own has an item. No thread waits: one with nothing to do returns to the pool.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::pipeline::lock;
use crate::error::Result;
use crate::table::Flow;

/// How many items are held at once.
pub(super) fn items(stages: usize, threads: usize) -> usize {
    if stages.min(threads) > 1 {
        stages + 1
    } else {
        1
    }
}

/// Passes the items of `numbers` through `stages`, and returns the number to go on from.
///
/// `pass` is given a stage and an item with their numbers; the item may have been used before.
/// Once `emit` says to stop, no more items begin, so every stage stops after the same one.
pub(super) fn run<S: Send, T: Send>(
    stages: &mut [S],
    mut numbers: Range<u64>,
    new_item: impl Fn() -> T,
    pass: impl Fn((usize, &mut S), (u64, &mut T)) -> Result<()> + Sync,
    mut emit: impl FnMut(&T) -> Result<Flow> + Send,
) -> Result<u64> {
    let held = items(stages.len(), rayon::current_num_threads());
    if held == 1 {
        let mut item = new_item();
        for number in &mut numbers {
            (stages.iter_mut().enumerate()).try_for_each(|it| pass(it, (number, &mut item)))?;
            if emit(&item)? == Flow::Stop {
                break;
            }
        }
        return Ok(numbers.start);
    }
    let pass = &pass;
    let steps = stages.iter_mut().enumerate().map(|(index, stage)| {
        Box::new(move |number, item: &mut T| {
            pass((index, stage), (number, item)).map(|()| Flow::Continue)
        }) as Step<'_, T>
    });
    let steps = steps.chain([Box::new(|_, item: &mut T| emit(item)) as Step<'_, T>]);
    let mut stations = Vec::from_iter(steps.map(|step| Station {
        step: Some(step),
        waiting: VecDeque::new(),
        thread: None,
    }));
    (stations[0].waiting).resize_with(held, || (0, new_item()));
    let line = Mutex::new(Line {
        stations,
        numbers,
        workers: 1,
        failure: Ok(()),
    });
    rayon::scope(|scope| work(scope, &line));
    let line = line.into_inner().unwrap_or_else(PoisonError::into_inner);
    line.failure.map(|()| line.numbers.start)
}

type Step<'a, T> = Box<dyn FnMut(u64, &mut T) -> Result<Flow> + Send + 'a>;

/// A stage, or the emitting. The items go round, so those that wait for the first are spare.
struct Station<'a, T> {
    /// It is away while a thread runs it.
    step: Option<Step<'a, T>>,
    waiting: VecDeque<(u64, T)>,
    /// The thread that ran it last.
    thread: Option<usize>,
}

struct Line<'a, T> {
    stations: Vec<Station<'a, T>>,
    /// Those that have not begun.
    numbers: Range<u64>,
    workers: usize,
    failure: Result<()>,
}

impl<'a, T> Line<'a, T> {
    fn ready(&self) -> impl Iterator<Item = usize> {
        let first = usize::from(self.numbers.is_empty());
        (first..self.stations.len()).filter(|&index| {
            let station = &self.stations[index];
            self.failure.is_ok() && station.step.is_some() && !station.waiting.is_empty()
        })
    }

    /// The next station for `thread`, with its step and its item.
    fn take(&mut self, thread: Option<usize>) -> Option<(usize, Step<'a, T>, (u64, T))> {
        let index = self.ready().max_by_key(|&index| {
            let station = &self.stations[index];
            (station.thread == thread, station.waiting.len())
        })?;
        let station = &mut self.stations[index];
        station.thread = thread;
        let (step, mut item) = station.step.take().zip(station.waiting.pop_front())?;
        if index == 0 {
            item.0 = self.numbers.next()?;
        }
        Some((index, step, item))
    }
}

/// Runs stations until none is ready, and calls for help whenever a second one is.
fn work<'s, T: Send>(scope: &rayon::Scope<'s>, shared: &'s Mutex<Line<'_, T>>) {
    let mut line = lock(shared);
    while let Some((index, mut step, mut item)) = line.take(rayon::current_thread_index()) {
        if line.workers < rayon::current_num_threads() && line.ready().next().is_some() {
            line.workers += 1;
            scope.spawn(move |scope| work(scope, shared));
        }
        drop(line);
        let flow = step(item.0, &mut item.1);
        line = lock(shared);
        match flow {
            Ok(Flow::Stop) => line.numbers.end = line.numbers.start,
            Err(error) if line.failure.is_ok() => line.failure = Err(error),
            _ => {}
        }
        line.stations[index].step = Some(step);
        let next = (index + 1) % line.stations.len();
        line.stations[next].waiting.push_back(item);
    }
    line.workers -= 1;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::context::Context;

    #[test]
    fn every_stage_sees_every_item_in_order_across_pauses() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (count, end) = (rng.usize(1..7), rng.u64(..12));
            let context = Context::default().with_threads(rng.usize(1..4));
            let (mut stages, mut emitted, mut next) = (vec![Vec::new(); count], Vec::new(), 0);
            while next < end {
                let pass = |(index, seen): (_, &mut Vec<_>), (number, item): (_, &mut Vec<_>)| {
                    seen.push(number);
                    item.truncate(index);
                    item.push(number);
                    Ok(())
                };
                let emit = |item: &Vec<u64>| {
                    emitted.push(item.clone());
                    Ok(Flow::stop_if(rng.u8(..4) == 0))
                };
                next = (context.install(|| run(&mut stages, next..end, Vec::new, pass, emit)))
                    .unwrap();
                assert_eq!(stages, vec![Vec::from_iter(0..next); count]);
                assert_eq!(emitted, Vec::from_iter((0..next).map(|it| vec![it; count])));
            }
        }
    }
}
