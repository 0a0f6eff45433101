use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    #[contract(each(len = 1..))] // mistake
    value: Vec<u8>,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
