//! Passes the chunks through the stages of the work, each stage on a thread if there is one.

use super::LineSets;
use super::chunk::{Chunk, NONE};
use super::output::{Item, Pending};
use super::tally::Tally;
use super::tier::{LANES, Tier};
use crate::error::Result;
use crate::math::ones;
use crate::simd::Level;
use crate::simd::lanes::{Lanes, Vectorised};
use crate::solve::{Outlet, Run, wavefront};
use crate::table::{Flow, Stored, Tape, Values};

/// One step in the work on a chunk. It sees the chunks in order.
trait ChunkStage: Send {
    fn pass(&mut self, chunk: &mut Chunk) -> Result<()>;

    /// Tapes what it carries from one chunk to the next.
    fn exchange(&mut self, _tape: &mut Tape<'_>) -> Result<()> {
        Ok(())
    }
}

impl<F: Fn(&mut Chunk) -> Result<()> + Send> ChunkStage for F {
    fn pass(&mut self, chunk: &mut Chunk) -> Result<()> {
        self(chunk)
    }
}

/// A tally, and the work that it does.
struct Counting<'a, const BITS: usize>(Tally<'a, BITS>, fn(&mut Tally<'a, BITS>, &mut Chunk));

impl<const BITS: usize> ChunkStage for Counting<'_, BITS> {
    fn pass(&mut self, chunk: &mut Chunk) -> Result<()> {
        self.1(&mut self.0, chunk);
        Ok(())
    }

    fn exchange(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        self.0.exchange(tape)
    }
}

struct Sweeping(Tier, Level);

impl Vectorised for (&mut Tier, &mut Chunk) {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        self.0.solve::<V>(self.1);
    }
}

impl ChunkStage for Sweeping {
    fn pass(&mut self, chunk: &mut Chunk) -> Result<()> {
        self.1.vectorise((&mut self.0, chunk));
        Ok(())
    }

    fn exchange(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        self.0.exchange(tape)
    }
}

type Stages<'a> = Vec<Box<dyn ChunkStage + 'a>>;

impl LineSets<'_> {
    /// The stages that cut out a chunk and close the cells with no moves.
    fn preparers(&self) -> Stages<'_> {
        let mut stages: Stages<'_> = vec![Box::new(|chunk: &mut Chunk| self.cut(chunk))];
        if self.task.rules.misere {
            stages.extend(self.counting::<1>(0, Tally::close_terminal_cells));
        }
        if self.words.is_some() {
            stages.push(Box::new(value_closed_cells));
        }
        stages
    }

    fn solvers(&self) -> Stages<'_> {
        let most = self.task.rules.block.unwrap_or(0);
        let Some(words) = self.tier_words() else {
            return match count_bits(most) {
                1 => self.counting::<1>(most, Tally::solve),
                4 => self.counting::<4>(most, Tally::solve),
                12 => self.counting::<12>(most, Tally::solve),
                _ => self.counting::<64>(most.min(i64::MAX as u64), Tally::solve),
            };
        };
        let solver = |number: u64| {
            let (strip, first) = (number / self.tiers, (number % self.tiers * words) as usize);
            let tier = Tier::new(self, first..first + words as usize, strip);
            Box::new(Sweeping(tier, self.task.context.level())) as _
        };
        (0..self.strips.count * self.tiers).map(solver).collect()
    }

    /// A tally for each strip.
    fn counting<'a, const BITS: usize>(
        &'a self,
        most: u64,
        work: fn(&mut Tally<'a, BITS>, &mut Chunk),
    ) -> Stages<'a> {
        let stage = |strip| Box::new(Counting(Tally::new(self, most, strip), work)) as _;
        (0..self.strips.count).map(stage).collect()
    }

    fn chunks(&self) -> u64 {
        self.frame.volume.div_ceil(self.chunk_len)
    }

    pub(super) fn run<T: Item>(&self) -> Box<dyn Run + '_> {
        let mut stages = self.preparers();
        let preparers = stages.len();
        stages.extend(self.solvers());
        Box::new(LineSetsRun {
            kernel: self,
            stages,
            preparers,
            next: 0,
            unpushed: None,
            pending: Pending::<T>::new(&self.layout, 0),
        })
    }
}

struct LineSetsRun<'a, T> {
    kernel: &'a LineSets<'a>,
    /// The first so many are the preparers.
    stages: Stages<'a>,
    preparers: usize,
    /// The chunk to go on from, and the one before it if a rebuild ended within that.
    next: u64,
    unpushed: Option<Chunk>,
    pending: Pending<'a, T>,
}

impl<T: Item> Run for LineSetsRun<'_, T> {
    fn advance(&mut self, out: &mut Outlet<'_>) -> Result<Flow> {
        let kernel = self.kernel;
        if let Some(chunk) = self.unpushed.take() {
            self.pending.store(&chunk, out)?;
        }
        let meter = out.meter;
        self.next = wavefront::run(
            &mut self.stages,
            self.next..kernel.chunks(),
            Chunk::default,
            |(_, stage), (number, chunk)| {
                chunk.number = number;
                stage.pass(chunk)
            },
            |chunk| {
                kernel.task.context.proceed()?;
                meter.count_from(chunk.number * kernel.chunk_len, kernel.frame.volume);
                self.pending.store(chunk, out)?;
                Ok(out.flow())
            },
        )?;
        if self.next < kernel.chunks() {
            return Ok(Flow::Continue);
        }
        self.pending.push_before(kernel.layout.places, out)?;
        Ok(Flow::Stop)
    }

    fn state(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        debug_assert!(self.unpushed.is_none());
        tape.one(&mut self.next)?;
        self.pending.exchange(tape)?;
        self.stages.iter_mut().try_for_each(|it| it.exchange(tape))
    }

    fn form(&self) -> String {
        format!(
            "in {} tiers and {:?}",
            self.kernel.tiers, self.kernel.strips
        )
    }

    fn rebuilds_from(&self) -> Option<(Values, u64)> {
        let board = self.kernel.task.board;
        let step = if board.rows() > 1 {
            board.row_len()
        } else {
            64
        };
        self.kernel.on_board_only.then_some((T::KIND, step))
    }

    /// Passes the stored values through the stages, and solves the chunk in which they end.
    fn rebuild(&mut self, stored: &Stored) -> Result<()> {
        let (preparers, solvers) = self.stages.split_at_mut(self.preparers);
        let (pending, mut chunk) = (&mut self.pending, Chunk::default());
        pass(preparers, &mut chunk)?;
        T::each(stored, |items| {
            pending.replay(items);
            while chunk.number + 1 < self.kernel.chunks() && pending.covers(&chunk) {
                pending.load(&mut chunk);
                pass(solvers, &mut chunk)?;
                chunk.number += 1;
                pass(preparers, &mut chunk)?;
            }
            Ok(())
        })?;
        pending.forget();
        pass(solvers, &mut chunk)?;
        (self.next, self.unpushed) = (chunk.number + 1, Some(chunk));
        Ok(())
    }
}

/// Gives the closed cells of a chunk their Grundy values, and the others none.
fn value_closed_cells(chunk: &mut Chunk) -> Result<()> {
    chunk.values.clear();
    chunk.values.resize(chunk.segments.len() * LANES, NONE);
    for (segment, values) in chunk.segments.iter().zip(chunk.values.chunks_mut(LANES)) {
        ones(segment.exists & !segment.open)
            .for_each(|lane| values[lane] = (!segment.is_p >> lane & 1) as u32);
    }
    Ok(())
}

/// The words in a count that must tell `most` from more.
pub(super) fn count_bits(most: u64) -> u64 {
    [1, 4, 12]
        .into_iter()
        .find(|bits| most >> (bits - 1) == 0)
        .unwrap_or(64)
}

fn pass(stages: &mut [Box<dyn ChunkStage + '_>], chunk: &mut Chunk) -> Result<()> {
    stages.iter_mut().try_for_each(|stage| stage.pass(chunk))
}
