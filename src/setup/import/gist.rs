//! A few sentences that stand for a longer text.

use crate::markdown::Passage;
use crate::sys::text::clip;

/// `passages` as running text without their code blocks, with a stop between those that lack one.
pub fn running_text<'a>(passages: impl IntoIterator<Item = &'a Passage>) -> String {
    let mut text = String::new();
    let lines = passages.into_iter().filter(|own| !own.is_code());
    for line in lines.map(Passage::plain).filter(|line| !line.is_empty()) {
        if !text.is_empty() {
            let ended = text.ends_with(['.', '!', '?', ':', ';', ',', '。']);
            text.push_str(if ended { " " } else { "; " });
        }
        text.push_str(&line);
    }
    text
}

/// The whole sentences of `text` that fit in `limit` characters, or else its clipped start.
pub fn opening(text: &str, limit: usize) -> String {
    let Some((cut, _)) = text.char_indices().nth(limit) else {
        return text.to_owned();
    };
    let ends = [". ", "。", "; "].map(|stop| text[..cut].rfind(stop).map(|at| at + stop.len()));
    match ends
        .into_iter()
        .flatten()
        .max()
        .filter(|end| *end > cut / 4)
    {
        Some(end) => text[..end].trim_end_matches([' ', ';']).to_owned(),
        None => clip(text, limit).into_owned(),
    }
}
