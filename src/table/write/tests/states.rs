//! A run goes on from a kernel's saved state if it is sound, and is none the worse if it is not.

use std::fs;
use std::path::PathBuf;

use super::super::faults::Faults;
use super::*;
use crate::table::Tape;

/// A recital by a kernel that cannot continue from the table, only from its state.
struct Scene {
    folder: tempfile::TempDir,
    recital: Recital,
    digest: String,
    context: Context,
}

/// The slabs in a run. The state is kept after every third, and is larger than the writer's buffer.
const SLABS: usize = 10;
const BALLAST: usize = 100_000;

impl Scene {
    /// The values widen between the second state and the third.
    fn new(max: &[u64], stores: Values) -> Self {
        let (mut rng, cells) = (
            Rng::with_seed(5),
            Board::new(max, max.len()).unwrap().cells(),
        );
        let mut recital = Recital::new(max, Values::Grundy, |index| {
            [0, rng.u32(..if index < cells * 7 / 10 { 200 } else { 900 })][rng.usize(..2)]
        });
        recital.stores = stores;
        let context = Context::default().with_threads(1);
        let (table, _) = recital.write(None, &context, 1.0).unwrap();
        Self {
            folder: (tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir())).unwrap(),
            digest: table.digest().into(),
            recital,
            context,
        }
    }

    fn path(&self, suffix: &str) -> PathBuf {
        self.folder.path().join(format!("t.npy{suffix}"))
    }

    /// Is interrupted after `stop` slabs. Returns the table, and the slab that it went on from.
    fn run(&self, shape: &str, stop: usize) -> Result<(Table, usize)> {
        let (cells, mut first) = (&self.recital.cells, SLABS);
        let slabs = Vec::from_iter(cells.chunks(cells.len().div_ceil(SLABS)));
        let writer = self.recital.writer(Some(&self.path("")), &self.context)?;
        let table = writer.write("", |sink| {
            let mut state = Vec::new();
            sink.restore(shape, &mut |tape| tape.vec(&mut state))?;
            first = state.first().map_or(0, |&next: &u32| next as usize);
            assert!(first == 0 || state == [first as u32; BALLAST]);
            for (done, slab) in (1..).zip(&slabs).skip(first) {
                sink.push(Slab::Grundy32(slab))?;
                if done % 3 == 0 {
                    let state = &mut |tape: &mut Tape<'_>| tape.record(&[done as u32; BALLAST]);
                    sink.keep(shape, state)?;
                }
                if done == stop {
                    return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
                }
            }
            Ok(())
        })?;
        Ok((table, first))
    }

    /// Finishes the table, checks it and that nothing else is left, and says where it went on from.
    fn finish(&self, shape: &str) -> usize {
        let (table, first) = self.run(shape, 0).unwrap();
        assert_eq!(table.digest(), self.digest);
        assert!((0..table.blocks()).all(|block| table.is_intact(block)));
        assert_eq!(self.folder.path().read_dir().unwrap().count(), 1);
        first
    }
}

#[test]
fn a_run_goes_on_from_the_last_state_wherever_in_a_row_it_was_kept() {
    for stores in [Values::Grundy, Values::Outcome, Values::PList] {
        for max in [&[9_998][..], &[6, 1000], &[30, 8, 12]] {
            let scene = Scene::new(max, stores);
            for stop in 3..SLABS {
                let stopped = scene.run("a", stop).unwrap_err().to_string();
                assert!(stopped.contains("continues from"), "{stopped}");
                assert_eq!(scene.finish("a"), stop / 3 * 3);
            }
        }
    }
}

#[test]
fn a_state_of_another_shape_or_another_table_is_not_used() {
    let scene = Scene::new(&[6, 1000], Values::Outcome);
    scene.run("a", 5).unwrap_err();
    assert_eq!(scene.finish("b"), 0);

    let other = Scene::new(&[6, 999], Values::Outcome);
    scene.run("a", 5).unwrap_err();
    other.run("a", 5).unwrap_err();
    fs::copy(other.path(".partial.state"), scene.path(".partial.state")).unwrap();
    assert_eq!(scene.finish("a"), 0);
}

#[test]
fn a_spoilt_state_is_never_believed_nor_one_whose_values_are() {
    let (scene, mut rng) = (Scene::new(&[6, 1000], Values::Grundy), Rng::with_seed(6));
    for round in 0..60 {
        scene.run("a", 6).unwrap_err();
        let path = scene.path([".partial.state", ".partial"][round % 2]);
        let mut bytes = fs::read(&path).unwrap();
        let at = match round % 4 {
            0 => rng.usize(..100),
            _ => rng.usize(4096..bytes.len()),
        };
        match rng.bool() {
            true => bytes[at] ^= 1 << rng.u8(..8),
            false => bytes.truncate(at),
        }
        fs::write(path, bytes).unwrap();
        assert_eq!(scene.finish("a"), 0, "byte {at} in round {round}");
    }
}

#[test]
fn any_write_may_fail_and_one_of_a_state_does_not_end_the_run() {
    let scene = Scene::new(&[6, 1000], Values::Outcome);
    let (mut survived, mut starts) = (0, std::collections::BTreeSet::new());
    for (call, failures) in (0..).flat_map(|call| [(call, 1), (call, 1 << 32)]) {
        let (result, struck) = Faults::during(call..call + failures, || scene.run("a", 0));
        match result {
            Ok((table, _)) => {
                assert_eq!(table.digest(), scene.digest);
                survived += u32::from(struck);
            }
            Err(_) => _ = starts.insert(scene.finish("a")),
        }
        if !struck {
            break;
        }
    }
    assert!(survived > 0);
    assert_eq!(Vec::from_iter(starts), [0, 3, 6, 9, SLABS]);
}
