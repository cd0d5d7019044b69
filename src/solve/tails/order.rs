//! The table order of a staircase. A place is a sum with one term for each heap, so a head and a tail can be placed apart.

use std::ops::RangeInclusive;

use crate::shape::Staircase;

/// Four heaps of this size have more positions than any disk holds.
const LARGEST: u64 = 1 << 14;

pub(super) struct Order {
    heaps: Vec<Heap>,
    /// Whether heaps are sorted after a move. Otherwise a move must leave them falling.
    is_sorted: bool,
}

struct Heap {
    least: i32,
    most: i32,
    gap: i32,
    /// For each size, and one more: the tails that begin at this heap with a lesser size.
    before: Vec<usize>,
}

impl Order {
    pub fn new(Staircase { least, most, gaps }: &Staircase, is_sorted: bool) -> Option<Self> {
        (most[0] <= LARGEST).then_some(())?;
        let heaps = (0..most.len()).map(|it| Heap {
            least: least[it] as i32,
            most: most[it] as i32,
            gap: gaps[it] as i32,
            before: vec![0; least[it] as usize + 1],
        });
        let heaps = heaps.collect();
        let mut order = Self { heaps, is_sorted };
        for heap in (0..most.len()).rev() {
            let mut before = 0_usize;
            for size in least[heap]..=most[heap] {
                before = before.checked_add(order.tails(heap + 1, size as i32))?;
                order.heaps[heap].before.push(before);
            }
        }
        Some(order)
    }

    pub fn heaps(&self) -> usize {
        self.heaps.len()
    }

    /// The sizes of the heap that follows `head`.
    #[inline(always)]
    pub fn sizes(&self, head: &[i32]) -> RangeInclusive<i32> {
        let heap = &self.heaps[head.len()];
        heap.least
            ..=head
                .last()
                .map_or(heap.most, |it| heap.most.min(it - heap.gap))
    }

    /// How many tails begin at `heap`, if the one before has the size `above`. After the last heap there is one.
    #[inline(always)]
    pub fn tails(&self, heap: usize, above: i32) -> usize {
        let count = |it: &Heap| it.before[((above - it.gap).clamp(-1, it.most) + 1) as usize];
        self.heaps.get(heap).map_or(1, count)
    }

    /// How many heads of this `len` there are.
    pub fn heads(&self, len: usize) -> f64 {
        // For each size, the heads whose last heap is no less.
        let mut from = vec![1.0; self.heaps[0].most as usize + 1];
        for heap in &self.heaps[..len] {
            let (above, mut sum) = (from.clone(), 0.0);
            for size in (0..from.len() as i32).rev() {
                if (heap.least..=heap.most).contains(&size) {
                    sum += above[(size + heap.gap) as usize];
                }
                from[size as usize] = sum;
            }
        }
        from[0]
    }

    /// The part of a place that is due to these `sizes` of the heaps from `first` on.
    #[inline(always)]
    pub fn place(&self, first: usize, sizes: &[i32]) -> usize {
        let pairs = self.heaps[first..].iter().zip(sizes);
        pairs.map(|(heap, &size)| heap.before[size as usize]).sum()
    }

    /// The same for one `heap`, unless it is never of this `size`.
    #[inline(always)]
    pub fn term(&self, heap: usize, size: i64) -> Option<usize> {
        let (_, sizes) = self.heaps.get(heap)?.before.split_last()?;
        sizes.get(usize::try_from(size).ok()?).copied()
    }

    /// Shows `visit` the heaps of each tail that can follow those of `head`, in order.
    pub fn each_tail(&self, head: &mut Vec<i32>, visit: &mut impl FnMut(&[i32])) {
        if head.len() == self.heaps.len() {
            return visit(head);
        }
        for size in self.sizes(head) {
            head.push(size);
            self.each_tail(head, visit);
            head.pop();
        }
    }

    /// Fills `left` with what a `take` leaves of these `sizes` of the heaps from `first` on, and says whether that exists.
    #[inline(always)]
    pub fn jump(&self, first: usize, sizes: &[i32], take: &[i32], left: &mut [i32]) -> bool {
        for (mut place, (size, take)) in sizes.iter().zip(take).enumerate() {
            while self.is_sorted && place > 0 && left[place - 1] < size - take {
                left[place] = left[place - 1];
                place -= 1;
            }
            left[place] = size - take;
        }
        let mut above = i32::MAX;
        self.heaps[first..]
            .iter()
            .zip(left)
            .all(|(heap, &mut size)| {
                (heap.least..=std::mem::replace(&mut above, size) - heap.gap).contains(&size)
            })
    }
}
