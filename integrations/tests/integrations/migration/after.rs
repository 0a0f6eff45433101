//! The same order, as a contract.

use std::collections::BTreeMap;

use contract_core::Contract;

use super::before::Shop;

/// An order, as read from a customer's email.
#[derive(Debug, Contract)]
#[serde(rename_all = "camelCase")]
#[contract(context = Shop)]
pub struct Order {
    #[contract(pattern = r"^O-\d{4}$")]
    pub order_id: String,
    pub customer: Customer,
    #[contract(len = 1..=50)]
    pub lines: Vec<Line>,
    #[contract(one_of = ctx.currencies)]
    pub currency: String,
    pub delivery: Delivery,
    #[contract(optional, len = ..=20)]
    pub gift_note: Option<String>,
    #[serde(default)]
    #[contract(each(len = 1..))]
    pub tags: Vec<String>,
    #[serde(default)]
    pub extra: BTreeMap<String, String>,
}

#[derive(Debug, Contract)]
pub struct Customer {
    #[contract(format = email)]
    pub email: String,
    pub phone: Option<String>,
}

#[derive(Debug, Contract)]
#[serde(transparent)]
pub struct Sku(#[contract(pattern = r"^[\x00-\x7f]*$", len = 6)] pub String);

#[derive(Debug, Contract)]
pub struct Line {
    pub sku: Sku,
    #[contract(default = 1, range = 1..=99)]
    pub quantity: u32,
}

#[derive(Debug, Contract)]
#[serde(tag = "method", rename_all = "snake_case")]
pub enum Delivery {
    Pickup,
    Courier {
        #[contract(range = 0.0..=30.0)]
        kilograms: f64,
    },
}
