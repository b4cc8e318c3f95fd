//! `[print]`: the paper and how pieces go on it.

use schemars::{JsonSchema, SchemaGenerator};
use serde::Deserialize;
use serde_json::json;

use super::key::{
    Flag, Integer, Key, KeyType, Length, OneOrMany, Text, key_type, length_schema, list_schema,
    one_or_list_schema, size_schema,
};
use super::precut::{Precut, PrecutKeys};
use super::read::{Choice, choice};
use super::tree::Located;
use crate::diag::{Finding, Findings, Location, Result};
use crate::units::{A4, PAPERS, Size};

/// There is a sign for each.
pub const MAX_SETS: u32 = 40;

choice!(
    /// How the backs of pieces get behind their fronts.
    Sides {
        LongEdge = "long-edge",
        ShortEdge = "short-edge",
        Fold = "fold",
        Separate = "separate",
        FrontOnly = "front-only",
    }
);
choice!(Marks { Crop = "crop", Outline = "outline", None = "none" });
choice!(Ink { Colour = "colour", Grey = "grey", Outline = "outline" });
choice!(
    /// What `ink` takes: an `Ink`, or colour with light grounds.
    InkChoice { Colour = "colour", Low = "low", Grey = "grey", Outline = "outline" }
);
choice!(RulebookForm { Pages = "pages", Leaflet = "leaflet" });
choice!(BackOrder { Same = "same", Reverse = "reverse" });

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
pub struct PrintKeys {
    /// A paper's name, a size such as "210x297mm", or a pre-cut sheet: "avery-5371", or a table.
    paper: Key<Paper>,
    /// How backs get behind fronts: the edge that the printer flips on, or another way.
    sides: Key<Sides>,
    /// The edge that the printer cannot reach: one length, or [top, right, bottom, left].
    margin: Key<Margin>,
    /// The space between rectangular pieces: one length, or [across, down]. 0 shares one cut.
    gap: Key<Gap>,
    /// How far the art runs past the cut, wherever there is room.
    bleed: Key<Length>,
    /// Text should stay this far inside a card's cut.
    safe: Key<Length>,
    /// What shows where to cut.
    marks: Key<Marks>,
    /// Whether different pieces share a sheet, where that saves paper.
    pack: Key<Flag>,
    /// "low" puts colour pictures on white; "grey" takes no colour; "outline" makes a colouring set.
    ink: Key<InkChoice>,
    /// Pictures of over twice this are scaled down to it. PNG exports use it.
    dpi: Key<Integer<10, 2400>>,
    /// Moves the back pages [right, down]. `calibrate` measures it.
    back_offset: Key<Offset>,
    /// The order of the back pages when `sides` is "separate".
    back_order: Key<BackOrder>,
    /// Font files or patterns, tried before the built-in fonts.
    fonts: Key<OneOrMany<Text>>,
    /// Prints the game so many times, each set with a colour and a sign of its own.
    sets: Key<Integer<1, MAX_SETS>>,
    /// "leaflet" sets the rulebook to fold to the size of the cards.
    rulebook: Key<RulebookForm>,
}

/// A paper's size, and how it is pre-cut, if it is.
struct Paper;

impl KeyType for Paper {
    type Value = (Size, Option<Precut>);

    fn read(entry: &Located) -> Result<Self::Value> {
        let word = entry.text().unwrap_or_default();
        let precut = if entry.is_table() {
            Some(Precut::read(entry)?)
        } else {
            Precut::named(&word)
        };
        match precut {
            Some(precut) => Ok((precut.paper, Some(precut))),
            None if word.to_lowercase().contains("avery") => {
                let known: Vec<String> = Precut::words().collect();
                let hint = format!(
                    "choose one of {}; or describe yours under [print.paper], \
                     with `size`, `piece`, `grid` and `gap`",
                    known.join(", ")
                );
                Err(entry.expected("a pre-cut sheet that gamepress knows", hint))
            }
            None => Ok((read_paper(entry)?, None)),
        }
    }

    fn schema(generator: &mut SchemaGenerator) -> serde_json::Value {
        let named = json!({"enum": Precut::words().collect::<Vec<_>>()});
        json!({"anyOf": [size_schema(PAPERS), named, generator.subschema_for::<PrecutKeys>()]})
    }
}

key_type!(PlainPaper: Size = read_paper, size_schema(PAPERS));
key_type!(Gap: [f64; 2] = read_gap, one_or_list_schema(length_schema(), 1..=2));
key_type!(Margin: [f64; 4] = read_margin, one_or_list_schema(length_schema(), 1..=4));
key_type!(Offset: [f64; 2] = read_offset, list_schema(length_schema(), 2..=2));

/// `[print]` with the defaults filled in, in millimetres.
#[derive(Clone, Debug)]
pub struct Print {
    /// Always upright.
    pub paper: Size,
    pub precut: Option<Precut>,
    /// Top, right, bottom, left.
    pub margin: [f64; 4],
    /// What a component uses unless it has its own.
    pub layout: PrintLayout,
    /// How far inside the cut text should stay.
    pub safe: f64,
    pub pack: bool,
    pub ink: Ink,
    /// Whether grounds are lightened. `ink` is then `Colour`.
    pub is_low_ink: bool,
    pub dpi: u32,
    /// Moves the back pages right and down.
    pub back_offset: [f64; 2],
    pub back_order: BackOrder,
    /// Font files or patterns, each with the place that names it.
    pub fonts: Vec<(String, Location)>,
    pub sets: usize,
    pub rulebook: RulebookForm,
}

/// The keys of `[print]` that a component may override.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PrintLayout {
    pub sides: Sides,
    /// Across and down the page.
    pub gap: [f64; 2],
    pub bleed: f64,
    pub marks: Marks,
}

impl Default for Print {
    fn default() -> Print {
        Print {
            paper: A4,
            precut: None,
            margin: [5.0; 4],
            layout: PrintLayout {
                sides: Sides::LongEdge,
                gap: [0.0; 2],
                bleed: 2.0,
                marks: Marks::Crop,
            },
            safe: 3.0,
            pack: true,
            ink: Ink::Colour,
            is_low_ink: false,
            dpi: 300,
            back_offset: [0.0; 2],
            back_order: BackOrder::Same,
            fonts: Vec::new(),
            sets: 1,
            rulebook: RulebookForm::Pages,
        }
    }
}

impl Print {
    /// As `ink` in the game file.
    pub fn ink_name(&self) -> &'static str {
        if self.is_low_ink {
            InkChoice::Low.name()
        } else {
            self.ink.name()
        }
    }

    pub(super) fn read(keys: &PrintKeys, findings: &mut Findings) -> Print {
        let default = Print::default();
        let (paper, precut) = keys.paper.read(findings).unwrap_or((default.paper, None));
        let ink = keys.ink.read(findings).unwrap_or(InkChoice::Colour);
        let print = Print {
            paper,
            precut,
            margin: keys.margin.read(findings).unwrap_or(default.margin),
            layout: default.layout.overridden(
                &keys.sides,
                &keys.gap,
                &keys.bleed,
                &keys.marks,
                findings,
            ),
            safe: keys.safe.read(findings).unwrap_or(default.safe),
            pack: keys.pack.read(findings).unwrap_or(default.pack),
            ink: Ink::named(ink.name()).unwrap_or(Ink::Colour),
            is_low_ink: ink == InkChoice::Low,
            dpi: keys.dpi.read(findings).unwrap_or(default.dpi),
            back_offset: keys
                .back_offset
                .read(findings)
                .unwrap_or(default.back_offset),
            back_order: keys.back_order.read(findings).unwrap_or(default.back_order),
            fonts: keys
                .fonts
                .items()
                .filter_map(|font| font.located(findings))
                .collect(),
            sets: keys.sets.read(findings).map_or(1, |sets| sets as usize),
            rulebook: keys.rulebook.read(findings).unwrap_or(default.rulebook),
        };
        let [top, right, bottom, left] = print.margin;
        if let Some(at) = keys.margin.at().or(keys.paper.at())
            && (left + right >= print.paper.width || top + bottom >= print.paper.height)
        {
            let message = format!("the margins leave nothing of the {} paper", print.paper);
            findings.push(
                Finding::invalid(message)
                    .at(at)
                    .hint("most printers need a margin of 3 to 6 mm"),
            );
        }
        print
    }
}

impl PrintLayout {
    /// This layout, with each key that is set in place of its own value.
    pub(super) fn overridden(
        self,
        sides: &Key<Sides>,
        gap: &Key<Gap>,
        bleed: &Key<Length>,
        marks: &Key<Marks>,
        findings: &mut Findings,
    ) -> PrintLayout {
        PrintLayout {
            sides: sides.read(findings).unwrap_or(self.sides),
            gap: gap.read(findings).unwrap_or(self.gap),
            bleed: bleed.read(findings).unwrap_or(self.bleed),
            marks: marks.read(findings).unwrap_or(self.marks),
        }
    }
}

fn read_paper(entry: &Located) -> Result<Size> {
    /// A PDF page is at most 200 inches long.
    const MAX_PAGE_LENGTH: f64 = 5080.0;
    let paper = entry.size(PAPERS)?.portrait();
    if paper.height > MAX_PAGE_LENGTH {
        return Err(entry.expected("a paper that PDF can hold", "keep it under 5 metres"));
    }
    Ok(paper)
}

fn read_offset(entry: &Located) -> Result<[f64; 2]> {
    entry.array("[\"0.5mm\", \"-1mm\"], right and down", read_offset_axis)
}

/// One axis of `back_offset`.
fn read_offset_axis(entry: &Located) -> Result<f64> {
    const MAX_OFFSET: f64 = 50.0;
    let offset = entry.offset()?;
    if offset.abs() > MAX_OFFSET {
        let hint = "measure it with `gamepress calibrate`";
        return Err(entry.expected("an offset of at most 50 mm", hint));
    }
    Ok(offset)
}

fn read_gap(entry: &Located) -> Result<[f64; 2]> {
    match entry.items() {
        [both] => Ok([both.length()?; 2]),
        _ => entry.array("one length, or [across, down]", Located::length),
    }
}

fn read_margin(entry: &Located) -> Result<[f64; 4]> {
    match entry.items() {
        [all] => Ok([all.length()?; 4]),
        _ => entry.array("one length, or [top, right, bottom, left]", Located::length),
    }
}
