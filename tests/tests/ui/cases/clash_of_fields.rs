use contract_core::Contract;

#[derive(Contract)]
#[contract(rename_all = "camelCase")]
struct Reply {
    due_date: String,
    #[contract(rename = "dueDate")] // mistake
    deadline: String,
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
