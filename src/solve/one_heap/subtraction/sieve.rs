//! Outcomes of a subtraction game, by a sieve.
//!
//! The least heap that is not marked is P, and it marks every heap that can move to it. N-positions
//! cost nothing, and a P-position, or a word of several, costs one step for each amount. If the set is dense, each
//! costs one for each word of its bitmap instead. Memory is one bit for each heap within the largest amount.

use super::SLAB_STEPS;
use crate::error::Result;
use crate::math::ones;
use crate::shape::one_heap::{OneHeap, solve_as_written};
use crate::solve::jumps::{Settler, short_jumps};
use crate::solve::{Kernel, Outlet, Run, Task};
use crate::table::{Flow, Slab, Stored, Tape, Values};

/// The most words in a slab: they stay in the nearest cache.
const SLAB_WORDS: usize = 1 << 12;

pub(super) struct SubtractionSieve<'a> {
    task: Task<'a>,
    shape: OneHeap,
    max: usize,
    /// The number of words in the bitmap of the amounts up to `max`.
    span: usize,
}

enum Set {
    Listed(Vec<usize>),
    /// With a word of zeros at either end.
    Bitmap(Vec<u64>),
}

struct SubtractionSieveRun<'a> {
    kernel: &'a SubtractionSieve<'a>,
    /// A bit for each amount below a word, and the other amounts.
    short: u64,
    set: Set,
    settler: Settler,
    /// The word to go on from.
    word: usize,
    /// The last words before it, until they have left their marks.
    earlier: Option<Vec<u64>>,
    /// The marks of the words from `base` on.
    base: usize,
    marks: Vec<u64>,
}

impl<'a> SubtractionSieve<'a> {
    pub(super) fn new(task: Task<'a>, mut shape: OneHeap) -> Self {
        let max = task.board.max()[0] as usize;
        shape.takes.retain_mut(|run| {
            run.end = run.end.min(max + 1);
            run.start <= max
        });
        let span = shape.takes.last().map_or(0, |run| run.end) / 64 + 1;
        Self {
            task,
            shape,
            max,
            span,
        }
    }

    fn amounts(&self) -> impl Iterator<Item = usize> + Clone {
        self.shape.takes.iter().cloned().flatten()
    }

    fn set(&self) -> Set {
        let amounts = self.amounts().skip_while(|&amount| amount < 64);
        // A vector handles several words of the bitmap in the time of one listed amount.
        if amounts.clone().nth(self.span / 4 + 4).is_none() {
            return Set::Listed(amounts.collect());
        }
        let mut words = vec![0; self.span + 2];
        amounts.for_each(|amount| words[1 + amount / 64] |= 1 << (amount % 64));
        Set::Bitmap(words)
    }

    /// How many words of marks are kept from `base` on. They end with the board.
    fn room(&self, base: usize) -> usize {
        (2 * self.span + SLAB_WORDS + 2).min(self.max / 64 + 1 - base)
    }

    /// The heaps of a word that are N because they have no move.
    fn stuck(&self, word: usize) -> u64 {
        let least = self.shape.takes.first().map_or(usize::MAX, |run| run.start);
        let stuck = if self.task.rules.misere {
            least.saturating_sub(64 * word)
        } else {
            0
        };
        !u64::MAX.unbounded_shl(stuck.min(64) as u32)
    }
}

impl Kernel for SubtractionSieve<'_> {
    fn name(&self) -> &'static str {
        "subtraction sieve"
    }

    fn gives(&self) -> &'static [Values] {
        &[Values::Outcome, Values::PList]
    }

    fn memory(&self) -> u64 {
        (8 * (5 * self.span + 3 * SLAB_WORDS) + 16 * self.shape.takes.len()) as u64 + Settler::BYTES
    }

    fn state(&self) -> u64 {
        8 * self.room(0) as u64
    }

    /// With `k` amounts, about one heap in the square root of `k` is P in the well-known games.
    fn work(&self) -> f64 {
        let amounts: usize = self.shape.takes.iter().map(ExactSizeIterator::len).sum();
        let steps = amounts.min(self.span / 4 + 4) as f64;
        self.max as f64 * (2.0 + steps / (3 * amounts.isqrt() + 1) as f64)
    }

    fn start(&self) -> Box<dyn Run + '_> {
        Box::new(SubtractionSieveRun {
            kernel: self,
            short: short_jumps(self.amounts()),
            set: self.set(),
            settler: Settler::default(),
            word: 0,
            earlier: Some(Vec::new()),
            base: 0,
            marks: Vec::new(),
        })
    }
}

impl SubtractionSieveRun<'_> {
    /// Pushes the heaps whose moves are irregular, and makes the marks of all before the next word.
    fn begin(&mut self, mut earlier: Vec<u64>, out: &mut Outlet<'_>) -> Result<()> {
        let SubtractionSieve {
            task, shape, max, ..
        } = self.kernel;
        let irregular = shape.settled.min(max + 1).div_ceil(64);
        if self.word < irregular {
            let (mut values, len) = (Vec::new(), (64 * irregular).min(max + 1));
            solve_as_written(task.rules, &mut values, len, task.context)?;
            let word = |values: &[u32]| {
                (values.iter()).rfold(0, |word, &value| word << 1 | u64::from(value == 0))
            };
            earlier = values.chunks(64).map(word).collect();
            out.push(Slab::Outcomes(&earlier[self.word..]))?;
            self.word = irregular;
        }
        (self.base, self.marks) = (self.word, vec![0; self.kernel.room(self.word)]);
        for (back, &lost) in (1..).zip(earlier.iter().rev()) {
            task.context.proceed()?;
            task.context.level().run(
                #[inline(always)]
                || self.set.mark(&mut self.marks, back, lost),
            );
        }
        if let (Some(marks), Some(&lost)) = (self.marks.first_mut(), earlier.last()) {
            ones(self.short).for_each(|amount| *marks |= lost >> (64 - amount));
        }
        Ok(())
    }
}

impl Run for SubtractionSieveRun<'_> {
    fn advance(&mut self, out: &mut Outlet<'_>) -> Result<Flow> {
        if let Some(earlier) = self.earlier.take() {
            self.begin(earlier, out)?;
        }
        let (kernel, set, end) = (self.kernel, &self.set, self.kernel.max / 64 + 1);
        if self.word - self.base >= kernel.span {
            self.marks.drain(..self.word - self.base);
            self.base = self.word;
            self.marks.resize(kernel.room(self.base), 0);
        }
        let (first, marks) = (self.word, &mut self.marks[self.word - self.base..]);
        let (mut slab, mut steps) = (Vec::with_capacity(SLAB_WORDS), 0);
        kernel.task.context.level().run(
            #[inline(always)]
            || {
                while slab.len() < SLAB_WORDS.min(end - first) && steps < SLAB_STEPS {
                    let marks = &mut marks[slab.len()..];
                    let free = !(kernel.stuck(first + slab.len()) | marks[0]);
                    let [lost, later] = self.settler.settle(self.short, free);
                    if let Some(next) = marks.get_mut(1) {
                        *next |= later;
                    }
                    steps += set.mark(marks, 0, lost);
                    slab.push(lost);
                }
            },
        );
        self.word += slab.len();
        out.push(Slab::Outcomes(&slab))?;
        Ok(Flow::stop_if(self.word == end))
    }

    fn state(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        self.earlier = None;
        tape.one(&mut self.word)?;
        tape.one(&mut self.base)?;
        tape.vec(&mut self.marks)
    }

    fn rebuilds_from(&self) -> Option<(Values, u64)> {
        Some((Values::Outcome, 64))
    }

    fn rebuild(&mut self, stored: &Stored) -> Result<()> {
        let (words, span) = (self.earlier.insert(Vec::new()), self.kernel.span);
        self.word = stored.positions() as usize / 64;
        stored.each_outcome(|more| {
            words.extend_from_slice(more);
            if words.len() > 2 * span {
                words.drain(..words.len() - span);
            }
            Ok(())
        })
    }
}

impl Set {
    /// Marks the heaps that can move to those that are `lost` in the word `back` words before `marks`.
    /// Returns the number of steps that took.
    #[inline(always)]
    fn mark(&self, marks: &mut [u64], back: usize, lost: u64) -> usize {
        match self {
            // A shifted word lies in two, so it pays for more heaps than that.
            Self::Listed(amounts) if back == 0 && lost.count_ones() > 2 => {
                for amount in amounts {
                    let parts = [lost << (amount % 64), lost >> 1 >> (63 - amount % 64)];
                    match marks.get_mut(amount / 64..) {
                        Some([low, high, ..]) => {
                            (*low, *high) = (*low | parts[0], *high | parts[1])
                        }
                        Some([last]) => *last |= parts[0],
                        _ => break,
                    }
                }
                amounts.len()
            }
            Self::Listed(amounts) => {
                for bit in ones(lost) {
                    let behind = match back {
                        0 => 0,
                        _ => amounts.partition_point(|amount| amount + bit < 64 * back),
                    };
                    for amount in &amounts[behind..] {
                        let heap = amount + bit - 64 * back;
                        let Some(word) = marks.get_mut(heap / 64) else {
                            break;
                        };
                        *word |= 1 << (heap % 64);
                    }
                }
                amounts.len() * lost.count_ones() as usize
            }
            Self::Bitmap(words) => {
                let words = &words[back.min(words.len() - 1)..];
                for bit in ones(lost) {
                    for ((marks, low), high) in marks.iter_mut().zip(words).zip(&words[1..]) {
                        *marks |= high << bit | low >> 1 >> (63 - bit);
                    }
                }
                words.len() * lost.count_ones() as usize
            }
        }
    }
}
