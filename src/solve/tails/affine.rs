//! Moves that are affine maps, such as clearing a heap or taking from the largest few.
//!
//! A place in the table is a sum with a term for each heap. If each heap of an option follows from the head alone or
//! from the tail alone, the head gives a block one place to start from, and a table says how far each tail leads from there.

use std::hint::black_box;
use std::ops::Range;

use smallvec::SmallVec;

use super::PIECE_HEAPS;
use super::cut::Tables;
use super::kind::Kind;
use super::layer::{Piece, Ring};
use super::order::Order;
use crate::context::Context;
use crate::error::Result;
use crate::shape::patches::AffineMove;
use crate::shape::{Affine, Term};
use crate::table::Cell;

/// With no more, one pass settles every value.
const MOST_MOVES: usize = 30;
/// With no larger numbers, no form of a position overflows.
const LARGEST: u64 = 1 << 40;

/// Nanoseconds: for a move from a head or from a tail, for a position, and for each of its options.
const PLACED: f64 = 40.0;
const POSITION: f64 = 2.0;
const OPTION: f64 = 0.8;

/// The moves, cut after a head of one length.
pub(super) struct AffineMoves {
    head: usize,
    moves: Vec<Move>,
}

struct Move {
    /// Those that read the head and at most the next heap, each with its factor of that. The others read the tail alone.
    limits: Vec<(i64, Form)>,
    tail_limits: Vec<Form>,
    /// The first heaps of the option. Each later one has its number, and follows from the head or else from the tail.
    piece: [Form; PIECE_HEAPS],
    heaps: [Vec<(usize, Form)>; 2],
    /// Whether every tail stays as it is, so that the options lie side by side.
    keeps_tail: bool,
}

struct Form {
    constant: i64,
    terms: SmallVec<[(usize, i64); 2]>,
}

impl Form {
    /// The part of `form` that leaves out the heap `apart`, if it reads no others than `heaps`.
    fn of(form: &Affine, heaps: Range<usize>, apart: Option<usize>) -> Option<Self> {
        let mut numbers = form.terms().map(|it| it.1).chain([form.constant]);
        numbers
            .all(|it| it.unsigned_abs() <= LARGEST)
            .then_some(())?;
        let term = |(term, factor)| match term {
            Term::Heap(heap) if heaps.contains(&heap) => Some((heap, factor)),
            _ => None,
        };
        let terms = form
            .terms()
            .filter(|it| Some(it.0) != apart.map(Term::Heap));
        Some(Self {
            constant: form.constant,
            terms: terms.map(term).collect::<Option<_>>()?,
        })
    }

    #[inline(always)]
    fn at(&self, position: &[i32]) -> i64 {
        let mut sum = self.constant;
        for &(heap, factor) in &self.terms {
            // Vector code for so short a loop would only be slower.
            sum = black_box(sum + factor * i64::from(position[heap]));
        }
        sum
    }
}

impl Move {
    fn cut(whole: &AffineMove, head: usize) -> Option<Self> {
        let parts = [0..head, head..whole.targets.len()];
        let read = |form, part: usize| Form::of(form, parts[part].clone(), None);
        let mut cut = Self {
            limits: Vec::new(),
            tail_limits: Vec::new(),
            piece: [read(&whole.targets[0], 0)?, read(&whole.targets[1], 0)?],
            heaps: [Vec::new(), Vec::new()],
            keeps_tail: false,
        };
        for limit in &whole.limits {
            match Form::of(limit, 0..head, Some(head)) {
                Some(rest) => cut.limits.push((limit.coefficient(Term::Heap(head)), rest)),
                None => cut.tail_limits.push(read(limit, 1)?),
            }
        }
        for (heap, target) in whole.targets.iter().enumerate().skip(PIECE_HEAPS) {
            let (part, form) = (0..2).find_map(|it| Some((it, read(target, it)?)))?;
            cut.heaps[part].push((heap, form));
        }
        let is_kept = |heap: usize| whole.targets[heap] == Affine::term(Term::Heap(heap));
        cut.keeps_tail = cut.tail_limits.is_empty()
            && cut.heaps[1].len() == parts[1].len()
            && parts[1].clone().all(is_kept);
        Some(cut)
    }

    /// What the head, or else the tail, of a `position` adds to the option's place in its piece, unless it can have none.
    #[inline]
    fn place(&self, order: &Order, part: usize, position: &[i32]) -> Option<usize> {
        let mut place = 0;
        for (heap, size) in &self.heaps[part] {
            place += order.term(*heap, size.at(position))?;
        }
        Some(place)
    }

    /// Those of the `len` tails of a `head` that meet the limits which read that.
    #[inline]
    fn tails(&self, order: &Order, head: &[i32], len: usize) -> Range<usize> {
        let (mut first, mut end) = (0, i64::MAX);
        for (factor, rest) in &self.limits {
            match (*factor, rest.at(head)) {
                (0, 0..) => {}
                (0, _) => return 0..0,
                (1.., rest) => first = first.max(-rest.div_euclid(*factor)),
                (_, rest) => end = end.min(rest.div_euclid(-factor) + 1),
            }
        }
        let before = |size: i64| match size {
            ..=0 => 0,
            _ => order.term(head.len(), size).map_or(len, |it| it.min(len)),
        };
        before(first)..before(end)
    }
}

impl AffineMoves {
    /// `None` unless they are few, and come apart after such a `head`.
    pub fn new(moves: &[AffineMove], head: usize) -> Option<Self> {
        (moves.len() <= MOST_MOVES).then_some(())?;
        let moves = moves.iter().map(|it| Move::cut(it, head));
        let moves = moves.collect::<Option<_>>()?;
        Some(Self { head, moves })
    }

    pub fn work(&self, order: &Order) -> f64 {
        let (moves, tails) = (self.moves.len() as f64, order.tails(self.head, i32::MAX));
        PLACED * moves * (order.heads(self.head) + tails as f64)
            + order.tails(0, i32::MAX) as f64 * (POSITION + OPTION * moves)
    }

    /// The entries of its tables, and the tails of a block.
    pub fn sizes(&self, order: &Order) -> [u64; 2] {
        let tails = order.tails(self.head, i32::MAX) as u64;
        [tails.saturating_mul(self.moves.len() as u64), tails]
    }

    /// Each move is a way across.
    pub fn tables(&self, order: &Order) -> Tables {
        let mut across = vec![Vec::new(); self.moves.len()];
        order.each_tail(&mut vec![i32::MAX; self.head], &mut |position| {
            for (entries, it) in across.iter_mut().zip(&self.moves) {
                let is_open = it.tail_limits.iter().all(|it| it.at(position) >= 0);
                let place = it.place(order, 1, position).filter(|_| is_open);
                entries.push(place.map_or(0, |it| 1 + it as u32));
            }
        });
        let within = Vec::new();
        Tables { across, within }
    }
}

/// Fills the `cells` of one piece.
pub(super) struct Solver<'a, K: Kind> {
    pub moves: &'a AffineMoves,
    pub tables: &'a Tables,
    pub order: &'a Order,
    pub ring: &'a Ring<K::Cell>,
    pub kind: K,
    pub context: &'a Context,
    pub cells: &'a mut [K::Cell],
    pub solved: usize,
    pub room: &'a mut Room,
}

/// What a thread keeps from block to block.
#[derive(Default)]
pub(super) struct Room {
    /// For each tail, its options in other pieces.
    sets: Vec<u32>,
    /// The cells that one move leads to.
    found: Vec<u32>,
    /// The tails that need their options in their own piece too.
    open: Vec<u32>,
}

/// What a move gives a block: an option for some tails, each at its entry's distance from the `start`.
struct Reading<'a> {
    start: usize,
    /// The first of those tails, and the entries of all.
    first: usize,
    entries: &'a [u32],
}

impl Reading<'_> {
    /// Adds its options to the sets, if they are among the `cells` of another piece. They may lie `side_by_side`.
    #[inline(always)]
    fn add<K: Kind>(&self, cells: &[K::Cell], side_by_side: bool, room: &mut Room) {
        let (sets, len) = (room.sets[self.first..].iter_mut(), self.entries.len());
        let cells = &cells[self.start..];
        if side_by_side {
            for (set, &cell) in sets.zip(&cells[self.first..][..len]) {
                *set = K::union(*set, K::set(cell, 0));
            }
            return;
        }
        // The loads have a loop with no branch to themselves, and vectors do the rest.
        let last = cells.len().checked_sub(1).expect("some tail has an option");
        room.found.resize(room.found.len().max(len), 0);
        for (found, &entry) in room.found.iter_mut().zip(self.entries) {
            *found = cells[(entry.wrapping_sub(1) as usize).min(last)].into();
        }
        for (set, (&found, &entry)) in sets.zip(room.found.iter().zip(self.entries)) {
            let own = K::set(K::Cell::truncate(found), 0);
            *set = K::union(*set, if entry > 0 { own } else { 0 });
        }
    }

    /// The set of the option of a `tail`, if that is one of `cells`.
    #[inline(always)]
    fn option<K: Kind>(&self, tail: u32, cells: &[K::Cell]) -> u32 {
        let entry = self.entries.get((tail as usize).wrapping_sub(self.first));
        // An entry of 0 wraps round to a place beyond any piece.
        let place = self.start + entry.unwrap_or(&0).wrapping_sub(1) as usize;
        cells.get(place).map_or(0, |&cell| K::set(cell, 0))
    }
}

impl<'a, K: Kind> Solver<'a, K> {
    /// Solves all the positions that begin with `head`.
    pub fn all(&mut self, head: &mut Vec<i32>) -> Result<()> {
        if head.len() == self.moves.head {
            self.context.proceed()?;
            self.context.level().run(
                #[inline(always)]
                || self.block(head),
            );
            return Ok(());
        }
        self.order.sizes(head).try_for_each(|size| {
            head.push(size);
            self.all(head).map(|()| _ = head.pop())
        })
    }

    /// What a move gives the `len` tails of a `head`, and the piece that it leads to.
    #[inline(always)]
    fn reading(&self, number: usize, head: &[i32], len: usize) -> Option<(Piece, Reading<'a>)> {
        let it = &self.moves.moves[number];
        let tails = it.tails(self.order, head, len);
        let (first, entries) = (tails.start, self.tables.across[number].get(tails)?);
        // Only a move that some tail can make is sure to lead to a piece that is solved.
        entries.iter().any(|&it| it > 0).then_some(())?;
        let start = it.place(self.order, 0, head)?;
        let piece = [it.piece[0].at(head) as i32, it.piece[1].at(head) as i32];
        Some((
            piece,
            Reading {
                start,
                first,
                entries,
            },
        ))
    }

    #[inline(always)]
    fn block(&mut self, head: &[i32]) {
        let (kind, mut own) = (self.kind, SmallVec::<[_; 8]>::new());
        let len = self.order.tails(head.len(), head[head.len() - 1]);
        self.room.sets.clear();
        self.room.sets.resize(len, 0);
        for (number, Move { keeps_tail, .. }) in self.moves.moves.iter().enumerate() {
            match self.reading(number, head, len) {
                Some((piece, it)) if piece == head[..PIECE_HEAPS] => own.push(it),
                Some((piece, it)) => it.add::<K>(&self.ring.read(piece), *keeps_tail, self.room),
                None => {}
            }
        }
        let (Room { sets, open, .. }, mut count) = (&mut *self.room, 0);
        open.resize(open.len().max(len), 0);
        let open = &mut open[..len];
        for (tail, &set) in (0..).zip(&*sets) {
            open[count] = tail;
            count += usize::from(!kind.is_won(set));
        }
        let (cells, own) = (&mut self.cells[..self.solved + len], &own[..]);
        cells[self.solved..].fill(K::cell(kind.after(1), 0));
        for &tail in &open[..count] {
            let mut set = sets[tail as usize];
            let (earlier, later) = cells.split_at_mut(self.solved + tail as usize);
            for it in own {
                set = K::union(set, it.option::<K>(tail, earlier));
            }
            later[0] = K::cell(kind.after(set), 0);
        }
        self.solved += len;
    }
}
