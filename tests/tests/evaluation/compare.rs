use contract_core::cli::Finding;
use serde_json::{Value, json};

use crate::support::{Dir, assert_says, lines, run, sample, with};

fn good() -> Value {
    with(sample("first-time"), "case", Value::Null)
}

fn bad() -> Value {
    sample("never-valid")
}

/// So many good runs, and then so many of the other.
fn runs(good_ones: usize, others: usize, other: Value) -> Vec<Value> {
    [vec![good(); good_ones], vec![other; others]].concat()
}

/// Gives the runs to cases, `repeats` to each.
fn of_cases(runs: Vec<Value>, repeats: usize, pinned: bool) -> Vec<Value> {
    let case = |index| json!({ "id": format!("c{}", index / repeats), "repeat": index % repeats + 1, "fingerprint": "f", "pinned": pinned });
    runs.into_iter().enumerate().map(|(index, run)| with(run, "case", case(index))).collect()
}

fn compare(old: Vec<Value>, new: Vec<Value>, more: &[&str]) -> Finding {
    let dir = Dir::new();
    run(&[&["compare", &*dir.file("old", lines(old)), &*dir.file("new", lines(new))], more].concat()).unwrap()
}

#[test]
fn unpaired_runs_get_fisher_s_test() {
    // 9 of 10 against 3 of 10: (C(8,7)·C(12,3) + C(8,8)·C(12,2)) / C(20,10) = 1826 / 184756.
    let finding = compare(runs(9, 1, bad()), runs(3, 7, bad()), &[]);
    assert!(!finding.passed());
    assert_says(&finding, "final_acceptance 90.0% 9 / 10 30.0% 3 / 10 0.0099 WORSE");
    assert_says(&finding, "Unpaired: 10 runs against 10, by Fisher's exact test");
}

#[test]
fn the_same_cases_get_mcnemar_s_test() {
    // Seven cases broke and none was mended: 1 / 2^7. Unpaired, the same counts are within chance.
    let (old, new) = (runs(25, 25, bad()), runs(18, 32, bad()));
    assert_says(compare(old.clone(), new.clone(), &[]), "within chance");
    let finding = compare(of_cases(old, 1, false), of_cases(new, 1, false), &[]);
    assert!(!finding.passed());
    assert_says(&finding, "final_acceptance fell beyond chance (p 0.0078): 50.0% before, 36.0% now");
    assert_says(&finding, "Paired by id: 50 cases");
}

#[test]
fn repeats_are_tested_within_their_case() {
    // Two cases went from 3 of 3 to 0 of 3: (1 / C(6,3))^2.
    let finding = compare(of_cases(runs(9, 0, bad()), 3, false), of_cases(runs(3, 6, bad()), 3, false), &[]);
    assert_says(finding, "9 / 9 33.3% 3 / 9 0.0025 WORSE");
}

#[test]
fn repeats_of_unshared_cases_count_once() {
    let rename = |mut run: Value| {
        run["case"]["id"] = "other".into();
        run
    };
    let new = of_cases(runs(0, 30, bad()), 30, false).into_iter().map(rename).collect();
    let finding = compare(of_cases(runs(30, 0, bad()), 30, false), new, &[]);
    assert_says(&finding, "0.5000 too few changes to tell");
}

#[test]
fn a_small_fall_and_any_rise_pass() {
    compare(runs(95, 5, bad()), runs(92, 8, bad()), &[]).assert_passed();
    compare(runs(50, 50, bad()), runs(100, 0, bad()), &[]).assert_passed();
}

#[test]
fn a_rising_repair_rate_fails_though_as_much_is_accepted() {
    for repaired in ["fenced", "truncated"] {
        let finding = compare(runs(98, 2, sample(repaired)), runs(75, 25, sample(repaired)), &[]);
        assert_says(&finding, "repaired_acceptance rose beyond chance");
        assert_says(&finding, "final_acceptance 100.0% 100 / 100 100.0% 100 / 100\n");
    }
}

#[test]
fn an_ignored_rate_is_not_tested() {
    let (old, new) = (runs(0, 40, sample("provider-refusal")), runs(0, 40, sample("safety-block")));
    assert!(!compare(old.clone(), new.clone(), &[]).passed());
    compare(old, new, &["--ignore", "policy-block"]).assert_passed();
}

#[test]
fn floors_and_ceilings_hold_to_the_run() {
    let judged = |flag, limit| compare(runs(57, 43, bad()), runs(57, 43, bad()), &[flag, limit]);
    judged("--floor", "final_acceptance=57%").assert_passed();
    judged("--ceiling", "other-failure=0.43").assert_passed();
    assert_says(judged("--floor", "final_acceptance=0.58"), "57.0% (57 / 100), under its floor of 0.58");
    assert!(!judged("--ceiling", "other_failure=42%").passed());
    assert_says(judged("--floor", "expectations_met=0.5"), "expectations_met is a rate of nothing");
    for wrong in ["schema=90", "schema", "speed=0.5", "schema=NaN"] {
        assert_says(run(&["compare", "a", "b", "--floor", wrong]).unwrap_err(), "invalid value");
    }
}

#[test]
fn one_pinned_case_is_enough() {
    let pinned = |good, failed, repeats| of_cases(runs(good, failed, bad()), repeats, true);
    assert_says(
        compare(pinned(20, 0, 1), pinned(19, 1, 1), &[]),
        "pinned case `c19` passed 1 / 1 runs before, and 0 / 1 now",
    );
    assert_says(
        compare(pinned(20, 0, 1), pinned(19, 0, 1), &[]),
        "pinned case `c19` passed before, and was not run",
    );
    assert!(!compare(pinned(3, 0, 3), pinned(2, 1, 3), &[]).passed());
    assert!(!compare(pinned(1, 2, 3), pinned(0, 3, 3), &[]).passed());
    compare(pinned(2, 1, 3), pinned(1, 2, 3), &[]).assert_passed();
    compare(pinned(19, 1, 1), pinned(19, 1, 1), &[]).assert_passed();
}

#[test]
fn no_records_are_no_pass() {
    let dir = Dir::new();
    let error = run(&["compare", &dir.file("old", lines([good()])), &dir.file("new", "\n")]).unwrap_err();
    assert_says(error, "new holds no records");
}

#[test]
fn false_alarms_stay_under_alpha() {
    let troubles =
        ["fenced", "truncated", "never-valid", "review", "safety-block", "error-variant"].map(sample);
    let (good, mut rng) = (good(), fastrand::Rng::with_seed(3));
    let difficulties: Vec<f64> = (0..25).map(|_| rng.f64()).collect();
    let mut evaluation = || {
        let mut run =
            |difficulty| if rng.f64() < difficulty { &troubles[rng.usize(..troubles.len())] } else { &good };
        of_cases(
            difficulties.iter().flat_map(|&case| [run(case).clone(), run(case).clone()]).collect(),
            2,
            false,
        )
    };
    let alarms =
        (0..100).filter(|_| !compare(evaluation(), evaluation(), &["--alpha", "0.2"]).passed()).count();
    assert!((1..=20).contains(&alarms), "{alarms} of 100");
}
