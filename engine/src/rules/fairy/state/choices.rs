//! The choices within one move, such as a promotion or a rebirth square, as one number.
//!
//! An effect just asks which of its options to take. The move is then played again for each
//! combination, as an odometer would count them. The number has one digit for each question, with
//! that question's count of options as its base. If a pawn takes option 2 of four promotions, and
//! its victim then takes option 1 of two rebirth squares, the number is 2 + 4 * 1.

#[derive(Clone, Copy)]
pub(crate) struct Choices {
    code: u64,
    /// The digits that have not been read yet.
    unread: u64,
    /// The place value of the next digit.
    weight: u64,
    next: Option<u64>,
}

impl Choices {
    /// What [`Choices::next`] gives if the next combination is too large for a number.
    pub(crate) const OVERFLOW: u64 = u64::MAX;

    #[inline(always)]
    pub(crate) fn new(code: u64) -> Choices {
        Choices { code, unread: code, weight: 1, next: None }
    }

    /// Returns which of `count` options to take. There must be at least one.
    #[inline]
    pub(crate) fn pick(&mut self, count: usize) -> usize {
        let digit = self.unread % count as u64;
        self.answer(count, (digit + 1 < count as u64).then_some(digit + 1));
        digit as usize
    }

    /// Like [`Choices::pick`], where only the options with a bit in `allowed` are open.
    #[inline]
    pub(crate) fn pick_among(&mut self, allowed: u128, count: usize) -> Option<usize> {
        let digit = self.unread % count as u64;
        let later = allowed >> digit >> 1;
        self.answer(count, (later != 0).then(|| digit + 1 + u64::from(later.trailing_zeros())));
        (allowed >> digit & 1 == 1).then_some(digit as usize)
    }

    #[inline]
    fn answer(&mut self, count: usize, next_digit: Option<u64>) {
        if let Some(digit) = next_digit {
            let earlier = self.code - self.unread * self.weight;
            self.next = Some(earlier.saturating_add(self.weight.saturating_mul(digit)));
        }
        self.weight = self.weight.saturating_mul(count as u64);
        self.unread /= count as u64;
    }

    /// The combination after this one, given the questions that were asked.
    #[inline(always)]
    pub(crate) fn next(self) -> Option<u64> {
        self.next
    }

    /// Whether the questions that were asked have taken up half of the number.
    pub(crate) fn is_half_full(self) -> bool {
        self.weight > u32::MAX.into()
    }

    /// Whether the questions that were asked have used up all digits of the number.
    pub(crate) fn is_spent(self) -> bool {
        self.unread == 0
    }
}

#[cfg(test)]
mod tests {
    use super::Choices;

    #[test]
    fn too_many_combinations_are_reported_and_do_not_wrap_round() {
        let mut choices = Choices::new(0);
        let picked: usize = (0..12).map(|_| choices.pick(65)).sum();
        assert_eq!((picked, choices.next()), (0, Some(Choices::OVERFLOW)));
    }

    #[test]
    fn every_path_through_uneven_questions_comes_once() {
        let (mut paths, mut code) = (vec![], Some(0));
        while let Some(current) = code {
            let mut choices = Choices::new(current);
            let first = choices.pick(3);
            paths.push((first, (first != 1).then(|| choices.pick(first + 1))));
            assert!(choices.is_spent());
            code = choices.next();
        }
        assert_eq!(paths, [(0, Some(0)), (1, None), (2, Some(0)), (2, Some(1)), (2, Some(2))]);
    }
}
