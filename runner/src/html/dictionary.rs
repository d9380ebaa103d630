//! The searchable dictionary.

use maud::{Markup, PreEscaped, html};
use ubdi_api::json;

use super::page::section;
use crate::Translation;

pub(super) fn searchable(entries: &[(&str, Translation)]) -> Markup {
    let column = |read: fn(&Translation) -> f32| Vec::from_iter(entries.iter().map(|(_, best)| read(best) as i16));
    let columns = json!({
        "sources": Vec::from_iter(entries.iter().map(|(word, _)| word)),
        "targets": Vec::from_iter(entries.iter().map(|(_, best)| best.word)),
        // Rounded down, so that the filter keeps what --min-confidence keeps.
        "confidences": column(|best| 100.0 * best.confidence),
        "scores": column(|best| (100.0 * best.score).round()),
        "mutual": column(|best| best.mutual.into()),
    });
    // Nothing is unescaped inside a script element, and only `<` can end one.
    let columns = columns.to_string().replace('<', r"\u003c");
    let body = html! {
        div #dictionary {
            p {
                label { "Search either side " input #query type="search" autocomplete="off"; }
                label { "Least confidence " input #least type="number" min="0" max="100" step="5" value="0"; " %" }
                span #count .note aria-live="polite" {}
            }
            noscript { p { "Searching needs JavaScript. The pairs are also in dictionary.tsv." } }
            div.scrolling { table {
                thead { tr {
                    th { "Word" } th { "Translation" }
                    @for heading in ["Confidence", "CSLS", "Mutual"] { th.number { (heading) } }
                } }
                tbody #found {}
            } }
        }
        script #entries type="application/json" { (PreEscaped(columns)) }
        script { (PreEscaped(include_str!("search.js"))) }
    };
    section("Dictionary", "Each source word with its best translation.", body)
}
