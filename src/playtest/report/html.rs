//! The outline as one web page that needs no other file.

use super::{Block, charts, outline};
use crate::playtest::study::Study;

const START: &str =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"generator\" content=\"gamepress\">\n";

pub fn is_ours(bytes: &[u8]) -> bool {
    bytes.starts_with(START.as_bytes())
}

pub fn html(study: &Study) -> String {
    let title = format!("{}: playtest", study.title);
    let body: String = outline(study).iter().map(block).collect();
    format!(
        "{START}<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n{}<style>\n{}</style>\n\
         <main>\n<section>\n{}{body}</section>\n</main>\n</html>\n",
        element("title", &title),
        include_str!("report.css"),
        element("h1", &title),
    )
}

fn block(block: &Block) -> String {
    let pairs = |class: &str, pairs: &[(String, String)]| {
        let pair =
            |(name, value): &(String, String)| format!("<div>{}{}</div>", element("dt", name), element("dd", value));
        format!("<dl class=\"{class}\">\n{}</dl>\n", pairs.iter().map(pair).collect::<String>())
    };
    match block {
        Block::Heading(words) => format!("</section>\n<section>\n{}", element("h2", words)),
        Block::Paragraph(words) => element("p", words),
        Block::Code(code) => element("pre", code),
        Block::Answers(answers) => pairs("answers", answers),
        Block::Figures(figures) => pairs("figures", figures),
        Block::Table(rows) => {
            let row = |tag, row: &[String]| {
                format!("<tr>{}</tr>", row.iter().map(|cell| element(tag, cell)).collect::<String>())
            };
            let body: String = rows[1..].iter().map(|cells| row("td", cells)).collect();
            format!("<table><thead>{}</thead><tbody>{body}</tbody></table>\n", row("th", &rows[0]))
        }
        Block::Charts(all) => {
            let figure = |chart: &super::Chart| {
                format!("<figure>{}{}</figure>\n", element("figcaption", &chart.caption), charts::draw(chart))
            };
            format!("<div class=\"charts\">\n{}</div>\n", all.iter().map(figure).collect::<String>())
        }
    }
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>\n", text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
}
