//! Splits a hook's command line at `;`, `&&`, `||` and `|`, keeping each step's own text.

pub struct Step<'a> {
    /// The operator before it, with its white space.
    lead: &'a str,
    pub text: &'a str,
    /// It cannot be taken out without changing what its neighbour reads or prints.
    pub is_piped: bool,
}

pub fn of(line: &str) -> Vec<Step<'_>> {
    let bytes = line.as_bytes();
    let (mut steps, mut closers) = (Vec::new(), Vec::new());
    let (mut previous_end, mut start, mut at) = (0, 0, 0);
    while at <= bytes.len() {
        let rest = &bytes[at..];
        let operator = match (rest, closers.last()) {
            ([], _) | ([b';' | b'\n', ..], None) => 1,
            ([b'&', b'&', ..] | [b'|', b'|', ..], None) => 2,
            ([b'|', ..], None) => 1,
            ([byte, ..], Some(closer)) if byte == closer => {
                closers.pop();
                0
            }
            (_, Some(b'\'')) => 0,
            ([b'\\', _, ..], _) => {
                at += 1;
                0
            }
            ([b'$', b'(', ..], _) => {
                closers.push(b')');
                at += 1;
                0
            }
            (_, Some(b'"')) => 0,
            ([byte, ..], _) => {
                closers.extend(match byte {
                    b'\'' | b'"' | b'`' => Some(*byte),
                    b'(' => Some(b')'),
                    b'{' => Some(b'}'),
                    _ => None,
                });
                0
            }
        };
        if operator > 0 {
            let text = line[start..at].trim();
            if !text.is_empty() {
                let span = crate::sys::text::span_of(line, text);
                let lead = &line[previous_end..span.start];
                let is_piped = lead.trim() == "|" || operator == 1 && rest.starts_with(b"|");
                steps.push(Step {
                    lead,
                    text,
                    is_piped,
                });
                previous_end = span.end;
            }
            start = at + operator;
        }
        at += operator.max(1);
    }
    steps
}

/// The line that `steps` make without those that are `unwanted`, which are taken to succeed.
pub fn without(steps: &[Step<'_>], unwanted: impl Fn(&Step<'_>) -> bool) -> String {
    let (mut line, mut skipped_lead) = (String::new(), None);
    for (index, step) in steps.iter().enumerate() {
        let lead = skipped_lead.take().unwrap_or(step.lead);
        let is_fallback = |next: &Step<'_>| next.lead.trim() == "||" && !unwanted(next);
        let text = match unwanted(step) {
            false => step.text,
            true if steps.get(index + 1).is_some_and(is_fallback) => "true",
            true => {
                skipped_lead = Some(lead).filter(|lead| !lead.contains(['&', '|']));
                continue;
            }
        };
        line.extend([if line.is_empty() { "" } else { lead }, text]);
    }
    line
}
