//! rig's typed extraction, with and without a context.

use std::error::Error;

use contract_core::{Contract, Unchecked, Valid};
use rig_agent::completion::StructuredOutputError;
use rig_agent::extractor::ExtractorBuilder;
use rig_core::DynModel;
use rig_core::operation::Completion;

#[derive(Debug, Contract)]
pub struct Person {
    #[contract(not_blank)]
    pub name: String,
    #[contract(range = ..=130)]
    pub age: Option<u8>,
}

/// rig reads through serde, which runs the parse, schema and semantic gates.
pub async fn person_in(
    model: impl Into<DynModel<Completion>>,
    text: &str,
) -> Result<Person, StructuredOutputError> {
    Ok(ExtractorBuilder::<Person>::new(model).retries(1).build().extract(text).await?.output)
}

#[derive(Debug, Contract)]
#[contract(context = str)]
pub struct Claim {
    #[contract(quote_of = ctx)]
    pub quote: String,
}

/// serde cannot carry a context, so rig reads an `Unchecked`, and the semantic gate follows.
pub async fn claim_in(
    model: impl Into<DynModel<Completion>>,
    text: &str,
) -> Result<Valid<Claim>, Box<dyn Error + Send + Sync>> {
    let claim = ExtractorBuilder::<Unchecked<Claim>>::new(model).build().extract(text).await?.output;
    Ok(claim.validate_with(text)?)
}
