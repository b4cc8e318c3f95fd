//! Templates look as they did in the editors that saved them.

use base64::Engine;

use crate::card::*;
use crate::pages::{assert_near, is_like};
use crate::samples::{encoded, halves};
use crate::support::has_program;

fn embedded_halves() -> String {
    let bytes = encoded(&halves(600, 400), image::ImageFormat::Png);
    let data = base64::engine::general_purpose::STANDARD.encode(bytes);
    format!("<image id='i' width='600' height='400' href='data:image/png;base64,{data}'/>")
}

#[test]
fn a_picture_fill_keeps_its_pixels_also_under_a_shadow() {
    let fill = format!(
        "<defs>{}<pattern id='p' patternContentUnits='objectBoundingBox' width='1' height='1'>
        <use href='#i' transform='scale(.00166667 .0025)'/></pattern></defs><rect x='6' y='10' width='51' height='34' fill='url(#p)'/>",
        embedded_halves()
    );
    for body in [
        fill.clone(),
        format!("<g style='filter:drop-shadow(1px 1px 1px #000)'>{fill}</g>"),
    ] {
        let folder = card(&body, "");
        folder.run("check . --strict").succeeds();
        let page = folder.first_page("");
        assert_colour(page.at(30.0, 30.0), RED);
        assert_colour(page.at(33.0, 30.0), BLUE);
    }
}

#[test]
fn a_pattern_has_no_seams_in_poppler() {
    if !has_program("pdftoppm") {
        return;
    }
    for (tile, turn) in [(3.3, 0), (7.7, 30), (31.3, 0)] {
        let body = format!(
            "<pattern id='p' width='{tile}' height='{tile}' patternUnits='userSpaceOnUse' patternTransform='rotate({turn})'>
            <rect width='{tile}' height='{tile}' fill='blue'/></pattern><rect x='5' y='5' width='50' height='50' fill='url(#p)'/>"
        );
        let folder = card(&body, "");
        folder.write("card.pdf", folder.pdf(""));
        let mut poppler = std::process::Command::new("pdftoppm");
        let png = poppler
            .args(["-png", "-r", "127", "card.pdf"])
            .current_dir(folder.root())
            .output()
            .unwrap()
            .stdout;
        let page = image::load_from_memory(&png).unwrap().into_rgb8();
        let seams = page.enumerate_pixels().filter(|(x, y, pixel)| {
            (30..270).contains(x) && (30..270).contains(y) && !is_like(pixel.0, BLUE)
        });
        assert_eq!(seams.count(), 0, "{tile}");
    }
}

#[test]
fn a_shadows_region_grows_to_hold_a_longer_title() {
    let title = |filter: &str| {
        let shadow = "<feFlood flood-opacity='0' result='clear'/><feDropShadow in='SourceGraphic' dx='1' dy='3' stdDeviation='0' flood-color='blue'/>";
        let body = format!(
            "<filter id='fixed' x='25' y='24' width='9' height='9' filterUnits='userSpaceOnUse'>{shadow}</filter><filter id='usual'>{shadow}</filter>
            <g filter='{filter}'><text x='8' y='30' font-size='8' font-family='DejaVu Sans' fill='red'>████████</text></g>"
        );
        card(&body, "").first_page("")
    };
    let [left, top, right, bottom] = title("none").find(RED).unwrap();
    for page in [title("url(#fixed)"), title("url(#usual)")] {
        assert_near(page.find(RED).unwrap(), [left, top, right, bottom]);
        assert_near([page.find(BLUE).unwrap()[3]], [bottom + 3.0]);
    }
}

#[test]
fn a_blend_mode_stops_at_an_isolated_group() {
    let blended = |style: &str| {
        let square = |more: &str| format!("<rect width='50' height='50' {more}/>");
        let body = format!(
            "{}<g style='{style}'>{}</g>",
            square("fill='red'"),
            square("fill='blue' style='mix-blend-mode:multiply'")
        );
        card(&body, "").first_page("").at(20.0, 20.0)
    };
    assert_colour(blended(""), [0; 3]);
    assert_colour(blended("isolation:isolate"), BLUE);
}

#[test]
fn a_gradient_may_mix_in_linear_light() {
    let body = "<linearGradient id='g' color-interpolation='linearRGB'><stop/><stop offset='1' stop-color='#fff'/></linearGradient>
        <rect width='60' height='60' fill='url(#g)'/>";
    assert_colour(card(body, "").first_page("").at(30.0, 30.0), [188; 3]);
}

#[test]
fn inkscapes_older_flowed_text_is_a_frame() {
    let ink = |body: &str| {
        let folder = card(
            body,
            "fields = { text = 'Draw two cards, then **discard** one of them.' }",
        );
        folder.run("check . --strict").succeeds();
        folder.first_page("").ink().unwrap()
    };
    let area = "<rect id='r' x='10' y='20' width='40' height='30'/>";
    let frame = ink(&format!(
        "<defs>{area}</defs><text style='shape-inside:url(#r);white-space:pre'>Imp\n\n{{{{ text }}}}</text>"
    ));
    let paragraphs = "\n <flowPara>I<flowSpan>mp</flowSpan></flowPara>\n <flowPara/>\n <flowPara>{{ text }}</flowPara>";
    assert!(frame[3] > 36.0);
    for (defs, region) in [("", area), (area, "<use href='#r'/>")] {
        let flowed = format!(
            "<defs>{defs}</defs><flowRoot xml:space='preserve'><flowRegion>{region}</flowRegion>{paragraphs}</flowRoot>"
        );
        assert_eq!(ink(&flowed), frame);
    }
}

#[test]
fn small_capitals_and_turned_letters() {
    let ink = |span: &str| {
        card(
            &format!("<text x='20' y='40' font-size='20'>{span}</text>"),
            "",
        )
        .first_page("")
        .ink()
        .unwrap()
    };
    let lower = ink("p");
    let small = ink("<tspan font-variant='small-caps'>p</tspan>");
    assert!(
        lower[3] > 43.0 && small[3] < 40.5 && small[1] > ink("P")[1] + 1.5,
        "{lower:?} {small:?}"
    );
    // Each letter turns about its own start, and the last angle holds for the rest.
    let [_, top, ..] = ink("II");
    let turned = ink("<tspan rotate='180'>II</tspan>");
    assert_near([turned[1], turned[3]], [40.0, 80.0 - top]);
}

#[test]
fn letters_are_kerned_across_spans_and_only_a_span_is_shifted() {
    let ink = |text: &str| {
        card(
            &format!("<text x='5' y='40' font-size='20' {text}</text>"),
            "",
        )
        .first_page("")
        .ink()
        .unwrap()
    };
    assert_near(
        ink("><tspan fill='red'>T</tspan>e<tspan dx='0'>V</tspan>A"),
        ink(">TeVA"),
    );
    assert_near(ink("baseline-shift='super'>TeVA"), ink(">TeVA"));
}

#[test]
fn one_gradient_runs_across_a_text_and_its_underline() {
    let body = "<linearGradient id='g'><stop offset='.5' stop-color='red'/><stop offset='.5' stop-color='blue'/></linearGradient>
        <text x='30' y='40' font-size='20' text-anchor='middle' fill='url(#g)' text-decoration='underline'>H<tspan fill-opacity='1'>H</tspan></text>";
    let page = card(body, "").first_page("");
    assert_near(
        [
            page.find(RED).unwrap()[2],
            page.find(BLUE).unwrap()[0],
            page.find(BLUE).unwrap()[3],
        ],
        [30.0, 30.0, 42.5],
    );
}

#[test]
fn dashes_of_no_length_with_square_caps_are_squares() {
    let body = "<path d='M10 30H55' stroke='red' stroke-width='6' stroke-dasharray='0 20' stroke-linecap='square'/>";
    assert_near(
        card(body, "").first_page("").find(RED).unwrap(),
        [7.0, 27.0, 53.0, 33.0],
    );
}

#[test]
fn what_a_text_does_not_get_is_named() {
    for (span, name) in [
        ("textLength='9'", "textLength"),
        ("font-stretch='condensed'", "font-stretch"),
        ("style='text-shadow:1px 1px red'", "text-shadow"),
        ("text-decoration='overline'", "overline"),
    ] {
        let run = card(
            &format!("<text x='9' y='20'><tspan {span}>a</tspan></text>"),
            "",
        )
        .run("check . --json");
        assert!(
            run.codes() == ["unsupported-svg"] && run.stdout.contains(name),
            "{}",
            run.stdout
        );
    }
    let usual = "font-stretch:normal;font-variant:normal;font-feature-settings:normal;font-variation-settings:'wght' 700";
    card(
        &format!("<text x='9' y='20' style=\"{usual}\">a</text>"),
        "",
    )
    .run("check . --strict")
    .succeeds();
}
