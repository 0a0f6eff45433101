use contract_core::Contract;

struct Plain;

#[derive(Contract)]
struct Reply(Plain); // mistake

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
