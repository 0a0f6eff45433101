//! `report`: the metrics of record files.

mod failing;
mod json;
mod page;
mod text;

use std::path::PathBuf;

use super::input::{Lines, at_most_one_stdin, is_stdin};
use super::words::{amount, count, grouped, or_nothing, time};
use super::{Contracts, Error, Finding};
use crate::metrics::{Figures, Metrics, Price, Prices, Problem};
use failing::FailingRuns;
pub(super) use failing::{has_failed, why_failed};

/// Show the metrics of record files: a table, JSON, or one self-contained page.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Report {
    /// Record files (JSON Lines), which are counted together.
    #[arg(required = true)]
    pub records: Vec<PathBuf>,
    /// Print JSON in place of the table.
    #[arg(long)]
    pub json: bool,
    /// Also write a page to this file.
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// What a million tokens cost, as in `2.5,10` or `large=3,15,0.3`; give it once for each model.
    #[arg(long = "price", value_name = "[MODEL=]INPUT,OUTPUT[,CACHED]", value_parser = parse_price)]
    pub prices: Vec<(Option<String>, Price)>,
    /// Leave out lines that are no records, with a warning, in place of stopping at the first.
    #[arg(long)]
    pub skip_bad_lines: bool,
}

impl Report {
    /// A table of one file.
    pub fn new(records: impl Into<PathBuf>) -> Self {
        Self {
            records: vec![records.into()],
            json: false,
            html: None,
            prices: Vec::new(),
            skip_bad_lines: false,
        }
    }
}

fn parse_price(text: &str) -> Result<(Option<String>, Price), &'static str> {
    let (model, figures) =
        text.rsplit_once('=').map_or((None, text), |(model, rest)| (Some(model.into()), rest));
    let figure =
        |text: &str| text.trim().parse().ok().filter(|price: &f64| price.is_finite() && *price >= 0.0);
    match figures.split(',').map(figure).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[input, output]) => Ok((model, Price::per_million(input, output))),
        Some(&[input, output, cached]) => Ok((model, Price::per_million(input, output).cached_input(cached))),
        _ => Err("expected the prices of a million input and output tokens, as in 2.5,10"),
    }
}

/// What every form of the report is made from.
struct Content {
    metrics: Metrics,
    total: Figures,
    prices: Prices,
    failing: FailingRuns,
    warnings: Vec<String>,
}

impl Contracts {
    /// The `report` command. It judges nothing, so it passes whenever it can run.
    pub fn report(&self, options: &Report) -> Result<Finding, Error> {
        at_most_one_stdin(&options.records)?;
        if let Some(page) = &options.html {
            let is_input = |path: &PathBuf| same_file::is_same_file(path, page).unwrap_or(false);
            if is_stdin(page) || options.records.iter().any(is_input) {
                return Err(Error::new(
                    "--html needs a file of its own: not `-`, and not one of the record files",
                ));
            }
        }
        let content = Content::read(options)?;
        if let Some(page) = &options.html {
            std::fs::write(page, page::render(&content))
                .map_err(|cause| Error::io("write", page.display(), cause))?;
        }
        let text = if options.json { json::render(&content) } else { text::render(&content) };
        Ok(Finding::new(true, text, content.warnings))
    }
}

impl Content {
    fn read(options: &Report) -> Result<Self, Error> {
        let (mut metrics, mut failing, mut warnings) = (Metrics::new(), FailingRuns::default(), Vec::new());
        for path in &options.records {
            let mut lines = Lines::open(path)?.skip_bad_lines(options.skip_bad_lines);
            while let Some(record) = lines.next_record()? {
                metrics.add(&record);
                failing.add(&record);
            }
            warnings.extend(lines.into_warnings());
        }
        let prices = options.prices.iter().fold(Prices::new(), |prices, (model, price)| match model {
            Some(model) => prices.model(model, *price),
            None => prices.any_model(*price),
        });
        let total = metrics.total();
        if !options.prices.is_empty() {
            let unpriced = total.unpriced_models(&prices);
            warnings.extend(
                unpriced.map(|model| format!("model `{model}` has no price, so its cost is not known")),
            );
        }
        if total.usage().is_some() && total.replies_without_usage() > 0 {
            let replies = count(total.replies_without_usage(), "reply");
            warnings.push(format!("{replies} came without a token count, so tokens and cost are too low"));
        }
        Ok(Self { metrics, total, prices, failing, warnings })
    }

    /// Each split under its name, and those that were not kept apart.
    fn splits(&self) -> impl Iterator<Item = (String, &Figures)> {
        let named = self.metrics.splits().map(|(split, figures)| (split.to_string(), figures));
        named.chain(self.metrics.other_splits().map(|figures| ("all other splits".into(), figures)))
    }

    /// What the runs took.
    fn spending(&self) -> [(&'static str, String); 5] {
        let total = &self.total;
        [
            ("median latency", total.latency(50).map(time)),
            ("95th-percentile latency", total.latency(95).map(time)),
            (
                "attempts per accepted output",
                total.attempts_per_accepted().map(|attempts| format!("{attempts:.2}")),
            ),
            (
                "tokens per accepted output",
                total.tokens_per_accepted().map(|tokens| grouped(tokens.round() as u64)),
            ),
            ("cost per accepted output", total.cost_per_accepted(&self.prices).map(amount)),
        ]
        .map(|(label, figure)| (label, or_nothing(figure)))
    }
}

fn heading(problem: Problem) -> &'static str {
    match problem {
        Problem::Syntax => "Parse failures",
        Problem::MissingField => "Missing fields",
        Problem::InvalidEnum => "Invalid enum values",
        Problem::UnexpectedProperty => "Unexpected properties",
        Problem::Constraint => "Other schema violations",
        Problem::Rule => "Failures by rule",
    }
}

/// The ten most frequent names, and what all others come to.
fn worst(figures: &Figures, problem: Problem) -> Vec<(&str, u64)> {
    let counts = figures.counts(problem);
    let mut worst = counts.ranked();
    worst.truncate(10);
    let others = counts.total() - worst.iter().map(|(_, count)| count).sum::<u64>();
    worst.extend((others > 0).then_some(("(all others)", others)));
    worst
}
