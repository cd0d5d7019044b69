//! `grundy measure`.

use serde_json::json;

use crate::common::{Folder, measure};

#[test]
fn counts_and_sums_are_exact() {
    assert_eq!(measure("wythoff --max 1023", "sum of G"), 669_469_906);
    for values in ["grundy", "outcome", "p-list"] {
        let table = format!("nim --max 15 --values {values}");
        assert_eq!(measure(&table, "count where P"), 256);
        assert_eq!(measure(&table, "sum of x1 - 9 where P"), -384);
    }
    assert_eq!(measure("wythoff --max 9", "sum of G where x > 9"), 0);
}

#[test]
fn sums_pass_64_bits() {
    let table = "nim -p n=1 --max 2999";
    assert_eq!(
        measure(table, "sum of 2 ** 61"),
        (3000_u128 << 61).to_string()
    );
    let powers: u128 = (0..3000_u128).map(|n| n.pow(9)).sum();
    assert_eq!(measure(table, "sum of G ** 9"), powers.to_string());
}

#[test]
fn fractions_are_summed_exactly() {
    let folder = Folder::new();
    let json = folder.json("measure wythoff --max 1,2999 'sum of x / (y + 1) - x / (y + 2)'");
    assert_eq!(json["exact"], "3000/3001");
}

#[test]
fn extremes_say_where_they_are_first_reached() {
    let folder = Folder::new();
    assert_eq!(
        folder.ok("measure nim --max 5 'max of G'"),
        "7 at (0, 2, 5)\n"
    );
    let json = folder
        .json("measure wythoff --max 1000 --values p-list 'max of y - phi * x where P and x <= y'");
    assert_eq!(json["at"], json!([609, 986]));
    assert!(
        (json["value"].as_f64().unwrap() - 0.617_300_851_314_037).abs() < 1e-14,
        "{json}"
    );
    folder.refuses(
        "measure wythoff --max 9 'min of G where x > 9'",
        "no position",
    );
}

#[test]
fn other_numbers_are_printed_in_decimal() {
    let cases = [
        ("phi", "1.618033988749895"),
        ("-1 / 8", "-0.125"),
        ("2 / 3", "0.6666666666666667"),
        ("1 - phi", "-0.6180339887498948"),
        ("phi / 1e9", "0.000000001618033988749895"),
        ("1e20 * sqrt(2)", "141421356237309504880.168872"),
    ];
    for (formula, digits) in cases {
        let text = Folder::new().ok(&format!("measure wythoff --max 0 'sum of {formula}'"));
        assert!(text.starts_with(&digits[..digits.len().min(16)]), "{text}");
        let (found, wanted): (f64, f64) = (text.trim().parse().unwrap(), digits.parse().unwrap());
        assert!((found / wanted - 1.0).abs() < 1e-14, "{text}");
    }
}

#[test]
fn a_histogram_is_sorted_by_value() {
    assert_eq!(
        measure("wythoff --max 8", "histogram of G - y where x == 1"),
        json!([[-2, 3], [1, 6]])
    );
    assert_eq!(
        measure("wythoff --max 2 --slice x=0", "histogram of 1e6 - y / 2"),
        json!([[999_999, 1], [999_999.5, 1], [1_000_000, 1]])
    );
}

#[test]
fn positions_that_do_not_exist_or_lack_a_look_up_are_left_out() {
    let folder = Folder::new();
    folder.write("half.game", "heaps x, y\nonly x <= y\nmove x -= 1");
    for values in ["grundy", "outcome"] {
        let json = folder.json(&format!(
            "measure half.game --max 9 --values {values} 'count where P(x + 1, y) or N(x + 1, y)'"
        ));
        assert_eq!((&json["value"], &json["skipped"]), (&json!(45), &json!(10)));
    }
}

#[test]
fn a_measure_that_the_table_cannot_answer_is_refused() {
    let folder = Folder::new();
    folder.refuses("measure wythoff --max 1e5 --values p-list count", "where P");
    folder.refuses(
        "measure wythoff --max 9 --values outcome 'sum of G'",
        "--values grundy",
    );
    folder.refuses(
        "measure wythoff --max 999 --memory 16M 'histogram of 1000 * x + y + 1e6'",
        "the histogram",
    );
}

#[test]
fn a_p_list_of_a_small_board_answers_for_its_n_positions() {
    assert_eq!(
        measure(
            "subtraction -p set=2 --max 20 --values p-list",
            "count where N"
        ),
        10
    );
    let folder = Folder::new();
    folder.write(
        "half.game",
        "heaps x, y, z\nonly x <= y\nlower 1 of [x, y, z]",
    );
    for board in ["half.game --max 20", "half.game --max 2,3,2500 --slice y=2"] {
        for question in [
            "measure B 'histogram of x + z where N'",
            "export B --where 'N or x == 1'",
            "check B --claim 'N implies x + y + z > 0' --json",
        ] {
            let ask =
                |values| folder.ok(&question.replace('B', &format!("{board} --values {values}")));
            assert!(ask("p-list") == ask("outcome"), "{board}: {question}");
        }
    }
}

#[test]
fn skipped_positions_are_never_silenced() {
    let folder = Folder::new();
    let warning = "skipped for want of a value: 10 of the positions\n";
    let ran = folder
        .run("measure wythoff --max 9 'sum of G(x + 1, y)' --quiet")
        .exits(0);
    assert_eq!(ran.stderr, warning);
    for command in ["export", "export -o a.csv", "plot -o a.png"] {
        let line = format!("{command} wythoff --max 9 --where 'G(x + 1, y) > 0' --quiet");
        assert_eq!(folder.run(&line).exits(0).stderr, warning);
        assert_eq!(folder.json(&line)["skipped"], 10);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_large_histogram_keeps_to_the_memory() {
    let folder = Folder::new();
    let line = "measure wythoff --max 449 --values outcome --memory 32M --threads 4";
    for form in ["", "--json"] {
        assert!(
            folder.peak_memory(&format!("{line} 'histogram of -1000 * x - y' {form}"), 0) <= 32
        );
    }
    folder.refuses(
        &format!("{line} 'histogram of 2 ** 9000 + 1000 * x + y'"),
        "the histogram",
    );
}
