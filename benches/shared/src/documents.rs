//! Varied documents, the same in every run.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::contracts::Ticket;

/// How many documents a row has.
pub const COUNT: usize = 300;

pub struct Document {
    pub text: String,
    pub ticket: Ticket,
}

const WORDS: [&str; 32] = [
    "the",
    "customer",
    "was",
    "charged",
    "twice",
    "for",
    "an",
    "invoice",
    "and",
    "cannot",
    "sign",
    "in",
    "after",
    "a",
    "password",
    "reset",
    "export",
    "fails",
    "with",
    "timeout",
    "on",
    "large",
    "reports",
    "wants",
    "refund",
    "of",
    "annual",
    "plan",
    "since",
    "March",
    "dashboard",
    "upgrade",
];

/// About `bytes` of words. One in sixty is not ASCII, and one in forty needs an escape.
pub fn prose(rng: &mut Rng, bytes: usize) -> String {
    let mut text = String::new();
    while text.len() < bytes {
        text += match rng.u8(..120) {
            0 => "café",
            1 => "–",
            2 => "\"urgent\"",
            3 | 4 => "again.\nThen",
            _ => WORDS[rng.usize(..WORDS.len())],
        };
        text.push(' ');
    }
    text.pop();
    text + "."
}

fn prose_of(rng: &mut Rng, bytes: std::ops::Range<usize>) -> String {
    let bytes = rng.usize(bytes);
    prose(rng, bytes)
}

pub fn triage(rng: &mut Rng) -> Value {
    let (priority, confidence) =
        (["low", "medium", "high", "urgent"][rng.usize(..4)], f64::from(rng.u8(30..=100)) / 100.0);
    let category = ["billing", "technical", "account", "other"][rng.usize(..4)];
    json!({
        "ticket_id": format!("T-{:04}", rng.u16(..10_000)), "priority": priority, "category": category,
        "requires_human": priority == "urgent" || confidence < 0.6 || rng.bool(),
        "summary": prose_of(rng, 40..110), "confidence": confidence,
    })
}

fn with_members(value: Value, change: impl FnOnce(&mut Vec<(String, Value)>)) -> Value {
    let mut members = value.as_object().cloned().into_iter().flatten().collect();
    change(&mut members);
    Value::from_iter(members)
}

pub fn tag_first(rng: &mut Rng) -> Value {
    with_members(triage(rng), |members| members.insert(0, ("status".into(), "triaged".into())))
}

pub fn tag_last(rng: &mut Rng) -> Value {
    with_members(triage(rng), |members| members.push(("status".into(), "triaged".into())))
}

pub fn shuffled(rng: &mut Rng) -> Value {
    with_members(triage(rng), |members| rng.shuffle(members))
}

/// A value outside its enum, one of the wrong type and a missing key: the three that eserde can report together.
pub fn three_errors(rng: &mut Rng) -> Value {
    let mut broken = with_members(triage(rng), |members| members.retain(|(key, _)| key != "category"));
    (broken["priority"], broken["requires_human"]) = ("critical".into(), "yes".into());
    broken
}

pub fn invoice(rng: &mut Rng) -> Value {
    let mut total = 0;
    let mut line = || {
        let (quantity, cents) = (rng.u32(1..40), rng.u32(50..90_000));
        total += quantity * cents;
        json!({
            "sku": format!("{}{}{}-{:04}", rng.uppercase(), rng.uppercase(), rng.uppercase(), rng.u16(..10_000)),
            "description": prose_of(rng, 25..90), "quantity": quantity, "unit_price": f64::from(cents) / 100.0,
            "amount": f64::from(quantity * cents) / 100.0, "taxable": rng.bool(),
        })
    };
    let lines: Vec<_> = (0..25).map(|_| line()).collect();
    json!({ "number": format!("INV-{:06}", rng.u32(..1_000_000)), "vendor": prose(rng, 20), "lines": lines, "total": f64::from(total) / 100.0 })
}

pub fn quotations(rng: &mut Rng) -> Value {
    let one =
        |_| json!({ "source": prose(rng, 20), "page": rng.u16(1..900), "text": prose_of(rng, 500..3_400) });
    json!({ "quotations": (0..50).map(one).collect::<Vec<_>>() })
}

/// A row's documents, compact or pretty-printed.
pub fn documents(make: fn(&mut Rng) -> Value, pretty: bool) -> Vec<Document> {
    let mut rng = Rng::with_seed(7);
    let document = |_| {
        let value = make(&mut rng);
        let ticket = Ticket { id: value["ticket_id"].as_str().unwrap_or_default().into() };
        Document { text: if pretty { format!("{value:#}") } else { value.to_string() }, ticket }
    };
    (0..COUNT).map(document).collect()
}
