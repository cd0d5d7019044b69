//! Lists of numbers as other programs write them, and what each is taken for.

use serde_json::{Value, json};

use crate::against::compare;
use crate::common::Folder;

/// Asserts that each file holds at `tested` positions, with any line ends and separators.
#[track_caller]
fn hold(arguments: &str, tested: u64, files: &[&str]) {
    let folder = Folder::new();
    for file in files {
        let windows = format!("\u{feff}{}", file.replace('\n', "\r\n"));
        for text in [
            file.to_string(),
            windows.replace(',', ";"),
            file.replace(',', "\t"),
        ] {
            let found = compare(
                folder.write("f", &text),
                &format!("{arguments} --against f"),
            );
            assert_eq!(
                (&found[0], &found[1]),
                (&json!(tested), &json!(0)),
                "{text}"
            );
        }
    }
}

#[test]
fn values_without_positions_start_at_heap_0() {
    let files = [
        "0\n0\n1\n1\n2\n2\n",
        "Subtract a prime\ngrundy\n0\n0\n1\n1\n2\n2\n",
        "0, 0, 1, 1, 2, 2, ...",
        "[0, 0, 1, 1, 2, 2]",
        "0 0 1 1 2 2",
        ",0\n0,0\n1,0\n2,1\n3,1\n4,2\n5,2\n",
        ",grundy\n2,1\n3,1\n4,2\n5,2\n6,3\n7,3\n",
        "0    0\n1    0\n2    1\n3    1\n4    2\n5    2\ndtype: int64\n",
        "\"x\"\n\"1\" 0\n\"2\" 0\n\"3\" 1\n\"4\" 1\n\"5\" 2\n\"6\" 2\n",
        "\"\",\"x\"\n\"1\",0\n\"2\",0\n\"3\",1\n\"4\",1\n\"5\",2\n\"6\",2\n",
        "P\nP\nN\nN\nN\nN\n",
        "outcome\nP\nP\nN\nN\nN\nN\n",
        "P,P,N,N,N,N",
        "is_p\nTrue\nTrue\nFalse\nFalse\nFalse\nFalse\n",
        "0, 0, 1, 1,\n2, 2\n",
    ];
    hold("subtract-a-prime --max 20", 6, &files);
    hold(
        "subtract-a-prime --max 20",
        3,
        &["G\nNaN\n0\n1\n1\n", "NA\n0\n1\n1\n"],
    );
    let junk = Folder::new();
    for (text, cause) in [
        ("G\ninf\n0\n1\n1\n", "line 2"),
        ("0\n0\n\n1\n2\n2\n", "line 3"),
    ] {
        junk.write("f", text)
            .refuses("check subtract-a-prime --max 9 --against f", cause);
    }
    junk.write("f", "1\n1\n1\n0\n1\n0\n");
    let found = compare(&junk, "subtraction -p set=2 --max 9 --against f");
    assert_eq!(found, json!([6, 4, 0, [0]]));
}

#[test]
fn p_positions_are_read_in_any_dress() {
    let heaps = [
        "0\n2\n5\n7\n",
        "n\n7\n0\n2\n5\n",
        "0, 2, 5, 7",
        ",0\n,2\n,5\n,7\n",
    ];
    hold("subtract-a-square --max 20", 4, &heaps);
    let pairs = [
        "(1, 2)\n(3, 5)\n(4, 7)\n",
        "(1, 2), (3, 5), (4, 7), ...",
        "[[1, 2],\n [3, 5],\n [4, 7]]",
        "{{1,2},{3,5},{4,7}}",
        ",0,1\n0,1,2\n1,3,5\n2,4,7\n",
    ];
    hold("wythoff --max 20", 3, &pairs);
    hold(
        "wythoff --max 20 --as positions",
        2,
        &["n,x,y\n1,1,2\n2,3,5\n", "1 1 2\n2 3 5"],
    );
}

#[test]
fn a_matrix_has_a_row_for_each_size_of_the_first_heap() {
    // G is x % 2 xor y % 3.
    let game = Folder::new();
    game.write(
        "g.game",
        "heaps x, y\nmove x -= 1\nmove y -= k for k in 1..2",
    );
    let files = [
        "0,1,2,0\n1,0,3,1\n0,1,2,0\n1,0,3,1\n",
        "0e+00 1.000e+00 2 0\n1 0 3 1\n0 1 2 0\n1 0 3 1\n",
        "[[0 1 2 0]\n [1 0 3 1]\n [0 1 2 0]\n [1 0 3 1]]",
        "0,1,2,0,1,2,0,1\n1,0,3,1,0,3,1,0\n",
        ",0,1,2,3\n0,0,1,2,0\n1,1,0,3,1\n2,0,1,2,0\n3,1,0,3,1\n",
        "   0  1  2  3\n0  0  1  2  0\n1  1  0  3  1\n2  0  1  2  0\n3  1  0  3  1\n",
        "x\\y,0.0,1.0,2.0,3.0\n0,0,1,2,0\n1,1,0,3,1\n2,0,1,2,0\n3,1,0,3,1\n",
        "x,0,1,2,3\n4,0,1,2,0\n1,1,0,3,1\n2,0,1,2,0\n3,1,0,3,1\n",
        "y\\x,0,1,2,3\n0,0,1,0,1\n1,1,0,1,0\n2,2,3,2,3\n3,0,1,0,1\n",
        "\"V1\" \"V2\" \"V3\" \"V4\"\n\"1\" 0 1 2 0\n\"2\" 1 0 3 1\n\"3\" 0 1 2 0\n\"4\" 1 0 3 1\n",
    ];
    let arguments = format!("{} --max 9", game.path("g.game").display());
    hold(&arguments, 16, &files);
    game.write("f", files[0].replace("1,0,3,1\n0", "1,0,7,1\n0"));
    assert_eq!(
        compare(&game, "g.game --max 9 --against f"),
        json!([16, 1, 0, [1, 2]])
    );
    game.write("f", "0,1,0,1\n1,0,1,0\n2,3,2,3\n0,1,0,1\n");
    game.refuses("check g.game --max 9 --against f", "--as transposed");
    game.write(
        "f",
        format!("0,1,2,3,4,5\n{}", "0,1,2,0,1,2\n1,0,3,1,0,3\n"),
    );
    game.refuses("check g.game --max 9 --against f", "if line 1 is a header");
}

#[test]
fn a_file_that_another_reading_would_save_is_not_refuted() {
    let cases = [
        ("grundys-game", "1 0\n2 1\n3 2\n4 4\n5 7\n", "positions"),
        ("grundys-game", "n,a(n)\n1,0\n2,1\n3,2\n4,4\n", "positions"),
        ("grundys-game", "0\n1\n2\n4\n4\n7\n", "positions"),
        ("kayles", "0\n1\n2\n3\n", "values"),
        ("kayles", "n\n0\n1\n2\n3\n1\n", "values"),
        ("kayles", "1, 2, 3, 1, 4", "values-from-1"),
        ("kayles", "0,1\n1,0\n2,0\n", "one-is-p"),
        ("kayles", "0,0\n1,1\n2,1\n", "one-is-n"),
        ("kayles", "n,winning\n0,True\n1,False\n", "one-is-p"),
        ("wythoff", "0 1 2\n1 2 0\n2 0 1\n", "grid"),
        ("wythoff", "1,1,2\n2,3,5\n3,4,7\n", "positions"),
    ];
    let folder = Folder::new();
    for (game, text, reading) in cases {
        let line = format!("check {game} --max 20 --against f");
        folder
            .write("f", text)
            .refuses(&line, &format!("would hold with `--as {reading}`"));
        folder.ok(&format!("{line} --as {reading}"));
    }
    // A reading that is given, or that a header gives, is final.
    folder
        .write("f", "0\n1\n2\n3\n")
        .run("check kayles --max 9 --against f --as positions")
        .exits(1);
    folder
        .write("f", "n,grundy\n0,0\n1,1\n2,1\n")
        .run("check kayles --max 9 --against f")
        .exits(1);
}

#[test]
fn the_order_that_would_hold_is_named() {
    let folder = Folder::new();
    folder.ok("export fibonacci --max 9 --format bfile --order triangle -o b");
    folder.refuses(
        "check fibonacci --max 9 --against b",
        "would hold with `--order triangle`",
    );
    let line = "check fibonacci --max 9 --against b --order antidiagonal";
    assert!(
        folder
            .run(line)
            .exits(1)
            .stdout
            .contains("would hold in the order `triangle`")
    );
    let json = folder.run(&format!("{line} --json")).json();
    assert_eq!(json["claims"][0]["holds_in_order"], "triangle");
    hold(
        "wythoff --max 9 --order antidiagonal",
        6,
        &["0, 1, 1, 2, 2, 2", "0\n1\n1\n2\n2\n2"],
    );
}

#[test]
fn our_own_files_say_what_they_hold() {
    let folder = Folder::new();
    let cases = [
        ("grundys-game --max 99", "bfile --where P"),
        ("grundys-game --max 99 --values p-list", "bfile"),
        ("kayles --max 34", "grid"),
        ("kayles --max 34 --values outcome", "grid"),
        ("fibonacci --max 5,2", "grid"),
        ("fibonacci --max 1,0", "grid"),
        ("fibonacci --max 12 --slice n=9", "grid"),
        ("fibonacci --max 7 --values outcome", "grid --where N"),
        ("chomp3 --max 4", "grid"),
        ("chomp3 --max 4 --slice b=2", "grid"),
        ("staircase -p n=4 --max 2", "grid"),
    ];
    for (table, format) in cases {
        let written = folder.json(&format!("export {table} --format {format} -o f"));
        let found = compare(&folder, &format!("{table} --against f"));
        assert_eq!(
            (&found[0], &found[1]),
            (&written["positions"], &json!(0)),
            "{table}"
        );
    }
    folder.ok("export kayles --max 30 --format bfile --where 'G == 1' -o f");
    folder.refuses("check kayles --max 30 --against f", "met a condition");
}

#[test]
fn a_plain_numpy_array_is_read() {
    let npy = |descr: &str, by_columns: &str, shape: &str, data: &[u8]| {
        let header = format!(
            "{{'descr': '{descr}', 'fortran_order': {by_columns}, 'shape': ({shape}), }}\n"
        );
        [
            b"\x93NUMPY\x01\x00",
            &[header.len() as u8, 0][..],
            header.as_bytes(),
            data,
        ]
        .concat()
    };
    let floats = [0f64, 1.0, 2.0, 3.0, 1.0].map(f64::to_le_bytes).concat();
    let cases = [
        ("kayles", npy("<f8", "False", "5,", &floats), 5),
        (
            "kayles --as one-is-p",
            npy("|b1", "False", "3,", &[1, 0, 0]),
            3,
        ),
        (
            "wythoff",
            npy(">u2", "False", "2, 2", &[0, 1, 0, 2, 0, 3, 0, 5]),
            2,
        ),
        (
            "wythoff",
            npy("|u1", "True", "2, 4", &[0, 1, 1, 2, 2, 0, 3, 4]),
            8,
        ),
        (
            "nim",
            npy("|i1", "False", "1, 2, 3", &[0, 1, 2, 1, 0, 3]),
            6,
        ),
    ];
    let folder = Folder::new();
    for (game, file, tested) in cases {
        let arguments = format!("{game} --max 9 --against a.npy");
        assert_eq!(
            compare(folder.write("a.npy", &file), &arguments),
            json!([tested, 0, 0, null])
        );
        folder.write("a.npy", &file[..file.len() - 1]);
        folder.refuses(&format!("check {arguments}"), "cut short");
    }
}

#[test]
fn query_reads_what_check_does() {
    let utf16 = "\u{feff}n\tq\r\n17\t16\r\n2\t1\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    let texts = [
        "17 16\r2 1\r",
        "Positions to try\n\nn,q\n17,16\n2,1",
        "q;n\n16;17\n1,0;2,0\n",
        "\"17\",\"16\"\n\"2\",\"1\"\n",
        ",n,q,note\n0,17,16,\"a, b\"\n1,2,1,\n",
        ",0,1\n0,17,16\n1,2,1\n",
        ",0,1\n0,17,16\n,0,1\n0,2,1\n",
        ",0,1\n0 17 16\n1 2 1\n",
        "\"n\" \"q\"\n\"1\" 17 16\n\"2\" 2 1\n",
        "(17, 16), (2, 1)",
        "2^4+1 (2^4) # first\n[fib(3), 1]",
    ];
    let folder = Folder::new();
    let expected = folder
        .run_with_input("query fibonacci", "17 16\n2 1\n")
        .stdout;
    for input in texts.map(Vec::from).into_iter().chain([utf16.collect()]) {
        let ran = folder.run_with_input("query fibonacci", &input).exits(0);
        assert_eq!(ran.stdout, expected, "{}", String::from_utf8_lossy(&input));
    }
    let ran = folder.run_with_input("query nim --json", "a,b,c,d,grundy\n1,2,4,8,15\n");
    assert_eq!(ran.json()["grundy"], Value::from(15));
}

#[test]
fn a_first_row_like_the_labels_of_a_data_frame_is_answered_if_no_index_follows() {
    let answers = |input| {
        Folder::new()
            .run_with_input("query wythoff", input)
            .exits(0)
            .stdout
    };
    for input in [",0,1\n,3,5\n,0,1\n", "| 0 | 1 |\n| 3 | 5 |\n| 0 | 1 |\n"] {
        assert_eq!(answers(input), answers("0 1\n3 5\n0 1\n"), "{input}");
    }
}

#[test]
fn the_labels_of_a_data_frame_are_no_row_of_a_sequence() {
    let series = [
        ",0\n0,0\n1,1\n2,2\n3,3\n4,1\n",
        "   0\n0  0\n1  1\n2  2\n3  3\n4  1\n",
    ];
    hold("kayles --max 9 --columns G", 5, &series);
    let frame = ",0,1\n0,0,0\n1,1,2\n2,2,4\n3,3,6\n4,4,2\n";
    hold("kayles --max 9 --columns 'n, 2 * G'", 5, &[frame]);
}

#[test]
fn signs_make_no_grid_of_a_row() {
    hold("kayles --max 9", 2, &["+0,+0\n+1,+1\n"]);
}

#[test]
fn query_neither_drops_nor_mends_a_bad_row() {
    let cases = [
        ("1,2\n#DIV/0!,5\n3,5\n", "line 2"),
        ("#DIV/0!,5\n3,5\n", "line 1"),
        ("#WERT!;5\n3;5\n", "line 1"),
        ("nil,5\n3,5\n", "line 1"),
        ("3 x\n3 5\n", "line 1"),
        ("1 2\n3 #N/A\n", "line 2"),
        ("1,,3\n", "column 2 has no number"),
        (",3\n", "column 1 has no number"),
        ("a,b,c\n1,2,\n", "column 3 has no number"),
        ("1.000 2\n", "digits alone"),
        ("1.000\n", "digits alone"),
        ("1,000\n", "group digits"),
    ];
    let folder = Folder::new();
    for (input, cause) in cases {
        let ran = folder.run_with_input("query nim", input).exits(2);
        assert!(ran.stderr.contains(cause), "{input}: {}", ran.stderr);
    }
    for line in [
        "query nim 1.000",
        "solve nim --max 1.000",
        "solve subtraction -p set=1,2.000 --max 9",
    ] {
        folder.refuses(line, "digits alone");
    }
    assert_eq!(folder.ok("query nim 1 , 3"), folder.ok("query nim 1 3"));
    folder.refuses("query nim 1,,3", "column 2");
}
