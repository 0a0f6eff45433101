use contract_core::Contract;

#[derive(Contract)]
#[contract(tga = "type", content = "value")] // mistake
enum Reply {
    Count(u8),
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
