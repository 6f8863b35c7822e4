//! Plans mates and stalemates by listing the pictures in which the play could end.
//!
//! A [`Picture`] says where a few units end. It grows by finding a flaw and trying every remedy
//! that the remaining moves allow. If the king on a8 has a flight on b8, for example, some unit
//! must guard b8 or block it, and each way to do so gives a new picture.
//!
//! A real mate that fits a picture has no flaw, so it contains one of the remedies, and fits one of
//! the new pictures too. Hence no solution is lost.

mod batch;
mod context;
mod defences;
mod distances;
mod flaws;
mod picture;
mod stalemate;

use batch::Batch;
use context::Context;
use picture::{Choice, Ending, Picture};

use super::material::Material;
use super::{MoveCounts, Point, Span, TargetSearch};
use crate::problem::Task;
use crate::search::Paused;
use crate::shortcuts::Orthodoxy;

/// Whether pictures apply: mate must mean what it does in orthodox chess, and there must be a king
/// to mate.
pub(super) fn suits(task: &Task, orthodoxy: Orthodoxy) -> bool {
    let mated_side = !task.achiever();
    let mut units = task.setup.diagram.units();
    orthodoxy.keeps_mates && units.any(|(_, it)| it.kind.is_king() && it.colour.serves(mated_side))
}

pub(super) fn run(
    task: &Task,
    move_counts: MoveCounts,
    orthodoxy: Orthodoxy,
    span: Span,
    target_search: &mut impl TargetSearch,
) -> Result<(), Paused> {
    let casts = Material::all(&task.setup, move_counts);
    let shares = Span::first_shares(casts.len());
    for (material, whole) in casts.into_iter().zip(shares).filter(|(_, whole)| whole.meets(span)) {
        let context = Context::new(material, move_counts, task.stipulation.goal, orthodoxy);
        let batch = Batch::new(&context, whole);
        let mut batcher =
            Batcher { tree: PictureTree::new(&context), batch, span, target_search, waited: 0 };
        batcher.visit(&Picture::blank(&context), whole)?;
        batcher.play(whole.to.min(span.to))?;
    }
    Ok(())
}

/// Walks down the tree of pictures.
struct PictureTree<'a> {
    context: &'a Context,
    /// A stack of the choices at every level from the root to the present picture.
    choices: Vec<Choice>,
    /// For each unit, the placements that earlier choices have covered, and later ones leave out.
    excluded: Vec<super::obstacles::PieceSquares>,
}

impl<'a> PictureTree<'a> {
    fn new(context: &'a Context) -> PictureTree<'a> {
        let excluded = vec![Default::default(); context.material.units.len()];
        PictureTree { context, choices: vec![], excluded }
    }

    /// Makes later choices leave out the pictures of this one, or takes that back. A choice is
    /// never listed while it is excluded, so a second call exactly undoes the first.
    fn toggle_exclusion(&mut self, choice: Choice) {
        if let Choice::Stands(unit, piece, on) = choice {
            let excluded = &mut self.excluded[usize::from(unit)][piece];
            *excluded = *excluded ^ on;
        }
    }

    /// Finds the point of the first target that a final position fits. Only that target reports the
    /// solution, so that none is reported twice.
    fn owner(mut self, ending: &Ending, mut span: Span) -> Option<Point> {
        let mut picture = Picture::blank(self.context);
        loop {
            self.choices.clear();
            let has_flaw = self.list_remedies(&picture);
            let Some(shares) = span.shares(self.choices.len()).filter(|_| has_flaw) else {
                return Some(span.from);
            };
            let fits = |&choice: &Choice| ending.fits(self.context, &picture, choice);
            let index = self.choices.iter().position(fits)?;
            (0..index).for_each(|earlier| self.toggle_exclusion(self.choices[earlier]));
            picture = picture.after(self.context, self.choices[index])?;
            span = { shares }.nth(index)?;
        }
    }
}

/// Collects the targets of a span in batches, and has each batch searched.
struct Batcher<'a, D> {
    tree: PictureTree<'a>,
    batch: Batch<'a>,
    span: Span,
    target_search: &'a mut D,
    /// How many pictures have been visited since the batch got its first target.
    waited: u32,
}

impl<D: TargetSearch> Batcher<'_, D> {
    /// A batch closes after this many pictures, which take some milliseconds, even if it is not
    /// full. The reason is that whoever resumes a batch, or takes a share of it, has to collect it
    /// again. That second collection visits no more pictures than the first.
    const LONGEST_WAIT: u32 = 16_384;

    fn visit(&mut self, picture: &Picture, span: Span) -> Result<(), Paused> {
        if self.target_search.is_due(span.from) {
            self.play(span.from)?;
            return Err(self.target_search.pause(span.from));
        }
        self.waited += u32::from(!self.batch.is_empty());
        if self.waited > Self::LONGEST_WAIT {
            self.play(span.from)?;
        }
        let first = self.tree.choices.len();
        let has_flaw = self.tree.list_remedies(picture);
        let end = self.tree.choices.len();
        match span.shares(end - first).filter(|_| has_flaw) {
            Some(shares) => {
                for (index, share) in (first..end).zip(shares) {
                    let choice = self.tree.choices[index];
                    if share.meets(self.span)
                        && let Some(next) = picture.after(self.tree.context, choice)
                    {
                        self.visit(&next, share)?;
                    }
                    self.tree.toggle_exclusion(choice);
                }
                (first..end).for_each(|it| self.tree.toggle_exclusion(self.tree.choices[it]));
            }
            None if self.span.contains(span.from) => {
                self.batch.add(picture, span.from);
                if self.batch.is_full() {
                    self.play(span.from + 1)?;
                }
            }
            None => {}
        }
        self.tree.choices.truncate(first);
        Ok(())
    }

    fn play(&mut self, until: Point) -> Result<(), Paused> {
        if let Some(from) = self.batch.first_point() {
            self.target_search.play(&mut self.batch, Span { from, to: until })?;
            self.batch.clear();
            self.waited = 0;
        }
        Ok(())
    }
}
