use contract_core::Contract;

#[derive(Contract)]
enum Level {
    Low,
}

#[derive(Contract)]
struct Reply {
    #[contract(default)] // mistake
    value: Level,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
