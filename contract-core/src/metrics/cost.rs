//! What tokens cost. Prices change too often to be built in, so the user gives them.

use std::collections::BTreeMap;

use super::{Sum, bounded_name};
use crate::Usage;

/// What a million tokens cost, in any one currency.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Price {
    input: f64,
    cached_input: f64,
    output: f64,
}

impl Price {
    /// The price of a million tokens read, and of a million written.
    pub fn per_million(input: f64, output: f64) -> Self {
        Self { input, cached_input: input, output }
    }

    /// Sets a price of their own for tokens that were read from the provider's cache.
    #[must_use]
    pub fn cached_input(mut self, per_million: f64) -> Self {
        self.cached_input = per_million;
        self
    }

    pub(super) fn of(self, usage: &Usage) -> f64 {
        let cached = usage.cached_input_tokens.min(usage.input_tokens);
        let parts = [
            (usage.input_tokens - cached, self.input),
            (cached, self.cached_input),
            (usage.output_tokens, self.output),
        ];
        parts.iter().map(|&(tokens, price)| tokens as f64 * price).sum::<f64>() / 1e6
    }
}

/// The price of each model. A fallback's tokens are priced as the fallback's.
///
/// ```
/// use contract_core::metrics::{Price, Prices};
///
/// let prices = Prices::new()
///     .model("large", Price::per_million(3.0, 15.0).cached_input(0.3))
///     .any_model(Price::per_million(0.1, 0.4));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prices {
    by_model: BTreeMap<String, Price>,
    otherwise: Option<Price>,
}

impl Prices {
    /// No prices.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the price of the model that is asked for by this name.
    #[must_use]
    pub fn model(mut self, name: &str, price: Price) -> Self {
        self.by_model.insert(bounded_name(name).into_owned(), price);
        self
    }

    /// Sets the price of every model that has none of its own.
    #[must_use]
    pub fn any_model(mut self, price: Price) -> Self {
        self.otherwise = Some(price);
        self
    }

    /// `None` stands for models whose names were not kept.
    pub(super) fn get(&self, model: Option<&str>) -> Option<Price> {
        match model {
            Some(model) => self.by_model.get(model).copied().or(self.otherwise),
            None => self.otherwise.filter(|_| self.by_model.is_empty()),
        }
    }
}

impl Sum for Usage {
    fn absorb(&mut self, other: &Self) {
        self.input_tokens.absorb(&other.input_tokens);
        self.output_tokens.absorb(&other.output_tokens);
        self.cached_input_tokens.absorb(&other.cached_input_tokens);
        self.reasoning_tokens.absorb(&other.reasoning_tokens);
    }
}
