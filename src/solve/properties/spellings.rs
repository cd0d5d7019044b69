//! Random rules, spelled at random, must get the same engine and the same values.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::games;
use crate::context::Context;
use crate::formula::Expr;
use crate::game::{Action, Assign, Board, Game, Rule, Rules};
use crate::lang::random::{Author, for_all};
use crate::shape::Shape;
use crate::solve::testing::{Collector, reference_values};
use crate::solve::{Engine, Reason, Task, plan};
use crate::table::Values;

/// Heaps, and rules of which a game has some. A rule is `changes; loops; guard`. Its variables are
/// `I` and `J`, a loop that ends in `!` may be open, and `{a|b}` are spellings of one formula.
const FAMILIES: &[(&str, &[&str])] = &[
    (
        "x",
        &[
            "x -= I; I in 1..x!; ",
            "x -= I; I in 2..5; ",
            "x -= {3*I|(I << 1) + I|6*I/2}; I in 1..x!; ",
            "x -= {I*I|I**2|I*(I + 1) - I}; I in 1..{x|isqrt(x)}!; ",
            "x -= {I*(I - 1)//2|(I*I - I)/2|(I**2 - I) >> 1}; I in 2..x + 1!; ",
            "x -= {2**I|1 << I}; I in 0..x!; ",
            "x -= fib(I); I in 1..x + 1!; ",
            "x -= I; I in 1..x!; is_square(I)",
            "x -= I; I in 1..x!; {is_prime(I)|is_prime(I) and I*I > 1}",
            "x -= I; I in 1..x!; {I % 3 != 0|I % 3 in [1, 2]|3*(I // 3) < I}",
            "x -= I*I + J*J; I in 1..isqrt(x), J in 1..isqrt(x); ",
        ],
    ),
    (
        "x",
        &[
            "split I, x - 1 - I; I in 0..x - 1; ",
            "split I, x - I; I in 1..x - 1; {2*I != x|I << 1 < x|I*(x - 2*I) > 0}",
            "split I, J; I in 0..x, J in 0..x; I + J == x - 2",
        ],
    ),
    (
        "x, y",
        &[
            "x -= I; I in 1..x!; ",
            "y -= I; I in 1..y!; ",
            "x -= I, y -= I; I in 1..{x|min(x, y)}!; ",
            "x -= I, y -= {2*I|I << 1}; I in 1..{x|y // 2|y >> 1}!; ",
            "x -= I, y -= J; I in 0..x!, J in 0..y!; {I == 0 or J == 0 or I == J|I*J == 0 or I == J|I*J*(I - J) == 0|I*I*J == I*J*J|min(I, J) < 1 or not I != J}",
            "x -= I, y -= J; I in 1..x!, J in 1..y!; {abs(I - J) < 2|max(I - J, J - I) <= 1|I - J in -1..1}",
            "x -= I; I in 1..x!; {I % 2 == 0|I & 1 == 0|I // 2 * 2 == I}",
            "y -= I; I in 1..y!; {x > 0|x != 0|x*x > 0}",
            "x -= I, y -= 1; I in 1..x!; {I <= 3|I*I < 10}",
        ],
    ),
    (
        "x, y",
        &["x -= I, y = {2*I|I << 1|I + I|min(2*I, x - I)|min(2*I, x)}; I in 1..{y|min(x, y)}; "],
    ),
    (
        "x, y",
        &["x -= I, y = {I|min(I, x - I)}; I in 1..{2*y|y << 1|min(x, 2*y)}; "],
    ),
    (
        "x, y",
        &["x -= I, y = {I*I + I|I*(I + 1)|(I + 1)**2 - I - 1}; I in 1..y + 1; "],
    ),
    (
        "x, y",
        &["x -= I, y = {min(2*I, 7)|(2*I if I < 4 else 7)|7 - max(0, 7 - 2*I)}; I in 1..y; "],
    ),
    (
        "x, y, z",
        &[
            "z -= I; I in 1..z!; ",
            "x -= I, y -= J; I in 0..x!, J in 0..y!; {0 == 0|I + J > 0|I > 0 or J > 0|max(I, J) >= 1}",
            "y -= I, z -= J; I in {1|0}..y!, J in 1..z!; {I*J > 0|I*J != 0|I >= 1}",
        ],
    ),
    (
        "x, y, z",
        &[
            "x -= I, y += I; I in 1..x!; ",
            "y -= I, z += I; I in 1..y!; ",
            "z -= I; I in 1..z!; ",
        ],
    ),
];

/// Conditions that cut a rule in two, each with its opposite.
const CUTS: [[&str; 2]; 6] = [
    ["I <= 2", "I > 2"],
    ["x < 5", "not x < 5"],
    ["2*I <= x", "I > x / 2"],
    ["I % 2 == 0", "I % 2 == 1"],
    ["x % 3 == 0", "x % 3 != 0"],
    ["I*I < x", "x <= I**2"],
];

fn spell(rule: &str, author: &mut Author) -> Vec<String> {
    let parts = rule.split(['{', '}']).enumerate();
    let rule = String::from_iter(parts.map(|(place, part)| match place % 2 {
        0 => part,
        _ => author.pick(&Vec::from_iter(part.split('|'))),
    }));
    let [changes, loops, guard] = rule.split(';').map(str::trim).collect::<Vec<_>>()[..] else {
        panic!("{rule} is not in three parts")
    };
    let mut guard = vec![format!(
        "({})",
        if guard.is_empty() { "0 == 0" } else { guard }
    )];
    let (mut written, mut values, mut is_open) = (Vec::new(), Vec::new(), false);
    for each in loops.replace(", J in", ";J in").split(';') {
        let (name, range) = each.split_once(" in ").unwrap();
        let (first, last) = range.trim_end_matches('!').split_once("..").unwrap();
        let var = name.to_lowercase();
        let (range, value) = match author.within(0..=6) {
            1 => (format!("{first} + 3..({last}) + 3"), format!("{var} - 3")),
            2 => (
                format!("0..({last}) - {first}"),
                format!("({last}) - {var}"),
            ),
            3 => (format!("-({last})..-{first}"), format!("-{var}")),
            4 => (format!("x - ({last})..x - {first}"), format!("x - {var}")),
            5 => {
                guard.push(format!("{var} <= {last} and {var} >= {first}"));
                (format!("0..({last}) + x + 2"), var.clone())
            }
            6 if range.ends_with('!') => {
                is_open = true;
                (format!("{first}.."), var.clone())
            }
            _ => (format!("{first}..{last}"), var.clone()),
        };
        written.push(format!("{var} in {range}"));
        values.push((name.to_owned(), format!("({value})")));
    }
    let mut change = |change: &str| match change.split_once(" -= ") {
        Some((heap, amount)) if !is_open => author.pick(&[
            change.to_owned(),
            format!("{heap} = {heap} - ({amount})"),
            format!("{heap} += -({amount})"),
        ]),
        _ => change.to_owned(),
    };
    let action = match changes.starts_with("split") {
        true => changes.to_owned(),
        false => {
            let changes = changes.replace(", y ", ";y ").replace(", z ", ";z ");
            let changes = Vec::from_iter(changes.split(';').map(&mut change));
            format!("move {}", author.shuffled(changes).join(", "))
        }
    };
    guard.extend(author.one_in(3).then(|| {
        author
            .pick(&["I >= 0", "I + x >= 0", "I*x >= 0"])
            .to_owned()
    }));
    let [yes, no] = author.pick(&CUTS);
    let cases = match author.within(0..=3) {
        2 => vec![format!("({yes} or {no})")],
        3 => vec![yes.to_owned(), no.to_owned()],
        _ => vec!["0 == 0".to_owned()],
    };
    let (loops, guard) = (
        author.shuffled(written).join(", "),
        author.shuffled(guard).join(" and "),
    );
    let text = |case| {
        let text = format!("{action} for {loops} if {guard} and {case}");
        values
            .iter()
            .fold(text, |text, (name, value)| text.replace(name, value))
    };
    cases.into_iter().map(text).collect()
}

/// One game, as it is spelled most plainly and in some other way.
fn two_spellings(author: &mut Author) -> [String; 2] {
    let (heaps, pool) = author.pick(FAMILIES);
    let heaps = author.shuffled(heaps.split(", ").collect()).join(", ");
    let rules = author.some(3, |author| author.pick(pool));
    [&mut Author::default(), author].map(|author| {
        let each = rules
            .iter()
            .map(|rule| author.branch(1, |author, _| spell(rule, author)));
        let lines = each.flatten().collect();
        format!("heaps {heaps}\n{}", author.shuffled(lines).join("\n"))
    })
}

#[test]
fn spelling_changes_neither_the_engine_nor_the_values() {
    let context = &Context::default().with_threads(1).with_memory(1 << 30);
    for_all(250, &[], two_spellings, |texts| {
        let games =
            texts.map(|text| Game::parse(&text).unwrap_or_else(|it| panic!("{it}\n{text}")));
        let heaps = games[0].rules().heaps;
        let board = &Board::new(&[[40, 9, 3][heaps - 1]], heaps).unwrap();
        let expected = reference_values(&games[0], board).unwrap();
        for values in [Values::Grundy, Values::Outcome] {
            let [plain, other] = games.each_ref().map(|game| {
                let rules = game.rules();
                plan(Task::new(rules, board, values, context), Engine::Auto).unwrap()
            });
            prop_assert!(!["sweep", "general"].contains(&plain.name()));
            prop_assert_eq!(plain.name(), other.name());
            let mut sink = Collector::new(board, values, &[]);
            other.run(&mut sink).unwrap();
            prop_assert_eq!(sink.difference(&expected), None);
        }
        Ok(())
    });
}

#[test]
fn the_normal_form_has_the_options_and_the_errors_of_the_rules() {
    let write = |author: &mut Author| match author.one_in(3) {
        true => two_spellings(author)[1].clone(),
        false => games::random(author, false).text,
    };
    for_all(400, games::RULES, write, |text| {
        let game = Game::parse(&text).map_err(|it| TestCaseError::reject(it.to_string()))?;
        let rules = game.rules();
        let Some(moves) = Shape::of(rules).moves() else {
            return Ok(());
        };
        let moves = moves.into_iter().map(|(place, it)| {
            let assign = |heap: usize| Assign {
                heap: Expr::int(heap as i64),
                value: it.targets[heap].clone(),
            };
            Rule {
                action: Action::Move(it.changed().map(assign).collect()),
                loops: it.loops.clone(),
                guard: it.guard.clone(),
                source: rules.moves[place].source.clone(),
            }
        });
        let normal = Rules {
            moves: moves.collect(),
            ..rules.clone()
        };
        let board = Board::new(&[[20, 6, 3, 1][rules.heaps.min(4) - 1]], rules.heaps).unwrap();
        for position in (0..board.cells()).map(|cell| board.position(cell)) {
            let [written, read] = [rules, &normal].map(|rules| {
                let mut options = BTreeSet::new();
                let listed = rules.options(&position, |option| {
                    options.insert(option.to_vec());
                    Ok(())
                });
                listed.ok().map(|()| options)
            });
            prop_assert_eq!(written, read, "at {:?}", position);
        }
        Ok(())
    });
}

/// The engine for the Grundy values of some rules, and why if it is the last resort.
fn engine(text: &str, max: &[u64]) -> (&'static str, Option<Reason>) {
    let game = Game::parse(&text.replace("; ", "\n")).unwrap_or_else(|it| panic!("{it}"));
    let rules = game.rules();
    let board = &Board::new(max, rules.heaps).unwrap();
    let (values, context) = (Values::Grundy, &Context::default().with_memory(1 << 50));
    let planned = plan(Task::new(rules, board, values, context), Engine::Auto).unwrap();
    (planned.name(), planned.reason)
}

#[test]
fn spellings_of_other_kinds_keep_their_engines() {
    for (wanted, text) in [
        (
            "quota",
            "heaps n, q; move n = m, q = 2 * (n - m) for m in n - q..n - 1",
        ),
        ("quota", "heaps l, n; move n -= k, l = k for k in 1..2 * l"),
        (
            "quota",
            "heaps n, q; let t = 2; move n -= k, q = t * k for k in 1..3 if k <= q; move n -= k, q = k + k for k in 4..q",
        ),
        (
            "quota",
            "heaps q, n; move n -= k, q = 2 * k for k in 1..q if 3 * k <= n; move n -= k, q = n - k for k in 1..q if 3 * k > n",
        ),
        ("quota", "heaps n, q; move n -= k, q = 2 ** k for k in 1..q"),
        (
            "tiles",
            "heaps x, y; move x = 0; move x -= k for k in 1..x - 1; lower 1 of [y]",
        ),
        (
            "tiles",
            "heaps x, y; lower 1 of [y]; move x -= 2 * k for k in 1..; move x -= 2 * k - 1 for k in 1..",
        ),
        (
            "tiles",
            "heaps x, y; lower 1 of [y]; move x = max(0, x - 1)",
        ),
        (
            "tiles",
            "heaps x, y; lower 1 of [y]; move x -= k for k in [2 * j for j in 1..x]",
        ),
        (
            "subsets",
            "heaps x[3]; move x1 -= a, x2 -= b, x3 -= c for a in 0.., b in 0.., c in 0.. if a * b * c == 0",
        ),
        (
            "subsets",
            "heaps x[3]; move x1 -= a, x2 -= b, x3 -= c for a in 0..x1, b in 0..x2, c in 0..x3 if count(v > 0 for v in [a, b, c]) <= 2",
        ),
        (
            "subsets",
            "heaps x[3]; lower 1..2 of x; move x1 -= k * k, x2 -= k for k in 1..",
        ),
        (
            "line sets",
            "heaps x, y; lower 1 of [y]; move x -= 1 if y > 0 and x % y == 0",
        ),
    ] {
        assert_eq!(engine(text, &[30]).0, wanted, "{text}");
    }
}

#[test]
fn a_formula_that_cancels_still_fails() {
    for rule in [
        "x -= k + 0 * (1 // y) for k in 1..x",
        "x -= k + 1 // (k - 3) - 1 // (k - 3) for k in 1..x",
        "x -= k for k in 1..x if k * (1 // y) == 0 or k > 0",
        "x -= k for k in 1..x if 1 // y > 0 or y > 0",
        "x -= k for k in 1..x, j in [1 // y]",
        "x -= k / 2 for k in 1..x",
        "x = x if 1 // y > 0",
        "x -= 0 if 1 // y > 0",
        "x -= k for k in 1..x if 2 ** (20000 * k) > 0",
    ] {
        let game = Game::parse(&format!("heaps x, y\nlower 1 of [x, y]\nmove {rule}")).unwrap();
        let (board, context) = (&Board::new(&[20], 2).unwrap(), &Context::default());
        let (rules, values) = (game.rules(), Values::Grundy);
        let planned = plan(Task::new(rules, board, values, context), Engine::Auto).unwrap();
        let solved = planned.run(&mut Collector::new(board, values, &[]));
        assert!(solved.is_err(), "{rule} with {}", planned.name());
    }
}

#[test]
fn the_reason_names_what_is_in_the_way() {
    let moore = "heaps a, b, c; lower 1..2 of [a, b, c]";
    for (more, max, blamed, words) in [
        (
            "move a -= k * k, b -= k, c -= k for k in 1..",
            &[9][..],
            Some("line 3"),
            "it is not made of rays",
        ),
        (
            "move a -= k, b -= k, c -= k for k in 1..",
            &[9],
            Some("line 3"),
            "beside the other rules",
        ),
        ("only (a xor b) != c", &[9], None, "this `only`"),
        ("", &[2, 100_000, 100_000], None, "on this board"),
    ] {
        let reason = engine(&format!("{moore}; {more}"), max).1.expect(more);
        assert_eq!(reason.rule.as_ref().map(|it| &it[..6]), blamed, "{reason}");
        assert!(reason.to_string().contains(words), "{reason}");
    }
}
