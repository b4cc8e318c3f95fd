//! A stranger's template cannot take all the memory or time, however it multiplies one element or value.

use crate::limits::capped;
use crate::samples::{one_card, svg};
use crate::support::Folder;

#[track_caller]
fn is_refused(command: &str, body: &str) {
    let run = capped(&one_card(&svg(body)), command);
    let start = &body[..body.len().min(200)];
    assert!(
        run.status == 1 && run.stderr.contains("limit-exceeded"),
        "{start}: {} {}",
        run.status,
        run.stderr
    );
}

/// Twenty-five definitions, of which each uses the one before it twice. `@` is the number of the one that is used.
fn doubling(element: &str, attributes: &str, user: &str) -> String {
    let level = |level: usize| {
        let content = if level == 0 {
            "<rect width='9' height='9'/>".into()
        } else {
            user.replace('@', &(level - 1).to_string())
        };
        format!(
            "<{element} id='d{level}' {attributes}>{}</{element}>",
            content.repeat(2)
        )
    };
    (0..25).map(level).collect::<String>() + &user.replace('@', "24")
}

#[test]
fn definitions_that_use_each_other() {
    let rect = |attribute: &str| format!("<rect width='50' height='70' {attribute}/>");
    let css: String = (0..25)
        .map(|level| format!(".c{level} {{ mask: url(#d{level}) }}"))
        .collect();
    for body in [
        doubling("mask", "", &rect("fill='#fff' mask='url(#d@)'")),
        doubling(
            "mask",
            "maskUnits='userSpaceOnUse'",
            &rect("style='mask: url(\"#d@\")'"),
        ),
        doubling("mask", "", &rect("class='c@'")) + &format!("<style>{css}</style>"),
        doubling(
            "clipPath",
            "clipPathUnits='objectBoundingBox'",
            &rect("clip-path='url(#d@)'"),
        ),
        doubling(
            "pattern",
            "width='.5' height='.5'",
            &format!("<g fill='url(#d@)'>{}</g>", rect("")),
        ),
        doubling("marker", "", "<path d='M0 0H9V9' marker-mid='url(#d@)'/>"),
        format!(
            "<marker id='m'>{}</marker><path d='M0 0{}' style='marker:url(#m)'/>",
            rect("").repeat(999),
            "h1".repeat(999)
        ),
        (0..9999)
            .map(|at| {
                format!(
                    "<mask id='m{at}' mask='url(#m{})'>{}</mask>",
                    at + 1,
                    rect("")
                )
            })
            .collect::<String>()
            + &rect("mask='url(#m0)'"),
        (0..25)
            .map(|at| {
                let shown = format!("<feImage href='#r{}'/>", at + 1).repeat(2);
                format!(
                    "<filter id='f{at}'>{shown}</filter>{}",
                    rect(&format!("id='r{at}' filter='url(#f{at})'"))
                )
            })
            .collect(),
    ] {
        is_refused("build .", &body);
    }
}

#[test]
fn one_value_that_many_elements_read() {
    let many = "<path d='M0 0H9' stroke='red'/>".repeat(20_000);
    let stops = "<stop/>".repeat(5000);
    for body in [
        format!("<g stroke-dasharray='{}'>{many}</g>", "1 ".repeat(200_000)),
        format!("<linearGradient id='g'>{stops}</linearGradient><g fill='url(#g)'>{many}</g>"),
        format!(
            "<style>{}a {{ {} }}</style>",
            "a,".repeat(20_000),
            "fill:red;".repeat(20_000)
        ),
        format!(
            "<style>a {} {{ fill:red }}</style>{}{}",
            "g ".repeat(20),
            "<g>".repeat(60),
            "</g>".repeat(60)
        ),
        format!(
            "<g id='t'><!--{}--><text>a</text></g>{}",
            " ".repeat(1 << 20),
            "<use href='#t'/>".repeat(9999)
        )
        .replace("<!--", "<desc>")
        .replace("-->", "</desc>"),
        format!("<text rotate='1'>{}</text>", "a".repeat(900_000)),
        format!(
            "<clipPath id='c'><text>{}</text></clipPath>",
            "a".repeat(900_000)
        ),
        "<path d='M0 0A1e90 1e90 0 1 1 9e80 9'/>".into(),
    ] {
        is_refused("build .", &body);
    }
}

#[test]
fn filters() {
    let filtered = |steps: String| {
        format!("<filter id='f'>{steps}</filter><rect width='60' height='80' filter='url(#f)'/>")
    };
    is_refused(
        "build .",
        &filtered("<feGaussianBlur stdDeviation='1'/>".repeat(5000)),
    );
    is_refused(
        "build .",
        &filtered(format!(
            "<feConvolveMatrix order='99' kernelMatrix='{}'/>",
            "1 ".repeat(99 * 99)
        )),
    );
    let kept: String = (0..200)
        .map(|at| format!("<feFlood result='r{at}'/>"))
        .collect();
    let merged: String = (0..200)
        .map(|at| format!("<feMergeNode in='r{at}'/>"))
        .collect();
    is_refused(
        "build .",
        &filtered(format!("{kept}<feMerge>{merged}</feMerge>")),
    );
}

#[test]
fn jinja_values() {
    let growing = |start: &str, step: &str| {
        format!(
            "{{% set n = namespace(v={start}) %}}{{% for i in range(99999) %}}{{% set n.v = {step} %}}{{% endfor %}}"
        )
    };
    let kept = |value: &str| {
        let sets: String = (0..200)
            .map(|at| format!("{{% set s{at} = {value} %}}"))
            .collect();
        format!("{{% set s = 'x' * 30000000 %}}{{% set with = s %}}{sets}")
    };
    let nesting = [
        "[n.v]",
        "{'a': n.v}",
        "(n.v, 1)",
        "n.v, 1",
        "dict(a=n.v)",
        "namespace(a=n.v)",
        "n.v | batch(1)",
        "n",
    ];
    let copies = [
        "'x' * 30000000",
        "'x' 'y' * 9000000",
        "s[1:]",
        "s | upper",
        "s.lower()",
        "with ~ with",
        "s | list",
        "'}}' ~ s",
    ];
    let others = [
        "{% macro m(l) %}{{ m([l, l]) }}{% endmacro %}{{ m('a') }}".to_owned(),
        growing("'x' * 9000000", "n.v if 'y' in n.v else n.v"),
        format!(
            "{{% set all %}}{{% for i in range(99999) %}}{{% raw %}}{}{{% endraw %}}{{% endfor %}}{{% endset %}}",
            "x".repeat(99_999)
        ),
        "{{a}}".repeat(3_000_000),
        format!("{{% if 0 %}}{}{{% endif %}}", "{%elif 0%}".repeat(99_999)),
    ];
    for body in nesting
        .map(|step| growing("[1]", step))
        .into_iter()
        .chain(copies.map(kept))
        .chain(others)
    {
        is_refused("build .", &body);
    }
}

#[test]
fn pixels() {
    let whole = "<rect width='63' height='88' fill='red'/>";
    for body in [
        "<path d='M0 9H60' stroke='red' stroke-dasharray='.0001'/>".into(),
        format!("<g opacity='.99'>{whole}").repeat(700) + &"</g>".repeat(700),
        format!("<g opacity='.99'>{whole}{whole}</g>").repeat(700),
        "<rect width='63' height='88' opacity='.5'/>".repeat(20_000),
    ] {
        is_refused("export . --to png", &body);
    }
}

#[test]
fn a_large_board_is_painted_in_bands() {
    let front = "<svg viewBox='0 0 9 9'><rect y='8' width='9' height='1' fill='red'/></svg>";
    let folder = Folder::with(&[
        ("g.toml", "[board.a]\nsize = '500mm'\nfront = 'a.svg'"),
        ("a.svg", front),
    ]);
    capped(&folder, "export g.toml --to png").succeeds();
    let board = image::load_from_memory(&folder.read("out/g-png/a-front.png"))
        .unwrap()
        .into_rgb8();
    assert_eq!(
        (board.height(), board[(9, 5240)].0, board[(9, 5260)].0),
        (5906, [255; 3], [255, 0, 0])
    );
}

#[test]
fn what_is_intricate_within_reason_is_drawn() {
    let dots = "<marker id='m'><circle r='1'/></marker><path d='M0 0@' marker-mid='url(#m)'/>"
        .replace('@', &"l.01 .01".repeat(3000));
    let masked = "<rect width='2' height='2' mask='url(#k)' stroke='red' stroke-dasharray='.1'/>"
        .repeat(500);
    let body = format!(
        "{dots}<mask id='k'><circle r='9' fill='#fff'/></mask>{masked}{{% for i in range(999) %}}{{{{ '-' * 9 }}}}{{% endfor %}}"
    );
    capped(&one_card(&svg(&body)), "export . --to png").succeeds();
}
