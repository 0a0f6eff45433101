//! A long extraction, in pages of at most 25 items.
//!
//! One reply for a long list gets cut off, or quietly leaves rows out. Here each reply is small and says where
//! to go on, and the rules prove that no line was skipped.
//!
//! ```text
//! cargo run --example pages --features client -- --provider ollama --model qwen3 expenses.txt
//! ```

mod flags;

use std::error::Error;

use clap::Parser;
use contract_core::{Client, Contract, Failure, Task, checks};

/// The lines of the document, and the number of the first one that is still to do.
pub struct Cursor<'a> {
    lines: &'a [&'a str],
    next: usize,
}

impl Cursor<'_> {
    fn line(&self, number: usize) -> Option<&str> {
        self.lines.get(number.checked_sub(1)?).copied()
    }

    /// The cursor after `count` more lines, or `None` at the end of the document.
    fn after(&self, count: usize) -> Option<usize> {
        Some(self.next + count).filter(|&next| next <= self.lines.len())
    }
}

/// The expenses on the next lines, one for each line.
#[derive(Debug, Contract)]
#[contract(context = Cursor<'_>)]
#[contract(check = |page: &Page| checks::covers(page.items.iter().map(|item| item.line), (ctx.next..).take(page.items.len())))]
#[contract(rule(
    cursor_follows,
    require = self.next_line == ctx.after(self.items.len()),
    at = next_line,
    message = "`next_line` must be the number of the first line that is not in `items`, or null if there is none"
))]
pub struct Page {
    #[contract(len = 1..=25)]
    items: Vec<Expense>,
    next_line: Option<usize>,
}

#[derive(Debug, Contract)]
#[contract(context = Cursor<'_>)]
pub struct Expense {
    /// The number of the line that it stands on.
    pub line: usize,
    #[contract(quote_of = ctx.line(self.line))]
    pub description: String,
    #[contract(check = |amount: &f64| checks::number_in(*amount, ctx.line(self.line).unwrap_or_default()))]
    pub amount: f64,
}

/// One expense for each of `lines`, or a failure: never a part of them.
pub async fn extract(client: &Client, lines: &[&str]) -> Result<Vec<Expense>, Failure> {
    let mut expenses = Vec::new();
    let mut next = (!lines.is_empty()).then_some(1);
    while let Some(first) = next {
        // One line more than a page holds shows the model whether the document goes on.
        let shown: Vec<_> = (first..)
            .zip(&lines[first - 1..])
            .take(26)
            .map(|(number, line)| format!("{number}: {line}"))
            .collect();
        let task = Task::new(shown.join("\n"))
            .system("Extract one expense from each numbered line, in order, for at most 25 lines.")
            .max_output_tokens(2_000);
        let page = client.ask_with::<Page>(task, &Cursor { lines, next: first }).await.result?.into_inner();
        next = page.next_line;
        expenses.extend(page.items);
    }
    Ok(expenses)
}

/// Extracts one expense from each line of a file, and prints them as JSON Lines.
#[derive(Parser)]
struct Flags {
    /// A text file with lines such as "Taxi to the airport, 42.50".
    file: std::path::PathBuf,
    #[command(flatten)]
    model: flags::ModelFlags,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let flags = Flags::parse();
    let bytes = std::fs::read(&flags.file).map_err(|error| format!("{}: {error}", flags.file.display()))?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        return Err(format!("{}: the file is neither UTF-8 nor UTF-16", flags.file.display()).into());
    }
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    for expense in extract(&flags.model.client(), &lines).await.map_err(|failure| failure.to_string())? {
        println!("{}", serde_json::to_string(&expense)?);
    }
    Ok(())
}
