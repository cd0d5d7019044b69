//! The sink that makes a table file.
//!
//! It brings slabs to the table's kind and width, hashes and writes them, and keeps the unfinished
//! file fit to be continued.

mod background;
mod blocks;
mod checkpoint;
mod clock;
mod destination;
mod disk;
#[cfg(test)]
mod faults;
mod listing;
mod outcomes;
mod resume;
mod schedule;
mod state;
mod state_file;
mod store;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Instant;

pub(crate) use destination::Destination;
pub(crate) use listing::Listing;

use self::blocks::Blocks;
use self::checkpoint::{Checkpoint, Journal};
use self::clock::Clock;
use self::outcomes::Cursor;
use self::resume::Recovery;
use self::schedule::Schedule;
use super::envelope::{self, BLOCK, BlockHash};
use super::metadata::Metadata;
use super::{Flow, Layout, Sink, Slab, State, Stored, Table, Values, Way};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Game;

/// Writes one table.
pub(crate) struct Writer<'a> {
    game: &'a Game,
    layout: Layout,
    destination: Destination,
    context: &'a Context,
    cursor: Cursor,
    blocks: Blocks,
    journal: Journal,
    schedule: Schedule,
    recovery: Recovery,
    clock: Clock,
}

impl<'a> Writer<'a> {
    /// Takes hold of `destination` for a table of `game` that starts with `layout`.
    pub(crate) fn open(
        game: &'a Game,
        layout: Layout,
        destination: Destination,
        context: &'a Context,
    ) -> Result<Self> {
        let disk = Arc::new(destination.open(context)?);
        let mut writer = Self {
            game,
            cursor: Cursor::new(layout.grid(), [0; 4]),
            blocks: Blocks::new(disk, helpers(context)),
            journal: Journal::new(layout.bytes()),
            schedule: Schedule::new(),
            recovery: Recovery::default(),
            clock: Clock::start(),
            layout,
            destination,
            context,
        };
        if writer.is_named() {
            writer.recovery.job = checkpoint::job(game, &writer.layout);
            writer.inherit()?;
        }
        Ok(writer)
    }

    /// About how many bytes the writer of an array of `bytes` bytes allocates.
    pub(crate) fn memory(bytes: u64, context: &Context) -> u64 {
        let buffers = Blocks::memory(helpers(context)) + BLOCK as u64;
        let hashes = bytes / BLOCK as u64 * 3 * size_of::<BlockHash>() as u64;
        buffers.min(bytes.saturating_mul(8)) + hashes
    }

    /// The table that `solve` pushes, which is not called if an earlier run stored all of it.
    ///
    /// After a failure the unfinished file is kept if it is of any use.
    pub(crate) fn write<T>(
        mut self,
        engine: &str,
        solve: impl FnOnce(&mut dyn Sink) -> Result<T>,
    ) -> Result<Table> {
        let solved = self.recover_complete().and_then(|recovered| {
            if !recovered {
                solve(&mut self)?;
                self.check_complete()?;
            }
            Ok(())
        });
        self.recovery.solved = solved.is_ok();
        if let Err(cause) = solved.and_then(|()| self.seal(engine)) {
            return Err(self.abandon(cause));
        }
        let _ = self.schedule.syncing.wait();
        self.destination.remove_state();
        let disk = self.blocks.disk();
        let path = self.destination.publish(disk, self.context)?;
        let (_, total) = self.extent();
        self.context.progress("solving", total, total);
        let table = Table::map_as(disk.file(), path, Some(self.game).filter(|it| it.is_part()));
        // The table would keep the lock, and closing releases it if this cannot.
        let _ = disk.file().unlock();
        table
    }

    fn is_named(&self) -> bool {
        matches!(self.destination, Destination::Named { .. })
    }

    /// A kernel that stops early or runs over must not leave something that looks like a table.
    fn check_complete(&mut self) -> Result<()> {
        self.forgo_inherited()?;
        let streamed = [0, self.layout.grid().cells()].contains(&self.cursor.rows.positions());
        if streamed && self.layout.admits(self.blocks.len()) {
            return Ok(());
        }
        Err(Error::invalid(
            "internal error: the engine's values do not fill the board",
        ))
    }

    /// Writes the trailer and then the header, which turns the file into a table.
    fn seal(&mut self, engine: &str) -> Result<()> {
        let (hashes, len) = (self.blocks.flush()?, self.blocks.len());
        let disk = Arc::clone(self.blocks.disk());
        let header = self.layout.header(len);
        let metadata = Metadata::new(self.game, &self.layout, engine, hashes.as_flattened());
        let trailer = envelope::trailer(&header, len, hashes.as_flattened(), &metadata.to_json()?);
        // The header overwrites the records, so all that they vouch for must be durable first.
        let precious = self.is_named() && (self.journal.last.is_some() || hashes.len() > 1);
        let checkpoint = self.checkpoint(&hashes, len);
        if precious {
            self.journal.record(&disk, checkpoint)?;
        }
        let end = blocks::offset(0) + len;
        disk.write(end, &trailer)?;
        disk.truncate(end + trailer.len() as u64)?;
        if precious {
            self.journal.commit(&disk, checkpoint)?;
        }
        disk.write(0, &header)
    }

    fn checkpoint(&self, hashes: &[BlockHash], len: u64) -> Checkpoint {
        Checkpoint {
            job: self.recovery.job,
            dtype: self.layout.dtype,
            len,
            contents: checkpoint::contents(hashes),
            complete: self
                .layout
                .bytes()
                .map_or(self.recovery.solved && len == self.blocks.len(), |all| {
                    len == all
                }),
            resumable: self.recovery.resumable,
            seconds: self.clock.seconds(),
        }
    }

    /// Puts everything pushed so far in the file.
    fn flush(&mut self) -> Result<Checkpoint> {
        let hashes = self.blocks.flush()?;
        Ok(self.checkpoint(&hashes, self.blocks.len()))
    }

    /// Records a checkpoint, if one is due.
    fn tick(&mut self) -> Result<()> {
        let due = self.clock.tick();
        if self.is_named() && (due || self.journal.wants_sync(self.blocks.len())) {
            let checkpoint = self.flush()?;
            self.journal.record(self.blocks.disk(), checkpoint)?;
            self.clock.recorded = Instant::now();
        }
        self.context.proceed()
    }

    /// Saves what can be saved of a run that `cause` has ended.
    fn abandon(mut self, cause: Error) -> Error {
        if matches!(cause.kind(), ErrorKind::Invalid | ErrorKind::Damaged) {
            // Continuing would only meet the same fault.
            self.journal.last = None;
        } else if self.is_named() {
            let checkpoint = self.flush().unwrap_or_else(|_| {
                let hashes = self.blocks.survivors();
                self.checkpoint(hashes, (hashes.len() * BLOCK) as u64)
            });
            // A run that is refused for its size, as it widens, has seldom done anything to keep.
            let refused = cause.kind() == ErrorKind::Limit && self.journal.last.is_none();
            if !refused && checkpoint.len >= self.journal.last.map_or(1, |last| last.len) {
                // If this fails too, the record before it stands.
                let _ = self.journal.commit(self.blocks.disk(), checkpoint);
            }
        }
        self.give_up(cause)
    }

    /// Removes the unfinished file if it has no record, or else says that it is kept.
    fn give_up(self, cause: Error) -> Error {
        let Some(partial) = self.destination.partial() else {
            return cause;
        };
        // An invalid command would only be refused again.
        let continues = cause.kind() != ErrorKind::Invalid
            && (self.recovery.resumable || self.destination.has_state());
        self.destination.remove_wider();
        if self.journal.last.is_none() && self.recovery.inherited.is_empty() {
            self.destination.remove_state();
            let _ = std::fs::remove_file(partial);
        } else if continues {
            let kept = partial.display();
            return cause.advise(&format!("; the same command continues from {kept}"), []);
        }
        cause
    }
}

impl Sink for Writer<'_> {
    fn push(&mut self, slab: Slab<'_>) -> Result<Flow> {
        self.forgo_inherited()?;
        self.store(slab)?;
        self.tick().map(|()| Flow::Continue)
    }

    fn extent(&self) -> (u64, u64) {
        let board = self.layout.grid();
        match (self.layout.values, self.cursor.rows.positions()) {
            (Values::PList, 0) => (self.cursor.reached, board.max()[0] + 1),
            (Values::PList, positions) => (positions, board.cells()),
            _ => (self.layout.positions_in(self.blocks.len()), board.cells()),
        }
    }

    fn stored(&mut self, kind: Values, step: u64) -> Result<Option<Stored>> {
        self.recovery.resumable = Stored::serves(self.layout.values, kind);
        if !self.recovery.resumable || self.recovery.inherited.is_empty() {
            return Ok(None);
        }
        self.continue_inherited(kind, step)
    }

    fn wants_state(&mut self) -> bool {
        self.is_named() && self.schedule.is_due()
    }

    fn exchange(&mut self, way: Way, form: &str, state: &mut State<'_>) -> Result<bool> {
        match way {
            Way::Keep => self.keep_state(form, state).map(|()| true),
            Way::Restore => self.restore_state(form, state),
        }
    }
}

/// How many threads hash and write beside the kernel's, in a sixteenth of the memory at most.
fn helpers(context: &Context) -> usize {
    /// More only queue for the disk.
    const MOST: u64 = 8;
    let affordable = context.memory() / 16 / Blocks::memory(1);
    match context.threads() {
        1 => 0,
        threads => threads.min(affordable.min(MOST) as usize),
    }
}
