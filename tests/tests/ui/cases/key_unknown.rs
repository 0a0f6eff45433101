use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    #[contract(colour = "red")] // mistake
    value: String,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
