use contract_core::Contract;

#[derive(Contract)]
#[contract(context = str)]
struct Quote {
    #[contract(quote_of = ctx)]
    text: String,
}

struct Ticket {
    id: u8,
}

#[derive(Contract)]
#[contract(context = Ticket)]
struct Reply {
    #[contract(context = &ctx.id)] // mistake
    value: Quote,
}

fn main() {
    let _ = Reply::from_json_with("{}", &Ticket { id: 1 });
}
