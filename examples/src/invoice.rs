//! Extracting an invoice, with every date and amount grounded in its text.

use contract_core::{Contract, checks};

/// An invoice, as its text states it.
#[derive(Clone, Debug, PartialEq, Contract)]
#[contract(version = "1", context = str)]
#[contract(rule(due_after_issue, when = let Some(due) = &self.due, require = *due >= self.issued, at = due))]
#[contract(rule(large_invoice, require = self.total <= 10_000.0, at = total, on_fail = review))]
pub struct Invoice {
    #[contract(len = 1..=40, quote_of = ctx)]
    pub number: String,
    #[contract(len = 1..=80, quote_of = ctx)]
    pub vendor: String,
    #[contract(format = date)]
    #[contract(check = |date| checks::date_in(date, ctx), message = "must be a date in the source")]
    pub issued: String,
    /// `null` where the text names no due date.
    #[contract(format = date)]
    #[contract(check = |due| checks::date_in(due, ctx), message = "must be a date in the source")]
    pub due: Option<String>,
    pub currency: Currency,
    #[contract(len = 1..=25)]
    pub lines: Vec<Line>,
    #[contract(range = 0.0.., multiple_of = 0.01)]
    #[contract(check = |total| checks::number_in(total, ctx), message = "must be an amount in the source")]
    #[contract(
        check = |total| checks::sums_to(self.lines.iter().map(|line| line.amount), total, 0.005),
        message = "must be the sum of the lines' amounts"
    )]
    pub total: f64,
}

#[derive(Clone, Debug, PartialEq, Contract)]
#[contract(context = str)]
pub struct Line {
    #[contract(len = 1..=120, not_blank)]
    pub description: String,
    #[contract(range = 1..=10_000)]
    pub quantity: u32,
    /// For the whole line, not for one unit.
    #[contract(range = 0.0.., multiple_of = 0.01)]
    #[contract(check = |amount| checks::number_in(amount, ctx), message = "must be an amount in the source")]
    pub amount: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Contract)]
#[contract(rename_all = "UPPERCASE")]
pub enum Currency {
    Eur,
    Gbp,
    Usd,
}
