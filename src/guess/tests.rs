use super::*;

fn found(rules: &str, values: Values) -> Guesses {
    let game = Game::parse(&rules.replace("; ", "\n")).unwrap();
    guess(
        &game,
        &GuessOptions::default().values(values),
        &Context::default(),
    )
    .unwrap()
}

/// Each is rules, the first form, and whether it is proved.
fn assert_forms(values: Values, cases: &[(&str, &str, bool)]) {
    for &(rules, claim, proved) in cases {
        let found = found(rules, values);
        let first = found.guesses.first().map(|it| (&*it.claim, it.proved));
        assert_eq!(first, Some((claim, proved)), "{found}");
    }
}

const ROOK: &str = "heaps x, y; lower 1 of [x, y]";

#[test]
fn values_read_as_they_are_published() {
    let lasker = "G == (0 if n == 0 else n + 1 if n % 4 == 3 else n - 1 if n % 4 == 0 else n)";
    assert_forms(
        Values::Grundy,
        &[
            (
                "heaps x[3]; move x[i] -= k for i in 1..3, k in 1..4",
                "G == xor(h % 5 for h in x)",
                true,
            ),
            (
                "heaps n; move n -= k for k in 1..; split a, n - a for a in 1..n - 1",
                lasker,
                true,
            ),
            ("heaps n; octal 0.77", "G == G(n - 12) where n >= 83", true),
            (
                "heaps n; move n = m for m in 0..n // 2",
                "G == bits(n)",
                false,
            ),
            (
                "heaps x[3]; lower 2 of x",
                "G == min(sum(x) // 2, sum(x) - max(x))",
                true,
            ),
            (
                "heaps a, b, c, d; only a < b < c < d; lower 1 of [a, b, c, d]",
                "G == (b - a - 1) xor (d - c - 1)",
                true,
            ),
            (
                &format!("{ROOK}; move x -= 1, y -= 1"),
                "G == 3 * (x // 3 xor y // 3) + (x + y) % 3",
                true,
            ),
        ],
    );
}

#[test]
fn outcomes_read_as_they_are_published() {
    let misere_nim = "P iff (xor(x) == 1 if max(x) <= 1 else xor(x) == 0)";
    let moore = "P iff all(sum(bit(h, b) for h in x) % 3 == 0 for b in 0..bits(max(x)))";
    let near = format!("{ROOK}; move x -= k, y -= l for k in 1.., l in 1.. if abs(k - l) < 2");
    let beatty = "P iff abs(x - y) % 2 == 0 and min(x, y) == floor(sqrt(2) * abs(x - y) / 2)";
    assert_forms(
        Values::Outcome,
        &[
            ("heaps x[3]; lower 1 of x; misere", misere_nim, true),
            ("heaps x[4]; lower 1..2 of x", moore, true),
            (&near, beatty, true),
        ],
    );
}

#[test]
fn what_holds_only_on_small_boards_is_not_printed() {
    let far = found(
        &format!("{ROOK}; move x -= 5000, y -= 5000"),
        Values::Outcome,
    );
    assert!(
        far.guesses.is_empty() && far.tried[0].contains("fails at (135000, 135000)"),
        "{far}"
    );
    // The prover cannot refute this one, so only the size of the constant stands in the way.
    let farther = "heaps n; move n -= 1; move n -= 2 if n > 1e9 and is_prime(n)";
    let farther = found(farther, Values::Grundy);
    assert!(
        farther.guesses.is_empty() && farther.tried[0].contains("too costly"),
        "{farther}"
    );
}

#[test]
fn the_end_of_the_p_positions_needs_a_proof() {
    let grundy = found(
        "heaps n; split a, n - a for a in 1..n if 2 * a < n",
        Values::Outcome,
    );
    assert!(
        grundy.guesses.is_empty() && grundy.tried[0].contains("(1222)"),
        "{grundy}"
    );
}

#[test]
fn the_name_and_the_claims_of_a_game_play_no_part() {
    let rules = "heaps n; move n -= k for k in [1, 3, 4]";
    let adorned = format!("game nim; {rules}; theorem false: G == n");
    let [plain, adorned] = [rules, &adorned].map(|it| found(it, Values::Outcome).guesses);
    assert_eq!(plain, adorned);
    assert_eq!(plain[0].claim, "P iff n % 7 in [0, 2]");
}
