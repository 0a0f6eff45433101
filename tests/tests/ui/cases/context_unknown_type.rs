use contract_core::Contract;

#[derive(Contract)]
#[contract(context = Missing)] // mistake
struct Reply {
    #[contract(equals = ctx.id)]
    value: String,
}

fn main() {
    let _ = Reply::schema();
}
