//! What another thread can do while one alone solves the layers.

use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::thread;

use super::grid::{Pages, View};
use super::kind::Kind;
use super::layout::Layout;
use super::progress::IDLE;
use super::walker::Team;
use crate::error::Result;
use crate::shape::patches::First;
use crate::solve::pipeline::lock;
use crate::table::Flow;

/// It takes so many more layers at a time, since once they are all solved every thread can push.
const LAYERS: i64 = 256;

/// Fresh pages can cost as much as their cells. On more axes the domain may leave most of them alone.
fn wants_pages(layout: &Layout) -> bool {
    layout.sides.len() == 2 && !layout.is_ring()
}

/// In order of the total, the first rows of the table are solved long before the last.
fn pushes_early(layout: &Layout) -> bool {
    layout.first == First::Total && !layout.has_constants
}

pub(super) fn has_work(layout: &Layout) -> bool {
    layout.threads == 1 && (wants_pages(layout) || pushes_early(layout))
}

/// Provides the grid's pages, and then pushes the rows of the table as they are solved, if they do not stream anyway.
pub(super) fn work<K: Kind>(
    team: &Team<'_, '_, K>,
    pages: &Pages<'_>,
    mut view: View<'_, K::Cell>,
) -> Result<()> {
    let layout = team.layout;
    let taken = || team.is_at_work().then(|| team.next.load(Acquire));
    if wants_pages(layout) {
        pages.provide(|| Some(taken()? as f64 / layout.sides[0] as f64));
    }
    let mut gathered = 0;
    while pushes_early(layout)
        && let Some(taken) = taken()
    {
        let solved = (taken - layout.batch).min(layout.sides[0]);
        if solved <= gathered {
            thread::sleep(IDLE);
            continue;
        }
        gathered = solved.min(gathered + LAYERS);
        let view = &mut view;
        let pushed = team.task.context.install(move || {
            let (output, out) = &mut *lock(&team.output);
            output.gather(layout, (view, gathered), out)?;
            Ok(out.flow())
        });
        if !matches!(pushed, Ok(Flow::Continue)) {
            team.pausing.store(true, Relaxed);
            return pushed.map(drop);
        }
    }
    Ok(())
}
