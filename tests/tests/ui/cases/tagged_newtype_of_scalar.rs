use contract_core::Contract;

#[derive(Contract)]
#[contract(tag = "type")]
enum Reply {
    Count(u8), // mistake
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
