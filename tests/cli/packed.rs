//! Packed tables, streamed P-lists, and refusals for size.

use serde_json::json;

use crate::common::{Folder, measure};

const COINS: &str = "param n = 12\nheaps x[n]\nunordered x
only all(x[i] != x[i + 1] for i in 1..n - 1)\nlower 1 of x";
const HOLES: &str = "heaps a, b, c\nonly (a * b + c) % 3 != 1 and a >= b\nlower 1..2 of [a, b, c]";

#[test]
fn every_command_says_of_a_packed_table_what_it_says_of_a_dense_one() {
    let folder = Folder::new();
    folder.write("holes.game", HOLES);
    for table in [
        "chomp3 --max 20",
        "holes.game --max 11,9,13 --values outcome",
    ] {
        folder.ok(&format!("solve {table} -o dense.npy"));
        folder.ok(&format!("solve {table} --layout packed -o packed.npy"));
        for line in [
            "export @",
            "export @ --format grid --slice c=1",
            "export @ --format b-file --slice b=3,c=2",
            "measure @ 'histogram of a - c where N and P(a - 1, b, c)'",
            "check @ --claim 'P iff a == b + 1' --claim 'P is {(n + 1, n, 0) for n in 0..}' --json",
            "query @ 9 6 2 --json",
            "period @ --slice b=2,c=0 --json",
            "plot @ --slice c=2 -o @.png --quiet",
        ] {
            let [dense, packed] = ["dense.npy", "packed.npy"].map(|file| {
                let ran = folder.run(&line.replace('@', file));
                assert_ne!(ran.code, Some(2), "{line}: {}", ran.stderr);
                ran.stdout.replace(file, "")
            });
            assert_eq!(packed, dense, "{table}: {line}");
        }
        let pictures = ["dense", "packed"]
            .map(|it| std::fs::read(folder.path(format!("{it}.npy.png"))).unwrap());
        assert_eq!(pictures[0], pictures[1]);
        folder.ok("check packed.npy --against dense.npy");
        folder.ok("check dense.npy --against packed.npy");
        let count = folder.json("measure dense.npy count")["value"].take();
        assert_eq!(folder.json("verify packed.npy --full")["derived"], count);
        let info = folder.json("info packed.npy");
        assert_eq!(
            (&info["layout"], &info["positions"]),
            (&json!("packed"), &count)
        );
    }
}

#[test]
fn the_fixture_is_a_vector_of_the_positions_that_exist() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/packed.npy");
    let table = grundy::Table::open(path).unwrap();
    // Nim on two unordered heaps of up to 3.
    let array = table.array().unwrap();
    assert_eq!(
        (&array.shape[..], array.bytes),
        (&[10][..], &[0, 1, 0, 2, 3, 0, 3, 2, 1, 0][..])
    );
    assert_eq!(table.coordinates(6..8).unwrap(), [3, 0, 3, 1]);
    assert_eq!(table.grundy(&[1, 3]).unwrap(), Some(2));
    let folder = Folder::new();
    folder.write("pairs.game", table.game().text());
    assert_eq!(
        folder.json("solve pairs.game --max 3")["digest"],
        table.digest()
    );
}

#[test]
fn a_study_keeps_a_packed_table_and_finds_it_again() {
    let folder = Folder::new();
    let entry = "[[table]]\ngame = \"chomp3\"\nmax = 9\nmeasures = [\"count\"]\n";
    folder.write("s.toml", format!("{entry}layout = \"packed\"\n{entry}"));
    folder.ok("run s.toml -o out");
    for (file, layout) in [("chomp3-9-packed", "packed"), ("chomp3-9", "dense")] {
        assert_eq!(
            folder.json(&format!("info out/{file}.npy"))["layout"],
            layout
        );
    }
}

#[test]
fn chomp_on_eight_by_ten_has_two_winning_moves() {
    let answer = Folder::new().json("query chomp 10 10 10 10 10 10 10 10");
    let moves = json!([[10, 10, 10, 8, 8, 8, 8, 8], [10, 10, 10, 10, 5, 5, 5, 5]]);
    assert_eq!(answer["moves"], moves);
    let list = "chomp -p n=8 --max 10 --values p-list";
    assert_eq!(measure(list, "count where P"), 1000);
}

#[test]
fn a_streamed_list_gives_what_a_stored_one_does() {
    let folder = Folder::new();
    folder.write("holes.game", HOLES);
    for table in ["chomp4 --max 55", "holes.game --max 12"] {
        let streamed = format!("{table} --values p-list");
        folder.ok(&format!("solve {streamed} -o list.npy"));
        for line in [
            "export @ --where 'P and a % 7 == 0'",
            "measure @ 'max of phi * b - a where P' --slice c=3",
            "measure @ 'count where P and P(a - 2, b - 2, c)'",
            "check @ --claim 'P implies a != b + 9' --claim 'N where a == b and b == c + 99' --json",
        ] {
            let line = if table.starts_with("chomp") {
                line.replace(", c)", ", c, d)")
            } else {
                line.into()
            };
            let [stored, streamed] =
                ["list.npy", &streamed].map(|it| folder.run(&line.replace('@', it)));
            assert_ne!(streamed.code, Some(2), "{line}: {}", streamed.stderr);
            assert_eq!(streamed.stdout, stored.stdout, "{table}: {line}");
        }
    }
}

#[test]
fn the_advice_in_a_refusal_works() {
    let folder = Folder::new();
    folder.write("coins.game", COINS);
    let advice = |line: &str| {
        let refusal = folder
            .run(&format!("solve {line} --dry-run"))
            .exits(2)
            .stderr;
        let ways = refusal
            .split_once("what would fit: ")
            .map(|it| it.1.trim().replace(['`'], ""));
        Vec::from_iter(
            ways.iter()
                .flat_map(|it| it.split(" or "))
                .map(|it| it.replace(" with ", " ")),
        )
    };
    assert_eq!(
        advice("coins.game --max 23 --layout dense")[0],
        "--layout packed"
    );
    assert_eq!(advice("chomp -p n=12 --max 14")[0], "--layout packed");
    // No smaller board has twelve different coins, and the order of these is kept.
    assert_eq!(advice("welter -p n=12 --max 23"), [""; 0]);
    folder.refuses("solve welter -p n=12 --max 23", "say `unordered`");
    // Every other heap is P.
    let ways = advice("subtraction -p set=1 --max 1e14");
    assert!(ways.len() == 1 && ways[0].starts_with("--max"), "{ways:?}");
    for way in advice("coins.game --max 90") {
        let max = if way.contains("--max") {
            ""
        } else {
            "--max 90"
        };
        let estimate = folder.json(&format!("solve coins.game {max} {way} --dry-run"));
        assert!(estimate["positions"].as_u64() > Some(1_000_000), "{way}");
    }
}

#[test]
fn a_bound_that_only_adds_empty_cells_gets_a_note() {
    let folder = Folder::new();
    let rules = "heaps x, y, pass\nonly pass <= 1 and 2 * y <= x\nlower 1 of [x, y, pass]";
    folder.write("pass.game", rules);
    let solve = |max| folder.run(&format!("solve pass.game --max {max} --values outcome"));
    let said = solve("199").exits(0).stderr;
    assert!(
        said.contains("200 times smaller; use `--max 199,99,1`"),
        "{said}"
    );
    assert!(!solve("2999,1499,1").exits(0).stderr.contains("smaller"));
}

#[test]
fn a_board_that_makes_no_sense_is_refused() {
    let folder = Folder::new();
    folder.write("coins.game", COINS);
    folder.refuses("solve coins.game --max 4", "has no position");
    let dense = folder.run("measure chomp3 --max 0 count").exits(0);
    assert!(dense.stdout == "0\n" && dense.stderr.contains("has no position"));
    folder.refuses(
        "measure coins.game --max 4 --layout dense count",
        "`--max 11` has some",
    );
    folder.refuses(
        "solve welter -p n=5 --max 3 --layout packed",
        "has no position",
    );
    folder.refuses(
        "solve coins.game -p n=3 --max 9,9,8",
        "`x2` and `x3` are unordered, so they need the same bound",
    );
}
