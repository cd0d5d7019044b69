//! The hash of one block: plain BLAKE3, found faster where the block is mostly blank.
//!
//! BLAKE3 is a binary tree over chunks of 1 KiB, and a blank subtree has a value that depends only on its place.
//! A bitmap of P-positions is mostly zeros, and the box around sorted heaps is mostly ones.

use std::sync::OnceLock;

use blake3::hazmat::{
    ChainingValue, HasherExt, Mode, merge_subtrees_non_root, merge_subtrees_root,
};
use blake3::{CHUNK_LEN, Hasher};

use super::envelope::{BLOCK, BlockHash};

const CHUNKS: usize = BLOCK / CHUNK_LEN;
/// The library hashes so many chunks at once, in about the time that it takes for a `FEW` one by one.
const GROUP: usize = 16;
const FEW: usize = 3;

/// The nodes of a block of zeros, and of one of ones. Node `n` has the children `2n` and `2n + 1`, and the root is 1.
type Blanks = [OnceLock<ChainingValue>; 2 * CHUNKS];
static BLANKS: [OnceLock<Box<Blanks>>; 2] = [const { OnceLock::new() }; 2];

pub(super) fn hash_block(block: &[u8]) -> BlockHash {
    if block.len() != BLOCK {
        return blake3::hash(block).into();
    }
    let chunks = block.as_chunks::<CHUNK_LEN>().0;
    // Either blank gives the right hash, so a few bytes may choose.
    let ends = chunks.iter().step_by(GROUP).map(|it| it[CHUNK_LEN - 1]);
    let has_ones = ends
        .map(|it| i32::from(it == !0) - i32::from(it == 0))
        .sum::<i32>()
        > 0;
    let blank = [if has_ones { !0 } else { 0 }; CHUNK_LEN];
    let is_used = |&chunk: &usize| chunks[chunk][0] != blank[0] || chunks[chunk] != blank;
    let used = Vec::from_iter((0..CHUNKS).filter(is_used));
    if is_dense(&used, CHUNKS) {
        return blake3::hash(block).into();
    }
    let blanks =
        BLANKS[usize::from(has_ones)].get_or_init(|| Box::new([const { OnceLock::new() }; _]));
    let [left, right] = Tree { block, blanks }.children(1, &used);
    merge_subtrees_root(&left, &right, Mode::Hash).into()
}

/// Whether so many of some `chunks` are `used` that they are best hashed whole. Taking them apart costs about an eighth.
fn is_dense(used: &[usize], chunks: usize) -> bool {
    let groups = used.chunk_by(|a, b| a / GROUP == b / GROUP);
    8 * GROUP * groups.filter(|it| it.len() >= FEW).count() >= 7 * chunks
}

struct Tree<'a> {
    block: &'a [u8],
    blanks: &'a Blanks,
}

impl Tree<'_> {
    /// The first chunk below a `node`, and their number.
    fn chunks(node: usize) -> (usize, usize) {
        let count = CHUNKS >> node.ilog2();
        (node * count - CHUNKS, count)
    }

    /// The values of a node's children. `used` lists the chunks below it that are not blank.
    fn children(&self, node: usize, used: &[usize]) -> [ChainingValue; 2] {
        let (middle, _) = Self::chunks(2 * node + 1);
        let (before, after) = used.split_at(used.partition_point(|&chunk| chunk < middle));
        [(2 * node, before), (2 * node + 1, after)].map(|(child, used)| match used {
            [] => *self.blanks[child].get_or_init(|| self.value(child, used)),
            _ => self.value(child, used),
        })
    }

    fn value(&self, node: usize, used: &[usize]) -> ChainingValue {
        let (first, count) = Self::chunks(node);
        if count > 1 && !used.is_empty() && !is_dense(used, count) {
            let [left, right] = self.children(node, used);
            return merge_subtrees_non_root(&left, &right, Mode::Hash);
        }
        Hasher::new()
            .set_input_offset((first * CHUNK_LEN) as u64)
            .update(&self.block[first * CHUNK_LEN..][..count * CHUNK_LEN])
            .finalize_non_root()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sparse_blocks_hash_as_plain_blake3() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..24 {
            let (blank, bits) = ([0, u8::MAX][round % 2], [0, 1, 2, 30, 150, 400][round / 4]);
            let mut block = vec![blank; BLOCK];
            for _ in 0..bits {
                block[rng.usize(..BLOCK)] ^= 1 << rng.u8(..8);
            }
            for _ in 0..round / 2 % 2 * rng.usize(1..4) {
                let (first, len) = (rng.usize(..BLOCK), BLOCK / rng.usize(2..80));
                rng.fill(&mut block[first..BLOCK.min(first + len)]);
            }
            for edge in [None, Some(0), Some(BLOCK - 1)] {
                edge.into_iter().for_each(|edge| block[edge] = 1);
                for block in [&block[..], &block[1..]] {
                    assert_eq!(hash_block(block), *blake3::hash(block).as_bytes());
                }
            }
        }
    }
}
