//! `grundy run`: study files, what a second run keeps, shards, and the summary and report.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::time::SystemTime;

use serde_json::{Value, json};

use crate::common::Folder;

/// A folder with `s.toml`, in which `tables` are the bodies of the `[[table]]`s.
fn study(tables: &[&str]) -> Folder {
    let folder = Folder::new();
    rewrite(&folder, tables);
    folder
}

fn rewrite(folder: &Folder, tables: &[&str]) {
    let table = |body: &&str| format!("[[table]]\n{}\n", body.replace("; ", "\n"));
    folder.write("s.toml", tables.iter().map(table).collect::<String>());
}

fn summary(folder: &Folder) -> Vec<HashMap<String, String>> {
    let mut reader = csv::Reader::from_path(folder.path("out/summary.csv")).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

fn column(folder: &Folder, name: &str) -> Vec<String> {
    summary(folder)
        .iter()
        .map(|row| row[name].clone())
        .collect()
}

/// One key of each table of a run that must succeed.
fn each(folder: &Folder, arguments: &str, key: &str) -> Vec<Value> {
    let json = folder.json(&format!("run s.toml {arguments}"));
    let tables = json["tables"].as_array().unwrap().iter();
    tables.map(|table| table[key].clone()).collect()
}

fn modified(folder: &Folder, name: &str) -> SystemTime {
    folder.path(name).metadata().unwrap().modified().unwrap()
}

#[test]
fn a_study_solves_checks_measures_exports_and_plots() {
    let folder = study(&[
        "game = 'wythoff'; max = 7; claims = ['G(x, x) <= 2 * x']; export = 'P'; plot = true",
        "game = 'subtraction'; max = 1e3; sweep = { set = [[2, 5, 7], [4, 9, 12]] }; \
         period = true; measures = ['count where P and n < 9', 'histogram of G where n < 4']",
    ]);
    let printed = folder.ok("run s.toml");
    assert!(printed.contains("period 21 from 18, proved") && printed.contains("P: the player"));
    assert_eq!(
        column(&folder, "game"),
        ["wythoff", "subtraction", "subtraction"]
    );
    assert_eq!(column(&folder, "set"), ["", "[2, 5, 7]", "[4, 9, 12]"]);
    assert_eq!(column(&folder, "beatty"), ["holds", "", ""]);
    assert_eq!(column(&folder, "G(x, x) <= 2 * x"), ["holds", "", ""]);
    assert_eq!(column(&folder, "period"), ["", "22", "21"]);
    assert_eq!(column(&folder, "start"), ["", "0", "18"]);
    assert_eq!(column(&folder, "count where P and n < 9"), ["", "3", "5"]);
    assert_eq!(
        column(&folder, "digest")[0],
        folder.json("info wythoff --max 7")["digest"]
    );
    assert_eq!(
        folder.read("out/wythoff-7.csv"),
        folder.ok("export out/wythoff-7.npy --where P")
    );
    assert!(
        folder
            .read("out/report.html")
            .contains("src=\"data:image/png;base64,iVBOR")
    );
    assert_eq!(each(&folder, "", "params")[1], json!({ "set": [2, 5, 7] }));
    assert_eq!(
        each(&folder, "", "measures")[1][1]["value"],
        json!([[0, 2], [1, 2]])
    );
}

#[test]
fn a_sweep_is_every_combination_and_keys_reach_the_game() {
    let folder = study(&[
        "game = 'moore'; max = 1; sweep = { n = '3..4', k = [1, 2] }; measures = 'count where P'",
        "game = 'nim'; params = { n = 2 }; max = [1, '2^2']; misere = true; values = 'p-list'; \
         export = [true, { slice = { x1 = 1 }, name = 'row' }]",
        "game = 'octal'; max = 200; sweep = { code = ['0.77', 0.137] }; period = true",
    ]);
    folder.ok("run s.toml");
    assert_eq!(column(&folder, "n")[..4], ["3", "3", "4", "4"]);
    assert_eq!(column(&folder, "count where P")[..4], ["4", "2", "8", "5"]);
    assert_eq!(column(&folder, "period")[5..], ["12", "34"]);
    let export = |ending| folder.read(&format!("out/nim-n2-misere-1x4-p-list{ending}"));
    assert_eq!(export(".csv"), "x1,x2,outcome\n0,1,P\n1,0,P\n");
    assert_eq!(export(".row.csv"), "x1,x2,outcome\n1,0,P\n");
}

#[test]
fn a_refuted_claim_gives_exit_one_and_its_counterexample() {
    let folder = study(&["game = 'wythoff'; max = 20; claims = ['P iff x == y']"]);
    // The second run answers from its records.
    for _ in 0..2 {
        assert!(
            folder
                .run("run s.toml")
                .exits(1)
                .stdout
                .contains("refuted at (1, 1)")
        );
        assert_eq!(column(&folder, "P iff x == y"), ["refuted"]);
        assert!(
            folder
                .read("out/report.html")
                .contains("least counterexample (1, 1)")
        );
    }
    rewrite(
        &folder,
        &["game = 'wythoff'; max = 20; claims = ['P where x > 99']"],
    );
    assert!(
        folder
            .run("run s.toml")
            .exits(1)
            .stdout
            .contains("untested")
    );
}

#[test]
fn failing_tables_do_not_stop_the_others() {
    let folder = study(&[
        "game = 'cycle.game'; max = 5",
        "game = 'wythof'; max = 5",
        "game = 'moore'; max = 3; params = { k = 0 }",
        "game = 'moore'; max = 3",
        "game = 'wythoff'; max = 1e12",
        "game = 'wythoff'; max = 5; measures = ['min of x where x > 9', 'count']",
    ]);
    folder.write("cycle.game", "heaps n\nmove n = 1 - n\n");
    let stderr = folder.run("run s.toml --quiet").exits(2).stderr;
    assert!(stderr.contains("5 of 6 tables failed") && stderr.contains("s.toml:4: wythof"));
    assert_eq!(
        column(&folder, "status"),
        ["failed", "failed", "failed", "ok", "failed", "failed"]
    );
    let rows = summary(&folder);
    assert!(rows[0]["error"].contains("cycle") && rows[0]["digest"].is_empty());
    assert_eq!((&*rows[2]["k"], &*rows[5]["count"]), ("0", "36"));
}

#[test]
fn a_second_run_does_only_what_is_missing_or_changed() {
    let table = |max| format!("name = 'a'; game = 'mine.game'; max = {max}; export = true");
    let folder = study(&[&table(3), "game = 'nim'; max = 3; export = 'P'"]);
    let solved = || each(&folder, "", "solved");
    folder.write("mine.game", "heaps n\nmove n -= 1\n");
    assert_eq!(solved(), [true, true]);

    let times = || ["out/a.npy", "out/a.csv"].map(|name| modified(&folder, name));
    let before = times();
    fs::remove_file(folder.path("out/nim-n3-3.csv")).unwrap();
    assert_eq!(solved(), [false, false]);
    assert_eq!(times(), before);
    assert!(folder.path("out/nim-n3-3.csv").exists());

    folder.write(
        "mine.game",
        "heaps n\nmove n -= 1\ntheorem parity: G == n % 2\n",
    );
    assert_eq!(solved(), [false, false]);
    assert_eq!(column(&folder, "parity"), ["holds", ""]);

    folder.write("mine.game", "heaps n\nmove n -= 2\n");
    assert_eq!(solved(), [true, false]);
    assert_eq!(folder.read("out/a.csv"), "n,grundy\n0,0\n1,0\n2,1\n3,1\n");

    rewrite(&folder, &[&table(1)]);
    assert_eq!(solved(), [true]);
    assert_eq!(folder.read("out/a.csv"), "n,grundy\n0,0\n1,0\n");

    let intact = fs::read(folder.path("out/a.npy")).unwrap();
    let mut damaged = intact.clone();
    damaged[4096] ^= 1;
    // Rot on a disk leaves the time of writing as it was.
    let written = modified(&folder, "out/a.npy");
    folder.write("out/a.npy", damaged);
    let file = fs::File::open(folder.path("out/a.npy")).unwrap();
    file.set_modified(written).unwrap();
    assert_eq!(solved(), [true]);
    assert!(fs::read(folder.path("out/a.npy")).unwrap() == intact);

    folder.write("mine.game", "heaps n\nmove n -= 2 iff\n");
    folder.run("run s.toml").exits(2);
    assert_eq!(column(&folder, "status"), ["failed"]);
}

#[test]
fn games_are_found_beside_the_study_however_it_is_saved() {
    let folder = Folder::new();
    fs::create_dir(folder.path("sub")).unwrap();
    folder.write("sub/mine.game", "heaps n\nmove n -= 1\n");
    let text = "\u{feff}# misère\r\n[[table]]\r\ngame = 'mine.game'\r\nmax = 3\r\n";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("sub/s.toml", utf16).ok("run sub/s.toml");
    assert_eq!(column(&folder, "file"), ["mine-3.npy"]);
}

#[test]
fn a_pasted_study_gives_what_a_clean_one_does() {
    let results = |text: &str| {
        let folder = Folder::new();
        folder.write("s.toml", text).ok("run s.toml");
        summary(&folder)
    };
    let clean = "[[table]]\ngame = 'nim'\nmax = 3\nname = \"Bouton’s \\\"“nim”\"\n";
    let pasted =
        "[[Table]] # it’s\nGame\u{a0}= ‘nim’\nmax =\u{200b} “3”\nname = \"Bouton’s \\\"“nim”\"\n";
    assert_eq!(results(pasted), results(clean));
}

#[test]
fn a_slip_in_the_file_is_pointed_at_before_any_work() {
    for (body, cause) in [
        ("max = 5; claim = ['P']", "did you mean `claims`?"),
        ("max = 5; plot = { z = 'x' }", "unknown key `z`"),
        ("max = -5", "s.toml:6:7"),
        ("max = 1.5", "not an integer"),
        ("max = '1,000'", "group digits"),
        ("max = []", "one bound for all"),
        ("values = 'outcome'", "has no `max`"),
        ("max = 5; values = 'bits'", "one of \"grundy\""),
        ("max = 5; period = 'yes'", "`true` or `false`"),
        ("max = 5; sweep = { n = 3 }", "a list of values, or a range"),
        ("max = 5; sweep = { n = '3..1' }", "no value"),
        (
            "max = 5; sweep = { n = '1..1e18' }",
            "at most 100000 tables",
        ),
        (
            "max = 5; sweep = { n = [1] }; params = { n = 1 }",
            "both swept and fixed",
        ),
        ("max = 5; export = { name = '../x' }", "a letter, then"),
        ("max = 5; max = 6", "duplicate key"),
        ("max = 5; Max = 6", "spelt in two ways"),
    ] {
        let folder = study(&["game = 'nim'; max = 1", &format!("game = 'nim'; {body}")]);
        folder.refuses("run s.toml", cause);
    }
    study(&[]).refuses("run s.toml", "no tables");
    study(&[]).refuses("run other.toml", "cannot read other.toml");
    study(&["game = 'nim'; max = 5; plot = true"]).refuses("run s.toml", "s.toml:1: nim");
    for asked in [
        "claims = 'G >= 0'",
        "measures = 'sum of G'",
        "export = 'G == 1'",
        "plot = { y = 'G' }",
    ] {
        let table = format!("game = 'nim'; max = 5; values = 'outcome'; {asked}");
        study(&[&table]).refuses("run s.toml", "it needs `G`");
    }
    for shard in ["0/4", "5/4", "1/0", "2", "-1/2"] {
        Folder::new().refuses(&format!("run --shard {shard}"), "I from 1 to N");
    }
}

#[test]
fn names_stay_text_and_stay_within_the_folder() {
    let long = "<b>long</b> ".repeat(40);
    let names = [
        "../up",
        "/up",
        "UP",
        "summary",
        "=1+1",
        "<script>a()</script>",
        &long,
    ];
    let rest =
        "game = 'odd.game'; max = 1; export = true; claims = '-n<=0'; measures = 'sum of -n'";
    let tables = names.map(|name| format!("name = '{name}'; {rest}"));
    let folder = study(&tables.each_ref().map(String::as_str));
    folder.write(
        "odd.game",
        "# </pre><b>\nparam start = 1\nheaps n\nmove n -= start\n",
    );
    assert!(
        folder
            .ok("run s.toml")
            .lines()
            .all(|line| line.chars().count() < 100)
    );

    assert_eq!(folder.files(), ["odd.game", "out", "s.toml"]);
    let files: BTreeSet<_> = column(&folder, "file")
        .iter()
        .map(|it| it.to_lowercase())
        .collect();
    assert!(files.len() == names.len() && files.iter().all(|file| !file.contains('/')));
    let row = &summary(&folder)[4];
    let cells = ["name", "'-n<=0", "sum of -n", "param start", "start"].map(|it| &*row[it]);
    assert_eq!(cells, ["'=1+1", "holds", "-1", "1", ""]);
    let report = folder.read("out/report.html");
    assert!(
        !report.contains("<script") && !report.contains("<b>long") && !report.contains("</pre><b>")
    );
    assert!(report.contains("&lt;script&gt;a()&lt;/script&gt;"));
}

#[test]
fn shards_side_by_side_give_a_single_runs_summary() {
    let folder = study(&[
        "game = 'moore'; max = 3; sweep = { n = '2..5', k = '1..4' }; measures = 'sum of G'",
        "game = 'wythoff'; max = 700",
    ]);
    let shard = |number| {
        each(
            &folder,
            &format!("--shard {number}/3 --threads {number}"),
            "name",
        )
    };
    let parts = std::thread::scope(|scope| {
        [1, 2, 3]
            .map(|number| scope.spawn(move || shard(number)))
            .map(|it| it.join().unwrap())
    });
    // The large table counts for several small ones.
    assert!(parts[0].contains(&json!("wythoff")) && parts[0].len() + 1 < parts[1].len());
    assert_eq!(parts.concat().len(), 17);
    assert!(!folder.path("out/summary.csv").exists());
    assert_eq!(each(&folder, "", "solved"), [false; 17]);
    folder.ok("run s.toml --out single");
    assert_eq!(
        folder.read("out/summary.csv"),
        folder.read("single/summary.csv")
    );
    assert!(each(&folder, "--shard 99/99", "name").is_empty());
}

#[test]
fn a_table_too_large_for_its_share_of_memory_gets_all_of_it() {
    // The histogram takes more than half of the memory.
    let plain = "game = 'subtraction'; max = 270_000";
    let hungry = format!("{plain}; measures = 'histogram of -n'");
    let folder = study(&[&hungry, plain, plain]);
    assert_eq!(
        each(&folder, "--threads 2 --memory 64M", "solved"),
        [true; 3]
    );
    let half = folder.run("run s.toml --threads 1 --memory 32M --out half");
    assert!(half.exits(2).stderr.contains("--memory"));
}

#[test]
fn a_long_histogram_gets_a_file() {
    let folder =
        study(&["game = 'nim'; params = { n = 1 }; max = 300; measures = 'histogram of G'"]);
    folder.ok("run s.toml");
    let file = folder.read(&format!("out/{}", column(&folder, "histogram of G")[0]));
    assert!(file.starts_with("value,count\n0,1\n") && file.ends_with("\n300,1\n"));
}

#[test]
fn combinations_that_require_refuses_are_skipped_and_counted() {
    let folder = study(&["game = 'g.game'; max = 5; sweep = { a = '1..3', b = '1..3' }"]);
    folder.write(
        "g.game",
        "param a = 1\nparam b = 2\nrequire a < b\nheaps n\nmove n -= a\nmove n -= b",
    );
    let ran = folder.run("run s.toml").exits(0);
    let census = "3 tables: 3 ok; 6 combinations skipped by `require`";
    assert!(ran.stdout.contains(census) && !ran.stderr.contains("error"));
    assert!(folder.read("out/report.html").contains(census));
    assert_eq!(column(&folder, "b"), ["2", "3", "3"]);
    assert_eq!(folder.json("run s.toml")["skipped"], 6);

    rewrite(
        &folder,
        &["game = 'g.game'; max = 5; sweep = { a = '2..3' }"],
    );
    folder.refuses("run s.toml --out none", "does not allow");
}

#[test]
fn skipped_positions_are_in_every_form_of_the_results() {
    let folder = study(&[
        "game = 'wythoff'; max = 9; measures = ['sum of G(x + 1, y) / 7', 'count']; \
         claims = 'G(x + 2, y) >= 0'; export = 'P(x + 3, y)'",
    ]);
    let counts =
        json!({ "G(x + 2, y) >= 0": 20, "sum of G(x + 1, y) / 7": 10, "wythoff-9.csv": 30 });
    // The second run answers from its records.
    let summaries = [0, 1].map(|_| {
        assert_eq!(each(&folder, "--quiet", "skipped")[0], counts);
        folder.read("out/summary.csv")
    });
    assert_eq!(summaries[0], summaries[1]);
    for (name, count) in [
        ("sum of G(x + 1, y) / 7", "10"),
        ("G(x + 2, y) >= 0", "20"),
        (".csv", "30"),
    ] {
        assert_eq!(column(&folder, &format!("skipped in {name}")), [count]);
    }
    assert!(
        folder
            .ok("run s.toml --quiet")
            .contains("20 positions skipped")
    );
}

#[test]
fn text_that_looks_like_a_number_is_marked_as_text() {
    let folder = study(&[
        "game = 'octal'; max = 9; sweep = { code = ['0.77', '0.00007', '4'] }",
        "game = 'nim'; max = 1; name = '007'",
    ]);
    folder.ok("run s.toml");
    assert_eq!(column(&folder, "code"), ["'0.77", "'0.00007", "'4.0", ""]);
    assert_eq!(
        [&column(&folder, "name")[3], &column(&folder, "n")[3]],
        ["'007", "3"]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_studys_plots_keep_to_the_memory() {
    let folder = study(&[
        "game = 'a-wythoff'; max = 1023; values = 'outcome'; sweep = { a = '1..5' }; plot = true",
    ]);
    assert!(folder.peak_memory("run s.toml --memory 32M --threads 16", 0) <= 32);
}

#[test]
fn a_study_may_forgo_shortcuts() {
    let kayles = "game = 'kayles'; max = 600; name =";
    let folder = study(&[
        &format!("{kayles} 'a'"),
        &format!("{kayles} 'b'; shortcuts = false"),
    ]);
    let digests = each(&folder, "", "digest");
    assert!(digests[0].is_string() && digests[0] == digests[1]);
}
