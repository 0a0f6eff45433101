//! An MCP tool whose input and output are contracts.

use contract_core::{Contract, Valid};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{Json, ServerHandler, tool, tool_handler, tool_router};

#[derive(Debug, Contract)]
#[contract(rule(a_cent_each, require = self.cents >= u32::from(self.people), at = cents))]
pub struct Bill {
    /// The total, in cents.
    #[contract(range = ..=1_000_000)]
    pub cents: u32,
    #[contract(range = 1..=20)]
    pub people: u8,
}

#[derive(Debug, Contract)]
pub struct Shares {
    #[contract(len = 1..=20, each(range = 1..))]
    pub cents: Vec<u32>,
}

#[derive(Clone)]
pub struct Splitter;

#[tool_router]
impl Splitter {
    /// Splits a bill as evenly as cents allow.
    #[tool]
    fn split(&self, Parameters(bill): Parameters<Bill>) -> Result<Json<Valid<Shares>>, String> {
        let people = u32::from(bill.people);
        let cents = (0..people).map(|person| (bill.cents + person) / people).collect();
        // `Serialize` checks nothing, so the output is made to keep its schema's promise here.
        Shares { cents }.validate().map(Json).map_err(|failure| failure.to_string())
    }
}

#[tool_handler]
impl ServerHandler for Splitter {}
