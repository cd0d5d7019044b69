//! A rough count of a sweep's work, from a few positions spread over its domain.

use super::factors::Factors;
use super::form::Span;
use super::layout::Layout;
use super::rays::LEAST_RUN;
use super::sample::Sample;
use super::scanner::Scanner;
use super::sources::Source;
use crate::shape::patches::First;

const SAMPLES: u64 = 32;

/// Nanoseconds: for a cell and a row that are pushed, a row that is solved, a source in a row, one that
/// is scanned for each cell, a run, a progression, an option or a word, and an option that lies far from the last.
const PUSHED: f64 = 0.1;
const PUSHED_ROW: f64 = 4.0;
const ROW: f64 = 40.0;
const SOURCE: f64 = 15.0;
const CELL: f64 = 20.0;
const RUN: f64 = 8.0;
const PROGRESSION: f64 = 25.0;
const ITEM: f64 = 0.5;
const SCATTERED: f64 = 2.0;
/// A cell that is pushed from a grid in another order.
const TURNED: f64 = 1.0;
/// A cell, a scan or an option in lockstep.
const IN_LOCKSTEP: f64 = 2.0;
/// A turn that works out a value by itself, whether or not it gives an option.
const COMPUTED: f64 = 20.0;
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
        // The first axis is met evenly, since the work grows most along it.
        let (span, weight) = layout.pick_cell(&mut scanner.slots, |axis| match axis {
            0 => (number as f64 + 0.5) / SAMPLES as f64,
            _ => rng.f64(),
        });
        if weight == 0.0 {
            return 0.0;
        }
        let (len, here) = (
            span.len() as f64,
            Span::new(scanner.slots[column], scanner.slots[column]),
        );
        let (row, source) = match layout.in_lockstep {
            true => (IN_LOCKSTEP, 0.0),
            false => (ROW / len, SOURCE / len),
        };
        let (mut cost, mut lines) = (row, 0.0);
        for Source { scan, line, .. } in &sources {
            let slots = &scanner.slots;
            if scan.gate.within(Span::ALL, slots).holds(slots[column - 1]) {
                let (is_here, mut own) = (!scan.columns(here, slots).is_empty(), Sample::default());
                own.add(&[scan], here.first, &mut scanner);
                scanner.budget.is_halted = false;
                let [runs, options, turns] = [own.runs, own.options, own.turns].map(|it| it as f64);
                let in_lockstep = layout.in_lockstep
                    || span.len() >= layout.fewest_in_lockstep && own.suits_lockstep(lanes > 1.0);
                let mut multiples = SOURCE;
                let left = scan.multiples().map(|all| {
                    all.each(
                        (scan, scan.columns(span, &scanner.slots)),
                        &mut scanner.slots,
                        |it| {
                            let each = if it.step == 1 {
                                ITEM / lanes
                            } else {
                                SCATTERED
                            };
                            let read = if it.gap == 0 {
                                it.count.min(LEAST_RUN)
                            } else {
                                it.count
                            };
                            multiples += PROGRESSION + each * read as f64;
                            Span::ALL
                        },
                    )
                });
                cost += source
                    + match (left.is_some_and(Span::is_empty), scan.is_wide) {
                        (true, _) => multiples / len,
                        (_, true) if !layout.in_lockstep => {
                            let run = match scan.scopes.iter().any(|it| it.value.is_some()) {
                                true => COMPUTED * turns.max(options),
                                false => RUN * options,
                            };
                            run / len + ITEM / lanes * options
                        }
                        _ if !is_here => 0.0,
                        _ if scanner.is_level(scan, Span::new(here.first, span.last)) => {
                            ITEM / lanes
                        }
                        _ if scan.computing_loop.is_some() => {
                            let is_shared = in_lockstep || scan.has_long_loop(&scanner.slots);
                            (1.0 + turns.max(options))
                                * if is_shared { IN_LOCKSTEP } else { COMPUTED }
                        }
                        _ if in_lockstep => IN_LOCKSTEP * (1.0 + options),
                        _ => CELL + RUN * runs + ITEM * options,
                    };
                lines += f64::from(line.is_some() && is_here);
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
    let row = layout.sides[column].max(layout.batch * i64::from(layout.in_lockstep));
    let passes = if layout.twice { 2.0 } else { 1.0 };
    let is_turned = layout.first != First::Heap(0);
    (PUSHED + TURNED * f64::from(is_turned) + PUSHED_ROW / row as f64) * cells
        + passes * (0..SAMPLES).map(&mut sample).sum::<f64>() / SAMPLES as f64
}
