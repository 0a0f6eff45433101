use contract_core::Contract;

#[derive(Contract)]
#[contract(ignore_unknown)] // mistake
struct Reply(Vec<u8>);

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
