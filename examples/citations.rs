//! An answer with citations: each quote must stand in the document that it names.

use std::collections::BTreeMap;

use contract_core::{Contract, Outcome, Provider};

struct Library {
    documents: BTreeMap<String, String>,
}

/// An answer that rests only on the documents.
#[derive(Debug, Contract)]
#[contract(context = Library)]
struct Answer {
    #[contract(not_blank)]
    text: String,
    #[contract(len = 1..=10)]
    citations: Vec<Citation>,
}

#[derive(Debug, Contract)]
#[contract(context = Library)]
struct Citation {
    #[contract(one_of = ctx.documents, reveal, message = "must be the id of a document")]
    document: String,
    #[contract(quote_of = ctx.documents.get(&self.document), message = "must stand word for word in that document")]
    quote: String,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let documents = [
        ("refunds", "Refunds are paid within 14 days of the return reaching our warehouse."),
        ("shipping", "Orders over 50 euros ship free of charge."),
    ];
    let library = Library { documents: documents.map(|(id, text)| (id.into(), text.into())).into() };
    let wire = Outcome::<Answer>::wire_with(Provider::Anthropic, &library)?;
    println!("== What the model is told\n{}", wire.prompt());

    for (title, document, quote) in [
        ("A true quote", "refunds", "paid within 14 days"),
        ("A true quote of another document", "shipping", "paid within 14 days"),
        ("A paraphrase", "refunds", "paid within two weeks"),
        ("A document that does not exist", "returns", "paid within 14 days"),
    ] {
        let answer = serde_json::json!({ "text": "Within 14 days.", "citations": [{ "document": document, "quote": quote }] });
        let text = format!("{:#}", serde_json::json!({ "result": { "status": "success", "value": answer } }));
        match wire.decode_with(&text, &library).map(|outcome| outcome.transpose().success()) {
            Ok(Some(answer)) => {
                println!("\n== {title}\naccepted: {} ({:?})", answer.text, answer.citations[0].quote)
            }
            Ok(None) => println!("\n== {title}\nno answer"),
            Err(failure) => println!("\n== {title}\n{}", failure.explain(&text)),
        }
    }
    Ok(())
}
