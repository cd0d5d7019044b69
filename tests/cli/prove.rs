//! `grundy prove`, and what `verify`, `query` and `run` make of proofs.

use serde_json::json;

use crate::common::Folder;

const SILVER_DOLLAR: &str = include_str!("../games/prove/true-silver-dollar.game");
const FORTY_BITS: &str = include_str!("../games/prove/false-forty-bits.game");

#[test]
fn only_proofs_of_all_that_applies_exit_with_0() {
    let folder = Folder::new();
    let claims = |line: &str, code| {
        folder
            .run(&format!("prove {line} --json"))
            .exits(code)
            .json()["claims"]
            .take()
    };
    assert_eq!(
        claims("wythoff --claim beatty", 0),
        json!([{"name": "beatty", "verdict": "proved", "counterexample": null, "least": false, "reason": null}])
    );
    assert_eq!(claims("moore", 0)[1]["verdict"], "not-applicable");
    assert_eq!(claims("nim --misere", 1)[0]["verdict"], "not-applicable");
    assert_eq!(claims("wythoff", 1)[3]["verdict"], "open");
    assert_eq!(claims("octal", 1), json!([]));
    let far = claims("nim -p n=2 --claim 'P iff xor(x) % 2 ** 70 == 0'", 1);
    assert_eq!(
        far[0]["counterexample"],
        json!([0, "1180591620717411303424"])
    );
    assert!(!folder.ok("check wythoff --max 20").contains("proved"));
}

#[test]
fn bad_requests_are_refused() {
    let folder = Folder::new();
    folder.write("loop.game", "heaps n\nmove n = 1 - n\nconjecture all: N");
    folder.refuses("prove loop.game", "cycle");
    folder.refuses("prove nim --claim 'P iff z'", "unknown name `z`");
    folder.refuses("prove nim --claim 'P iff 1 // x1 >= 0'", "division by zero");
    folder.refuses("prove nim --emit lean out", "--emit walnut DIR");
    folder.refuses("prove nim -o loop.game", "will not be overwritten");
    folder.refuses("prove nim --measure 'count where P'", "infinitely many");
    folder.refuses("verify missing.proof", "cannot read");
    let ran = folder.run("prove euclid -o none.proof").exits(1);
    assert!(ran.stderr.contains("not written") && !folder.path("none.proof").exists());
}

#[test]
fn verify_accepts_a_certificate_until_it_is_altered() {
    let folder = Folder::new();
    folder.ok("prove moore -p n=3 -p k=1 --claim moore --claim 'G == xor(x)' -o moore.proof");
    assert_eq!(
        folder.json("verify moore.proof"),
        json!({"valid": true, "game": "moore (n = 3, k = 1)", "claims": ["moore", "G == xor(x)"], "reason": null})
    );
    let text = folder.read("moore.proof");
    assert!(text.contains("\n# Moore, 1910.\n"), "{text}");
    folder
        .write(
            "copy.txt",
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        )
        .ok("verify copy.txt");
    for altered in [
        text.replace("accept", "reject"),
        text.replace("k = \"1\"", "k = \"2\""),
        text[..200].into(),
        String::new(),
    ] {
        let ran = folder
            .write("moore.proof", altered)
            .run("verify moore.proof")
            .exits(1);
        assert!(ran.stdout.contains("REJECTED"));
    }
}

#[test]
fn a_measure_runs_to_any_bound() {
    let folder = Folder::new();
    let value =
        |measure: &str| folder.json(&format!("prove nim --measure '{measure}'"))["value"].take();
    // Any two heaps below a power of two have one third that makes a P-position.
    assert_eq!(
        value("count where P and max(x) < 2 ** 60"),
        (1_u128 << 120).to_string()
    );
    assert_eq!(
        value("sum of x1 where P and max(x) < 2 ** 40"),
        (((1_u128 << 40) - 1) << 79).to_string()
    );
}

#[test]
fn query_uses_a_proved_claim_where_nothing_else_reaches() {
    let folder = Folder::new();
    folder
        .write("coins.game", SILVER_DOLLAR)
        .write("false.game", SILVER_DOLLAR.replace("d - c - 1", "d - c"));
    assert_eq!(folder.json("query coins.game 0 5 7 9")["basis"], "search");
    let far = folder.json("query coins.game 0 5 7 1e30");
    assert_eq!(
        (&far["basis"], &far["outcome"], &far["moves"]),
        (&json!("proof"), &json!("N"), &json!([[0, 5, 7, 12]]))
    );
    folder.refuses("query false.game 0 5 7 1e30", "out of reach");

    let sum = folder.json("query lasker 1e20 3 --limit 2");
    assert_eq!(
        (&sum["grundy"], &sum["basis"]),
        (&json!("99999999999999999995"), &json!("proof"))
    );
    assert!(sum["moves"].as_array().unwrap().contains(&json!([3, 3])));
    folder.refuses("query welter 1e30 1e30 4", "`only`");
}

#[test]
fn a_study_proves_what_it_checks() {
    let folder = Folder::new();
    let study = "[[table]]\ngame = 'wythoff'\nmax = 20\nprove = true\n[[table]]\ngame = 'far.game'\nmax = 5\nprove = true";
    folder.write("far.game", FORTY_BITS).write("s.toml", study);
    for _ in ["first", "from the record"] {
        let tables = folder.run("run s.toml -o out --json").exits(1).json()["tables"].take();
        let (wythoff, far) = (&tables[0], &tables[1]);
        assert_eq!(
            (&wythoff["status"], &wythoff["proofs"][0]["verdict"]),
            (&json!("ok"), &json!("proved"))
        );
        assert_eq!(
            (&far["claims"][0]["verdict"], &far["status"]),
            (&json!("holds"), &json!("refuted"))
        );
        assert_eq!(
            far["proofs"][0]["counterexample"],
            json!([0, 0, 1_u64 << 40])
        );
        folder.ok(&format!(
            "verify {}",
            wythoff["certificate"].as_str().unwrap()
        ));
        assert!(folder.read("out/summary.csv").contains("proof of beatty"));
        assert!(
            folder
                .read("out/report.html")
                .contains("<figure class=automaton><svg")
        );
    }
}

#[test]
fn walnut_gets_commands_and_every_automaton_that_they_name() {
    let folder = Folder::new();
    folder.ok("prove wythoff --claim beatty --emit walnut w");
    folder.ok("prove welter --claim welter --emit walnut w");
    assert!(
        folder
            .read("w/Command Files/grundy_welter_n3.txt")
            .contains(" & v00=v00)")
    );
    let commands = folder.read("w/Command Files/grundy_wythoff.txt");
    assert!(
        commands.contains("eval no_move_joins_two_p_positions_")
            && commands.contains("\"?msd_fib ~(E x1,x2 ")
    );
    for call in commands.split('$').skip(1) {
        let name = call.split('(').next().unwrap();
        let is_file = folder
            .path(format!("w/Automata Library/{name}.txt"))
            .exists();
        assert!(
            is_file != commands.contains(&format!("def {name} ")),
            "{name}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn automata_that_blow_up_keep_to_the_memory() {
    let folder = Folder::new();
    for large in [
        "100003 * x != 99991 * y + 10 ** 9",
        "(x % 211 + y % 223 + (x + y) % 227 >= 0)",
    ] {
        let claim = format!("P iff min(x, y) == floor(phi * abs(x - y)) and {large}");
        let line = format!("prove wythoff --claim '{claim}' --memory 32M");
        assert!(folder.peak_memory(&line, 1) <= 32, "{large}");
    }
}
