use proptest::prop_assert;

use super::{KINDS, plan};
use crate::formula::{Standing, UNKNOWN};
use crate::game::{Board, Game};
use crate::lang::random::{Author, Grammar, for_all};
use crate::solve::Task;
use crate::solve::testing::{assert_agrees, assert_gives, reference_table};
use crate::table::Values;
use crate::{Context, SolveOptions, solve};

const RULES: Grammar = &[
    ("small", "@(0..3)"),
    (
        "move",
        "2:move x -= @(1..3) | move y -= k for k in 1.. | move x += @(1..3) @guard | move y = 2 * y + @small @guard \
        | move x = y, y = x @guard | move x -= @small, y += @small @guard | move x = (x * @(2..5) + y) % @(3..9) \
        | lower @(0..1)..1 of [x, y] by @small | move y = k for k in y - 1..y + @small @guard | move y = y // 2",
    ),
    (
        "guard",
        "if x >= 0 | 2:if (x + y) % @(2..4) == @(0..1) | if x < @(2..9) | if y > x",
    ),
    (
        "limit",
        "; | only (x + 2 * y) % @(3..5) != 1 | 2:stop x == @small | stop x * y == 0",
    ),
];

/// A loopy game that nothing keeps near the board.
fn open_game(author: &mut Author) -> String {
    let form = "loopy; heaps x, y; @(; | misere;) @move; @move; @move; @limit; @limit";
    author.write(form).replace(';', "\n")
}

#[test]
fn agrees_with_the_reference_within_a_reach() {
    let write = |author: &mut Author| (open_game(author), author.within(0..=12) as u64);
    let (board, context) = (
        &Board::new(&[4, 6], 2).unwrap(),
        &Context::default().with_threads(1),
    );
    for_all(150, RULES, write, |(text, reach)| {
        let game = Game::parse(&text).unwrap().with_reach(reach).unwrap();
        for &values in KINDS {
            let (rules, expected) = (game.rules(), reference_table(&game, board, values).unwrap());
            assert_gives(
                Task::new(rules, board, values, context),
                &plan,
                &expected,
                0,
                &text,
            );
        }
        Ok(())
    });
}

/// Games that differ only beyond the reach must all have the values that it settles.
#[test]
fn nothing_beyond_the_reach_changes_a_value() {
    let write = |author: &mut Author| {
        let far = "stop max(x, y) > @(8..11) | move x = @small, y = @small if max(x, y) > 8 | move x = x if max(x, y) > 8";
        (
            open_game(author) + "\nonly max(x, y) <= 20",
            author.write(far),
        )
    };
    let board = &Board::new(&[5], 2).unwrap();
    for_all(60, RULES, write, |(text, far)| {
        let open = Game::parse(&text).unwrap();
        let closed = Game::parse(&format!("{text}\n{far}")).unwrap();
        for &values in KINDS {
            let unknown = super::number(
                Task::new(open.rules(), board, values, &Context::default()),
                UNKNOWN,
            );
            let near = reference_table(&open.with_reach(8).unwrap(), board, values).unwrap();
            let whole = reference_table(&closed.with_reach(20).unwrap(), board, values).unwrap();
            prop_assert!(!whole.contains(&unknown));
            prop_assert!(
                near.iter()
                    .zip(&whole)
                    .all(|(near, whole)| *near == unknown || near == whole)
            );
        }
        Ok(())
    });
}

#[test]
fn a_reach_that_grows_settles_what_a_wide_one_does() {
    let write = |author: &mut Author| open_game(author) + "\nonly max(x, y) <= 30";
    let board = &Board::new(&[3, 2], 2).unwrap();
    for_all(25, RULES, write, |text| {
        let game = Game::parse(&text).unwrap();
        for &values in KINDS {
            let whole = reference_table(&game.with_reach(30).unwrap(), board, values).unwrap();
            prop_assert!(reference_table(&game, board, values).unwrap() == whole);
            assert_agrees(&text, board.max(), values, plan);
        }
        Ok(())
    });
}

#[test]
fn a_game_without_cycles_has_the_same_remoteness_either_way() {
    let rules = "heaps x, y\nlower 1 of [x, y]\nmove x -= k, y += 1 for k in 2..";
    let digest = |text: &str| {
        let options = SolveOptions::new(&[12]).values(Values::Remoteness);
        solve(&Game::parse(text).unwrap(), &options, &Context::default())
            .unwrap()
            .digest()
            .to_owned()
    };
    for play in ["", "misere\n"] {
        assert_eq!(
            digest(&format!("{play}{rules}")),
            digest(&format!("{play}loopy\n{rules}"))
        );
    }
}

#[test]
fn draws_and_unknowns_survive_a_wider_type() {
    let text = "loopy\nheaps n\nmove n = n if n == 1\nmove n = 10 ** 6 if n == 2\nmove n -= 1 if n > 4\nonly n != 3";
    let game = Game::parse(text).unwrap().with_reach(0).unwrap();
    for (max, width) in [(256, 1), (257, 2), (70_000, 4)] {
        let options = SolveOptions::new(&[max]).values(Values::Remoteness);
        let table = solve(&game, &options, &Context::default()).unwrap();
        let first = [1, 2, 3].map(|heap| table.standing(&[heap]).unwrap());
        assert_eq!(
            first,
            [Some(Standing::Drawn), Some(Standing::Unknown), None]
        );
        assert_eq!(table.length(&[max]).unwrap(), Some(max as u32 - 4));
        assert_eq!(table.array().unwrap().item_size, width);
    }
}
