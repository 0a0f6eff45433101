use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    value: Option<Option<u8>>, // mistake
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
