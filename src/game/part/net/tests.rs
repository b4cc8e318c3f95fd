//! Folds each net from its drawing alone, as a person would.

use super::*;

fn sides(corners: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]])
}

fn same([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    distance(a, c) + distance(b, d) < 1e-6 || distance(a, d) + distance(b, c) < 1e-6
}

fn minus(a: Vector, b: Vector) -> Vector {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

fn apart(a: Vector, b: Vector) -> f64 {
    dot(minus(a, b), minus(a, b)).sqrt()
}

/// `point` turned about a line on the paper.
fn bent(point: Vector, [from, to]: [Point; 2], angle: f64) -> Vector {
    let origin = [from[0], from[1], 0.0];
    let length = distance(from, to);
    let axis = [(to[0] - from[0]) / length, (to[1] - from[1]) / length, 0.0];
    let arm = minus(point, origin);
    let across = cross(axis, arm);
    let along = dot(axis, arm) * (1.0 - angle.cos());
    [0, 1, 2].map(|i| origin[i] + arm[i] * angle.cos() + across[i] * angle.sin() + axis[i] * along)
}

/// Where a point of each face goes when every fold between two faces is bent to the solid's angle.
fn folded(net: &Net, dihedral: f64) -> impl Fn(usize, Point) -> Vector {
    let mut bends: Vec<Option<Vec<[Point; 2]>>> = vec![None; net.faces.len()];
    bends[0] = Some(Vec::new());
    let mut open = vec![0];
    while let Some(face) = open.pop() {
        for side in sides(&net.faces[face].corners)
            .filter(|side| net.folds.iter().any(|fold| same(*fold, *side)))
        {
            let is_next = |other: &usize| {
                bends[*other].is_none()
                    && sides(&net.faces[*other].corners).any(|own| same(own, side))
            };
            if let Some(next) = (0..net.faces.len()).find(is_next) {
                bends[next] = Some([vec![side], bends[face].clone().unwrap()].concat());
                open.push(next);
            }
        }
    }
    move |face, [x, y]| {
        bends[face]
            .as_ref()
            .unwrap()
            .iter()
            .fold([x, y, 0.0], |point, line| bent(point, *line, PI - dihedral))
    }
}

#[test]
fn every_net_closes_and_has_one_tab_on_each_seam() {
    let root = 5f64.sqrt();
    for (faces, cosine) in
        SOLIDS
            .into_iter()
            .zip([1.0 / 3.0, 0.0, -1.0 / 3.0, -1.0 / root, -root / 3.0])
    {
        let net = Net::new(faces, 20.0);
        let fold = folded(&net, f64::acos(cosine));
        let all: Vec<(usize, [Point; 2])> = (0..faces)
            .flat_map(|face| sides(&net.faces[face].corners).map(move |side| (face, side)))
            .collect();
        let has_tab = |side| {
            net.tabs
                .iter()
                .any(|tab| same([tab.corners[0], tab.corners[3]], side))
        };
        for (face, side) in &all {
            let [from, to] = side.map(|end| fold(*face, end));
            let meets = |(other, [a, b]): &&(usize, [Point; 2])| {
                apart(fold(*other, *a), to) + apart(fold(*other, *b), from) < 1e-6
            };
            let [(_, partner)] = all.iter().filter(meets).collect::<Vec<_>>()[..] else {
                panic!("{faces}: an open edge")
            };
            let tabs = usize::from(has_tab(*side)) + usize::from(has_tab(*partner));
            assert_eq!(tabs, usize::from(!same(*side, *partner)), "{faces}");
        }
        // The middle of two opposite faces is the middle of the die.
        let middle = |face: usize| {
            let [a, b] = [face, faces - 1 - face].map(|face| fold(face, net.faces[face].centre));
            [0, 1, 2].map(|axis| a[axis] + b[axis])
        };
        assert!(
            faces == 4 || (0..faces).all(|face| apart(middle(face), middle(0)) < 1e-6),
            "{faces}"
        );
    }
}

#[test]
fn the_cut_never_crosses_itself_and_holds_all_the_faces_and_tabs() {
    let turn = |a: Point, b: Point, c: Point| {
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    };
    let area = |corners: &[Point]| {
        sides(corners)
            .map(|[a, b]| turn([0.0; 2], a, b) / 2.0)
            .sum::<f64>()
    };
    for (faces, edge) in SOLIDS
        .into_iter()
        .flat_map(|faces| [(faces, 10.0), (faces, 60.0)])
    {
        let net = Net::new(faces, edge);
        for ([a, b], [c, d]) in
            sides(&net.cut).flat_map(|one| sides(&net.cut).map(move |other| (one, other)))
        {
            assert!(
                turn(a, b, c) * turn(a, b, d) > -1e-6 || turn(c, d, a) * turn(c, d, b) > -1e-6,
                "{faces}"
            );
        }
        let parts = net
            .faces
            .iter()
            .map(|face| area(&face.corners))
            .chain(net.tabs.iter().map(|tab| area(&tab.corners)));
        assert!(
            (parts.sum::<f64>() - area(&net.cut)).abs() < 1e-6,
            "{faces}"
        );
    }
}
