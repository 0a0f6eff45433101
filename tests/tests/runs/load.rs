use std::collections::HashMap;
use std::sync::Mutex;

use contract_core::{JsonLines, Record, Task};
use contract_tests::envelopes::{error, truncated};
use contract_tests::server::{Act, Server};

use crate::common::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_thousand_runs_at_once_give_a_thousand_results_and_records() {
    // Both ends of every connection are in this process.
    rlimit::increase_nofile_limit(4096).unwrap();
    let random = Mutex::new(fastrand::Rng::with_seed(9));
    let server = Server::start(move |_, request| match random.lock().unwrap().u8(..12) {
        0 => Act::Reset,
        1 => Act::Cut(says(GOOD)),
        2 => error(503, "").into(),
        3 => error(400, "").into(),
        4 => truncated(CHAT, "{").into(),
        5 => says(PROSE).into(),
        6 => says(BREAKS_RULE).into(),
        _ => says(&GOOD.replace("500", request.body["messages"][0]["content"].as_str().unwrap())).into(),
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    let client = client(CHAT, &server).sink(JsonLines::append(&file).unwrap());
    let runs: Vec<_> =
        (1..=1000).map(|cents| tokio::spawn(client.ask::<Refund>(Task::new(cents.to_string())))).collect();

    let mut records = HashMap::new();
    for (cents, run) in (1..).zip(runs) {
        let run = run.await.unwrap();
        assert!(run.sink_error.is_none() && run.result.ok().is_none_or(|refund| refund.cents == cents));
        records.insert(run.record.trace_id.clone(), run.record);
    }
    assert_eq!(records.len(), 1000);
    assert!((500..950).contains(&records.values().filter(|record| record.role.is_some()).count()));
    assert_eq!(records.values().map(|record| record.attempts.len()).sum::<usize>(), server.request_count());
    for line in std::fs::read_to_string(&file).unwrap().lines() {
        let record = Record::from_json(line).unwrap();
        assert_eq!(records.remove(&record.trace_id), Some(record));
    }
    assert!(records.is_empty());
}
