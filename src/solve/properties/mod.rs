//! Random rule files, solved by every kernel that takes them and compared with the reference solver.

mod games;
mod spellings;

use std::cell::RefCell;
use std::collections::BTreeSet;

use fastrand::Rng;
use games::Case;
use proptest::test_runner::TestCaseError;

use super::plan::KERNELS;
use super::testing::{Collector, reference_values};
use super::{Engine, Task, plan};
use crate::context::Context;
use crate::game::{Board, Game, Rules};
use crate::lang::random::for_all;
use crate::simd::Level;
use crate::table::{Flow, Sink, Slab, Values};

/// The names of the kernels that solved the game, or how one of them went wrong.
fn compare(case: &Case, large: bool) -> Result<Vec<&'static str>, String> {
    let mut rng = Rng::with_seed(case.seed);
    let game = Game::parse(&case.text).map_err(|error| error.to_string())?;
    let (rules, board) = (
        game.rules(),
        &Board::new(&case.bounds, game.rules().heaps).unwrap(),
    );
    let expected = if large {
        general_values(rules, board)
    } else {
        reference_values(&game, board)
    };
    let mut names = Vec::new();
    if large && expected.is_err() {
        return Ok(names);
    }
    for values in [Values::Grundy, Values::Outcome, Values::PList] {
        let level = rng.choice(Level::available().collect::<Vec<_>>()).unwrap();
        let context = &Context::default()
            .with_level(level)
            .with_threads(rng.usize(1..=3))
            .with_memory(1 << 30);
        let task = Task::new(rules, board, values, context);
        let Ok(planned) = plan(task, Engine::Auto) else {
            assert!(
                rules.block.is_some() && values.needs_grundy(),
                "there is no plan"
            );
            continue;
        };
        let mut judge = |name, run: &(dyn Fn(&mut dyn Sink) -> crate::Result<()> + Sync)| {
            let whole = expected.as_deref().unwrap_or_default();
            let stored = &whole[..if rng.bool() {
                rng.usize(..=whole.len())
            } else {
                0
            }];
            let mut sink = Collector::new(board, values, stored);
            let fault = match (context.install(|| run(&mut sink)), &expected) {
                (Ok(()), Ok(expected)) => sink.difference(expected),
                (Err(error), Ok(_)) => Some(error.to_string()),
                // A kernel may never come to an undefined formula whose value it does not need.
                (Ok(()), Err(error)) => error
                    .to_string()
                    .contains("cycle")
                    .then(|| format!("missed: {error}")),
                (Err(_), Err(_)) => None,
            };
            names.push(name);
            let about = |fault| {
                format!(
                    "{name}, {values}, {level:?}, {context:?}, {} stored: {fault}",
                    stored.len()
                )
            };
            fault.map(about).map_or(Ok(()), Err)
        };
        judge(planned.name(), &|sink| planned.run(sink))?;
        let shape = crate::shape::Shape::of(rules);
        let others = KERNELS.iter().filter_map(|plan| plan(task, &shape).ok());
        let others = others.filter(|kernel| !large || kernel.name() != "general");
        for kernel in others
            .filter(|kernel| kernel.name() != planned.name() && kernel.memory() <= context.memory())
        {
            judge(kernel.name(), &|sink| super::drive(&*kernel, task, sink))?;
        }
    }
    Ok(if expected.is_ok() { names } else { Vec::new() })
}

/// What the general solver gives, for boards that the reference solver is too slow for.
fn general_values(rules: &Rules, board: &Board) -> crate::Result<Vec<u32>> {
    struct Values32(Vec<u32>);
    impl Sink for Values32 {
        fn push(&mut self, slab: Slab<'_>) -> crate::Result<Flow> {
            let Slab::Grundy32(values) = slab else {
                panic!("the general solver pushes 32 bits")
            };
            self.0.extend(values);
            Ok(Flow::Continue)
        }
    }
    let context = &Context::default().with_threads(1).with_memory(1 << 28);
    let mut sink = Values32(Vec::new());
    plan(
        Task::new(rules, board, Values::Grundy, context),
        Engine::General,
    )?
    .run(&mut sink)?;
    Ok(sink.0)
}

#[test]
fn every_kernel_agrees_with_the_reference_on_small_boards() {
    campaign(300, false);
}

#[test]
#[ignore = "needs a release build"]
fn every_kernel_agrees_with_the_general_solver_on_larger_boards() {
    campaign(150, true);
}

fn campaign(cases: u32, large: bool) {
    let results = RefCell::new(Vec::new());
    let write = |author: &mut _| games::random(author, large);
    for_all(cases, games::RULES, write, |case| {
        let names = compare(&case, large).map_err(TestCaseError::fail)?;
        results.borrow_mut().push(names);
        Ok(())
    });
    let results = results.take();
    let solved = results.iter().filter(|names| !names.is_empty()).count();
    assert!(
        solved * 4 > results.len() * 3,
        "only {solved} games had values"
    );
    // Each planner has an engine of its own, and that of subtraction games has two.
    // No random file is made of bites, so fronts have random games of their own.
    let used: BTreeSet<_> = results.into_iter().flatten().collect();
    assert_eq!(used.len(), KERNELS.len(), "the engines tried: {used:?}");
}
