//! Where keys may go. Only servers on loopback are ever contacted.

use contract_core::{Client, Endpoint, Failure, FailureKind, Provider, Runner};
use contract_tests::envelopes::error;
use contract_tests::server::Server;

use crate::common::*;

/// The request that would be sent.
fn built(provider: Provider, endpoint: Endpoint) -> Result<http::Request<String>, Failure> {
    endpoint.http_request(&first_request(&Runner::new(provider, "m"), task()))
}

/// Whether this is the test's own process, with just `variables` set. If not, runs that process.
fn has_environment(variables: &[(&str, &str)]) -> bool {
    if std::env::var_os("OWN_ENVIRONMENT").is_some() {
        return true;
    }
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap(), "--test-threads=2"]);
    let output =
        command.env_clear().env("OWN_ENVIRONMENT", "1").envs(variables.iter().copied()).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
    false
}

#[test]
fn a_key_from_the_environment_goes_only_to_the_providers_own_host() {
    let mut variables = Provider::ALL.map(|provider| (provider.key_variable(), "from-env")).to_vec();
    variables.push(("AWS_REGION", "eu-west-1"));
    if !has_environment(&variables) {
        return;
    }
    let has_key = |provider, endpoint| {
        built(provider, endpoint)
            .unwrap()
            .headers()
            .values()
            .any(|value| value.as_bytes().ends_with(b"from-env"))
    };
    for provider in Provider::ALL {
        let own = if provider == Provider::Azure {
            Endpoint::new().base_url("https://a.openai.azure.com")
        } else {
            Endpoint::new()
        };
        assert!(has_key(provider, own.clone()), "{provider}");
        let host = built(provider, own).unwrap().uri().host().unwrap().to_owned();
        for other in [
            format!("https://{host}.other.test"),
            format!("https://other.test/{host}"),
            "http://127.0.0.1:1".into(),
        ] {
            assert!(!has_key(provider, Endpoint::new().base_url(other)), "{provider}");
        }
    }
    assert!(!has_key(
        Provider::Bedrock,
        Endpoint::new().base_url("https://bedrock-runtime.s3-us-west-2.amazonaws.com")
    ));
    assert!(built(CHAT, Endpoint::new().base_url("http://api.openai.com")).is_err());
}

#[tokio::test]
async fn a_missing_key_is_named_with_its_variable() {
    if !has_environment(&[("OPENAI_API_KEY", " ")]) {
        return;
    }
    // A request that was sent after all would stop at this proxy.
    let proxy = Server::scripted([error(500, "")]);
    for provider in [Provider::OpenAi, Provider::Anthropic, Provider::Gemini, Provider::Groq] {
        let http =
            reqwest::Client::builder().tls_certs_only([]).proxy(reqwest::Proxy::all(proxy.url()).unwrap());
        let failure =
            Client::new(provider, "m").http_builder(http).ask::<Refund>(task()).await.result.unwrap_err();
        assert!(
            failure.kind() == FailureKind::Request && failure.to_string().contains(provider.key_variable())
        );
    }
    assert_eq!(proxy.request_count(), 0);
    assert!(built(Provider::Bedrock, Endpoint::new()).unwrap_err().to_string().contains("AWS_REGION"));
    assert!(built(Provider::Ollama, Endpoint::new()).is_ok());
}

#[tokio::test]
async fn a_proxy_from_the_environment_is_not_used_for_loopback() {
    let proxy = Server::scripted([error(500, "")]);
    if !has_environment(&[("http_proxy", proxy.url())]) {
        return assert_eq!(proxy.request_count(), 0);
    }
    assert_eq!(kind(&ask([says(GOOD)]).await.0), None);
}

#[test]
fn no_key_goes_over_plain_http_beyond_loopback_unless_asked() {
    let at = |host: &str| Endpoint::new().base_url(format!("http://{host}:8080"));
    for host in ["gpu.test", "192.0.2.1", "localhost.other.test", "127.0.0.1.other.test"] {
        assert!(built(CHAT, at(host).api_key("k")).unwrap_err().to_string().contains("allow_plain_http"));
        assert!(built(CHAT, at(host).header("Authorization", "Bearer k")).is_err());
        assert!(built(CHAT, at(host).api_key("k").allow_plain_http()).is_ok());
        assert!(built(CHAT, at(host)).is_ok());
    }
    for host in ["localhost", "127.0.0.2", "[::1]"] {
        assert!(built(CHAT, at(host).api_key("k")).is_ok());
    }
}

#[tokio::test]
async fn a_401_from_another_host_says_why_no_key_was_sent() {
    let (run, _) = ask([error(401, "")]).await;
    assert!(run.result.unwrap_err().to_string().contains("no key was sent: call `api_key`"));
}

#[tokio::test]
async fn a_key_that_a_reply_repeats_is_not_recorded() {
    const KEY: &str = "sk-planted-key";
    let noted = GOOD.replace("null", &format!("\"{KEY}\""));
    let server = Server::scripted([says(&format!("The key {KEY} is over its budget.")), says(&noted)]);
    let run = client(CHAT, &server).api_key(KEY).ask::<Refund>(task()).await;
    assert!(!serde_json::to_string(&run.record).unwrap().contains(KEY));
    assert!(run.record.attempts[0].masked && run.record.output.unwrap().masked);
    assert_eq!(run.result.unwrap().note.as_deref(), Some(KEY));
}
