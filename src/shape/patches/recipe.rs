//! Turns the patches of a game into what a sweep does in each row.

use super::{Call, Nest, Patch, Patches, Source, heap, sources, tidied};
use crate::shape::{Affine, Facts};

/// What a sweep must know of a position's options.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Values,
    /// Whether one is P, and whether there is any.
    Outcomes,
    /// Only whether one is P.
    Wins,
}

/// What a sweep does in each row.
pub(crate) struct Recipe {
    pub across: Vec<Source>,
    pub along: Vec<Source>,
    /// The options that were set apart from `across` since they lie far back.
    pub far: Vec<Source>,
    /// For each source across rows and then each far one, its un-moves if they are wanted and of use.
    pub undone: Vec<Option<Nest>>,
    /// Whether the options within a row are just all that come before.
    pub is_ray: bool,
    pub holes: Vec<Nest>,
    pub stops: Vec<Nest>,
}

impl Recipe {
    /// If every option comes from a constant set, on a line through all layers: how many of those it takes to find all the sets.
    pub(crate) fn layers_for_constants(&self) -> Option<i64> {
        (self.along.is_empty() && self.holes.is_empty() && self.stops.is_empty()).then_some(())?;
        self.across
            .iter()
            .try_fold(1, |layers, source| match source {
                Source::Line(line) if line.step[0] == 1 => Some(layers.max(line.last_entry? + 1)),
                _ => None,
            })
    }
}

impl Patches {
    /// What to do at the positions that have no heap above the next where `swaps` says so.
    /// Costly options that lie `far` layers back or more are set apart.
    pub(crate) fn recipe(
        &self,
        swaps: &[bool],
        wanted: Wanted,
        far: Option<i64>,
    ) -> Option<Recipe> {
        let rising = (0..swaps.len())
            .filter(|&it| swaps[it])
            .map(|it| heap(it + 1).plus(-1, &heap(it)));
        let solved = self.domain.with(&rising.collect::<Option<Vec<_>>>()?);
        let solved = &Facts(Facts::default().needed(solved.0));
        let within = |patches: &[Patch]| match swaps.contains(&true) {
            true => tidied(patches.to_vec(), solved),
            false => Some(patches.to_vec()),
        };
        let (sides, mut stops) = (&self.frame.sides[..], within(&self.stops)?);
        let mut moves = [within(&self.across)?, within(&self.along)?];
        let own_stops = stops.len();
        while let Some(stop) = common_guard(&mut moves) {
            stops.push(stop);
        }
        let [across, along] = moves.map(|it| match stops.len() > own_stops {
            true => tidied(it, solved),
            false => Some(it),
        });
        let (across, mut along) = (across?, along?);
        let ray = along
            .iter()
            .position(|patch| self.is_ray(patch, solved) == Some(true));
        if let Some(ray) = ray {
            along = vec![along.swap_remove(ray)];
        }
        let nests = |patches: Vec<Patch>| {
            patches
                .iter()
                .map(|it| Nest::new(it, solved, sides, false))
                .collect::<Option<_>>()
        };
        // On two axes threads join copies of a line's sets, and rows are long enough for vectors.
        let may_fade = wanted == Wanted::Wins && sides.len() > 2;
        let mut across = sources::of(across, [solved, &self.domain], sides, false, may_fade)?;
        let far = far.map_or(Some(Vec::new()), |far| {
            sources::set_apart(&mut across, far, solved, sides)
        })?;
        let undone = |source: &Source| match source {
            // A turn that serves a whole row is cheap already.
            Source::List(nest, patch)
                if wanted != Wanted::Values
                    && !patch.is_short()
                    && (!nest.is_wide() || nest.is_masked) =>
            {
                Nest::new(
                    &patch.undone(solved, &self.domain)?,
                    &self.domain,
                    sides,
                    true,
                )
            }
            _ => None,
        };
        Some(Recipe {
            undone: across.iter().chain(&far).map(undone).collect(),
            across,
            far,
            along: sources::of(along, [solved, &self.domain], sides, true, false)?,
            is_ray: ray.is_some(),
            holes: nests(within(&self.holes)?)?,
            stops: nests(stops)?,
        })
    }

    /// Whether `patch` reaches every earlier point of the row.
    fn is_ray(&self, patch: &Patch, solved: &Facts) -> Option<bool> {
        let (last, target) = (patch.targets.len() - 1, patch.targets.last()?);
        let unit @ (var, _) = patch.unit(target, &[])?;
        let patch = patch.solved(target, unit, &Affine::term(var))?;
        let mut earlier = patch.at_targets(&self.domain.0, last + 1)?;
        earlier.push(heap(last).plus(-1, &Affine::term(var))?.shifted(-1)?);
        let facts = solved.with(&earlier);
        Some(patch.calls.is_empty() && patch.limits.iter().all(|limit| facts.ensures(limit)))
    }
}

/// Takes from all `moves` a test of the position that they share, and gives the points where play then stops.
fn common_guard(moves: &mut [Vec<Patch>; 2]) -> Option<Patch> {
    let all = || moves.iter().flatten();
    let is_common = |test: &&Call| all().all(|it| it.calls.iter().any(|own| own.is_same(test)));
    let tests = all().next()?.calls.iter().filter(|it| !it.turns());
    let (test, fails) =
        (tests.filter(is_common)).find_map(|it| Some((it.clone(), it.negated()?)))?;
    // Each copy is known to have a value within bounds of its own.
    let mut copies = all()
        .flat_map(|it| &it.calls)
        .filter(|it| it.is_same(&test));
    copies.all(|it| it.needs == test.needs).then_some(())?;
    for patch in moves.iter_mut().flatten() {
        patch.calls.retain(|it| !it.is_same(&test));
        patch.limits.extend_from_slice(&test.needs);
    }
    Some(Patch {
        calls: vec![fails],
        ..Patch::default()
    })
}
