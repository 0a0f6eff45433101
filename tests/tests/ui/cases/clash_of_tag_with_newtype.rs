use contract_core::Contract;

#[derive(Contract)]
struct Animal {
    kind: String,
}

#[derive(Contract)]
#[contract(tag = "kind")]
enum Reply {
    Animal(Animal), // mistake
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
