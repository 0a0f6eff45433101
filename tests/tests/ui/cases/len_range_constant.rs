use contract_core::Contract;

const SIZE: std::ops::RangeInclusive<usize> = 1..=5;

#[derive(Contract)]
struct Reply {
    #[contract(len = SIZE)] // mistake
    value: String,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
