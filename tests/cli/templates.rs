//! What templates draw, measured on the printed page.

use crate::card::*;
use crate::pages::assert_near;
use crate::support::Folder;

const FRAME: &str = r#"<defs><rect id="f" x="10" y="20" width="40" height="20"/></defs>"#;

#[test]
fn the_view_box_is_stretched_to_the_piece() {
    let folder = card("", "");
    folder.write("card.svg", r#"<svg width="5in" height="1in" viewBox="10 10 100 100"><rect x="10" y="60" width="50" height="25" fill="red"/></svg>"#);
    assert_near(
        folder.first_page("").find(RED).unwrap(),
        [0.0, 44.45, 31.75, 66.7],
    );
}

#[test]
fn each_kind_of_paint_prints() {
    let stops = r#"<stop stop-color="red"/><stop offset="1" stop-color="blue"/>"#;
    let whole = r#"width="60" height="60""#;
    for (body, left, right) in [
        (format!(r#"<linearGradient id="g" x1=".4" x2=".6">{stops}</linearGradient><rect {whole} fill="url(#g)"/>"#), RED, BLUE),
        (format!(r#"<linearGradient id="g" x1=".17" x2=".5" spreadMethod="reflect">{stops}</linearGradient><rect {whole} fill="url(#g)"/>"#), RED, RED),
        (format!(r#"<linearGradient id="g" x1=".4" x2=".6"><stop stop-color="red"/><stop offset="1" stop-opacity="0"/></linearGradient><rect {whole} fill="url(#g)"/>"#), RED, WHITE),
        (format!(r#"<pattern id="p" width="40" height="9" patternUnits="userSpaceOnUse"><rect width="20" height="9" fill="blue"/></pattern><rect {whole} fill="url(#p)"/>"#), BLUE, BLUE),
        (format!(r#"<clipPath id="c"><circle cx="10" cy="30" r="9"/><circle cx="14" cy="30" r="9"/></clipPath><rect {whole} fill="red" clip-path="url(#c)"/>"#), RED, WHITE),
        (format!(r#"<mask id="m"><rect x="30" {whole} fill="white"/></mask><rect {whole} fill="blue" mask="url(#m)"/>"#), WHITE, BLUE),
        (format!(r#"<g opacity=".5"><rect {whole} fill="red"/><rect x="30" {whole} fill="blue"/></g>"#), [255, 127, 127], [127, 127, 255]),
        (r#"<filter id="f" x="0" width="5"><feOffset dx="40"/></filter><g transform="translate(0 20)"><rect width="20" height="20" fill="red" filter="url(#f)"/></g>"#.into(), WHITE, RED),
        (r#"<path d="M0 30H60" stroke="red" stroke-width="9" stroke-dasharray="30"/>"#.into(), RED, WHITE),
    ] {
        let page = card(&body, "").first_page("");
        assert!(crate::pages::is_like(page.at(10.0, 30.0), left) && crate::pages::is_like(page.at(50.0, 30.0), right), "{body}");
    }
}

#[test]
fn text_is_real_and_a_value_stays_text() {
    let body = format!(
        r#"{FRAME}<text x="5" y="10">{{{{ name }}}}</text><text style="shape-inside:url(#f)">{{{{ text }}}}</text>"#
    );
    let folder = card(
        &body,
        r#"fields = { name = "<b>\"офис\" & {{ 1 }} ♥", text = "**fine** </text> 2 * 3" }"#,
    );
    assert_eq!(
        text_of(&folder.pdf("")).replace(' ', ""),
        "<b>\"офис\"&{{1}}♥fine</text>2*3"
    );
}

#[test]
fn text_takes_its_style_from_css_and_from_a_use() {
    let body = r##"<style>.big { font: bold 30px "DejaVu Sans" }</style><defs><text id="t" text-anchor="middle">█</text></defs>
        <use href="#t" class="big" x="30" y="50" fill="red"/>"##;
    let [left, top, right, bottom] = card(body, "").first_page("").find(RED).unwrap();
    assert_near([(left + right) / 2.0], [30.0]);
    assert!(bottom - top > 30.0);
}

#[test]
fn a_frame_wraps_aligns_and_shrinks() {
    let ink = |style: &str, text: &str| {
        let body = format!(
            r#"{FRAME}<text fill="red" style="shape-inside:url(#f);{style}">{{{{ text }}}}</text>"#
        );
        card(&body, &format!("fields = {{ text = \"{text}\" }}"))
            .first_page("")
            .ink()
            .unwrap()
    };
    let [left, top, _, one_line] = ink("", "HH");
    assert!((10.0..11.0).contains(&left) && (20.0..22.0).contains(&top));
    assert_near([ink("", "HH\\nHH")[3]], [one_line + 4.8]);
    assert_near([ink("", "HHHHHHHH HHHHHHHH")[3]], [one_line + 4.8]);
    assert!((49.0..50.1).contains(&ink("text-align:right", "HH")[2]));
    assert!(ink("", "שלום")[0] > 35.0, "Hebrew starts at the right");
    let [left, top, right, bottom] = ink("text-align:center;data-valign:middle", "HH");
    assert_near([(left + right) / 2.0, (top + bottom) / 2.0], [30.0, 30.0]);
    let [_, _, right, bottom] = ink("", &"many words ".repeat(16));
    assert!(
        right <= 50.1 && (35.0..=40.3).contains(&bottom),
        "{right} {bottom}"
    );
}

#[test]
fn an_icon_sits_in_the_line() {
    let folder = card(
        &format!(r#"{FRAME}<text style="shape-inside:url(#f)">Pay :gem: :coal:</text>"#),
        "[icons]\ngem = 'gem.svg'",
    );
    folder.write(
        "gem.svg",
        r#"<svg viewBox="0 0 2 1"><rect width="2" height="1" fill="blue"/></svg>"#,
    );
    let [left, top, right, bottom] = folder.first_page("").find(BLUE).unwrap();
    assert!((right - left - 8.8).abs() < 0.6 && left > 16.0 && top > 19.5 && bottom < 25.5);
    assert_eq!(text_of(&folder.pdf("")), "Pay :coal:");
}

#[test]
fn includes_and_macros_see_the_game_and_the_row() {
    let body = r#"{% import "parts/m.svg" as m %}{{ m.say(row["Card Name"]) }}{% include "parts/i.svg" %}"#;
    let folder = card(
        body,
        "fields = { 'Card Name' = 'A&B' }\n[rules]\nengine = 'reversi'\n[labels]\nhi = 'Hi'",
    );
    folder.write(
        "parts/m.svg",
        r#"{% macro say(words) %}<text x="5" y="10">{{ words }}</text>{% endmacro %}"#,
    );
    folder.write(
        "parts/i.svg",
        r#"<text x="5" y="20">{{ labels.hi }} {{ rules.size }} {{ piece.width }} {{ lang }} {{ card_name }}</text>"#,
    );
    assert_eq!(text_of(&folder.pdf("")), "A&B Hi 8 63.5 en A&B");
}

#[test]
fn a_fault_is_placed_in_the_file_that_has_it() {
    let looped = "{% for i in range(9) %}\n<g/>\n{% endfor %}";
    for (line, words) in [
        (
            "<text>{{ nmae }}</text>",
            &["unknown-field", "did you mean `name`?"][..],
        ),
        ("<text>Fish & chips</text>", &["not valid SVG", "&amp;"]),
        ("<rect x=1/>", &["not valid SVG"]),
        ("{% iff name %}", &["malformed"]),
        (
            "<image href='gone.png' width='9' height='9'/>",
            &["missing-file", "gone.png"],
        ),
        ("{% include 'gone.svg' %}", &["missing-file", "gone.svg"]),
    ] {
        card(&format!("{looped}\n{line}"), "fields = { name = 'Imp' }")
            .run("build .")
            .fails_with(words)
            .fails_with(&["card.svg:5", "Imp"]);
    }
    let folder = card("{% include 'part.svg' %}", "");
    folder.write(
        "part.svg",
        "\n\n<image href='gone.png' width='9' height='9'/>",
    );
    folder.run("build .").fails_with(&["part.svg:3"]);
}

#[test]
fn a_field_that_only_other_rows_have_is_blank() {
    let body = r#"<text x="5" y="10">{{ name }}{{ cost }}{{ cost | default("-") }}{% if unheard_of %}!{% endif %}</text>"#;
    assert_eq!(
        text_of(&card(body, "cards = [{ name = 'a', cost = 1 }, { name = 'b' }]").pdf("")),
        "a11 b-"
    );
}

#[test]
fn a_games_own_font_comes_first_and_is_cut_down() {
    let folder = card(
        r#"<text x="5" y="10">Own <tspan font-weight="bold">bold</tspan></text>"#,
        "",
    );
    folder.write("fonts/Own.TTF", dejavu::serif_condensed::regular());
    let pdf = folder.pdf("--set print.fonts=fonts/*.ttf");
    let names = String::from_utf8_lossy(&pdf);
    assert!(
        names.contains("+DejaVuSerifCondensed")
            && !names.contains("NotoSans")
            && pdf.len() < 12_000
    );
}

#[test]
fn ink_can_be_grey_or_an_outline() {
    let folder = card(
        r#"<rect x="10" y="10" width="40" height="40" fill="red" stroke="blue" stroke-width=".8"/>"#,
        "",
    );
    assert_colour(
        folder.first_page("--set print.ink=grey").at(30.0, 30.0),
        [76; 3],
    );
    let page = folder.first_page("--set print.ink=outline");
    assert_colour(page.at(30.0, 30.0), WHITE);
    assert_near(page.find([0; 3]).unwrap(), [9.6, 9.6, 50.4, 50.4]);
}

#[test]
fn an_include_may_be_a_whole_svg_file_or_plain_words() {
    let folder = card(
        r#"{% include "p.svg" %}<text x="5" y="20">{% include "p.md" %}</text>"#,
        "",
    );
    folder.write(
        "p.svg",
        format!(
            "<?xml version=\"1.0\"?>\n<!DOCTYPE svg>\n{}",
            svg(r#"<text x="5" y="9">a</text>"#)
        ),
    );
    folder.write("p.md", "b & <c>");
    assert_eq!(text_of(&folder.pdf("")), "a b & <c>");
}

#[test]
fn a_row_with_a_blank_back_has_none() {
    let folder = card(
        r#"<rect fill="{{ b }}"/>"#,
        "back = '{{ b }}'\ncards = [{ name = 'x', b = '' }]",
    );
    folder.run("check . --strict --sides fold").succeeds();
    assert_eq!(crate::pages::page_count(&folder.pdf("")), 1);
}

#[test]
fn a_gradient_or_clip_is_measured_by_the_text_that_it_is_on() {
    let defs = r#"<linearGradient id="g"><stop offset=".5" stop-color="red"/><stop offset=".5" stop-color="blue"/></linearGradient>
        <clipPath id="c" clipPathUnits="objectBoundingBox"><rect width=".5" height="1"/></clipPath>"#;
    for effect in [r#"fill="url(#g)""#, r#"fill="red" clip-path="url(#c)""#] {
        let text = r#"<text x="30" y="50" font-size="30" font-family="DejaVu Sans" text-anchor="middle">█</text>"#;
        assert_near(
            [card(&format!("{defs}<g {effect}>{text}</g>"), "")
                .first_page("")
                .find(RED)
                .unwrap()[2]],
            [30.0],
        );
    }
}

#[test]
fn a_back_that_reads_its_row_in_any_way_is_its_own() {
    for (tag, backs) in [
        ("{{ kind }}", "x"),
        ("{{ piece.number }}", "1 2"),
        ("{{ piece.name }}", "a b"),
        ("{{ count }}{{ row | length }}", "11 12"),
    ] {
        let folder = card(
            "",
            "back = 'back.svg'\ncards = [{ name = 'a' }, { name = 'b', kind = 'x' }]",
        );
        folder.write(
            "back.svg",
            svg(&format!(r#"<text x="9" y="20">{tag}</text>"#)),
        );
        assert_eq!(
            text_of(&folder.pdf("--threads 1 --sides long-edge")),
            backs,
            "{tag}"
        );
    }
}

#[test]
fn a_long_document_keeps_its_pages_in_order_and_its_bookmarks() {
    let numbers: Vec<usize> = (1..=70).collect();
    let keys = format!(
        "each = {{ n = {numbers:?} }}\n[deck.late]\nfront = 'card.svg'\neach = {{ n = [71, 72] }}"
    );
    let pdf = card(r#"<text x="9" y="20">{{ n }}</text>"#, &keys).pdf("");
    assert_eq!(
        text_of(&pdf),
        (1..=72)
            .map(|number| number.to_string())
            .collect::<Vec<_>>()
            .join(" ")
    );
    let contents = lopdf::Document::load_mem(&pdf)
        .unwrap()
        .get_toc()
        .unwrap()
        .toc;
    assert_eq!(
        contents
            .iter()
            .map(|entry| (&*entry.title, entry.page))
            .collect::<Vec<_>>(),
        [("card", 1), ("late", 71)]
    );
}

#[test]
fn a_tag_that_is_not_closed_is_blamed_where_it_opens() {
    let sound = "<text x='5' y='30' font-size='4'>{{ name }}</text>\n";
    for broken in [
        "<text x='5' y='9' font-size='4'>{{ name }</text>",
        "<text x='5' y='9' font-size='4'>{{ name </text>",
        "<text x='5' y='9' font-size='4'>{{ name }}",
        "<g>{% if name %<rect/>{% endif %}</g>",
    ] {
        let front = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 63 88'>\n{sound}{broken}\n{sound}{sound}</svg>"
        );
        let game = "[deck.a]\nfront = 'front.svg'\ncards = [{ name = 'Elf' }]";
        let folder = Folder::with(&[("game.toml", game), ("front.svg", &front)]);
        folder.run("build .").fails_with(&["front.svg:3"]);
    }
}

#[test]
fn low_ink_keeps_a_code_on_white_and_darkens_words_of_any_paint() {
    let body = "<linearGradient id='g'><stop stop-color='#fff'/><stop offset='1' stop-color='#eee'/></linearGradient>
        <rect width='64' height='89' fill='#14213d'/>
        <text x='6' y='15' font-size='12' fill='url(#g)'>HH</text>
        <text x='6' y='35' font-size='12' fill='white' style='filter:drop-shadow(0.2px 0.2px 0.3px #eee)'>HH</text>
        <image href='{{ \"hello\" | qr }}' x='16' y='45' width='30' height='30'/>";
    let page = card(body, "").first_page("--ink low");
    assert_colour(page.at(17.0, 46.0), [255; 3]);
    for rows in [5.0..16.0, 25.0..36.0, 50.0..70.0] {
        let is_dark = |[_, y]: [f64; 2], [red, ..]: [u8; 3]| rows.contains(&y) && red < 100;
        let dark = page.bounds(|at, colour| (6.0..50.0).contains(&at[0]) && is_dark(at, colour));
        assert!(dark.is_some(), "{rows:?}");
    }
}

#[test]
fn a_blank_style_is_no_style() {
    let [plain, blank] = ["", "font-style='' font-weight=''"].map(|style| {
        let body = format!("<g font-weight='bold'><text x='6' y='20' {style}>Dragon</text></g>");
        card(&body, "").first_page("").pixels
    });
    assert!(plain == blank);
}
