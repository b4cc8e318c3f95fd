//! Each finding about print, with a near miss.

use crate::card::{card, svg};
use crate::pictures::encoded;
use crate::support::Folder;

/// `miss` must be clean, and `hit` must have this finding alone.
#[track_caller]
fn assert_only(code: &str, hit: Folder, miss: Folder) {
    assert_eq!(hit.run("check . --json").codes(), [code]);
    assert_eq!(
        miss.run("check . --json --strict").succeeds().codes(),
        [""; 0]
    );
}

fn framed(words: usize) -> Folder {
    let body = r#"<defs><rect id="f" x="5" y="5" width="50" height="10"/></defs><text style="shape-inside:url(#f)">{{ text }}</text>"#;
    card(
        body,
        &format!(
            "each = {{ name = ['A', 'B', 'C'] }}\nfields = {{ text = '{}' }}",
            "word ".repeat(words)
        ),
    )
}

#[test]
fn text_overflow() {
    assert_only("text-overflow", framed(28), framed(23));
    let flowing = |y| {
        card(
            &format!(
                r#"<text x="5" y="{y}" style="inline-size:50">{}</text>"#,
                "word ".repeat(30)
            ),
            "",
        )
    };
    assert_only("text-overflow", flowing(82), flowing(70));
}

#[test]
fn a_shared_fault_is_one_finding_that_stops_a_build_unless_forced() {
    let folder = framed(99);
    let finding = folder.run("check . --json").json()["findings"][0].take();
    assert_eq!(
        (&finding["file"], &finding["line"], &finding["pieces"]),
        (&"card.svg".into(), &2.into(), &["A", "B", "C"].into())
    );
    folder
        .run("build .")
        .fails_with(&["text-overflow", "--force"]);
    folder.run("build . --force").succeeds();
}

#[test]
fn missing_glyph() {
    let saying = |text| card(&format!(r#"<text x="5" y="9">{text}</text>"#), "");
    assert_only(
        "missing-glyph",
        saying("a\u{378}"),
        saying("Ж ♥\u{fe0f} ✓ e\u{301}\u{200b}"),
    );
}

#[test]
fn missing_font() {
    let set_in = |families| {
        card(
            &format!(r#"<text x="5" y="9" font-family="{families}">a</text>"#),
            "",
        )
    };
    assert_only(
        "missing-font",
        set_in("No Such Font, serif"),
        set_in("No Such Font, 'dejavu sans'"),
    );
}

#[test]
fn low_resolution_counts_the_size_as_printed() {
    let scaled = |scale| {
        let folder = card(
            &format!(
                r#"<image href="in.svg" width="25.4" height="25.4" transform="scale({scale})"/>"#
            ),
            "",
        );
        folder.write(
            "in.svg",
            r#"<svg viewBox="0 0 1 1"><image href="p.png" width="1" height="1"/></svg>"#,
        );
        folder.write(
            "p.png",
            encoded(image::GrayImage::new(300, 300), image::ImageFormat::Png),
        );
        folder
    };
    assert_only("low-resolution", scaled(2.05), scaled(2.0));
}

#[test]
fn outside_safe_zone() {
    let at = |x| {
        card(
            &format!(
                r#"<g transform="translate({x})"><text y="9">H</text></g><text x="-99" y="9">a note beside the card</text>"#
            ),
            "",
        )
    };
    assert_only("outside-safe-zone", at(2.0), at(3.0));
    let round = |x| {
        card(
            &format!(r#"<text x="{x}" y="14">H</text>"#),
            "shape = 'circle'",
        )
    };
    assert_only("outside-safe-zone", round(6), round(30));
}

#[test]
fn unsupported_svg() {
    for (hit, miss) in [
        ("<foreignObject/>", "<metadata><foreignObject/></metadata>"),
        (
            r##"<path id="p" d="M0 0H9"/><text><textPath href="#p">a</textPath></text>"##,
            r#"<path id="p" d="M0 0H9"/>"#,
        ),
        (
            r#"<rect width="9" height="9" fill="url(#gone)"/>"#,
            r#"<rect width="9" height="9" fill="none"/>"#,
        ),
        (
            r#"<rect width="9" height="9" fill="redd"/>"#,
            r#"<rect width="0" height="9" fill="red"/>"#,
        ),
        (
            r#"<use href="other.svg#a"/>"#,
            r##"<g id="a"/><use href="#a"/>"##,
        ),
    ] {
        assert_only("unsupported-svg", card(hit, ""), card(miss, ""));
    }
}

#[test]
fn marked_back() {
    let pile = |keys: &str| {
        let folder = card(
            "",
            &format!(
                "pile = 'p'\nback = 'a.svg'\ncount = 2\n[deck.other]\nfront = 'card.svg'\n{keys}"
            ),
        );
        folder.write("a.svg", svg(r#"<rect width="40" height="40" fill="red"/>"#));
        folder.write(
            "same.svg",
            svg(r##"<rect width="9" height="9"/><path d="M0 40V0H40V40Z" fill="#f00"/>"##),
        );
        folder.write("b.svg", svg(r#"<rect width="40" height="41" fill="red"/>"#));
        folder
    };
    assert_only(
        "marked-back",
        pile("pile = 'p'\nback = 'b.svg'"),
        pile("pile = 'p'\nback = 'same.svg'"),
    );
    assert_only(
        "marked-back",
        pile("pile = 'p'\nback = 'a.svg'\nsize = '63x88'"),
        pile("pile = 'q'\nback = 'b.svg'\nsize = '63x88'"),
    );
    assert_only("marked-back", pile("pile = 'p'"), pile(""));
}

#[test]
fn indistinct_colours() {
    let token = |front: &str, back: &str, sign: &str| {
        let side = |fill, sign| {
            format!(
                r#"<svg viewBox="0 0 10 10"><rect width="10" height="10" fill="{fill}"/>{sign}</svg>"#
            )
        };
        Folder::with(&[
            ("game.toml", "[token.t]\nfront = 'f.svg'\nback = 'b.svg'"),
            ("f.svg", &side(front, "")),
            ("b.svg", &side(back, sign)),
        ])
    };
    assert_only(
        "indistinct-colours",
        token("#d22", "#283", ""),
        token("#d22", "#fff", ""),
    );
    assert_only(
        "indistinct-colours",
        token("#f00", "#44f", ""),
        token(
            "#d22",
            "#283",
            r#"<circle cx="5" cy="5" r="2" fill="white"/>"#,
        ),
    );
    // These two differ in grey, and only to a protanope do they not.
    assert_only(
        "indistinct-colours",
        token("#e00000", "#605000", ""),
        token("#d22", "#d22", ""),
    );
}

#[test]
fn a_frame_may_lie_on_the_safe_line() {
    let body = r#"<rect id="f" x="3" y="3" width="57.5" height="82.9" fill="none"/>
        <text font-family="Helvetica, Arial, sans-serif" style="shape-inside:url(#f)">Just a line</text>"#;
    card(body, "").run("check . --strict").succeeds();
}

#[test]
fn each_fault_is_found_and_many_alike_are_one() {
    let codes = |body, keys| card(body, keys).run("check . --json").codes();
    assert_eq!(
        codes(
            "<text>{{ nmae }}</text>\n<text>{{ cots }}{{ rules }}</text>",
            ""
        ),
        ["unknown-field"; 2]
    );
    assert_eq!(codes("<text>{{ rules }}</text>", ""), ["unknown-field"]);
    assert_eq!(
        codes(
            "<image href='{{ n }}.png' width='9' height='9'/>",
            "each = { n = [1, 2, 3, 4] }"
        ),
        ["missing-file"]
    );
    assert_eq!(
        codes("<text x='9' y='9'>\u{378}\u{379}</text>", ""),
        ["missing-glyph"]
    );
    assert_eq!(
        codes(
            "<image href='{{ icons.a }}' width='9' height='9'/>",
            "[icons]\na = 'gone.png'"
        ),
        ["missing-file"]
    );
}

#[test]
fn a_fault_on_the_built_in_template_is_placed_at_its_row_and_only_stops_that_row() {
    let folder = Folder::with(&[(
        "a.csv",
        &format!("name,text\nShort,Hi\nLong,{}", "word ".repeat(900)),
    )]);
    folder
        .run("build a.csv")
        .fails_with(&["text-overflow", "--> a.csv:3"]);
    folder.run("build a.csv --only Short").succeeds();
}

#[test]
fn a_mistyped_key_hides_no_other_error() {
    let folder = Folder::with(&[(
        "game.toml",
        "[deck.a]\ncuont = 2\n[deck.b]\ndata = 'gone.csv'\n[deck.c]\nsize = 900",
    )]);
    assert_eq!(
        folder.run("check . --json").codes(),
        ["invalid-file", "missing-file", "piece-too-large"]
    );
}

#[test]
fn backs_that_are_not_printed_mark_no_card() {
    let game = "[deck.a]\npile = 'p'\ndesign = 'fantasy'\ncount = 3\n[deck.b]\npile = 'p'\ndesign = 'modern'";
    let folder = Folder::with(&[("game.toml", game)]);
    assert!(folder.run("build .").stderr.contains("marked-back"));
    let fronts = folder
        .run("build . --set print.sides=front-only")
        .succeeds();
    assert!(!fronts.stderr.contains("marked-back"));
}
