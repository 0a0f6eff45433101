//! An order, with serde, schemars and garde.

use std::collections::BTreeMap;

use garde::Validate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Shop {
    pub currencies: Vec<String>,
}

/// An order, as read from a customer's email.
#[derive(Debug, Serialize, Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
#[garde(context(Shop as shop))]
pub struct Order {
    #[garde(pattern(r"^O-\d{4}$"))]
    pub order_id: String,
    #[garde(dive(()))]
    pub customer: Customer,
    #[garde(length(min = 1, max = 50), dive(()))]
    pub lines: Vec<Line>,
    #[garde(custom(is_accepted))]
    pub currency: String,
    #[garde(dive(()))]
    pub delivery: Delivery,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[garde(length(max = 20))]
    pub gift_note: Option<String>,
    #[serde(default)]
    #[garde(inner(length(min = 1)))]
    pub tags: Vec<String>,
    #[serde(default)]
    #[garde(skip)]
    pub extra: BTreeMap<String, String>,
}

fn is_accepted(currency: &str, shop: &Shop) -> garde::Result {
    let is_known = shop.currencies.iter().any(|known| known == currency);
    if is_known { Ok(()) } else { Err(garde::Error::new("is not accepted")) }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema, Validate)]
pub struct Customer {
    #[garde(email)]
    pub email: String,
    #[garde(skip)]
    pub phone: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema, Validate)]
#[serde(transparent)]
#[garde(transparent)]
pub struct Sku(#[garde(ascii, length(equal = 6))] pub String);

#[derive(Debug, Serialize, Deserialize, JsonSchema, Validate)]
pub struct Line {
    #[garde(dive)]
    pub sku: Sku,
    #[serde(default = "one")]
    #[garde(range(min = 1, max = 99))]
    pub quantity: u32,
}

fn one() -> u32 {
    1
}

#[derive(Debug, Serialize, Deserialize, JsonSchema, Validate)]
#[serde(tag = "method", rename_all = "snake_case")]
pub enum Delivery {
    Pickup,
    Courier {
        #[garde(range(min = 0.0, max = 30.0))]
        kilograms: f64,
    },
}
