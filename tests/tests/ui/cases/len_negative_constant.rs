use contract_core::Contract;

const LEAST: i32 = -1;

#[derive(Contract)]
struct Reply {
    #[contract(len = LEAST..=5)] // mistake
    value: String,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
