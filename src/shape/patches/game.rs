//! Reads all the rules of a game as patches, in a box that no move leaves.

use std::borrow::Cow;

use super::order::{First, Frame, LONGEST_SIDE, Patches};
use super::read::Reader;
use super::sources::SHORTEST_LIFE;
use super::{FEW, Patch, heap, roofs, symmetry, tidied};
use crate::formula::{Analysis, Cond, Leaf};
use crate::game::{Board, Rules};
use crate::shape::normal::Normal;
use crate::shape::{Affine, Cause, Facts, Move, Read, Shape, Term, conjuncts, respell};

/// The most patches of a game. Beyond it, planning would take longer than listing small boards.
const MOST_PATCHES: usize = 1 << 10;
const LONGEST_RANGE: usize = 64;

const TOO_MANY: &str = "made of few enough cases";
const LEAVES: &str = "proved to stay near the board";
const UNREAD: &str = "made of formulas that are proved to have values";

/// Moves, each with the place of its rule. A split's targets are its parts.
type Moves<'a> = (&'a [(usize, Move)], Targets<'a>);

#[derive(Clone, Copy)]
pub(super) enum Targets<'a> {
    /// They must exist, once these groups of heaps are sorted.
    Sorted(&'a [Vec<usize>]),
    /// They may lie anywhere in the box.
    InAnyOrder,
}

/// The rules as patches, in the table's coordinates and in no order yet.
pub(super) struct Cuts {
    only: Cond,
    /// A convex set around the positions that exist, and its part within the box.
    existing: Facts,
    pub domain: Facts,
    /// Each with the place of its rule.
    pub moves: Vec<(usize, Patch)>,
    pub holes: Vec<Patch>,
    pub stops: Vec<Patch>,
}

impl Cuts {
    /// Those in a box up to `max` that no move may leave. If it `is_simplex`, the total is no larger either.
    pub fn of(
        rules: &Rules,
        (moves, targets): Moves<'_>,
        max: &[i64],
        is_simplex: bool,
    ) -> Read<Self> {
        let heaps = rules.heaps;
        let [only, stop] = [&rules.only, &rules.stop].map(|it| respell::cond(it, heaps));
        let existing = Facts::of_position(heaps, &only).around(&only);
        let mut walls =
            Vec::from_iter((0..heaps).map(|it| Affine::new([(Term::Heap(it), -1)], max[it])));
        walls.extend(is_simplex.then(|| Affine::on_heaps(&vec![-1; heaps], max[0])));
        let domain = Facts(Facts::default().needed([&existing.0[..], &walls].concat()));
        let mut reader = Reader::new(&domain);

        // `only` is asked of targets outside the box too.
        let is_total = Analysis::up_to(vec![1 << 60; heaps])
            .by_branches_of(&only)
            .is_total(&only);
        let mut points =
            |cond: &Cond, truth| tidied(reader.given(Patch::default(), cond, truth)?, &domain);
        let (holes, stops) = (points(&only, false).filter(|_| is_total))
            .zip(points(&stop, true))
            .filter(|_| !domain.is_empty() && (rules.only == Cond::TRUE || !rules.splits()))
            .ok_or(
                Cause::Statement(if rules.only == Cond::TRUE {
                    "stop"
                } else {
                    "only"
                })
                .because("a sweep cannot tell from its form where it holds"),
            )?;

        let anywhere = Facts::of_position(heaps, &Cond::TRUE);
        let (landing, groups) = match targets {
            Targets::Sorted(groups) => (&existing, groups),
            Targets::InAnyOrder => (&anywhere, &[][..]),
        };
        let mut all = Vec::new();
        for &(rule, ref written) in moves {
            let stuck = |why| Cause::Rules(vec![rule]).because(why);
            // A formula may have a value only where play goes on, and a range only where the guard's first clauses hold.
            let (goes_on, clauses) = (
                stop.clone().negated(),
                conjuncts(&written.guard).into_iter(),
            );
            let entry = clauses.take_while(|it| !it.mentions(&Leaf::is_var));
            let entered = goes_on.clone().and(Cond::all(entry.cloned().collect()));
            let mut places = vec![Cond::TRUE, goes_on, entered];
            places.dedup();
            let patches = places.iter().find_map(|it| reader.patches(written, it));
            let sort = |all| (groups.iter()).try_fold(all, |all, it| reader.sorted(all, it));
            // A target that is too large is an error, though `only` would drop it.
            let patches = (patches.and_then(sort))
                .filter(|all| only == Cond::TRUE || all.iter().all(|it| it.is_bounded(&domain)))
                .and_then(|all| landed(all, (&landing.0, heaps), &domain));
            let patches = patches.ok_or(stuck(UNREAD))?.into_iter();
            for patch in patches.flat_map(|it| it.as_rays(&domain).unwrap_or_else(|| vec![it])) {
                let inside = patch.at_targets(&walls, heaps);
                // The parts of a split are proved small when it is put in order.
                if !(heaps == 1 || inside.is_some_and(|it| patch.ensures(&it, &domain))) {
                    return Err(stuck(LEAVES));
                }
                all.push((rule, patch));
            }
            (all.len() <= MOST_PATCHES)
                .then_some(())
                .ok_or(stuck(TOO_MANY))?;
        }
        Ok(Self {
            only,
            existing,
            domain,
            moves: all,
            holes,
            stops,
        })
    }
}

impl Patches {
    pub(in crate::shape) fn read(shape: &Shape<'_>, board: &Board) -> Read<Self> {
        let mut rules = Cow::Borrowed(&*shape.rules);
        if rules.stop != Cond::FALSE && shape.is_stop_idle() {
            rules.to_mut().stop = Cond::FALSE;
        }
        let rules = &*rules;
        let read = |moves: Vec<_>| Self::of(rules, (&moves, Targets::Sorted(&[])), board);
        let normal = shape.moves().map(|moves| (moves.len(), read(moves)));
        let has_normal = normal.is_some();
        if let Some((count, Ok(game))) = normal {
            // A loop that is written out may leave a quotient for each turn, where a line could serve them all.
            // So could one whose options fade, for the jumps of a bounded take.
            let (quotients, few) = (game.quotients(), usize::from(FEW));
            let jumps = game.across.iter().filter(|it| it.is_jump()).count();
            // Many other patches would take too long to read again.
            let least = usize::from(SHORTEST_LIFE).max(game.across.len() / 2);
            let may_fade = rules.heaps > 2 && !rules.misere && jumps >= least;
            let looped = || {
                let moves = shape.moves_of(&Normal::looped(&shape.rules))?;
                let is_worth = quotients > few || moves.len() + few <= count;
                is_worth.then(|| read(moves).ok())?
            };
            let looped = (quotients > few || may_fade).then(looped).flatten();
            let is_better =
                |it: &Self| 2 * it.quotients() < quotients || may_fade && it.unrolls_to(&game);
            return Ok(looped.filter(is_better).unwrap_or(game));
        }
        // Splits have no normal form, and multiplying out can hide that a formula is bounded.
        let as_written = |longest| {
            let mut moves = Vec::new();
            for (place, rule) in rules.moves.iter().enumerate() {
                let written = |longest| Move::unsorted(rules, rule, longest);
                let written = written(longest).or_else(|| written(LONGEST_RANGE));
                let written = written.ok_or(Cause::Rules(vec![place]).because(UNREAD))?;
                moves.extend(written.into_iter().map(|it| (place, it)));
            }
            Self::of(rules, (&moves, Targets::Sorted(&rules.unordered)), board)
        };
        // A short loop is written out if need be, since its variable may pick a heap.
        as_written(1).or_else(|declined| match declined.why {
            UNREAD if !has_normal => as_written(LONGEST_RANGE),
            _ => Err(declined),
        })
    }

    /// Those of `board`, unless they or the `moves` are too much for a sweep.
    pub(super) fn bounds(moves: &[(usize, Move)], board: &Board) -> Read<Vec<i64>> {
        if let Some((rule, _)) = moves.get(MOST_PATCHES) {
            return Err(Cause::Rules(vec![*rule]).because(TOO_MANY));
        }
        let max = Vec::from_iter(board.max().iter().map(|&max| max as i64));
        let total: i64 = max.iter().sum();
        Cause::Board.unless(total < LONGEST_SIDE, "it is too long for a sweep")?;
        Ok(max)
    }

    fn of(rules: &Rules, moves: Moves<'_>, board: &Board) -> Read<Self> {
        let max = Self::bounds(moves.0, board)?;
        let total = max.iter().sum();
        // If moves leave the board they may stay in the cube around it, or else keep to its total.
        let cube = vec![max.iter().copied().max().unwrap_or(0); max.len()];
        let mut game = Self::within(rules, moves, &max, &max);
        for larger in [cube, vec![total; max.len()]]
            .iter()
            .filter(|it| **it != max)
        {
            if game.as_ref().is_err_and(|declined| declined.why == LEAVES) {
                game = Self::within(rules, moves, &max, larger);
            }
        }
        let game = game?;
        Cause::Statement("block").unless(
            rules.block.is_none(),
            "a sweep keeps values, and does not count options",
        )?;
        Ok(game)
    }

    /// The game on a `board`, in a box up to `max` that no move may leave.
    fn within(rules: &Rules, moves: Moves<'_>, board: &[i64], max: &[i64]) -> Read<Self> {
        let (heaps, total) = (rules.heaps, board.iter().sum());
        let is_simplex = heaps > 1 && max[0] == total;
        let Cuts {
            only,
            existing,
            domain,
            moves: mut all,
            holes,
            stops,
        } = Cuts::of(rules, moves, max, is_simplex)?;
        // A curved `only` may leave most of the box empty. No move leaves the box, so its options meet these too.
        let is_curved = heaps > 1 && holes.iter().any(|it| !it.calls.is_empty());
        let cases = is_curved.then(|| Reader::new(&domain).given(Patch::default(), &only, true));
        let roofs = cases.flatten().map(|it| roofs::over(&it, &domain, max));
        let mut roofs = (roofs.filter(|it| !domain.with(it).is_empty())).unwrap_or_default();
        let is_widened = is_simplex || max != board;
        if is_widened {
            roofs.extend(roofs::kept(
                all.iter().map(|it| &it.1),
                &domain,
                board,
                is_simplex,
            ));
        }
        let domain = domain.with(&roofs);
        if !roofs.is_empty() {
            for (rule, patch) in std::mem::take(&mut all) {
                let below = landed(vec![patch], (&roofs, heaps), &domain);
                let below = below.ok_or(Cause::Rules(vec![rule]).because(UNREAD))?;
                all.extend(below.into_iter().map(|it| (rule, it)));
            }
        }
        let most = |axis| is_widened.then(|| domain.bounds(&heap(axis)).1).flatten();
        let side =
            |axis| most(axis).map_or(max[axis], |most| most.clamp(board[axis], max[axis])) + 1;
        let sides = Vec::from_iter((0..heaps).map(side));
        let patches = Vec::from_iter(all.iter().map(|(_, patch)| patch));
        let sets = [
            &patches[..],
            &Vec::from_iter(&holes),
            &Vec::from_iter(&stops),
        ];
        // Mirror images are copied for the whole box, though `only` may keep the domain within a square.
        let is_swap = |it: usize| {
            sides[it] == sides[it + 1] && symmetry::swaps(it, [&domain, &existing], sets)
        };
        let swaps = (0..heaps - 1).map(is_swap).collect();
        let mut game = Self::unplaced(rules, (sides, domain, swaps), [holes, stops]);
        let Err(rising) = game.put_in_order(&all, heaps) else {
            game.uncut = all.into_iter().map(|it| it.1).collect();
            return Ok(game);
        };
        let moves = || all.iter().map(|it| &it.1);
        (game.turned(First::Last, moves()))
            .or_else(|| (heaps > 1).then(|| game.by_total(moves(), total))?)
            .ok_or(rising)
    }

    /// The game in table order, with no moves yet.
    pub(super) fn unplaced(
        rules: &Rules,
        (mut sides, mut domain, swaps): (Vec<i64>, Facts, Vec<bool>),
        [holes, stops]: [Vec<Patch>; 2],
    ) -> Self {
        let unturned = domain.clone();
        if rules.heaps == 1 {
            sides.push(1);
            (domain.0).extend([heap(1), Affine::new([(Term::Heap(1), -1)], 0)]);
        }
        Self {
            frame: Frame {
                first: First::Heap(0),
                sides,
            },
            unturned,
            domain,
            across: Vec::new(),
            along: Vec::new(),
            uncut: Vec::new(),
            holes,
            stops,
            swaps,
            splits: rules.splits(),
            twice: false,
        }
    }

    /// Whether it is solved in the same way as the `other`, but for loops that a recipe can still write out.
    fn unrolls_to(&self, other: &Self) -> bool {
        let listed = |game: &Self| -> usize {
            let each = |it: &Patch| {
                let unrolled = (!it.loops().is_empty()).then(|| it.unrolled(&game.domain));
                unrolled.flatten().map_or(1, |all| all.len())
            };
            game.across.iter().chain(&game.along).map(each).sum()
        };
        (self.frame.first, &self.frame.sides, &self.swaps)
            == (other.frame.first, &other.frame.sides, &other.swaps)
            && self.twice == other.twice
            && listed(self) == listed(other)
    }

    /// How many of its moves have just one option, which takes a quotient to find.
    fn quotients(&self) -> usize {
        let moves = self.across.iter().chain(&self.along);
        moves.filter(|it| it.is_quotient()).count()
    }
}

/// The parts of `patches` whose options, of so many `heaps`, keep `forms` at least 0.
fn landed(
    patches: Vec<Patch>,
    (forms, heaps): (&[Affine], usize),
    domain: &Facts,
) -> Option<Vec<Patch>> {
    let landed = |it: &Patch| Some(it.with(it.at_targets(forms, heaps)?));
    tidied(patches.iter().map(landed).collect::<Option<_>>()?, domain)
}
