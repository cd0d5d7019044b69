//! The language, from text to options and values.

use super::{Game, catalogue};
use crate::context::Context;
use crate::formula::Evaluator;
use crate::math::Number;

fn game(text: &str) -> Game {
    Game::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

fn options(text: &str, position: &[u64]) -> Vec<Vec<u64>> {
    let mut all = Vec::new();
    let listed = game(text).rules().options(position, |option| {
        all.push(option.to_vec());
        Ok(())
    });
    listed.unwrap_or_else(|error| panic!("{error}"));
    all.sort();
    all.dedup();
    all
}

/// The truth of a formula at x = 12, y = 5, or why it has none.
fn truth(formula: &str) -> Result<bool, String> {
    let cond = game("param s = [2, 5, 7]\nheaps x, y\nlower 1 of [x]")
        .condition(formula)
        .map_err(|error| error.to_string())?;
    let [plain, simplified] = [
        &cond,
        &crate::formula::simplify::Simplifier::default().cond(&cond),
    ]
    .map(|cond| {
        Evaluator::new(&[12, 5])
            .truth(cond)
            .map_err(|fault| fault.at(&[12, 5]).to_string())
    });
    assert_eq!(plain, simplified, "{formula}");
    plain
}

#[test]
fn formulas_mean_what_the_manual_says() {
    for formula in [
        "2 + 3 * x == 38 and -2 ** 2 == -4 and 2 ** 3 ** 2 == 512 and 2 ** -1 == 0.5",
        "x xor y == 9 and x & 6 xor 1 == 5 and 1 << y + 1 == 64 and -x >> 3 == -2",
        "-x // y == -3 and -x % y == 3 and x % -y == -3 and x // -y == -3 and x / y * y == x",
        "0 < y <= x != 3 and not x < y < 100 and x = 12",
        "x < y implies x < y implies x < y",
        "(x < y iff y > x + 1) and (x if x < y else y if y < 0 else 7) == 7",
        "y in s and x not in s and x in 1..12 and not x / y in 1..12 and s[2] == y",
        "1e6 == 1_000_000 and 1.618 == 809 / 500 and x ** 30 // x ** 29 == x and (2 ** 64 xor x) - x == 2 ** 64",
        "phi * phi == phi + 1 and sqrt(20) == 4 * phi - 2 and floor(-phi * x) == -20 and ceil(sqrt(2) * y) == 8",
        "floor(phi * 102334155) == 165580140 and floor(phi * 1920767767) == 3107867531",
        "gcd(x, -18) == 6 and gcd([-y]) == 5 and isqrt(x) == 3 and popcount(x) == 2 and bits(x) == 4 and bits(x - x) == 0",
        "bit(x, 2) == 1 and bit(x, 99) == 0 and valuation(x, 2) == 2 and valuation(x ** 40, 3) == 40 and fib(x) == 144",
        "is_prime(y) and not is_prime(x) and is_square(x + 4) and is_fib(y) and not is_fib(x) and is_fib(fib(x * x))",
        "zeckendorf(x, 1) == 1 and zeckendorf(x, 3) == 8 and zeckendorf(x, 4) == 0 and zeckendorf(fib(99) + y, 1) == y",
        "sum(s) == 14 and xor(s) == 0 and min(x, y, 7) == 5 and max(k % 4 for k in s) == 3 and sum(1..x) == 78",
        "count(k > y for k in 1..x if k % 2 == 0) == 4 and all(k > 1 for k in s) and not any([x < 0, y < 0])",
        "sum(a * b for a in 1..3, b in 1..a) == 25 and all(k > 0 for k in 1..0) and sum(k for k in x..y) == 0",
        "sum(c * d for c in [a + b for a in 1..y - 3, b in [10, 20]], d in 1..y - 3) == 198",
        "x bitor y == 13 and bitor(x, y, 2) == 15 and x bitor 3 xor y & 1 == 14 and -x bitor y == -11 and bitor(x..y) == 0",
        "mex(s) == 0 and mex(0..x * y) == 61 and mex(0, y - 4, 3, -1, 2.5) == 2 and mex(k // 2 for k in 0..x) == 7 and mex(x..y) == 0",
        "prod(s) == 70 and prod(x, y) == 60 and prod(1..x) == 479001600 and prod(x..y) == 1 and prod(k / 2 for k in 1..y) == 15 / 4",
        "sum(divisors(x)) == 28 and divisors(-x)[5] == 6 and sum(divisors(x - x)) == 0 and sum(divisors(x / y)) == 0 and 4 in divisors(x)",
        "sum(factors(x)) == 7 and factors(x)[2] == 2 and prod(factors(x ** 17)) == x ** 17 and max(factors(2 ** 59 - 1)) == 3203431780337",
        "binomial(x, y) == 792 and binomial(y, x) == 0 and binomial(x, -1) == 0 and binomial(x, 3) == 220 and binomial(y - 4, 3) == 0",
        "binomial(-y, 3) == -35 and binomial(-y, y - 2) == -35 and binomial(x * y + 40, 50) == 100891344545564193334812497256",
        "sum(u * v for (u, v) in [(2, 6), (x, y)]) == 72 and sum(w[2] for w in [[1, 2], [3, y]]) == 7 and [(1, 2), (x, y)][y - 3][1] == x",
        "(x, y) in [(1, 2), (12, 5)] and (y, x) not in [(12, 5)] and (x, y) in [(2 * k + 2, k) for k in 1..x]",
        "sum(u * v * c for (u, v) in [(k, sum(j for j in 1..k)) for k in 1..y if k != 2], c in 1..y - 3) == 402",
        "x == 12 or y % (x - x) == 0",
        "(x, y) == (12, 5) != (y, x) and (x, y) != (x, 0) and s == [2, y, 7] and sorted([x, y]) == [y, x]",
        "not any(k > 0 for k in 1..x // (y - 5) if y != 5) and sum(k for j in 4..y, k in 1..x // (y - j) if j < y) == 78",
        "1e-3 == 1 / 1000 and 1.5E+06 == 1_500_000 and 1e3-x == 988",
        "x > y AND NOT x < y And x Not In s",
        "⌊φ·y⌋ = 8 ∧ x ⊕ y ≥ 9 ∧ (𝑥 − y ≠ 0 ⟺ y² ≤ 5 × y) && !(x < 0) => ﬂoor(x / y) == 2",
    ] {
        assert_eq!(truth(formula), Ok(true), "{formula}");
    }
    assert_eq!(truth("x < y implies x < y iff x < y"), Ok(false));
}

#[test]
fn bad_formulas_say_what_to_write() {
    for (formula, advice) in [
        ("x ^ y == 0", "`xor`"),
        ("2x == y", "2 * x"),
        ("(x - y)φ > 1", "`(...) * phi`"),
        ("x ≡ y", "% m == 0"),
        ("x in {1, 2, ..., 5}", "`1..5`"),
        ("|x - y| == 1", "abs("),
        ("x + (y > 1) == 2", "1 if COND else 0"),
        ("x", "expected a condition"),
        ("(x > 1) == (y > 1)", "iff"),
        ("flor(x) == 1", "did you mean `floor`"),
        ("X == 1", "did you mean `x`"),
        ("sqrt(x) > 1", "isqrt"),
        ("sqrt(2) + sqrt(3) > 1", "two different square roots"),
        ("G(x) == 1", "2 coordinates"),
        ("s[0] == 1", "numbered 1 to 3"),
        ("(x > 1", "never closed"),
        ("sum(k for k in 1..) > 1", "upper end"),
        ("y % (x - 12) == 0", "division by zero, at (12, 5)"),
        (
            "any(k > 0 for k in 1..x // (y - 5) if k > 1 and y != 5)",
            "division by zero",
        ),
        ("(x, y) == s", "expected 2 coordinates"),
        ("s == 2", "expected a number"),
        ("(x, y) < (1, 2)", "expected a number"),
        ("valuation(x - 12, 2) > 0", "at (12, 5)"),
        ("min(k for k in x..y) > 0", "of nothing"),
        ("x | y == 1", "`bitor`"),
        ("binomial(x / y, 2) > 0", "needs integers"),
        ("binomial(x ** 9, x ** 8) > 0", "65536 bits"),
        ("1 in divisors(x ** 30)", "below 2^64"),
        ("(x, y) in [(1, 2), (1, 2, 3)]", "expected 2 coordinates"),
        ("any(u > v for (u, v) in s)", "a list of vectors"),
        (
            "any(u > v for (u, v) in [(1, 2, 3)])",
            "expected 3 coordinates",
        ),
        ("any(u > 0 for (u, u) in [(1, 2)])", "already in use"),
        ("9 ** 9 ** 9 ** 9 > x", "65536 bits"),
        ("x << 1e18 > 0", "65536 bits"),
        ("sum(k for k in 1..1e18) > x", "10^8"),
    ] {
        let error = truth(formula).unwrap_err();
        assert!(error.contains(advice), "{formula}: {error}");
    }
}

#[test]
fn moves_list_their_options() {
    assert_eq!(
        options(
            "heaps x, y\nmove x = y, y = x if x > y\nmove x -= 0\nmove y -= 9",
            &[3, 1]
        ),
        [[1, 3]]
    );
    assert_eq!(
        options("heaps n\nmove n -= k * k for k in 1..", &[10]),
        [[1], [6], [9]]
    );
    assert_eq!(
        options(
            "heaps n\nmove n -= fib(k) for k in 1.. if k % 2 == 0\nonly n != 2",
            &[10]
        ),
        [[7], [9]]
    );
    assert_eq!(
        options("heaps x, y\nmove x -= k * y for k in 1..", &[7, 3]),
        [[1, 3], [4, 3]]
    );
    assert_eq!(
        options("heaps x, y\nmove x -= k * y + 1 for k in 1..", &[7, 0]),
        [[6, 0]]
    );
    assert_eq!(
        options(
            "heaps x[2]\nmove x[i] -= k for k in 2.., i in 1..2",
            &[1, 3]
        ),
        [[1, 0], [1, 1]]
    );
    assert_eq!(
        options("heaps x[3]\nlower 2 of x by 1", &[1, 0, 2]),
        [[0, 0, 1]]
    );
    assert_eq!(
        options("heaps x[3]\nlower 1..2 of [x1, x3, x[1]]", &[1, 5, 1]),
        [[0, 5, 0], [0, 5, 1], [1, 5, 0]]
    );
    assert_eq!(
        options("heaps n\noctal 0.137", &[5]),
        [vec![1, 1], vec![2], vec![3]]
    );
    assert_eq!(
        options("heaps n\nsplit a, n - a for a in 0..n if 2 * a < n", &[5]),
        [[1, 4], [2, 3]]
    );
    assert_eq!(options("heaps x\nmove x=-1+x", &[4]), [[3]]);
    assert!(options("heaps x\nmove x -= 1\nstop x == 4", &[4]).is_empty());
}

#[test]
fn a_move_may_scale_and_add_vectors() {
    for action in [
        "x -= k * v",
        "x -= v * k",
        "x -= [k * e for e in v]",
        "x = x - k * v",
        "(x1, x2) += 2 * (k * v) - 3 * k * v",
    ] {
        let text = format!("heaps x[2]\nmove {action} for v in [(1, 2), (0, 3)], k in 1..2");
        assert_eq!(options(&text, &[2, 5]), [[0, 1], [1, 3], [2, 2]], "{text}");
    }
    let open = "heaps x[2]\nmove x -= k * v for v in [(1, 0), (1, 1)], k in 1..";
    assert_eq!(options(open, &[2, 1]), [[0, 1], [1, 0], [1, 1]]);
    for (action, cause) in [
        ("x = [0] * 2", "length 2, but this list has length 1"),
        ("x = [0] + [1]", "length 2, but this list has length 1"),
        ("x = x - (1, 2, 3)", "expected 2 coordinates"),
        ("x = x * x", "expected a number"),
        ("x = x - 1", "expected a number"),
        ("x1 -= k for k in 2 * [1, 2]", "expected a number"),
        ("x = x - [zz for k in 1..2]", "unknown name `zz`"),
    ] {
        let error = Game::parse(&format!("heaps x[2]\nmove {action}")).unwrap_err();
        assert!(error.to_string().contains(cause), "{action}: {error}");
    }
}

#[test]
fn lists_are_added_in_a_claim_on_many_heaps_and_in_a_rule_that_is_off() {
    let many = "heaps x[17]\nunordered x\nlower 1 of x\nconjecture c: G(2 * x - x) == G";
    assert_eq!(
        Game::parse(many).map(drop).map_err(|it| it.to_string()),
        Ok(())
    );
    let off = "param n = 3\nheaps x[n]\nmove x = x - (1, 1) if n == 2\nmove x1 -= 1";
    assert_eq!(options(off, &[2, 2, 2]), [[1, 2, 2]]);
}

#[test]
fn sorting_hides_no_index_outside_a_list() {
    let game = Game::parse("heaps x\nmove x -= sorted([1 for t in [[1, 2][x], 3]])[1]").unwrap();
    let error = game.options(&[3], &Context::default()).unwrap_err();
    assert!(error.to_string().contains("outside"), "{error}");
}

#[test]
fn bad_files_point_at_their_fault() {
    for (text, cause) in [
        ("heaps x\nmove z -= 1", "unnamed.game:2:6"),
        ("heaps x\nmvoe x -= 1", "did you mean `move`"),
        ("heaps x\nmove x -= k", "for k in 1.."),
        ("heaps x\nmove x = k for k in 0..", "upper end"),
        ("heaps x\nmove x -= k % 3 for k in 0..", "upper end"),
        ("heaps x\nmove x -= k * k for k in -3..", "upper end"),
        (
            "heaps x\nmove x -= k + j for k in 1.., j in 0..1",
            "later loop variable",
        ),
        (
            "heaps x, y\nmove x -= k * y, y += k for k in 1..",
            "upper end",
        ),
        ("heaps x\nmove x -= 1, x -= 2", "only once"),
        ("heaps x\nmove x -= 1 if P", "belongs in claims"),
        ("heaps x\nlet a = G\nmove x -= a", "belongs in claims"),
        ("heaps x, y\nsplit x, y", "as many coordinates"),
        ("heaps x\nmove x =- 1", "write `-=`"),
        ("heaps x[3]\nlower 1–2 of x", "`1..2`"),
        ("heaps x\noctal 0·77", "full stop"),
        ("heaps x\noctal 0.G", "from A to F"),
        ("heaps x\noctal 1.7", "0, 4, 8 or C"),
        ("heaps x\nmove x -= 1\nblock 1\nmisere", "misère"),
        ("param x = 1\nheaps x", "already in use"),
        ("heaps x[2], x1", "already in use"),
        ("heaps N", "reserved"),
        ("heaps x[0]", "from 1"),
        ("heaps x", "no moves"),
        ("", "no heaps"),
        (
            "param k = 0\nrequire k > 0 # k is a count\nheaps x",
            "k is a count (k = 0)",
        ),
        (
            "heaps x\nmove x -= 1\ntheorem a: P is {(x) for n in 0..9}",
            "cannot use a heap",
        ),
        ("param s = 1..1e12", "limit"),
        ("param r = phi", "not an integer or a fraction"),
        ("let f(a) = 1 if a == 0 else f(a - 1)", "cannot use itself"),
        ("let f(a) = a + b", "unknown name `b`"),
        ("let f(a, a) = a", "already in use"),
        ("let f(a) = sum(a for a in 1..3)", "already in use"),
        (
            "let f(a) = a\nheaps x\nmove x -= f(1, 2)",
            "takes 1 argument, not 2",
        ),
        ("let f(a) = a\nheaps x\nmove x -= f", "write `f(...)`"),
        ("let f(a) = a\nheaps x\nmove x -= f(f(1 + z))", "3:19"),
        ("let f(a) = a[1]\nheaps x\nmove x -= 1 + f(x)", "3:15"),
    ] {
        let error = Game::parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn oversized_formulas_are_refused() {
    let doubling: String = (0..40)
        .map(|step| format!("let a{} = a{step} + a{step}\n", step + 1))
        .collect();
    let nesting: String = (0..400)
        .map(|step| format!("let a{} = -a{step}\n", step + 1))
        .collect();
    let texts = [
        "(".repeat(100_000),
        "-".repeat(100_000),
        "x + ".repeat(10_000) + "x",
        "#".repeat(2 << 20),
    ];
    for text in texts
        .into_iter()
        .chain([format!("x\n{doubling}"), format!("x\n{nesting}")])
    {
        let error = Game::parse(&format!("heaps x\nlet a0 = {text}"))
            .unwrap_err()
            .to_string();
        assert!(error.contains("limit"), "{error:.200}");
    }
}

#[test]
fn spelling_leaves_no_trace_in_the_rules() {
    let copy = "\u{feff}GAME Other\r\nHeaps\ta,\u{a0}b\r\n  MOVE b −= j, a -= j\r\n    FOR j in 1…\r\nmove b -= j for j in 1.. # é\r\nmove a -= m for m in 1..";
    let fingerprint = |game: Game| game.rules().fingerprint();
    assert_eq!(
        fingerprint(game(copy)),
        fingerprint(Game::builtin("Wythoff").unwrap())
    );
    assert_ne!(
        fingerprint(game(&copy.replace("m in 1", "m in 2"))),
        fingerprint(game(copy))
    );
    assert_ne!(
        fingerprint(game(copy).with_misere().unwrap()),
        fingerprint(game(copy))
    );
}

#[test]
fn parameters_keep_the_type_of_their_default() {
    let base = game(
        "param k = 2\nparam set = [k, 2 * k]\nparam code = .137\nlet max = 3\nheaps n\nmove n -= max",
    );
    let shown = |name, value| {
        base.with_param(name, value)
            .map(|game| game.to_string())
            .map_err(|error| error.to_string())
    };
    assert_eq!(
        shown("k", "2^4").unwrap(),
        "unnamed (k = 16, set = [16, 32], code = 0.137)"
    );
    assert!(
        shown("set", "5").unwrap().contains("set = [5]")
            && shown("set", "1..3").unwrap().contains("[1, 2, 3]")
    );
    assert!(shown("code", "4.70").unwrap().contains("code = 4.70"));
    for (name, value, cause) in [
        ("k", "1,2", "not an integer"),
        ("set", "", "empty"),
        ("code", "", "empty"),
        ("z", "1", "k, set, code"),
    ] {
        assert!(
            shown(name, value).unwrap_err().contains(cause),
            "{name}={value}"
        );
    }
}

#[test]
fn fractions_and_vectors_are_parameters_too() {
    let base = game(
        "param r = 3/2\nparam whole = 4/2\nparam k = 2\nparam steps = [(2, 6), (3, 3)]\nheaps x, y\nmove x -= u, y -= floor(r * v) for (u, v) in steps",
    );
    assert_eq!(options(base.text(), &[5, 9]), [[2, 5], [3, 0]]);
    let shown = |name, value| base.with_param(name, value).map(|game| game.to_string());
    for (name, value, result) in [
        ("r", "1.25", "r = 5/4,"),
        ("r", "2", "r = 2,"),
        ("whole", "1/3", "whole = 1/3,"),
        ("steps", "(1,2)", "steps = [(1, 2)]"),
        ("steps", "[[1, 2], [3, 4]]", "steps = [(1, 2), (3, 4)]"),
        ("steps", "(1,2),(3,4)", "steps = [(1, 2), (3, 4)]"),
    ] {
        assert!(shown(name, value).unwrap().contains(result), "{value}");
    }
    for (name, value) in [
        ("k", "3/2"),
        ("r", "1,5"),
        ("r", "phi"),
        ("steps", "1,2"),
        ("steps", "(1,2,3)"),
        ("steps", ""),
    ] {
        assert!(shown(name, value).is_err(), "{value}");
    }
    assert_ne!(
        base.file_stem(),
        base.with_param("r", 32).unwrap().file_stem()
    );
}

#[test]
fn a_function_means_its_body_with_the_arguments_written_in() {
    let game = game(
        "heaps x, y
         let gap(y, x) = y - x
         let total(n) = sum(i * n for i in 1..x)
         let safe(test, n) = n if test else 0
         let last(list) = max(list) + gap(y, x)
         let mex = 7
         let bitor(a) = a + mex
         move x -= 1",
    );
    for (formula, value) in [
        ("gap(x, y)", -2),
        ("total(total(1))", 36),
        ("sum(total(sum(i * j for j in 1..x)) for i in 1..y)", 540),
        ("safe(x > y, 1 // (x - 3))", 0),
        ("last([x, y]) + last(1..x)", 12),
        ("bitor(1) bitor 1", 9),
    ] {
        let expr = game
            .expression(formula)
            .unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(
            Evaluator::new(&[3, 5]).number(&expr).ok(),
            Some(Number::Small(value)),
            "{formula}"
        );
    }
    let fingerprint = |text| self::game(text).rules().fingerprint();
    assert_eq!(
        fingerprint("let square(a) = a * a\nheaps n\nmove n -= square(k) for k in 1.."),
        fingerprint("heaps n\nmove n -= k * k for k in 1..")
    );
    assert_eq!(
        options("heaps n\nmove n -= binomial(k + 1, 2) for k in 1..", &[7]),
        [[1], [4], [6]]
    );
    assert_eq!(
        options("heaps n\nmove n -= binomial(k, 3) for k in 3..", &[11]),
        [[1], [7], [10]]
    );
}

#[test]
fn claims_lapse_with_their_conditions() {
    let applicable = |game: &Game| {
        game.claims()
            .iter()
            .filter(|claim| claim.statement.is_ok())
            .count()
    };
    let moore = Game::builtin("moore").unwrap();
    assert_eq!(
        (
            applicable(&moore),
            applicable(&moore.with_heap_count(3).unwrap())
        ),
        (1, 2)
    );
    assert_eq!(applicable(&moore.with_misere().unwrap()), 0);
    assert_eq!(
        applicable(&Game::builtin("misere-nim").unwrap().with_misere().unwrap()),
        1
    );
}

#[test]
fn a_question_may_reuse_the_name_of_a_let_but_a_file_may_not() {
    let text = "heaps x\nlet c = 7\nlet d = c + 1\nmove x -= 1";
    let sum = game(text).expression("sum(c * d for c in 1..2)").unwrap();
    assert_eq!(sum.as_i64(), Some(24));
    assert!(game(text).expression("sum(x for x in 1..2)").is_err());
    assert!(Game::parse(&format!("{text} for c in 1..2")).is_err());
}

#[test]
fn every_built_in_game_has_its_name_and_a_description() {
    for (name, _) in catalogue::GAMES {
        let game = Game::builtin(name).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(game.name(), *name);
        assert!(game.definition().description().ends_with('.'), "{name}");
    }
}
