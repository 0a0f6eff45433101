use contract_core::Contract;

const LOW: u8 = 1;
const HIGH: u8 = 10;

#[derive(Contract)]
struct Reply {
    #[contract(range = HIGH..=LOW)] // mistake
    value: u8,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
