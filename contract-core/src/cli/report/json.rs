//! The report for programs.

use serde_json::{Map, Value, json};

use super::Content;
use crate::cli::words::terminal_json;
use crate::metrics::{Figures, Measure, Prices, Problem};

pub(super) fn render(content: &Content) -> String {
    let of_split = |of| figures(of, &content.prices, 10);
    let splits =
        content.metrics.splits().map(|(split, of)| json!({ "split": split, "figures": of_split(of) }));
    let report = json!({
        "format": 1,
        "total": figures(&content.total, &content.prices, usize::MAX),
        "splits": splits.collect::<Value>(),
        "other_splits": content.metrics.other_splits().map(of_split),
        "warnings": content.warnings,
    });
    terminal_json(&format!("{report:#}"))
}

fn figures(figures: &Figures, prices: &Prices, most_names: usize) -> Value {
    let rates = Measure::ALL.iter().map(|&measure| {
        let rate = figures.rate(measure);
        let interval = rate.interval().map(|ends| [*ends.start(), *ends.end()]);
        (
            measure.name(),
            json!({ "count": rate.count(), "of": rate.of(), "rate": rate.value(), "interval": interval }),
        )
    });
    let counts = |problem| {
        let counts = figures.counts(problem);
        json!({ "total": counts.total(), "by_name": counts.ranked().into_iter().take(most_names).collect::<Value>() })
    };
    let ms = |percent| figures.latency(percent).map(|time| time.as_millis() as u64);
    json!({
        "runs": figures.runs(),
        "attempts": figures.attempts(),
        "rates": rates.collect::<Value>(),
        "failures": figures.failures().map(|(kind, runs)| (kind.to_string(), runs.into())).collect::<Map<_, _>>(),
        "parse_failures": counts(Problem::Syntax),
        "missing_fields": counts(Problem::MissingField),
        "invalid_enum_values": counts(Problem::InvalidEnum),
        "unexpected_properties": counts(Problem::UnexpectedProperty),
        "other_schema_violations": counts(Problem::Constraint),
        "failures_by_rule": counts(Problem::Rule),
        "latency_ms": { "median": ms(50), "p95": ms(95) },
        "usage": figures.usage(),
        "replies_without_usage": figures.replies_without_usage(),
        "cost": figures.cost(prices),
        "per_accepted_output": {
            "attempts": figures.attempts_per_accepted(),
            "tokens": figures.tokens_per_accepted(),
            "cost": figures.cost_per_accepted(prices),
        },
    })
}
