//! Which items go on which card. Items are numbers here.
//!
//! An arrangement depends on nothing but its sizes, so mending a word or adding a drawing moves no
//! item. Printed cards must be printable again, so none of this may change.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Perfect difference sets (Singer, 1938), each after its modulus. Shifted by every amount, one
/// gives the lines of a projective plane, any two of which meet in exactly one point.
pub const DIFFERENCE_SETS: [(usize, &[usize]); 5] = [
    (7, &[0, 1, 3]),
    (13, &[0, 1, 3, 9]),
    (21, &[0, 1, 4, 14, 16]),
    (31, &[0, 1, 3, 8, 12, 18]),
    (57, &[0, 1, 3, 13, 32, 36, 43, 52]),
];

/// A counter-based generator.
struct Draws {
    seed: u64,
    count: u64,
}

impl Draws {
    fn new(seed: usize) -> Draws {
        Draws {
            seed: seed as u64,
            count: 0,
        }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.count += 1;
        (xxh3_64_with_seed(&self.count.to_le_bytes(), self.seed) % bound as u64) as usize
    }

    /// The Fisher-Yates shuffle.
    fn shuffle(&mut self, items: &mut [usize]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut items: Vec<usize> = (0..count).collect();
        self.shuffle(&mut items);
        items
    }
}

/// Pairs that form one closed loop: each begins with the item that the one before ends with. The
/// order is shuffled, so that a list such as a times table does not give the next card away.
pub fn ring(items: usize) -> Vec<[usize; 2]> {
    let order = Draws::new(items).permutation(items);
    (0..items)
        .map(|place| [order[place], order[(place + 1) % items]])
        .collect()
}

/// As many cards as items, any two of which share exactly one. Each item comes once at each place
/// of a card. `items` is the modulus of one of the `DIFFERENCE_SETS`.
pub fn projective_plane(items: usize) -> Vec<Vec<usize>> {
    let found = DIFFERENCE_SETS.iter().find(|(size, _)| *size == items);
    let (_, offsets) = found.expect("the list is cut to the size of a plane");
    let order = Draws::new(items).permutation(items);
    let line = |shift: usize| {
        offsets
            .iter()
            .map(|at| order[(at + shift) % items])
            .collect()
    };
    (0..items).map(line).collect()
}

/// The binomial coefficient, or `cap` if it is more.
pub fn subsets(items: usize, size: usize, cap: usize) -> usize {
    if size > items {
        return 0;
    }
    let mut count = 1;
    for step in 0..size.min(items - size) {
        count = count * (items - step) / (step + 1);
        if count >= cap {
            return cap;
        }
    }
    count.min(cap)
}

/// How many bingo cards differ in their items or in their order, or `cap` if that is more.
pub fn orderings(items: usize, squares: usize, cap: usize) -> usize {
    let factors = (0..squares).map(|placed| items.saturating_sub(placed));
    factors.fold(1, usize::saturating_mul).min(cap)
}

/// Cards of `squares` items each, with every item on as many as any other, give or take one. They
/// differ in their items as far as there are such sets, and otherwise in their order. There must be
/// enough `orderings`.
pub fn bingo(items: usize, squares: usize, cards: usize) -> Vec<Vec<usize>> {
    let mut draws = Draws::new(items);
    let round = subsets(items, squares, cards);
    let mut made = Vec::new();
    let mut seen = HashSet::new();
    while made.len() < cards {
        // A round of all the subsets is perfectly even, so only the last can be off by one.
        let count = round.min(cards - made.len());
        for mut card in even_subsets(items, squares, count, &mut draws) {
            draws.shuffle(&mut card);
            while !seen.insert(card.clone()) {
                draws.shuffle(&mut card);
            }
            made.push(card);
        }
    }
    made
}

/// `count` different sorted subsets, among which the items are spread evenly.
///
/// It starts from random ones, and moves an occurrence from the commonest item to the rarest until
/// they differ by one at most. Such a move always exists: more subsets have only the commonest than
/// have only the rarest, so the exchange cannot map all of the first onto the second.
fn even_subsets(items: usize, size: usize, count: usize, draws: &mut Draws) -> Vec<Vec<usize>> {
    let mut chosen = Vec::new();
    let mut seen = HashSet::new();
    let mut uses = vec![0usize; items];
    while chosen.len() < count {
        let mut subset = draws.permutation(items);
        subset.truncate(size);
        subset.sort_unstable();
        if seen.insert(subset.clone()) {
            for item in &subset {
                uses[*item] += 1;
            }
            chosen.push(subset);
        }
    }
    loop {
        let commonest = (0..items).max_by_key(|item| uses[*item]).unwrap_or(0);
        let rarest = (0..items).min_by_key(|item| uses[*item]).unwrap_or(0);
        if uses[commonest] <= uses[rarest] + 1 {
            return chosen;
        }
        let exchanged = |index: usize| {
            let subset: &Vec<usize> = &chosen[index];
            let place = subset.binary_search(&commonest).ok()?;
            subset.binary_search(&rarest).err()?;
            let mut changed = subset.clone();
            changed[place] = rarest;
            changed.sort_unstable();
            (!seen.contains(&changed)).then_some((index, changed))
        };
        let start = draws.below(count);
        let (index, changed) = (start..count)
            .chain(0..start)
            .find_map(exchanged)
            .expect("such a move always exists");
        seen.remove(&chosen[index]);
        seen.insert(changed.clone());
        chosen[index] = changed;
        uses[commonest] -= 1;
        uses[rarest] += 1;
    }
}
