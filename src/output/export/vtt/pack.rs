//! Packs rectangles into a strip of fixed width, by the skyline bottom-left heuristic (here upside
//! down, since y runs down).

/// The top left corner of each box, and the width and height that they take together.
/// Each goes as high as it can, and then as far left. A box that is wider than `width` starts a row
/// of its own.
pub fn pack(sizes: &[[f64; 2]], width: f64, gap: f64) -> (Vec<[f64; 2]>, [f64; 2]) {
    // The skyline's segments from left to right: where each starts, and how far down it is filled.
    let mut skyline = vec![(0.0, 0.0f64)];
    let mut corners = Vec::new();
    let mut taken = [0.0f64; 2];
    for [across, down] in sizes.iter().map(|size| size.map(|side| side + gap)) {
        let depth_at = |left: f64| {
            let under = skyline
                .iter()
                .filter(|(start, _)| (left..left + across).contains(start));
            under.fold(0.0f64, |deepest, (_, depth)| deepest.max(*depth))
        };
        let lefts = skyline
            .iter()
            .map(|(start, _)| *start)
            .filter(|left| *left == 0.0 || left + across <= width + gap);
        let (top, left) = lefts
            .map(|left| (depth_at(left), left))
            .reduce(|best, next| if next.0 < best.0 { next } else { best })
            .unwrap_or_default();
        let beyond = skyline
            .iter()
            .rfind(|(start, _)| *start <= left + across)
            .map_or(0.0, |(_, depth)| *depth);
        skyline.retain(|(start, _)| !(left..=left + across).contains(start));
        skyline.extend([(left, top + down), (left + across, beyond)]);
        skyline.sort_by(|a, b| a.0.total_cmp(&b.0));
        corners.push([left, top]);
        taken = [
            taken[0].max(left + across - gap),
            taken[1].max(top + down - gap),
        ];
    }
    (corners, taken)
}

#[cfg(test)]
mod tests {
    #[test]
    fn small_boxes_fill_the_room_beside_a_large_one() {
        let (corners, taken) = super::pack(
            &[[60.0, 60.0], [30.0, 20.0], [30.0, 20.0], [90.0, 5.0]],
            100.0,
            2.0,
        );
        assert_eq!(
            (corners, taken),
            (
                vec![[0.0, 0.0], [62.0, 0.0], [62.0, 22.0], [0.0, 62.0]],
                [92.0, 67.0]
            )
        );
    }
}
