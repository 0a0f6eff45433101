use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    #[contract(one_of = self.other)] // mistake
    value: String,
    other: String,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
