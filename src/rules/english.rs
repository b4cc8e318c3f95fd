//! English lists, for findings and reports.

use crate::diag::counted;

/// "a, b and c"
pub fn join_with_and(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// "2 players", "2 and 4 players", "2 to 6 players".
pub fn player_counts(counts: &[usize]) -> String {
    match counts {
        [only] => counted(*only, "player"),
        [first, _, .., last] if counts.iter().copied().eq(*first..=*last) => {
            format!("{first} to {last} players")
        }
        _ => format!("{} players", join_with_and(counts)),
    }
}
