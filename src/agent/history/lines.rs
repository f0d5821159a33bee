//! The lines of a file of any size, in bounded memory.

use std::io::{self, BufRead, BufReader, Read};

/// A longer line is passed over. A prompt with a pasted screenshot fits.
const MAX_LINE_BYTES: usize = 8 << 20;
const BUFFER_BYTES: usize = 256 << 10;

/// Calls `visit` on each line until it returns false.
pub fn each(
    file: impl Read,
    progress: &impl Fn(u64),
    mut visit: impl FnMut(&[u8]) -> bool,
) -> io::Result<()> {
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, file);
    // The start of a line that runs past the buffer; `None` once it is too long.
    let mut begun = Some(Vec::new());
    loop {
        let buffer = reader.fill_buf()?;
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', buffer).chain(buffer.is_empty().then_some(0)) {
            let piece = &buffer[start..end];
            let go_on = match begun.replace(Vec::new()) {
                Some(line) if line.is_empty() => visit(piece),
                Some(mut line) => {
                    line.extend_from_slice(piece);
                    visit(&line)
                }
                None => true,
            };
            if !go_on || buffer.is_empty() {
                return Ok(());
            }
            start = end + 1;
        }
        begun.take_if(|line| line.len() + buffer.len() - start > MAX_LINE_BYTES);
        if let Some(line) = &mut begun {
            line.extend_from_slice(&buffer[start..]);
        }
        let length = buffer.len();
        reader.consume(length);
        progress(length as u64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_span_buffers_and_one_past_the_limit_is_passed_over() {
        let lengths = [
            3,
            0,
            BUFFER_BYTES * 3,
            MAX_LINE_BYTES + 2 * BUFFER_BYTES,
            7,
            5,
        ];
        let file = lengths.map(|length| "x".repeat(length)).join("\n");
        let mut seen = Vec::new();
        let visit = |line: &[u8]| {
            seen.push(line.len());
            true
        };
        each(file.as_bytes(), &|_| {}, visit).unwrap();
        assert_eq!(seen, [3, 0, BUFFER_BYTES * 3, 7, 5]);
    }
}
