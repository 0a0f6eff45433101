use contract_core::Contract;

#[derive(Contract)]
#[contract(context = str)]
struct Quote {
    #[contract(quote_of = ctx)]
    text: String,
}

#[derive(Contract)]
struct Reply {
    value: Quote, // mistake
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
