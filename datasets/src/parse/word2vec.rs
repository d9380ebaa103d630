//! word2vec's binary format: a header line, then each word, a space and its little-endian floats.

use std::io::{BufRead, Read};

use super::{Element, Input, Label, Result, Rows, Shape, buffered, fill, limits, text};

/// Stands for a space within a word, where a real one would end it.
pub const INNER_SPACE: u8 = 0x1f;

pub struct Word2vecRows {
    input: Box<dyn BufRead + Send>,
    shape: Shape,
    rows_read: usize,
}

/// Whether a file that starts with these bytes is in this format. The header is that of the text format.
pub fn is_word2vec(head: &[u8], named_bin: bool) -> bool {
    let mut lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    if lines.next().and_then(text::header).is_none() {
        return false;
    }
    let ends_in_number = |line: &[u8]| {
        let last = line.iter().rposition(|byte| b" \t".contains(byte)).map(|blank| &line[blank + 1..]);
        last.is_some_and(|field| field.iter().all(|byte| b"0123456789.,+-eE".contains(byte)))
    };
    let lines: Vec<&[u8]> = lines.filter(|line| !line.is_empty()).collect();
    let is_raw = |line: &&[u8]| str::from_utf8(line).map_or(true, |line| line.contains(|c: char| c < '\t'));
    2 * lines.iter().filter(|line| ends_in_number(line)).count() < lines.len()
        && (named_bin || lines.iter().any(is_raw))
}

impl Word2vecRows {
    pub fn open(input: Input) -> Result<Self> {
        let (mut input, mut line) = (buffered(input), Vec::new());
        input.by_ref().take(limits::LINE_BYTES as u64).read_until(b'\n', &mut line)?;
        let (rows, width) = text::header(&line).ok_or("line 1 is not a header of two counts")?;
        Ok(Self { input, shape: Shape::claimed(rows, width)?, rows_read: 0 })
    }

    /// The next word. word2vec ends each row with a line feed, and gensim does not.
    fn word(&mut self) -> Result<Option<Vec<u8>>> {
        let mut word = Vec::new();
        self.input.by_ref().take(limits::WORD_BYTES as u64 + 2).read_until(b' ', &mut word)?;
        if word.pop() != Some(b' ') && word.len() <= limits::WORD_BYTES {
            return Ok(None);
        }
        if word.first() == Some(&b'\n') {
            word.remove(0);
        }
        if word.len() > limits::WORD_BYTES || word.contains(&b'\n') || word.contains(&0) {
            let (row, width) = (self.rows_read + 1, self.shape.width);
            return Err(format!(
                "row {row} does not start with a word; the file is damaged, or its vectors are not {width} 32-bit floats"
            )
            .into());
        }
        word.iter_mut().filter(|byte| **byte == INNER_SPACE).for_each(|byte| *byte = b' ');
        Ok(Some(word))
    }
}

impl Rows for Word2vecRows {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn read(&mut self, rows: usize, values: &mut Vec<f32>) -> Result<Vec<Label>> {
        let (mut labels, mut bytes) = (Vec::new(), vec![0; 4 * self.shape.width]);
        while labels.len() < rows {
            let Some(word) = self.word()? else { break };
            fill(&mut self.input, &mut bytes, || self.shape.cut_short(self.rows_read))?;
            self.rows_read += 1;
            Element::F32.decode(&bytes, values);
            labels.push(Label { bytes: word, place: self.rows_read });
        }
        Ok(labels)
    }
}
