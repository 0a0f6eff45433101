use serde_json::{Value, json};

use crate::support::{Dir, RUNS, assert_says, lines, read, run, sample, with};

#[test]
fn the_table_has_the_figures() {
    let dir = Dir::new();
    let table = run(&["report", &dir.file("runs", RUNS), "--price", "1000,5000"]).unwrap();
    for line in [
        "16 runs, 20 requests",
        "completion 73.3% 11 / 15 48.0–89.1%",
        "final_acceptance 37.5% 6 / 16",
        "median latency 800 ms",
        "95th-percentile latency 1.60 s",
        "attempts per accepted output 3.33",
        "tokens per accepted output 360",
        "cost per accepted output 0.600",
        "Missing fields\n 2 $.items[].sku\n 1 $.summary",
        "Failures by rule\n 2 url_within",
        "Triage version 2, small on openai-chat, task inbox, prompt p1 4 100.0% 66.7% 100.0% 50.0% 0.0% 0.0% 1.40 s",
    ] {
        assert_says(&table, line);
    }
    assert_eq!(table.warnings(), ["1 reply came without a token count, so tokens and cost are too low"]);
}

#[test]
fn the_json_has_them_too_and_files_are_counted_together() {
    let dir = Dir::new();
    let (first, second) = RUNS.split_at(RUNS.find('\n').unwrap() + 1);
    let halves =
        run(&["report", "--json", &dir.file("a", first), &dir.file("b", second)]).unwrap().to_string();
    assert_eq!(halves, run(&["report", "--json", &dir.file("runs", RUNS)]).unwrap().to_string());

    let report: Value = halves.parse().unwrap();
    let total = &report["total"];
    assert_eq!(
        (&total["rates"]["final_acceptance"]["rate"], &total["rates"]["parse"]["of"]),
        (&json!(0.375), &json!(11))
    );
    assert_eq!(total["invalid_enum_values"], json!({ "total": 2, "by_name": { "$.priority": 2 } }));
    assert_eq!(total["latency_ms"], json!({ "median": 800, "p95": 1600 }));
    let nothing = json!({ "count": 0, "of": 0, "rate": null, "interval": null });
    assert_eq!(report["splits"][1]["figures"]["rates"]["expectations_met"], nothing);
}

#[test]
fn a_model_without_a_price_is_named_and_not_taken_as_free() {
    let dir = Dir::new();
    let table = run(&["report", &dir.file("runs", RUNS), "--price", "small=1,2"]).unwrap();
    assert_says(&table, "cost per accepted output n/a");
    assert_says(&table.warnings()[0], "model `large` has no price");
    assert!(run(&["report", &dir.path("runs"), "--price", "NaN,1"]).is_err());
}

#[test]
fn an_empty_file_gives_rates_of_nothing() {
    let dir = Dir::new();
    let table = run(&["report", &dir.file("empty", ""), "--html", &dir.path("page")]).unwrap();
    assert_says(&table, "final_acceptance n/a 0 / 0");
    assert_says(read(dir.path("page")), "nothing to measure");
}

#[test]
fn text_from_records_stays_text_in_the_page_and_the_terminal() {
    const TRAP: &str = "</pre>\"><script>alert(1)</script>\u{1b}[2J\u{9b}\u{202e}";
    let mut record = with(sample("never-valid"), "trace_id", TRAP);
    (record["task"], record["model"]["name"], record["attempts"][1]["text"]) =
        (TRAP.into(), TRAP.into(), TRAP.into());
    for key in ["path", "field", "code", "message"] {
        record["attempts"][1]["failure"]["violations"][0][key] = TRAP.into();
        record["failure"]["violations"][0][key] = TRAP.into();
    }
    let dir = Dir::new();
    let file = dir.file("runs", lines([record, sample("first-time")]));
    let table = run(&["report", &file, "--html", &dir.path("page")]).unwrap().to_string();
    let (json, page) = (run(&["report", &file, "--json"]).unwrap().to_string(), read(dir.path("page")));

    for output in [&table, &json, &page] {
        assert!(
            output.contains("alert(1)") && !output.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{output}"
        );
    }
    assert_eq!(json.parse::<Value>().unwrap()["splits"][1]["split"]["task"], TRAP);
    assert_says(&page, "<pre>&lt;/pre&gt;&quot;&gt;&lt;script&gt;alert(1)&lt;/script&gt;");
    for fetches in ["<script", "<link", "<img", "src=", "href=", "url(", "@import"] {
        assert!(!page.contains(fetches), "{fetches}");
    }
}

#[test]
fn the_page_marks_what_is_at_fault_and_survives_any_span() {
    let mut record = sample("never-valid");
    record["attempts"][1]["text"] = r#"{"é":"HIGH"}"#.into();
    for (index, [start, end]) in [[6, 12], [3, 4], [90, 2]].into_iter().enumerate() {
        record["attempts"][1]["failure"]["violations"][index]["span"] = json!({ "start": start, "end": end });
    }
    let dir = Dir::new();
    let file = dir.file("runs", lines(vec![with(record, "latency_ms", u64::MAX); 130]) + RUNS);
    run(&["report", &file, "--html", &dir.path("page")]).unwrap().assert_passed();
    let page = read(dir.path("page"));
    assert_says(&page, "&quot;é&quot;:<mark>&quot;HIGH&quot;</mark>}");
    assert_says(
        &page,
        "138 runs ended without a valid value, or not as the case expects. These are the first 100.",
    );
}

#[test]
fn the_page_never_replaces_its_records() {
    let dir = Dir::new();
    let file = dir.file("runs", RUNS);
    assert_says(run(&["report", &file, "--html", &dir.path("./runs")]).unwrap_err(), "a file of its own");
    assert_eq!(read(file), RUNS);
}
