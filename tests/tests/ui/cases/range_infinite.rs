use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    #[contract(range = 0.0..=f64::INFINITY)] // mistake
    value: f64,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
