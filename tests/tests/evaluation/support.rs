use std::path::Path;

use contract_core::cli::{Contracts, Error, Finding};
use contract_core::{Provider, Record, Recovery};
use contract_examples::invoice::Invoice;
use contract_examples::triage::{Ticket, TriageReply};
use contract_tests::envelopes::answer;
use contract_tests::server::{Act, Received, Server};
use serde_json::{Value, json};

/// Sixteen runs, each named after what it shows. `figures.rs` works their figures out.
pub const RUNS: &str = include_str!("runs.jsonl");
pub const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/contracts");

/// Those of the example program, with no waiting for a server that is down.
pub fn contracts() -> Contracts {
    let contracts = Contracts::new()
        .register_with::<TriageReply, Ticket>("triage")
        .register_with::<Invoice, str>("invoice");
    contracts.client(|client| client.recovery(Recovery::new().transport_retries(0)))
}

pub fn run(arguments: &[&str]) -> Result<Finding, Error> {
    contracts().run(arguments)
}

pub struct Dir(tempfile::TempDir);

impl Dir {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }
}

pub fn lines(values: impl IntoIterator<Item = Value>) -> String {
    values.into_iter().map(|value| format!("{value}\n")).collect()
}

pub fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

pub fn records(text: &str) -> Vec<Record> {
    text.lines().map(|line| Record::from_json(line).unwrap()).collect()
}

pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

/// The run of [`RUNS`] with this name.
pub fn sample(name: &str) -> Value {
    RUNS.lines().map(|line| line.parse::<Value>().unwrap()).find(|run| run["trace_id"] == name).unwrap()
}

/// Looks for `wanted` with runs of spaces taken as one, so that a table's widths do not matter.
#[track_caller]
pub fn assert_says(text: impl ToString, wanted: &str) {
    let text = text.to_string();
    let squeezed = text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    assert!(squeezed.contains(wanted), "{wanted:?} is not in:\n{text}");
}

pub fn triaged(ticket: &str) -> Value {
    json!({
        "status": "triaged", "ticket_id": ticket, "priority": "high", "category": "billing",
        "requires_human": false, "summary": "Charged twice in March.", "confidence": 0.9,
    })
}

/// A case with no id, about ticket `T-000N`.
pub fn case(number: u32) -> Value {
    let id = format!("T-{number:04}");
    json!({ "prompt": format!("Triage <{id}>"), "context": { "id": id, "text": "Charged twice." } })
}

pub fn with(mut object: Value, key: &str, value: impl Into<Value>) -> Value {
    object[key] = value.into();
    object
}

pub fn ticket_in(request: &Received) -> String {
    request.body.to_string().split_once("Triage <").unwrap().1[..6].into()
}

pub fn reply(value: Value) -> Act {
    answer(Provider::OpenAiChat, &json!({ "result": value }).to_string()).into()
}

/// Triages every ticket well.
pub fn good_model() -> Server {
    Server::start(|_, request| reply(triaged(&ticket_in(request))))
}

pub fn eval_arguments<'a>(
    server: &'a Server,
    cases: &'a str,
    records: &'a str,
    more: &[&'a str],
) -> Vec<&'a str> {
    let model = if more.contains(&"--model") { &[][..] } else { &["--model", "small"] };
    let rest = ["--provider", "openai-chat", "--base-url", server.url(), "--records", records];
    [&["eval", "triage", cases], model, &rest, more].concat()
}

pub fn eval(server: &Server, cases: &str, records: &str, more: &[&str]) -> Result<Finding, Error> {
    run(&eval_arguments(server, cases, records, more))
}
