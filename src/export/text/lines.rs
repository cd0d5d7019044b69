//! One line for each position, formatted on all threads.

use super::piece::Piece;
use crate::analyze::scan::{Scan, View};
use crate::context::Context;
use crate::error::Result;
use crate::table::Values;

/// The look of a line: some coordinates, then the value.
pub(super) struct Lines {
    pub heaps: Vec<usize>,
    pub values: Values,
    pub open: &'static str,
    pub between: u8,
    /// The words for N and for P.
    pub outcomes: [&'static str; 2],
    pub close: &'static str,
}

impl Lines {
    /// Hands `put` the text, in table order and never empty, and returns the number of lines.
    pub(super) fn write(
        &self,
        scan: &Scan<'_>,
        context: &Context,
        mut put: impl FnMut(&[u8]) -> Result<()> + Send,
    ) -> Result<u64> {
        let mut total = 0;
        let gather = |(text, count): &mut (Vec<u8>, u64), view: &View<'_>| {
            if !view.answers.chosen.is_empty() {
                *count += view.answers.chosen.count();
                self.format(view, text);
            }
            Ok(())
        };
        let scan = scan.clone().keeping(16 * (self.heaps.len() as u64 + 1));
        scan.fold(context, Default::default, gather, |(text, count)| {
            total += count;
            if count == 0 { Ok(()) } else { put(&text) }
        })?;
        Ok(total)
    }

    fn format(&self, view: &View<'_>, out: &mut Vec<u8>) {
        let batch = view.batch;
        // Along a row only the last coordinate changes, so the others are formatted once.
        let (steady, changing) = self.heaps.split_at(
            self.heaps
                .partition_point(|heap| heap + 1 < batch.heaps.len()),
        );
        let [open, close, n, p] =
            [self.open, self.close, self.outcomes[0], self.outcomes[1]].map(Piece::of);
        let coordinate =
            |heap: usize, lane| Piece::decimal(batch.heaps[heap].get(lane)).then(self.between);
        let mut start = Vec::new();
        for run in view.runs(view.answers.chosen) {
            start.clear();
            start.push(open);
            for &heap in steady {
                let (last, next) = (start.len() - 1, coordinate(heap, run.start));
                if start[last].len + next.len <= 16 {
                    start[last] = start[last].before(next);
                } else {
                    start.push(next);
                }
            }
            for lane in run {
                start.iter().for_each(|piece| piece.push_to(out));
                changing
                    .iter()
                    .for_each(|&heap| coordinate(heap, lane).push_to(out));
                let value = match self.values {
                    Values::Grundy => Piece::decimal(batch.grundy.get(lane)),
                    _ if batch.is_p.has(lane) => p,
                    _ => n,
                };
                value.before(close).push_to(out);
            }
        }
    }
}
