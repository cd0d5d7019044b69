//! Rays and jumps as distances between numbered cells.

use super::closure::{Closure, dot};
use super::frame::Frame;
use super::mask::Mask;
use crate::compile::scalar::Compiler;
use crate::formula::Cond;
use crate::formula::simplify::Simplifier;
use crate::shape::{Affine, Ray, Rays, Term};
use crate::solve::rays::convex::{Convex, unit};

/// A condition, compiled and as written.
pub(super) struct Guard {
    pub mask: Mask,
    pub cond: Cond,
}

/// One vector that moves take.
pub(super) struct Stride {
    pub take: Vec<i64>,
    /// How many cells back it leads, and the rows and columns that make that up.
    pub distance: u64,
    pub rows: u64,
    pub columns: i64,
    pub in_row: bool,
    /// The positions from which it may be taken.
    pub possible: Convex,
}

/// A jump or a ray. A ray's options are its first one and those it has one step further on.
pub(super) struct Link {
    pub guard: Guard,
    pub first: Stride,
    pub step: Option<Stride>,
    /// An earlier ray with the same step and guard, whose sets of values this one may add to.
    pub joins: Option<usize>,
}

impl Link {
    /// Whether it can tie together two cells of a segment that has `lanes` cells.
    pub(super) fn is_near(&self, lanes: u64) -> bool {
        self.step
            .iter()
            .chain([&self.first])
            .any(|stride| stride.in_row && stride.distance < lanes)
    }
}

/// Compiles the parts of a game for one frame.
pub(super) struct Linker<'a> {
    pub frame: &'a Frame,
    pub closure: &'a Closure,
    pub compiler: Compiler,
}

impl Linker<'_> {
    pub(super) fn guard(&mut self, cond: &Cond) -> Option<Guard> {
        let cond = Simplifier::default().cond(cond);
        Some(Guard {
            mask: Mask::new(&cond, self.frame.along(), &mut self.compiler)?,
            cond,
        })
    }

    /// The links of some moves, the near ones last. A ray with at most `short` options becomes that many jumps.
    pub(super) fn links(&mut self, moves: &Rays, short: i64, lanes: u64) -> Option<Vec<Link>> {
        let mut links = Vec::new();
        let mut link =
            |this: &mut Self, guard, first: &[i64], step: Option<&[i64]>, landing: &[Affine]| {
                // The limits on the target, as limits on the position.
                let before = |limit: &Affine| {
                    let taken = (0..first.len())
                        .map(|heap| limit.coefficient(Term::Heap(heap)))
                        .collect::<Vec<_>>();
                    limit.shifted(i64::try_from(-dot(&taken, first)).ok()?)
                };
                let step = step.and_then(|step| this.stride(step, Vec::new()));
                if let Some(first) =
                    this.stride(first, landing.iter().map(before).collect::<Option<_>>()?)
                {
                    links.push(Link {
                        guard: this.guard(guard)?,
                        first,
                        step,
                        joins: None,
                    });
                }
                Some(())
            };
        for jump in &moves.jumps {
            link(self, &jump.guard, &jump.take, None, &[])?;
        }
        for ray @ Ray {
            offset,
            step,
            guard,
            landing,
        } in &moves.rays
        {
            match length(ray, self.closure) {
                count if count <= short => {
                    (0..count).try_for_each(|k| link(self, guard, &ray.take(k)?, None, landing))?
                }
                _ => link(self, guard, offset, Some(step), landing)?,
            }
        }
        links.sort_by_key(|link| link.is_near(lanes));
        for place in 0..links.partition_point(|link| !link.is_near(lanes)) {
            let Link {
                step: Some(step),
                guard,
                ..
            } = &links[place]
            else {
                continue;
            };
            let parallel = |other: &Link| {
                other
                    .step
                    .as_ref()
                    .is_some_and(|other| other.take == step.take)
            };
            links[place].joins = links[..place]
                .iter()
                .position(|other| parallel(other) && other.guard.cond == guard.cond);
        }
        Some(links)
    }

    /// `take`, from the positions within `faces`. `None` if no cell can take it.
    fn stride(&self, take: &[i64], mut faces: Vec<Affine>) -> Option<Stride> {
        let caps = &self.closure.caps;
        let fits = take.iter().zip(caps).all(|(take, &cap)| take.abs() <= cap);
        let distance = self.frame.distance(take).filter(|_| fits)?;
        let face = |heap: usize| {
            let axis: Vec<_> = unit(heap, caps.len())
                .iter()
                .map(|one| one * take[heap].signum())
                .collect();
            Affine::on_heaps(
                &axis,
                if take[heap] > 0 {
                    -take[heap]
                } else {
                    caps[heap] + take[heap]
                },
            )
        };
        faces.extend((0..caps.len()).filter(|&heap| take[heap] != 0).map(face));
        let possible = Convex::new(&faces, self.frame.along());
        let columns = self.frame.columns(take);
        Some(Stride {
            take: take.to_vec(),
            distance,
            rows: distance.checked_add_signed(-columns)? / self.frame.row_len(),
            columns,
            in_row: self.frame.stays_in_row(take, distance),
            possible,
        })
    }
}

/// The most options that a ray gives any position.
pub(super) fn length(ray: &Ray, closure: &Closure) -> i64 {
    let axes = ray
        .step
        .iter()
        .zip(&ray.offset)
        .zip(&closure.caps)
        .filter(|((step, _), _)| **step != 0);
    let counts = axes.map(|((step, offset), cap)| (cap - offset.abs()).div_euclid(step.abs()) + 1);
    counts.min().unwrap_or(0).max(0)
}
