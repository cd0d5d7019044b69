//! The one driver of all kernels: it resumes, reports progress, saves states and stops.

use super::meter::Meter;
use super::{Kernel, Task};
use crate::error::{Error, Result};
use crate::table::{Flow, Sink, Slab, Way};

/// Runs `kernel` until `sink` has the whole board, or all that it wants.
pub(crate) fn drive(kernel: &dyn Kernel, task: Task<'_>, sink: &mut dyn Sink) -> Result<()> {
    let (name, context) = (kernel.name(), task.context);
    if !kernel.gives().contains(&task.values) {
        let lack = format!("the {name} engine gives no {} table", task.values);
        return Err(Error::invalid(lack));
    }
    context.install(|| {
        let mut run = kernel.start();
        let form = format!("{name} {}", run.form());
        if !sink.exchange(Way::Restore, &form, &mut |tape| run.state(tape))?
            && let Some((kind, step)) = run.rebuilds_from()
            && let Some(stored) = sink.stored(kind, step)?
        {
            run.rebuild(&stored)?;
        }
        Meter::during(context, |meter| {
            meter.follow(sink.extent());
            let mut out = Outlet {
                sink,
                meter,
                saves: kernel.state() > 0,
                due: false,
                closed: false,
            };
            while run.advance(&mut out)? == Flow::Continue && !out.closed {
                context.proceed()?;
                if out.flow() == Flow::Stop {
                    out.sink
                        .exchange(Way::Keep, &form, &mut |tape| run.state(tape))?;
                    out.due = false;
                }
            }
            Ok(())
        })
    })
}

/// A run's line to the driver.
pub(crate) struct Outlet<'a> {
    sink: &'a mut dyn Sink,
    /// It follows the slabs, unless the run counts its own progress.
    pub meter: &'a Meter,
    /// Whether the kernel has a state worth saving, and whether it is time to.
    saves: bool,
    due: bool,
    /// Whether the sink has all that it wants.
    closed: bool,
}

impl Outlet<'_> {
    /// Hands on the next slab. It fails when the work is cancelled.
    pub(crate) fn push(&mut self, slab: Slab<'_>) -> Result<()> {
        if !self.closed {
            self.closed = self.sink.push(slab)? == Flow::Stop;
            self.meter.follow(self.sink.extent());
        }
        Ok(())
    }

    /// [`Flow::Stop`] if the run should bring its threads to rest and return to the driver.
    /// Until it has, it may push more.
    pub(crate) fn flow(&mut self) -> Flow {
        self.due = self.due || self.saves && self.sink.wants_state();
        Flow::stop_if(self.due || self.closed)
    }

    /// Does `work` with an outlet that shows `tap` each slab that it hands on, and closes when `tap` has enough.
    pub(crate) fn tapped<T>(&mut self, tap: Tap<'_>, work: impl FnOnce(&mut Outlet<'_>) -> T) -> T {
        let meter = self.meter;
        work(&mut Outlet {
            sink: &mut Tapped { out: self, tap },
            meter,
            saves: true,
            due: false,
            closed: false,
        })
    }
}

type Tap<'a> = &'a mut (dyn FnMut(Slab<'_>) -> Flow + Send);

struct Tapped<'a, 'b, 'c> {
    out: &'a mut Outlet<'b>,
    tap: Tap<'c>,
}

impl Sink for Tapped<'_, '_, '_> {
    fn push(&mut self, slab: Slab<'_>) -> Result<Flow> {
        self.out.push(slab)?;
        Ok(Flow::stop_if(
            (self.tap)(slab) == Flow::Stop || self.out.closed,
        ))
    }

    fn extent(&self) -> (u64, u64) {
        self.out.sink.extent()
    }

    fn wants_state(&mut self) -> bool {
        self.out.flow() == Flow::Stop
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::context::{Context, Observer};
    use crate::error::ErrorKind;
    use crate::game::{Board, Game};
    use crate::solve::{Engine, plan};
    use crate::table::Values;

    /// Counts its slabs, and has enough after the first.
    struct Sated(u32);

    impl Sink for Sated {
        fn push(&mut self, _: Slab<'_>) -> Result<Flow> {
            self.0 += 1;
            Ok(Flow::Stop)
        }
    }

    /// The result of a run into a [`Sated`] sink, and how many slabs came.
    fn run(game: &Game, max: u64, values: Values, context: &Context) -> (Result<()>, u32) {
        let rules = game.rules();
        let board = &Board::new(&[max], rules.heaps).unwrap();
        let (task, mut sink) = (Task::new(rules, board, values, context), Sated(0));
        (plan(task, Engine::Auto).unwrap().run(&mut sink), sink.0)
    }

    #[test]
    fn a_sink_that_has_enough_ends_the_run_without_an_error() {
        let context = Context::default().with_threads(2);
        for (name, max, values) in [
            ("kayles", 1_000_000, Values::Grundy),
            ("subtraction", 1 << 40, Values::Outcome),
            ("wythoff", 100_000_000, Values::PList),
            ("wythoff", 500, Values::Grundy),
            ("moore", 20, Values::Grundy),
            ("chomp3", 60, Values::Grundy),
        ] {
            let (result, slabs) = run(&Game::builtin(name).unwrap(), max, values, &context);
            assert_eq!(
                (result.map_err(|it| it.to_string()), slabs),
                (Ok(()), 1),
                "{name}"
            );
        }
    }

    #[test]
    fn a_costly_position_neither_silences_progress_nor_delays_a_stop() {
        /// Cancels the work at the third report.
        struct Impatient(Mutex<Vec<(u64, u64)>>, Arc<AtomicBool>);

        impl Observer for Impatient {
            fn progress(&self, _: &str, done: u64, total: u64) {
                let mut reports = self.0.lock().unwrap();
                reports.push((done, total));
                self.1.store(reports.len() >= 3, Relaxed);
            }

            fn note(&self, _: &str) {}
        }

        // Heap 1 has too many options to list in the time of three reports.
        let text = "heaps n\nmove n = floor(phi * k) % n for k in 1..90000000 * min(n, 1)";
        let observer = Arc::new(Impatient(Mutex::default(), Arc::default()));
        let context = Context::default()
            .with_cancel_flag(Arc::clone(&observer.1))
            .with_observer(Some(observer.clone()));
        let (result, slabs) = run(&Game::parse(text).unwrap(), 9, Values::Grundy, &context);
        assert_eq!(
            (result.unwrap_err().kind(), slabs),
            (ErrorKind::Interrupted, 0)
        );
        assert!(observer.0.lock().unwrap()[2].0 <= 1);
    }
}
