//! A benchmark for each engine, and one for `check`. Before it is timed, each asserts which engine
//! ran, and its answer against a figure that a separate program gives for the same board.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use grundy::Values::{Grundy, Outcome as Outcomes, PList, Remoteness, Results};
use grundy::{Context, Game, SolveOptions, Table, Values, Verdict};

/// An engine, a game's name or rules, a bound for every heap, the values, and their sum or else the
/// number of P-positions.
#[rustfmt::skip]
const WORK: &[(&str, &str, u64, Values, u64)] = &[
    ("sieve", "wythoff", 4095, Outcomes, 3129),
    ("sieve", "wythoff", 2047, PList, 1565),
    ("sieve", "a-wythoff", 100_000, PList, 58_579),
    ("fronts", "chomp3", 127, Outcomes, 2925),
    ("tails", SLOW, 15, Grundy, 131_141),
    ("row words", "wythoff3", 255, Outcomes, 47_101),
    ("tiles", "wythoff", 1023, Grundy, 669_469_906),
    ("tiles", "maharaja", 1023, Grundy, 669_272_794),
    ("tiles", "nim", 127, Grundy, 133_169_152),
    ("line sets", "a-wythoff", 511, Grundy, 112_107_084),
    ("subsets", "moore", 31, Grundy, 61_362_102),
    ("transfers", "staircase", 31, Outcomes, 32_768),
    ("subtraction", "subtract-a-square", 50_000, Grundy, 962_865),
    ("subtraction sieve", "subtract-a-square", 1_000_000, Outcomes, 13_952),
    ("splitting", "officers", 20_000, Grundy, 1_748_298),
    ("quota", "fibonacci", 2047, Grundy, 73_464_204),
    ("sweep", "chomp3", 63, Grundy, 2_079_727),
    ("sweep", "euclid", 511, Grundy, 1_400_470),
    ("sum", SQUARES, 127, Grundy, 6_980_300),
    ("general", "chomp3", 63, Grundy, 2_079_727),
    ("maxima", "wythoff", 1023, Remoteness, 245_603_165),
    ("retrograde", "epstein", 100_000, Results, 440),
];
const SQUARES: &str = "game squares\nheaps x[3]\nmove x[i] -= k * k for i in 1..3, k in 1..";
const SLOW: &str = "game slow\nheaps x[6]\nunordered x\nlower 1..2 of x by 1";

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let context = Context::default().with_threads(1);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.npy");

    let mut group = criterion.benchmark_group("solve");
    for &(engine, name, max, values, answer) in WORK {
        let game = Game::builtin(name).or_else(|_| Game::parse(name)).unwrap();
        let game = match game.is_loopy() {
            true => game.with_reach(max).unwrap(),
            false => game,
        };
        let options = SolveOptions::new(&[max])
            .values(values)
            .shortcuts(false)
            .engine(match engine {
                "general" => grundy::Engine::General,
                _ => grundy::Engine::Auto,
            });
        let table = grundy::solve(&game, &options.clone().output(&path), &context).unwrap();
        let about = format!("{engine}/{} {values} {max}", game.name());
        assert_eq!(engine_of(&std::fs::read(&path).unwrap()), engine, "{about}");
        assert_eq!(total(&table, &context), answer.to_string(), "{about}");
        group.throughput(Throughput::Elements(
            table.max().iter().map(|max| max + 1).product(),
        ));
        group.bench_function(about, |bench| {
            bench.iter(|| grundy::solve(&game, black_box(&options), &context).unwrap())
        });
    }
    group.finish();

    let table = grundy::solve(
        &Game::builtin("wythoff").unwrap(),
        &SolveOptions::new(&[4095]).values(Outcomes),
        &context,
    )
    .unwrap();
    let check = |claim| grundy::check(&table, claim, &context).unwrap().verdict;
    assert_eq!(
        check("P iff min(x, y) == floor(1.618 * abs(x - y))"),
        Verdict::Refuted
    );
    criterion.bench_function("check/wythoff outcome 4095", |bench| {
        bench.iter(|| {
            assert_eq!(
                check("P iff min(x, y) == floor(phi * abs(x - y))"),
                Verdict::Holds
            )
        });
    });
    let one_thread = grundy::Context::default().with_threads(1);
    let nim = grundy::Game::builtin("nim").and_then(|it| it.with_param("n", 32));
    for (game, claim) in [
        (grundy::Game::builtin("wythoff"), "beatty"),
        (nim, "bouton"),
    ] {
        let game = game.unwrap();
        let prove = || grundy::prove(&game, &[claim], &one_thread).unwrap();
        criterion.bench_function(&format!("prove/{claim}"), |bencher| {
            bencher.iter(|| assert!(prove().are_all_proved()));
        });
    }
    criterion.final_summary();
}

/// The engine that the metadata of a table's file names.
fn engine_of(file: &[u8]) -> String {
    let text = String::from_utf8_lossy(file);
    let (_, rest) = text.rsplit_once(r#""engine":""#).unwrap();
    rest.split('"').next().unwrap().into()
}

fn total(table: &Table, context: &Context) -> String {
    let measure = match table.values() {
        Grundy => "sum of G",
        Remoteness => "sum of R",
        _ => "count where P",
    };
    let measured = grundy::measure(table, measure, context).unwrap();
    measured.value.to_string()
}
