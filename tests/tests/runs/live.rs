//! Against real servers. The model may be weak, so these assert on the gates and never on its judgement.

use contract_core::{Client, Completion, Contract, Provider, Task};

use crate::common::*;

#[derive(Debug, Contract)]
struct Verdict {
    speed: Speed,
    needs_a_person: bool,
}

async fn a_forced_truncation_recovers(provider: Provider, address: &str) {
    let variable = |name: &str| std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set"));
    let client = Client::new(provider, variable("LIVE_MODEL")).base_url(variable(address));
    let task = Task::new("How fast must a broken heater be mended?").max_output_tokens(3).temperature(0.0);

    let mut shown = String::new();
    let streamed = client
        .ask::<Verdict>(task.clone())
        .on_delta(|delta| shown.extend((delta.attempt == 2).then_some(delta.text)))
        .await;
    assert_eq!(streamed.reply.as_ref().unwrap().text().unwrap(), shown);
    for run in [streamed, client.ask::<Verdict>(task).await] {
        let attempts: Vec<_> = run.record.attempts.iter().map(|attempt| attempt.completion).collect();
        assert_eq!((kind(&run), attempts), (None, vec![Completion::Truncated, Completion::Completed]));
        assert_eq!(run.record.attempts[0].usage.unwrap().output_tokens, 3);
    }
}

#[tokio::test]
#[ignore = "needs LLAMA_CPP_URL and LIVE_MODEL"]
async fn llama_cpp() {
    a_forced_truncation_recovers(Provider::LlamaCpp, "LLAMA_CPP_URL").await;
    a_forced_truncation_recovers(Provider::OpenAiChat, "LLAMA_CPP_URL").await;
}

#[tokio::test]
#[ignore = "needs OLLAMA_URL and LIVE_MODEL"]
async fn ollama() {
    a_forced_truncation_recovers(Provider::Ollama, "OLLAMA_URL").await;
    a_forced_truncation_recovers(Provider::OpenAi, "OLLAMA_URL").await;
}
