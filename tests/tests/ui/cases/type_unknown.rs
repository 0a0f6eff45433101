use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    value: Missing, // mistake
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
