//! Approximations of `ln` and `exp` for the bots. Those of `std` call the system's library, whose
//! last bits differ between platforms. These give the same bits everywhere, so a seed does too.

/// The natural logarithm to within 0.06, exact at powers of two. This is Mitchell's approximation
/// (1962): a float's bits, read as an integer, are piecewise linear in its logarithm.
#[inline]
pub fn fast_ln(x: f32) -> f32 {
    const LN_PER_BIT: f32 = std::f32::consts::LN_2 / (1 << 23) as f32;
    (x.to_bits() as i32 - 1f32.to_bits() as i32) as f32 * LN_PER_BIT
}

/// `e^x` for `x <= 0`, as `(1 + x/256)^256` by eight squarings.
#[inline]
pub fn fast_exp(x: f32) -> f32 {
    const MIN_EXPONENT: f32 = -30.0;
    let mut power = 1.0 + x.max(MIN_EXPONENT) / 256.0;
    for _ in 0..8 {
        power *= power;
    }
    power
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_approximations_are_close() {
        for step in 1..4000 {
            let x = step as f32 / 100.0;
            assert!((fast_ln(x) - x.ln()).abs() < 0.06, "ln {x}");
            assert!((fast_exp(-x) - (-x).exp()).abs() < 0.002, "exp -{x}");
        }
    }
}
