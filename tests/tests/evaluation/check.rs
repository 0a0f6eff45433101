//! `check` and `schema`.

use contract_core::cli::{Check, Contracts, Schema};
use contract_core::{Contract, Provider};
use contract_examples::triage::TriageReply;
use contract_tests::envelopes::{answer, truncated};
use serde_json::{Value, json};

use crate::support::{Dir, assert_says, case, contracts, run, triaged, with};

fn check(reply: impl ToString, provider: Option<Provider>) -> contract_core::cli::Finding {
    let dir = Dir::new();
    let mut options = Check::new("triage", dir.file("reply", reply.to_string()));
    (options.context, options.provider) =
        (Some(dir.file("context", case(1)["context"].to_string()).into()), provider);
    contracts().check(&options).unwrap()
}

#[test]
fn a_valid_reply_is_named_by_its_role() {
    assert_eq!(check(triaged("T-0001"), None).to_string(), "valid: success\n");
    let abstention = check(json!({ "status": "insufficient_information", "missing_fields": ["text"] }), None);
    assert_eq!((abstention.passed(), abstention.to_string()), (true, "valid: abstention\n".into()));
}

#[test]
fn a_bad_reply_gets_carets_and_no_control_characters() {
    let finding = check(with(triaged("T-0001"), "priority", "HIGH\u{9b}"), None);
    assert!(!finding.passed() && !finding.to_string().contains('\u{9b}'));
    assert_says(&finding, "error[enum]: $.priority");
    assert_says(&finding, "^^^^^^");
    assert_says(check(triaged("T-0002"), None), "semantic failure");
    assert_says(check("", None), "parse failure");
}

#[test]
fn a_provider_s_form_is_read_as_such() {
    let wrapped = json!({ "result": triaged("T-0001") });
    assert!(check(&wrapped, Some(Provider::OpenAiChat)).passed());
    assert!(!check(&wrapped, None).passed());
}

#[test]
fn a_whole_response_body_goes_through_all_four_gates() {
    for provider in [Provider::OpenAi, Provider::OpenAiChat, Provider::Anthropic, Provider::Ollama] {
        let wire = TriageReply::wire(provider).unwrap();
        let value =
            contract_core::Unchecked::<TriageReply>::from_json(triaged("T-0001").to_string()).unwrap();
        let text = wire.encode(&value).unwrap();
        let judged = |response: contract_tests::server::Response| {
            check(String::from_utf8(response.into_body()).unwrap(), Some(provider))
        };
        judged(answer(provider, &text)).assert_passed();
        assert_says(judged(answer(provider, &text.replace("high", "HIGH"))), "^^^^^^");
        assert_says(judged(truncated(provider, &text)), "incomplete failure");
    }
    assert_says(check(json!({ "status": "completed" }), Some(Provider::OpenAi)), "schema failure");
}

#[test]
fn a_missing_or_wrong_context_is_no_verdict() {
    let dir = Dir::new();
    let reply = dir.file("reply", triaged("T-0001").to_string());
    assert_says(run(&["check", "triage", &reply]).unwrap_err(), "`triage` needs a context");
    let context = dir.file("context", r#"{"id":"T-0001"}"#);
    assert_says(
        run(&["check", "triage", &reply, "--context", &context]).unwrap_err(),
        &format!("{context}: not a context"),
    );
    assert_says(run(&["check", "tirage", &reply]).unwrap_err(), "there are: triage, invoice");
}

#[test]
fn a_text_context_is_plain_or_a_json_string() {
    #[derive(Contract)]
    #[contract(context = str)]
    struct Quote {
        #[contract(quote_of = ctx)]
        text: String,
    }
    let (dir, contracts) = (Dir::new(), Contracts::new().register_with::<Quote, str>("quote"));
    let reply = dir.file("reply", r#"{"text":"to be,\nor not"}"#);
    for (context, passes) in [("to be,\r\nor not", true), (r#""to be,\nor not""#, true), ("to be", false)] {
        let finding =
            contracts.run(["check", "quote", &reply, "--context", &dir.file("context", context)]).unwrap();
        assert_eq!(finding.passed(), passes, "{context}");
    }
}

#[test]
fn schema_gives_the_full_schema_a_provider_s_or_the_report() {
    let printed = |options: &Schema| contracts().schema(options).unwrap().to_string();
    let (mut options, wire) = (Schema::new("triage"), TriageReply::wire(Provider::Anthropic).unwrap());
    assert_eq!(printed(&options).parse::<Value>().unwrap(), TriageReply::schema());
    options.provider = Some(Provider::Anthropic);
    assert_eq!(&printed(&options).parse::<Value>().unwrap(), wire.schema());
    options.report = true;
    assert_eq!(printed(&options), format!("{}\n", wire.report()));
    assert_says(run(&["schema", "triage", "--provider", "llama"]).unwrap_err(), "llama-cpp");
}
