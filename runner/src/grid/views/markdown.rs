use crate::grid::{Results, Table};

pub fn markdown(results: &Results) -> String {
    let notes = results.notes().iter().map(|note| escaped(note)).collect::<Vec<_>>().join("\n\n");
    let tables: String = results.tables().iter().map(table).collect();
    format!("# {}\n\n{notes}\n{tables}", escaped(&results.plan.title))
}

/// Padded, so that it reads well on a terminal too.
fn table(table: &Table) -> String {
    let lines: Vec<Vec<String>> =
        super::lines(table).iter().map(|line| line.iter().map(|cell| escaped(cell)).collect()).collect();
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).fold(3, usize::max);
    let widths: Vec<usize> = (0..lines[0].len()).map(width).collect();
    let write = |cells: &[String]| {
        let pad = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column] - cell.chars().count());
            if column == 0 { format!("| {cell}{padding} ") } else { format!("| {padding}{cell} ") }
        };
        cells.iter().enumerate().map(pad).collect::<String>() + "|\n"
    };
    let rule = |(column, width): (usize, &usize)| "-".repeat(width - 1) + if column == 0 { "-" } else { ":" };
    let rule: Vec<String> = widths.iter().enumerate().map(rule).collect();
    let body: String = lines[1..].iter().map(|line| write(line)).collect();
    format!("\n## {}\n\n{}{}{body}", escaped(&table.title), write(&lines[0]), write(&rule))
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => format!("\\{c}"),
        _ if c.is_control() => " ".into(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}
