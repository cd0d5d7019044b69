use super::{Index, Probe};
use crate::context::Context;
use crate::game::{Board, Game};

fn game(heaps: usize, more: &str) -> Game {
    Game::parse(&format!("heaps x[{heaps}]\nlower 1 of x\n{more}")).unwrap()
}

fn random_only(rng: &mut fastrand::Rng, heaps: usize) -> String {
    let clause = |rng: &mut fastrand::Rng| {
        let [a, b, c] = [0; 3].map(|_| format!("x{}", rng.usize(1..=heaps)));
        let [j, k] = [rng.i32(-3..=3), rng.i32(0..12)];
        match rng.u8(..9) {
            0 => format!("{a} >= {b} + {j}"),
            1 => format!("{j} * {a} + 2 * {b} - {c} <= {k}"),
            2 => format!("sum(x) <= 2 * {k}"),
            3 => format!("{a} + {b} == {c} + {j}"),
            4 => format!("{a} != {b} + {j}"),
            5 => format!("abs({a} - {b}) <= {k} // 3"),
            6 => format!("{a} // 2 >= min({b}, {c})"),
            7 => format!("({a} xor {b}) % 3 != 1"),
            _ => format!("not ({a} > {k} or {b} * {c} == {k})"),
        }
    };
    let mut text = Vec::from_iter((0..rng.u8(1..4)).map(|_| format!("only {}", clause(rng))));
    text.extend(rng.bool().then(|| "unordered x".into()));
    text.join("\n")
}

#[test]
fn numbers_the_positions_that_exist_in_table_order() {
    let mut rng = fastrand::Rng::with_seed(14);
    let (mut with_holes, mut without) = (0, 0);
    for _ in 0..200 {
        let heaps = rng.usize(1..=4);
        let text = random_only(&mut rng, heaps);
        let game = game(heaps, &text);
        let bounds = Vec::from_iter((0..heaps).map(|_| rng.u64(..[900, 40, 10, 6][heaps - 1])));
        let (rules, board) = (game.rules(), &Board::new(&bounds, heaps).unwrap());
        let all = Vec::from_iter(board.positions().filter(|it| rules.exists(it).unwrap()));
        let index = Index::new(rules, board, &Context::default()).unwrap();
        assert_eq!(index.len(), all.len() as u64, "{board}\n{text}");
        *(if index.holes.is_some() {
            &mut with_holes
        } else {
            &mut without
        }) += 1;

        let mut walk = index.walk(0);
        while !walk.is_over() {
            let (place, run) = (walk.place() as usize, walk.run(rng.u64(1..9)));
            assert_eq!(walk.position(), all[place], "{board}\n{text}");
            assert_eq!(index.position(place as u64), all[place]);
            let end = &all[place + run as usize - 1];
            assert_eq!(board.index(end), board.index(&all[place]) + run - 1);
            walk.skip(run);
        }
        assert_eq!(walk.place(), index.len());

        let mut walk = index.walk(0);
        for place in (0..all.len()).filter(|_| rng.u8(..5) == 0) {
            walk.seek(place as u64);
            assert_eq!(walk.position(), all[place], "{board}\n{text}");
        }

        let mut probe = Probe::new(&index);
        for _ in 0..300 {
            let heap = rng.usize(..heaps);
            probe.set(heap, rng.u64(..=bounds[heap] + 1));
            let position = probe.position().to_vec();
            let found = all.binary_search(&position).map(|it| it as u64);
            assert_eq!(
                [probe.place(), index.place(&position)],
                [found.ok(); 2],
                "{text}"
            );
            assert_eq!(
                index.places_before(&position),
                found.unwrap_or_else(|it| it as u64)
            );
        }
    }
    assert!(with_holes > 30 && without > 30);
}

#[test]
fn counts_linear_boards_without_visiting_them() {
    for (heaps, more, max, count) in [
        (10, "unordered x\nonly x1 >= 1", 14, 1_961_255),
        (
            12,
            "unordered x\nonly all(x[i] != x[i + 1] for i in 1..11)",
            23,
            2_704_156,
        ),
        (
            12,
            "unordered x\nonly all(x[i] != x[j] for i in 1..12, j in i + 1..12)",
            23,
            2_704_156,
        ),
        (14, "unordered x\nonly sum(x) == 14", 14, 135),
        (20, "only sum(x) <= 20", 1000, 137_846_528_820),
    ] {
        let (game, board) = (game(heaps, more), Board::new(&[max], heaps).unwrap());
        let index = Index::outline(game.rules(), &board, Index::FEW_EDGES).unwrap();
        assert_eq!((index.len(), index.is_outline()), (count, false), "{more}");
    }
}
