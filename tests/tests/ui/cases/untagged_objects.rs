use contract_core::Contract;

#[derive(Contract)]
#[contract(untagged)]
enum Reply {
    Circle { radius: f64 },
    Square { side: f64 }, // mistake
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
