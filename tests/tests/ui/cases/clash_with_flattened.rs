use contract_core::Contract;

#[derive(Contract)]
struct Page {
    id: u8,
}

#[derive(Contract)]
struct Reply {
    id: u8,
    #[contract(flatten)] // mistake
    page: Page,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
