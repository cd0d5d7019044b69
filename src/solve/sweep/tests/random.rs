//! Random rules, which the sweep must solve as the reference solver does, or decline.

use std::cell::Cell;

use proptest::test_runner::TestCaseError;

use super::{ALL, plan, task};
use crate::game::Game;
use crate::lang::random::{Author, Grammar, for_all};
use crate::shape::Shape;
use crate::solve::Task;
use crate::solve::testing::{assert_gives, reference_table, reference_values};
use crate::table::Values;

/// Rules of the kinds that a sweep is for, and near misses. `X` and `Y` are different heaps.
#[rustfmt::skip]
const RULES: Grammar = &[
    ("rule", "lower 1 of [X] | move X -= @(1..3), Y -= @(0..2) @maybe | move X -= @(1..2) * k, Y -= @(0..2) * k for k in @(0..3).. @+maybe
        | 3:move X = k, Y = @(4:min | max)(Y, @-+curve) for k in @(0..1)..@top @(6: | @+guard)
        | 2:move X -= k, Y = min(Y, @(X - k | (X - k) // 2 | isqrt(X - k) | k)) for k in @(1..2)..@(X | X // 2 | 3)
        | 3:move X -= k, Y -= l for k in @(0..1)..X, l in @(0 | 1 | k)..@(Y | min(Y, 2 * k + 1) | k) @(| if @cone | if @cone or @cone | if @cone and @cone)
        | move X = k, Y = @(X | Y) - @(0..2) - k for k in 0..@(X | Y)
        | move X = max(X - k, Y), Y = min(X - k, Y) for k in 1..X
        | move X -= @(k * Y | k * k | 2 ** k | k * (Y + 1) | k * (k + 1) // 2) @(2: | , Y -= k) for k in @(4:1 | 2 | 5).. @(5: | @+guard)
        | move X -= k * (Y + 1) for k in @(1 | 2 | X // (Y + 1) // 2 | ceil((X // (Y + 1)) / 3))..@(X // (Y + 1) | X // (Y + 1) // 2 + 1 | (X - 1) // (Y + 1) - 1 | X // (Y + 2) | 3)
        | 2:move X -= k for k in 1..@(X | Y | isqrt(X) | X - Y | floor(X / phi)) @(| if @factors | if @factors @(and | or) @+test)
        | move X = @(X // 2 | X % (Y + 1) | X & Y | abs(X - Y) | gcd(X, Y) | X - Y) @maybe
        | move X = X % (Y + 1) + k * (Y + 1) for k in @(0..1)..X // (Y + 1) - @(1..2)
        | move X -= @(2 ** j | j * j | (j * j + 1)) * @(Y | (Y + 1)) for j in 1..@(bits(X) | bits(Y + 1) - 1 | isqrt(X) + 1 | (X // Y if Y > 0 else 1) | (2 if X < Y else 1 + X // 2))
        | move X -= k * @(gcd(X, Y + 1) | isqrt(Y + 1) | (Y // 2)) for k in 1..@(X | X // gcd(X, Y + 1))
        | move X = @(0 | X // 2), Y = @(Y | Y // 2) if @(X % 2 == 0 | X > Y | X == Y and Y % 2 == 0)
        | move X -= k + @(0..1) for k in [@(l | l * l | X // l | l + Y) for l in @(divisors(X) | factors(Y) | 1..X) @+maybe]
        | move X -= @(1 | k) for k in @(0..1)..Y - @(0..3) if @(k * (Y - @(0..3)) == X | X % (Y - k) == 0 | X / (Y - k + 1) > 2)
        | move X -= d, Y -= e for d in divisors(@(Y | Y + 1)), e in divisors(X)
        | move X -= @(p | 1 | popcount(Y)) @(| , Y -= p) for p in @(factors(Y) | factors(Y + 1) | 1..bits(Y)) @(2: | if p @(< | >) X - @(0..2))
        | move X -= k, Y = min(Y, (X - k + @(0..1)) // @(2..3)) for k in 1..12 | lower 1 of [X, Y] by (X + Y) % @(3..5) + 1
        | move X -= k * Y for k in 1..X // Y if @(Y > 0 | Y != 0 and X > 3 | 0 < Y < X and k != 2)
        | move X -= k, Y = l for k in 1..@(2 | 5), l in 0..@(2 | 5)
        | move X -= k, Y -= @(k xor X | k & X | gcd(k, X) | X % k) for k in 1..X
        | move X -= k, Y += k - @(0..1) for k in 1..@(X | 2)"),
    ("curve", "3:@name | @name // @(2..3) | @name + @(1..2) | 2 * @name | isqrt(@name) | floor(@name / phi) | (@name + Y) // 2
        | (X if X < 3 else 2 + X // 3) | (X * X // (X + Y) if X + Y @(> | != | >=) @(0..1) else 0)"),
    ("top", "4:X - 1 | X - 2 | X // 2 | X | min(X - 1, Y) | X - Y"),
    ("cone", "abs(k - l) < @(1..3) | @(min | max)(k, l) @(< | >=) @(1..3) | @(1..3) * k @(< | >= | != | ==) @(1..3) * l + @(0..2) | (k + l) % @(2..3) == 0
        | @((k - l) ** 2 | k * l | isqrt(k) + l | l * l | bits(k * l)) @(< | >= | !=) @(k | k + l | 2 * k * k | 7 | isqrt(k) + k)
        | @(l | 2 * l - 1) @(< | >= | == | !=) @(phi * k | floor(k * sqrt(3)) | ceil((k + l) / phi) | sqrt(2) * (k - 3) + 1/3)
        | @(k | max(k, l)) @(/ | //) @((l + 1) | (min(k, l) + 1)) @(< | <= | > | >= | == | !=) @(1 | 2 | 3/2)
        | abs(l / (k + 1) - @(1 | 3/2)) @(< | <= | > | >= | ==) @(1/3 | 1 | -1)"),
    ("factors", "@(X | Y | (X + Y) | (X - k)) % @(3:k | (k + 1)) @(== | != | >) 0 | gcd(k, @(X | Y | X - k)) @(== | != | > | >=) @(1 | 2 | k)
        | k * (@(X | Y) // k) @(== | !=) @(X | Y) | any(k * l == @(X | Y | X - Y) for l in @(0..2)..@(X | Y)) | (X - k * (Y + 1)) % (Y + 1) != 0 | gcd(X, Y - @(0..2)) % k == 0
        | @(any | all)((k - @(0..3)) % l @(== | !=) 0 for l in factors(@(X | Y | Y + 1))) | any(k == l * (Y + 1) for l in @(0..2)..(X - @(0..4)) // (Y + 1))"),
    ("test", "@name @(< | >= | != | ==) @curve | @name % @(2..3) @(== | !=) @(0..1) | is_prime(@name) | @name + @name <= @(2..9)
        | @name @(& | xor | *) @name @(== | != | < | >=) @name | (@name - @(0..2)) * @name @(== | > | <=) 0 | @name % (Y + 1) @(== | !=) @name % (Y + 1) | (@name + @name) % (@name + 1) == 0"),
    ("guard", "if @test | if @test @(and | or) @test"),
    ("maybe", "3: | @guard"),
    ("extra", "4: | misere | only X >= @(Y | Y + 1 | 2 * Y | 1 | isqrt(Y)) | only X != Y | only X <= @(isqrt | bits)(Y) | only X <= @(2..8) | only @test | stop @test | stop @test or @test | misere\nstop @test"),
];

fn random(author: &mut Author) -> (String, Vec<u64>) {
    let heaps = author.pick(&[2, 2, 3, 3, 4]);
    author.names = Vec::from_iter(
        ["a", "b", "c", "d"][..heaps]
            .iter()
            .map(|it| it.to_string()),
    );
    let is_symmetric = author.one_in(4);
    let line = |author: &mut Author, form: &str| {
        let (text, names) = (author.write(form), author.shuffled(author.names.clone()));
        let text = text.replace('X', &names[0]).replace('Y', &names[1]);
        let swapped = |word: &str| match word
            .strip_suffix(|it: char| !it.is_alphabetic())
            .unwrap_or(word)
        {
            "a" | "b" => word.replace('a', "#").replace('b', "a").replace('#', "b"),
            _ => word.into(),
        };
        let image: String = text
            .split_inclusive(|it: char| !it.is_alphabetic())
            .map(swapped)
            .collect();
        if is_symmetric && !text.contains("misere") {
            format!("{text}\n{image}")
        } else {
            text
        }
    };
    let rules = author.some(4, |author| line(author, "@rule")).join("\n");
    let text = format!(
        "heaps {}\n{rules}\n{}",
        author.names.join(", "),
        line(author, "@extra")
    );
    let most = [0, 0, 19, 9, 5][heaps];
    let mut bounds = Vec::from_iter((0..heaps).map(|_| author.within(most / 2..=most) as u64));
    if is_symmetric && !author.one_in(4) {
        bounds[1] = bounds[0];
    } else if author.one_in(4) {
        // Long rows have sets of several words, and large layers are shared out.
        bounds.iter_mut().for_each(|it| *it = 2);
        bounds[heaps - 1] = 90;
        bounds[heaps - 2] = if heaps == 3 { 12 } else { 4 };
    }
    (text, bounds)
}

#[test]
fn agrees_on_random_rules_or_declines_them() {
    let (cases, taken) = (Cell::new(0), Cell::new(0));
    for_all(250, RULES, random, |(text, bounds)| {
        Game::parse(&text).map_err(|error| TestCaseError::reject(error.to_string()))?;
        cases.set(cases.get() + 1);
        task(&text, &bounds, ALL[0], |task, game| {
            if plan(task, &Shape::of(task.rules)).is_ok_and(|it| it.memory() < 1 << 26) {
                let expected =
                    reference_values(game, task.board).unwrap_or_else(|error| panic!("{error}"));
                (ALL[..2].iter()).for_each(|&values| {
                    assert_gives(Task { values, ..task }, &plan, &expected, 0, &text)
                });
                if taken.get() % 2 == 0 {
                    let values = [Values::Remoteness, Values::Suspense][taken.get() / 2 % 2];
                    let expected = reference_table(game, task.board, values).unwrap();
                    assert_gives(Task { values, ..task }, &plan, &expected, 0, &text);
                }
                taken.set(taken.get() + 1);
            }
        });
        Ok(())
    });
    assert!(
        taken.get() * 2 > cases.get(),
        "it took {} of {}",
        taken.get(),
        cases.get()
    );
}
