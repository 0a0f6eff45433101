//! Every figure of `runs.jsonl`, worked out from the file and not by the code under test.

use std::time::Duration;

use contract_core::metrics::{Measure, Price, Prices, Problem, Rate};
use contract_core::{FailureKind, Metrics, Record};

use crate::support::{RUNS, records, sample, with};

fn metrics() -> Metrics {
    records(RUNS).iter().collect()
}

fn record(name: &str) -> Record {
    Record::from_json(&sample(name).to_string()).unwrap()
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, within: f64) {
    assert!((found - wanted).abs() <= within, "{found} is not {wanted}");
}

#[test]
fn every_rate() {
    let wanted = [
        // `no-key` made no request. Not completed: truncated, fallback, provider-refusal, safety-block.
        (Measure::Completion, 11, 15),
        // Not parseable as written: fenced, never-valid.
        (Measure::Parse, 9, 11),
        // enum-case, schema-retry.
        (Measure::Schema, 7, 9),
        // reject-rule, review. The look-up's objection came after this gate.
        (Measure::Semantic, 5, 7),
        (Measure::FirstAttemptAcceptance, 1, 16),
        (Measure::MechanicalAcceptance, 2, 16),
        (Measure::RetryAcceptance, 3, 16),
        (Measure::RepairedAcceptance, 5, 16),
        (Measure::FinalAcceptance, 6, 16),
        (Measure::Abstention, 1, 16),
        (Measure::Refusal, 2, 16),
        (Measure::ErrorReply, 1, 16),
        (Measure::PolicyBlock, 2, 16),
        (Measure::HumanReview, 1, 16),
        // never-valid, look-up, no-key.
        (Measure::OtherFailure, 3, 16),
        (Measure::Truncation, 1, 16),
        (Measure::Fallback, 1, 16),
        (Measure::ExpectationsMet, 2, 3),
    ];
    let total = metrics().total();
    let found: Vec<_> =
        Measure::ALL.iter().map(|&of| (of, total.rate(of).count(), total.rate(of).of())).collect();
    assert_eq!(found, wanted);
}

#[test]
fn violations_by_field_and_rule() {
    let total = metrics().total();
    assert_eq!(total.counts(Problem::Syntax).ranked(), [("prose_before", 1)]);
    assert_eq!(total.counts(Problem::MissingField).ranked(), [("$.items[].sku", 2), ("$.summary", 1)]);
    assert_eq!(total.counts(Problem::InvalidEnum).ranked(), [("$.priority", 2)]);
    assert_eq!(total.counts(Problem::UnexpectedProperty).ranked(), [("$.approve", 1)]);
    assert_eq!(total.counts(Problem::Constraint).ranked(), [("$.confidence (maximum)", 1)]);
    // A rule that is named `required` is no missing field.
    assert_eq!(
        total.counts(Problem::Rule).ranked(),
        [("url_within at $.url", 2), ("account_exists at $.account", 1), ("required at $.total", 1)]
    );

    use FailureKind::*;
    let failures = [(Request, 1), (Refusal, 1), (Policy, 2), (Schema, 1), (Semantic, 1), (Review, 1)];
    assert_eq!(total.failures().collect::<Vec<_>>(), failures);
}

#[test]
fn attempts_latency_tokens_and_cost() {
    let total = metrics().total();
    assert_eq!((total.runs(), total.attempts()), (16, 20));
    assert_eq!(total.attempts_per_accepted(), Some(20.0 / 6.0));
    // The runs took 100, 200, … 1,600 ms.
    assert_eq!([50, 95].map(|percent| total.latency(percent).unwrap().as_millis()), [800, 1600]);

    // 18 replies of 100 + 20 tokens. A lost connection has none, and one reply did not say.
    assert_eq!(total.tokens_per_accepted(), Some(18.0 * 120.0 / 6.0));
    assert_eq!(total.replies_without_usage(), 1);
    let small = Prices::new().model("small", Price::per_million(1000.0, 5000.0).cached_input(100.0));
    assert_eq!(total.cost(&small), None);
    assert_eq!(total.unpriced_models(&small).collect::<Vec<_>>(), ["large"]);
    // small: 1,650 fresh, 50 cached and 340 written. large: 100 and 20.
    let cost = (1.65 + 0.005 + 1.7) + (1.0 + 1.0);
    let both = small.model("large", Price::per_million(10_000.0, 50_000.0));
    assert_near(total.cost_per_accepted(&both).unwrap(), cost / 6.0, 1e-12);
}

#[test]
fn splits_by_version_model_task_and_prompt() {
    let metrics = metrics();
    let splits: Vec<_> =
        metrics.splits().map(|(split, figures)| (split.to_string(), figures.runs())).collect();
    let name = |version| format!("Triage version {version}, small on openai-chat, task inbox, prompt p1");
    assert_eq!(splits, [(name(1), 12), (name(2), 4)]);
    assert_eq!(
        metrics.select(|split| split.version.as_deref() == Some("1")).rate(Measure::FinalAcceptance),
        Rate::new(6, 12)
    );

    let mut runs = [(); 4].map(|()| record("first-time"));
    (runs[1].model.name, runs[2].task, runs[3].prompt_version) = ("other".into(), None, Some("p2".into()));
    assert_eq!(Metrics::from_iter(&runs).splits().count(), 4);
}

#[test]
fn intervals_are_wilson_s() {
    for (count, of, low, high) in [(8, 10, 0.4902, 0.9433), (0, 20, 0.0, 0.1611), (20, 20, 0.8389, 1.0)] {
        let interval = Rate::new(count, of).interval().unwrap();
        assert_near(*interval.start(), low, 0.0001);
        assert_near(*interval.end(), high, 0.0001);
    }
}

#[test]
fn a_rate_of_nothing_is_not_zero_and_rounding_hides_nothing() {
    let total = Metrics::from_iter([&record("safety-block")]).total();
    let parse = total.rate(Measure::Parse);
    assert_eq!((parse.value(), parse.interval(), parse.to_string()), (None, None, "n/a".into()));
    assert_eq!((total.attempts_per_accepted(), total.tokens_per_accepted()), (None, None));
    assert_eq!(Metrics::new().total().latency(50), None);
    assert_eq!([1, 99_999].map(|count| Rate::new(count, 100_000).to_string()), ["<0.1%", ">99.9%"]);
}

#[test]
fn two_halves_that_crossed_a_process_boundary_merge_into_the_whole() {
    let runs = records(RUNS);
    for cut in 0..=runs.len() {
        let sent = serde_json::to_string(&Metrics::from_iter(&runs[..cut])).unwrap();
        let mut merged = Metrics::from_iter(&runs[cut..]);
        merged.merge(&serde_json::from_str(&sent).unwrap());
        assert_eq!(merged, metrics(), "cut at {cut}");
    }
}

#[test]
fn splits_past_the_limit_are_counted_together_in_any_order() {
    let mut runs: Vec<_> = (0..400).map(|_| record("schema-retry")).collect();
    (0..).zip(&mut runs).for_each(|(number, run)| run.task = Some((number % 300).to_string()));
    let whole = Metrics::from_iter(&runs);
    assert_eq!((whole.splits().count(), whole.total().runs()), (128, 400));

    fastrand::Rng::with_seed(1).shuffle(&mut runs);
    let mut merged = Metrics::from_iter(&runs[..170]);
    merged.merge(&Metrics::from_iter(&runs[170..]));
    assert_eq!(merged, whole);
}

#[test]
fn a_flood_of_names_takes_no_more_room_and_hides_no_frequent_one() {
    let (mut metrics, mut run) = (Metrics::new(), record("never-valid"));
    for number in 0..5000 {
        let name =
            if number >= 2000 && number % 10 == 0 { "$.approve".into() } else { format!("$.{number:x>500}") };
        run.attempts[1].failure.as_mut().unwrap().violations[1].field = name;
        metrics.add(&run);
    }
    let total = metrics.total();
    let counts = total.counts(Problem::UnexpectedProperty);
    assert_eq!((counts.total(), counts.ranked()[0].0), (5000, "$.approve"));
    assert!((295..=300).contains(&counts.get("$.approve")));
    assert!(serde_json::to_string(&metrics).unwrap().len() < 20_000);
}

#[test]
fn percentiles_are_times_that_were_seen_and_at_most_a_little_high() {
    let (mut rng, mut metrics, mut run) = (fastrand::Rng::with_seed(2), Metrics::new(), record("first-time"));
    let mut times: Vec<u64> = (0..5000).map(|_| rng.u64(..600_000) >> rng.u32(..12)).collect();
    for &time in &times {
        run.latency_ms = time;
        metrics.add(&run);
    }
    times.sort();
    for percent in [1, 50, 95, 100] {
        let (exact, found) =
            (times[percent * 50 - 1], metrics.total().latency(percent as u8).unwrap().as_millis() as u64);
        assert!(
            times.contains(&found) && (exact..=exact + exact / 128).contains(&found),
            "{found} for {exact}"
        );
    }
}

#[test]
fn absurd_numbers_do_not_overflow() {
    let mut run = with(sample("first-time"), "latency_ms", u64::MAX);
    run["attempts"][0]["usage"]["input_tokens"] = u64::MAX.into();
    let run = Record::from_json(&run.to_string()).unwrap();
    let total = Metrics::from_iter([&run, &run]).total();
    assert_eq!(
        (total.usage().unwrap().input_tokens, total.latency(50)),
        (u64::MAX, Some(Duration::from_millis(u64::MAX)))
    );
}
