use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    #[contract(len = 1.., len = ..5)] // mistake
    value: String,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
