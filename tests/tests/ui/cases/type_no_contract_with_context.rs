use contract_core::Contract;

struct Plain;

#[derive(Contract)]
#[contract(context = str)]
struct Reply {
    value: Plain, // mistake
}

fn main() {
    let _ = Reply::from_json_with("{}", "source");
}
