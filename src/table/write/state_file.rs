//! The file that keeps a kernel's state: a key, a tape, and a hash of both.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use blake3::Hasher;

use super::disk::Disk;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::table::{State, Tape};

const BUFFER: usize = 1 << 18;
const HASH: usize = blake3::OUT_LEN;

/// Names the runs that can use a state.
pub(super) type Key = [u8; HASH];

/// Makes a new file at `path`.
pub(super) fn write(
    path: &Path,
    key: Key,
    state: &mut State<'_>,
    context: &Context,
) -> Result<Disk> {
    // Writing to a file that is there already would follow a link.
    let _ = fs::remove_file(path);
    let file = File::create_new(path).map_err(|cause| Error::file("write", path, cause))?;
    let (disk, mut hasher, mut buffer) = (Disk::new(file, path), Hasher::new(), key.to_vec());
    state(&mut Tape::new(&mut |bytes| {
        for bytes in bytes.chunks(BUFFER) {
            buffer.extend_from_slice(bytes);
            if buffer.len() >= BUFFER {
                context.proceed()?;
                disk.write(hasher.count(), &buffer)?;
                hasher.update(&buffer);
                buffer.clear();
            }
        }
        Ok(())
    }))?;
    let offset = hasher.count();
    buffer.extend(hasher.update(&buffer).finalize().as_bytes());
    disk.write(offset, &buffer)?;
    Ok(disk)
}

/// Lets a new state take the place of the old, once it is durable.
pub(super) fn publish(draft: &Disk, path: &Path) -> Result<()> {
    draft.sync()?;
    draft.rename(draft.path(), path)
}

/// The key and a reader of the tape, unless the file is damaged.
pub(super) fn open(path: &Path) -> io::Result<Option<(Key, impl Read + use<>)>> {
    let mut file = BufReader::with_capacity(BUFFER, File::open(path)?);
    let Some(len) = file
        .get_ref()
        .metadata()?
        .len()
        .checked_sub(2 * HASH as u64)
    else {
        return Ok(None);
    };
    let (mut key, mut hash, mut hasher) = ([0; HASH], [0; HASH], Hasher::new());
    file.read_exact(&mut key)?;
    hasher.update(&key).update_reader((&mut file).take(len))?;
    file.read_exact(&mut hash)?;
    file.seek(SeekFrom::Start(HASH as u64))?;
    Ok((hasher.finalize() == hash).then_some((key, file.take(len))))
}
