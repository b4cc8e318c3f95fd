//! `[print]`: the paper and how pieces go on it.

use super::read::choice;
use super::tree::Node;
use crate::diag::{Finding, Findings, Location, Result};
use crate::units::{A4, PAPERS, Size};

choice!(Sides { LongEdge = "long-edge", ShortEdge = "short-edge", Fold = "fold", Separate = "separate", FrontOnly = "front-only" });
choice!(Marks { Crop = "crop", Outline = "outline", None = "none" });
choice!(Ink { Colour = "colour", Grey = "grey", Outline = "outline" });
choice!(BackOrder { Same = "same", Reverse = "reverse" });

#[derive(Clone, Debug)]
pub struct Print {
    /// Always upright.
    pub paper: Size,
    /// Top, right, bottom, left.
    pub margin: [f64; 4],
    /// What a component uses unless it has its own.
    pub layout: Layout,
    pub safe: f64,
    pub ink: Ink,
    pub dpi: u32,
    /// Moves the back pages right and down.
    pub back_offset: [f64; 2],
    pub back_order: BackOrder,
    /// Font files or patterns, each with the place that names it.
    pub fonts: Vec<(String, Location)>,
}

/// The keys of `[print]` that a component may override.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub sides: Sides,
    pub gap: f64,
    pub bleed: f64,
    pub marks: Marks,
}

impl Default for Print {
    fn default() -> Print {
        Print {
            paper: A4,
            margin: [5.0; 4],
            layout: Layout { sides: Sides::LongEdge, gap: 0.0, bleed: 2.0, marks: Marks::Crop },
            safe: 3.0,
            ink: Ink::Colour,
            dpi: 300,
            back_offset: [0.0; 2],
            back_order: BackOrder::Same,
            fonts: Vec::new(),
        }
    }
}

impl Print {
    pub(super) fn read(table: &Node, findings: &mut Findings) -> Print {
        let default = Print::default();
        let fonts = |node: &Node| node.items().iter().map(|font| Ok((font.text()?, font.at.clone()))).collect();
        let print = Print {
            paper: table.key("paper", findings, read_paper).unwrap_or(default.paper),
            margin: table.key("margin", findings, read_margin).unwrap_or(default.margin),
            layout: default.layout.overridden(table, findings),
            safe: table.key("safe", findings, Node::length).unwrap_or(default.safe),
            ink: table.key("ink", findings, Node::choice).unwrap_or(default.ink),
            dpi: table.key("dpi", findings, |node| node.whole(10..=2400)).unwrap_or(default.dpi),
            back_offset: table
                .key("back_offset", findings, |node| node.array("[\"0.5mm\", \"-1mm\"], right and down", read_drift))
                .unwrap_or(default.back_offset),
            back_order: table.key("back_order", findings, Node::choice).unwrap_or(default.back_order),
            fonts: table.key("fonts", findings, fonts).unwrap_or_default(),
        };
        let [top, right, bottom, left] = print.margin;
        if left + right >= print.paper.width || top + bottom >= print.paper.height {
            let at = &table.get("margin").or(table.get("paper")).unwrap_or(table).at;
            let message = format!("the margins leave nothing of the {} paper", print.paper);
            findings.push(Finding::invalid(message).at(at).hint("most printers need a margin of 3 to 6 mm"));
        }
        print
    }
}

impl Layout {
    pub(super) fn overridden(self, table: &Node, findings: &mut Findings) -> Layout {
        Layout {
            sides: table.key("sides", findings, Node::choice).unwrap_or(self.sides),
            gap: table.key("gap", findings, Node::length).unwrap_or(self.gap),
            bleed: table.key("bleed", findings, Node::length).unwrap_or(self.bleed),
            marks: table.key("marks", findings, Node::choice).unwrap_or(self.marks),
        }
    }
}

fn read_paper(node: &Node) -> Result<Size> {
    /// A PDF page is at most 200 inches long.
    const LONGEST: f64 = 5080.0;
    match node.size(PAPERS)?.upright() {
        paper if paper.height > LONGEST => Err(node.wrong("a paper that PDF can hold", "keep it under 5 metres")),
        paper => Ok(paper),
    }
}

fn read_drift(node: &Node) -> Result<f64> {
    const FARTHEST: f64 = 50.0;
    let drift = Some(node.offset()?).filter(|drift| drift.abs() <= FARTHEST);
    drift.ok_or_else(|| node.wrong("an offset of at most 50 mm", "measure it with `gamepress calibrate`"))
}

fn read_margin(node: &Node) -> Result<[f64; 4]> {
    match node.items() {
        [all] => Ok([all.length()?; 4]),
        _ => node.array("one length, or [top, right, bottom, left]", Node::length),
    }
}
