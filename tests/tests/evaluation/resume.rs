//! `eval` on a record file that is already there.

use contract_tests::envelopes::error;
use contract_tests::server::Server;
use serde_json::{Value, json};

use crate::support::*;

/// A finished evaluation.
struct Finished {
    dir: Dir,
    server: Server,
    cases: String,
    out: String,
    text: String,
}

fn finished(cases: impl IntoIterator<Item = Value>) -> Finished {
    let (dir, server) = (Dir::new(), good_model());
    let (cases, out) = (dir.file("cases", lines(cases)), dir.path("out"));
    eval(&server, &cases, &out, &["--concurrency", "1"]).unwrap().assert_passed();
    let text = read(&out);
    Finished { dir, server, cases, out, text }
}

impl Finished {
    /// How many requests it takes to go on.
    fn resume(&self, more: &[&str]) -> usize {
        let before = self.server.request_count();
        eval(&self.server, &self.cases, &self.out, more).unwrap().assert_passed();
        self.server.request_count() - before
    }

    #[track_caller]
    fn assert_refuses(&self, more: &[&str], cause: &str) {
        let before = (self.server.request_count(), read(&self.out));
        assert_says(eval(&self.server, &self.cases, &self.out, more).unwrap_err(), cause);
        assert_eq!((self.server.request_count(), read(&self.out)), before);
    }
}

#[test]
fn only_what_is_missing_is_run() {
    let done = finished((1..=3).map(case));
    assert_eq!((done.resume(&[]), read(&done.out)), (0, done.text.clone()));
    assert_eq!(done.resume(&["--repeats", "3"]), 6);
    assert_eq!(done.resume(&["--repeats", "2"]), 0);
}

#[test]
fn a_file_cut_anywhere_costs_only_the_runs_that_it_lacks() {
    let done = finished((1..=3).map(case));
    let ends: Vec<_> = done.text.match_indices('\n').map(|(end, _)| end).collect();
    for cut in [0, 1, 5, 200].into_iter().chain(ends.iter().flat_map(|end| [end - 1, *end, end + 1])) {
        done.dir.file("out", &done.text[..cut]);
        let whole = ends.iter().filter(|&&end| end <= cut).count();
        assert_eq!(done.resume(&[]), 3 - whole, "cut at {cut}");
        let text = read(&done.out);
        assert_eq!(records(&text).len(), 3);
        assert!(text.lines().take(whole).eq(done.text.lines().take(whole)));
    }
}

#[test]
fn a_file_that_an_editor_saved_is_not_corrupted() {
    let done = finished((1..=3).map(case));
    let two = done.text.lines().take(2).map(|line| format!("{line}\r\n")).collect::<String>();
    for saved in [
        utf16(&two, u16::to_le_bytes),
        utf16(&two, u16::to_be_bytes),
        format!("\u{feff}{two}").into(),
        two.into(),
    ] {
        done.dir.file("out", saved);
        assert_eq!((done.resume(&[]), records(&read(&done.out)).len()), (1, 3));
    }
}

#[test]
fn cases_without_ids_may_be_moved_doubled_added_and_respelled() {
    let done = finished([case(1), case(2), case(2)]);
    let respelled = json!({ "context": { "text": "Charged twice.", "id": "T-0001" }, "prompt": "Triage <T-0001>", "note": "new" });
    done.dir.file("cases", lines([case(9), case(2), respelled, case(2), case(2)]));
    assert_eq!((done.resume(&[]), done.resume(&[])), (2, 0));
    let mut ids: Vec<_> =
        records(&read(&done.out)).into_iter().map(|record| record.case.unwrap().id).collect();
    ids.sort();
    assert_eq!(ids, ["#1", "#2", "#3", "#5", "#6"]);
}

#[test]
fn records_of_other_settings_or_another_contract_are_refused() {
    let done = finished([case(1)]);
    done.assert_refuses(&["--model", "large"], "its model is `small`, not `large`");
    done.assert_refuses(&["--temperature", "1"], "its temperature is unset, not `1`");
    done.assert_refuses(&["--max-output-tokens", "9"], "its output budget");
    done.assert_refuses(&["--prompt-version", "2"], "its prompt version");
    done.assert_refuses(&["--system", &done.dir.file("system", "Be brief.")], "has changed");
    for (old, new) in
        [("schema_fingerprint\":\"", "schema fingerprint"), ("rules_fingerprint\":\"", "rules fingerprint")]
    {
        done.dir.file("out", done.text.replace(old, &format!("{old}0")));
        done.assert_refuses(&[], new);
    }
    done.dir.file("out", lines([sample("fenced")]));
    done.assert_refuses(&[], "not from `eval`");
}

#[test]
fn records_of_a_changed_case_are_refused() {
    for original in [case(1), with(case(1), "id", "a")] {
        let done = finished([original.clone()]);
        let context = json!({ "id": "T-0001", "text": "Other words." });
        for (key, value) in [
            ("prompt", json!("Triage <T-0001>!")),
            ("context", context),
            ("expect", json!({ "role": "refusal" })),
        ] {
            done.dir.file("cases", lines([with(original.clone(), key, value)]));
            done.assert_refuses(&[], "has changed or gone");
        }
    }
}

#[test]
fn another_file_that_is_named_by_mistake_is_left_alone() {
    let done = finished([case(1)]);
    for content in [&*read(&done.cases), "notes", r#"{"draft": "#] {
        done.dir.file("out", content);
        done.assert_refuses(&[], "out:1: not a record");
        done.assert_refuses(&["--skip-bad-lines"], "out:1: not a record");
    }
}

#[test]
fn cases_that_the_server_always_fails_on_do_not_hold_up_the_rest() {
    let server = Server::start(|_, request| match &*ticket_in(request) {
        ticket if ticket <= "T-0009" => error(500, "server_error").into(),
        ticket => reply(triaged(ticket)),
    });
    let dir = Dir::new();
    let (cases, out) = (dir.file("cases", lines((1..=12).map(case))), dir.path("out"));
    for answered in [0, 0, 3] {
        let stopped = eval(&server, &cases, &out, &["--concurrency", "1"]).unwrap_err();
        assert_says(stopped, &format!("has replies for {answered} of 12 runs"));
    }
}

#[test]
fn a_prompt_that_the_server_refused_may_be_mended() {
    let server = Server::start(|_, request| match request.body.to_string().contains("too long") {
        true => error(400, "context_length_exceeded").into(),
        false => reply(triaged(&ticket_in(request))),
    });
    let dir = Dir::new();
    let evaluate =
        |second| eval(&server, &dir.file("cases", lines([case(1), second])), &dir.path("out"), &[]);
    assert_says(evaluate(with(case(2), "prompt", "too long")).unwrap(), "1 passed, 1 failed");
    assert_says(evaluate(case(2)).unwrap(), "1 of them from before: 2 passed");
}

#[cfg(unix)]
#[test]
fn a_new_record_file_is_for_its_owner_alone() {
    use std::os::unix::fs::PermissionsExt;
    let done = finished([case(1)]);
    assert_eq!(std::fs::metadata(&done.out).unwrap().permissions().mode() & 0o077, 0);
}
