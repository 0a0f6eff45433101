use contract_core::Contract;

#[derive(Contract)]
struct Reply<'a> { // mistake
    value: &'a str,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
