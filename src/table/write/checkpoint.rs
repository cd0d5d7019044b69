//! Records of how much of an unfinished table is good.
//!
//! They stand where the header will, so numpy cannot open the file. A record holds a hash of the
//! bytes that it vouches for, and a later run believes it only after hashing those again. So the
//! *latest* record needs no sync, and serves when the process dies. The *durable* one is written
//! after a sync, and serves when the machine does.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::background::Background;
use super::blocks::offset;
use super::disk::Disk;
use crate::context::Context;
use crate::error::Result;
use crate::game::Game;
use crate::table::envelope::{BLOCK, BlockHash, UNFINISHED};
use crate::table::{Dtype, Layout, Table};

const SYNC_EVERY: Duration = Duration::from_secs(10);
/// A fast kernel's values are synced sooner, so that the disk works while the kernel does.
const SYNC_BYTES: u64 = 32 << 20;
/// Near either end they are synced up to so many times as often, so that the disk starts early and the last sync is short.
const HASTE: u64 = 8;
/// How many bytes are read and hashed at a time: they stay in cache between the two.
const PIECE: usize = 1 << 16;
/// Where the two records lie. They share a sector, so a disk never tears one from the other.
const LATEST: u64 = 0;
const DURABLE: u64 = 256;
const RECORD: usize = 136;

/// Names the table that is being made: its rules, kind of values and board.
pub(super) type Job = [u8; 32];

pub(super) fn job(game: &Game, layout: &Layout) -> Job {
    let (values, max, suffix) = (layout.values, layout.board.max(), layout.suffix());
    let mut hasher = blake3::Hasher::new();
    hasher.update(game.rules().fingerprint().as_ref());
    hasher.update(format!("{values} {max:?}{suffix}").as_bytes());
    hasher.finalize().into()
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Checkpoint {
    pub job: Job,
    pub dtype: Dtype,
    /// The bytes of the array that are stored, and the hash of their blocks' hashes.
    pub len: u64,
    pub contents: [u8; 32],
    /// Whether that is the whole array.
    pub complete: bool,
    /// Whether the engine that wrote it can continue from it.
    pub resumable: bool,
    /// How long it took to come this far.
    pub seconds: u64,
}

impl Checkpoint {
    /// The records in `disk`, the most advanced first.
    pub(super) fn all_in(disk: &Disk) -> Vec<Self> {
        let read = |slot| {
            let mut record = [0; RECORD];
            disk.read(slot, &mut record).ok()?;
            Self::decode(&record)
        };
        let mut found: Vec<_> = [LATEST, DURABLE].into_iter().filter_map(read).collect();
        found.extend(Table::map(disk.file(), disk.path()).map(|it| Self::of_finished(&it)));
        found.sort_by_key(|it| std::cmp::Reverse((it.len, it.complete)));
        found
    }

    /// A run that stopped just short of the rename has replaced its records by the header.
    fn of_finished(table: &Table) -> Self {
        Self {
            job: job(table.game(), &table.layout),
            dtype: table.dtype(),
            len: table.array_len(),
            contents: contents(table.block_hashes()),
            complete: true,
            resumable: true,
            seconds: 0,
        }
    }

    /// The hashes of the stored blocks, if they are still what this record says.
    pub(super) fn confirm(&self, disk: &Disk, context: &Context) -> Result<Option<Vec<BlockHash>>> {
        let size = disk.file().metadata()?.len();
        if size.saturating_sub(offset(0)) < self.len {
            return Ok(None);
        }
        let hash = |block: usize| {
            context.proceed()?;
            let (mut hasher, mut buffer) = (blake3::Hasher::new(), [0; PIECE]);
            let end = offset(block + 1).min(offset(0) + self.len);
            for start in (offset(block)..end).step_by(buffer.len()) {
                let piece = &mut buffer[..(end - start).min(PIECE as u64) as usize];
                disk.read(start, piece)?;
                hasher.update(piece);
            }
            Ok(hasher.finalize().into())
        };
        let blocks = (self.len as usize).div_ceil(BLOCK);
        let hashes: Vec<_> = context.install(|| (0..blocks).into_par_iter().map(hash).collect())?;
        Ok((contents(&hashes) == self.contents).then_some(hashes))
    }

    fn encode(&self) -> Vec<u8> {
        let numbers = [
            self.dtype.bytes(),
            self.len,
            u64::from(self.complete) | u64::from(self.resumable) << 1,
            self.seconds,
        ];
        let numbers = numbers.map(u64::to_le_bytes).concat();
        let mut record = [UNFINISHED, &self.job, &self.contents, &numbers].concat();
        record.extend(blake3::hash(&record).as_bytes());
        record
    }

    fn decode(record: &[u8; RECORD]) -> Option<Self> {
        let (body, checksum) = record.split_last_chunk::<32>()?;
        let fields = body.strip_prefix(UNFINISHED)?;
        let (&job, fields) = fields.split_first_chunk()?;
        let (&contents, fields) = fields.split_first_chunk()?;
        let numbers: [[u8; 8]; 4] = fields.as_chunks().0.try_into().ok()?;
        let [width, len, flags, seconds] = numbers.map(u64::from_le_bytes);
        (blake3::hash(body) == *checksum).then_some(Self {
            job,
            dtype: Dtype::ALL.into_iter().find(|it| it.bytes() == width)?,
            len,
            contents,
            complete: flags & 1 != 0,
            resumable: flags & 2 != 0,
            seconds,
        })
    }
}

pub(super) fn contents(hashes: &[BlockHash]) -> [u8; 32] {
    blake3::hash(hashes.as_flattened()).into()
}

/// Writes the records of one run.
pub(super) struct Journal {
    /// The last record, of this run or of the one that it continues.
    pub last: Option<Checkpoint>,
    /// When the last sync began, and how many bytes there were.
    synced: (Instant, u64),
    syncing: Background,
    /// The bytes of the whole array, if they are known.
    whole: Option<u64>,
}

impl Journal {
    pub(super) fn new(whole: Option<u64>) -> Self {
        Self {
            whole,
            last: None,
            synced: (Instant::now(), 0),
            syncing: Background::default(),
        }
    }

    /// Whether an array of `len` bytes has grown enough to be worth a record and a sync now.
    pub(super) fn wants_sync(&self, len: u64) -> bool {
        // A record hashes every block's hash, so a huge array must not get them too often.
        let usual = SYNC_BYTES.max(len / 256);
        let due = match self.whole {
            Some(whole) if whole > usual => {
                let to_end = whole.saturating_sub(len).min(self.synced.1);
                to_end.clamp(usual / HASTE, usual)
            }
            _ => usual,
        };
        len >= self.synced.1 + due && self.syncing.is_idle()
    }

    /// Records `checkpoint`, and now and then makes it durable while the work goes on.
    pub(super) fn record(&mut self, disk: &Arc<Disk>, checkpoint: Checkpoint) -> Result<()> {
        disk.write(LATEST, &checkpoint.encode())?;
        self.last = Some(checkpoint);
        if self.wants_sync(checkpoint.len)
            || self.syncing.is_idle() && self.synced.0.elapsed() >= SYNC_EVERY
        {
            self.synced = (Instant::now(), checkpoint.len);
            let disk = Arc::clone(disk);
            self.syncing
                .start(move || make_durable(&disk, checkpoint))?;
        }
        Ok(())
    }

    /// Records `checkpoint`, and returns once it is durable.
    pub(super) fn commit(&mut self, disk: &Disk, checkpoint: Checkpoint) -> Result<()> {
        disk.write(LATEST, &checkpoint.encode())?;
        self.last = Some(checkpoint);
        self.syncing.wait()?;
        make_durable(disk, checkpoint)
    }
}

fn make_durable(disk: &Disk, checkpoint: Checkpoint) -> Result<()> {
    disk.sync()?;
    disk.write(DURABLE, &checkpoint.encode())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn syncs_come_closer_together_near_the_ends_of_a_known_length() {
        let syncs = |whole: Option<u64>| {
            let mut journal = Journal::new(whole.map(|it| it << 20));
            Vec::from_iter((0..whole.unwrap_or(100)).filter(|mebibytes| {
                let is_due = journal.wants_sync(mebibytes << 20);
                journal.synced.1 = if is_due {
                    mebibytes << 20
                } else {
                    journal.synced.1
                };
                is_due
            }))
        };
        assert_eq!(syncs(Some(96)), [4, 8, 16, 32, 64, 80, 88, 92]);
        assert_eq!(syncs(None), [32, 64, 96]);
        assert_eq!(syncs(Some(30)), [0; 0]);
    }
}
