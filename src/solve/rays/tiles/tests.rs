//! Tests of the tiles, and random games of rays and jumps for every kernel that takes them.

use fastrand::Rng;

use super::*;
use crate::error::Error;
use crate::game::{Board, Game};
use crate::shape::Lines;
use crate::simd::Level;
use crate::solve::drive;
use crate::solve::testing::{Collector, assert_agrees, assert_gives, reference_values};
use crate::table::{Sink, Slab};

#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    heaps: usize,
    pub rays: Vec<Vec<u64>>,
    pub jumps: Vec<Vec<u64>>,
    misere: bool,
}

impl Sample {
    /// Most have the axis rays and short moves, as real games do; some lack them, or have long moves.
    pub fn random(rng: &mut Rng, heaps: usize) -> Self {
        let vector = |rng: &mut Rng| {
            let most = [1, 1, 2, 2, 3, 7, 45][rng.usize(..7)];
            let mut vector: Vec<_> = (0..heaps).map(|_| rng.u64(..=most)).collect();
            let heap = rng.usize(..heaps);
            vector[heap] = vector[heap].max(1);
            vector
        };
        let unit = |axis| (0..heaps).map(|heap| u64::from(heap == axis)).collect();
        let mut rays: Vec<_> = (0..heaps).filter(|_| rng.u8(..4) > 0).map(unit).collect();
        if rng.bool() {
            rays.push(
                (0..heaps)
                    .map(|heap| u64::from(heap + 2 >= heaps))
                    .collect(),
            );
        }
        rays.extend((0..rng.u8(..3)).map(|_| vector(rng)));
        let jumps = u8::from(rays.is_empty()) + rng.u8(..4).saturating_sub(1);
        Self {
            heaps,
            rays,
            jumps: (0..jumps).map(|_| vector(rng)).collect(),
            misere: rng.u8(..3) == 0,
        }
    }

    /// With the image of each move when the last two heaps are swapped.
    fn symmetric(mut self) -> Self {
        for moves in [&mut self.rays, &mut self.jumps] {
            let mut images = moves.clone();
            for takes in &mut images {
                takes.swap(self.heaps - 2, self.heaps - 1);
            }
            moves.extend(images);
        }
        self
    }

    pub fn text(&self) -> String {
        let mut text = format!("heaps x[{}]\n", self.heaps);
        for (moves, times, range) in [(&self.rays, " * k", " for k in 1.."), (&self.jumps, "", "")]
        {
            for takes in moves {
                let lowered = (1..).zip(takes).filter(|(_, take)| **take > 0);
                let parts = lowered.map(|(heap, take)| format!("x{heap} -= {take}{times}"));
                text += &format!("move {}{range}\n", parts.collect::<Vec<_>>().join(", "));
            }
        }
        text + if self.misere { "misere\n" } else { "" }
    }

    /// The Grundy values by their definition, for boards that would take the reference solver long.
    fn values(&self, board: &Board) -> Vec<u32> {
        let rays = self.rays.iter().map(|takes| (takes, u64::MAX));
        let moves = rays.chain(self.jumps.iter().map(|takes| (takes, 1)));
        let moves: Vec<_> = moves.filter(|(takes, _)| board.contains(takes)).collect();
        let mut values: Vec<u32> = Vec::new();
        let mut seen_from = vec![usize::MAX; board.max().iter().sum::<u64>() as usize + 3];
        for (here, position) in board.positions().enumerate() {
            let mut stuck = true;
            for (takes, most) in &moves {
                let room = position
                    .iter()
                    .zip(*takes)
                    .filter_map(|(x, take)| x.checked_div(*take));
                let (times, stride) = (room.fold(*most, u64::min), board.index(takes) as usize);
                for k in 1..times as usize + 1 {
                    seen_from[values[here - k * stride] as usize] = here;
                }
                stuck &= times == 0;
            }
            let mex = seen_from.iter().take_while(|from| **from == here).count();
            values.push(if stuck && self.misere { 1 } else { mex as u32 });
        }
        values
    }
}

/// Runs a kernel on a larger board than `assert_agrees` can afford, at each level, fresh or resumed.
pub(crate) fn assert_matches(
    sample: &Sample,
    bounds: &[u64],
    values: Values,
    rng: &mut Rng,
    planner: impl for<'a> Fn(Task<'a>, &Shape<'_>) -> Candidate<'a>,
) {
    let game = Game::parse(&sample.text()).unwrap();
    let board = Board::new(bounds, sample.heaps).unwrap();
    let expected = sample.values(&board);
    for level in Level::available() {
        let stored = rng.usize(..=expected.len()) * rng.usize(..2);
        let context = Context::default()
            .with_level(level)
            .with_threads(rng.usize(1..5));
        let task = Task {
            values,
            ..grundy_task(&game, &board, &context)
        };
        let about = format!("{sample:?} on {board}, {level:?}, {context:?}, {stored} stored");
        assert_gives(task, &planner, &expected, stored, &about);
    }
}

fn grundy_task<'a>(game: &'a Game, board: &'a Board, context: &'a Context) -> Task<'a> {
    Task::new(game.rules(), board, Values::Grundy, context)
}

fn tiling(task: Task<'_>) -> Tiling {
    let (lines, threads) = (Lines::of(task.rules).unwrap(), task.context.threads());
    Tiling::new(&lines, task.board.max(), task.rules.misere, threads).unwrap()
}

/// Cuts a small board as finely as the planner cuts a large one.
fn fine<'a>(task: Task<'a>, _: &Shape<'_>) -> Candidate<'a> {
    let (mut tiling, context) = (tiling(task), task.context);
    if tiling.has_planes() {
        tiling.piece = tiling.fold().unwrap_or(16);
        tiling.depth = tiling.depth.min(1 + tiling.max[1] % 4);
    } else {
        (tiling.height, tiling.piece) = (32, 32);
    }
    tiling.in_flight = context.threads();
    Ok(Box::new(Tiles { tiling, context }))
}

fn wythoff() -> Sample {
    Sample {
        heaps: 2,
        rays: vec![vec![0, 1], vec![1, 0], vec![1, 1]],
        ..Sample::default()
    }
}

#[test]
fn the_quick_definition_agrees_with_the_reference_solver() {
    let mut rng = Rng::with_seed(0);
    for round in 0..30 {
        let sample = Sample::random(&mut rng, 2 + round % 2);
        let board = Board::new(&[7], sample.heaps).unwrap();
        let game = Game::parse(&sample.text()).unwrap();
        assert_eq!(
            sample.values(&board),
            reference_values(&game, &board).unwrap()
        );
    }
}

#[test]
fn agrees_with_the_reference_solver() {
    let mut rng = Rng::with_seed(1);
    for round in 0..40 {
        let mut bounds = [(); 2]
            .map(|()| [0, 1, 15, 16, 17, 33][rng.usize(..6)])
            .to_vec();
        if round % 3 == 0 {
            bounds.insert(rng.usize(..3), rng.u64(..3));
        }
        let sample = Sample::random(&mut rng, bounds.len());
        assert_agrees(&sample.text(), &bounds, Values::Grundy, plan);
    }
}

#[test]
fn many_bands() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..50 {
        let bounds = [(); 2].map(|()| [2, 31, 32, 95, 130, 260][rng.usize(..6)]);
        assert_matches(
            &Sample::random(&mut rng, 2),
            &bounds,
            Values::Grundy,
            &mut rng,
            fine,
        );
    }
}

#[test]
fn symmetric_rules() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..40 {
        let side = [32, 63, 64, 100, 170][rng.usize(..5)];
        let bounds = [side, side + [0, 0, 1, 50][rng.usize(..4)]];
        let sample = Sample::random(&mut rng, 2).symmetric();
        assert_matches(&sample, &bounds, Values::Grundy, &mut rng, fine);
    }
    assert_matches(&wythoff(), &[400], Values::Grundy, &mut rng, plan);
}

#[test]
fn three_heaps() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..50 {
        let mut bounds = [rng.u64(1..12), rng.u64(..40), rng.u64(40..80)];
        rng.shuffle(&mut bounds);
        assert_matches(
            &Sample::random(&mut rng, 3),
            &bounds,
            Values::Grundy,
            &mut rng,
            fine,
        );
    }
}

#[test]
fn symmetric_planes() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..16 {
        let mut sample = Sample::random(&mut rng, 3);
        let moves = sample.rays.iter_mut().chain(&mut sample.jumps);
        for takes in moves.filter(|takes| takes[0] > 0) {
            takes[1..].fill(0);
        }
        let (sample, side) = (sample.symmetric(), [128, 150, 159][rng.usize(..3)]);
        let bounds = [rng.u64(1..5), side, side + [0, 0, 1, 40][rng.usize(..4)]];
        assert_matches(&sample, &bounds, Values::Grundy, &mut rng, |task, _| {
            assert!(tiling(task).symmetric);
            fine(task, &Shape::of(task.rules))
        });
    }
}

#[test]
fn lines_drift_through_many_planes() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..12 {
        let mut sample = Sample::random(&mut rng, 3);
        sample
            .rays
            .push(vec![rng.u64(1..3), rng.u64(1..4), rng.u64(1..4)]);
        sample
            .jumps
            .push(vec![rng.u64(1..3), rng.u64(1..4), rng.u64(1..4)]);
        let bounds = [150, rng.u64(3..20), rng.u64(3..9)];
        assert_matches(&sample, &bounds, Values::Grundy, &mut rng, fine);
    }
}

#[test]
fn lopsided_boards_with_values_in_many_spans() {
    let mut rng = Rng::with_seed(5);
    for bounds in [[2, 4500], [4500, 2]] {
        assert_matches(&wythoff(), &bounds, Values::Grundy, &mut rng, plan);
        assert_matches(
            &Sample::random(&mut rng, 2),
            &bounds,
            Values::Grundy,
            &mut rng,
            plan,
        );
    }
}

#[test]
fn values_past_sixteen_bits() {
    let game = Game::parse("heaps x, y\nlower 1 of [x, y]").unwrap();
    for bounds in [[40, 66_000], [66_000, 3], [0, 65_534], [0, 65_535]] {
        let (board, context) = (Board::new(&bounds, 2).unwrap(), Context::default());
        let task = grundy_task(&game, &board, &context);
        let mut sink = Collector::new(&board, Values::Grundy, &[]);
        drive(
            &*fine(task, &Shape::of(task.rules)).unwrap(),
            task,
            &mut sink,
        )
        .unwrap();
        let xors = (0..=bounds[0]).flat_map(|x| (0..=bounds[1]).map(move |y| (x ^ y) as u32));
        assert_eq!(sink.difference(&xors.collect::<Vec<_>>()), None);
    }
}

#[test]
fn thin_boards_are_left_to_line_sets() {
    let (game, context) = (
        Game::parse("heaps x[3]\nlower 1 of x").unwrap(),
        Context::default(),
    );
    let takes = |bounds| {
        plan(
            grundy_task(&game, &Board::new(bounds, 3).unwrap(), &context),
            &Shape::of(game.rules()),
        )
        .is_ok()
    };
    assert!(takes(&[511]) && takes(&[100_000, 10, 10]));
    assert!(!takes(&[3, 3000, 3000]) && !takes(&[1_000_000, 1, 1]));
}

#[test]
fn a_failed_push_stops_every_thread() {
    struct Full(u32);
    impl Sink for Full {
        fn push(&mut self, _: Slab<'_>) -> Result<Flow> {
            self.0 += 1;
            if self.0 == 3 {
                Err(Error::limit("full"))
            } else {
                Ok(Flow::Continue)
            }
        }
    }
    let game = Game::parse(&wythoff().text()).unwrap();
    let (board, context) = (
        Board::new(&[300], 2).unwrap(),
        Context::default().with_threads(8),
    );
    let (task, mut sink) = (grundy_task(&game, &board, &context), Full(0));
    let error = drive(
        &*fine(task, &Shape::of(task.rules)).unwrap(),
        task,
        &mut sink,
    );
    assert_eq!((error.unwrap_err().to_string(), sink.0), ("full".into(), 3));
}

#[test]
fn symmetry_and_threads_give_way_to_memory() {
    let Sample { rays, jumps, .. } = wythoff();
    let lines = Lines { rays, jumps };
    let within = |max, bytes| {
        Tiling::new(&lines, &[max; 2], false, 64)
            .unwrap()
            .within(bytes)
    };
    assert!(within(16383, 2 << 30).symmetric);
    let tight = within(16383, 200 << 20);
    assert!(!tight.symmetric && tight.memory() <= 200 << 20 && tight.in_flight > 1);
    let huge = within(65535, 16 << 30);
    assert!(huge.symmetric && huge.is_wide() && huge.in_flight > 64);
}
