use contract_core::Contract;

#[derive(Contract)]
struct Reply<T> {
    text: String,
    #[contract(context = &self.text)] // mistake
    value: T,
}

fn main() {
    let _ = Reply::<u8>::from_json("{}");
}
