//! The flags that the examples which ask a model have in common.

use contract_core::{Client, Provider};

#[derive(clap::Args)]
pub struct ModelFlags {
    /// Such as openai, anthropic, gemini, ollama or llama-cpp. A key is read from the provider's usual variable.
    #[arg(long)]
    provider: Provider,
    /// The model's name.
    #[arg(long)]
    model: String,
    /// The API's address, where it is not the provider's own.
    #[arg(long)]
    base_url: Option<String>,
}

impl ModelFlags {
    pub fn client(self) -> Client {
        let client = Client::new(self.provider, self.model);
        self.base_url.into_iter().fold(client, Client::base_url)
    }
}
