use contract_core::Contract;

#[derive(Clone, Contract)]
#[contract(via = String)] // mistake
struct Reply(u8);

impl From<String> for Reply {
    fn from(_: String) -> Self {
        Self(0)
    }
}

fn main() {
    let _ = Reply::from_json("{}").map(|reply| reply.to_json());
}
