//! Claims about the terms of sequences, and exports and comparisons by columns.

use serde_json::json;

use crate::common::Folder;

const PAIRS: &str = "heaps x, y
    lower 1 of [x, y]
    move x -= k, y -= k for k in 1..
    sequence A = x where P and x <= y
    sequence B = y where P and x <= y order by y
    sequence diagonal = G where x == y
    let gap(i) = B(i) - A(i)
    theorem gaps: each n: gap(n) == n";

#[test]
fn a_claim_is_tested_while_its_terms_exist() {
    let folder = Folder::new();
    folder
        .write("pairs.game", PAIRS)
        .ok("solve pairs.game --max 100 -o t.npy");
    let check = |claim: &str| {
        folder
            .run(&format!("check t.npy --claim '{claim}' --json"))
            .json()["claims"][0]
            .take()
    };
    for (claim, verdict, counts, least) in [
        ("gaps", "holds", [39, 0, 0], json!(null)),
        (
            "each x: B(x) == floor(phi * phi * x)",
            "holds",
            [39, 0, 0],
            json!(null),
        ),
        (
            "each n: B(n - 1) < B(2 * n)",
            "holds",
            [19, 0, 1],
            json!(null),
        ),
        (
            "each n: A(A(n)) == B(n) - 1 where n > 0",
            "holds",
            [24, 0, 0],
            json!(null),
        ),
        (
            "each n: N(B(n), B(n) + 50)",
            "holds",
            [20, 0, 19],
            json!(null),
        ),
        ("each n: B(n) < 90", "refuted", [39, 4, 0], json!([35])),
        (
            "each n: B(n + 2 ** 70) > 0",
            "untested",
            [0, 0, 0],
            json!(null),
        ),
    ] {
        let report = check(claim);
        let found = ["tested", "failures", "skipped"].map(|key| report[key].as_u64().unwrap());
        assert_eq!(
            (&report["verdict"], found, &report["counterexample"]),
            (&json!(verdict), counts, &least),
            "{claim}"
        );
    }
    let caveat = |claim| check(claim)["caveat"].as_str().map(str::to_owned);
    assert!(
        caveat("gaps")
            .unwrap()
            .contains("terms of A, from number 1 on")
    );
    assert_eq!(caveat("each n: B(n) >= 0 and diagonal(n) >= 0"), None);
    let guarded = check("each n: A(n) >= sum(A(i) for i in 1..1 // (n - n) if n < 0)");
    assert_eq!(guarded["verdict"], "holds");

    assert!(
        folder
            .ok("check pairs.game --max 99 --values p-list")
            .contains("gaps: holds")
    );
    let proofs = folder
        .run("prove pairs.game --claim gaps --claim 'each n: A(n) < 3' --json")
        .exits(1)
        .json();
    assert_eq!(
        [0, 1].map(|at| &proofs["claims"][at]["verdict"]),
        ["open", "open"]
    );
    for (claim, cause) in [
        ("each n: n > 0", "must read a sequence"),
        ("each n: A(n) == x", "no position"),
        ("each n: A(n) == G", "no position"),
        ("x == A(1)", "only an `each` claim"),
        ("each n A(n) > 0", "expected `:`"),
        ("each n: 1 // (A(n) - 4) < 9", "division by zero, at n = 3"),
        ("each n: diagonal(n) > 0", "--values grundy"),
    ] {
        folder.refuses(
            &format!("check pairs.game --max 9 --values outcome --claim '{claim}'"),
            cause,
        );
    }
}

#[test]
fn the_new_words_can_still_be_names() {
    let folder = Folder::new();
    folder.write(
        "names.game",
        "param order = 1\nheaps sequence, each\nlet rank = 7\nmove each -= order if\n  sequence > 0 or\n  sequence in [0]\ntheorem a: each % 2 == G",
    );
    assert!(folder.ok("check names.game --max 3").contains("a: holds"));
    assert_eq!(
        folder.ok("export names.game --max 0 --columns rank"),
        "rank\n7\n"
    );
}

#[test]
fn columns_are_written_in_any_order_and_format() {
    let folder = Folder::new();
    let export = |line: &str| folder.ok(&format!("export {line}")).replace('\n', ";");
    for (line, text) in [
        (
            "wythoff --max 5 --where P --columns 'rank, min(x, y) - rank, x < y' --order-by -x",
            "rank,\"min(x, y) - rank\",x < y;0,3,0;1,2,1;2,-1,0;3,-2,1;4,-4,0;",
        ),
        (
            "nim --max 1 --where 'x1 == 0 and N' --columns 'x, G / 2'",
            "x1,x2,x3,G / 2;0,0,1,0.5;0,1,0,0.5;",
        ),
        (
            "wythoff --max 1 --values outcome --order-by 'y, -x'",
            "x,y,outcome;1,0,N;0,0,P;1,1,N;0,1,N;",
        ),
        (
            "wythoff --max 5 --values p-list --columns '2 ** 70 * y' --format bfile --slice x=1",
            "0 2361183241434822606848;",
        ),
        (
            "subtract-a-square --max 6 --where P --format bfile --offset -1",
            "-1 0;0 2;1 5;",
        ),
        (
            "wythoff --max 1 --format bfile --offset -1",
            "-1 0;0 1;1 1;",
        ),
        (
            "kayles --max 3 --columns 'rank, G(n - 1)' --json",
            r#"{"columns":["rank","G(n - 1)"],"rows":[[0,0],[1,1],[2,2]],"skipped":1};"#,
        ),
    ] {
        assert_eq!(export(line), text, "{line}");
    }
    for (options, warning) in [
        (
            "--where 'P and x <= y' --columns x",
            Some("from number 1 on"),
        ),
        ("--where 'P and x >= y' --columns x", None),
        ("--where 'y == 2 * x' --columns G", None),
        ("--slice x=3 --columns G", None),
        ("--order-by 'max(x, y)' --columns G", None),
        (
            "--order-by 'x + y' --columns G --offset 1",
            Some("from number 56 on"),
        ),
    ] {
        let said = folder
            .run(&format!(
                "export wythoff --max 9 --format bfile -q {options}"
            ))
            .exits(0)
            .stderr;
        assert!(
            warning.map_or(said.is_empty(), |it| said.contains(it)),
            "{options}: {said}"
        );
    }
    for (options, cause) in [
        ("--columns 'x, y' --format bfile", "2 columns"),
        (
            "--columns 'x / 2' --format bfile -o b.txt",
            "at (1, 0) is 1/2",
        ),
        ("--where P --format bfile", "--columns"),
        ("--where P --format bfile --offset 1", "--columns"),
        ("--columns x --format grid", "--format csv"),
        ("--offset 1", "b-file"),
        ("--columns 'x y'", "commas"),
        ("--order-by rank", "unknown name `rank`"),
        ("--columns G --values outcome", "--values grundy"),
    ] {
        folder.refuses(&format!("export wythoff --max 9 {options}"), cause);
    }
    folder.refuses("export nim --max 63 --order-by G --memory 4M", "--memory");
}

#[test]
fn a_file_is_compared_with_columns() {
    let folder = Folder::new();
    folder.ok("solve wythoff --max 40 -o t.npy");
    let rows = "t.npy --where 'P and x <= y' --order-by y";
    let check =
        |options: &str| folder.run(&format!("check {rows} --against f.txt {options} --json"));
    for (columns, format) in [
        ("rank, x - y, x / phi, 7 ** y", "csv"),
        ("2 * x - 9", "csv"),
        ("x - 2 ** 80", "bfile --offset -3"),
    ] {
        folder.ok(&format!(
            "export {rows} --columns '{columns}' --format {format} -o f.txt"
        ));
        let report = &check(&format!("--columns '{columns}'")).exits(0).json()["claims"][0];
        assert_eq!(
            (&report["tested"], &report["skipped"]),
            (&json!(16), &json!(0)),
            "{columns}"
        );
        folder
            .run(&format!(
                "check t.npy --where 'P and x >= y' --columns '{columns}' --against f.txt"
            ))
            .exits(1);
    }
    for text in [
        "# A comment\r\n0 0\r\n1 2\r\n2 5\r\n3 7\r\n99 259\r\n",
        "\u{feff}n;a(n)\n1;0\n2;2\n3;5\n4;7\n",
        "0, 2, 5,\n7\n",
        "x,note,y\n0,a,0\n1,b,2\n3,c,5\n4,d,7.0\n",
    ] {
        folder.write("f.txt", text);
        assert_eq!(
            check("--columns y").exits(0).json()["claims"][0]["tested"],
            4,
            "{text}"
        );
    }
    folder.write("f.txt", "1 2\n2 5\n3 7\n");
    let line = format!("check {rows} --columns y --against f.txt");
    folder.refuses(&line, "would hold with `--offset 0`");
    check("--columns y --offset 0").exits(0);
    assert_eq!(
        check("--columns y --offset 1").exits(1).json()["claims"][0]["counterexample"],
        json!([0, 0])
    );
    for (text, cause) in [
        ("0 0\n1 two\n", "line 2"),
        ("0 0\n0 2\n", "index"),
        ("0 0\n1\n", "line 2"),
        ("", "no rows"),
    ] {
        folder.write("f.txt", text).refuses(&line, cause);
    }
    folder.refuses("check t.npy --columns x --against t.npy", "is a table");
    folder.refuses("check t.npy --where P --against f.txt", "--columns");
}
