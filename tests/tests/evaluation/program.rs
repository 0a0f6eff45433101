//! The example program as a process: streams, exit codes and signals.

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use contract_tests::server::{Act, Server};

use crate::support::*;

fn program(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_contracts-under-test"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The exit code, standard output and standard error.
fn ending(child: Child) -> (Option<i32>, String, String) {
    let output = child.wait_with_output().unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn fed(command: &mut Command, input: &str) -> (Option<i32>, String, String) {
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    ending(child)
}

fn wait_until(condition: impl Fn() -> bool) {
    let met = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        condition()
    });
    assert!(met, "waited a minute in vain");
}

#[test]
fn exit_codes_and_streams() {
    let dir = Dir::new();
    let context = dir.file("context", case(1)["context"].to_string());
    let check = |reply: &str| fed(&mut program(&["check", "triage", "-", "--context", &context]), reply);
    assert_eq!(check(&triaged("T-0001").to_string()), (Some(0), "valid: success\n".into(), String::new()));
    let (code, out, err) = check("{}");
    assert_eq!((code, out.starts_with("schema failure"), &*err), (Some(1), true, ""));

    for (arguments, cause) in [
        (&["report", &*dir.path("absent")][..], "absent: "),
        (&["report", &*dir.path("")], "cannot read"),
        (&["compare", "-", "-"], "only one file can be `-`"),
        (&["report"], "Usage"),
        (&[], "Contracts: triage, invoice"),
    ] {
        let (code, out, err) = fed(&mut program(arguments), "");
        assert_eq!((code, &*out), (Some(2), ""));
        assert_says(err, cause);
    }
}

#[test]
fn warnings_and_progress_stay_out_of_the_results() {
    let (code, out, err) = fed(&mut program(&["report", "-", "--json"]), &format!("{RUNS}{{\"format\""));
    assert_eq!((code, out.parse::<serde_json::Value>().is_ok()), (Some(0), true));
    assert_says(err, "warning: standard input:17: the last line is torn");

    let (dir, server) = (Dir::new(), good_model());
    let (code, out, err) =
        fed(&mut program(&eval_arguments(&server, "-", &dir.path("out"), &[])), &lines([case(1)]));
    assert_eq!((code, &*err), (Some(0), "[1/1] #1: passed\n"));
    assert_says(out, "1 passed, 0 failed");
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let dir = Dir::new();
    let baseline = dir.file("runs", RUNS);
    for (floor, code) in [("parse=0", 0), ("parse=1", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = fed(program(&["compare", &baseline, "-", "--floor", floor]).stdout(writer), RUNS);
        assert_eq!((ended.0, &*ended.2), (Some(code), ""));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let (code, _, err) =
        fed(program(&["schema", "triage"]).stdout(std::fs::File::create("/dev/full").unwrap()), "");
    assert_eq!(code, Some(2));
    assert_says(err, "cannot write to standard output");
}

#[test]
fn a_kill_loses_only_the_runs_under_way_and_two_evaluations_do_not_share_a_file() {
    let server = Server::start(|number, request| {
        if (5..8).contains(&number) { Act::Stall } else { reply(triaged(&ticket_in(request))) }
    });
    let dir = Dir::new();
    let (cases, out) = (dir.file("cases", lines((1..=12).map(case))), dir.path("out"));
    let mut child = program(&eval_arguments(&server, &cases, &out, &["--concurrency", "3"])).spawn().unwrap();
    wait_until(|| server.request_count() >= 8);
    assert_says(eval(&server, &cases, &out, &[]).unwrap_err(), "another `eval` is writing to it");
    child.kill().unwrap();
    child.wait().unwrap();
    // Three stalled, and no fourth was begun.
    assert_eq!((server.request_count(), records(&read(&out)).len()), (8, 5));

    assert_says(eval(&server, &cases, &out, &[]).unwrap(), "5 of them from before: 12 passed");
    assert_eq!((server.request_count(), records(&read(&out)).len()), (8 + 7, 12));
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_sigterm_keep_the_run_under_way() {
    ["INT", "TERM"].into_iter().for_each(keeps_the_run_under_way);
}

#[cfg(unix)]
fn keeps_the_run_under_way(signal: &str) {
    use std::io::{BufRead, BufReader};

    let ((arrive, arrived), (release, released)) = (mpsc::channel(), mpsc::channel());
    let released = Mutex::new(released);
    let server = Server::start(move |_, request| {
        arrive.send(()).unwrap();
        released.lock().unwrap().recv().unwrap_or(());
        reply(triaged(&ticket_in(request)))
    });
    let dir = Dir::new();
    let (cases, out) = (dir.file("cases", lines((1..=5).map(case))), dir.path("out"));
    let mut child = program(&eval_arguments(&server, &cases, &out, &["--concurrency", "1"])).spawn().unwrap();
    arrived.recv().unwrap();
    assert!(
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -{signal} {}", child.id()))
            .status()
            .unwrap()
            .success()
    );
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_says(messages.next().unwrap(), "Stopping");
    release.send(()).unwrap();

    assert_says(messages.last().unwrap(), "has replies for 1 of 5 runs");
    assert_eq!((ending(child).0, server.request_count(), records(&read(out)).len()), (Some(2), 1, 1));
}
