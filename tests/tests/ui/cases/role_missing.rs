use contract_core::Contract;

#[derive(Contract)]
enum Reply {
    #[contract(success)]
    Done,
    Failed, // mistake
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
