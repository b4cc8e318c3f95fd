//! The outline as one web page that needs no other file.

use super::{Block, charts, outline};
use crate::playtest::study::Study;

const START: &str = "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"generator\" content=\"gamepress\">\n";

const KEY: &str = "<p class=\"key\"><svg viewBox=\"0 0 26 12\" aria-hidden=\"true\"><path class=\"whisker\" \
    d=\"M2 2v8m0-4H24m0-4v8\"/></svg> A whisker is the 95% interval: the true value very likely lies within it.</p>\n";

pub fn is_ours(bytes: &[u8]) -> bool {
    bytes.starts_with(START.as_bytes())
}

pub fn html(study: &Study) -> String {
    as_html(&format!("{}: playtest", study.title), &outline(study))
}

pub fn as_html(title: &str, blocks: &[Block]) -> String {
    let body: String = blocks.iter().map(block).collect();
    format!(
        "{START}<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n{}<style>\n{}</style>\n\
         <main>\n<section>\n{}{body}</section>\n</main>\n</html>\n",
        element("title", title),
        include_str!("report.css"),
        element("h1", title),
    )
}

fn block(block: &Block) -> String {
    let pairs = |class: &str, pairs: &[(String, String)]| {
        let pair = |(name, value): &(String, String)| {
            format!("<div>{}{}</div>", element("dt", name), element("dd", value))
        };
        format!(
            "<dl class=\"{class}\">\n{}</dl>\n",
            pairs.iter().map(pair).collect::<String>()
        )
    };
    match block {
        Block::Heading(words) => format!("</section>\n<section>\n{}", element("h2", words)),
        Block::Paragraph(words) => element("p", words),
        Block::Code(code) => element("pre", code),
        Block::Answers(answers) => pairs("answers", answers),
        Block::Figures(figures) => pairs("figures", figures),
        Block::Targets(targets) => {
            format!(
                "<aside>{}{}</aside>\n",
                element("h3", "Targets"),
                pairs("figures", targets)
            )
        }
        Block::Table(rows, names) => {
            let row = |tag, row: &[String]| {
                format!(
                    "<tr>{}</tr>",
                    row.iter()
                        .map(|cell| element(tag, cell))
                        .collect::<String>()
                )
            };
            let group = |(cells, name): (&[Vec<String>], &String)| {
                let name = element("th", name).replacen(
                    "<th>",
                    &format!("<th colspan=\"{}\">", rows[0].len() - 1),
                    1,
                );
                format!(
                    "<tbody><tr>{name}</tr>{}</tbody>",
                    cells
                        .iter()
                        .map(|cells| row("td", &cells[1..]))
                        .collect::<String>()
                )
            };
            let body: String = rows[1..]
                .chunk_by(|a, b| a[0] == b[0])
                .zip(names)
                .map(group)
                .collect();
            format!(
                "<table><thead>{}</thead>{body}</table>\n",
                row("th", &rows[0][1..])
            )
        }
        Block::Grid(rows) => {
            let row = |(index, cells): (usize, &Vec<String>)| {
                let cell = |(column, cell): (usize, &String)| {
                    element(if index * column == 0 { "th" } else { "td" }, cell)
                };
                format!(
                    "<tr>{}</tr>",
                    cells.iter().enumerate().map(cell).collect::<String>()
                )
            };
            format!(
                "<table class=\"grid\">{}</table>\n",
                rows.iter().enumerate().map(row).collect::<String>()
            )
        }
        Block::Markup(markup) => markup.clone(),
        Block::Charts(all) => {
            let figure = |chart: &super::Chart| {
                format!(
                    "<figure>{}{}</figure>\n",
                    element("figcaption", &chart.caption),
                    charts::draw(chart)
                )
            };
            format!(
                "<div class=\"charts\">\n{}</div>\n{KEY}",
                all.iter().map(figure).collect::<String>()
            )
        }
    }
}

pub fn element(tag: &str, text: &str) -> String {
    format!(
        "<{tag}>{}</{tag}>\n",
        text.replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
    )
}
