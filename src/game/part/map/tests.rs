use super::super::plane::{distance, polygon_contains, polyline_distance, segments_cross};
use super::*;

/// A network of triangles, `across` by `down`, that can be drawn with no crossing. Some of its
/// links are left out, and the places are numbered in a scrambled order.
fn network(across: usize, down: usize) -> (Vec<Point>, Vec<Edge>) {
    let count = across * down;
    let number = |column: usize, row: usize| (row * across + column) * 7 % count;
    let mut points = vec![[0.0; 2]; count];
    let mut edges = Vec::new();
    for row in 0..down {
        for column in 0..across {
            let index = row * across + column;
            let wobble = (index * 5 % 7) as f64 / 30.0;
            points[number(column, row)] = [column as f64 + wobble, row as f64 - wobble];
            for (kind, [x, y]) in [[1, 0], [0, 1], [1, 1]].into_iter().enumerate() {
                if column + x < across && row + y < down && (kind < 2 || index.is_multiple_of(3)) {
                    edges.push(Edge {
                        ends: [number(column, row), number(column + x, row + y)],
                        length: Some(1 + (index + kind) % 2 + kind / 2),
                    });
                }
            }
        }
    }
    (points, edges)
}

fn labelled(plan: &MapPlan, size: Size) -> Board {
    const NAMES: [&str; 4] = [
        "Elm",
        "Saint Mary on the Hill",
        "Dunmere",
        "Нижний Новгород",
    ];
    let caption = |index: usize| Caption {
        title: NAMES[index % NAMES.len()].into(),
        text: String::new(),
    };
    let places: Vec<Caption> = (0..plan.positions.len()).map(caption).collect();
    let mut board = plan.lay_out(size, Shape::Rectangle, false);
    board.label_map(&places, &vec![None; plan.edges.len()]);
    board
}

/// Maps of 6, 12 and 40 places, with and without coordinates, at their default sizes.
fn samples() -> Vec<(String, Size, Board)> {
    let mut boards = Vec::new();
    for (across, down) in [(3, 2), (4, 3), (8, 5)] {
        let (points, edges) = network(across, down);
        for is_given in [true, false] {
            let given: Vec<_> = points.iter().map(|at| is_given.then_some(*at)).collect();
            let plan = MapPlan::new(&given, edges.clone());
            let size = plan.default_size();
            let case = format!("{across} by {down}, given: {is_given}");
            boards.push((case, size, labelled(&plan, size)));
        }
    }
    boards
}

/// The corners of each box of a link, drawn in a little so that boxes may touch.
fn boxes(path: &LinkPath) -> Vec<[Point; 4]> {
    let corners = |(centre, angle): &(Point, f64)| {
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| {
            let along = step(*centre, angle.to_radians(), 0.46 * x * path.slot_length);
            step(along, (angle + 90.0).to_radians(), 0.46 * y * path.width)
        })
    };
    path.slots.iter().map(corners).collect()
}

fn overlap(a: &[Point], b: &[Point]) -> bool {
    a.iter().any(|corner| polygon_contains(b, *corner))
        || b.iter().any(|corner| polygon_contains(a, *corner))
}

#[test]
fn nothing_on_a_map_overlaps_or_leaves_the_board() {
    for (case, size, board) in samples() {
        let mut shapes: Vec<Vec<Point>> = Vec::new();
        for path in &board.link_paths {
            assert_eq!(Some(path.slots.len()), path.edge.length, "{case}");
            assert!(
                path.width >= 8.0 && path.slot_length >= 7.0,
                "{case}: {path:?}"
            );
            shapes.extend(boxes(path).into_iter().map(Vec::from));
        }
        let box_count = shapes.len();
        let labels = &board.map.as_ref().unwrap().labels;
        shapes.extend(labels.iter().map(|label| label.plate.corners().to_vec()));
        let whole = Bounds::new([0.0; 2], size);
        for (index, shape) in shapes.iter().enumerate() {
            assert!(shape.iter().all(|at| whole.distance(*at) == 0.0), "{case}");
            let is_covered = shapes[..index].iter().any(|other| overlap(shape, other));
            assert!(!is_covered, "{case}: {shape:?}");
            for (place, space) in board.spaces.iter().enumerate() {
                // A label rests on the rim of its own place.
                let is_own = index == box_count + place;
                assert!(
                    is_own || !overlap(shape, &space.outline),
                    "{case}: {shape:?}"
                );
            }
        }
    }
}

#[test]
fn a_network_that_needs_no_crossing_gets_none() {
    for (across, down) in [(3, 2), (4, 3), (6, 4), (8, 5)] {
        let (points, edges) = network(across, down);
        let given = vec![None; points.len()];
        let placed = arrange::positions(&given, &edges);
        assert_eq!(placed, arrange::positions(&given, &edges));
        let lines: Vec<_> = edges
            .iter()
            .map(|edge| edge.ends.map(|end| placed[end]))
            .collect();
        for line in &lines {
            assert!(
                !lines.iter().any(|other| segments_cross(*line, *other)),
                "{across}"
            );
        }
    }
}

fn edge(from: usize, to: usize, length: usize) -> Edge {
    Edge {
        ends: [from, to],
        length: Some(length),
    }
}

#[test]
fn parallel_links_lie_side_by_side_and_a_link_goes_round_a_place() {
    let given = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [1.0, 1.0]].map(Some);
    let plan = MapPlan::new(&given, vec![edge(0, 2, 5), edge(1, 3, 2), edge(3, 1, 2)]);
    let Board {
        spaces, link_paths, ..
    } = labelled(&plan, plan.default_size());
    let [long, down, up] = &link_paths[..] else {
        panic!("there are three links");
    };
    let passing = polyline_distance(&long.points, spaces[1].centre);
    assert!(passing > (spaces[1].inner_diameter + long.width) / 2.0);
    let apart = polyline_distance(&down.points, up.slots[0].0);
    assert!((1.0..1.3).contains(&(apart / up.width)), "{apart}");
    assert!(distance(up.points[0], spaces[3].centre) < spaces[3].inner_diameter / 2.0);
}

#[test]
fn places_without_coordinates_join_those_that_have_them() {
    let given = [Some([0.0, 0.0]), None, Some([100.0, 0.0])];
    let placed = arrange::positions(&given, &[edge(0, 1, 2), edge(1, 2, 2)]);
    assert_eq!([placed[0], placed[2]], [[0.0, 0.0], [100.0, 0.0]]);
    assert!((35.0..65.0).contains(&placed[1][0]), "{placed:?}");
}

#[test]
fn odd_maps_have_finite_geometry() {
    let chain: Vec<Edge> = (0..11).map(|from| edge(from, from + 1, 20)).collect();
    let star: Vec<Edge> = (1..12).map(|to| edge(0, to, 1)).collect();
    let tangle = (0..7).flat_map(|from| (0..from).map(move |to| edge(from, to, 3)));
    let far = vec![Some([0.0, 0.0]), Some([1e-9, 0.0]), Some([1e12, 0.0])];
    let cases = [
        (vec![None], Vec::new()),
        (vec![None; 2], vec![edge(0, 1, 1)]),
        (vec![None; 5], Vec::new()),
        (vec![None; 5], vec![edge(0, 1, 1), edge(2, 3, 9)]),
        (vec![None; 12], chain),
        (vec![None; 12], star),
        (vec![None; 7], tangle.collect()),
        (far, vec![edge(0, 1, 3), edge(1, 2, 3)]),
    ];
    for (given, edges) in cases {
        let plan = MapPlan::new(&given, edges);
        for size in [plan.default_size(), Size::new(10.0, 400.0)] {
            let board = labelled(&plan, size);
            let described = format!("{board:?}");
            assert!(
                !described.contains("NaN") && !described.contains("inf"),
                "{described}"
            );
            for path in &board.link_paths {
                assert_eq!(Some(path.slots.len()), path.edge.length);
                assert!(path.slot_length > 0.0, "{path:?}");
            }
        }
    }
}
