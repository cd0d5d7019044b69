//! Random formulas from the whole language, and the scalar back end's values for them.

use std::cell::Cell;
use std::sync::LazyLock;

use proptest::prop_assert_eq;
use proptest::test_runner::TestCaseError;

use super::scalar::{Compiler, Env};
use crate::formula::Evaluator;
use crate::game::Game;
use crate::lang::random::{Author, Grammar, for_all};

#[rustfmt::skip]
pub(super) const FORMULAS: Grammar = &[
    ("constant", "18:(@(-3..11)) | 2:phi | sqrt(@(2 | 2:5 | 45 | 1000003)) | (@(-3..11) / @(2 | 3 | 1000))
        | (@edge - @(-3..11)) | (@(-3..11) - @edge)"),
    ("edge", "2 ** @(15 | 30 | 31 | 32 | 49 | 53 | 62 | 63 | 64 | 100 | 124 | 130)"),
    ("number0", "6:@name | 4:@constant | G"),
    ("number", "5:@number0 | G@place
        | 3:@(9:@(- | 2:abs | 2:floor | ceil | isqrt | popcount | bits)(@number) | fib(@(@(-1..119) | 2:@number % 120)))
        | 4:(@number @(+ | - | 2:* | /) @number) | 2:@(min | max)(@number, @number)
        | 2:(@number @(2:// | 2:% | xor | & | bitor) @number) | @(gcd | valuation | zeckendorf)(@number, @number)
        | binomial(@number, @small)
        | 2:@(((@number) ** @(@(0..4) | 2:(@number % 6 - 1))) | 2:(@number @(<< | >>) @places) | bit(@number, @places))
        | (@number if @truth else @number) | @(x | [@number, @number, @number] | [@each])[@small % 4]
        | 3:@(sum | xor | min | max | gcd | prod | bitor | mex)(@(@items | @each))"),
    ("places", "(@(@(-1..3) | @(0..139) | 4:@number % @(4 | 40 | 140)))"),
    ("small", "(@(@(-1..6) | 2:@number % 7))"),
    ("place", " | (@(x1 + @(-2..2) | @number), @(x2 + @(-2..2) | @number))"),
    ("plain", "x | [@( | @number | @number, @number | @number, @number, @number)] | 3:@small % 3..@small | @(divisors | factors)(@number % 99 - 9)"),
    ("items0", "@plain"),
    ("items", "@items0 | [@each]"),
    ("each", "@+number for @new in @~items @( | if @+truth)
        | @++number for @new in @~~items, @+new in @+~items @( | if @++truth)"),
    ("truth0", "P@place | 4:@number @order @number"),
    ("truth", "@truth0 | P@place | 4:@(@number | (@number @(+ | - | * | /) @number)) @order @number
        | @(is_prime | is_square | is_fib)(@number) | @number in @items | not (@truth)
        | 3:((@truth) @(and | or | iff) (@truth))
        | any(@(@+truth for @new in @~items | @++truth for @new in @~~items, @+new in @+~items))"),
    ("order", "== | != | < | <= | > | >="),
];

/// A bound for a heap, often at the edge of some width of integers.
pub(super) fn bound(author: &mut Author) -> u64 {
    author.pick(&[
        0,
        1,
        9,
        40,
        40,
        1000,
        46341,
        (1 << 31) - 1,
        1 << 31,
        1 << 48,
    ])
}

/// Reads a formula about `x[2]`. One with an undefined constant in it is passed over.
pub(super) fn parsed<T>(
    read: fn(&Game, &str) -> crate::Result<T>,
    text: &str,
) -> Result<T, TestCaseError> {
    static GAME: LazyLock<Game> =
        LazyLock::new(|| Game::parse("heaps x[2]\nmove x1 -= 1").unwrap());
    read(&GAME, text).map_err(|error| TestCaseError::reject(error.to_string()))
}

#[test]
fn scalar_code_gives_the_exact_value_or_none() {
    let write = |author: &mut Author| {
        author.names = vec!["x1".into(), "x2".into()];
        let text = author.write("@(floor | ceil)(@(@number2 | @number3)) | (1 if @truth2 else 0)");
        let text = text.replace("G(", "max(").replace('G', "x2");
        let far = [bound(author), bound(author)];
        (
            text,
            [far, [0, 1].map(|_| author.within(0..=40) as u64), far],
        )
    };
    let served = Cell::new(0);
    for_all(4000, FORMULAS, write, |(text, positions)| {
        let expr = parsed(Game::expression, &text)?;
        let (code, mut env) = (Compiler::new(2).int(&expr), Env::new());
        for at in positions {
            if let Some(value) = code
                .as_ref()
                .and_then(|code| env.at(&at, |env| code.get(env)))
            {
                let exact = Evaluator::new(&at).number(&expr);
                // A guard that is tested early may spare a loop whose items are undefined.
                if exact.is_ok() || !text.contains(" for ") {
                    prop_assert_eq!(Some(value.into()), exact.ok(), "at {:?}", at);
                }
                served.update(|count| count + 1);
            }
        }
        Ok(())
    });
    assert!(served.get() > 6000, "only {} values came", served.get());
}

#[test]
fn a_search_for_divisors_goes_by_the_factors() {
    let value = |text: &str, at: [u64; 2]| {
        let expr = parsed(Game::expression, text).unwrap();
        let code = Compiler::new(2).int(&expr).unwrap();
        (Env::new().at(&at, |env| code.get(env)), expr)
    };
    let largest = "max(d for d in 1..x1 - 1 if x1 % d == 0)";
    assert_eq!(value(largest, [3_u64.pow(25), 0]).0, Some(3_i64.pow(24)));
    for text in [
        largest,
        "sum(d for d in 3..x1 if (x1 - x2) % d == 0 and d != 6)",
        "sum(d for d in x2 - 400..x1 if 720 % d == 0)",
        "sum(d * e for d in 1..3, e in d..x1 if (d * x2) % e == 0)",
        "sum(d for d in 1..x1 if (x2 + d * d // 7) % d == 0)",
        "sum(d for d in 1..x1 if (x1 // x2) % d == 0)",
    ] {
        for at in [[360, 0], [360, 360], [360, 720], [997, 401], [90, 500]] {
            let (found, expr) = value(text, at);
            let exact = Evaluator::new(&at).number(&expr).ok();
            assert_eq!(found.map(Into::into), exact, "{text} at {at:?}");
        }
    }
}
