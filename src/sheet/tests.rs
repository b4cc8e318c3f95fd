//! Examples of layouts, and a property test over random games and papers.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::diag::Code;
use crate::game::{Choice, Game};
use crate::units::PAPERS;

const CARDS: &str = "[deck.cards]\nback = 'back.svg'\ncount = 10\n";

fn sheets(text: &str, settings: &[&str]) -> Vec<Sheet> {
    let (stacks, findings) = plan(&crate::testing::game_from_text(text, settings).unwrap());
    assert!(findings.is_empty(), "{findings:?}");
    stacks.into_iter().flat_map(|stack| stack.sheets).collect()
}

fn fill(text: &str, settings: &[&str]) -> Vec<usize> {
    sheets(text, settings)
        .iter()
        .map(|sheet| sheet.fronts.len())
        .collect()
}

fn codes(text: &str) -> Vec<Code> {
    plan(&crate::testing::game_from_text(text, &[]).unwrap())
        .1
        .iter()
        .map(|finding| finding.code)
        .collect()
}

fn near(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-3
}

fn contains(outer: Area, inner: Area) -> bool {
    [X, Y].iter().all(|&axis| {
        inner.start[axis] > outer.start[axis] - 1e-3 && inner.end[axis] < outer.end[axis] + 1e-3
    })
}

fn overlap(a: Area, b: Area) -> bool {
    [X, Y]
        .iter()
        .all(|&axis| a.start[axis] < b.end[axis] - 1e-3 && b.start[axis] < a.end[axis] - 1e-3)
}

/// Where on the page a point of the face lies.
fn on_page(placement: &Placement, point: Point) -> Point {
    let from = placement.window.centre();
    let to = placement.cut.centre();
    let [x, y] = (0..placement.turns)
        .fold([point[X] - from[X], point[Y] - from[Y]], |[x, y], _| {
            [-y, x]
        });
    [to[X] + x, to[Y] + y]
}

#[test]
fn nine_poker_cards_are_centred_on_a4_and_letter() {
    for (paper, start) in [("a4", [9.75, 15.15]), ("letter", [12.7, 6.35])] {
        let sheets = sheets(CARDS, &[&format!("print.paper={paper}")]);
        assert_eq!(sheets[0].fronts.len(), 9);
        let first = sheets[0].fronts[0];
        assert!(
            near(first.cut.start[X], start[X]) && near(first.cut.start[Y], start[Y]),
            "{first:?}"
        );
        let guides = sheets[0].guides();
        assert!(guides.caption.is_some());
        assert_eq!(guides.ticks.is_empty(), paper == "a4");
    }
}

#[test]
fn pieces_turn_only_when_more_fit_and_an_exact_fit_counts() {
    assert_eq!(fill(CARDS, &["print.paper=a5"]), [4, 4, 2]);
    assert_eq!(fill(CARDS, &["deck.cards.size=3.5x2.5in"]), [9, 1]);
    assert_eq!(
        sheets(CARDS, &["deck.cards.size=3.5x2.5in"])[0].fronts[0].turns,
        1
    );
    assert_eq!(
        sheets(CARDS, &["deck.cards.size=90x95mm"])[0].fronts[0].turns,
        0
    );
    assert_eq!(fill(CARDS, &["print.paper=200.5x276.7mm"]), [9, 1]);
    assert_eq!(fill(CARDS, &["print.paper=200.4x276.7mm"]), [8, 2]);
    assert_eq!(fill(CARDS, &["print.sides=fold"]), [4, 4, 2]);
}

#[test]
fn bleed_reaches_wherever_no_neighbour_lies() {
    let sheet = &sheets(CARDS, &["deck.cards.count=4", "print.gap=1"])[0];
    let reach = |index: usize| {
        let Placement { cut, bled, .. } = sheet.fronts[index];
        let reach = [
            cut.start[Y] - bled.start[Y],
            bled.end[X] - cut.end[X],
            bled.end[Y] - cut.end[Y],
            cut.start[X] - bled.start[X],
        ];
        reach.map(crate::units::rounded)
    };
    assert_eq!(
        [reach(0), reach(2), reach(3)],
        [
            [2.0, 0.5, 0.5, 2.0],
            [2.0, 2.0, 2.0, 0.5],
            [0.5, 2.0, 2.0, 2.0]
        ]
    );
}

#[test]
fn components_of_one_size_share_sheets_unless_one_is_folded() {
    let text = format!("[deck.plain]\ncount = 2\n[token.coin]\n{CARDS}");
    assert_eq!(fill(&text, &["print.pack=false"]), [9, 3, 1]);
    assert_eq!(sheets(&text, &[])[0].backs.len(), 7);
    let folded = ["print.sides=fold", "print.pack=false"];
    assert_eq!(fill(&text, &folded), [2, 1, 4, 4, 2]);
}

#[test]
fn different_pieces_share_a_sheet_if_it_goes_through_the_printer_their_way() {
    let text = format!("{CARDS}[token.coin]\ncount = 5\n[token.gem]\nsize = 15\nback = 'b.svg'");
    assert_eq!(fill(&text, &[]), [9, 7]);
    assert_eq!(fill(&text, &["print.sets=2"]), [9, 7, 9, 7]);
    assert_eq!(fill(&text, &["token.gem.sides=separate"]), [9, 6, 1]);
    // The coins have no back, and so are not folded.
    assert_eq!(fill(&text, &["print.sides=fold"]), [4, 4, 3, 5]);
}

#[test]
fn tokens_fill_the_room_beside_several_boards() {
    let text = "[board.mat]\ncount = 2\n[token.coin]\ncount = 20";
    assert_eq!(fill(text, &["print.pack=false"]), [1, 1, 20]);
    assert_eq!(fill(text, &[]), [13, 9]);
}

#[test]
fn sheets_with_no_back_come_last_when_fed_by_hand() {
    let sheets = sheets(
        &format!("[board.mat]\n{CARDS}"),
        &["print.sides=separate", "print.pack=false"],
    );
    let order: Vec<_> = sheets
        .iter()
        .map(|sheet| (sheet.number, sheet.has_back_page()))
        .collect();
    assert_eq!(order, [(1, true), (2, true), (3, false)]);
}

#[test]
fn what_cannot_be_laid_out_is_an_error() {
    assert_eq!(codes("[deck.a]\nsize = '201x288mm'"), [Code::PieceTooLarge]);
    assert_eq!(codes("[board.a]\nsize = '201x288mm'"), []);
    assert_eq!(codes("[board.a]\nsize = '3000mm'"), [Code::LimitExceeded]);
    assert_eq!(
        codes("[board.a]\nsize = '1500mm'\ncount = 5000"),
        [Code::LimitExceeded]
    );
    assert_eq!(
        codes(&format!(
            "{CARDS}[deck.b]\nback = 'b.svg'\nsides = 'short-edge'"
        )),
        [Code::InvalidFile]
    );
    assert_eq!(codes(&format!("{CARDS}[deck.b]\nsides = 'short-edge'")), []);
}

fn word<T: Choice>() -> impl Strategy<Value = &'static str> {
    (0..T::ALL.len()).prop_map(|index| T::ALL[index].0)
}

/// A component's kind, and the keys of its table.
fn component() -> impl Strategy<Value = (&'static str, String)> {
    let size = prop_oneof![
        Just((63.5, 88.9)),
        (8.0..60.0, 8.0..90.0),
        (100.0..600.0, 100.0..600.0)
    ];
    (size, word::<Shape>(), 1..30, any::<bool>()).prop_map(
        |((width, height), shape, count, has_back): ((f64, f64), _, i32, _)| {
            let (kind, count) = if width >= 100.0 {
                ("board", 1)
            } else {
                ("deck", count)
            };
            let back = if has_back { "back = 'back.svg'" } else { "" };
            let size = format!("{width:.1}x{height:.1}");
            let keys = format!("size = '{size}'\nshape = '{shape}'\ncount = {count}\n{back}");
            (kind, keys)
        },
    )
}

prop_compose! {
    fn game()(
        paper in 0..PAPERS.len(),
        sides in word::<Sides>(),
        marks in word::<Marks>(),
        margin in [0..9, 0..9, 0..9, 0..9],
        gap in 0..6,
        bleed in 0..5,
        components in prop::collection::vec(component(), 1..7),
    ) -> String {
        let paper = PAPERS[paper].0;
        let mut text = format!(
            "[print]\npaper = '{paper}'\nsides = '{sides}'\nmarks = '{marks}'\n\
             margin = {margin:?}\ngap = {gap}\nbleed = {bleed}\n"
        );
        for (index, (kind, keys)) in components.iter().enumerate() {
            text += &format!("[{kind}.c{index}]\n{keys}\n");
        }
        text
    }
}

/// The placements and lines keep inside the margins, and none covers a piece.
fn check_page(game: &Game, placements: &[Placement], lines: &[Line]) {
    let [top, right, bottom, left] = game.print.margin;
    let paper = game.print.paper;
    let printable = Area {
        start: [left, top],
        end: [paper.width - right, paper.height - bottom],
    };
    let lines: Vec<Area> = lines
        .iter()
        .map(|&[start, end]| Area { start, end })
        .collect();
    for (index, placement) in placements.iter().enumerate() {
        assert!(contains(printable, placement.bled), "{placement:?}");
        assert!(contains(placement.bled, placement.cut), "{placement:?}");
        for (other_index, other) in placements.iter().enumerate() {
            assert!(
                other_index == index || !overlap(placement.bled, other.cut),
                "{placement:?} covers another"
            );
        }
        assert!(lines.iter().all(|line| !overlap(placement.bled, *line)));
    }
    assert!(lines.iter().all(|line| contains(printable, *line)));
}

/// Each back lies exactly behind a front of its piece.
fn check_backs(game: &Game, sheet: &Sheet) {
    let paper = game.print.paper;
    let about_long_edge = match sheet.fold_line() {
        Some([start, end]) => start[X] == end[X],
        None => game.print.layout.sides != Sides::ShortEdge,
    };
    for back in &sheet.backs {
        let width = game.components[back.piece].size.width;
        let behind = |front: &Placement| {
            front.piece == back.piece
                && front.window.corners().into_iter().all(|corner| {
                    let [x, y] = on_page(front, corner);
                    let through = if about_long_edge {
                        [paper.width - x, y]
                    } else {
                        [x, paper.height - y]
                    };
                    // Turning a card from left to right keeps its top, and swaps its sides.
                    let found = on_page(back, [width - corner[X], corner[Y]]);
                    near(found[X], through[X]) && near(found[Y], through[Y])
                })
        };
        assert!(
            sheet.fronts.iter().any(behind),
            "{back:?} is behind no front"
        );
    }
}

fn check_sheet(game: &Game, sheet: &Sheet) {
    let guides = sheet.guides();
    check_cuts(sheet, &guides);
    let mut lines = [guides.crop_marks, guides.partings].concat();
    if let Some(caption) = guides.caption {
        lines.push([caption.area.start, caption.area.end]);
    }
    let mut front_page = sheet.fronts.clone();
    if sheet.is_folded() {
        front_page.extend(&sheet.backs);
    }
    check_page(game, &front_page, &lines);
    check_page(game, &sheet.backs, &[]);
    check_backs(game, sheet);
    for block in sheet.blocks.iter().filter(|block| is_round(block.shape)) {
        let fronts = sheet.fronts_of(block);
        let bled = |index: usize| fronts[index].cut.grown(game.print.layout.bleed);
        assert!((1..fronts.len()).all(|a| (0..a).all(|b| !overlap(bled(a), bled(b)))));
    }
}

/// Whether cuts from edge to edge can part all the boxes.
fn is_guillotine(boxes: &[Area]) -> bool {
    for axis in [X, Y] {
        for at in boxes.iter().map(|area| area.end[axis]) {
            let (before, after): (Vec<Area>, Vec<Area>) =
                boxes.iter().partition(|area| area.end[axis] < at + 1e-3);
            if !after.is_empty() && after.iter().all(|area| area.start[axis] > at - 1e-3) {
                return is_guillotine(&before) && is_guillotine(&after);
            }
        }
    }
    boxes.len() < 2
}

/// Straight cuts part the pieces, and on a shared sheet each has a mark at both ends.
fn check_cuts(sheet: &Sheet, guides: &CutGuides) {
    let cuts: Vec<Area> = sheet.fronts.iter().map(|front| front.cut).collect();
    assert!(is_guillotine(&cuts), "{cuts:?}");
    if !sheet.has_partings() {
        return;
    }
    assert_eq!(guides.partings.len(), sheet.blocks.len() - 1);
    assert!(guides.caption.is_some() && guides.ticks.is_empty());
    let is_cropped = |block: &&Block| block.marks == Marks::Crop && !is_round(block.shape);
    for block in sheet.blocks.iter().filter(is_cropped) {
        let marks_on = |axis: Axis, at: f64| {
            let is_on_cut = |&&[start, end]: &&Line| {
                let is_own = contains(block.room, Area { start, end });
                is_own && near(start[axis], at) && near(end[axis], at)
            };
            guides.crop_marks.iter().filter(is_on_cut).count()
        };
        for front in sheet.fronts_of(block) {
            for axis in [X, Y] {
                assert_eq!(marks_on(axis, front.cut.start[axis]), 2);
                assert_eq!(marks_on(axis, front.cut.end[axis]), 2);
            }
        }
    }
}

/// The area of a face that a placement shows, without a tile's flaps.
fn shown_area(sheet: &Sheet, placement: &Placement) -> f64 {
    let length = |axis| {
        let has_flap = sheet.tile.is_some_and(|tile| tile.after(axis).is_some());
        placement.window.length(axis) - if has_flap { FLAP } else { 0.0 }
    };
    length(X) * length(Y)
}

fn check_game(text: &str) {
    let game = crate::testing::game_from_text(text, &[]).unwrap();
    let (stacks, findings) = plan(&game);
    assert!(findings.is_empty(), "{findings:?}");
    let mut covered = vec![[0.0; 2]; game.components.len()];
    for sheet in stacks.iter().flat_map(|stack| &stack.sheets) {
        check_sheet(&game, sheet);
        for (side, placements) in [&sheet.fronts, &sheet.backs].into_iter().enumerate() {
            for placement in placements {
                covered[placement.piece][side] += shown_area(sheet, placement);
            }
        }
    }
    for (component, [fronts, backs]) in game.components.iter().zip(covered) {
        let whole = component.size.width * component.size.height * component.pieces() as f64;
        let has_backs = component.back.is_some() && component.layout.sides != Sides::FrontOnly;
        let whole_backs = if has_backs { whole } else { 0.0 };
        assert!(near(fronts, whole), "{fronts} {whole}");
        assert!(near(backs, whole_backs), "{backs} {whole_backs}");
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_piece_is_placed_once_inside_the_margins_with_its_back_behind_it(text in game()) {
        check_game(&text);
    }

    #[test]
    fn packing_saves_a_sheet_or_changes_nothing(text in game()) {
        let packed = sheets(&text, &[]);
        let apart = sheets(&text, &["print.pack=false"]);
        assert!(packed.len() < apart.len() || format!("{packed:?}") == format!("{apart:?}"));
    }
}

/// Lays out the whole game.
fn plan(game: &Game) -> (Vec<Stack>, crate::diag::Findings) {
    let mut orders = Vec::new();
    for (index, component) in game.components.iter().enumerate() {
        for (row, own) in component.rows.iter().enumerate() {
            orders.push(PrintOrder {
                component: index,
                row,
                copies: own.count,
                has_back: component.back.is_some(),
            });
        }
    }
    plan_orders(game, &orders)
}

#[test]
fn a_gap_may_differ_across_and_down() {
    let sheet = &sheets(&format!("[print]\ngap = ['3mm', 0]\n{CARDS}"), &[])[0];
    let [first, beside, below] = [0, 1, 3].map(|index| sheet.fronts[index]);
    assert!(near(beside.cut.start[X] - first.cut.end[X], 3.0));
    assert!(near(below.cut.start[Y], first.cut.end[Y]));
    assert!(near(first.bled.end[X] - first.cut.end[X], 1.5));
    assert!(near(first.bled.end[Y], first.cut.end[Y]));
}

/// The first piece's left and top edges and the steps to the next, as LibreOffice has them.
#[test]
fn named_precut_sheets_have_their_published_places_and_no_marks() {
    let published = [
        ("5371", [19.05, 12.7], [88.9, 50.8]),
        ("8371", [19.05, 12.7], [88.9, 50.8]),
        ("5388", [44.45, 25.4], [127.0, 76.2]),
        ("5389", [31.75, 38.1], [152.4, 101.6]),
        ("8387", [0.0, 0.0], [107.95, 139.7]),
        ("5160", [4.78, 12.7], [69.85, 25.4]),
        ("5163", [3.96, 12.7], [106.36, 50.8]),
        ("5164", [3.96, 12.7], [106.36, 84.67]),
        ("5168", [12.7, 12.7], [101.6, 127.0]),
        ("5395", [17.48, 14.82], [95.25, 63.5]),
        ("c32011", [15.0, 13.5], [95.0, 54.0]),
        ("l7414", [15.0, 18.5], [90.0, 52.0]),
        ("l7160", [7.2, 15.15], [66.04, 38.1]),
        ("l7163", [4.67, 15.15], [101.6, 38.1]),
        ("l7165", [4.67, 13.04], [101.6, 67.73]),
        ("3475", [0.0, 4.43], [70.0, 36.0]),
    ];
    assert_eq!(published.len(), crate::game::Precut::words().count());
    for (name, corner, step) in published {
        for sides in ["long-edge", "short-edge", "separate"] {
            let text = format!("[print]\npaper = 'avery-{name}'\nsides = '{sides}'\n{CARDS}");
            let game = crate::testing::game_from_text(&text, &[]).unwrap();
            let columns = game.print.precut.unwrap().counts[X];
            let sheet = &sheets(&text, &[])[0];
            for (index, front) in sheet.fronts.iter().enumerate() {
                let place = [index % columns, index / columns];
                for axis in [X, Y] {
                    let expected = corner[axis] + place[axis] as f64 * step[axis];
                    assert!((front.cut.start[axis] - expected).abs() < 0.1, "{name}");
                }
            }
            assert_eq!(sheet.backs.len(), sheet.fronts.len());
            check_backs(&game, sheet);
            let guides = sheet.guides();
            assert!(guides.crop_marks.is_empty() && guides.caption.is_none());
        }
    }
}

#[test]
fn other_pieces_follow_precut_sheets_on_plain_paper() {
    let text = format!("[token.coin]\n[die.luck]\n{CARDS}[deck.b]\nsize = '89x51'");
    let sheets = sheets(&text, &["print.paper=avery-5371"]);
    let kinds = sheets
        .iter()
        .map(|sheet| (sheet.is_precut, sheet.fronts.len()));
    assert_eq!(
        kinds.collect::<Vec<_>>(),
        [(true, 10), (true, 1), (false, 2)]
    );
}

#[test]
fn cuts_with_no_room_for_crop_marks_are_dashed_from_end_to_end() {
    assert!(sheets(CARDS, &[])[0].guides().dashes.is_empty());
    let sheet = &sheets(CARDS, &["print.paper=letter"])[0];
    let dashes = sheet.guides().dashes;
    for cut in [12.7, 76.2, 139.7, 203.2] {
        let is_on_cut = |dash: &&Line| dash.iter().all(|end| near(end[X], cut));
        let on_cut: Vec<&Line> = dashes.iter().filter(is_on_cut).collect();
        assert!(near(on_cut[0][0][Y], 5.0) && near(on_cut[on_cut.len() - 1][1][Y], 274.4));
        assert!(
            on_cut
                .windows(2)
                .all(|pair| pair[1][0][Y] - pair[0][1][Y] < 8.0)
        );
    }
}
