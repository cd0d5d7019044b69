//! The results of calls that search, as `all(d % (p * p) > 0 for p in factors(d))` does. Other cells mostly ask the same.

use super::scan::Compiled;

/// A call keeps results for its least inputs only, which are asked for most.
const MOST_KEPT: u64 = 1 << 22;

/// One thread's results.
#[derive(Default)]
pub(super) struct Searches {
    /// By the address of a call, and then by its inputs: one more than the result, or 0 while that is unknown.
    known: Vec<(usize, Vec<u32>)>,
    /// The bytes that further calls may take.
    room: u64,
}

impl Searches {
    pub fn new(room: u64) -> Self {
        Self {
            known: Vec::new(),
            room,
        }
    }

    /// What a call takes at most, if its inputs have so many `counts` of values.
    pub fn bytes(counts: &[u64]) -> u64 {
        let all = counts.iter().fold(1, |all, &it| it.saturating_mul(all));
        all.min(MOST_KEPT) * size_of::<u32>() as u64
    }

    /// Where the result of `call` for some `inputs` is kept, if it is.
    #[inline]
    pub fn place(&mut self, call: &Compiled, inputs: &[u64]) -> Option<&mut u32> {
        let (key, counts) = (std::ptr::from_ref(call).addr(), call.searched.as_ref()?);
        let table = self.known.iter().position(|it| it.0 == key);
        let table = table.unwrap_or_else(|| {
            let bytes = Self::bytes(counts).min(self.room);
            self.room -= bytes;
            (self.known).push((key, vec![0; bytes as usize / size_of::<u32>()]));
            self.known.len() - 1
        });
        let place = (inputs.iter().zip(counts)).try_fold(0_u64, |place, (&input, &count)| {
            place
                .checked_mul(count)?
                .checked_add(input)
                .filter(|_| input < count)
        });
        self.known[table].1.get_mut(usize::try_from(place?).ok()?)
    }
}
