use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    #[contract(default = ctx.len())] // mistake
    value: usize,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
