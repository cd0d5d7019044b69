//! A rough count of a sweep's work, from a few positions spread over its domain.

use super::factors::Factors;
use super::form::Span;
use super::layout::Layout;
use super::scanner::Scanner;
use super::sources::Source;

const SAMPLES: u64 = 32;
/// The most runs that are followed for one source of one position.
const MOST_RUNS: u32 = 1 << 12;

/// Nanoseconds: for a cell and a row that are pushed, a row that is solved, a source in a row, one that
/// is scanned for each cell, a run, an option or a word, and an option that misses the cache.
const PUSHED: f64 = 0.1;
const PUSHED_ROW: f64 = 4.0;
const ROW: f64 = 40.0;
const SOURCE: f64 = 15.0;
const CELL: f64 = 20.0;
const RUN: f64 = 8.0;
const ITEM: f64 = 0.5;
const MISS: f64 = 4.0;
/// A vector takes so many outcomes at once.
const OUTCOME_LANES: f64 = 16.0;

pub(super) fn of(layout: &Layout) -> f64 {
    let (factors, mut rng) = (Factors::default(), fastrand::Rng::with_seed(0));
    let (mut scanner, column) = (
        Scanner::new(&factors, layout.level, &|| false),
        layout.sides.len() - 1,
    );
    let lanes = if layout.dtype.is_some() {
        1.0
    } else {
        OUTCOME_LANES
    };
    let mut sources = Vec::new();
    for all in [&layout.across, &layout.along] {
        Source::each(all, &mut |source| sources.push(source));
    }
    let mut sample = |number: u64| {
        let (mut weight, mut span) = (1.0, Span::NONE);
        for axis in 0..=column {
            span = layout.solved(axis, layout.span(axis, &scanner.slots), &scanner.slots);
            // The first axis is met evenly, since the work grows most along it.
            let share = if axis == 0 {
                (number as f64 + 0.5) / SAMPLES as f64
            } else {
                rng.f64()
            };
            scanner.slots[axis] = span.first + (share * span.len() as f64) as i64;
            weight *= span.len() as f64;
        }
        if weight == 0.0 {
            return 0.0;
        }
        let (len, here) = (
            span.len() as f64,
            Span::new(scanner.slots[column], scanner.slots[column]),
        );
        let (mut cost, mut lines) = (ROW / len, 0.0);
        for Source { scan, line, .. } in &sources {
            let slots = &scanner.slots;
            if scan.gate.within(Span::ALL, slots).holds(slots[column - 1]) {
                cost += SOURCE / len;
                let is_here = !scan.columns(here, slots).is_empty();
                let shared = match (scan.multiplies_column, scan.is_wide) {
                    (true, _) => (len, ITEM / MISS),
                    (_, true) => (len, lanes),
                    _ => (1.0, 1.0),
                };
                let mut runs = 0;
                cost += CELL * f64::from(is_here && shared.0 == 1.0);
                lines += f64::from(line.is_some() && is_here);
                scanner.scan(scan, here, &mut |_, turns| {
                    cost += RUN / shared.0 + ITEM * turns.count as f64 / shared.1;
                    runs += 1;
                    runs < MOST_RUNS
                });
                scanner.is_halted = false;
            }
        }
        // With lines, values are mostly about half as large as they could be.
        let words = if lines > 0.0 && lanes == 1.0 {
            1.0 + layout.largest as f64 / 128.0
        } else {
            1.0
        };
        weight * (cost + ITEM * words * (2.0 + lines / 2.0) / lanes)
    };
    let cells: f64 = layout.sides.iter().map(|&side| side as f64).product();
    (PUSHED + PUSHED_ROW / layout.sides[column] as f64) * cells
        + (0..SAMPLES).map(&mut sample).sum::<f64>() / SAMPLES as f64
}
