//! Holds a kernel to the reference solver.

use std::collections::BTreeSet;
use std::io::Read;

use super::reference::Reference;
use crate::context::Context;
use crate::error::Result;
use crate::game::{Board, Game};
use crate::shape::Shape;
use crate::simd::Level;
use crate::solve::{Candidate, Planner, Task, drive};
use crate::table::{Dtype, Flow, Layout, Sink, Slab, State, Stored, Tape, Values, Way};

const MISSING: u32 = u32::MAX;

/// Asserts that `planner` takes the game and gives the reference solver's values: on one thread at
/// every vector level, on several, and resumed part of the way from its values or its state.
#[track_caller]
pub(crate) fn assert_agrees(text: &str, bounds: &[u64], values: Values, planner: Planner) {
    let game = Game::parse(text).unwrap_or_else(|error| panic!("{error}"));
    let board = Board::new(bounds, game.rules().heaps).unwrap();
    let kind = if values.has_numbers() {
        values
    } else {
        Values::Grundy
    };
    let expected =
        reference_table(&game, &board, kind).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let mut rng = fastrand::Rng::with_seed(board.cells());
    let (best, stored) = (Level::detect(), rng.usize(..=expected.len()));
    let fresh = Level::available().map(|level| (level, 1, 0));
    let others = [(best, 3, 0), (best, 2, stored)];
    for (level, threads, stored) in fresh.chain(others) {
        let context = Context::default().with_level(level).with_threads(threads);
        let about =
            format!("{values} on {board}, {level:?}, {threads} threads, {stored} stored:\n{text}");
        let task = Task::new(game.rules(), &board, values, &context);
        assert_gives(task, &planner, &expected, stored, &about);
    }
}

/// Runs a kernel that finds the first `stored` of the `expected` values stored. If it keeps its
/// state on the way, it is run again from one such, on other threads if the state allows.
#[track_caller]
pub(crate) fn assert_gives(
    task: Task<'_>,
    planner: &dyn for<'a> Fn(Task<'a>, &Shape<'_>) -> Candidate<'a>,
    expected: &[u32],
    stored: usize,
    about: &str,
) {
    let solve = |task: Task<'_>, sink: &mut dyn Sink| {
        let kernel =
            planner(task, &Shape::of(task.rules)).unwrap_or_else(|why| panic!("{why:?}: {about}"));
        drive(&*kernel, task, sink)
    };
    assert_fills((task, task.board), &solve, expected, stored, about);
}

/// The same for any way to `solve` the task, whose slabs are those of `board`.
#[track_caller]
pub(crate) fn assert_fills(
    (task, board): (Task<'_>, &Board),
    solve: &dyn Fn(Task<'_>, &mut dyn Sink) -> Result<()>,
    expected: &[u32],
    stored: usize,
    about: &str,
) {
    let run = |task: Task<'_>, sink: &mut Collector<'_>, how: &str| {
        let fault = match solve(task, sink) {
            Ok(()) => sink.difference(expected),
            Err(error) => Some(error.to_string()),
        };
        assert_eq!(fault, None, "{how}{about}");
    };
    let mut sink = Collector::new(board, task.values, &expected[..stored]);
    sink.rng = Some(fastrand::Rng::with_seed((expected.len() + stored) as u64));
    run(task, &mut sink, "");
    if let Some(kept) = sink.kept {
        let other = task.context.clone().with_threads(1 + stored % 3);
        let restored = [&other, task.context].into_iter().any(|context| {
            let mut sink = Collector::new(board, task.values, &[]);
            sink.kept = Some(kept.clone());
            run(Task { context, ..task }, &mut sink, "from its state, ");
            sink.kept.is_none()
        });
        assert!(restored, "the kernel ignores its state; {about}");
    }
}

/// The Grundy values in table order, with `u32::MAX` where no position exists.
pub(crate) fn reference_values(game: &Game, board: &Board) -> Result<Vec<u32>> {
    reference_table(game, board, Values::Grundy)
}

/// The same for any kind of numbers.
pub(crate) fn reference_table(game: &Game, board: &Board, values: Values) -> Result<Vec<u32>> {
    let context = Context::default().with_memory(1 << 30);
    let mut sink = Collector::new(board, values, &[]);
    let task = Task::new(game.rules(), board, values, &context);
    match game.is_loopy() {
        true => drive(&super::loopy::Reference(task), task, &mut sink),
        false => drive(&Reference(task, None), task, &mut sink),
    }?;
    Ok(sink.cells)
}

/// A sink that keeps what it is given, and holds the kernel to the rules for slabs.
pub(crate) struct Collector<'a> {
    board: &'a Board,
    values: Values,
    /// The Grundy values that an interrupted run is taken to have stored.
    stored: &'a [u32],
    /// Grundy values, or 0 for P and 1 for N.
    pub cells: Vec<u32>,
    /// The places of the P-positions, if the kernel lists them.
    listed: Vec<u64>,
    /// Picks the moments to ask for the kernel's state, if there are to be any.
    rng: Option<fastrand::Rng>,
    kept: Option<Kept>,
}

/// A kernel's state, and what it had pushed by then.
#[derive(Clone)]
struct Kept {
    form: String,
    tape: Vec<u8>,
    pushed: (Vec<u32>, Vec<u64>),
}

impl<'a> Collector<'a> {
    pub(crate) fn new(board: &'a Board, values: Values, stored: &'a [u32]) -> Self {
        Self {
            board,
            values,
            stored,
            cells: Vec::new(),
            listed: Vec::new(),
            rng: None,
            kept: None,
        }
    }

    /// The first way in which what was pushed differs from these Grundy values.
    pub(crate) fn difference(&self, expected: &[u32]) -> Option<String> {
        let cells = if self.values == Values::PList && self.cells.is_empty() {
            let listed: BTreeSet<_> = self.listed.iter().collect();
            &(0..self.board.cells())
                .map(|place| u32::from(!listed.contains(&place)))
                .collect()
        } else {
            &self.cells
        };
        let stored = |value: u32| {
            if self.values.has_numbers() {
                value
            } else {
                value.min(1)
            }
        };
        match cells
            .iter()
            .zip(expected)
            .position(|(&found, &wanted)| stored(found) != stored(wanted))
        {
            Some(place) => Some(format!(
                "{:?} is {}, not {}",
                self.board.position(place as u64),
                expected[place],
                cells[place]
            )),
            None => (cells.len() != expected.len())
                .then(|| format!("{} positions came, not {}", cells.len(), expected.len())),
        }
    }
}

impl Sink for Collector<'_> {
    fn push(&mut self, slab: Slab<'_>) -> Result<Flow> {
        let widen = |value: u32, marker: u32| if value == marker { MISSING } else { value };
        match slab {
            Slab::Grundy8(values) => self
                .cells
                .extend(values.iter().map(|&value| widen(value.into(), 0xff))),
            Slab::Grundy16(values) => self
                .cells
                .extend(values.iter().map(|&value| widen(value.into(), 0xffff))),
            Slab::Grundy32(values) => self.cells.extend(values),
            Slab::Outcomes(words) => {
                assert_ne!(
                    self.values,
                    Values::Grundy,
                    "outcomes cannot make a Grundy table"
                );
                for word in words {
                    let left =
                        self.board.row_len() - self.cells.len() as u64 % self.board.row_len();
                    self.cells
                        .extend((0..left.min(64)).map(|bit| (!word >> bit & 1) as u32));
                }
            }
            Slab::Positions(coordinates) => {
                assert_eq!(self.values, Values::PList, "positions make only a P-list");
                for position in coordinates.chunks(self.board.heaps()) {
                    assert!(
                        self.board.contains(position),
                        "{position:?} is off the board"
                    );
                    let place = self.board.index(position);
                    assert!(
                        self.listed.last() < Some(&place),
                        "{position:?} is out of order"
                    );
                    self.listed.push(place);
                }
            }
        }
        Ok(Flow::Continue)
    }

    fn stored(&mut self, kind: Values, step: u64) -> Result<Option<Stored>> {
        if !Stored::serves(self.values, kind) || self.stored.is_empty() {
            return Ok(None);
        }
        let (board, cells) = (self.board, self.stored);
        let mut layout = Layout::narrowest(self.values, board);
        let bytes: Vec<u8> = match self.values {
            Values::Grundy | Values::Remoteness | Values::Suspense | Values::Results => {
                layout.dtype = Dtype::Uint32;
                bytemuck::cast_slice(cells).to_vec()
            }
            Values::Outcome => {
                let byte = |it: &[u32]| it.iter().rfold(0, |bits, &g| bits << 1 | u8::from(g == 0));
                let (row_len, len) = (board.row_len() as usize, cells.len());
                let rows = cells[..len - len % row_len % 8].chunks(row_len);
                rows.flat_map(|row| row.chunks(8).map(byte)).collect()
            }
            Values::PList => {
                let places = (0..).zip(cells).filter(|(_, value)| **value == 0);
                let coordinates = places.flat_map(|(place, _)| board.position(place));
                coordinates.flat_map(|x| (x as u32).to_le_bytes()).collect()
            }
        };
        let stored = Stored::in_memory(layout, bytes, (kind, step), &Context::default())?;
        match kind {
            Values::PList => stored.each_listed(|it| self.push(Slab::Positions(it)).map(drop))?,
            // What the kernel reads back is held to the same values by what it then pushes.
            _ => {
                self.cells = cells[..stored.positions() as usize].to_vec();
            }
        }
        Ok(Some(stored))
    }

    fn wants_state(&mut self) -> bool {
        self.rng.as_mut().is_some_and(fastrand::Rng::bool)
    }

    fn exchange(&mut self, way: Way, form: &str, state: &mut State<'_>) -> Result<bool> {
        if way == Way::Keep {
            let mut tape = Vec::new();
            state(&mut Tape::new(&mut |bytes| {
                tape.extend_from_slice(bytes);
                Ok(())
            }))?;
            assert_eq!(Tape::size_of(state)?, tape.len() as u64);
            let (form, pushed) = (form.into(), (self.cells.clone(), self.listed.clone()));
            self.kept = Some(Kept { form, tape, pushed });
            // The later a state is, the less a fault in it shows.
            self.rng.take_if(|rng| rng.bool());
            return Ok(true);
        }
        let Some(kept) = self.kept.take_if(|kept| kept.form == form) else {
            return Ok(false);
        };
        let mut tape = &kept.tape[..];
        state(&mut Tape::new(&mut |bytes| Ok(tape.read_exact(bytes)?)))?;
        assert!(tape.is_empty(), "the kernel keeps more than it restores");
        (self.cells, self.listed) = kept.pushed;
        Ok(true)
    }
}
