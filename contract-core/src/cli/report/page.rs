//! The report as one page, with no script and nothing to fetch. The template escapes all that it is given.

use std::time::Duration;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::failing::{FailingRuns, ShownAttempt};
use super::{Content, heading, worst};
use crate::cli::words::{amount, count, fraction, grouped, interval, or_nothing, time};
use crate::failure::escape_controls;
use crate::metrics::Measure::*;
use crate::metrics::{Figures, Measure, Problem, Rate};

pub(super) fn render(content: &Content) -> String {
    let total = &content.total;
    let splits: Vec<_> = content.splits().collect();
    let subject =
        if let [(only, _)] = &splits[..] { only.clone() } else { count(splits.len() as u64, "split") };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "Evaluation report: " (subject) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { "Evaluation report" }
                    p { (subject) " · " (count(total.runs(), "run")) " · " (count(total.attempts(), "request")) }
                }
                main {
                    @for warning in &content.warnings { p.warning { (escape_controls(warning)) } }
                    (headline(total))
                    .pair { (funnel(total)) (endings(total)) }
                    .pair { (problems(total)) (spending(content)) }
                    @if splits.len() > 1 { (by_split(&splits, content)) }
                    (failing(&content.failing))
                }
                footer { "Ranges are 95% Wilson intervals. Only a success is accepted: an abstention never is." }
            }
        }
    };
    page.into_string()
}

fn label(measure: Measure) -> &'static str {
    match measure {
        Completion => "Completion",
        Parse => "Parse",
        Schema => "Schema",
        Semantic => "Semantic",
        FirstAttemptAcceptance => "Accepted first time",
        MechanicalAcceptance => "Accepted by mechanical repair",
        RetryAcceptance => "Accepted by retry",
        RepairedAcceptance => "Accepted after a repair",
        FinalAcceptance => "Accepted in the end",
        Abstention => "Abstained",
        Refusal => "Refused",
        ErrorReply => "Reported an error",
        PolicyBlock => "Blocked by policy",
        HumanReview => "Sent to review",
        OtherFailure => "Failed",
        Truncation => "Had a truncated reply",
        Fallback => "Used the fallback",
        ExpectationsMet => "Met expectations",
    }
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.2}%", part as f64 * 100.0 / whole.max(1) as f64)
}

fn headline(total: &Figures) -> Markup {
    let last = if total.rate(ExpectationsMet).of() > 0 { ExpectationsMet } else { Abstention };
    html! {
        .tiles {
            @for measure in [FirstAttemptAcceptance, RepairedAcceptance, FinalAcceptance, last] {
                @let rate = total.rate(measure);
                .tile { h2 { (label(measure)) } strong { (rate) } span { (evidence(rate)) } }
            }
        }
    }
}

fn evidence(rate: Rate) -> String {
    if rate.of() == 0 {
        "nothing to measure".into()
    } else {
        format!("{} · {}", fraction(rate), interval(rate))
    }
}

fn funnel(total: &Figures) -> Markup {
    let requests = total.rate(Completion).of();
    let gates = [
        (Completion, "whole replies, of requests"),
        (Parse, "valid JSON, of whole replies"),
        (Schema, "fit the schema, of valid JSON"),
        (Semantic, "keep the rules, of those that fit"),
    ];
    html! {
        section {
            h2 { "The gates" }
            p.note { "First attempts, as written. Hatching shows what each gate stopped." }
            @for (measure, meaning) in gates {
                @let rate = total.rate(measure);
                .gate {
                    .line { b { (label(measure)) } span.note { (meaning) } strong { (rate) } }
                    .track aria-hidden="true" {
                        i.passed style={ "width:" (percent(rate.count(), requests)) } {}
                        i.stopped style={ "width:" (percent(rate.of() - rate.count(), requests)) } {}
                    }
                    .note { (evidence(rate)) }
                }
            }
        }
    }
}

fn endings(total: &Figures) -> Markup {
    let endings = [
        FirstAttemptAcceptance,
        MechanicalAcceptance,
        RetryAcceptance,
        Abstention,
        Refusal,
        ErrorReply,
        HumanReview,
        PolicyBlock,
        OtherFailure,
    ];
    let row = |measure: Measure| {
        let rate = total.rate(measure);
        html! {
            tr.zero[rate.count() == 0] {
                th scope="row" { i class={ "key " (measure) } {} (label(measure)) }
                td { (grouped(rate.count())) } td { (rate) } td.note { (interval(rate)) }
            }
        }
    };
    html! {
        section {
            h2 { "How runs ended" }
            .track.tall aria-hidden="true" {
                @for measure in endings.into_iter().filter(|&measure| total.rate(measure).count() > 0) {
                    i class=(measure) title=(label(measure))
                        style={ "width:" (percent(total.rate(measure).count(), total.runs())) } {}
                }
            }
            table {
                tbody { @for measure in endings { (row(measure)) } }
                tbody.apart { (row(Truncation)) (row(Fallback)) }
            }
        }
    }
}

fn problems(total: &Figures) -> Markup {
    let lists = Problem::ALL.iter().map(|&problem| (heading(problem), worst(total, problem)));
    let lists: Vec<_> = lists.filter(|(_, worst)| !worst.is_empty()).collect();
    let most = lists.iter().flat_map(|(_, worst)| worst).map(|&(_, count)| count).max().unwrap_or(0);
    html! {
        section {
            h2 { "Worst fields and rules" }
            p.note { @if lists.is_empty() { "No reply had a violation." } @else { "Violations, over all attempts." } }
            @for (heading, worst) in lists {
                h3 { (heading) }
                @for (name, count) in worst {
                    .problem {
                        code { (escape_controls(name)) }
                        .track aria-hidden="true" { i.fault style={ "width:" (percent(count, most)) } {} }
                        span { (grouped(count)) }
                    }
                }
            }
        }
    }
}

fn spending(content: &Content) -> Markup {
    html! {
        section {
            h2 { "Latency and cost" }
            p.note { "Whole runs, with their retries." }
            (histogram(&content.total))
            table {
                @for (label, figure) in content.spending() { tr { th.sentence scope="row" { (label) } td { (figure) } } }
            }
        }
    }
}

/// Bars of one round width. They reach the 99th percentile, and one more holds all slower runs, so that a
/// single stall does not flatten the rest.
fn histogram(total: &Figures) -> Markup {
    let Some(reach) = total.latency(99).map(|time| time.as_millis()) else { return html! {} };
    let mut widths = (0..20).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u128.pow(power)));
    let width = widths.find(|width| width * 24 > reach).unwrap_or(reach);
    let last = (reach / width + 1) as usize;
    let mut bars = vec![0; last + 1];
    total
        .latencies()
        .for_each(|(time, runs)| bars[(time.as_millis() / width).min(last as u128) as usize] += runs);
    bars.truncate(last + usize::from(bars[last] > 0));
    let tallest = bars.iter().copied().max().unwrap_or(0);
    let edge =
        |bar: usize| time(Duration::from_millis(u64::try_from(bar as u128 * width).unwrap_or(u64::MAX)));
    let end = if bars.len() > last { format!("over {}", edge(last)) } else { edge(last) };
    html! {
        .histogram role="img" aria-label="Runs by latency" {
            @for (bar, &runs) in bars.iter().enumerate() {
                @let until = if bar < last { format!("to {}", edge(bar + 1)) } else { "or more".into() };
                i.some[runs > 0] style={ "height:" (percent(runs, tallest)) }
                    title={ (edge(bar)) " " (until) ": " (count(runs, "run")) } {}
            }
        }
        .axis.note { span { "0" } span { (edge(1)) " a bar; the tallest has " (count(tallest, "run")) } span { (end) } }
    }
}

fn by_split(splits: &[(String, &Figures)], content: &Content) -> Markup {
    let measures = [Completion, Parse, Schema, Semantic, FirstAttemptAcceptance, FinalAcceptance];
    html! {
        section {
            h2 { "By contract, model, task and prompt" }
            .scrolls tabindex="0" { table.splits {
                thead { tr {
                    th { "Split" } th { "Runs" }
                    @for measure in measures { th { (label(measure)) } }
                    th { "Median latency" } th { "Cost per accepted" }
                } }
                @for (name, figures) in splits {
                    tr {
                        th scope="row" { (name) }
                        td { (grouped(figures.runs())) }
                        @for rate in measures.map(|measure| figures.rate(measure)) { td { (rate) small.note { (interval(rate)) } } }
                        td { (or_nothing(figures.latency(50).map(time))) }
                        td { (or_nothing(figures.cost_per_accepted(&content.prices).map(amount))) }
                    }
                }
            } }
        }
    }
}

fn failing(failing: &FailingRuns) -> Markup {
    html! {
        section {
            h2 { "Failing cases" }
            p.note {
                (count(failing.total, "run")) " ended without a valid value, or not as the case expects."
                @if failing.total > failing.first.len() as u64 { " These are the first " (failing.first.len()) "." }
            }
            @for (index, run) in failing.first.iter().enumerate() {
                details open[index == 0] {
                    summary {
                        b { (escape_controls(&run.name)) }
                        span class={ "badge " (run.ending) } { (run.ending) }
                        span.note { (escape_controls(&run.why)) }
                    }
                    @for shown in &run.attempts { (attempt(shown)) }
                }
            }
        }
    }
}

fn attempt(attempt: &ShownAttempt) -> Markup {
    let text = &attempt.text;
    // Line breaks and tabs stay, and all that could reorder or hide text is escaped.
    let visible = |part: &str| {
        let line = |line: &str| line.split('\t').map(escape_controls).collect::<Vec<_>>().join("\t");
        part.split('\n').map(line).collect::<Vec<_>>().join("\n")
    };
    let starts = std::iter::once(0).chain(attempt.marks.iter().map(|mark| mark.end));
    html! {
        .attempt {
            p {
                b { "Attempt " (attempt.number) } ": " (escape_controls(&attempt.verdict))
                span.note {
                    " · " (escape_controls(&attempt.model)) " · " (time(Duration::from_millis(attempt.latency_ms)))
                    @if attempt.masked { " · masked" }
                }
            }
            @if !text.is_empty() {
                pre {
                    @for (start, mark) in starts.zip(&attempt.marks) {
                        (visible(&text[start..mark.start])) mark { (visible(&text[mark.clone()])) }
                    }
                    (visible(&text[attempt.marks.last().map_or(0, |mark| mark.end)..]))
                }
            }
            @if !attempt.violations.is_empty() {
                ul {
                    @for [path, message, code] in &attempt.violations {
                        li { code { (escape_controls(path)) } " " (escape_controls(message)) " " span.note { "[" (escape_controls(code)) "]" } }
                    }
                    @if attempt.more_violations > 0 { li.note { "and " (attempt.more_violations) " more" } }
                }
            }
        }
    }
}
