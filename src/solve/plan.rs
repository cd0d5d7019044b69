//! The planner: it picks the fastest kernel that fits the rules' shape and the memory.

use std::sync::Arc;

use super::one_heap::{period, quota, splitting, subtraction};
use super::rays::{line_sets, row_words, sieve, tiles};
use super::reference::Reference;
use super::subsets::{self, transfers};
use super::sum;
use super::unordered::Falling;
use super::{fronts, general, length, loopy, sweep};
use crate::error::{Error, Remedy, Result};
use crate::formula::Cond;
use crate::game::Rules;
use crate::shape::{Rays, Region, Shape};
use crate::solve::{Candidate, Kernel, Needs, Reason, Task, drive};
use crate::table::{Index, Listing, Packer, Sink, Values};

/// Which solver to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest that suits the rules.
    #[default]
    Auto,
    /// The one that takes any rules.
    General,
    /// The one that reads like the definition.
    Reference,
    /// The fastest but for the one of this name, to check its work.
    #[doc(hidden)]
    Besides(&'static str),
}

pub(crate) type Planner = for<'a> fn(Task<'a>, &Shape<'_>) -> Candidate<'a>;

/// Every kernel, the fastest first.
pub(crate) const KERNELS: [Planner; 13] = [
    sieve::plan,
    fronts::plan,
    row_words::plan,
    tiles::plan,
    subtraction::plan,
    splitting::plan,
    quota::plan,
    subsets::plan,
    transfers::plan,
    line_sets::plan,
    sum::plan,
    sweep::plan,
    general::plan,
];

/// How many of them, at the end, are for no one family of games.
const LAST_RESORTS: usize = 2;
/// Planning a sweep takes about this many nanoseconds, and so many for each move and pair of heaps.
const PLANNING: [f64; 2] = [5e6, 5e3];
/// It is not tried for less work than so many times that.
const WORTH_PLANNING: f64 = 5.0;
const MANY_JUMPS: usize = 32;

/// A task and the kernel chosen for it.
pub(crate) struct Plan<'a> {
    task: Task<'a>,
    kernel: Box<dyn Kernel + 'a>,
    /// The faster kernels that do not fit the memory.
    too_large: Vec<Box<dyn Kernel + 'a>>,
    /// Why it is a last resort, if every kernel before it declined.
    pub reason: Option<Reason>,
    route: Route<'a>,
    /// The rules of the table, if the task has the same but for the order of their heaps.
    unordered: Option<&'a Rules>,
}

/// How the kernel's slabs come to the table.
#[derive(Clone, Copy)]
enum Route<'a> {
    Direct,
    /// They are of the whole box, and the table is packed.
    Sifted(&'a Arc<Index>),
    /// They are packed, and the table is a P-list.
    Listed(&'a Index),
}

/// Picks a kernel. If none fits the memory it is the one that needs least, for the caller to refuse.
pub(crate) fn plan(task: Task<'_>, engine: Engine) -> Result<Plan<'_>> {
    plan_with(task, &Shape::of(task.rules), engine, false)
}

/// The same, given the `shape` of its rules. With `shortcuts`, a period that the values prove gives the rest of them.
pub(crate) fn plan_with<'a>(
    task: Task<'a>,
    shape: &Shape<'_>,
    engine: Engine,
    shortcuts: bool,
) -> Result<Plan<'a>> {
    check_convention(task)?;
    let planners = match engine {
        Engine::Reference => &[][..],
        _ if task.rules.loopy => &[loopy::plan as Planner],
        Engine::General => &[general::plan as Planner],
        _ if task.values.is_length() => &[length::plan as Planner, sweep::plan, general::plan],
        Engine::Auto | Engine::Besides(_) => &KERNELS,
    };
    let (mut too_large, mut declined) = (Vec::new(), Vec::new());
    for plan in planners {
        let shortened = |kernel| match shortcuts {
            true => period::shortened(kernel, *plan, task, shape),
            false => kernel,
        };
        match plan(task, shape).map(shortened) {
            Err(why) => declined.push(why),
            Ok(kernel) if engine == Engine::Besides(kernel.name()) => {}
            Ok(kernel) if kernel.memory() > task.context.memory() => too_large.push(kernel),
            Ok(kernel) => {
                let is_forced = engine == Engine::Auto
                    && declined.len() + LAST_RESORTS >= planners.len()
                    && too_large.is_empty();
                let is_open = engine != Engine::Besides(sweep::NAME);
                let faster = is_open.then(|| far_faster(&*kernel, task, shape));
                return Ok(Plan {
                    too_large,
                    reason: Reason::of(&declined, task.rules).filter(|_| is_forced),
                    ..Plan::of(task, faster.flatten().unwrap_or(kernel))
                });
            }
        }
    }
    let least = too_large.into_iter().min_by_key(|kernel| kernel.memory());
    let kernel = least.unwrap_or_else(|| match task.rules.loopy {
        true => Box::new(loopy::Reference(task)),
        false => Box::new(Reference(task, None)),
    });
    Ok(Plan::of(task, kernel))
}

/// The sweep, if it beats `kernel` by more than their estimates are likely to be out.
fn far_faster<'a>(
    kernel: &dyn Kernel,
    task: Task<'a>,
    shape: &Shape<'_>,
) -> Option<Box<dyn Kernel + 'a>> {
    let (heaps, rays) = (task.rules.heaps, || shape.rays().ok());
    let margin = match kernel.name() {
        // Small values need no search through words.
        "tiles" | "line sets" if rays()?.rays.is_empty() => 1.0,
        // Rows are then short, and each begins lines whose sets must be cleared.
        "line sets" if heaps > 3 && task.values.needs_grundy() => 1.0,
        "line sets" if suits_sweep(rays()?, heaps) => 2.0,
        // These solve every order of the heaps, where a sweep solves one and copies the rest.
        "line sets" | "row words" if heaps > 2 => 2.0,
        _ => return None,
    };
    let (work, rays) = (kernel.work(), rays()?);
    let planning =
        PLANNING[0] + PLANNING[1] * (heaps * heaps * (rays.rays.len() + rays.jumps.len())) as f64;
    (work > WORTH_PLANNING * planning).then_some(())?;
    (sweep::plan(task, shape).ok())
        .filter(|it| it.memory() <= task.context.memory() && margin * it.work() < work)
}

/// Whether a sweep has a better way than line sets with some of these moves.
fn suits_sweep(moves: &Rays, heaps: usize) -> bool {
    // It lists computed moves in lockstep, and finds some to be linear, as `x -= 2 * y` is.
    heaps <= 2 && !moves.computed.is_empty()
        // It takes many jumps in runs, and finds the cones that they may make up.
        || moves.jumps.len() > MANY_JUMPS
        // A guard may leave a ray few positions, and the others small values.
        || moves.rays.iter().all(|it| it.guard != Cond::TRUE)
        // Line sets ask a guard that is not linear at one cell after another.
        || moves.jumps.iter().any(|it| Region::of(&it.guard).is_none())
}

pub(super) fn check_convention(Task { rules, values, .. }: Task<'_>) -> Result<()> {
    let noun = values.noun();
    let refusal = if rules.loopy && !matches!(values, Values::Results | Values::Remoteness) {
        let why = match values.has_numbers() {
            true => format!("a loopy game has no {noun}, since play need not end"),
            false => {
                "a position of a loopy game may be drawn or unknown, which such a table cannot hold"
                    .into()
            }
        };
        Error::invalid(why).advise("; use {} or remoteness", [Remedy::Values(Values::Results)])
    } else if !rules.loopy && values == Values::Results {
        Error::invalid("results tell draws from wins, and only a game that says `loopy` has draws")
            .advise("; use {}", [Remedy::Values(Values::Outcome)])
    } else if values.is_length() && rules.splits() {
        Error::invalid(format!(
            "the {noun} of a sum does not follow from that of its parts, so a game that splits has no such table"
        ))
    } else if values.is_length() && rules.block.is_some() {
        Error::invalid(format!(
            "a game with `block` has no {noun}, since the best option may be forbidden"
        ))
    } else if rules.splits() && rules.misere {
        let refusal = Error::invalid(
            "under misère play the values of separate heaps do not add by xor, so a game that splits has no misère table",
        );
        match rules.heaps {
            1 => refusal.advise("; `{}` searches its positions exactly", [Remedy::Query]),
            _ => refusal,
        }
    } else if rules.splits() && rules.block.is_some() {
        Error::invalid(
            "with `block` the values of separate heaps do not add by xor, so a game that splits cannot use it",
        )
    } else if rules.block.is_some() && values.needs_grundy() {
        Error::invalid("a game with `block` has outcomes but no Grundy values")
            .advise("; use {} or p-list", [Remedy::Values(Values::Outcome)])
    } else {
        return Ok(());
    };
    Err(refusal)
}

impl<'a> Plan<'a> {
    pub(super) fn of(task: Task<'a>, kernel: Box<dyn Kernel + 'a>) -> Self {
        Self {
            task,
            kernel,
            too_large: Vec::new(),
            reason: None,
            route: Route::Direct,
            unordered: None,
        }
    }

    /// The plan for a kernel whose slabs are packed by `index`.
    pub(super) fn packed(task: Task<'a>, kernel: Box<dyn Kernel + 'a>, index: &'a Index) -> Self {
        Self {
            route: match task.values {
                Values::PList => Route::Listed(index),
                _ => Route::Direct,
            },
            ..Self::of(task, kernel)
        }
    }

    /// The same plan, for a table that keeps only the positions of `index`.
    pub(super) fn sifted(mut self, index: &'a Arc<Index>) -> Self {
        if self.task.values != Values::PList {
            self.route = Route::Sifted(index);
        }
        self
    }

    /// The same plan, for a table of these `rules`, which are the task's with some heaps unordered.
    pub(super) fn falling(self, rules: &'a Rules) -> Self {
        Self {
            unordered: Some(rules),
            ..self
        }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.kernel.name()
    }

    /// About how many bytes the kernel allocates.
    pub(crate) fn memory(&self) -> u64 {
        self.kernel.memory()
    }

    /// All that the kernel asks for. Telling its work may take some milliseconds.
    pub(crate) fn needs(&self) -> Needs {
        Needs {
            memory: self.kernel.memory(),
            state: self.kernel.state(),
            work: self.kernel.work() as u64,
        }
    }

    /// The faster kernel that comes nearest to fitting the memory, and what it needs.
    pub(crate) fn passed_over(&self) -> Option<(&'static str, u64)> {
        let kernels = self.too_large.iter().map(|it| (it.name(), it.memory()));
        kernels.min_by_key(|&(_, memory)| memory)
    }

    pub(crate) fn run(&self, sink: &mut dyn Sink) -> Result<()> {
        let Task { board, context, .. } = self.task;
        match self.route {
            Route::Direct => self.drive(sink),
            Route::Sifted(index) => self.drive(&mut Packer::new(index, sink)),
            Route::Listed(index) => {
                self.drive(&mut Listing::new(board, Some(index), context.level(), sink))
            }
        }
    }

    fn drive(&self, sink: &mut dyn Sink) -> Result<()> {
        let (kernel, task) = (&*self.kernel, self.task);
        let Some(rules) = self.unordered else {
            return drive(kernel, task, sink);
        };
        let (sink, level) = (&mut Falling { rules, sink }, task.context.level());
        match task.values {
            Values::PList => drive(
                kernel,
                task,
                &mut Listing::new(task.board, None, level, sink),
            ),
            _ => drive(kernel, task, sink),
        }
    }
}
