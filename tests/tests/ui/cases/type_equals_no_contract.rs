use contract_core::Contract;

struct Id;

#[derive(Contract)]
struct Reply {
    #[contract(equals = Id)] // mistake
    value: u8,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
