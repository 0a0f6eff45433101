use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    #[contract(quote_of = 7u8)] // mistake
    value: String,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
