//! Claims whose verdicts are known. Each proof also goes through the checker.

use std::collections::BTreeSet;
use std::path::Path;

use super::{ProofVerdict, Proofs, context, game, named, proofs};
use crate::formula::show_position;
use crate::game::Game;
use crate::prove::verify::verify;

#[track_caller]
fn recheck(proofs: &Proofs) {
    let rechecked = proofs
        .certificate()
        .map(|text| verify(&text, &context()).unwrap().1);
    let rechecked: BTreeSet<_> = rechecked
        .iter()
        .flatten()
        .map(|claim| claim.name.as_str())
        .collect();
    assert_eq!(
        rechecked,
        named(proofs, ProofVerdict::Proved).into_iter().collect()
    );
}

/// A game, the claims that are proved, and those that are open.
const CATALOGUE: &[(&str, &str, &str)] = &[
    ("a-wythoff", "beatty pairs", ""),
    ("a-wythoff a=3", "beatty pairs", ""),
    ("blocking-wythoff k=1", "none-blocked", ""),
    ("blocking-wythoff", "one-blocked", ""),
    ("blocking-wythoff k=3", "two-blocked", ""),
    ("chomp", "hooks two-rows", "rectangles"),
    (
        "chomp3",
        "two-rows third-row-one third-row-two",
        "rectangles",
    ),
    ("circular-nim", "four-two", ""),
    ("circular-nim k=1", "nim", ""),
    ("circular-nim k=3", "all-but-one", ""),
    ("circular-nim k=4", "all-heaps", ""),
    ("circular-nim n=5", "five-two", ""),
    ("circular-nim n=5 k=3", "five-three", ""),
    ("circular-nim n=6 k=3", "six-three", ""),
    ("dawsons-chess", "period losing", ""),
    ("diagonal-wythoff p=3 q=4", "wythoff", ""),
    ("euclid", "", "nivasch golden"),
    ("exact-nim", "", "half"),
    ("exact-nim k=1", "nim", ""),
    ("exact-nim n=3", "longest-play", ""),
    ("fibonacci", "whinihan opening value-one value-two", ""),
    ("grundys-game", "", "last-p"),
    ("kayles", "period first-player-wins", ""),
    ("lasker", "sprague", ""),
    ("maharaja", "", "band"),
    ("mark", "zeros values", ""),
    ("misere-nim", "bouton", ""),
    ("moore n=3", "moore", "jenkyns-mayberry"),
    ("moore n=5 k=3", "moore", ""),
    ("nim n=32", "bouton balanced", ""),
    ("nim-pass n=2", "pass-used two-heaps", ""),
    ("officers", "", "no-more-rare"),
    ("slow-nim k=1", "one-heap", ""),
    ("slow-nim k=4", "all-heaps", ""),
    ("staircase", "odd-steps balanced", ""),
    ("subtract-a-prime", "", "ferguson bounded"),
    ("subtract-a-square", "", "ferguson bound"),
    ("subtraction", "ferguson bound", ""),
    ("welter", "welter three-coins", ""),
    ("welter n=4", "welter four-coins", ""),
    ("wythoff", "beatty pairs bound", "lower-bound"),
    ("wythoff-pass", "pass-used", "pass-left"),
    ("wythoff3", "two-heaps", ""),
    ("cutting", "", "even-side"),
    ("delete-nim", "", "valuation"),
    ("epstein", "", "squares"),
];

#[test]
fn the_built_in_claims_are_proved_or_open() {
    let mut seen = [BTreeSet::new(), BTreeSet::new()];
    for (text, proved, open) in CATALOGUE {
        let game = game(text);
        let proofs = proofs(&game, &[]);
        let found =
            [ProofVerdict::Proved, ProofVerdict::Open].map(|verdict| named(&proofs, verdict));
        assert_eq!(
            [found[0].join(" "), found[1].join(" ")],
            [*proved, *open],
            "{proofs}"
        );
        recheck(&proofs);
        for (seen, names) in seen.iter_mut().zip(found) {
            seen.extend(
                names
                    .into_iter()
                    .map(|name| format!("{} {name}", game.name())),
            );
        }
    }
    assert_eq!(seen.map(|names| names.len()), [51, 18]);
}

/// Each claim's verdict, with its counterexample if that is the least.
fn verdicts(proofs: &Proofs) -> String {
    let verdicts = proofs
        .claims
        .iter()
        .map(|claim| match &claim.counterexample {
            Some(at) if claim.is_least => show_position(at),
            _ => claim.verdict.to_string(),
        });
    verdicts.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_games_made_to_mislead_a_prover_get_their_verdicts() {
    let cases = [
        ("false-far-move-harmful", "(1000000000001, 1618033988752)"),
        ("false-forty-bits", "(0, 0, 1099511627776)"),
        ("false-readme", "(376, 609)"),
        ("false-staircase-order", "(0, 5)"),
        ("open-at-most-half", "proved open"),
        ("open-collatz", "open"),
        ("open-corner", "open"),
        ("open-far-cycle", "open"),
        ("open-two-systems", "open"),
        ("true-far-move-harmless", "proved"),
        ("true-fibonacci-levels", "proved proved proved"),
        ("true-knight", "proved"),
        ("true-misere-wythoff", "proved"),
        ("true-silver-dollar", "proved"),
    ];
    for (name, expected) in cases {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/games/prove/{name}.game"));
        let proofs = proofs(&Game::read(path).unwrap(), &[]);
        assert_eq!(verdicts(&proofs), expected, "{proofs}");
        recheck(&proofs);
    }
}

const WYTHOFF: &str = "heaps x, y; lower 1 of [x, y]; move x -= k, y -= k for k in 1..";

/// A game, claims about it, and their verdicts.
pub(super) const OTHERS: &[(&str, &[&str], &str)] = &[
    // Exponents and other bases.
    (
        "heaps n; move n -= 2 ** k for k in 0..",
        &["G == n % 3"],
        "proved",
    ),
    (
        "heaps n; move n -= 3 ** k for k in 0..",
        &["G == n % 2", "P iff (-1) ** n == 1"],
        "proved proved",
    ),
    (
        "heaps n; move n -= 1 << k for k in 1..",
        &["G == n // 2 % 3"],
        "proved",
    ),
    (
        "heaps n; move n -= fib(2 * k) for k in 1..",
        &["G <= n"],
        "open",
    ),
    (
        "heaps n; move n -= fib(k) for k in 2.. if is_fib(n - fib(k))",
        &["N where n > 0 and is_fib(n)"],
        "proved",
    ),
    (
        "heaps n; move n -= 2 ** k for k in 0..bits(n) if bit(n, k) == 1",
        &["G == popcount(n) % 2"],
        "proved",
    ),
    (
        "heaps n; only n > 0; move n = n // 3 if n % 3 == 0",
        &["G == valuation(n, 3) % 2"],
        "proved",
    ),
    (
        "heaps n, q; move n -= k, q = k for k in 1..q",
        &["P iff n == 0 or q < 2 ** valuation(n, 2)"],
        "proved",
    ),
    // Holladay's game has the slope 1 + sqrt(2), and these pairs have sqrt(3).
    (
        "heaps x, y; lower 1 of [x, y]; move x -= k, y -= l for k in 1.., l in 1.. if abs(k - l) < 2",
        &["P iff abs(x - y) % 2 == 0 and min(x, y) == floor(abs(x - y) / sqrt(2))"],
        "proved",
    ),
    (
        "heaps n; move n -= 1",
        &[
            "any(n == floor(k * sqrt(3)) for k in 1..n) iff not any(n == floor(k * (3 + sqrt(3)) / 2) for k in 1..n) where n > 0",
            "floor(n * sqrt(3)) == floor(n * 97 / 56)",
            "floor(phi * floor(phi * n)) == floor(phi * n) + n - 1 where n > 0",
        ],
        "proved (56) proved",
    ),
    // Ranks that are no plain sum.
    (
        "heaps x, y; move x -= 1, y += 5; move y -= 1",
        &["G == y % 2"],
        "proved",
    ),
    (
        "heaps x, y; move x -= 1, y += 2; move y -= 3, x += 1",
        &["G <= 5 * x + 2 * y"],
        "proved",
    ),
    (
        "heaps n; move n += k for k in 1..3 if n + k <= 100",
        &["G == (100 - n) % 4 where n <= 100"],
        "proved",
    ),
    (
        "heaps n; move n -= 1; move n += 3 if n > 5000 and n % 7 == 0",
        &["P iff n % 2 == 0"],
        "open",
    ),
    // `stop`, `block`, misère play and splits.
    (
        "heaps n; stop n < 10; move n -= k for k in 1..4",
        &["P iff n < 10 or n % 5 == 4"],
        "proved",
    ),
    (
        "heaps x, y; block 1; lower 1 of [x, y]",
        &["P iff x + y == 0 or abs(x - y) == 1", "G == 0"],
        "proved not-applicable",
    ),
    (
        "heaps n; block 2; move n -= k for k in 1..; move n -= 1",
        &["P iff n <= 2"],
        "proved",
    ),
    (
        "heaps n; misere; move n -= k for k in 1..3",
        &["P iff n % 4 == 1", "G <= 3", "G == 1 iff n % 4 == 0"],
        "proved proved proved",
    ),
    (
        "heaps n; split a, n - a for a in 1..n - 1",
        &["G == (n + 1) % 2 where n > 0", "P iff n == 0 or n % 2 == 1"],
        "proved proved",
    ),
    (
        "heaps n; split a, b, n - a - b - 1 for a in 0..n, b in 0..n if a * b == 0 and n == a + b + 1",
        &["G == n % 2"],
        "proved",
    ),
    (
        "heaps n; octal 0.07",
        &[
            "G <= 9",
            "G == G(n - 34) where n > 86",
            "G == G(n - 34) where n > 85",
        ],
        "proved proved (86)",
    ),
    // A claim is never true for want of values, of a meaning or of positions.
    (WYTHOFF, &["G == 1 where N and x > 5000"], "open"),
    (WYTHOFF, &["P where x < 0"], "open"),
    (
        WYTHOFF,
        &["P(x + 5000, y + 9000) or N(x + 5000, y + 9000) and G(x + 5000, y) < 9"],
        "open",
    ),
    (
        "heaps n; move n -= 1",
        &["P iff n % 2 == 0 and valuation(n - 10 ** 9, 2) >= 0"],
        "open",
    ),
    (
        "heaps n; move n -= 1; move n = n / 2 if n > 10 ** 9",
        &["P iff n % 2 == 0 where n < 10 ** 9"],
        "open",
    ),
    // Far from any board.
    (
        "heaps n; move n -= 1; move n -= 10 ** 30",
        &["G == n % 2"],
        "(1000000000000000000000000000000)",
    ),
    (
        "heaps n; move n -= 1; move n -= 10 ** 30 + 1",
        &["G == n % 2"],
        "proved",
    ),
    (
        "heaps x, y; lower 1 of [x, y]",
        &["G == x xor y", "G < 10 ** 12", "G == G(y, x)"],
        "proved (0, 1000000000000) proved",
    ),
    (
        "heaps x, y; only x <= y; lower 1 of [x, y]",
        &["P iff x == y", "N(x - 1, y) where P"],
        "proved proved",
    ),
];

#[test]
fn other_games_get_their_verdicts() {
    let mut wrong = Vec::new();
    for (text, claims, expected) in OTHERS {
        let proofs = proofs(&game(text), claims);
        recheck(&proofs);
        wrong.extend((verdicts(&proofs) != *expected).then(|| format!("{text}\n{proofs}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_lemma_that_stays_open_is_not_learnt_for_ever() {
    let claims = [
        "G <= sum(x) where x1 < 0",
        "G(x1, x2 + 1, x3) <= sum(x) + 1",
    ];
    let proofs = proofs(&game("moore n=3"), &claims);
    assert!(proofs.claims.iter().all(|claim| claim.reason.is_some()));
}

#[test]
fn an_open_claim_names_its_cause() {
    let reason = |text, claim| {
        proofs(&game(text), &[claim]).claims[0]
            .reason
            .clone()
            .unwrap()
    };
    assert!(
        reason("euclid", "golden").contains("multiplies two unknowns, in line 7: `move x -= k * y")
    );
    assert!(
        reason(
            "wythoff",
            "P iff x xor y >= 0 and min(x, y) == floor(phi * abs(x - y))"
        )
        .contains("two numerations")
    );
    assert!(reason("chomp3", "rectangles").contains("a move from"));
    let tight = context().with_memory(1 << 20);
    let claim = "P iff min(x, y) == floor(phi * abs(x - y)) and 1001 * x != 999 * y + 10 ** 9";
    let proofs = crate::prove(&game("wythoff"), &[claim], &tight).unwrap();
    assert!(
        proofs.claims[0].reason.as_ref().unwrap().contains("memory"),
        "{proofs}"
    );
}
