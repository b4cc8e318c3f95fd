//! Text as people type it: marks, scripts and fonts.

use std::process::Command;

use crate::card::*;
use crate::pages::Page;
use crate::support::{Folder, has_program};

/// A card whose one frame, 40 mm wide from (10, 20), shows the one cell of `cards.csv`.
pub fn framed(text: &str, style: &str) -> Folder {
    let frame = r#"<defs><rect id="f" x="10" y="20" width="40" height="50"/></defs>"#;
    let folder = card(
        &format!(r#"{frame}<text style="shape-inside:url(#f);{style}">{{{{ text }}}}</text>"#),
        "data = 'cards.csv'",
    );
    folder.write("cards.csv", format!("name,text\nImp,\"{text}\"\n"));
    folder
}

/// What Poppler copies, without its marks of direction.
pub fn copied(folder: &Folder, args: &str) -> String {
    folder.write("copy.pdf", folder.pdf(args));
    let output = Command::new("pdftotext")
        .arg(folder.path("copy.pdf"))
        .arg("-")
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let text = String::from_utf8(output.stdout)
        .unwrap()
        .replace(|c| ('\u{202a}'..='\u{202e}').contains(&c), "");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Copies in a font from one of Debian's packages, as `own.ttf` or the like. Under CI it must be there.
fn add_font(folder: &Folder, path: &str, package: &str) -> Option<String> {
    let Ok(bytes) = std::fs::read(format!("/usr/share/fonts/{path}")) else {
        assert!(std::env::var_os("CI").is_none(), "CI needs {package}");
        let _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped: {package} is not installed\n").as_bytes(),
        );
        return None;
    };
    let name = format!("own.{}", path.rsplit('.').next()?);
    folder.write(&name, bytes);
    Some(format!("--set print.fonts={name}"))
}

fn add_noto(folder: &Folder, family: &str) -> Option<String> {
    add_font(
        folder,
        &format!("truetype/noto/Noto{family}-Regular.ttf"),
        "fonts-noto-core",
    )
}

fn darkness(page: &Page) -> f64 {
    page.pixels
        .pixels()
        .map(|pixel| f64::from(255 - pixel[0]))
        .sum()
}

#[test]
fn typed_breaks_and_tags_print_as_real_ones_do() {
    let same = |typed: &str, real: &str| {
        framed(typed, "").first_page("").pixels == framed(real, "").first_page("").pixels
    };
    assert!(
        same(r"Draw.\nDiscard.", "Draw.\nDiscard.") && same("Draw.<br>Discard.", "Draw.\nDiscard.")
    );
    assert!(same("<b>Pay</b> <i>now</i>", "**Pay** *now*"));
    for tag in ["b", "i", "u", "s", "sub", "sup"] {
        let folder = framed(&format!("<{tag}>word</{tag}>"), "");
        assert_eq!(text_of(&folder.pdf("")), "word");
        assert!(
            folder.first_page("").pixels != framed("word", "").first_page("").pixels,
            "{tag}"
        );
    }
    assert_eq!(
        text_of(&framed("<Enter> 2*X*3", "").pdf("")),
        "<Enter> 2*X*3"
    );
}

#[test]
fn a_misspelt_icon_is_blamed_on_its_cell() {
    let folder = framed("", "");
    folder.write(
        "cards.csv",
        "name,text\nEgg,Wait 1:30:00\nImp,\"Draw.\nGain :cion:\"\nOrc,:cion:\n",
    );
    let found = folder.run("check . --json").succeeds();
    assert_eq!(found.codes(), ["unknown-icon"]);
    let finding = &found.json()["findings"][0];
    assert!(
        finding["file"].as_str().unwrap().ends_with("cards.csv") && finding["line"] == 4,
        "{finding}"
    );
    assert!(
        finding["hint"].as_str().unwrap().contains("`:coin:`")
            && finding.to_string().contains("Orc")
    );

    let in_template = card(r#"<text x="9" y="20">:cion:</text>"#, "")
        .run("check .")
        .succeeds();
    assert!((in_template.stdout + &in_template.stderr).contains("card.svg:2"));
}

#[test]
fn one_missing_font_is_one_warning() {
    let body = r#"<text x="9" y="20" font-family="No Such Font">a</text>
        <text x="9" y="30" font-family="'no such font', serif" font-weight="bold">{{ name }}</text>"#;
    let folder = card(
        body,
        "back = 'back.svg'\ncards = [{ name = 'x' }, { name = 'y' }]",
    );
    folder.write(
        "back.svg",
        svg(r#"<text x="9" y="40" font-family="No Such Font">b</text>"#),
    );
    assert_eq!(folder.run("check . --json").codes(), ["missing-font"]);
}

#[test]
fn thai_wraps_between_words() {
    let thai = "ผู้เล่นทุกคนจั่วการ์ดสองใบแล้วทิ้งการ์ดหนึ่งใบจากนั้นผู้เล่นที่มีการ์ดมากที่สุดเป็นผู้ชนะ";
    let folder = framed(thai, "");
    let Some(font) = add_noto(&folder, "SansThai") else {
        return;
    };
    let [_, top, right, bottom] = folder.first_page(&font).ink().unwrap();
    assert!(
        right <= 50.1 && bottom - top > 12.0,
        "it has three lines or more, at its full size"
    );
    if has_program("pdftotext") {
        let lines = copied(&folder, &font);
        assert_eq!(lines.replace(' ', ""), thai);
        assert_eq!(lines.matches("การ์ด").count(), 3);
    }
}

#[test]
fn joined_and_reordered_letters_are_copied_as_typed() {
    for (family, text) in [
        ("SansDevanagari", "खिलाड़ी कि हिन्दी क्षत्रिय कार्ड दो"),
        ("NastaliqUrdu", "ہر کھلاڑی دو پتے اٹھائے"),
        ("NaskhArabic", "السلام عليكم لا بِطَاقَة"),
    ] {
        let folder = framed(text, "");
        let Some(font) = add_noto(&folder, family).filter(|_| has_program("pdftotext")) else {
            return;
        };
        assert_eq!(copied(&folder, &font), text);
        assert!(String::from_utf8_lossy(&folder.pdf(&font)).contains(family));
    }
}

#[test]
fn lines_of_nastaliq_do_not_run_into_each_other() {
    let height = |text: &str| {
        let folder = framed(text, "");
        let [_, top, _, bottom] = folder
            .first_page(&add_noto(&folder, "NastaliqUrdu")?)
            .ink()?;
        assert!(top > 19.7);
        Some(bottom - top)
    };
    if let Some((one, two)) = height("کھینچیں").zip(height("کھینچیں\nکھینچیں"))
    {
        assert!(two > 2.0 * one - 0.6, "{one} {two}");
    }
}

#[test]
fn a_variable_font_has_its_weights() {
    let page = |weight: &str| {
        let folder = framed("HHHH", &format!("font-size:9px;font-weight:{weight}"));
        let font = add_font(
            &folder,
            "truetype/inter-vf/Inter.var.ttf",
            "fonts-inter-variable",
        )?;
        Some((
            darkness(&folder.first_page(&font)),
            String::from_utf8_lossy(&folder.pdf(&font)).into_owned(),
        ))
    };
    let [Some(thin), Some(regular), Some(bold)] = ["100", "normal", "bold"].map(page) else {
        return;
    };
    assert!(thin.0 * 2.0 < regular.0 && regular.0 * 1.4 < bold.0);
    assert!(bold.1.contains("+Inter-Bold"));
}

#[test]
fn web_fonts_are_read() {
    for ending in ["woff", "woff2"] {
        let folder = framed("\u{f004}", "");
        let path = format!("woff/fork-awesome/forkawesome-webfont.{ending}");
        let Some(font) = add_font(&folder, &path, "fonts-fork-awesome") else {
            return;
        };
        assert!(String::from_utf8_lossy(&folder.pdf(&font)).contains("+forkawesome"));
        assert!(folder.first_page(&font).ink().is_some());
        let name = format!("own.{ending}");
        folder.write(&name, &folder.read(&name)[..9000]);
        folder
            .run(&format!("build . {font}"))
            .fails_with(&[&name, "not a font that can be read"]);
    }
}
