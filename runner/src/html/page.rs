//! What every report is made of.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// The browser itself then refuses any request.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// The colour of the box that a report opens with.
#[derive(Clone, Copy)]
pub enum Tone {
    Good,
    Doubtful,
    Bad,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Doubtful => "doubtful",
            Self::Bad => "bad",
        }
    }
}

pub struct Page<'a> {
    pub command: &'a str,
    pub subject: &'a str,
    pub tone: Tone,
    pub verdict: &'a str,
    /// What stands in the box, under the verdict.
    pub grounds: Markup,
    pub sections: Markup,
}

impl Page<'_> {
    pub fn into_string(self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    link rel="icon" href="data:,";
                    title { "ubdi " (self.command) ": " (self.subject) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    h1 { span { "ubdi " (self.command) } " " (self.subject) }
                    section.box.(self.tone.class()) { h2 { (self.verdict) } (self.grounds) }
                    (self.sections)
                    footer { "Written by ubdi " (env!("CARGO_PKG_VERSION")) }
                }
            }
        };
        page.into_string()
    }
}

pub fn section(title: &str, note: &str, body: Markup) -> Markup {
    html! { section { h2 { (title) } @if !note.is_empty() { p.note { (note) } } (body) } }
}

/// A heading that starts with `#` stands over numbers, and is shown without it.
pub fn table<const COLUMNS: usize>(
    headings: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> Markup {
    html! {
        div.scrolling { table {
            tr { @for heading in headings { th.number[heading.starts_with('#')] { (heading.trim_start_matches('#')) } } }
            @for row in rows {
                tr { @for (cell, heading) in row.iter().zip(headings) { td.number[heading.starts_with('#')] { (cell) } } }
            }
        } }
    }
}

pub fn list(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Markup {
    html! { ul { @for line in lines { li { (line.as_ref()) } } } }
}
