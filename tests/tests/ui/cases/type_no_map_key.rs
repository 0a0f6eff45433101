use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    value: std::collections::BTreeMap<bool, u8>, // mistake
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
