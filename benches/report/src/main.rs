//! The time and peak memory of `report` on a million records. Linux only, for it reads `/proc`.
//!
//! `cargo run --release --manifest-path benches/report/Cargo.toml [RECORDS]`
//!
//! It fails where the peak is 50 MB or more.

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use contract_core::cli::{Contracts, Report};
use fastrand::Rng;
use serde_json::{Value, json};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, file, records] = &arguments[..]
        && flag == "--measure"
    {
        return measure(Path::new(file), records.parse()?);
    }
    let records: u64 = arguments.first().map_or(Ok(1_000_000), |text| text.parse())?;
    let dir = tempfile::tempdir()?;
    let file = dir.path().join("records.jsonl");
    for (name, has_wild_keys) in [("typical", false), ("wild keys", true)] {
        let (mut out, mut rng) = (BufWriter::new(File::create(&file)?), Rng::with_seed(1));
        (0..records).try_for_each(|number| writeln!(out, "{}", record(number, has_wild_keys, &mut rng)))?;
        out.flush()?;
        print!("{name}: {records} records, {} MB: ", file.metadata()?.len() / 1_000_000);
        std::io::stdout().flush()?;
        // In a process of its own, so that the peak is the report's alone.
        let mut child = Command::new(std::env::current_exe()?);
        if !child.arg("--measure").arg(&file).arg(records.to_string()).status()?.success() {
            return Err("the measurement failed".into());
        }
    }
    Ok(())
}

fn measure(file: &Path, records: u64) -> Result {
    let mut options = Report::new(file);
    (options.json, options.html) = (true, Some(file.with_extension("html")));
    let start = Instant::now();
    let report = Contracts::new().report(&options)?.to_string();
    let seconds = start.elapsed().as_secs_f64();

    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
    let megabytes = peak.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6;
    // User and system time, in hundredths of a second. Other work on the machine moves it less than the clock.
    let stat = std::fs::read_to_string("/proc/self/stat")?;
    let fields = stat.rsplit_once(") ").ok_or("no process name")?.1.split(' ');
    let ticks: f64 = fields.skip(11).take(2).map(str::parse::<f64>).sum::<std::result::Result<_, _>>()?;
    println!("{seconds:.2} s, {:.2} s of CPU, peak {megabytes:.1} MB", ticks / 100.0);
    assert_eq!(serde_json::from_str::<Value>(&report)?["total"]["runs"], records);
    if megabytes < 50.0 { Ok(()) } else { Err("the peak is over 50 MB".into()) }
}

/// A typical run fails its first attempt one time in five. With wild keys every run does, and fills every table
/// that there is: 200 splits, long names that never repeat, and latencies of every size.
fn record(number: u64, has_wild_keys: bool, rng: &mut Rng) -> Value {
    const REPLY: &str = r#"{"status":"triaged","ticket_id":"T-1042","priority":"high","category":"billing","requires_human":false,"summary":"Charged twice for the March subscription.","confidence":0.87}"#;
    let name = |usual: &str| if has_wild_keys { format!("{usual}{number:0>120}") } else { usual.into() };
    let latency = if has_wild_keys { rng.u64(..1 << 27) >> rng.u32(..20) } else { rng.u64(300..4000) };
    let attempt = |failure: Value| {
        json!({
            "fallback": has_wild_keys, "completion": "completed", "failure": failure, "text": REPLY, "latency_ms": latency,
            "usage": { "input_tokens": 410, "output_tokens": 62, "cached_input_tokens": 0, "reasoning_tokens": 0 },
            "request_id": format!("req_{number:024}"), "http_status": 200,
        })
    };
    let faults = [
        ("parse", name("fence")),
        ("schema", "required".into()),
        ("schema", "enum".into()),
        ("schema", "additionalProperties".into()),
        ("schema", "maximum".into()),
        ("semantic", name("urgent_needs_human")),
    ];
    let ((gate, code), field) = (&faults[rng.usize(..faults.len())], name("$.priority"));
    let violation = json!({ "path": field, "field": field, "code": code, "message": "must be otherwise" });
    let failure =
        json!({ "kind": gate, "gate": gate, "summary": "the reply is at fault", "violations": [violation] });

    let mut record = json!({
        "format": 1, "trace_id": format!("{number:032x}"),
        "contract": { "name": "TriageReply", "version": "1", "schema_fingerprint": "5".repeat(32), "rules_fingerprint": "7".repeat(32) },
        "prompt_version": rng.u8(..if has_wild_keys { 200 } else { 4 }).to_string(),
        "model": { "provider": "openai-chat", "name": "small" },
        "fallback": has_wild_keys.then(|| json!({ "provider": "ollama", "name": name("other") })),
        "attempts": if has_wild_keys || rng.u8(..5) == 0 { vec![attempt(failure.clone()), attempt(Value::Null)] } else { vec![attempt(Value::Null)] },
        "latency_ms": latency,
    });
    if rng.u8(..30) == 0 {
        (record["attempts"], record["failure"]) = (json!([attempt(failure.clone())]), failure);
    } else {
        record["role"] = "success".into();
        record["output"] = json!({ "value": REPLY.parse::<Value>().ok() });
    }
    record
}
