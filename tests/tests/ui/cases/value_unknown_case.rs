use contract_core::Contract;

#[derive(Contract)]
#[contract(rename_all = "camelcase")] // mistake
struct Reply {
    total: u32,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
