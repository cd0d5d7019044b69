//! The file that keeps a kernel's state beside the unfinished table.
//!
//! It holds a key, the writer's own place in the table, the kernel's tape, and a hash of all those.
//! It is only a short cut: a run that cannot use it rebuilds the state from the table, or starts again.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

use blake3::Hasher;

use super::Writer;
use super::checkpoint::Checkpoint;
use super::disk::Disk;
use super::outcomes::{Rows, Zeros};
use crate::error::{Error, Result};
use crate::machine::{self, Bytes};
use crate::table::{State, Tape};

const KEEP_EVERY: Duration = Duration::from_secs(15);
/// A huge state is kept less often, so that the kernel works this many times as long as it pauses.
const WORK_PER_PAUSE: u32 = 6;
const BUFFER: usize = 1 << 18;
const HASH: usize = blake3::OUT_LEN;

/// When the state is to be kept.
pub(super) struct Schedule {
    due: Instant,
    /// When the kernel learnt of it, and began to bring its threads to rest.
    asked: Option<Instant>,
    /// Whether the last attempt failed, and the user has been told.
    failing: bool,
}

impl Schedule {
    pub(super) fn new() -> Self {
        Self {
            due: Instant::now() + KEEP_EVERY,
            asked: None,
            failing: false,
        }
    }

    pub(super) fn is_due(&mut self) -> bool {
        let now = Instant::now();
        self.asked = self.asked.or((now >= self.due).then_some(now));
        self.asked.is_some()
    }
}

/// How far the writer had come when the state was kept.
#[derive(Default)]
struct Place {
    /// The numbers in the array. Not bytes, since it may have been widened since.
    items: u64,
    /// The positions that have come as outcomes.
    streamed: u64,
    zeros: [u64; 2],
    reached: u64,
}

impl Place {
    fn exchange(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        tape.one(&mut self.items)?;
        tape.one(&mut self.streamed)?;
        tape.one(&mut self.zeros)?;
        tape.one(&mut self.reached)
    }
}

impl Writer<'_> {
    /// Names the states that this run can use. Another build may lay the same state out otherwise.
    fn key(&self, shape: &str) -> [u8; HASH] {
        let parts = [
            &self.job,
            env!("GRUNDY_SOURCE").as_bytes(),
            shape.as_bytes(),
        ];
        blake3::hash(&parts.concat()).into()
    }

    /// Replaces the state file. If that fails the run goes on, since the table may yet be finished.
    pub(super) fn keep_state(&mut self, shape: &str, state: &mut State<'_>) -> Result<()> {
        let Some([path, draft]) = self.destination.state() else {
            return Ok(());
        };
        let resting = (self.schedule.asked.take()).map_or(Duration::ZERO, |it| it.elapsed());
        self.forgo_inherited()?;
        self.resumable = true;
        // A state is of no use without the values before it.
        let checkpoint = self.flush()?;
        self.journal.commit(self.blocks.disk(), checkpoint)?;

        let start = Instant::now();
        let kept = self.write_state(&draft, shape, state);
        let kept = kept.and_then(|disk| disk.rename(&draft, &path));
        if let Err(cause) = &kept {
            let _ = fs::remove_file(&draft);
            self.context.proceed()?;
            if !self.schedule.failing {
                let risk = "an interruption now would lose more work";
                self.context.note(&format!("{cause}; {risk}"));
            }
        }
        let pause = resting + start.elapsed();
        self.schedule.due = Instant::now() + KEEP_EVERY.max(WORK_PER_PAUSE * pause);
        self.schedule.failing = kept.is_err();
        Ok(())
    }

    fn write_state(&self, path: &Path, shape: &str, state: &mut State<'_>) -> Result<Disk> {
        self.check_room_for(state)?;
        let mut place = Place {
            items: self.blocks.len() / self.layout.dtype.bytes(),
            streamed: self.rows.positions(),
            zeros: self.zeros.unfinished(),
            reached: self.reached,
        };
        // Writing to a file that is there already would follow a link.
        let _ = fs::remove_file(path);
        let file = File::create_new(path).map_err(|cause| Error::file("write", path, cause))?;
        let (disk, mut hasher) = (Disk::new(file, path), Hasher::new());
        let mut buffer = self.key(shape).to_vec();
        let mut tape = Tape(&mut |bytes| {
            for bytes in bytes.chunks(BUFFER) {
                buffer.extend_from_slice(bytes);
                if buffer.len() >= BUFFER {
                    self.context.proceed()?;
                    disk.write(hasher.count(), &buffer)?;
                    hasher.update(&buffer);
                    buffer.clear();
                }
            }
            Ok(())
        });
        place.exchange(&mut tape)?;
        state(&mut tape)?;
        let offset = hasher.count();
        buffer.extend(hasher.update(&buffer).finalize().as_bytes());
        disk.write(offset, &buffer)?;
        disk.sync()?;
        Ok(disk)
    }

    /// A state must not take the room that the rest of the table needs.
    fn check_room_for(&self, state: &mut State<'_>) -> Result<()> {
        let mut size = 0;
        state(&mut Tape(&mut |bytes| {
            size += bytes.len() as u64;
            Ok(())
        }))?;
        let rest = (self.layout.bytes().unwrap_or(0)).saturating_sub(self.blocks.len());
        if size.saturating_add(rest) <= machine::free_space(self.destination.folder()) {
            return Ok(());
        }
        Err(Error::limit(format!(
            "the disk has no room beside the table for the engine's state, of {}",
            Bytes(size)
        )))
    }

    /// Goes back to where the state was kept, if it is sound and the values before it are.
    pub(super) fn restore_state(&mut self, shape: &str, state: &mut State<'_>) -> Result<bool> {
        let paths = self.destination.state();
        let Some([path, _]) = paths.filter(|[it, _]| it.is_file() && !self.inherited.is_empty())
        else {
            return Ok(false);
        };
        let Ok(Some(mut file)) = open(&path, &self.key(shape)) else {
            self.context.note(&format!(
                "{} is damaged, or is from another release, engine, --threads or --memory",
                path.display()
            ));
            return Ok(false);
        };
        let context = self.context;
        let mut tape = Tape(&mut |bytes| {
            context.proceed()?;
            (file.read_exact(bytes)).map_err(|cause| Error::file("read", &path, cause))
        });
        let mut place = Place::default();
        place.exchange(&mut tape)?;
        let len = |it: &Checkpoint| place.items * it.dtype.bytes();
        let Some(confirmed) = self.confirm(|it| !it.complete && it.len >= len(it))? else {
            return Ok(false);
        };
        state(&mut tape)?;
        let len = len(&confirmed.0);
        self.adopt(confirmed, len)?;
        self.rows = Rows::new(&self.layout.board, place.streamed);
        self.zeros = Zeros::resumed(&self.layout.board, place.zeros);
        (self.reached, self.resumable) = (place.reached, true);
        let (done, total) = self.extent();
        let percent = u128::from(done) * 100 / u128::from(total);
        self.note_resumed(&format!(
            "the engine's state and {percent}% of the table are stored"
        ));
        Ok(true)
    }
}

/// A reader of what lies between the key and the hash, if the file has this key and is whole.
fn open(path: &Path, key: &[u8; HASH]) -> io::Result<Option<impl Read + use<>>> {
    let mut file = BufReader::with_capacity(BUFFER, File::open(path)?);
    let mut found = [0; HASH];
    file.read_exact(&mut found)?;
    if found != *key {
        return Ok(None);
    }
    let len = (file.get_ref().metadata()?.len()).saturating_sub(2 * HASH as u64);
    let mut hasher = Hasher::new();
    hasher.update(key).update_reader((&mut file).take(len))?;
    file.read_exact(&mut found)?;
    file.seek(SeekFrom::Start(HASH as u64))?;
    Ok((hasher.finalize() == found).then_some(file.take(len)))
}
