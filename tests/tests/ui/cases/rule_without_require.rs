use contract_core::Contract;

#[derive(Contract)]
#[contract(rule(positive, when = self.total > 0))] // mistake
struct Reply {
    total: u32,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
