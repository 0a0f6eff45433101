//! The report for a terminal.

use super::{Content, heading, worst};
use crate::cli::words::{count, fraction, grouped, interval, or_nothing, row, table, time};
use crate::metrics::{Figures, Measure, Problem};

pub(super) fn render(content: &Content) -> String {
    let total = &content.total;
    let splits: Vec<_> = content.splits().collect();
    let mut title = format!("{}, {}", count(total.runs(), "run"), count(total.attempts(), "request"));
    if let [(only, _)] = &splits[..] {
        title = format!("{title}: {only}");
    }
    let spending = content.spending().map(|(label, figure)| row![label, figure]);
    let mut parts = vec![title + "\n", rates(total), table("lr", &spending)];

    let failures: Vec<_> = total.failures().map(|(kind, runs)| (kind.to_string(), runs)).collect();
    parts.extend(tally("Failed runs", &failures));
    parts.extend(Problem::ALL.iter().filter_map(|&problem| tally(heading(problem), &worst(total, problem))));
    parts.extend((splits.len() > 1).then(|| by_split(&splits)));
    parts.join("\n")
}

fn rates(figures: &Figures) -> String {
    let mut rows = Vec::new();
    for &measure in Measure::ALL {
        match measure {
            Measure::Completion => rows.push(row!["First attempts", "rate", "count", "95% interval"]),
            Measure::FirstAttemptAcceptance => rows.extend([Vec::new(), row!["Runs"]]),
            _ => {}
        }
        let rate = figures.rate(measure);
        rows.push(row![format!("  {measure}"), rate, fraction(rate), interval(rate)]);
    }
    table("lrrr", &rows)
}

fn tally(heading: &str, counts: &[(impl ToString, u64)]) -> Option<String> {
    let rows: Vec<_> = counts.iter().map(|(name, count)| row!["", grouped(*count), name]).collect();
    (!rows.is_empty()).then(|| format!("{heading}\n{}", table("lrl", &rows)))
}

fn by_split(splits: &[(String, &Figures)]) -> String {
    use Measure::*;
    let mut rows =
        vec![row!["Split", "runs", "completion", "parse", "schema", "semantic", "first", "final", "median"]];
    for (name, figures) in splits {
        let mut row = row![name, grouped(figures.runs())];
        let shown = [Completion, Parse, Schema, Semantic, FirstAttemptAcceptance, FinalAcceptance];
        row.extend(shown.map(|measure| figures.rate(measure).to_string()));
        row.push(or_nothing(figures.latency(50).map(time)));
        rows.push(row);
    }
    table("lrrrrrrrr", &rows)
}
