//! Applies each command exactly once, by remembering which have been applied and what they were answered.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use springroom_protocol::{Code, MemberId, Outcome, Refusal};

const MOST_RECEIPTS: usize = 4096;
/// Ids in all the receipts' outcomes together. One insert can answer with half a million.
const MOST_IDS: usize = 100_000;
/// Beyond this many members, the one who has been quiet longest is forgotten.
const MOST_MEMBERS: usize = 10_000;

/// Sixteen hexadecimal digits that stand for `bytes` and do not give them away.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// What tells a command that is sent again from a new one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CommandKey {
    Seq(MemberId, u64),
    /// The digest of an `Idempotency-Key`.
    Key(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    #[serde(rename = "ticket")]
    pub command_key: CommandKey,
    /// The digest of the command.
    pub command: String,
    /// `None` once it has been dropped to save room.
    pub answer: Option<Result<Outcome, Refusal>>,
}

impl Receipt {
    fn ids(&self) -> usize {
        self.answer.iter().flatten().map(ids_in).sum()
    }

    pub fn digest_of(command: &impl Serialize) -> String {
        digest(serde_json::to_vec(command).expect("a command is plain JSON"))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Receipts {
    receipts: VecDeque<Receipt>,
    /// The total of [`Receipt::ids`].
    ids: usize,
    /// For each member, their highest `seq`, and the value of `count` then.
    last: BTreeMap<MemberId, (u64, u64)>,
    count: u64,
}

fn ids_in(outcome: &Outcome) -> usize {
    outcome.ids.as_ref().map_or(1, Vec::len) + outcome.results.iter().flatten().map(ids_in).sum::<usize>()
}

impl Receipts {
    pub fn last_seq(&self, member: &MemberId) -> Option<u64> {
        self.last.get(member).map(|&(seq, _)| seq)
    }

    /// The answer to a key that has been seen before, or `None` for a new one.
    pub fn earlier_answer(&self, command_key: &CommandKey, command: &str) -> Option<Result<Outcome, Refusal>> {
        let receipt = || self.receipts.iter().rev().find(|receipt| receipt.command_key == *command_key);
        let (receipt, complaint) = match command_key {
            CommandKey::Key(_) => {
                (Some(receipt()?), "this Idempotency-Key was used before, so this request is not applied".to_owned())
            }
            CommandKey::Seq(member, seq) => {
                let last = self.last_seq(member).filter(|last| seq <= last)?;
                (receipt(), format!("seq {seq} is not above {last}, the last one applied, and is not applied now"))
            }
        };
        let same = receipt.filter(|receipt| receipt.command == command);
        Some(same.and_then(|receipt| receipt.answer.clone()).unwrap_or_else(|| Err(Code::Stale.because(complaint))))
    }

    pub fn add(&mut self, receipt: Receipt) {
        self.count += 1;
        if let CommandKey::Seq(member, seq) = &receipt.command_key {
            self.last.insert(member.clone(), (*seq, self.count));
        }
        if self.last.len() > MOST_MEMBERS {
            let quietest = self.last.values().map(|&(_, count)| count).min();
            self.last.retain(|_, &mut (_, count)| Some(count) != quietest);
        }
        if self.receipts.len() == MOST_RECEIPTS {
            self.ids -= self.receipts.pop_front().map_or(0, |oldest| oldest.ids());
        }
        self.ids += receipt.ids();
        // Long answers go, oldest first. Their keys stay, so that nothing is applied twice.
        let mut long = self.receipts.iter_mut().filter(|old| old.ids() > MOST_IDS / MOST_RECEIPTS);
        while let Some(old) = (self.ids > MOST_IDS).then(|| long.next()).flatten() {
            (self.ids, old.answer) = (self.ids - old.ids(), None);
        }
        self.receipts.push_back(receipt);
    }
}
