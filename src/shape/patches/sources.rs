//! Finds the lines along which a patch only gains options, so that they need not be listed again.
//!
//! Take a step `u` of the position and a step `d` of the variables that leave the target and the
//! inputs of every call as they are, and that lower no limit. Then each option of `p - u` is an option
//! of `p`. Any other option of `p` fails, one step back, a limit that the step raises, so it lies in a
//! thin margin along that limit. Those margins are patches too, of one dimension fewer.
//!
//! A ray and a chain leave a margin of one option. A constant set leaves only the margin where the line
//! enters the board. A cone leaves its edges, which are lines in other directions.
//!
//! A bounded take has one limit that each step lowers by 1. If that is the same all over the margins, every option lasts equally long.

use num_integer::Integer;

use super::{Call, FEW, Function, Margin, Nest, Patch, heap, opposite};
use crate::shape::{Affine, Facts, Term};

/// A longer step would keep too many sets.
const LONGEST_STEP: i64 = 64;
/// Sets are kept for a box of lines. It may have so many for each cell of a layer, and unless they fall, one for each of the board.
const MOST_LINES_PER_CELL: f64 = 16.0;
/// The most that a step within a cone adds to two heaps together.
const LONGEST_WITHIN: i64 = 9;
/// How many of the shortest directions are followed up.
const MOST_DIRECTIONS: usize = 48;
/// How many steps the options of a line may last, if they do not stay. Fewer are listed sooner.
pub(super) const SHORTEST_LIFE: u8 = 12;
pub(crate) const LONGEST_LIFE: u8 = 63;
/// After this many margins the rest is listed, so that planning stays within some milliseconds.
const MOST_MARGINS: usize = 1 << 10;

/// What supplies some of a position's options.
pub(crate) enum Source {
    /// With its patch, from which un-moves can be made.
    List(Nest, Patch),
    Line(Line),
}

/// Each position has the options of the one a `step` before, and those of `sources`.
pub(crate) struct Line {
    pub step: Vec<i64>,
    /// The positions at which `sources` can have any.
    pub extent: Nest,
    pub sources: Vec<Source>,
    /// If such lines gain options only where they enter the domain: the last layer in which one does.
    pub last_entry: Option<i64>,
    /// If an option does not stay: at how many positions of the line it is one.
    pub life: Option<u8>,
}

/// The sources of the options of `patches`, which lie `along` the row or else in earlier rows.
/// They serve the positions of a `domain`, whose options lie in the `whole` one. Options of lines `may_fade`.
pub(super) fn of(
    patches: Vec<Patch>,
    [domain, whole]: [&Facts; 2],
    sides: &[i64],
    along: bool,
    may_fade: bool,
) -> Option<Vec<Source>> {
    let mut finder = Finder {
        domain,
        whole,
        sides,
        along,
        may_fade,
        margins_left: MOST_MARGINS,
    };
    finder.sources(patches, if along { 1 } else { sides.len() })
}

/// Takes out of `sources` the options of a lone heap that lie `far` back or more, where they are many splits or each turn makes a call.
pub(super) fn set_apart(
    sources: &mut Vec<Source>,
    far: i64,
    domain: &Facts,
    sides: &[i64],
) -> Option<Vec<Source>> {
    let is_costly = |patch: &Patch| {
        // Divisors are few, and finding them is the cost.
        let names_turns = |call: &Call| call.function == Function::Divides(true);
        patch.targets.len() > sides.len() && !patch.is_short()
            || patch.calls.iter().any(Call::turns) && !patch.calls.iter().any(names_turns)
    };
    let mut apart = Vec::new();
    for source in std::mem::take(sources) {
        match source {
            Source::List(_, mut patch) if is_costly(&patch) => {
                let list = |patch: Patch| {
                    Some(match patch.tidied(domain)? {
                        Some(it) => Some(Source::List(Nest::new(&it, domain, sides, false)?, it)),
                        None => None,
                    })
                };
                for part in patch.targets.clone().iter().step_by(sides.len()) {
                    let is_far = heap(0).plus(-1, part)?.shifted(-far)?;
                    sources.extend(list(patch.with([opposite(&is_far)?]))?);
                    patch.limits.push(is_far);
                }
                apart.extend(list(patch)?);
            }
            _ => sources.push(source),
        }
    }
    Some(apart)
}

struct Finder<'a> {
    domain: &'a Facts,
    whole: &'a Facts,
    sides: &'a [i64],
    along: bool,
    may_fade: bool,
    margins_left: usize,
}

/// A step of the position, and then of each of the patch's loop variables.
type Direction = Vec<i64>;

impl Finder<'_> {
    fn sources(&mut self, patches: Vec<Patch>, depth: usize) -> Option<Vec<Source>> {
        let (mut sources, mut waiting, axes) = (Vec::new(), Vec::new(), self.sides.len());
        for patch in patches {
            let is_listed = depth == 0 || self.margins_left == 0 || patch.is_short();
            match (!is_listed).then(|| self.ways(&patch)).flatten() {
                Some((extent, directions)) => waiting.push((extent, patch, directions)),
                None if !is_listed && let Some(line) = self.fading(&patch) => {
                    sources.push(Source::Line(line))
                }
                None => {
                    for patch in patch.unrolled(self.domain).unwrap_or_else(|| vec![patch]) {
                        sources.push(self.list(patch)?);
                    }
                }
            }
        }
        // Each line costs a pass over its sets, so as many patches as can share one.
        while !waiting.is_empty() {
            let way = |(extent, _, directions): &(Vec<Affine>, _, Vec<Direction>),
                       place: &[Affine],
                       step: &[i64]| {
                directions
                    .iter()
                    .position(|it| it[..axes] == *step)
                    .filter(|_| extent == place)
            };
            let choices = (waiting.iter())
                .flat_map(|(extent, _, all)| all.iter().map(move |it| (extent, &it[..axes])));
            let (place, step) = choices.max_by_key(|&(place, step)| {
                let lead = step.iter().position(|&it| it > 0);
                let shared = waiting.iter().filter_map(|it| way(it, place, step)).count();
                // A step along the row cannot be taken by many cells at once.
                (
                    lead != Some(axes - 1),
                    shared,
                    -step.iter().map(|it| it.abs()).sum::<i64>(),
                    lead,
                )
            })?;
            let (place, step, mut margins) = (place.clone(), step.to_vec(), Vec::new());
            for entry in std::mem::take(&mut waiting) {
                match way(&entry, &place, &step) {
                    Some(way) => margins.extend(self.margins(&entry.1, &entry.2[way])?),
                    None => waiting.push(entry),
                }
            }
            let last_entry = self
                .last_entry(&margins, &step)
                .filter(|_| place.is_empty());
            let extent = Patch::default().with(place);
            sources.push(Source::Line(Line {
                step,
                extent: Nest::new(&extent, self.domain, self.sides, false)?,
                sources: self.sources(margins, depth - 1)?,
                last_entry,
                life: None,
            }));
        }
        // For outcomes, a position that a line or a jump has won needs no list. Jumps for the same cells are joined at once.
        sources.sort_by_cached_key(|source| match source {
            Source::Line(_) => (0, Vec::new()),
            Source::List(nest, _) => match &nest.scopes[..] {
                [cells] if cells.tests.is_empty() => {
                    (1, cells.limits.iter().map(|it| it.constant).collect())
                }
                _ => (2, Vec::new()),
            },
        });
        Some(sources)
    }

    /// A line across rows along which each option of `patch` lasts for the same number of steps.
    fn fading(&mut self, patch: &Patch) -> Option<Line> {
        (self.may_fade && patch.edges.is_empty() && patch.calls.is_empty()).then_some(())?;
        let (loops, axes) = (Vec::from_iter(patch.loops()), self.sides.len());
        (0..patch.limits.len()).find_map(|place| {
            let mut others = patch.limits.clone();
            let slack = others.remove(place);
            let direction = (self.directions(patch, &others, false).into_iter()).find(|it| {
                self.gain(&slack, &loops, it) == -1 && it[..axes - 1].iter().any(|&it| it > 0)
            })?;
            // As a further target, it follows the variables that margins do away with.
            let mut marked = patch.clone();
            marked.targets.push(slack);
            let mut margins = self.margins(&marked, &direction)?;
            let slack = |it: &mut Patch| {
                let slack = it.targets.pop()?;
                let (least, most) = it.facts(self.domain).bounds(&slack);
                most.filter(|_| least == most)
            };
            let slacks = Vec::from_iter(margins.iter_mut().map(slack));
            let most = (*slacks.first()?).filter(|_| slacks.iter().all(|it| *it == slacks[0]))?;
            let life = u8::try_from(most + 1).ok();
            Some(Line {
                life: Some(life.filter(|&it| (SHORTEST_LIFE..=LONGEST_LIFE).contains(&it))?),
                step: direction[..axes].to_vec(),
                extent: Nest::new(&Patch::default(), self.domain, self.sides, false)?,
                sources: self.sources(margins, 0)?,
                last_entry: None,
            })
        })
    }

    /// The last layer with a point of some `margins`, if each lies where a `step` back leaves the domain.
    fn last_entry(&self, margins: &[Patch], step: &[i64]) -> Option<i64> {
        margins.iter().try_fold(0, |last, margin| {
            let facts = margin.facts(self.domain);
            let is_crossed = |side: &Affine| {
                let gain = i64::try_from(self.gain(side, &[], step)).ok();
                let outside = gain.and_then(|gain| opposite(&side.shifted(-gain)?));
                outside.is_some_and(|it| facts.ensures(&it))
            };
            self.domain.0.iter().any(is_crossed).then_some(())?;
            Some(last.max(facts.bounds(&heap(0)).1?))
        })
    }

    fn list(&self, patch: Patch) -> Option<Source> {
        let patch = (patch.settled_by_flag(self.domain, self.sides)).unwrap_or(patch);
        let wider = (patch.edges.is_empty()).then(|| patch.widened(self.whole, self.sides));
        let patch = wider.flatten().unwrap_or(patch);
        let mut nest = Nest::new(&patch, self.domain, self.sides, self.along)?;
        if !nest.is_wide() && !patch.calls.is_empty() && self.sides.last() > Some(&1) {
            let shared = patch.in_any_row(self.domain, self.sides, self.along);
            nest.of_any_row = shared.map(Box::new);
        }
        Some(Source::List(nest, patch))
    }

    /// The limits of the positions that a line of `patch` would serve, and its possible directions, if it has any.
    fn ways(&self, patch: &Patch) -> Option<(Vec<Affine>, Vec<Direction>)> {
        let is_place = |form: &Affine| form.has_heaps() && !form.has_vars();
        // A guard such as `x == y` leaves only a few lines.
        let mut guards = patch.margins();
        guards.retain(|it| it.width < FEW.into() && !patch.edges.contains(it));
        let edges = (patch.edges.iter().chain(&guards)).filter(|edge| is_place(&edge.form));
        let mut extent = edges
            .map(Margin::sides)
            .collect::<Option<Vec<_>>>()?
            .concat();
        let mut directions = self.directions(patch, &patch.limits, false);
        if directions.is_empty() && patch.edges.is_empty() && patch.limits.iter().any(is_steep) {
            // The steps along the sides of this cone are too long, but one between them may do.
            let within = |slope: Affine| {
                let limits = [slope.times(-1)?, slope]
                    .into_iter()
                    .chain(patch.limits.clone());
                Some(self.directions(patch, &Vec::from_iter(limits), false))
                    .filter(|it| !it.is_empty())
            };
            directions = slopes(self.sides.len())
                .find_map(within)
                .unwrap_or_default();
        }
        // A guard on the position may fail from some step on, if the line ends there.
        let (guards, others): (Vec<_>, Vec<_>) = patch.limits.iter().cloned().partition(is_place);
        for (ends, may_fall) in [(true, false), (false, true), (true, true)] {
            if !directions.is_empty() || self.along {
                break;
            } else if !ends {
                directions = self.directions(patch, &patch.limits, may_fall);
            } else if !guards.is_empty() {
                directions = self.directions(patch, &others, may_fall);
                if !directions.is_empty() {
                    extent.extend_from_slice(&guards);
                }
            }
        }
        // With unordered heaps, a guard often holds only on a side of the domain, which no line should cross.
        for limit in patch.limits.iter().filter(|it| is_place(it)) {
            if self.domain.0.contains(&limit.times(-1)?) {
                directions.retain(|it| self.gain(limit, &[], it) == 0);
            }
        }
        (!directions.is_empty()).then_some((extent, directions))
    }

    /// What a step in `direction` adds to `form`.
    fn gain(&self, form: &Affine, loops: &[Term], direction: &[i64]) -> i128 {
        let place = |term| match term {
            Term::Heap(heap) => Some(heap),
            Term::Var(_) => Some(self.sides.len() + loops.binary_search(&term).ok()?),
        };
        (form.terms().filter_map(|(term, factor)| {
            Some(i128::from(factor) * i128::from(direction[place(term)?]))
        }))
        .sum()
    }

    /// Some of the directions that keep the options of `patch` and lower none of `limits`, found by cutting a cone down.
    /// The first heap that one changes rises. Later ones `may_fall`, as they must if a move carries tokens to them.
    fn directions(&self, patch: &Patch, limits: &[Affine], may_fall: bool) -> Vec<Direction> {
        let (loops, axes) = (Vec::from_iter(patch.loops()), self.sides.len());
        let unit = |place, sign| {
            Vec::from_iter((0..axes + loops.len()).map(|it| i64::from(it == place) * sign))
        };
        let moving = (0..axes).filter(|&axis| self.sides[axis] > 1);
        let falling = moving.clone().filter(|&axis| may_fall && axis > 0);
        let heaps = (moving.map(|it| unit(it, 1))).chain(falling.map(|it| unit(it, -1)));
        let vars = (axes..axes + loops.len()).flat_map(|var| [unit(var, 1), unit(var, -1)]);
        let mut cone = Vec::from_iter(heaps.chain(vars));

        let inputs = patch.calls.iter().flat_map(|call| &call.inputs);
        let kept = patch
            .targets
            .iter()
            .chain(inputs)
            .chain(patch.edges.iter().map(|edge| &edge.form));
        for (form, may_gain) in kept
            .map(|it| (it, false))
            .chain(limits.iter().map(|it| (it, true)))
        {
            let gains = Vec::from_iter(
                cone.into_iter()
                    .map(|it| (self.gain(form, &loops, &it), it)),
            );
            cone = Vec::new();
            for (gain, direction) in &gains {
                cone.extend((*gain == 0 || *gain > 0 && may_gain).then(|| direction.clone()));
                for (loss, other) in gains.iter().filter(|(loss, _)| *gain > 0 && *loss < 0) {
                    cone.extend(reduced(
                        direction
                            .iter()
                            .zip(other)
                            .map(|(&a, &b)| gain * i128::from(b) - loss * i128::from(a)),
                    ));
                }
            }
            cone.sort_by_cached_key(|it| (it.iter().map(|it| it.abs()).sum::<i64>(), it.clone()));
            cone.dedup();
            cone.truncate(MOST_DIRECTIONS);
        }
        cone.retain(|it| self.suits(&it[..axes]));
        // A line that crosses layers carries what lies in earlier ones, so they need not be held.
        if patch.targets[0] != heap(0) && cone.iter().any(|it| it[0] > 0) {
            cone.retain(|it| it[0] > 0);
        }
        cone
    }

    /// Whether a `step` leads forward, and its lines are few enough to keep. On a thin board they are many and short.
    fn suits(&self, step: &[i64]) -> bool {
        let Some(lead) = step.iter().position(|&it| it != 0) else {
            return false;
        };
        let steps = (self.sides[lead] / step[lead].abs()) as f64;
        let later = self.sides.iter().zip(step).skip(lead + 1);
        let spread = later.map(|(&side, along)| 1.0 + along.abs() as f64 * steps / side as f64);
        let most = match step.iter().any(|&it| it < 0) {
            true => MOST_LINES_PER_CELL,
            false => MOST_LINES_PER_CELL + self.sides[lead] as f64,
        };
        step[lead] > 0
            && step.iter().all(|it| it.abs() <= LONGEST_STEP)
            && spread.product::<f64>() <= most
    }

    /// Patches that hold every option of `patch` that the position a step before lacks.
    fn margins(&mut self, patch: &Patch, direction: &[i64]) -> Option<Vec<Patch>> {
        let (loops, mut rest, mut margins) =
            (Vec::from_iter(patch.loops()), patch.clone(), Vec::new());
        let mut own = patch.limits.clone();
        own.sort_by_key(|limit| !limit.has_vars());
        for (place, form) in own.iter().chain(&self.domain.0).enumerate() {
            let gain = i64::try_from(self.gain(form, &loops, direction)).ok()?;
            if gain > 0 {
                let edge = Margin {
                    form: form.clone(),
                    width: gain - 1,
                };
                let mut margin = rest.with(edge.sides()?);
                margin.edges.push(edge);
                margins.extend(margin.tidied(self.domain)?);
                // Margins may overlap. Keeping clear of a side of the domain would bar steps toward it.
                rest.limits
                    .extend((place < own.len()).then_some(form.shifted(-gain)?));
            }
        }
        self.margins_left = self.margins_left.saturating_sub(margins.len());
        Some(margins)
    }
}

fn is_steep(limit: &Affine) -> bool {
    limit.terms().any(|it| it.1.abs() > LONGEST_STEP)
}

/// Forms in two of so many `axes` that a short step keeps, the shortest first.
fn slopes(axes: usize) -> impl Iterator<Item = Affine> {
    let steps = (2..=LONGEST_WITHIN).flat_map(|sum| (1..sum).map(move |it| (it, sum - it)));
    steps
        .filter(|(p, q)| p.gcd(q) == 1)
        .flat_map(move |(p, q)| {
            let pairs = (0..axes).flat_map(|b| (0..b).map(move |a| (a, b)));
            pairs.map(move |(a, b)| Affine::new([(Term::Heap(a), q), (Term::Heap(b), -p)], 0))
        })
}

/// The shortest integer vector of this direction, if there is one and it is not huge.
fn reduced(entries: impl Iterator<Item = i128> + Clone) -> Option<Direction> {
    let divisor = entries.clone().fold(0, |gcd, it| gcd.gcd(&it));
    entries
        .map(|it| i16::try_from(it.checked_div(divisor)?).ok().map(i64::from))
        .collect()
}
