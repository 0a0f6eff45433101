use contract_core::Contract;

#[derive(Contract)]
#[contract(rename_all = "lowercase")]
enum Reply {
    Ok,
    OK, // mistake
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
