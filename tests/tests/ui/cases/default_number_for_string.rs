use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    #[contract(default = 5)] // mistake
    value: Option<String>,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
