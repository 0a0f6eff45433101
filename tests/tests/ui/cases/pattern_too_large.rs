use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    #[contract(pattern = "^.{1,500000}$")] // mistake
    value: String,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
