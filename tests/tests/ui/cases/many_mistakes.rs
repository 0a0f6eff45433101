use contract_core::Contract;

struct Plain;

#[derive(Contract)]
#[contract(rename_all = "camel")] // mistake
#[contract(rule(ordered, require = self.low <= self.hihg))] // mistake
struct Reply {
    #[contract(rnage = 0..=5)] // mistake
    low: u8,
    #[contract(range = 0..=300)] // mistake
    high: u8,
    #[contract(len = 1..)] // mistake
    count: u32,
    #[contract(pattern = "(?i)a")] // mistake
    #[contract(equals = ctx.name)] // mistake
    name: String,
    #[garde(email)] // mistake
    email: String,
    plain: Plain, // mistake
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
