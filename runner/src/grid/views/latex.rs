use crate::grid::{Results, Table};

/// For `\input`. It needs no package.
pub fn latex(results: &Results) -> String {
    let notes = [results.plan.title.clone()].into_iter().chain(results.notes());
    let comments: String = notes.map(|note| format!("% {}\n", escaped(&note))).collect();
    comments + &results.tables().iter().map(table).collect::<String>()
}

fn table(table: &Table) -> String {
    let lines = super::lines(table);
    let write = |line: &Vec<&str>| line.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" & ") + " \\\\\n";
    let (header, body) = (write(&lines[0]), lines[1..].iter().map(write).collect::<String>());
    let (caption, columns) = (escaped(&table.title), "r".repeat(lines[0].len() - 1));
    format!(
        "\n\\begin{{table}}\n\\centering\n\\caption{{{caption}}}\n\\begin{{tabular}}{{l{columns}}}\n\\hline\n\
         {header}\\hline\n{body}\\hline\n\\end{{tabular}}\n\\end{{table}}\n"
    )
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        // At the start of a row, the line break before would take these as its own.
        '[' | ']' | '*' => format!("{{{c}}}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '±' => "$\\pm$".into(),
        '–' => "\\textendash{}".into(),
        _ if c.is_control() => " ".into(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}
