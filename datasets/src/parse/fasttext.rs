//! fastText's `.bin`. A word's vector is the mean of its own row and the rows of its character n-grams.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
};

use super::{Element, Label, Result, Rows, Shape, append_zeros, fill, limits};

pub const MAGIC: &[u8] = &793_712_314_u32.to_le_bytes();

const LONGEST_NGRAM: usize = 64;
/// A block ends once it needs this many rows of the table.
const BLOCK_PARTS: usize = 1 << 20;
const DAMAGED: &str = "the fastText model is damaged or cut short; download it again";

/// The settings that decide a word's n-grams.
struct Subwords {
    shortest: usize,
    longest: usize,
    buckets: u32,
}

impl Subwords {
    fn for_each_bucket(&self, word: &[u8], mut visit: impl FnMut(u32)) {
        if self.buckets == 0 || word == b"</s>" {
            return;
        }
        let marked = [b"<", word, b">"].concat();
        let characters: Vec<&[u8]> = marked.chunk_by(|_, next| next & 0xc0 == 0x80).collect();
        for start in 0..characters.len() {
            let mut hash = 2_166_136_261_u32;
            for (length, character) in (1..=self.longest).zip(&characters[start..]) {
                // FNV-1a, but over signed bytes.
                hash = character.iter().fold(hash, |hash, &byte| (hash ^ byte as i8 as u32).wrapping_mul(16_777_619));
                let is_lone_mark = length == 1 && (start == 0 || start + 1 == characters.len());
                if length >= self.shortest && !is_lone_mark {
                    visit(hash % self.buckets);
                }
            }
        }
    }
}

pub struct FastTextRows<File> {
    file: File,
    subwords: Subwords,
    shape: Shape,
    /// The rows of the table before those of the n-grams.
    known_words: u64,
    table_start: u64,
    /// The words still to come, each with its own row if it has one.
    words: std::vec::IntoIter<(Box<[u8]>, Option<u32>)>,
    rows_read: usize,
}

impl<File: Read + Seek> FastTextRows<File> {
    /// Gives the model's own words, or the `asked` ones, which it need not have seen.
    pub fn open(mut file: File, asked: Option<Vec<String>>) -> Result<Self> {
        let mut input = BufReader::new(&mut file);
        let [_magic, version, width, _, _, _, _, _, _, model, buckets, shortest, longest, _] = integers(&mut input)?;
        if !(11..=12).contains(&version) {
            return Err(format!("this fastText model has version {version}, and ubdi reads 11 and 12").into());
        }
        let [_, _, entries, known_words, _, _, _, pruned, _] = integers(&mut input)?;
        let shape = Shape::claimed(known_words.into(), width.into())?;
        // Classifiers of version 11 store an n-gram length that they did not use.
        let longest = if version == 11 && model == 3 { 0 } else { longest as usize };
        if longest > LONGEST_NGRAM || entries < known_words {
            return Err(DAMAGED.into());
        }

        let mut words = Vec::new();
        for row in 0..entries {
            let word = entry(&mut input)?;
            if row < known_words {
                words.push((word, Some(row)));
            }
        }
        let [quantised] = bytes(&mut input)?;
        if quantised != 0 || pruned as i32 > 0 {
            return Err("this fastText model is quantised (.ftz); use its .bin or .vec file".into());
        }
        let table = [bytes(&mut input)?, bytes(&mut input)?].map(u64::from_le_bytes);
        let table_start = input.stream_position()?;
        let table_rows = u64::from(known_words) + u64::from(buckets);
        let is_whole = file.seek(SeekFrom::End(0))? >= table_start + table_rows * 4 * u64::from(width);
        if table != [table_rows, width.into()] || !is_whole {
            return Err(DAMAGED.into());
        }

        if let Some(asked) = asked {
            let rows: HashMap<_, _> = words.into_iter().collect();
            words = asked
                .iter()
                .map(|word| (word.as_bytes().into(), rows.get(word.as_bytes()).copied().flatten()))
                .collect();
        }
        Ok(Self {
            file,
            subwords: Subwords { shortest: shortest as usize, longest, buckets },
            shape: Shape { rows: Some(words.len()), ..shape },
            known_words: known_words.into(),
            table_start,
            words: words.into_iter(),
            rows_read: 0,
        })
    }

    /// Leaves out the words that the model has neither a row nor subwords for.
    pub fn without_blanks(self) -> Self {
        let has_parts = |(word, own_row): &(Box<[u8]>, Option<u32>)| {
            let mut found = own_row.is_some();
            self.subwords.for_each_bucket(word, |_| found = true);
            found
        };
        let words = Vec::from_iter(self.words.filter(has_parts));
        Self { shape: Shape { rows: Some(words.len()), ..self.shape }, words: words.into_iter(), ..self }
    }
}

impl<File: Read + Seek + Send> Rows for FastTextRows<File> {
    fn shape(&self) -> Shape {
        self.shape
    }

    /// The words of a block share one reading of each n-gram's row.
    fn block_values(&self) -> usize {
        1 << 22
    }

    fn read(&mut self, rows: usize, values: &mut Vec<f32>) -> Result<Vec<Label>> {
        // Each row of the table that a word of the block needs, with that word.
        let (mut parts, mut counts, mut labels) = (Vec::<(u64, usize)>::new(), Vec::new(), Vec::new());
        while labels.len() < rows && parts.len() < BLOCK_PARTS {
            let Some((word, own_row)) = self.words.next() else { break };
            let (index, before) = (labels.len(), parts.len());
            parts.extend(own_row.map(|row| (row.into(), index)));
            self.subwords.for_each_bucket(&word, |bucket| parts.push((self.known_words + u64::from(bucket), index)));
            if parts.len() == before {
                let word = super::excerpt(&word);
                return Err(format!("the model has neither {word} nor subwords for it; leave that word out").into());
            }
            counts.push(parts.len() - before);
            self.rows_read += 1;
            labels.push(Label { bytes: word.into(), place: self.rows_read });
        }

        let width = self.shape.width;
        let (values, mut stored, mut part) =
            (append_zeros(values, labels.len() * width), vec![0; 4 * width], Vec::new());
        parts.sort_unstable();
        for users in parts.chunk_by(|a, b| a.0 == b.0) {
            self.file.seek(SeekFrom::Start(self.table_start + users[0].0 * stored.len() as u64))?;
            self.file.read_exact(&mut stored)?;
            part.clear();
            Element::F32.decode(&stored, &mut part);
            for &(_, index) in users {
                values[index * width..].iter_mut().zip(&part).for_each(|(sum, value)| *sum += value);
            }
        }
        for (sums, count) in values.chunks_mut(width).zip(counts) {
            sums.iter_mut().for_each(|sum| *sum /= count as f32);
        }
        Ok(labels)
    }
}

fn bytes<const N: usize>(input: &mut impl Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    fill(input, &mut bytes, || DAMAGED.into())?;
    Ok(bytes)
}

fn integers<const N: usize>(input: &mut impl Read) -> Result<[u32; N]> {
    let mut integers = [0; N];
    for integer in &mut integers {
        *integer = u32::from_le_bytes(bytes(input)?);
    }
    Ok(integers)
}

/// The word of a dictionary entry, which a count and a type follow.
fn entry(input: &mut impl BufRead) -> Result<Box<[u8]>> {
    let mut word = Vec::new();
    input.take(limits::WORD_BYTES as u64 + 1).read_until(0, &mut word)?;
    if word.pop() != Some(0) {
        return Err(DAMAGED.into());
    }
    bytes::<9>(input)?;
    Ok(word.into())
}
