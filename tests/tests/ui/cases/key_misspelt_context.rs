use contract_core::Contract;

#[derive(Contract)]
#[contract(contxt = str)] // mistake
struct Reply {
    #[contract(quote_of = ctx)]
    value: String,
}

fn main() {
    let _ = Reply::from_json_with("{}", "source");
}
