use std::time::Duration;

use contract_core::{
    Client, Contract, FailureKind, Provider, Recovery, Reply, Request, Run, Runner, Sensitive, Step, Task,
};
use contract_tests::envelopes::answer;
use contract_tests::server::{Act, Response, Server};

pub const CHAT: Provider = Provider::OpenAiChat;

#[derive(Debug, Contract)]
#[contract(version = "3")]
#[contract(rule(urgent_needs_note, when = self.speed == Speed::Urgent, require = self.note.is_some()))]
#[contract(rule(large_needs_review, require = self.cents < 7_777, on_fail = review))]
#[contract(rule(huge_is_refused, require = self.cents < 88_888, on_fail = reject))]
pub struct Refund {
    #[contract(range = 1..)]
    pub cents: u32,
    pub speed: Speed,
    pub note: Option<String>,
}

#[derive(Debug, PartialEq, Contract)]
#[contract(rename_all = "snake_case")]
pub enum Speed {
    Normal,
    Urgent,
}

pub const GOOD: &str = r#"{"cents":500,"speed":"normal","note":null}"#;
pub const PROSE: &str = "Sure! I will refund that.";
pub const OFF_SCHEMA: &str = r#"{"cents":500,"speed":"asap","note":null}"#;
pub const BREAKS_RULE: &str = r#"{"cents":500,"speed":"urgent","note":null}"#;
pub const NEEDS_REVIEW: &str = r#"{"cents":9000,"speed":"urgent","note":null}"#;
pub const REJECTED: &str = r#"{"cents":99000,"speed":"urgent","note":null}"#;

#[derive(Debug, Contract)]
pub struct Login {
    #[contract(len = 2..)]
    pub user: String,
    pub password: Sensitive<String>,
}

pub fn task() -> Task {
    Task::new("Refund order 17.").max_output_tokens(100)
}

pub fn says(text: &str) -> Response {
    answer(CHAT, text)
}

/// The default budgets, with no wait between tries.
pub fn quick() -> Recovery {
    Recovery::new().backoff(Duration::ZERO, Duration::ZERO)
}

pub fn client(provider: Provider, server: &Server) -> Client {
    Client::new(provider, "m").base_url(server.url()).recovery(quick())
}

/// Asks a server that does `acts` for a refund.
pub async fn ask(acts: impl IntoIterator<Item = impl Into<Act>>) -> (Run<Refund>, Server) {
    let server = Server::scripted(acts);
    (client(CHAT, &server).ask(task()).await, server)
}

pub fn kind<T, O>(run: &Run<T, O>) -> Option<FailureKind> {
    run.result.as_ref().err().map(|failure| failure.kind())
}

pub fn runner() -> Runner {
    Runner::new(CHAT, "m")
}

/// Drives a run with `replies`, of which the last repeats. Gives each request with the delay before it.
pub fn drive<T, O>(mut step: Step<'_, T, O>, replies: &[Reply]) -> (Run<T, O>, Vec<(Duration, Request)>) {
    let mut sent = Vec::new();
    loop {
        step = match step {
            Step::Send(pending) => {
                let reply = replies[sent.len().min(replies.len() - 1)].clone();
                sent.push((pending.delay(), pending.request().clone()));
                pending.receive(reply)
            }
            Step::Check(candidate) => candidate.accept(),
            Step::Done(run) => return (run, sent),
        };
    }
}

pub fn first_request(runner: &Runner, task: Task) -> Request {
    drive(runner.start::<Refund>(task), &[Reply::refused("")]).1.remove(0).1
}

pub fn last_turn(request: &Request) -> &str {
    request.turns().last().unwrap().text()
}
