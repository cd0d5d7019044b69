//! From Grundy values to outcomes, and from outcomes to a bitmap or a list.
//!
//! Slabs end anywhere, so each stage remembers how far into a row it has come.

use bytemuck::cast_slice;

use super::blocks::Blocks;
use crate::error::Result;
use crate::game::Board;
use crate::simd::Level;
use crate::table::Cell;

/// A row of up to this many words costs less to copy word by word than to append on its own.
const SHORT_ROW: u64 = 16;
/// How many words of short rows are packed at a time, on the stack.
const PACKED_WORDS: usize = 512;

/// How far the slabs have come on their way to a bitmap or a P-list.
pub(super) struct Cursor {
    pub zeros: Zeros,
    pub rows: RowCursor,
    /// The first coordinate of the last listed position.
    pub reached: u64,
}

impl Cursor {
    /// Goes on from what [`Self::numbers`] gave. Zeros are the start.
    pub(super) fn new(board: &Board, [positions, column, word, reached]: [u64; 4]) -> Self {
        let row_len = board.row_len();
        Self {
            zeros: Zeros {
                row_len,
                column,
                word,
            },
            rows: RowCursor::new(board, positions),
            reached,
        }
    }

    pub(super) fn numbers(&self) -> [u64; 4] {
        [
            self.rows.positions(),
            self.zeros.column,
            self.zeros.word,
            self.reached,
        ]
    }
}

/// Finds the zeros among Grundy values.
pub(super) struct Zeros {
    row_len: u64,
    column: u64,
    /// The bits of the word that the last slab ended in.
    word: u64,
}

impl Zeros {
    /// Adds to `words` each word of outcomes that `cells` complete.
    pub(super) fn find<T: Cell>(&mut self, level: Level, mut cells: &[T], words: &mut Vec<u64>) {
        level.run(
            #[inline(always)]
            || {
                while !cells.is_empty() {
                    let shift = self.column % 64;
                    let room = (64 - shift).min(self.row_len - self.column);
                    let count = cells.len().min(room as usize);
                    let bits = match cells.first_chunk() {
                        Some(chunk) => zeros_of(chunk) & u64::MAX >> (64 - count),
                        None => (cells[..count].iter().rev())
                            .fold(0, |bits, &cell| bits << 1 | u64::from(cell == T::zeroed())),
                    };
                    self.word |= bits << shift;
                    self.column += count as u64;
                    cells = &cells[count..];
                    if count as u64 == room {
                        words.push(std::mem::take(&mut self.word));
                    }
                    if self.column == self.row_len {
                        self.column = 0;
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn zeros_of<T: Cell>(cells: &[T; 64]) -> u64 {
    let mut flags = [0u8; 64];
    for (flag, &cell) in flags.iter_mut().zip(cells) {
        *flag = u8::from(cell == T::zeroed());
    }
    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |flags: u64| flags.wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let eights: [u64; 8] = bytemuck::cast(flags);
    (eights.iter().rev()).fold(0, |bits, &flags| bits << 8 | gather(flags))
}

/// Follows words of outcomes along the board's rows.
pub(super) struct RowCursor {
    board: Board,
    /// The words of a row, and how many of the current row's have come.
    words: u64,
    word: u64,
    /// The bits of a row's last word that are on the board, and the bytes that hold them.
    last_mask: u64,
    last_bytes: usize,
    /// The coordinates that the current row's positions share. Only `list` keeps them.
    prefix: Vec<u64>,
    /// How many words have come in all.
    seen: u64,
}

impl RowCursor {
    /// Stands after `positions` positions, which must end with a row or with a word of one.
    pub(super) fn new(board: &Board, positions: u64) -> Self {
        let row_len = board.row_len();
        debug_assert!((positions % row_len).is_multiple_of(64));
        let last_bits = (row_len - 1) % 64 + 1;
        let (words, word) = (row_len.div_ceil(64), positions % row_len / 64);
        Self {
            board: board.clone(),
            words,
            word,
            last_mask: u64::MAX >> (64 - last_bits),
            last_bytes: last_bits.div_ceil(8) as usize,
            prefix: board.position(positions)[..board.heaps() - 1].to_vec(),
            seen: positions / row_len * words + word,
        }
    }

    /// How many positions have come.
    pub(super) fn positions(&self) -> u64 {
        self.seen / self.words * self.board.row_len() + self.word * 64
    }

    /// Appends `words` to a bitmap, whose rows are padded with zeros and only to whole bytes.
    pub(super) fn pack(&mut self, mut words: &[u64], blocks: &mut Blocks) -> Result<()> {
        self.seen += words.len() as u64;
        if self.last_mask == u64::MAX {
            self.word = self.seen % self.words;
            return blocks.append(cast_slice(words));
        }
        if self.words <= SHORT_ROW {
            return (words.chunks(PACKED_WORDS))
                .try_for_each(|words| self.pack_short_rows(words, blocks));
        }
        while let Some((row, rest)) = words.split_at_checked((self.words - self.word) as usize) {
            let last = row[row.len() - 1] & self.last_mask;
            blocks.append(cast_slice(&row[..row.len() - 1]))?;
            blocks.append(&last.to_le_bytes()[..self.last_bytes])?;
            (words, self.word) = (rest, 0);
        }
        self.word += words.len() as u64;
        blocks.append(cast_slice(words))
    }

    /// Stores whole words and lets each row overwrite the padding of the one before.
    fn pack_short_rows(&mut self, words: &[u64], blocks: &mut Blocks) -> Result<()> {
        let (mut bytes, mut len) = ([0; PACKED_WORDS * 8], 0);
        if (self.words, self.last_bytes) == (1, 1) {
            let pairs = bytes.iter_mut().zip(words);
            pairs.for_each(|(byte, word)| *byte = (word & self.last_mask) as u8);
            return blocks.append(&bytes[..words.len()]);
        }
        for &word in words {
            let (bits, ends_row) = self.step(word);
            bytes[len..len + 8].copy_from_slice(&bits.to_le_bytes());
            len += if ends_row { self.last_bytes } else { 8 };
        }
        blocks.append(&bytes[..len])
    }

    /// Adds to `positions` the coordinates of the P-positions in `words`.
    pub(super) fn list(&mut self, level: Level, words: &[u64], positions: &mut Vec<u64>) {
        // Most words are empty, so it looks for those that are not, 64 at a time.
        let in_use = |words: &[u64]| {
            let bits = words.iter().enumerate();
            bits.fold(0, |bits, (place, &word)| {
                bits | u64::from(word != 0) << place
            })
        };
        level.run(
            #[inline(always)]
            || {
                for words in words.chunks(64) {
                    let (mut used, mut passed) = (in_use(words), 0);
                    while used != 0 {
                        let place = used.trailing_zeros() as usize;
                        self.skip(place - passed);
                        self.list_word(words[place], positions);
                        (used, passed) = (used & (used - 1), place);
                    }
                    self.skip(words.len() - passed);
                }
            },
        );
    }

    #[inline(always)]
    fn list_word(&self, mut bits: u64, positions: &mut Vec<u64>) {
        if self.word + 1 == self.words {
            bits &= self.last_mask;
        }
        while bits != 0 {
            self.prefix.iter().for_each(|&x| positions.push(x));
            positions.push(64 * self.word + u64::from(bits.trailing_zeros()));
            bits &= bits - 1;
        }
    }

    #[inline(always)]
    fn skip(&mut self, words: usize) {
        self.seen += words as u64;
        self.word += words as u64;
        while self.word >= self.words {
            self.word -= self.words;
            self.board.advance(&mut self.prefix);
        }
    }

    /// Moves past `word`. Returns its bits that are on the board, and whether it ends a row.
    #[inline(always)]
    fn step(&mut self, word: u64) -> (u64, bool) {
        self.word += 1;
        if self.word < self.words {
            return (word, false);
        }
        self.word = 0;
        (word & self.last_mask, true)
    }
}
