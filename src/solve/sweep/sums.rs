//! The options of a heap that splits.

use super::cells::Cells;
use super::kind::ZERO;
use super::scanner::Turns;
use crate::math::ones;
use crate::table::Cell;

/// The values that 16 bits hold. With marks for them all, no mark needs a check.
pub(super) const SHORT_VALUES: usize = 1 << 16;
/// How many sums are found at a time, by vectors, before they are marked.
const LANES: usize = 32;

/// The sums of the pairs of cells with each total, which every heap that splits in three meets again.
/// Far fewer are distinct than there are pairs.
pub(super) struct Pairs {
    by_total: Vec<Distinct>,
    /// How many more sums may be kept.
    room: usize,
}

/// The sums of the unequal pairs with one total, each from the most even pair that has it.
#[derive(Default)]
struct Distinct {
    sums: Vec<u16>,
    /// For each sum, how many pairs are more even.
    places: Vec<u32>,
    /// The pairs that have been looked at.
    pairs: usize,
    /// How many sums the last caller wanted, and a bit for each of those. The next wants about as many.
    wanted: usize,
    bits: Vec<u64>,
}

/// Sets of sums, each with a further part added. Adding moves whole words, but for the part's low six bits.
/// So it keeps a set for each value of those, and adds them at the end.
#[derive(Default)]
pub(super) struct Classes {
    /// For each word of values, that of each class. It is empty or a power of two long.
    words: Vec<[u64; 64]>,
}

impl Distinct {
    #[inline(always)]
    fn want(&mut self, pairs: usize) {
        let is_wanted = |place: &u32| (*place as usize) < pairs;
        let mut flip = |sum: u16| self.bits[usize::from(sum / 64)] ^= 1 << (sum % 64);
        while self.places.get(self.wanted).is_some_and(is_wanted) {
            flip(self.sums[self.wanted]);
            self.wanted += 1;
        }
        while !self.places[..self.wanted].last().is_none_or(is_wanted) {
            self.wanted -= 1;
            flip(self.sums[self.wanted]);
        }
    }
}

impl Pairs {
    /// The bytes for each sum or word that is kept, in vectors that may be half empty.
    pub const BYTES: u64 = 16;

    pub fn new(room: usize) -> Self {
        Self {
            by_total: Vec::new(),
            room,
        }
    }

    /// The set of the sums of the `pairs` most even pairs with this `total`, unless there is no room for it.
    #[inline(always)]
    fn sums(&mut self, total: usize, pairs: usize, sum: impl Fn(usize) -> u32) -> Option<&[u64]> {
        if self.by_total.get(total).is_none_or(|it| it.pairs < pairs) {
            self.extend(total, pairs, &sum)?;
        }
        let it = &mut self.by_total[total];
        it.want(pairs);
        Some(&it.bits)
    }

    fn extend(&mut self, total: usize, pairs: usize, sum: &impl Fn(usize) -> u32) -> Option<()> {
        let new_totals = (total + 1).saturating_sub(self.by_total.len());
        let cost = new_totals * size_of::<Distinct>() / (Self::BYTES as usize / 2);
        (cost + pairs <= self.room).then_some(())?;
        let totals = self.by_total.len() + new_totals;
        self.by_total.resize_with(totals, Distinct::default);
        let it = &mut self.by_total[total];
        let before = it.sums.len() + it.bits.len();
        it.want(pairs);
        for place in std::mem::replace(&mut it.pairs, pairs)..pairs {
            let sum = sum(place) as u16;
            let (word, bit) = (usize::from(sum / 64), 1 << (sum % 64));
            it.bits.resize(it.bits.len().max(word + 1), 0);
            if it.bits[word] & bit == 0 {
                it.bits[word] |= bit;
                it.sums.push(sum);
                it.places.push(place as u32);
            }
        }
        it.wanted = it.sums.len();
        self.room = (self.room + before).saturating_sub(cost + it.sums.len() + it.bits.len());
        Some(())
    }
}

impl Classes {
    /// Adds each of a `set` of sums, with one more `part`.
    #[inline(always)]
    fn add(&mut self, set: &[u64], part: usize) {
        let len = set.len().max(part / 64 + 1).next_power_of_two();
        if self.words.len() < len {
            self.words.resize(len, [0; 64]);
        }
        for (word, bits) in set.iter().enumerate() {
            self.words[word ^ (part / 64)][part % 64] |= bits;
        }
    }

    /// Marks their values, and empties them.
    #[inline(always)]
    pub fn drain(&mut self, marks: &mut [u8]) {
        while let Some(mut classes) = self.words.pop() {
            for by in [32, 16, 8, 4, 2, 1] {
                // The bits whose places lack `by` change with those that have it.
                let low = u64::MAX / ((1 << by) + 1);
                for class in 0..by {
                    let bits = classes[class + by];
                    classes[class] |= (bits & low) << by | (bits >> by) & low;
                }
            }
            ones(classes[0]).for_each(|it| marks[64 * self.words.len() + it] = 1);
        }
    }
}

/// Marks these `turns` of a split in so many `parts`, all of which exist.
#[inline(always)]
pub(super) fn mark<'a, 'g: 'a, C: Cell>(
    parts: usize,
    part: impl Fn(usize) -> Cells<'a, 'g, C>,
    turns: Turns<'_>,
    (marks, classes): (&mut [u8], &mut Classes),
    pairs: &mut Pairs,
) {
    let value = |cell: C| cell.into() - ZERO;
    let (mut fixed, mut moving, mut count) = (0, [None; 2], 0);
    for place in 0..parts {
        match part(place) {
            part if part.step == 0 => fixed ^= value(part.get(0)),
            part => (moving[usize::from(part.step < 0)], count) = (Some(part), count + 1),
        }
    }
    let marks = &mut marks[ZERO as usize..];
    let ([Some(up), Some(down)], 2) = (moving, count) else {
        return turns.each(|turn| {
            marks[(0..parts).fold(0, |sum, it| sum ^ value(part(it).get(turn))) as usize] = 1
        });
    };
    let is_long = turns.picks.is_none() && turns.count >= LANES;
    let adjacent = is_long
        .then(|| {
            up.adjacent(turns.count, 0)
                .zip(down.adjacent(turns.count, 0))
        })
        .flatten();
    let (first, total) = (up.first, up.first + down.first);
    let at = |cell: i64| value(up.moved_to(cell).get(0));
    let (Some((ups, downs)), Ok(marks)) =
        (adjacent, <&mut [u8; SHORT_VALUES]>::try_from(&mut *marks))
    else {
        return turns.each(|turn| {
            marks[(fixed ^ value(up.get(turn)) ^ value(down.get(turn))) as usize] = 1
        });
    };
    // Turns that pass the middle have all the most even pairs, in one order or the other.
    let (last, evenest) = (first + turns.count as i64 - 1, (total - 1) / 2);
    if parts > 2 && first <= total - evenest && last >= evenest {
        let count = evenest + 1 - first.min(total - last);
        let sum = |place: usize| at(evenest - place as i64) ^ at(total - evenest + place as i64);
        if let Some(sums) = pairs.sums(total as usize, count as usize, sum) {
            classes.add(sums, fixed as usize);
            if total % 2 == 0 && (first..=last).contains(&(total / 2)) {
                marks[fixed as usize] = 1;
            }
            return;
        }
    }
    // The last vector overlaps the one before, which does no harm.
    for vector in 0..turns.count.div_ceil(LANES) {
        let first = (vector * LANES).min(turns.count - LANES);
        let (up, down) = (
            &ups[first..][..LANES],
            &downs[turns.count - LANES - first..][..LANES],
        );
        let mut sums = [0_u16; LANES];
        for lane in 0..LANES {
            sums[lane] = (fixed ^ value(up[lane]) ^ value(down[LANES - 1 - lane])) as u16;
        }
        // From memory each takes one load, where from a register it would take a shuffle.
        for &sum in std::hint::black_box(&sums) {
            marks[usize::from(sum)] = 1;
        }
    }
}
