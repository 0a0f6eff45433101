use contract_core::Contract;

#[derive(Contract)]
#[contract(tag = "kind")]
enum Reply {
    Animal { kind: String }, // mistake
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
