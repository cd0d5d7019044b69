//! What this machine offers: memory and disk, with what differs between operating systems.

mod disk;
#[cfg(unix)]
mod guard;
mod memory;
mod part;

/// Windows lets nobody shorten a file that is mapped.
#[cfg(windows)]
mod guard {
    pub(crate) struct Guarded {
        pub bytes: memmap2::Mmap,
    }

    impl Guarded {
        pub(crate) fn new(bytes: memmap2::Mmap) -> Self {
            Self { bytes }
        }

        pub(crate) fn is_lost(&self) -> bool {
            false
        }
    }
}

use std::fmt;

pub(crate) use disk::{
    Stamp, free_space, is_in_memory, is_named, is_unsupported, sync, temporary_folder,
};
pub(crate) use guard::Guarded;
pub(crate) use memory::{Mapped, STACK, address_space, memory, most_threads, zeros};
pub(crate) use part::Part;

/// A number of bytes, shown in binary units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = self.0.max(1).ilog2() / 10;
        let unit = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power as usize];
        let amount = self.0 as f64 / (1u64 << (10 * power)) as f64;
        match self.0 {
            u64::MAX => f.pad("over 16 EiB"),
            1 => f.pad("1 byte"),
            _ if power == 0 || amount >= 100.0 => f.pad(&format!("{amount:.0} {unit}")),
            _ => f.pad(&format!("{amount:.1} {unit}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_read_easily() {
        let shown = [0, 1023, 1536, 512 << 20, u64::MAX].map(|it| Bytes(it).to_string());
        assert_eq!(
            shown,
            ["0 bytes", "1023 bytes", "1.5 KiB", "512 MiB", "over 16 EiB"]
        );
    }
}
