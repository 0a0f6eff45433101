//! The commands, end to end on a real model. It is weak, so nothing is asserted of its judgement.

use crate::support::{Dir, EXAMPLE, assert_says, read, records, run};

#[test]
#[ignore = "needs llama.cpp at LLAMA_CPP_URL, serving LIVE_MODEL"]
fn evaluate_resume_report_replay_and_compare() {
    let [url, model] = ["LLAMA_CPP_URL", "LIVE_MODEL"].map(|name| std::env::var(name).expect(name));
    let (dir, url, system) = (Dir::new(), format!("{url}/v1"), format!("{EXAMPLE}/system.txt"));
    let some: String = read(format!("{EXAMPLE}/tickets.jsonl")).split_inclusive('\n').step_by(6).collect();
    let (cases, out) = (dir.file("cases", some), dir.path("out"));
    let model = ["--provider", "llama-cpp", "--model", &model, "--base-url", &url, "--concurrency", "1"];
    let eval = [
        &["eval", "triage", &cases, "--records", &out, "--system", &system, "--max-output-tokens", "200"],
        &model[..],
    ]
    .concat();

    assert_says(run(&eval).unwrap(), "5 runs");
    let first = read(&out);
    assert!(records(&first).iter().all(|record| record.attempts[0].usage.is_some()));
    assert_says(run(&eval).unwrap(), "5 of them from before");
    assert_eq!(read(&out), first);

    assert_says(run(&["report", &out, "--html", &dir.path("page")]).unwrap(), "5 runs");
    run(&["replay", "triage", &out, "--cases", &cases]).unwrap().assert_passed();
    run(&["compare", &out, &out]).unwrap().assert_passed();
}
