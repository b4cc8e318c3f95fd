//! The outline as one web page that needs no other file.

use super::{Block, Chart, charts, outline};
use crate::diag::Findings;
use crate::playtest::study::Study;

const START: &str = "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta \
 name=\"generator\" content=\"gamepress\">\n";

const KEY: &str = "<p class=\"key\"><svg viewBox=\"0 0 26 12\" aria-hidden=\"true\"><path class=\"whisker\" \
    d=\"M2 2v8m0-4H24m0-4v8\"/></svg> A whisker is the 95% interval: the true value very likely lies within it.</p>\n";

/// Whether gamepress wrote this page, and so may replace it.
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
    match block {
        Block::Heading(words) => format!("</section>\n<section>\n{}", element("h2", words)),
        Block::Paragraph(words) => element("p", words),
        Block::Code(code) => element("pre", code),
        Block::Answers(answers) => description_list("answers", answers),
        Block::Figures(figures) => description_list("figures", figures),
        Block::Targets(targets) => {
            let list = description_list("figures", targets);
            format!("<aside>{}{list}</aside>\n", element("h3", "Targets"))
        }
        Block::Findings(findings) => warnings(findings),
        Block::Table(rows, names) => grouped_table(rows, names),
        Block::Grid(rows) => grid(rows),
        Block::Markup(markup) => markup.clone(),
        Block::Charts(all) => {
            let figures: String = all.iter().map(figure).collect();
            format!("<div class=\"charts\">\n{figures}</div>\n{KEY}")
        }
    }
}

fn warnings(findings: &Findings) -> String {
    let mut pairs = Vec::new();
    for finding in findings.iter() {
        let mut details = Vec::new();
        details.extend(finding.at.as_ref().map(|at| format!("In {at}.")));
        details.extend(finding.name_pieces().map(|pieces| format!("On {pieces}.")));
        details.extend(finding.hint.as_ref().map(|hint| format!("Hint: {hint}")));
        let title = format!("Warning ({}): {}", finding.code.name(), finding.message);
        pairs.push((title, details.join(" ")));
    }
    description_list("answers warnings", &pairs)
}

fn description_list(class: &str, pairs: &[(String, String)]) -> String {
    let mut html = format!("<dl class=\"{class}\">\n");
    for (name, value) in pairs {
        html += &format!("<div>{}{}</div>", element("dt", name), element("dd", value));
    }
    html + "</dl>\n"
}

/// The first column groups the rows, and each group's name stands above it in that column's place.
fn grouped_table(rows: &[Vec<String>], names: &[String]) -> String {
    let row = |tag, cells: &[String]| {
        let cells: String = cells[1..].iter().map(|cell| element(tag, cell)).collect();
        format!("<tr>{cells}</tr>")
    };
    let spanning = format!("<th colspan=\"{}\">", rows[0].len() - 1);
    let mut html = format!("<table><thead>{}</thead>", row("th", &rows[0]));
    for (group, name) in rows[1..].chunk_by(|a, b| a[0] == b[0]).zip(names) {
        let name = element("th", name).replacen("<th>", &spanning, 1);
        let body: String = group.iter().map(|cells| row("td", cells)).collect();
        html += &format!("<tbody><tr>{name}</tr>{body}</tbody>");
    }
    html + "</table>\n"
}

fn grid(rows: &[Vec<String>]) -> String {
    let mut html = String::from("<table class=\"grid\">");
    for (row, cells) in rows.iter().enumerate() {
        html += "<tr>";
        for (column, cell) in cells.iter().enumerate() {
            let tag = if row == 0 || column == 0 { "th" } else { "td" };
            html += &element(tag, cell);
        }
        html += "</tr>";
    }
    html + "</table>\n"
}

fn figure(chart: &Chart) -> String {
    let caption = element("figcaption", &chart.caption);
    format!("<figure>{caption}{}</figure>\n", charts::draw(chart))
}

/// An element that holds `text`, escaped.
pub fn element(tag: &str, text: &str) -> String {
    format!(
        "<{tag}>{}</{tag}>\n",
        text.replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
    )
}
