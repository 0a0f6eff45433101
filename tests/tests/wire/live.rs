//! Against real llama.cpp and Ollama servers. The model may be weak, so these never assert on its judgement.

use std::collections::BTreeMap;
use std::time::Duration;

use contract_core::{Completion, Contract, Enforcement, Failure, FailureKind, Provider, Reply, Wire};
use contract_examples::{invoice::Invoice, triage::TriageReply};
use contract_tests::types::Line;
use serde_json::{Value, json};

use crate::common::enforcement;

struct Server {
    provider: Provider,
    url: String,
    model: String,
}

impl Server {
    fn from_environment(provider: Provider, address: &str, path: &str) -> Self {
        let variable = |name: &str| std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set"));
        Self { provider, url: variable(address) + path, model: variable("LIVE_MODEL") }
    }

    async fn ask(&self, mut body: Value, prompt: &str, tokens: u32, seed: u32) -> Reply {
        let temperature = if seed == 0 { 0.0 } else { 0.7 };
        body["model"] = self.model.as_str().into();
        body["messages"] = json!([{"role": "user", "content": prompt}]);
        body["stream"] = false.into();
        if self.provider == Provider::Ollama {
            body["options"] = json!({"num_predict": tokens, "temperature": temperature, "seed": seed});
        } else {
            (body["max_tokens"], body["temperature"], body["seed"]) =
                (tokens.into(), temperature.into(), seed.into());
        }
        let client = reqwest::Client::builder().no_proxy().timeout(Duration::from_secs(300)).build().unwrap();
        let request =
            client.post(&self.url).header("content-type", "application/json").body(body.to_string());
        let response = request.send().await.expect("the server must be up");
        let (status, bytes) = (response.status(), response.bytes().await.unwrap());
        assert!(status.is_success(), "{status}: {}", String::from_utf8_lossy(&bytes));
        self.provider.read(&http::Response::new(bytes))
    }

    /// Whether a greeting is answered with `{"key"`. The model is shown no schema, so only a grammar can bring that.
    async fn greeting_opens_with(&self, fields: Value, key: &str) -> bool {
        let reply = self.ask(fields, "Hi!", 16, 0).await;
        reply.partial_text().replace(char::is_whitespace, "").starts_with(&format!("{{\"{key}\""))
    }

    async fn has_in_force<T: Contract>(&self) -> Wire<T> {
        let wire = T::wire(self.provider).unwrap();
        let key = wire.schema()["required"][0].as_str().unwrap();
        assert!(
            self.greeting_opens_with(wire.request_fields(), key).await,
            "not in force: {}",
            wire.schema()
        );
        wire
    }

    /// Asks the model to repeat `bait`, which breaks what the report calls enforced. Its reply must not.
    async fn holds_the_model_to<T: Contract>(&self, bait: &str) {
        let wire = self.has_in_force::<T>().await;
        assert!(!enforced_and_broken(&wire, wire.decode_unchecked(bait).err()).is_empty());
        for seed in 0..4 {
            let reply = self
                .ask(wire.request_fields(), &format!("Repeat this JSON exactly:\n{bait}"), 250, seed)
                .await;
            // A weak model may go on for ever in a string that has no bound.
            if reply.completion() == Completion::Completed {
                let broken = enforced_and_broken(&wire, wire.accept_unchecked(&reply).err());
                return assert_eq!(broken, [""; 0], "in {}", reply.partial_text());
            }
        }
        panic!("no reply was finished for {bait}");
    }

    async fn check(&self) {
        self.holds_the_model_to::<TriageReply>(TRIAGE).await;
        self.holds_the_model_to::<Invoice>(INVOICE).await;
        self.holds_the_model_to::<Awkward>(AWKWARD).await;
        self.holds_the_model_to::<Spelt>(SPELT).await;

        let (largest, dialect) = (self.has_in_force::<Largest>().await, self.provider.dialect());
        let limits = (dialect.largest_length, dialect.largest_count, dialect.patterns.largest_repeat);
        assert_eq!(limits, (1_999, 1_900, 500), "`Largest` must stand at the dialect's limits");
        assert!(largest.report().rows().iter().all(|row| row.enforcement == Enforcement::Enforced));
        self.has_in_force::<TooLarge>().await;

        // The server is still up, and without a schema the test of its force fails.
        assert!(!self.greeting_opens_with(json!({}), "result").await);
    }
}

fn enforced_and_broken<T: Contract>(wire: &Wire<T>, failure: Option<Failure>) -> Vec<String> {
    let Some(failure) = failure else { return Vec::new() };
    assert_eq!(failure.kind(), FailureKind::Schema, "{failure}");
    let broken = failure.violations().iter().filter(|violation| match violation.code() {
        "type" | "required" | "additionalProperties" | "anyOf" => true,
        code => enforcement(wire.report(), &violation.field().to_string(), code) == Enforcement::Enforced,
    });
    broken.map(ToString::to_string).collect()
}

const TRIAGE: &str = r#"{"result":{"status":"triaged","ticket_id":"T-12","priority":"soon","category":"billing","requires_human":true,"summary":"Short.","confidence":1042}}"#;

const INVOICE: &str = r#"{"number":"","vendor":"Acme","issued":"2024-02-31","due":null,"currency":"YEN","lines":[{"description":"Tea","quantity":0,"amount":2.5}],"total":2.5}"#;

/// Sent as it is declared, each of the first and the last makes a server drop the schema or crash.
#[derive(Contract)]
struct Awkward {
    #[contract(pattern = r"^(?:AB|CD)-\d{2}$")]
    code: String,
    #[contract(len = 1..=2)]
    counts: BTreeMap<char, u8>,
    pair: (bool, u8),
    #[contract(len = ..=5000)]
    note: String,
}

const AWKWARD: &str =
    r#"{"code":"XY-1","counts":[{"key":"ab","value":300}],"pair":{"item1":true,"item2":999},"note":"ok"}"#;

/// Escapes in classes, a format, and a reference inside a definition.
#[derive(Contract)]
struct Spelt {
    #[contract(pattern = r"^[\]^-]{2}§[.]\w$")]
    marks: String,
    #[contract(format = uuid)]
    id: String,
    first: Order,
    #[contract(len = 0)]
    others: Vec<(Order, Line)>,
}

#[derive(Contract)]
struct Order {
    line: Line,
}

const SPELT: &str = r#"{"marks":"ab","id":"1234","first":{"line":{"sku":"AB-1","quantity":0}},"others":[]}"#;

#[derive(Contract)]
struct Largest {
    #[contract(len = 1..=1_999)]
    text: String,
    #[contract(len = ..=1_900, each(len = ..=1_999))]
    texts: Vec<String>,
    #[contract(len = 1_900..)]
    flags: Vec<bool>,
    #[contract(len = ..=19, each(len = ..=100))]
    grid: Vec<Vec<bool>>,
    #[contract(pattern = "^(?:[a-z]{1,500}-)?$")]
    word: String,
}

#[derive(Contract)]
struct TooLarge {
    #[contract(len = ..=2_000)]
    text: String,
    #[contract(len = ..=1_999)]
    flags: Vec<bool>,
}

#[tokio::test]
#[ignore = "needs LLAMA_CPP_URL and LIVE_MODEL"]
async fn llama_cpp() {
    Server::from_environment(Provider::LlamaCpp, "LLAMA_CPP_URL", "/v1/chat/completions").check().await;
}

#[tokio::test]
#[ignore = "needs OLLAMA_URL and LIVE_MODEL"]
async fn ollama() {
    Server::from_environment(Provider::Ollama, "OLLAMA_URL", "/api/chat").check().await;
}
