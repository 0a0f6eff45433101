//! Takes provider replies about ticket T-1042 through the four gates.
//!
//! With no argument it shows the schema and six replies. Given a file, or `-` for standard input, it judges that
//! OpenAI response body: exit 0 if it is accepted, 1 if not, 2 if it could not be read.

use std::error::Error;
use std::io::Read;
use std::process::ExitCode;

use contract_core::{Contract, Provider, Reply, Wire};
use contract_examples::triage::{Ticket, TriageReply};
use serde_json::{Value, json};

fn main() -> ExitCode {
    let ticket = Ticket { id: "T-1042".into(), text: "I was charged twice for my March invoice.".into() };
    let passed = match std::env::args_os().nth(1) {
        Some(path) => judge_file(path.as_ref(), &ticket),
        None => show_samples(&ticket).map(|()| true),
    };
    passed.map(|passed| ExitCode::from(u8::from(!passed))).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

/// Prints the verdict on one reply, and says whether it was accepted.
fn judge(wire: &Wire<TriageReply>, reply: &Reply, ticket: &Ticket) -> bool {
    let verdict = wire.accept_with(reply, ticket);
    match &verdict {
        Ok(triage) => println!("accepted, with the role {:?}: {:?}", triage.role(), **triage),
        Err(failure) => println!("{}", failure.explain(reply.text().unwrap_or_default())),
    }
    verdict.is_ok()
}

fn show_samples(ticket: &Ticket) -> Result<(), Box<dyn Error>> {
    let wire = TriageReply::wire(Provider::OpenAiChat)?;
    println!("== What to add to the request\n{:#}", wire.request_fields());

    let valid = json!({
        "status": "triaged", "ticket_id": "T-1042", "priority": "high", "category": "billing",
        "requires_human": false, "summary": "Charged twice for the March invoice.", "confidence": 0.92,
    });
    let changed = |changes: Value| {
        let mut triage = valid.clone();
        changes.as_object().into_iter().flatten().for_each(|(key, value)| triage[key] = value.clone());
        triage
    };
    let answer = |result: Value| json!({ "content": format!("{:#}", json!({ "result": result })) });
    let samples = [
        ("A valid triage", answer(valid.clone()), "stop"),
        (
            "An abstention",
            answer(json!({ "status": "insufficient_information", "missing_fields": ["invoice number"] })),
            "stop",
        ),
        ("A refusal", json!({ "content": null, "refusal": "I can't help with that." }), "stop"),
        (
            "A reply that hit the token limit",
            json!({ "content": r#"{"result":{"status":"triaged","ticket_id":"T-10"# }),
            "length",
        ),
        (
            "Three schema errors",
            answer(changed(json!({ "priority": "critical", "confidence": 1.2, "approved": true }))),
            "stop",
        ),
        (
            "Schema-valid, with two broken rules",
            answer(changed(json!({ "ticket_id": "T-9999", "priority": "urgent" }))),
            "stop",
        ),
    ];
    for (title, message, finish_reason) in samples {
        println!("\n== {title}");
        let body = json!({ "choices": [{ "message": message, "finish_reason": finish_reason }] });
        judge(&wire, &wire.provider().read(&http::Response::new(body.to_string())), ticket);
    }
    Ok(())
}

fn judge_file(path: &std::path::Path, ticket: &Ticket) -> Result<bool, Box<dyn Error>> {
    let mut bytes = Vec::new();
    let read = if path == std::path::Path::new("-") {
        std::io::stdin().read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.map_err(|error| format!("{}: {error}", path.display()))?;
    // An editor or a shell may have saved the body with a byte-order mark, or as UTF-16.
    let (body, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        return Err(format!(
            "{}: the file is neither UTF-8 nor UTF-16 with a byte-order mark",
            path.display()
        )
        .into());
    }
    let parsed: Value =
        body.parse().map_err(|error| format!("{}: not a JSON response body: {error}", path.display()))?;
    let provider = if parsed.get("choices").is_some() { Provider::OpenAiChat } else { Provider::OpenAi };
    Ok(judge(&TriageReply::wire(provider)?, &provider.read(&http::Response::new(body.as_bytes())), ticket))
}
