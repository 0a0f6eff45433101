use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    #[contract(len = 5..=1)] // mistake
    value: String,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
