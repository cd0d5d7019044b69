//! A sink that turns any slabs into P-positions, for another sink.

use super::outcomes::Cursor;
use crate::error::Result;
use crate::game::Board;
use crate::simd::Level;
use crate::table::{Cell, Flow, Index, Sink, Slab, State, Way};

/// How many words of outcomes are listed at a time, which bounds the list.
const BATCH: usize = 1 << 9;

pub(crate) struct Listing<'a> {
    /// The board of the slabs, which is the flat one of `index` if they come packed.
    board: &'a Board,
    index: Option<&'a Index>,
    level: Level,
    cursor: Cursor,
    sink: &'a mut dyn Sink,
}

impl<'a> Listing<'a> {
    pub(crate) fn new(
        board: &'a Board,
        index: Option<&'a Index>,
        level: Level,
        sink: &'a mut dyn Sink,
    ) -> Self {
        let board = index.map_or(board, Index::flat);
        Self {
            board,
            index,
            level,
            cursor: Cursor::new(board, [0; 4]),
            sink,
        }
    }

    fn grundy<T: Cell>(&mut self, cells: &[T]) -> Result<Flow> {
        let mut words = Vec::new();
        self.cursor.zeros.find(self.level, cells, &mut words);
        self.outcomes(&words)
    }

    fn outcomes(&mut self, words: &[u64]) -> Result<Flow> {
        for words in words.chunks(BATCH) {
            let mut listed = Vec::new();
            self.cursor.rows.list(self.level, words, &mut listed);
            if let (Some(index), Some(&first)) = (self.index, listed.first()) {
                let mut walk = index.walk(first);
                for place in std::mem::take(&mut listed) {
                    walk.seek(place);
                    listed.extend_from_slice(walk.position());
                }
            }
            if self.sink.push(Slab::Positions(&listed))? == Flow::Stop {
                return Ok(Flow::Stop);
            }
        }
        Ok(Flow::Continue)
    }
}

impl Sink for Listing<'_> {
    fn push(&mut self, slab: Slab<'_>) -> Result<Flow> {
        match slab {
            Slab::Grundy8(cells) => self.grundy(cells),
            Slab::Grundy16(cells) => self.grundy(cells),
            Slab::Grundy32(cells) => self.grundy(cells),
            Slab::Outcomes(words) => self.outcomes(words),
            Slab::Positions(_) => self.sink.push(slab),
        }
    }

    fn extent(&self) -> (u64, u64) {
        match self.cursor.rows.positions() {
            0 => self.sink.extent(),
            positions => (positions, self.board.cells()),
        }
    }

    fn wants_state(&mut self) -> bool {
        self.sink.wants_state()
    }

    fn exchange(&mut self, way: Way, form: &str, state: &mut State<'_>) -> Result<bool> {
        self.sink
            .exchange(way, &format!("listed {form}"), &mut |tape| {
                let mut numbers = self.cursor.numbers();
                tape.slice(&mut numbers)?;
                self.cursor = Cursor::new(self.board, numbers);
                state(tape)
            })
    }
}
