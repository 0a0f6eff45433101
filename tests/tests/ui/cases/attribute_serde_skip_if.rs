use contract_core::Contract;

#[derive(Contract)]
struct Reply {
    #[serde(default, skip_serializing_if = "Option::is_none")] // mistake
    value: Option<String>,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
