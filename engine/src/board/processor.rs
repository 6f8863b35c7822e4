//! Uses the processor's bit instructions where it has them. The binary itself needs none.

/// Runs `work` in a copy compiled for BMI and POPCNT, if they are detected. Only code that is
/// inlined into `work` gains, so callers mark their closure `#[inline(always)]`.
///
/// The engine's own tests run the portable copy, and those of the programs run the other.
#[cfg_attr(not(test), multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt")))]
pub(crate) fn at_best_speed<T>(work: impl FnOnce() -> T) -> T {
    work()
}
