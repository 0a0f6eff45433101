use contract_core::Contract;

#[derive(Contract)]
#[contract(context = str)]
struct Quote {
    #[contract(quote_of = ctx)]
    text: String,
}

struct Ticket;

#[derive(Contract)]
#[contract(context = Ticket)]
struct Reply {
    value: Quote, // mistake
}

fn main() {
    let _ = Reply::from_json_with("{}", &Ticket);
}
