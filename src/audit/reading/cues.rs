//! The words that signal history, negation, examples and plans.

use once_cell::sync::Lazy;
use rustc_hash::FxHashMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    Gone,
    Change,
    Negation,
    /// An example, a condition, a plan or another project.
    Hedge,
    /// What follows is to be made.
    Making,
    /// What came before need not be there.
    Caveat,
    Advice,
    /// Turns a change toward its result: "moved to", "replaced by".
    Toward,
    /// "See x" and "do not edit x" say that x is there.
    Presence,
    English,
}

const CUES: [(Cue, &str); 10] = [
    (
        Cue::Gone,
        "removed deleted dropped retired gone former formerly previously obsolete defunct \
         abandoned nonexistent eliminado eliminada removido removida supprimé supprimée entfernt \
         gelöscht удалён удален",
    ),
    (
        Cue::Change,
        "renamed moved replaced replaces replacing superseded supersedes migrated relocated \
         merged split extracted ported upgraded downgraded bumped updated switched reverted \
         consolidated converted folded old was were had originally legacy previous earlier \
         archived antiguo antigo ancien anciennement ehemals früher",
    ),
    (
        Cue::Negation,
        "not no never don't dont doesn't isn't aren't won't cannot can't avoid without instead \
         rather neither nor unlike forbidden banned nunca jamais pas nicht kein keine não не",
    ),
    (
        Cue::Hedge,
        "e.g eg example examples such like say imagine suppose hypothetical sample if unless \
         optional optionally may might could would will should planned todo tbd future later \
         upcoming proposed pending phase wip yet named naming gitignored ignored untracked \
         local-only temporary upstream external sibling repo repo's repository their user's \
         consumer downstream deprecated missing absent ej ejemplo exemplo exemple ex z.b \
         beispiel например",
    ),
    (
        Cue::Making,
        "create creates created creating add adding new generate generates generated write writes \
         written save saves saved store stored output outputs produce produces emits copy copies \
         copied downloaded auto-downloaded put place installed installs crear criar créer erstellen",
    ),
    (
        Cue::Caveat,
        "planned future todo tbd wip phase upcoming proposed pending yet optional if generated \
         auto-generated created written gitignored git-ignored ignored untracked committed \
         local-only temporary runtime repo repository upstream deprecated missing absent example \
         opcional optionnel generado gerado généré futuro",
    ),
    (
        Cue::Advice,
        "use uses using prefer call extend extends inherit inherits implement implements via wrap",
    ),
    (Cue::Toward, "to into with by now favor favour use see"),
    (
        Cue::Presence,
        "see read consult follow edit modify touch change forget skip bypass hand-edit alter",
    ),
    (
        Cue::English,
        "the in is are see at from for of and to under with run read edit use lives live has",
    ),
];

/// Languages that write no spaces are searched for these whole.
pub const UNSPACED: [&str; 23] = [
    "削除", "廃止", "旧", "删除", "移除", "废弃", "刪除", "삭제", "제거", "例", "予定", "作成",
    "生成", "禁止", "出力", "计划", "创建", "新建", "不要", "输出", "예:", "예시", "생성",
];
pub const GONE_HEADINGS: &str = "changelog history historic historical previous removed deleted \
    retired obsolete roadmap planned future proposed achievements backlog";
pub const CHANGE_HEADINGS: &str = "recent completed migration legacy deprecated sprint todo todos";
pub const HEDGED_HEADINGS: &str = "example examples plan plans phase next adding creating create \
    new template templates naming output outputs generated target troubleshooting";

static CUES_OF: Lazy<FxHashMap<&str, Vec<Cue>>> = Lazy::new(|| {
    let mut cues: FxHashMap<&str, Vec<Cue>> = FxHashMap::default();
    for (cue, words) in CUES {
        for word in words.split_whitespace() {
            cues.entry(word).or_default().push(cue);
        }
    }
    cues
});

/// The words of some text, each as its cues.
pub struct Words(Vec<&'static [Cue]>);

impl Words {
    pub fn of(text: &str) -> Self {
        let text = text.to_lowercase().replace('’', "'");
        let text = text
            .replace("no longer", "gone")
            .replace("used to be", "formerly");
        let cues = |word| CUES_OF.get(word).map_or(&[][..], Vec::as_slice);
        Self(plain_words(&text).map(cues).collect())
    }

    pub fn have(&self, cue: Cue) -> bool {
        self.0.iter().any(|cues| cues.contains(&cue))
    }

    pub fn have_any(&self, cues: &[Cue]) -> bool {
        cues.iter().any(|cue| self.have(*cue))
    }

    pub fn first(&self, count: usize) -> Self {
        Self(self.0.iter().take(count).copied().collect())
    }

    /// How many words follow the last `cue`, unless there is none or `lift` is among them.
    pub fn since(&self, cue: Cue, lift: Cue) -> Option<usize> {
        let place = self.0.iter().rposition(|cues| cues.contains(&cue))?;
        let between = &self.0[place + 1..];
        (!between.iter().any(|cues| cues.contains(&lift))).then_some(between.len())
    }
}

pub fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || "(),|\u{1}".contains(letter))
        .map(|word| word.trim_matches(|letter: char| !letter.is_alphanumeric()))
        .filter(|word| !word.is_empty())
}
