use contract_core::Contract;

const MOST: f64 = 2.5;

#[derive(Contract)]
struct Reply {
    #[contract(len = ..=MOST)] // mistake
    value: String,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
