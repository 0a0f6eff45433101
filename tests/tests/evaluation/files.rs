//! Files as people save them.

use crate::support::*;

fn variants(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let texts =
        [format!("\u{feff}{text}"), format!("\n \n{}", text.replace('\n', "\n\t\n")), text.trim_end().into()];
    let wide = [utf16(&crlf, u16::to_le_bytes), utf16(text, u16::to_be_bytes)];
    texts.into_iter().chain([crlf]).map(String::into_bytes).chain(wide).collect()
}

#[test]
fn records_read_the_same_however_they_were_saved() {
    let dir = Dir::new();
    let clean = run(&["report", &dir.file("runs", RUNS), "--json"]).unwrap().to_string();
    for variant in variants(RUNS).into_iter().chain([RUNS.replace("\n{", "\n\u{feff}{").into()]) {
        assert_eq!(run(&["report", &dir.file("runs", variant), "--json"]).unwrap().to_string(), clean);
    }
}

#[test]
fn so_do_cases_replies_contexts_and_snapshots() {
    let (dir, server) = (Dir::new(), good_model());
    for variant in variants(&lines([with(case(1), "note", "é 日本"), case(2)])) {
        eval(&server, &dir.file("cases", variant), &dir.path("records"), &[]).unwrap().assert_passed();
    }
    assert_eq!(server.request_count(), 2);

    let [replies, contexts] =
        [triaged("T-0001"), case(1)["context"].take()].map(|json| variants(&format!("{json:#}\n")));
    for (reply, context) in replies.into_iter().zip(contexts) {
        run(&["check", "triage", &dir.file("reply", reply), "--context", &dir.file("context", context)])
            .unwrap()
            .assert_passed();
    }

    run(&["snapshot", &dir.path("")]).unwrap().assert_passed();
    for variant in variants(&read(dir.path("triage.contract.json"))) {
        dir.file("triage.contract.json", variant);
        assert_says(run(&["diff", &dir.path("")]).unwrap(), "triage: unchanged");
    }
}

#[test]
fn a_bad_line_is_named_with_its_file_and_number() {
    let (dir, good) = (Dir::new(), sample("first-time").to_string());
    let later_format = r#"{"attempts":7,"format":2}"#;
    for (bad, cause) in [
        (&b"not json"[..], "(column 2)"),
        (b"[", "found a list"),
        (b"// a note", "a comment is not JSON"),
        (br#"{"format":1}"#, "missing field `trace_id`"),
        (&good.as_bytes()[..40], "ends early"),
        (later_format.as_bytes(), "format 2 is unknown"),
        (b"{\"trace_id\":\"caf\xe9\"}", "neither UTF-8 nor UTF-16"),
    ] {
        let file = dir.file("runs", [good.as_bytes(), b"\r\n\n", bad, b"\n", good.as_bytes()].concat());
        let error = run(&["report", &file]).unwrap_err();
        assert_says(&error, &format!("{file}:3: not a record"));
        assert_says(&error, cause);

        let skipped = run(&["report", &file, "--skip-bad-lines"]).unwrap();
        assert_says(&skipped, "2 runs");
        assert_says(&skipped.warnings()[0], &format!("{file}:3"));
    }
    // A last line that is whole is not torn.
    assert!(run(&["report", &dir.file("runs", format!("{good}\n{later_format}"))]).is_err());
}

#[test]
fn every_command_goes_past_a_line_that_a_crash_tore_when_asked() {
    let (dir, server) = (Dir::new(), good_model());
    let (cases, out) = (dir.file("cases", lines((1..=3).map(case))), dir.path("out"));
    eval(&server, &cases, &out, &[]).unwrap().assert_passed();
    let text = read(&out);
    let [first, second, third] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    let kept = format!("{first}\n{}\n{second}\n", &second[..40]);
    dir.file("out", format!("{kept}{}", &third[..40]));

    for command in [
        vec!["report", &out],
        vec!["compare", &out, &out],
        vec!["replay", "triage", &out, "--cases", &cases],
        eval_arguments(&server, &cases, &out, &[]),
    ] {
        let stopped = run(&command).unwrap_err();
        assert_says(&stopped, &format!("{out}:2: not a record"));
        assert_says(&stopped, "give --skip-bad-lines");
        let finding = run(&[&command[..], &["--skip-bad-lines"]].concat()).unwrap();
        assert_says(finding.warnings().join("\n"), &format!("{out}:2: not a record"));
        finding.assert_passed();
    }
    assert_eq!((server.request_count(), records(read(&out).strip_prefix(&kept).unwrap()).len()), (4, 1));
}

#[test]
fn a_last_line_that_is_torn_anywhere_loses_only_itself() {
    let (dir, good) = (Dir::new(), sample("first-time"));
    let mut last = with(sample("fenced"), "task", "é😀\u{1}");
    (last["model"]["temperature"], last["output"]) =
        (0.5.into(), serde_json::json!({ "value": [-1.5e-7, true, null] }));
    let text = format!("{good}\n{last}");
    let (narrow, wide) = (text.as_bytes(), utf16(&text, u16::to_le_bytes));
    let start = good.to_string().len() + 2;
    let torn = (start..narrow.len()).map(|end| narrow[..end].to_vec());
    let torn = torn.chain((2 * start + 2..wide.len()).step_by(3).map(|end| wide[..end].to_vec()));
    for bytes in torn.chain([[&narrow[..start + 9], &[0; 50]].concat()]) {
        let file = dir.file("runs", &bytes);
        let report = run(&["report", &file])
            .unwrap_or_else(|error| panic!("{error}: {}", String::from_utf8_lossy(&bytes)));
        assert_says(&report, "1 run,");
        assert_says(&report.warnings()[0], &format!("{file}:2: the last line is torn"));
    }
}

#[test]
fn text_in_utf16_without_a_mark_is_not_sent_as_it_is() {
    let (dir, server) = (Dir::new(), good_model());
    let system = dir.file("system", &utf16("Be brief.", u16::to_le_bytes)[2..]);
    let refused =
        eval(&server, &dir.file("cases", lines([case(1)])), &dir.path("out"), &["--system", &system]);
    assert_says(refused.unwrap_err(), "neither UTF-8 nor UTF-16 with a byte-order mark");
}
