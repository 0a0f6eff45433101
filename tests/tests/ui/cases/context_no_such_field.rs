use contract_core::Contract;

struct Ticket {
    id: String,
}

#[derive(Contract)]
#[contract(context = Ticket)]
struct Reply {
    #[contract(one_of = ctx.ids, reveal)] // mistake
    value: String,
}

fn main() {
    let _ = Reply::from_json_with("{}", &Ticket { id: String::new() });
}
