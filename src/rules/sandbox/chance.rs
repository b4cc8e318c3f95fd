//! Random numbers from 64 bits of chance, in ways that are fixed for good.

use super::{Reply, Stack};

/// Whole numbers are exact up to here.
const EXACT: f64 = (1u64 << 53) as f64;

/// The next bits of the stream of the call in progress.
pub fn draw(stack: &mut Stack) -> u64 {
    stack.host().rng.borrow_mut().bits()
}

pub fn push_between(stack: &mut Stack, low: f64, high: f64, draw: fn(&mut Stack) -> u64) -> Reply {
    let is_whole = |number: f64| number.abs() <= EXACT && number as i64 as f64 == number;
    if !is_whole(low) || !is_whole(high) {
        stack.fail("a random number's bounds must be whole numbers");
    }
    if low > high {
        stack.fail(
            "no number lies between these bounds, as happens when drawing from an empty list",
        );
    }
    let low = low as i64;
    let high = high as i64;
    let offset = (u128::from(draw(stack)) * (high - low + 1) as u128) >> 64;
    stack.push_number((low + offset as i64) as f64);
    Reply::Values(1)
}

/// `math.random`.
pub fn random(stack: &mut Stack, draw: fn(&mut Stack) -> u64) -> Reply {
    let (low, high) = match stack.top() {
        0 => {
            let bits = draw(stack);
            stack.push_number((bits >> 11) as f64 / EXACT);
            return Reply::Values(1);
        }
        1 => (1.0, stack.number_argument(1)),
        _ => (stack.number_argument(1), stack.number_argument(2)),
    };
    push_between(stack, low.trunc(), high.trunc(), draw)
}
