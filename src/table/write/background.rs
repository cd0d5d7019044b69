//! A sync that goes on beside the work.

use std::thread::{self, JoinHandle};

use crate::error::{Error, ErrorKind, Result};

/// Runs one task at a time. Dropping it waits, since no write may outlive the lock on the table.
#[derive(Default)]
pub(super) struct Background(Option<JoinHandle<Result<()>>>);

impl Background {
    pub(super) fn is_idle(&self) -> bool {
        self.0.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Fails if the task before did.
    pub(super) fn start(
        &mut self,
        task: impl FnOnce() -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.wait()?;
        self.0 = Some(thread::Builder::new().spawn(task)?);
        Ok(())
    }

    pub(super) fn wait(&mut self) -> Result<()> {
        let died = |_| Error::new(ErrorKind::Io, "the syncing thread died");
        (self.0.take()).map_or(Ok(()), |thread| thread.join().map_err(died)?)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.wait();
    }
}
