//! A run goes on from a kernel's saved state if it is sound, and is none the worse if it is not.

use std::fs;
use std::path::PathBuf;

use super::super::faults::Faults;
use super::*;
use crate::table::Tape;
use crate::table::Way;

/// A recital by a kernel that cannot continue from the table, only from its state.
struct Scene {
    folder: tempfile::TempDir,
    recital: Recital,
    digest: String,
    context: Context,
    /// How long a run seems to have taken before it starts.
    seconds: u64,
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
            seconds: 0,
        }
    }

    /// A run of `seconds` that does `work` and is interrupted.
    fn interrupt(&self, seconds: u64, work: impl FnOnce(&mut Writer<'_>)) {
        let mut writer = (self.recital.writer(Some(&self.path("")), &self.context)).unwrap();
        writer.clock.earlier = seconds;
        work(&mut writer);
        writer.abandon(Error::new(ErrorKind::Interrupted, "interrupted"));
    }

    fn path(&self, suffix: &str) -> PathBuf {
        self.folder.path().join(format!("t.npy{suffix}"))
    }

    /// Is interrupted after `stop` slabs. Returns the table, and the slab that it went on from.
    fn run(&self, form: &str, stop: usize) -> Result<(Table, usize)> {
        let (cells, mut first) = (&self.recital.cells, SLABS);
        let slabs = Vec::from_iter(cells.chunks(cells.len().div_ceil(SLABS)));
        let mut writer = self.recital.writer(Some(&self.path("")), &self.context)?;
        writer.clock.earlier = self.seconds;
        let table = writer.write("", |sink| {
            let mut state = Vec::new();
            sink.exchange(Way::Restore, form, &mut |tape| tape.vec(&mut state))?;
            first = state.first().map_or(0, |&next: &u32| next as usize);
            assert!(first == 0 || state == [first as u32; BALLAST]);
            for (done, slab) in (1..).zip(&slabs).skip(first) {
                sink.push(Slab::Grundy32(slab))?;
                if done % 3 == 0 {
                    let state =
                        &mut |tape: &mut Tape<'_>| tape.vec(&mut vec![done as u32; BALLAST]);
                    sink.exchange(Way::Keep, form, state)?;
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
    fn finish(&self, form: &str) -> usize {
        let (table, first) = self.run(form, 0).unwrap();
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
fn a_state_of_another_form_or_another_table_is_not_used() {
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
fn a_state_is_not_used_once_the_moves_have_changed_places() {
    let mut scene = Scene::new(&[6, 1000], Values::Outcome);
    let game = |moves| Game::parse(&format!("heaps x, y\n{moves}")).unwrap();
    for (moves, first) in [
        ("# A comment\nmove x -= 1\nmove y  -=  1", 3),
        ("move y -= 1\nmove x -= 1", 0),
    ] {
        scene.recital.game = game("move x -= 1\nmove y -= 1");
        scene.run("a", 5).unwrap_err();
        scene.recital.game = game(moves);
        assert_eq!(scene.finish("a"), first);
    }
}

#[test]
fn long_work_that_only_a_state_holds_is_not_discarded_unasked() {
    let mut scene = Scene::new(&[6, 1000], Values::Outcome);
    scene.seconds = 7200;
    scene.run("a", 5).unwrap_err();
    let refusal = scene.run("b", 0).unwrap_err().to_string();
    assert!(
        refusal.contains("120 minutes") && !refusal.contains("continues"),
        "{refusal}"
    );
    assert_eq!(scene.finish("a"), 3);

    // A damaged one is of no use to any command.
    scene.run("a", 5).unwrap_err();
    fs::write(scene.path(".partial.state"), "damaged").unwrap();
    assert_eq!(scene.finish("a"), 0);

    // This kernel could continue from the table, but has not pushed any of it yet.
    let scene = Scene::new(&[6, 1000], Values::Grundy);
    scene.interrupt(7200, |writer| {
        writer.stored(Values::Grundy, 1).unwrap();
        writer
            .exchange(Way::Keep, "a", &mut |tape| tape.one(&mut 1))
            .unwrap();
    });
    scene.interrupt(0, |writer| {
        let refusal = writer
            .exchange(Way::Restore, "b", &mut |_| Ok(()))
            .unwrap_err();
        assert!(refusal.to_string().contains("120 minutes"));
    });
    scene.interrupt(0, |writer| {
        assert!(writer.exchange(Way::Restore, "a", &mut |_| Ok(())).unwrap())
    });
}

#[test]
fn an_old_state_gives_way_to_values_that_the_kernel_can_continue_from() {
    for (stores, seconds, restored) in [
        (Values::Grundy, 40, true),
        (Values::Grundy, 7200, false),
        (Values::Outcome, 7200, true),
    ] {
        let scene = Scene::new(&[6, 1000], stores);
        let cells = &scene.recital.cells;
        scene.interrupt(15, |writer| {
            writer.stored(Values::Grundy, 1).unwrap();
            writer.push(Slab::Grundy32(&cells[..100])).unwrap();
            writer.exchange(Way::Keep, "a", &mut |_| Ok(())).unwrap();
            writer.clock.earlier = seconds;
            writer.push(Slab::Grundy32(&cells[100..4000])).unwrap();
        });
        scene.interrupt(0, |writer| {
            assert_eq!(
                writer.exchange(Way::Restore, "a", &mut |_| Ok(())).unwrap(),
                restored
            );
        });
    }
}

#[test]
fn states_in_a_folder_that_is_kept_in_memory_stay_within_the_limit() {
    let mut scene = Scene::new(&[6, 1000], Values::Outcome);
    let in_memory = crate::machine::is_in_memory(scene.folder.path());
    // Room for the kernel's own copy and one more, and then not for that.
    for (copies, first) in [(2.5, 6), (1.5, if in_memory { 0 } else { 6 })] {
        let memory = (copies * (4 * BALLAST) as f64) as u64;
        scene.context = scene.context.with_memory(memory);
        scene.run("a", 7).unwrap_err();
        assert_eq!(scene.finish("a"), first);
    }
}

#[test]
fn a_state_that_is_not_yet_durable_is_used_if_it_is_whole() {
    let scene = Scene::new(&[6, 1000], Values::Outcome);
    for (cut, first) in [(0, 6), (1, 3)] {
        scene.run("a", 3).unwrap_err();
        let older = fs::read(scene.path(".partial.state")).unwrap();
        scene.run("a", 6).unwrap_err();
        let newer = fs::read(scene.path(".partial.state")).unwrap();
        fs::write(scene.path(".partial.state"), older).unwrap();
        fs::write(
            scene.path(".partial.state.new"),
            &newer[..newer.len() - cut],
        )
        .unwrap();
        assert_eq!(scene.finish("a"), first);
    }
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
