//! Goes through the positions of an index in table order.

use super::{Index, Node};

/// Stands at one position, or else at the end.
pub(crate) struct Walk<'a> {
    index: &'a Index,
    position: Vec<u64>,
    /// Each heap's node, and the first point below that.
    path: Vec<(&'a Node, u64)>,
    point: u64,
    place: u64,
}

impl Index {
    /// A walk that starts at `place`.
    pub(crate) fn walk(&self, place: u64) -> Walk<'_> {
        let heaps = self.board.heaps();
        let mut walk = Walk {
            index: self,
            position: vec![0; heaps],
            path: vec![(&self.root, 0); heaps],
            point: self.point(place),
            place,
        };
        walk.descend(0);
        walk
    }

    fn point(&self, place: u64) -> u64 {
        (self.holes.as_ref()).map_or(place, |holes| holes.point(place))
    }
}

impl Walk<'_> {
    pub(crate) fn position(&self) -> &[u64] {
        &self.position
    }

    pub(crate) fn place(&self) -> u64 {
        self.place
    }

    pub(crate) fn is_over(&self) -> bool {
        self.point >= self.index.root.count
    }

    /// How many positions from this one on are neighbours in its row, up to `most`.
    #[inline]
    pub(crate) fn run(&self, most: u64) -> u64 {
        let (node, first) = self.path[self.path.len() - 1];
        let left = most.min(first + node.len - self.point);
        (self.index.holes.as_ref()).map_or(left, |holes| holes.run(self.point, left))
    }

    /// Moves past `count` positions of its run.
    #[inline]
    pub(crate) fn skip(&mut self, count: u64) {
        (self.place, self.point) = (self.place + count, self.point + count);
        if let Some(holes) = &self.index.holes {
            self.point = holes.next(self.point);
        }
        self.catch_up();
    }

    /// Moves on to a later `place`, the faster the nearer it is.
    pub(crate) fn seek(&mut self, place: u64) {
        (self.place, self.point) = (place, self.index.point(place));
        self.catch_up();
    }

    /// Finds the position, after the point has moved on.
    #[inline]
    fn catch_up(&mut self) {
        let holds = |&(node, first): &(&Node, u64)| self.point < first + node.count;
        self.descend(self.path.iter().rposition(holds).unwrap_or(0));
    }

    /// Finds the position from `heap` on, whose node holds the point.
    #[inline]
    fn descend(&mut self, heap: usize) {
        if self.is_over() {
            return;
        }
        let last = self.path.len() - 1;
        for heap in heap..last {
            let (node, first) = self.path[heap];
            let edges = &self.index.edges[node.start..][..node.len as usize];
            let wanted = self.point - first + node.base;
            let offset = edges.partition_point(|it| it.before <= wanted) - 1;
            self.position[heap] = node.low + offset as u64;
            self.path[heap + 1] = (
                &edges[offset].child,
                first + edges[offset].before - node.base,
            );
        }
        let (node, first) = self.path[last];
        self.position[last] = node.low + self.point - first;
    }
}
