//! A run of the sweep: it starts the threads, and tapes the state between their rounds.

use std::sync::Mutex;
use std::thread;

use super::constants::Constants;
use super::factors::Factors;
use super::form::Span;
use super::grid::Grid;
use super::kind::{Kind, ZERO};
use super::layout::Layout;
use super::output::Output;
use super::progress::Progress;
use super::row::Solver;
use super::scanner::Scanner;
use super::sources::Kept;
use super::spare;
use super::unmoves::{Marker, Unmoves};
use super::walker::{Team, Walker};
use crate::error::{ErrorKind, Result};
use crate::solve::{Outlet, Run, Task};
use crate::table::{Flow, Tape};

pub(super) struct Layers<'a, K: Kind> {
    task: Task<'a>,
    layout: &'a Layout,
    grid: Result<Grid<K::Cell>>,
    factors: Factors,
    solvers: Vec<Solver<K>>,
    output: Output<K>,
    unmoves: Unmoves,
    /// The first layer whose P-positions have not made their marks. Those are not saved.
    marked: i64,
    /// The first layer that is not solved, and a bound on the cells so far.
    next: i64,
    top: u32,
}

impl<'a, K: Kind> Layers<'a, K> {
    pub fn new(task: Task<'a>, layout: &'a Layout) -> Self {
        let mut solvers = vec![Solver::new(layout, None)];
        for _ in 1..layout.threads {
            solvers.push(Solver::new(layout, solvers.first()));
        }
        Self {
            task,
            layout,
            grid: Grid::new(layout.strides[0], layout.held),
            factors: Factors::up_to(layout.factored()),
            solvers,
            output: Output::new(task.board),
            unmoves: Unmoves::new(layout),
            marked: 0,
            next: 0,
            top: ZERO,
        }
    }
}

impl<K: Kind> Run for Layers<'_, K> {
    fn advance(&mut self, out: &mut Outlet<'_>) -> Result<Flow> {
        let (layout, grid) = (
            self.layout,
            self.grid.as_mut().map_err(|error| error.clone())?,
        );
        if self.next == layout.sides[0] {
            if layout.has_constants {
                let (board, lines, top) = (self.task.board, &self.solvers[0].across[..], self.top);
                let constants = Constants { layout, lines, top };
                constants.push(board, &mut self.output, out)?;
            } else {
                self.output.gather(layout, (&grid.view(), self.next), out)?;
            }
            return self.output.flush(out);
        }
        let may_go_on = || self.task.context.proceed().is_ok();
        let scanner = || Scanner::new(&self.factors, layout.level, &may_go_on);
        Marker {
            unmoves: &self.unmoves,
            layout,
            scanner: &mut scanner(),
            view: &mut grid.view(),
            debt: &mut self.solvers[0].debt,
            unsolved: self.next * layout.strides[0],
        }
        .layers(Span::new(self.marked, self.next - 1));
        let team = Team {
            task: self.task,
            layout,
            first: self.next,
            next: self.next.into(),
            top: self.top.into(),
            progress: (0..=layout.threads).map(|_| Progress::new()).collect(),
            unmoves: &self.unmoves,
            pausing: false.into(),
            halted: false.into(),
            output: Mutex::new((&mut self.output, out)),
        };
        // SAFETY: a thread writes only its own layers. It reads earlier ones only as far as their
        // progress shows, and `Layout::held` keeps a layer until all its readers are pushed.
        // A spare thread reads only layers that are solved.
        // Un-moves mark later layers too, but only where the threads of those must still wait.
        #[allow(unsafe_code)]
        let (mut views, pages) = unsafe { grid.views(layout.threads + 1) };
        let spare =
            (views.pop()).filter(|_| self.task.context.threads() > 1 && spare::has_work(layout));
        let mut members = self.solvers.iter_mut().zip(views);
        let walk =
            &|(solver, view), is_first| Walker::new(&team, solver, scanner(), view).run(is_first);
        let results = thread::scope(|scope| {
            let first = members.next();
            // If a thread cannot start, the others take its layers.
            let start = |work: Box<dyn FnOnce() -> Result<()> + Send>| {
                thread::Builder::new().spawn_scoped(scope, work).ok()
            };
            let mut others =
                Vec::from_iter(members.filter_map(|it| start(Box::new(move || walk(it, false)))));
            let (team, pages) = (&team, &pages);
            others.extend(
                spare.and_then(|view| start(Box::new(move || spare::work(team, pages, view)))),
            );
            let joined = others.into_iter().map(|it| {
                it.join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            Vec::from_iter(first.map(|it| walk(it, true)).into_iter().chain(joined))
        });
        // A thread that is halted by another's failure says only that it was interrupted.
        let failures = results.into_iter().filter_map(Result::err);
        failures
            .min_by_key(|error| error.kind() == ErrorKind::Interrupted)
            .map_or(Ok(()), Err)?;
        (self.next, self.top) = (
            team.next.into_inner().min(layout.sides[0]),
            team.top.into_inner(),
        );
        self.marked = self.next;
        self.output.flush(out)
    }

    fn state(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        tape.one(&mut self.next)?;
        tape.one(&mut self.top)?;
        tape.one(&mut self.output.done)?;
        let grid = self.grid.as_mut().map_err(|error| error.clone())?;
        for cells in grid.cells((self.next - self.layout.reach).max(0)..self.next) {
            tape.slice(cells)?;
        }
        Kept::state(&mut self.solvers[0].across, &self.layout.across, tape)
    }

    fn form(&self) -> String {
        let Layout {
            first,
            reach,
            strides,
            mirrors,
            ..
        } = self.layout;
        format!("{first:?} {reach} {strides:?} {mirrors:?}")
    }
}
