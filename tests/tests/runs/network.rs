//! What networks and proxies do.

use std::time::Duration;

use contract_core::FailureKind::*;
use contract_core::{Client, Provider, Recovery};
use contract_examples::triage::{Ticket, TriageReply};
use contract_tests::envelopes::{error, events, json_response, response, stream, with_header};
use contract_tests::server::{Act, Server};
use serde_json::json;

use crate::common::*;

/// Waits for something that another thread is about to do.
async fn until(mut holds: impl FnMut() -> bool) {
    let waiting = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(30), waiting).await.unwrap();
}

#[tokio::test]
async fn a_broken_exchange_is_tried_again_unchanged() {
    let start_of_stream = stream(CHAT, &events(CHAT, &[GOOD])[..1]);
    let faults = [
        Act::Reset,
        Act::Cut(says(GOOD)),
        Act::Cut(start_of_stream.clone()),
        start_of_stream.into(),
        response(502, "text/html", "<html><h1>502 Bad Gateway</h1></html>").into(),
        response(200, "text/html", "<html>Sign in to the Wi-Fi</html>").into(),
        Act::Endless(response(503, "text/plain", "busy ")),
    ];
    for fault in faults {
        let (run, server) = ask([fault.clone()]).await;
        assert_eq!((kind(&run), server.request_count()), (Some(Transport), 4));
        let (run, server) = ask([fault, says(GOOD).into()]).await;
        assert_eq!((kind(&run), server.request_count()), (None, 2));
        assert_eq!(server.requests()[0].body, server.requests()[1].body);
    }
}

#[tokio::test]
async fn a_refused_connection_is_a_transport_failure() {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let client =
        Client::new(CHAT, "m").base_url(format!("http://{}", socket.local_addr().unwrap())).recovery(quick());
    let run = client.ask::<Refund>(task()).await;
    assert_eq!((kind(&run), run.record.attempts.len()), (Some(Transport), 4));
}

/// Runs `client`, and moves the clock on by `time` once the server has its first request.
async fn ask_and_skip(client: Client, server: &Server, time: Duration) -> contract_core::Run<Refund> {
    let run = tokio::spawn(client.ask::<Refund>(task()));
    until(|| server.request_count() == 1).await;
    tokio::time::pause();
    tokio::time::advance(time).await;
    tokio::time::resume();
    run.await.unwrap()
}

#[tokio::test]
async fn a_stall_ends_at_the_deadline() {
    for stall in [Act::Stall, Act::StallAfter(stream(CHAT, &events(CHAT, &[GOOD])[..1]))] {
        let server = Server::scripted([stall]);
        let run = ask_and_skip(client(CHAT, &server), &server, Duration::from_secs(601)).await;
        assert_eq!((kind(&run), server.request_count()), (Some(Transport), 1));
        assert!(run.result.unwrap_err().to_string().contains("deadline"));
    }
}

#[tokio::test]
async fn a_stall_is_tried_again_after_the_request_timeout() {
    let server = Server::scripted([Act::Stall, says(GOOD).into()]);
    let client = client(CHAT, &server).recovery(quick().request_timeout(Duration::from_secs(30)));
    let run = ask_and_skip(client, &server, Duration::from_secs(31)).await;
    assert_eq!((kind(&run), server.request_count()), (None, 2));
}

#[tokio::test]
async fn a_stream_is_not_waited_for_after_its_last_event() {
    let provider = Provider::Anthropic;
    let server = Server::scripted([Act::StallAfter(stream(provider, &events(provider, &[GOOD])))]);
    let client = client(provider, &server).recovery(Recovery::none().deadline(Duration::from_secs(30)));
    assert_eq!(kind(&client.ask::<Refund>(task()).await), None);
}

#[tokio::test]
async fn an_endless_body_is_stopped_while_it_downloads() {
    let bodies = [
        ("application/json", "[1,"),
        ("text/event-stream", ": still here\n\n"),
        ("text/event-stream", "data: x"),
    ];
    for (content_type, body) in bodies {
        let server = Server::scripted([Act::Endless(response(200, content_type, body))]);
        let run = client(CHAT, &server).max_response_bytes(200_000).ask::<Refund>(task()).await;
        assert_eq!((kind(&run), server.request_count()), (Some(Request), 1));
        assert!(run.result.unwrap_err().to_string().contains("200000 bytes"));
    }
    let (run, _) = ask([Act::Endless(response(200, "application/json", " "))]).await;
    assert!(run.result.unwrap_err().to_string().contains(&format!("{} bytes", 64 << 20)));
}

#[tokio::test]
async fn no_redirect_is_followed_and_none_takes_the_key_or_the_prompt_along() {
    let provider = Provider::Anthropic;
    for status in [301, 302, 303, 307, 308] {
        let elsewhere = Server::scripted([contract_tests::envelopes::answer(provider, GOOD)]);
        let server =
            Server::scripted([with_header(response(status, "text/plain", ""), "location", elsewhere.url())]);
        let own = client(provider, &server).api_key("the-api-key");
        let following = || reqwest::Client::builder().no_proxy().tls_certs_only([]);
        for client in [own.clone(), own.clone().http_builder(following())] {
            let failure = client.ask::<Refund>(task()).await.result.unwrap_err();
            assert!(failure.kind() == Request && failure.to_string().contains("redirect"));
        }
        assert_eq!((server.request_count(), elsewhere.request_count()), (2, 0));

        let run = own.http_client(following().build().unwrap()).ask::<Refund>(task()).await;
        assert_eq!((kind(&run), server.request_count()), (Some(Request), 3));
        let arrived = format!("{:?}", elsewhere.requests());
        assert!(!arrived.contains("the-api-key") && !arrived.contains("order 17"), "{arrived}");
    }
}

#[tokio::test]
async fn a_key_that_a_redirect_would_take_along_is_not_sent() {
    let server = Server::scripted([contract_tests::envelopes::answer(Provider::Gemini, GOOD)]);
    let (gemini, builder) = (client(Provider::Gemini, &server).api_key("the-api-key"), || {
        reqwest::Client::builder().no_proxy().tls_certs_only([])
    });
    let run = gemini.clone().http_client(builder().build().unwrap()).ask::<Refund>(task()).await;
    assert_eq!((kind(&run), server.request_count()), (Some(Request), 0));
    let staying = builder().redirect(reqwest::redirect::Policy::none()).build().unwrap();
    assert_eq!(kind(&gemini.http_client(staying).ask::<Refund>(task()).await), None);
}

#[tokio::test]
async fn the_users_own_client_sends_the_request() {
    let server = Server::scripted([says(GOOD)]);
    let headers = http::HeaderMap::from_iter([("x-own".parse().unwrap(), "yes".parse().unwrap())]);
    let http =
        reqwest::Client::builder().no_proxy().tls_certs_only([]).default_headers(headers).build().unwrap();
    assert_eq!(kind(&client(CHAT, &server).http_client(http).ask::<Refund>(task()).await), None);
    assert_eq!(
        (server.requests()[0].header("x-own"), &server.requests()[0].body["model"]),
        (Some("yes"), &json!("m"))
    );
}

#[tokio::test(start_paused = true)]
async fn each_form_of_retry_delay_is_waited_for() {
    let dated = with_header(error(503, ""), "date", "Sat, 02 Jan 2027 10:00:00 GMT");
    let table = [
        (with_header(error(429, ""), "retry-after", "60"), 60_000),
        (with_header(error(429, ""), "retry-after", "20.5"), 20_500),
        (with_header(error(429, ""), "retry-after-ms", "31000"), 31_000),
        (with_header(error(429, ""), "x-amz-retry-after", "32000"), 32_000),
        (with_header(dated, "retry-after", "Sat, 02 Jan 2027 10:00:45 GMT"), 45_000),
        (json_response(429, &json!({"error": {"details": [{"retryDelay": "48s"}]}})), 48_000),
    ];
    // While a blocking task runs, the paused clock moves only when it is told to.
    let (_hold, held) = std::sync::mpsc::channel::<()>();
    tokio::task::spawn_blocking(move || held.recv());
    for (response, delay_ms) in table {
        let server = Server::scripted([response, says(GOOD)]);
        let forever = Recovery::new().deadline(Duration::MAX);
        let (started, run) = (
            tokio::time::Instant::now(),
            tokio::spawn(client(CHAT, &server).recovery(forever).ask::<Refund>(task())),
        );
        while !run.is_finished() {
            assert!(server.request_count() < 2 || started.elapsed().as_millis() >= delay_ms.into());
            tokio::time::advance(Duration::from_millis(10)).await;
        }
        let run = run.await.unwrap();
        assert_eq!(
            (kind(&run), run.record.attempts[1].delay_ms, server.request_count()),
            (None, delay_ms, 2)
        );
        assert!(run.record.latency_ms >= delay_ms);
    }
}

#[tokio::test]
async fn dropping_the_future_cancels_the_request() {
    let server = Server::scripted([Act::Stall]);
    let client = client(CHAT, &server);
    tokio::select! {
        _ = client.ask::<Refund>(task()) => panic!("the server never answers"),
        () = until(|| server.request_count() == 1) => {}
    }
    until(|| server.abandoned() == 1).await;
    assert_eq!(server.request_count(), 1);
}

#[tokio::test]
async fn deltas_reach_the_callback_for_every_provider() {
    for provider in Provider::ALL {
        let pieces = [&GOOD[..9], &GOOD[9..]];
        let server = Server::scripted(
            [&[PROSE][..], &pieces].map(|pieces| stream(provider, &events(provider, pieces))),
        );
        let mut shown = [String::new(), String::new()];
        let run = client(provider, &server)
            .ask::<Refund>(task())
            .on_delta(|delta| shown[delta.attempt - 1].push_str(delta.text))
            .await;
        assert_eq!((kind(&run), shown), (None, [PROSE, GOOD].map(String::from)), "{provider}");
        let request = &server.requests()[0];
        assert_eq!(
            request.body["stream"] == true || request.target.contains("stream"),
            provider != Provider::Groq
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_client_is_shared_between_threads_and_its_futures_move_between_them() {
    let server = Server::scripted([says(r#"{"result":{"status":"refused","reason":"No."}}"#)]);
    let client = std::sync::Arc::new(client(CHAT, &server));
    let run = tokio::spawn(async move {
        let ticket = Ticket { id: "T-1042".into(), text: "Help.".into() };
        client.ask_with::<TriageReply>(task(), &ticket).await
    });
    assert_eq!(run.await.unwrap().record.role, Some(contract_core::Role::Refusal));
}
