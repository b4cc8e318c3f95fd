//! Random numbers for scripts. Records depend on how they are derived from the stream's bits, so
//! that must never change.

use super::{NativeReturn, Stack};

/// Whole numbers are exact up to here.
const MAX_EXACT_INTEGER: f64 = (1u64 << 53) as f64;

/// The next bits of the stream of the call in progress.
pub fn draw(stack: &mut Stack) -> u64 {
    stack.host().rng.borrow_mut().next_u64()
}

/// Returns an integer from `low` to `high`, by multiplying 64 random bits by the size of the range
/// and keeping the high word.
pub fn push_between(
    stack: &mut Stack,
    low: f64,
    high: f64,
    draw: fn(&mut Stack) -> u64,
) -> NativeReturn {
    let is_whole =
        |number: f64| number.abs() <= MAX_EXACT_INTEGER && number as i64 as f64 == number;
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
    NativeReturn::Values(1)
}

/// `math.random`.
pub fn random(stack: &mut Stack, draw: fn(&mut Stack) -> u64) -> NativeReturn {
    let (low, high) = match stack.top() {
        0 => {
            let bits = draw(stack);
            // The top 53 bits fill the mantissa.
            stack.push_number((bits >> 11) as f64 / MAX_EXACT_INTEGER);
            return NativeReturn::Values(1);
        }
        1 => (1.0, stack.number_argument(1)),
        _ => (stack.number_argument(1), stack.number_argument(2)),
    };
    push_between(stack, low.trunc(), high.trunc(), draw)
}
