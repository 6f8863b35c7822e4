//! Plans mates and stalemates: lists the pictures in which the play could end.
//!
//! A [`Picture`] says where a few units end. It grows by finding a flaw, such as a flight or a
//! defence, and trying every way to mend it within the moves left. Any real mate that fits the
//! picture has no such flaw, and so fits one of the mended pictures: no solution is lost.

mod defences;
mod flaws;
mod itineraries;
mod lanes;
mod picture;
mod scene;
mod stalemate;

use lanes::Lanes;
use picture::{Choice, Ending, Picture};
use scene::Scene;

use super::cast::Cast;
use super::{Clock, Director, Point, Span};
use crate::problem::Task;
use crate::search::Paused;
use crate::shortcuts::Orthodoxy;

pub(super) fn suits(task: &Task, orthodoxy: Orthodoxy) -> bool {
    let victim = !task.achiever();
    let mut units = task.setup.diagram.units();
    orthodoxy.keeps_mates && units.any(|(_, it)| it.kind.is_king() && it.colour.serves(victim))
}

pub(super) fn run(
    task: &Task,
    clock: Clock,
    orthodoxy: Orthodoxy,
    span: Span,
    director: &mut impl Director,
) -> Result<(), Paused> {
    let casts = Cast::all(&task.setup, clock);
    let shares = Span::first_shares(casts.len());
    for (cast, whole) in casts.into_iter().zip(shares).filter(|(_, whole)| whole.meets(span)) {
        let scene = Scene::new(cast, clock, task.stipulation.goal, orthodoxy);
        let lanes = Lanes::new(&scene, whole);
        let mut survey = Survey { painter: Painter::new(&scene), lanes, span, director, waited: 0 };
        survey.visit(&Picture::blank(&scene), whole)?;
        survey.play(whole.to.min(span.to))?;
    }
    Ok(())
}

/// Walks down the tree of pictures.
struct Painter<'a> {
    scene: &'a Scene,
    /// The choices of every picture on the way, one list after another.
    choices: Vec<Choice>,
    /// By unit, what earlier choices have covered already.
    denied: Vec<super::terrain::Spots>,
}

impl<'a> Painter<'a> {
    fn new(scene: &'a Scene) -> Painter<'a> {
        let denied = vec![Default::default(); scene.cast.actors.len()];
        Painter { scene, choices: vec![], denied }
    }

    /// Makes later choices leave out the pictures of this one, or takes that back. A choice is
    /// never listed while it is denied, so the two calls cancel out.
    fn toggle_denial(&mut self, choice: Choice) {
        if let Choice::Stands(unit, piece, on) = choice {
            let denied = &mut self.denied[usize::from(unit)][piece];
            *denied = *denied ^ on;
        }
    }

    /// The point of the first target that an ending fits.
    fn owner(mut self, ending: &Ending, mut span: Span) -> Option<Point> {
        let mut picture = Picture::blank(self.scene);
        loop {
            self.choices.clear();
            let has_flaw = self.list_remedies(&picture);
            let Some(shares) = span.shares(self.choices.len()).filter(|_| has_flaw) else {
                return Some(span.from);
            };
            let fits = |&choice: &Choice| ending.fits(self.scene, &picture, choice);
            let index = self.choices.iter().position(fits)?;
            (0..index).for_each(|earlier| self.toggle_denial(self.choices[earlier]));
            picture = picture.after(self.scene, self.choices[index])?;
            span = { shares }.nth(index)?;
        }
    }
}

/// Collects the targets of a span in batches, and has each batch searched.
struct Survey<'a, D> {
    painter: Painter<'a>,
    lanes: Lanes<'a>,
    span: Span,
    director: &'a mut D,
    /// The pictures visited since the batch's first target.
    waited: u32,
}

impl<D: Director> Survey<'_, D> {
    /// Whoever resumes a batch, or takes a share of it, has to collect it again. So it closes
    /// after some milliseconds, full or not. A second collection visits no more than the first.
    const LONGEST_WAIT: u32 = 16_384;

    fn visit(&mut self, picture: &Picture, span: Span) -> Result<(), Paused> {
        if self.director.is_due(span.from) {
            self.play(span.from)?;
            return Err(self.director.pause(span.from));
        }
        self.waited += u32::from(!self.lanes.is_empty());
        if self.waited > Self::LONGEST_WAIT {
            self.play(span.from)?;
        }
        let first = self.painter.choices.len();
        let has_flaw = self.painter.list_remedies(picture);
        let end = self.painter.choices.len();
        match span.shares(end - first).filter(|_| has_flaw) {
            Some(shares) => {
                for (index, share) in (first..end).zip(shares) {
                    let choice = self.painter.choices[index];
                    if share.meets(self.span)
                        && let Some(next) = picture.after(self.painter.scene, choice)
                    {
                        self.visit(&next, share)?;
                    }
                    self.painter.toggle_denial(choice);
                }
                (first..end).for_each(|it| self.painter.toggle_denial(self.painter.choices[it]));
            }
            None if self.span.contains(span.from) => {
                self.lanes.add(picture, span.from);
                if self.lanes.is_full() {
                    self.play(span.from + 1)?;
                }
            }
            None => {}
        }
        self.painter.choices.truncate(first);
        Ok(())
    }

    fn play(&mut self, until: Point) -> Result<(), Paused> {
        if let Some(from) = self.lanes.first_point() {
            self.director.play(&mut self.lanes, Span { from, to: until })?;
            self.lanes.clear();
            self.waited = 0;
        }
        Ok(())
    }
}
