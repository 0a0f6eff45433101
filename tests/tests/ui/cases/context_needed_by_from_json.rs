use contract_core::Contract;

#[derive(Contract)]
#[contract(context = str)]
struct Quote {
    #[contract(quote_of = ctx)]
    text: String,
}

fn main() {
    let _ = Quote::from_json("{}"); // mistake
}
