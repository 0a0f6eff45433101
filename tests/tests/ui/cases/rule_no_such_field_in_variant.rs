use contract_core::Contract;

#[derive(Contract)]
enum Reply {
    #[contract(rule(positive, require = self.side > 0.0))] // mistake
    Circle { radius: f64 },
    Square { side: f64 },
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
