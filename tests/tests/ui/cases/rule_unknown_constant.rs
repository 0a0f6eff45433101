use contract_core::Contract;

#[derive(Contract)]
#[contract(rule(positive, require = self.total < MOST))] // mistake
struct Reply {
    total: u32,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
