//! The `pages` example.

use contract_core::FailureKind;
use contract_tests::server::Server;
use serde_json::json;

use crate::common::*;

#[expect(dead_code, reason = "its `main` is not called here")]
#[path = "../../../examples/pages.rs"]
mod example;

async fn extract(pages: &[(Vec<usize>, Option<usize>)]) -> (Result<Vec<usize>, FailureKind>, usize) {
    let server = Server::scripted(pages.iter().map(|(numbers, next_line)| {
        let items =
            numbers.iter().map(|line| json!({"line": line, "description": "Taxi", "amount": line * 10}));
        says(&json!({"items": items.collect::<Vec<_>>(), "next_line": next_line}).to_string())
    }));
    let lines: Vec<_> = (1..=30).map(|line| format!("Taxi, {}.00", line * 10)).collect();
    let extracted =
        example::extract(&client(CHAT, &server), &lines.iter().map(String::as_str).collect::<Vec<_>>()).await;
    let numbers = extracted.map(|expenses| expenses.iter().map(|expense| expense.line).collect());
    (numbers.map_err(|failure| failure.kind()), server.request_count())
}

#[tokio::test]
async fn pages_follow_the_cursor_to_the_end() {
    let pages = [((1..=25).collect(), Some(26)), ((26..=30).collect(), None)];
    assert_eq!(extract(&pages).await, (Ok((1..=30).collect()), 2));
}

#[tokio::test]
async fn a_page_that_skips_ends_early_or_is_too_long_fails() {
    assert_eq!(extract(&[(vec![1, 3], Some(3))]).await, (Err(FailureKind::Semantic), 2));
    assert_eq!(extract(&[(vec![1, 2], None)]).await, (Err(FailureKind::Semantic), 2));
    assert_eq!(extract(&[((1..=30).collect(), None)]).await, (Err(FailureKind::Schema), 2));
}
