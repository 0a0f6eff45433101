use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    #[contract(optional)]
    value: u8, // mistake
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
