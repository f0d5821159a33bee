//! Tells the user, once for each project, that its instructions have directives which nothing checks.

use serde::{Deserialize, Serialize};

use super::call::Call;
use crate::agent::instructions::{AGENTS_FILES, CLAUDE_FILES, Instructions, RULES_FOLDER};
use crate::guard::sight;
use crate::state::memory::Record;
use crate::store::Fingerprint;
use crate::sys::text::count;

#[derive(Default, Serialize, Deserialize)]
struct Told(bool);

impl Record for Told {
    const NAME: &str = "adopt";
}

pub fn session_start(call: &mut Call<'_>) {
    let (top, memory) = (call.store.project.top(), call.state.project_memory());
    if !Instructions::exist_in(top) || memory.read::<Told>().0 {
        return;
    }
    let mut files = Fingerprint::default();
    for name in CLAUDE_FILES
        .into_iter()
        .chain(AGENTS_FILES)
        .chain([RULES_FOLDER])
    {
        files.add_file(&top.join(name));
    }
    let open = call
        .state
        .cached("open", files, || sight::count_open(call.store));
    // Where nothing can be remembered, saying nothing is better than saying it every time.
    if open > 0 && memory.update(|told: &mut Told| told.0 = true).saved {
        call.answer.tell_user(format!(
            "Precept: this project's instructions have {} that nothing checks yet. \
             Say \"make my CLAUDE.md hold\", or see them with `precept adopt`.",
            count(open, "directive")
        ));
    }
}
