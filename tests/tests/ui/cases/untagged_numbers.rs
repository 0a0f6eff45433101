use contract_core::Contract;

#[derive(Contract)]
#[contract(untagged)] // mistake
enum Reply {
    Whole(i64),
    Real(f64),
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
