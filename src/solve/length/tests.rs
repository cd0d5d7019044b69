use super::plan;
use crate::game::{Board, Game};
use crate::lang::random::{Grammar, for_all};
use crate::solve::general;
use crate::solve::testing::{assert_agrees, reference_table};
use crate::table::Values;

const KINDS: [Values; 2] = [Values::Remoteness, Values::Suspense];

const RULES: Grammar = &[
    ("small", "@(0..3)"),
    ("amount", "3:@(1..6) | @(28..70)"),
    (
        "line",
        "move x -= @(1..3) * k, y -= @small * k for k in 1.. | move y -= @(1..3) * k for k in 1.. \
        | move y -= @amount | move x -= @(1..3), y -= @amount | move x -= 1, z -= @small | move z -= k for k in 1..",
    ),
    (
        "take",
        "move n -= @amount | move n -= k * k for k in 1.. | move n -= k for k in @(1..40)..@(20..80) \
        | move n -= k for k in 1..n if is_prime(k) | move n -= @amount if n > @(0..9) | move n -= 3 * k for k in 1..",
    ),
    (
        "any",
        "move x -= k for k in 1..x // 2 | move y -= k * x for k in 1..y | move x -= 1, y += @small \
        | move y = k for k in 0..y if (x + k) % 3 != 0 | move x = y, y = x if y < x | lower 1..2 of [x, y]",
    ),
    (
        "limit",
        "; | only (x + y) % @(3..5) != 1 | only x <= y + @small | stop x == @small",
    ),
];

fn agree(cases: u32, form: &str, bounds: &[u64], planner: crate::solve::Planner) {
    let write = |author: &mut crate::lang::random::Author| {
        (author.write(form).replace(';', "\n"), author.pick(&KINDS))
    };
    for_all(cases, RULES, write, |(text, values)| {
        assert_agrees(&text, bounds, values, planner);
        Ok(())
    });
}

#[test]
fn maxima_agree_on_rays_and_jumps() {
    agree(
        16,
        "heaps x, z, y; @(; | misere;) @line; @line; @line; @line",
        &[4, 2, 75],
        plan,
    );
}

#[test]
fn maxima_agree_on_subtraction_sets() {
    agree(
        16,
        "heaps n; @(; | misere;) @take; @take; @(; | stop n < 5)",
        &[130],
        plan,
    );
    assert_agrees(
        "heaps n\nmove n -= k for k in [1, 5, 40, 4100]",
        &[9000],
        KINDS[0],
        plan,
    );
}

#[test]
fn maxima_agree_where_rows_are_long_enough_to_repeat() {
    let lines = "heaps x, y; @(; | misere;) move y -= @(1..6); move y -= @amount; move x -= @(1..2), y -= @amount";
    agree(12, lines, &[5, 700], plan);
}

#[test]
fn maxima_agree_on_a_row_that_is_longer_than_they_keep() {
    let rules = "heaps n\nmove n -= k for k in [2, 7, 40]";
    assert_agrees(rules, &[70_000], Values::Remoteness, plan);
}

#[test]
fn the_general_solver_agrees() {
    agree(
        30,
        "heaps x, y; @(; | misere;) @any; @any; @limit",
        &[7, 12],
        general::plan,
    );
}

#[test]
fn the_reference_gives_the_lengths_of_subtract_a_square() {
    let (normal, board) = (
        Game::builtin("subtract-a-square").unwrap(),
        Board::new(&[12], 1).unwrap(),
    );
    let misere = normal.with_misere().unwrap();
    let table = |game, values| reference_table(game, &board, values).unwrap();
    assert_eq!(
        table(&normal, KINDS[0]),
        [0, 1, 2, 3, 1, 2, 3, 4, 5, 1, 4, 3, 6]
    );
    assert_eq!(
        table(&normal, KINDS[1]),
        [0, 1, 2, 3, 1, 2, 3, 4, 5, 3, 2, 5, 4]
    );
    assert_eq!(
        table(&misere, KINDS[0]),
        [0, 1, 2, 3, 4, 2, 3, 4, 5, 6, 2, 5, 4]
    );
}
