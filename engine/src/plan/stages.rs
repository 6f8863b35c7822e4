//! Leads the line search through the stages of a slice, and through the targets of each.

use serde::{Deserialize, Serialize};

use crate::limits::{self, Shortage, TableAccess};
use crate::plan::assignment::{self, AssignmentGuide};
use crate::plan::nets::{self, NetGuide};
use crate::plan::{Method, Point, Span, TargetSearch};
use crate::problem::Task;
use crate::pruning::Pruning;
use crate::search::{
    Budget, Guide, Level, LineSearch, Paused, SearchContext, SliceStart, SolutionSink, Stage,
};
use crate::shortcuts::Searchable;
use crate::stipulation::LineShape;

/// The range of targets that a slice covers in its first stage. In later stages it covers all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Targets {
    pub(crate) from: Point,
    /// The targets from `from` up to here are the batch that is under way, to which the slice's
    /// cursor and promises refer. Those from here up to `to` are untouched.
    pub(crate) begun: Point,
    pub(crate) to: Point,
}

impl Targets {
    pub(crate) const ALL: Targets = Targets::untouched(Span::ALL);

    pub(crate) const fn untouched(Span { from, to }: Span) -> Targets {
        Targets { from, begun: from, to }
    }

    /// The whole span as one batch, to which a cursor refers.
    pub(crate) const fn begun(Span { from, to }: Span) -> Targets {
        Targets { from, begun: to, to }
    }

    /// Whether a run could have left these of the `earlier` ones.
    pub(crate) fn may_follow(self, earlier: Targets, is_later_stage: bool) -> bool {
        let earlier = if is_later_stage { Targets::ALL } else { earlier };
        let Targets { from, begun, to } = self;
        self == earlier || to == earlier.to && [earlier.begun, from, begun, to].is_sorted()
    }

    pub(crate) fn under_way(self) -> Span {
        Span { from: self.from, to: self.begun }
    }

    pub(crate) fn to_come(self) -> Span {
        Span { from: self.begun, to: self.to }
    }
}

/// The search of help or series play for one slice.
pub(crate) struct Stages<'f, 'a, G: Searchable> {
    pub(crate) context: SearchContext<'a, G>,
    found: &'f mut dyn SolutionSink<G>,
    /// After a pause, these are the targets that are left.
    pub(crate) targets: Targets,
    task: &'a Task,
    shape: &'a LineShape,
}

/// Runs the line search for each batch of targets that the planner finds in one stage.
struct Run<'r, 'f, 'a, G: Searchable> {
    stages: &'r mut Stages<'f, 'a, G>,
    slice_start: &'r SliceStart<'r, G>,
    stage: &'r Stage<'r>,
    cursor: &'r [Level],
    /// The batch is one that was begun before.
    resumes: bool,
    /// The task's longest stage is left to mating nets. Otherwise their tables are not worth making.
    may_use_nets: bool,
    /// The reading of [`limits::work_done`] at which the planner began to collect the next batch.
    collecting_since: u64,
}

impl<'f, 'a, G: Searchable> Stages<'f, 'a, G> {
    pub(crate) fn new(
        context: SearchContext<'a, G>,
        task: &'a Task,
        shape: &'a LineShape,
        targets: Targets,
        found: &'f mut dyn SolutionSink<G>,
    ) -> Stages<'f, 'a, G> {
        Stages { context, found, targets, task, shape }
    }

    /// Searches the stages of the cursor's first level.
    pub(crate) fn find_lines(
        &mut self,
        slice_start: &SliceStart<G>,
        mut cursor: &[Level],
    ) -> Result<(), Paused> {
        let (task, prunings, last) = (self.task, self.context.prunings, cursor[0].last_length);
        let orthodoxy = self.context.aim.game.orthodoxy(slice_start.start);
        let longest = self.shape.schedule(*task.stages().end());
        let may_use_nets = prunings.has(Pruning::Nets)
            && Method::choose(task, &longest, orthodoxy, prunings) == Method::Plain;
        for number in cursor[0].length..=last {
            let stage =
                &Stage::new(self.shape, task.restrictions, (number, last), slice_start.promises);
            let method = Method::choose(task, &stage.schedule, orthodoxy, prunings);
            for resumes in [true, false] {
                let span = if resumes { self.targets.under_way() } else { self.targets.to_come() };
                if span.width() > 0 {
                    let collecting_since = limits::work_done();
                    let mut run = Run {
                        stages: self,
                        slice_start,
                        stage,
                        cursor,
                        resumes,
                        may_use_nets,
                        collecting_since,
                    };
                    limits::attempt(|| run.search(method, span))
                        .unwrap_or_else(|shortage| Err(run.stop(shortage)))?;
                    self.targets.from = span.to;
                }
                cursor = &[];
            }
            self.targets = Targets::ALL;
        }
        Ok(())
    }
}

impl<G: Searchable> Run<'_, '_, '_, G> {
    /// Searches the targets within `span`. A stage that has none to list may be led by an
    /// assignment or by mating nets.
    fn search(&mut self, method: Method, span: Span) -> Result<(), Paused> {
        let (Stages { task, shape, context, .. }, schedule) = (&*self.stages, &self.stage.schedule);
        let (task, prunings) = (*task, context.prunings);
        let is_plain = method == Method::Plain && span.contains(Span::ALL.from);
        let links = (is_plain && prunings.has(Pruning::Assignment))
            .then(|| assignment::links(task, &schedule.movers, &context.notes));
        if let Some(links) = links.as_deref().and_then(Option::as_ref)
            && let Some(mut guide) = AssignmentGuide::new(links, &links.diagram, &schedule.movers)
        {
            return self.play(&mut guide, span);
        }
        let may_use_nets = is_plain && self.may_use_nets && nets::suit(task, shape.goal, schedule);
        let tables = may_use_nets.then(|| nets::tables(task, &context.notes));
        let guide = tables.as_ref().and_then(|(tables, is_kept)| {
            NetGuide::new(((**tables).as_ref()?, *is_kept), task, shape, schedule)
        });
        match guide {
            Some(mut guide) => self.play(&mut guide, span),
            None => method.run(task, schedule, prunings, span, self),
        }
    }

    /// Pauses after a stop in the planner, or before any move of a batch was finished.
    fn stop(&mut self, shortage: Shortage) -> Paused {
        let ((length, last_length), Stages { context, targets, .. }) =
            (self.stage.lengths, &mut *self.stages);
        let is_resuming = self.resumes && targets.under_way().width() > 0;
        let fresh = [Level::fresh(length, last_length)];
        context.stop_at(if is_resuming { self.cursor } else { &fresh }, shortage)
    }
}

impl<G: Searchable> TargetSearch for Run<'_, '_, '_, G> {
    #[inline(always)]
    fn is_due(&mut self, next: Point) -> bool {
        if !self.resumes && next > self.stages.targets.from {
            return self.stages.context.budget.spend();
        }
        limits::work(Budget::STEP);
        false
    }

    fn play(&mut self, guide: &mut impl Guide, batch: Span) -> Result<(), Paused> {
        let Stages { context, found, targets, .. } = self.stages;
        if !self.resumes {
            (targets.from, targets.begun) = (batch.from, batch.to);
        }
        let batch = (targets.from..targets.begun, self.resumes);
        // Whoever resumes a batch has to collect it again, so it is better finished now.
        context.budget.make_up_for(limits::work_done() - self.collecting_since);
        LineSearch::new(context, self.stage, guide, *found, self.slice_start)
            .run(batch, self.cursor)?;
        context.budget.make_up_for(0);
        (targets.from, self.collecting_since) = (targets.begun, limits::work_done());
        Ok(())
    }

    fn notes(&self) -> &TableAccess<'_> {
        &self.stages.context.notes
    }

    fn pause(&mut self, next: Point) -> Paused {
        let targets = &mut self.stages.targets;
        (targets.from, targets.begun) = (next, next);
        self.stages.context.pause_after(self.stage.lengths, vec![], None)
    }
}
