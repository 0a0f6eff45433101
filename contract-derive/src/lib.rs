//! The derive macro of `contract-core`. Depend on that crate, which re-exports it.
//!
//! Attributes are parsed (`attrs`), checked into one model (`model`), and expanded (`expand`).

mod attrs;
mod errors;
mod expand;
mod model;
mod pattern;
mod tokens;

use errors::Errors;

// The reference stands on the re-export in `contract-core`, where its examples can be tested.
#[allow(missing_docs)]
#[proc_macro_derive(Contract, attributes(contract, serde, garde, validate, schemars))]
pub fn derive_contract(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    let errors = Errors::default();
    // What was wrong is left out of the model and the rest is expanded, so the type stays usable.
    let mut expansion = expand::expand(&model::Model::new(&input, &errors));
    expansion.extend(errors.into_tokens());
    expansion.into()
}
