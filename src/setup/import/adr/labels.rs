//! What the common templates and their translations call the parts of a record, the best name first.

/// Names in lower case, with `|` between them.
#[derive(Clone, Copy)]
pub struct Labels(&'static str);

impl Labels {
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split('|')
    }

    pub fn has(self, label: &str) -> bool {
        self.iter().any(|own| own == label)
    }
}

pub const STATUS: Labels = Labels(
    "status|state|decision status|adr status|current status|estado|statut|stato|статус|状態|ステータス|状态|狀態|상태",
);
pub const DATE: Labels =
    Labels("date|created|decision date|decided|data|fecha|datum|дата|日付|日期|날짜");
pub const TAGS: Labels = Labels("tags|domain");
pub const SUPERSEDES: Labels = Labels("supersedes|supercedes|replaces|obsoletes");
pub const SUPERSEDED_BY: Labels =
    Labels("superseded by|superceded by|supersededby|replaced by|obsoleted by|deprecated by");
/// Sections in which a record names others.
pub const LINKS: Labels =
    Labels("links|related|related decisions|related adrs|references|more information");
pub const DECISION: Labels = Labels(
    "decision outcome|decision|decisions|the decision|preferred option|outcome|proposal|what|decisão|decisión|décision|decisione|\
     entscheidung|beslissing|решение|決定|決定事項|决策|决定|결정",
);
pub const RATIONALE: Labels = Labels(
    "rationale|justification|reasoning|why|justificativa|justificación|begründung|обоснование|根拠|理由|근거",
);
pub const CONTEXT: Labels = Labels(
    "context and problem statement|context|problem statement|problem|background|contexto|contexte|contesto|\
     kontext|контекст|コンテキスト|背景|배경",
);
/// Lists that hold the chosen option too.
pub const CONSIDERED: Labels = Labels(
    "considered options|options considered|options|pros and cons of the options|opções consideradas|\
     opciones consideradas|options envisagées|betrachtete optionen|рассмотренные варианты|検討した選択肢",
);
pub const ALTERNATIVES: Labels = Labels(
    "rejected alternatives|rejected options|alternatives rejected|alternatives considered|\
     considered alternatives|other options considered|alternatives|alternativas descartadas|\
     alternativas consideradas|alternativas|alternatives envisagées|alternativen|альтернативы|却下した代替案|\
     代替案|备选方案|대안",
);
