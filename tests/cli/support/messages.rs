//! Messages about the entry `shop` that several tests expect, each whole and as `masked` leaves it.

pub const UNDONE: &str = "for now, what was taken back is in ~/.ulc/ledger/.local/history/shop/<version>";

#[cfg(unix)]
pub const DRAFT_KEPT: &str = "\
error: not saved; your draft is kept at <home>/.ulc/ledger/.local/drafts/shop.1.json
hint: ulc edit shop --resume";

#[cfg(unix)]
pub const DRAFT_UNSAVED: &str = "\
warning: a draft of shop has edits that are not in the entry
hint: `ulc edit shop --resume` saves them; or delete <home>/.ulc/ledger/.local/drafts/shop.1.json";

#[cfg(unix)]
pub const EDITOR_RETURNED_AT_ONCE: &str = "\
warning: the editor `sh <home>/editor` returned at once, so it may still have the draft open
hint: make it wait, as in EDITOR=\"code --wait\"; if you save in it now, then run: ulc edit shop --resume";

#[cfg(unix)]
pub const MERGED_WHILE_EDITING: &str = "merged in a write that landed while you were editing";

pub const TO_ERASE: &str = "To erase from shop, and from its earlier versions, drafts and copies:";

pub const OUT_OF_REACH: &str = "\
Out of ulc's reach:
- blocks that you pasted or saved, imported files, backups, a sync tool's old versions and your shell's history.
If it was a credential, revoke it.";

pub const WRITES_RESTORED: &str = "\
warning: shop had been saved from an older version; the writes that it lacked are restored, and its edits are kept
hint: reload it in your editor; to take out what came back, use `ulc edit shop`";

pub const REVOKE_HINT: &str = "\
hint: if it is real, revoke it; `ulc forget ITEM` erases what holds it, and `ulc validate` names each item";

pub const REDACTED_FOR_A_PIPE: &str = "\
warning: redacted what looks like a credential, since the output is not a terminal
hint: add --show-secrets to get the text as it is stored";

pub const ONLY_SHOP_AND_UNBOUND: &str = "\
error: no entry is bound to this directory; the ledger has shop
hint: name one with --lid, start a new one with `ulc init`, or bind one to this directory: ulc use shop";

pub const UNSEEN_IN_PROFILE: &str = "\
warning: of the profile, only the style, instructions, constraints and facts join a project's block
hint: add it as one of those, if every project should have it";

pub const PROMPT_IS_NO_REPLY: &str = "\
error: this is the debrief prompt, not a chat's reply
hint: paste it into the chat, then copy the chat's reply and pipe that in";

pub const NOTHING_TO_UNDO: &str = "\
error: nothing to undo: no earlier version of shop is kept
hint: to be rid of the entry, delete <home>/.ulc/ledger/shop.json";

pub const STALE: &str = "\
warning: shop: the last known state is stale, <number> days old
hint: ulc update --lid shop --add-note 'Where things stand'";

pub const SUMMARY_IS_TODO: &str = "\
warning: shop: the summary is still a TODO placeholder
hint: ulc update --lid shop --summary 'What this project is'";

/// Of an entry `broken` whose whole text is `{`.
pub const BROKEN_ENTRY: &str = "\
warning: the text ends too early, with a } or ] missing
 --> <home>/.ulc/ledger/broken.json:1:2
1 | {
  |  ^
hint: close each open { and [";

#[cfg(unix)]
pub const EDITOR_FAILED_HINT: &str = "hint: ulc saves only if the editor succeeds; set EDITOR to use another";

pub const RENAME_IS_NOT_UNDONE: &str = "undo does not take a rename back; to go back, rename it again";
