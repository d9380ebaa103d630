//! A bare matrix, as in `.npy` and safetensors, with names for its rows from elsewhere.

use std::io::{self, BufRead, Cursor, Read};

use super::{Element, Input, Label, Result, Rows, Shape, buffered, fill};

/// The word of each row. A row without one is passed over.
pub type Names = Box<dyn Iterator<Item = Option<String>> + Send>;

/// What a header says of the numbers that follow it.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub rows: usize,
    pub width: usize,
    pub element: Element,
    pub big_endian: bool,
    pub by_column: bool,
    /// The bytes between the header and the first number.
    pub offset: u64,
}

impl Layout {
    /// A little-endian matrix, stored by row, straight after the header.
    pub fn new(shape: &[u64], element: Element) -> Result<Self> {
        let &[rows, width] = shape else {
            return Err(
                format!("the array has the shape {shape:?}; it must be a matrix with a row for each word").into()
            );
        };
        let width = Shape::claimed(rows, width)?.width;
        Ok(Self { rows: rows as usize, width, element, big_endian: false, by_column: false, offset: 0 })
    }

    fn shape(&self) -> Shape {
        Shape { rows: Some(self.rows), width: self.width }
    }
}

pub struct MatrixRows {
    input: Box<dyn BufRead + Send>,
    layout: Layout,
    names: Names,
    named_rows: usize,
    rows_read: usize,
}

impl MatrixRows {
    /// `input` starts after the header, and `named_rows` of the `names` are words.
    pub fn open(mut input: Input, layout: Layout, names: Names, named_rows: usize) -> Result<Self> {
        io::copy(&mut input.by_ref().take(layout.offset), &mut io::sink())?;
        if layout.by_column {
            input = transposed(input, &layout)?;
        }
        Ok(Self { input: buffered(input), layout, names, named_rows, rows_read: 0 })
    }
}

/// No row of a matrix that is stored by column is complete before the last column, so it is read whole.
fn transposed(input: Input, layout: &Layout) -> Result<Input> {
    let (size, mut columns) = (layout.element.bytes(), Vec::new());
    let length = layout.rows as u64 * (layout.width * size) as u64;
    if (input.take(length).read_to_end(&mut columns)? as u64) < length {
        return Err(layout.shape().cut_short(0));
    }
    let mut rows = Vec::with_capacity(columns.len());
    for row in 0..layout.rows {
        (0..layout.width).for_each(|column| rows.extend(&columns[(column * layout.rows + row) * size..][..size]));
    }
    Ok(Box::new(Cursor::new(rows)))
}

impl Rows for MatrixRows {
    fn shape(&self) -> Shape {
        Shape { rows: Some(self.named_rows), width: self.layout.width }
    }

    fn read(&mut self, rows: usize, values: &mut Vec<f32>) -> Result<Vec<Label>> {
        let (element, mut labels) = (self.layout.element, Vec::new());
        let mut bytes = vec![0; self.layout.width * element.bytes()];
        while labels.len() < rows && self.rows_read < self.layout.rows {
            let Some(name) = self.names.next() else { break };
            fill(&mut self.input, &mut bytes, || self.layout.shape().cut_short(self.rows_read))?;
            self.rows_read += 1;
            let Some(word) = name else { continue };
            if self.layout.big_endian {
                bytes.chunks_mut(element.bytes()).for_each(<[u8]>::reverse);
            }
            element.decode(&bytes, values);
            labels.push(Label { bytes: word.into_bytes(), place: self.rows_read });
        }
        Ok(labels)
    }
}
