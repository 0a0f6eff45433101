use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    #[contract(flatten)] // mistake
    value: std::collections::BTreeMap<String, u8>,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
