use contract_core::Contract;

struct Plain;

#[derive(Contract)]
struct Reply {
    #[contract(range = 0..=1000, not_blank, equals = 3)]
    value: Plain, // mistake
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
