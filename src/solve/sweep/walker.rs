//! One thread's walk through the layers. Threads take them in turn, each a little behind the one before.
//!
//! On two axes a layer is one row, so a thread takes a band of them and goes through it strip by strip.
//! For a lone heap it lists the options that lie far back while the layers before its own are solved.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU32};
use std::thread;

use bytemuck::Zeroable;

use super::constants::{Constants, settled};
use super::form::Span;
use super::grid::{OVERRUN, View};
use super::kind::{Kind, ZERO};
use super::layout::{BAND, Layout};
use super::lockstep::Records;
use super::masks::Masks;
use super::output::Output;
use super::progress::{IDLE, Progress};
use super::row::{Row, Solver};
use super::scanner::Scanner;
use super::searches::Searches;
use super::sources::Kept;
use super::unmoves::{Marker, Unmoves};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::machine::Bytes;
use crate::solve::pipeline::lock;
use crate::solve::{Outlet, Task};
use crate::table::{Cell, Flow};

/// What a layer's progress shows once all of it is solved, and once it is pushed too.
const SOLVED: i64 = PUSHED - 1;
const PUSHED: i64 = u32::MAX as i64;

/// What the threads share.
pub(super) struct Team<'a, 'o, K: Kind> {
    pub task: Task<'a>,
    pub layout: &'a Layout,
    /// The first layer of this round, and the first that no thread has taken.
    pub first: i64,
    pub next: AtomicI64,
    pub top: AtomicU32,
    /// Each has the number of a turn, and below it how many values of the second coordinate are done.
    pub progress: Vec<Progress>,
    pub unmoves: &'a Unmoves,
    pub pausing: AtomicBool,
    pub halted: AtomicBool,
    pub output: Mutex<(&'a mut Output<K>, &'a mut Outlet<'o>)>,
}

pub(super) struct Walker<'t, 'a, 'o, K: Kind> {
    team: &'t Team<'a, 'o, K>,
    solver: &'t mut Solver<K>,
    scanner: Scanner<'t>,
    view: View<'t, K::Cell>,
    /// The number of its layers among those that the threads take, from 1.
    turn: usize,
    /// How far the turn before was when it was last looked at.
    ahead: i64,
    /// The columns to solve. The first of a band reaches as far back as [`Span::ALL`].
    strip: Span,
    /// The columns before this are copied already.
    reflected: i64,
    /// The last layer before its own.
    known: i64,
}

/// Halts the team if its thread ends early, so that no other waits for ever.
struct Halt<'t>(&'t AtomicBool);

impl Drop for Halt<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl<'t, 'a, 'o, K: Kind> Walker<'t, 'a, 'o, K> {
    pub fn new(
        team: &'t Team<'a, 'o, K>,
        solver: &'t mut Solver<K>,
        mut scanner: Scanner<'t>,
        view: View<'t, K::Cell>,
    ) -> Self {
        let (room, width) = (team.layout.mask_bytes(), team.layout.row_len());
        scanner.masks = Some(Masks::new(room as usize, width as usize).into());
        let room = team.layout.record_bytes() as usize;
        scanner.records = Records::new(room, width as i64, team.layout.strides[0]);
        scanner.searches = Searches::new(team.layout.search_bytes());
        Self {
            team,
            solver,
            scanner,
            view,
            turn: 0,
            ahead: 0,
            strip: Span::ALL,
            reflected: 0,
            known: 0,
        }
    }

    pub fn run(mut self, is_first: bool) -> Result<()> {
        let (team, layout) = (self.team, self.team.layout);
        let (halt, domain) = (Halt(&team.halted), layout.span(0, &self.scanner.slots));
        if layout.sides.len() == 2 {
            self.solver.open(layout, domain, &self.scanner.slots);
        }
        while !team.pausing.load(Relaxed) {
            // The far options of a lone heap are listed before the marks for it are made.
            let is_alone = !layout.far.is_empty() && !team.unmoves.are_over();
            if is_alone && !is_first {
                if !team.is_at_work() {
                    break;
                }
                thread::sleep(IDLE);
                continue;
            }
            // All turns are then solved but for one of each other thread.
            let first = team.next.fetch_add(layout.batch, AcqRel);
            let layers = first..layout.sides[0].min(first + layout.batch);
            if layers.is_empty() {
                break;
            }
            self.ahead = if first == team.first || layout.threads == 1 {
                PUSHED
            } else {
                0
            };
            self.turn = ((first - team.first) / layout.batch) as usize + 1;
            (self.reflected, self.known) = (0, first - 1);
            if layout.shares_constants {
                self.recall(layers.clone())?;
            }
            if !is_alone && !layout.far.is_empty() {
                self.prepare(Span::new(layers.start, layers.end - 1).and(domain))?;
            }
            if layout.in_lockstep {
                self.heaps(&layers, domain)?;
            } else if layout.has_strips() {
                self.strips(&layers, domain)?;
            } else {
                self.layers(&layers, domain)?;
            }
            self.wait(SOLVED)?;
            self.publish(SOLVED);
            self.wait(PUSHED)?;
            self.push(layers)?;
            self.publish(PUSHED);
        }
        std::mem::forget(halt);
        Ok(())
    }

    /// Lists the far options of some `heaps`, and waits for those before them.
    fn prepare(&mut self, heaps: Span) -> Result<()> {
        let (team, layout) = (self.team, self.team.layout);
        let depth = layout.depth(team.top.load(Relaxed));
        for heap in heaps.each() {
            team.task.context.proceed()?;
            self.scanner.slots[0] = heap;
            (self.solver).prepare(layout, (depth, team.unmoves), &mut self.scanner, &self.view);
        }
        self.wait(SOLVED)
    }

    /// Has all threads solve those cells of some `layers` whose constant sets are known.
    fn recall(&mut self, layers: Range<i64>) -> Result<()> {
        let constants = Constants {
            layout: self.team.layout,
            lines: &self.solver.across,
            top: self.team.top.load(Relaxed),
        };
        let top = constants.prepare(layers, &mut self.view);
        self.note(top, constants.top)
    }

    /// How many layers are sure to be solved when a thread takes these.
    fn solved_before(&self, layers: &Range<i64>) -> i64 {
        let others = (self.team.layout.threads as i64 - 1) * self.team.layout.batch;
        self.team.first.max(layers.start - others)
    }

    /// Solves some heaps of a lone one in lockstep.
    fn heaps(&mut self, layers: &Range<i64>, domain: Span) -> Result<()> {
        let (team, layout) = (self.team, self.team.layout);
        team.task.context.proceed()?;
        let heaps = Span::new(layers.start, layers.end - 1).and(domain);
        if heaps.is_empty() {
            return Ok(());
        }
        let solved = self.solved_before(layers);
        let known = team.top.load(Relaxed);
        let wait = || {
            team.wait(self.turn, &mut self.ahead, SOLVED)?;
            Ok(team.top.load(Relaxed))
        };
        let (scanner, view) = (&mut self.scanner, &mut self.view);
        let top =
            (self.solver).solve_heaps(layout, (heaps, solved), (known, wait), scanner, view)?;
        self.note(top, known)
    }

    /// Solves a band of rows, a strip at a time.
    fn strips(&mut self, layers: &Range<i64>, domain: Span) -> Result<()> {
        let (team, layout) = (self.team, self.team.layout);
        let rows = Span::new(layers.start, layers.end - 1);
        let solved = rows.and(domain).each().map(|row| {
            let slots = &[row; _];
            layout.solved(1, layout.span(1, slots), slots)
        });
        let solved = solved.fold(Span::NONE, Span::hull);
        let (width, depth) = (layout.strip(solved.len() as i64), || {
            layout.depth(team.top.load(Relaxed))
        });
        let mut first = solved.first.max(0);
        self.strip = Span::ALL;
        if layout.mirrors[1] {
            self.reflect(layers, self.solved_before(layers));
        }
        loop {
            self.strip.last = (first + width).max(layers.end * i64::from(layout.mirrors[1])) - 1;
            self.wait(SOLVED.min(self.strip.last + 1 + OVERRUN as i64))?;
            let strip = [rows, self.strip.and(solved)];
            Kept::take_copies(&mut self.solver.across, &layout.across, strip, depth());
            self.layers(layers, domain)?;
            Kept::return_copies(&mut self.solver.across, &layout.across, depth());
            first = self.strip.last + 1;
            if first > solved.last {
                return Ok(());
            }
            self.publish(first);
            self.strip.first = first;
        }
    }

    fn layers(&mut self, layers: &Range<i64>, domain: Span) -> Result<()> {
        if self.team.layout.mirrors == [false, true] && self.is_first_strip() {
            self.reflect(layers, layers.start);
        }
        let mut left = layers.clone();
        loop {
            left.start += self.pass_marked(&left);
            match left.next() {
                Some(layer) => self.layer(layer, domain.holds(layer))?,
                None => return Ok(()),
            }
        }
    }

    /// Gives their outcome to as many of the first `heaps` of a lone one as un-moves have won.
    #[inline]
    fn pass_marked(&mut self, heaps: &Range<i64>) -> i64 {
        let (unmoves, is_lone) = (self.team.unmoves, self.team.layout.strides[0] == 1);
        if !(is_lone && unmoves.settle_cells) || self.solver.is_prepared() {
            return 0;
        }
        let [marked, won] = [ZERO, ZERO + 1].map(K::Cell::truncate);
        let cells = (self.view).write(heaps.start as usize, heaps.clone().count());
        let whole = cells.as_chunks().0.iter();
        let whole = 16 * whole.take_while(|&&it| it == [marked; 16]).count();
        let count = whole
            + cells[whole..]
                .iter()
                .take_while(|&&it| it == marked)
                .count();
        cells[..count].fill(won);
        self.solver.debt -= unmoves.allowance * count as i64;
        count as i64
    }

    #[inline]
    fn is_first_strip(&self) -> bool {
        self.strip.first == Span::ALL.first
    }

    /// On two axes, copies the mirror images up to the column `end` for all of `layers` at once, which reads whole lines of the cache.
    fn reflect(&mut self, layers: &Range<i64>, end: i64) {
        let (first, len) = (layers.start as usize, layers.clone().count());
        let stride = self.team.layout.strides[0] as usize;
        let mut square = [[K::Cell::zeroed(); BAND]; BAND];
        for corner in (self.reflected as usize..end as usize).step_by(BAND) {
            let width = BAND.min(end as usize - corner);
            for (line, row) in square.iter_mut().zip(corner..corner + width) {
                line[..len].copy_from_slice(self.view.read(row * stride + first, len));
            }
            for place in 0..len {
                let start = (first + place) * stride + corner;
                let cells = self.view.write(start, width).iter_mut();
                (cells.zip(&square)).for_each(|(cell, line)| *cell = line[place % BAND]);
            }
        }
        self.reflected = end;
    }

    #[inline]
    fn layer(&mut self, layer: i64, is_in_domain: bool) -> Result<()> {
        let (layout, address) = (self.team.layout, layer * self.team.layout.strides[0]);
        self.view.seek(address);
        self.scanner.slots[0] = layer;
        if layer >= layout.held && self.is_first_strip() && !layout.shares_constants {
            layout.each_stretch(layer - layout.held, &mut |address, len| {
                let place = self.view.place(address + layout.held * layout.strides[0]);
                self.view.write(place, len).fill(K::Cell::zeroed());
                Ok::<_, Error>(())
            })?;
        }
        let solve = |walker: &mut Self| match layout.sides.len() {
            _ if !is_in_domain => Ok(()),
            2 => walker.row(address),
            _ => walker.block(1, address),
        };
        if layout.twice {
            solve(self)?;
            self.solver.forget(layout);
        }
        solve(self)
    }

    /// Solves the cells from `address` on whose coordinates before `axis` are in the slots.
    fn block(&mut self, axis: usize, address: i64) -> Result<()> {
        let (layout, slots) = (self.team.layout, &self.scanner.slots);
        let (span, before, stride) = (
            layout.span(axis, slots),
            slots[axis - 1],
            layout.strides[axis],
        );
        let (solved, is_plane) = (
            layout.solved(axis, span, slots),
            axis + 2 == layout.sides.len(),
        );
        if is_plane {
            self.solver.open(layout, solved, slots);
        }
        // The layer before must be past all that a vector can read, and further for a mirror image.
        let lag = 2 + OVERRUN as i64 / stride;
        for x in span.each() {
            let here = address + x * stride;
            self.scanner.slots[axis] = x;
            if axis == 1 {
                self.wait(x + lag)?;
            }
            if !solved.holds(x) {
                let image = here - (before - x) * (layout.strides[axis - 1] - stride);
                self.view
                    .copy(image as usize, here as usize, stride as usize);
                self.mark(axis + 1, here);
            } else if is_plane {
                self.row(here)?;
            } else {
                self.block(axis + 1, here)?;
            }
            if axis == 1 {
                self.publish(x + 1);
            }
        }
        Ok(())
    }

    #[inline]
    fn row(&mut self, address: i64) -> Result<()> {
        let (team, layout, slots) = (self.team, self.team.layout, &self.scanner.slots);
        team.task.context.proceed()?;
        let column = layout.sides.len() - 1;
        let (span, before) = (layout.span(column, slots), slots[column - 1]);
        let solved = layout.solved(column, span, slots);
        let images = match self.is_first_strip() {
            true => Span::new(self.reflected, solved.first - 1).and(span),
            false => Span::NONE,
        };
        if !images.is_empty() {
            let stride = layout.strides[column - 1];
            let first = address - (before - images.first) * stride + before;
            let to = (address + images.first) as usize;
            (self.view).copy_spaced((first as usize, stride as usize), to, images.len());
        }
        let solved = solved.and(self.strip);
        if solved.is_empty() {
            self.mark(column, address);
            return Ok(());
        }
        if layout.shares_constants
            && let done = settled(layout, self.known, &self.scanner.slots).and(solved)
            && !done.is_empty()
        {
            let ends = [
                Span::new(solved.first, done.first - 1),
                Span::new(done.last + 1, solved.last),
            ];
            let mut ends = ends.into_iter().filter(|it| !it.is_empty());
            return ends.try_for_each(|it| self.solve(address, it.first, it));
        }
        self.solve(address, span.first, solved)
    }

    /// Solves some columns of the row at `address`, which begins with the `first`.
    #[inline]
    fn solve(&mut self, address: i64, first: i64, solved: Span) -> Result<()> {
        let (team, layout) = (self.team, self.team.layout);
        let known = team.top.load(Relaxed);
        let row = Row {
            address,
            first,
            solved,
            depth: layout.depth(known),
        };
        let row = (row, team.unmoves);
        let top = (self.solver).solve(layout, row, &mut self.scanner, &mut self.view);
        self.mark(layout.sides.len() - 1, address);
        self.note(top, known)
    }

    /// Makes the un-moves of what [`Self::block`] would solve in this strip.
    #[inline]
    fn mark(&mut self, axis: usize, address: i64) {
        if !self.team.unmoves.are_over() {
            let mut marker = Marker {
                unmoves: self.team.unmoves,
                layout: self.team.layout,
                scanner: &mut self.scanner,
                view: &mut self.view,
                debt: &mut self.solver.debt,
                unsolved: address,
            };
            marker.block(axis, address, self.strip);
        }
    }

    /// Takes in a bound on the cells that were just solved, where the one before was `known`.
    #[inline]
    fn note(&self, top: u32, known: u32) -> Result<()> {
        let (team, layout) = (self.team, self.team.layout);
        if self.scanner.budget.is_halted {
            return Err(interrupted());
        }
        if top > known {
            team.top.fetch_max(top, Relaxed);
            let (needed, limit) = (layout.memory(layout.depth(top)), team.task.context.memory());
            if i64::from(top) > layout.largest + 64 && needed > limit {
                let lack = format!(
                    "the values have grown to need {}, which is more than the memory limit",
                    Bytes(needed)
                );
                return Err(Error::limit(lack).advise("; raise {}", [Remedy::Memory]));
            }
        }
        Ok(())
    }

    fn push(&mut self, layers: Range<i64>) -> Result<()> {
        let layout = self.team.layout;
        let mut guard = match layout.streams {
            true => lock(&self.team.output),
            // A spare thread may be pushing.
            false if let Ok(guard) = self.team.output.try_lock() => guard,
            false => return Ok(()),
        };
        let (output, out) = &mut *guard;
        if layout.streams {
            output.layers(layout, layers, &self.view, out)?;
        } else {
            let parts = if layout.has_constants { 3 } else { 1 };
            (out.meter).count_from(layers.end as u64, parts * layout.sides[0] as u64);
        }
        self.team
            .pausing
            .fetch_or(out.flow() == Flow::Stop, Relaxed);
        Ok(())
    }

    #[inline]
    fn publish(&self, done: i64) {
        if self.team.layout.threads > 1 {
            let (progress, turn) = self.team.progress(self.turn);
            progress.raise(turn + done as u64);
        }
    }

    #[inline]
    fn wait(&mut self, done: i64) -> Result<()> {
        self.team.wait(self.turn, &mut self.ahead, done)
    }
}

impl<K: Kind> Team<'_, '_, K> {
    /// Whether it will take more layers in this round.
    pub fn is_at_work(&self) -> bool {
        let has_more = self.next.load(Relaxed) < self.layout.sides[0];
        has_more && !self.pausing.load(Relaxed) && !self.halted.load(Relaxed)
    }

    fn progress(&self, turn: usize) -> (&Progress, u64) {
        let all = &self.progress;
        (&all[turn % all.len()], (turn as u64) << 32)
    }

    /// Waits until the one before this `turn`, which was last seen so far `ahead`, has come as far as `done`.
    #[inline]
    fn wait(&self, turn: usize, ahead: &mut i64, done: i64) -> Result<()> {
        if *ahead < done {
            let (progress, turn) = self.progress(turn - 1);
            let count = progress.wait(turn + done as u64, &self.halted);
            *ahead = (count.ok_or_else(interrupted)? - turn) as i64;
        }
        Ok(())
    }
}

fn interrupted() -> Error {
    Error::new(ErrorKind::Interrupted, "interrupted")
}
