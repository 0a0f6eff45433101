use contract_core::Contract;

const MOST: &str = "5";

#[derive(Contract)]
struct Reply {
    #[contract(range = ..=MOST)] // mistake
    value: u8,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
